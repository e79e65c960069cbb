// One whole game in each of the engines that the other tests do not use.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, missingPrograms } from "./engines.js";
import { World } from "./harness.js";

const SMALLEST_PIECE_PIXELS = 16;

/** The browser's moves, each from another pile so that no two clicks are at one spot, and the terminal's replies. */
const ROUNDS = [
  { piles: [3, 4, 5], pile: 0, count: 2, reply: "B 4" },
  { piles: [1, 0, 5], pile: 2, count: 4, reply: "C 1" },
  { piles: [1, 0, 0], pile: 0, count: 1 },
];

function isMyTurnWith(sizes) {
  const shown = Array.from(
    document.querySelectorAll("#board .pile"),
    (pile) => /: (\d+)/.exec(pile.getAttribute("aria-label"))?.[1] ?? 0,
  );
  return document.querySelector("#status")?.textContent === "Your turn" && String(shown) === String(sizes);
}

function piecesAreAtLeast(pixels) {
  const boxes = Array.from(document.querySelectorAll("#board button[data-count]"), (piece) =>
    piece.getBoundingClientRect(),
  );
  return boxes.length > 0 && boxes.every(({ width, height }) => Math.min(width, height) >= pixels);
}

async function assertNoSidewaysScroll(engine) {
  const overflow = await engine.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  assert.equal(overflow, 0, "the page scrolls sideways");
}

for (const name of ["firefox", "webkit"]) {
  const missing = missingPrograms(name).join(" and ");
  const skip = missing !== "" && process.env.CI === undefined && `no ${missing} here`;

  test(`a whole game against a terminal is won with the mouse in ${name}`, { skip, timeout: 180000 }, async (t) => {
    assert.equal(missing, "", `CI needs ${missing}`);
    const engine = await Engine.launch(name);
    t.after(() => engine.close());
    const world = await World.create(t, null);
    const ana = world.client("Ana", "host", "classic", "--first", "opponent");
    const [, code] = await ana.waitFor(/Room code: (\w+)\n/);

    await engine.resize(1024, 768);
    await engine.goto(`http://${world.address}/join/${code}`);
    for (const { piles, pile, count, reply } of ROUNDS) {
      await engine.waitFor(isMyTurnWith, piles);
      // Waited for, since pieces may still be growing into place.
      await engine.waitFor(piecesAreAtLeast, SMALLEST_PIECE_PIXELS);
      await assertNoSidewaysScroll(engine);
      await engine.click(`#board button[data-pile="${pile}"][data-count="${count}"]`);
      if (reply) ana.type(reply);
    }
    await engine.waitFor(() => document.querySelector("#status").textContent.startsWith("You win"));
    await assertNoSidewaysScroll(engine);
    await ana.waitFor(/Game Over!/);
  });
}
