// Why a pile with a rule of its own counts as it does: the sizes that a move can leave, and what each counts as.

/** @import { Take } from "../protocol.js" */
/** @import { Marks, Position } from "./board.js" */

import { h } from "../core/nodes.js";
import { letter } from "../core/words.js";
import { objection } from "./chooser.js";

/**
 * A table of two lines. The pile counts as the smallest number that is missing from the second.
 * @param {Position} position
 * @param {number} pile
 * @param {[number, number][]} scale Each size, and what it counts as.
 * @param {Marks} marks
 */
export function drawScale(position, pile, scale, { marked, pressPile }) {
  const size = position.piles[pile];
  const steps = scale
    .filter(([left]) => left < size && !objection(position, { pile, count: size - left }))
    // Long numbers leave room for fewer.
    .slice(size <= 10 ? -10 : size < 100 ? -8 : size < 1000 ? -6 : -4)
    .map(([left, countsAs]) => {
      const isMarked = marked?.pile === pile && marked.count === size - left;
      return h("span", { class: isMarked ? "aimed" : "in-reach" }, h("span", null, left), " ", h("b", null, countsAs));
    });
  const moves = countMoves(position.takes?.now[pile] ?? "Any", size);
  return h(
    "div.scale",
    {
      key: `scale ${pile}`,
      role: "group",
      "aria-label": `What a move can leave of ${letter(pile)}`,
      onpress: size > 0 ? pressPile?.(pile) : null,
    },
    moves === 0
      ? "no move left"
      : h("span.names", null, h("span", null, "can leave"), " ", h("span", null, "counts as")),
    steps.length < moves && h("span", null, "…"),
    steps,
  );
}

/**
 * @param {Take} take
 * @param {number} size
 */
function countMoves(take, size) {
  if (take === "Any") return size;
  return "UpTo" in take ? Math.min(take.UpTo, size) : take.List.filter((count) => count <= size).length;
}
