// A question to the class, as its teacher and the projector see it.

/** @import { Advice, Poll } from "../protocol.js" */
/** @import { State } from "../core/state.js" */
/** @import { Position } from "../parts/board.js" */

import { h } from "../core/nodes.js";
import { rulesLine, taking, unitsOf } from "../core/words.js";
import { isSameMove } from "../parts/chooser.js";
import { drawPicture } from "../parts/picture.js";

/**
 * The position that was put.
 * @param {State} state
 * @param {Poll} poll
 * @returns {Position}
 */
export function pollPosition({ games }, { rules, piles }) {
  return { rules, units: unitsOf(games, rules.game), start: piles, piles };
}

/**
 * The winning move, and what its picture shows.
 * @param {Advice} advice
 */
export function revealedWords({ answer, caption, why }) {
  return [h("b", null, answer), ` ${caption} ${why}`];
}

/**
 * The position, beside a bar for each answer.
 * @param {State} state
 * @param {Poll} poll
 * @param {number} here How many pupils are connected.
 */
export function drawPoll(state, poll, here) {
  const { advice, answers, tally, piles, rules } = poll;
  const position = pollPosition(state, poll);
  const bars = tally.map(([move, count]) => {
    const wins = advice?.moves.some((winning) => isSameMove(winning, move));
    return h(
      "li",
      { key: `${move.pile} ${move.count}`, class: wins && "wins", vars: { share: count / answers } },
      h("span", null, `Take ${taking(position.units, move, piles)}`, wins && " ✓ wins"),
      h("b", null, count),
    );
  });
  const others = answers - tally.reduce((sum, [, count]) => sum + count, 0);
  return h(
    "div.poll",
    { key: "poll" },
    drawPicture(state, position, advice?.picture, { marked: advice?.moves[0] }),
    h(
      "div.stack",
      null,
      h("p.quiet", null, rulesLine(position.units, rules, piles.length > 1)),
      advice && h("p", { id: "revealed" }, revealedWords(advice)),
      h("p", { id: "answers" }, `${answers} of ${Math.max(here, answers)} answered`),
      h(
        "ul.tally",
        { "aria-label": "Answers" },
        bars,
        others > 0 &&
          h("li", { vars: { share: others / answers } }, h("span", null, "Other moves"), h("b", null, others)),
      ),
    ),
  );
}
