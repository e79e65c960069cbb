// The course, the puzzles and the pictures, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, World, assertAccessible, button, heading, launchBrowser, piles, press } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/** How many things glow, once the server has said what should. */
async function lit(page) {
  await page.locator("#board:not([aria-busy=true])").waitFor();
  return page.locator("#board .lit").count();
}

test("a newcomer finds the course, is punished for a slip, passes the first stage across a reload, and sees it on the path", async (t) => {
  const page = await (await World.create(t, browser)).page("/", PHONE);
  const take = async (count) => {
    await press(page, `Take ${count} stone${count > 1 ? "s" : ""}`);
    await page
      .locator("#latest", { hasText: "You took" })
      .or(page.getByText("Well done"))
      .or(page.getByText("Not that one"))
      .first()
      .waitFor();
  };
  await press(page, "New to Nim? Learn it");
  await assertAccessible(page);
  await press(page, "Start");
  await take(1);
  await page.locator("#note", { hasText: "You left 5 stones, and the computer takes 1." }).waitFor();
  await assertAccessible(page);
  await press(page, "Try again");
  for (let round = 0; round <= 4; round++) {
    for (let isOver = false; !isOver;) {
      await page.locator("#board button").first().waitFor();
      const [size] = await piles(page);
      isOver = size < 4;
      await take(size % 4);
    }
    if (round === 4) break;
    await page.getByRole("img", { name: `${round} of 4 in a row` }).waitFor();
    if (round === 2) await page.reload();
    await press(page, "Next");
  }
  await page.getByText("Leave 4.").waitFor();
  await assertAccessible(page);
  await press(page, "The course");
  await button(page, "Six stones (done)").waitFor();
  await press(page, "Go on: First or second?");
  await press(page, "Go first");
  await take(1);
  await page.locator("#note", { hasText: "No first move wins here" }).waitFor();
});

test("numbers are marked, kept through a miss, and put right", async (t) => {
  const page = await (await World.create(t, browser)).page("/learn/losing-numbers", PHONE);
  for (const name of ["4", "12", "Check"]) await press(page, name);
  await page.locator("#note", { hasText: "You missed 8" }).waitFor();
  await assertAccessible(page);
  for (const name of ["Try again", "8", "Check"]) await press(page, name);
  await heading(page, "Well done!");
});

test("a hint is a nudge, then bundles that pair off as a move is tried, then the move", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?game=classic", PHONE);
  await press(page, "Hint");
  await page.locator("#hint", { hasText: "Split each pile into bundles of 4, 2 and 1" }).waitFor();
  assert.equal(await lit(page), 0);
  await press(page, "Picture");
  await page.locator("#spoken").getByText("Without a partner: 2.").waitFor();
  await assertAccessible(page);
  const litAfterEachTap = [await lit(page)];
  for (let tap = 0; tap < 4; tap++) {
    await button(page, "Try taking one more from A").tap();
    litAfterEachTap.push(await lit(page));
  }
  assert.deepEqual(
    [litAfterEachTap, await piles(page)],
    [
      [1, 2, 0, 1, 1],
      [3, 4, 5],
    ],
  );
  await press(page, "Answer");
  await page.locator("#hint", { hasText: "Take 2 from pile A." }).waitFor();
  assert.equal(await lit(page), 0);
  await press(page, "Play: take 2 stones from A");
  await page.locator("#spoken").getByText("You took 2 stones from A.").waitFor();
});

test("the server says what a pile counts as, and which bundles spoil the end of a game whose last piece loses", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?piles=7,9,11&take=1,3,4&last=loses", PHONE);
  const picture = async () => [await lit(page), ...(await page.locator(".counts-as").allTextContents())];
  for (const name of ["Hint", "Picture"]) await press(page, name);
  assert.deepEqual(await picture(), [1, "as 0", "as 0", "as 2"]);
  await button(page, "Try taking one more from C").tap();
  assert.deepEqual(await picture(), [0, "as 0", "as 0", "as 1"]);
});

test("each other picture lights what matters, and a review shows the same one", async (t) => {
  const world = await World.create(t, browser);
  const page = await world.page("/", PHONE);
  for (const [rules, lights] of [
    ["piles=1,1,5&last=loses", 2],
    ["piles=3,6", 3],
    ["piles=1000,777,9999", 16],
    ["game=balls&piles=15&take=1,3,4", 4],
    ["game=balls&piles=23", 3],
  ]) {
    await page.goto(`http://${world.address}/play?${rules}`);
    await press(page, "Hint");
    await press(page, "Picture");
    assert.equal(await lit(page), lights, rules);
    assert.ok(
      await page
        .locator("#board")
        .evaluate((board) =>
          [...board.querySelectorAll(".letter")].every(
            (letter) => letter.getBoundingClientRect().left >= board.getBoundingClientRect().left,
          ),
        ),
      rules,
    );
    await assertAccessible(page);
  }
  for (const name of ["Take 1 ball", "Resign", "Yes, resign", "Review", "Show me"]) await press(page, name);
  await page.locator("#comment", { hasText: "Take 3 to leave 20." }).waitFor();
  assert.equal(await page.locator("#board .lit.marked").count(), 3);
});

test("puzzles count a streak, and a miss shows the move that won", async (t) => {
  const page = await (await World.create(t, browser)).page("/puzzles?game=protons", PHONE);
  const answer = async (isRight) => {
    await page.locator("#board button").first().waitFor();
    const best = (await piles(page))[0] % 3;
    await press(page, (best === 1) === isRight ? "Take 1 proton" : "Take 2 protons");
    await heading(page, isRight ? "Solved" : "Not solved");
    return best;
  };
  await answer(true);
  await press(page, "Next");
  const best = await answer(false);
  await page.locator("#note", { hasText: "and the computer takes" }).waitFor();
  await press(page, "Show me how");
  await press(page, "Answer");
  assert.deepEqual(
    [await page.locator("#board .lit.marked").count(), await page.locator("#streak").textContent()],
    [best, "Streak 0 · Best 1"],
  );
  await assertAccessible(page);
});
