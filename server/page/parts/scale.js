// Why a pile with a rule of its own counts as it does: its sizes in order, and what each counts as.

/** @import { Marks, Position } from "./board.js" */

import { h } from "../core/nodes.js";
import { letter } from "../core/words.js";
import { objection } from "./chooser.js";

/**
 * The sizes that a move can leave are bright, since the pile counts as the smallest number that is not under one of them.
 * @param {Position} position
 * @param {number} pile
 * @param {[number, number][]} scale Each size, and what it counts as.
 * @param {Marks} marks
 */
export function drawScale(position, pile, scale, { marked, pressPile }) {
  const size = position.piles[pile];
  // Long numbers leave room for fewer.
  const steps = scale.slice(size < 100 ? 0 : size < 1000 ? -9 : -6).map(([left, countsAs]) => {
    const count = size - left;
    const isMarked = marked?.pile === pile && marked.count === count;
    const look = count === 0 ? "now" : isMarked ? "aimed" : !objection(position, { pile, count }) && "in-reach";
    return h("span", { class: look }, h("small", null, left), " ", h("b", null, countsAs));
  });
  return h(
    "div.scale",
    {
      key: `scale ${pile}`,
      role: "group",
      "aria-label": `What each size of ${letter(pile)} counts as`,
      onpress: size > 0 ? pressPile?.(pile) : null,
    },
    h("span.names", null, h("small", null, "size"), " ", h("b", null, "as")),
    steps,
  );
}
