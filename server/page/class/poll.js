// A question to the class, as its teacher and the projector see it.

/** @import { Advice, Move, Poll } from "../protocol.js" */
/** @import { State } from "../core/state.js" */
/** @import { Position } from "../parts/board.js" */

import { h } from "../core/nodes.js";
import { takesOf } from "../core/takes.js";
import { rulesLine, taking, unitsOf } from "../core/words.js";
import { isSameMove } from "../parts/chooser.js";
import { drawPicture } from "../parts/picture.js";

/** As many as a projector has room for, in type that the back row can read. */
const MOST_ROWS = 7;

/**
 * The position that was put.
 * @param {State} state
 * @param {Poll} poll
 * @returns {Position}
 */
export function pollPosition({ games }, poll) {
  const { rules, piles } = poll;
  return { rules, units: unitsOf(games, rules.game), start: piles, piles, takes: takesOf(poll) };
}

/**
 * The winning move and why it wins. Its picture shows what the move leaves, so the caption would not fit that.
 * @param {Advice} advice
 */
export function revealedWords({ answer, why }) {
  return [h("b", null, answer), ` ${why}`];
}

/**
 * The position, beside a bar for each answer.
 * @param {State} state
 * @param {Poll} poll
 * @param {number} here How many pupils are connected.
 */
export function drawPoll(state, poll, here) {
  const { advice, answers, piles, rules } = poll;
  const position = pollPosition(state, poll);
  const bars = tallyRows(poll, position).map(({ words, count, wins }) =>
    h(
      "li",
      { key: words, class: wins && "wins", vars: { share: count / Math.max(answers, 1) } },
      h("span", null, words, wins && " ✓ wins"),
      h("b", null, count),
    ),
  );
  return h(
    "div.poll",
    { key: "poll" },
    h("p.rules", null, rulesLine(position.units, rules, piles.length > 1)),
    drawPicture(state, position, advice?.picture, { marked: advice?.moves[0] }),
    h("p", { id: "answers" }, `${answers} of ${Math.max(here, answers)} answered`),
    h("ul.tally", { "aria-label": "Answers" }, bars),
    advice && h("p", { id: "revealed" }, revealedWords(advice)),
  );
}

/**
 * The commonest answers and then the rest together. Once revealed, those that win lead, even if nobody gave one.
 * @param {Poll} poll
 * @param {Position} position
 */
function tallyRows({ advice, answers, tally }, { units, piles }) {
  /** @param {[Move, number]} answer */
  const row = ([move, count]) => ({
    words: `Take ${taking(units, move, piles)}`,
    count,
    wins: Boolean(advice?.moves.some((winning) => isSameMove(winning, move))),
  });
  /** @param {{count: number}[]} rows */
  const total = (rows) => rows.reduce((sum, { count }) => sum + count, 0);
  const given = tally.map(row);
  const winning = given.filter(({ wins }) => wins);
  if (winning.length === 0 && advice?.moves[0]) winning.push(row([advice.moves[0], 0]));
  if (winning.length > MOST_ROWS - 1)
    winning.push({ words: "Another move that", count: total(winning.splice(MOST_ROWS - 2)), wins: true });
  const rows = [...winning, ...given.filter(({ wins }) => !wins)];
  if (rows.length <= MOST_ROWS && total(rows) === answers) return rows;
  const named = rows.slice(0, MOST_ROWS - 1);
  return [...named, { words: "Other moves", count: answers - total(named), wins: false }];
}
