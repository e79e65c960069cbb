// The two layouts that screens share.

/** @import { Child, Props } from "../core/nodes.js" */
/** @import { State, View } from "../core/state.js" */

import { h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";

/**
 * A board with all that belongs to it, in view together at any size.
 * @param {{above: Child, board: Child, controls: Child, side?: Child}} parts
 * @param {Props} props
 */
export function boardLayout({ above, board, controls, side }, props = {}) {
  return h(
    "div.board-layout",
    { key: "board-layout", ...props },
    h("div.above", { key: "above" }, above),
    board,
    h("div.controls", { key: "controls" }, controls),
    h("div.side", { key: "side" }, side),
  );
}

/**
 * One card in the middle of the screen.
 * @param {string} title
 * @param {Child[]} contents
 * @returns {View}
 */
export function middleCard(title, ...contents) {
  return { title, body: h("section.card.middle", { key: "middle" }, heading(title), ...contents) };
}

/** The way on from somewhere that leads nowhere else. */
export function homeButton(label = "Go to the first screen") {
  return link(label, routeTo("home"), { class: "button" });
}

/**
 * All that is left once a host's server has gone.
 * @param {State} state
 */
export function viewClosedRoom({ review }) {
  return middleCard(
    "The host has closed this room",
    h("p", null, "Ask them for a new link."),
    review?.summary && link("Review the game", routeTo("review", { id: review.id }), { class: "button" }),
  );
}
