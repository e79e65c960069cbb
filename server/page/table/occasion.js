// What a game's end looks like on the board.

/** @import { Snapshot } from "../protocol.js" */
/** @import { Shape } from "../core/nodes.js" */
/** @import { Table } from "./game.js" */

import { h, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { isolated, sideIndex } from "../core/words.js";
import { resultOf } from "../feel/changes.js";
import { isTogether } from "./game.js";

/**
 * The `board`, with a cup or a coin on it once the game is won. A loss adds nothing.
 * @param {Table} table
 * @param {Shape} board
 */
export function withOccasion({ game }, board) {
  const result = resultOf(game);
  if (result !== "win" && result !== "coin") return board;
  return [
    { ...board, props: { ...board.props, "data-result": result } },
    result === "coin" ? drawCoin() : drawCup(game),
  ];
}

/** @param {Snapshot} game */
function drawCup(game) {
  const winner = game.seats[sideIndex(game.outcome?.winner ?? "First")];
  return h(
    "div.occasion",
    { id: "cheer" },
    h(
      "svg.prize",
      { viewBox: "0 0 48 48", "aria-hidden": "true" },
      h("path", {
        d: "M13 10H5c0 9 4 13 11 14M35 10h8c0 9-4 13-11 14",
        fill: "none",
        stroke: "#d79d2a",
        "stroke-width": 3,
      }),
      h("path", { d: "M21 28h6v8l5 3H16l5-3z", fill: "#d79d2a" }),
      h("path", { d: "M11 4h26c0 16-4 26-13 26S11 20 11 4zM13 39h22v5H13z", fill: "#f8c950" }),
      h("path", { d: "M24 9l2 5h5l-4 3.5 1.5 5L24 19.5l-4.5 3 1.5-5-4-3.5h5z", fill: "#fff8dc" }),
    ),
    h("p", null, isTogether(game) ? `Well played, ${isolated(winner.name)}` : "Victory!"),
  );
}

function drawCoin() {
  return h(
    "div.occasion",
    { id: "coin" },
    h("p.coin.prize", null, h("span", null, "Nim Champ"), h("small", null, "1940")),
    h("p", null, "You beat the Nimatron, and it pays as it did at the World's Fair."),
    link("Go to the course", routeTo("learn"), { class: "button" }),
  );
}
