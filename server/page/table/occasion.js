// What a game's end looks like on the board.

/** @import { Shape } from "../core/nodes.js" */
/** @import { State } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { h, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";

/**
 * The `board`, or what takes its place once the game is won.
 * @param {State} _state
 * @param {Table} table
 * @param {Shape} board
 */
export function withOccasion(_state, { game }, board) {
  return game.outcome?.coin ? drawCoin() : board;
}

function drawCoin() {
  return h(
    "div",
    { id: "coin" },
    h("p.coin", null, h("span", null, "Nim Champ"), h("small", null, "1940")),
    h("p", null, "You beat the Nimatron, and it pays as it did at the World's Fair."),
    link("Go to the course", routeTo("learn"), { class: "button" }),
  );
}
