// Fetching a finished game, with its mistakes explained.

/** @import { Review, Summary } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */

import { frozen } from "../core/state.js";
import { ask } from "../core/step.js";

/**
 * @typedef {object} ReviewState
 * @property {string} id
 * @property {Summary | null} summary
 * @property {Review | null} game With the moves of all pages so far.
 * @property {string} problem
 */

/**
 * Fetches whatever is still missing of a game's review.
 * @param {Step} step
 * @param {string} id
 */
export function loadReview(step, id) {
  const { state } = step;
  if (state.review?.id !== id || state.review.problem) state.review = { id, summary: null, game: null, problem: "" };
  if (!/^[0-9a-f]{16}$/.test(id))
    return void (state.review.problem = "That link is cut short, or has something added to it.");
  if (!state.review.summary) {
    ask(step, { Summary: { game: id } }, ({ state: { review } }, reply) => {
      if (review?.id !== id) return;
      if (reply.kind === "Summary") review.summary = reply.body;
      if (reply.kind === "Refused") review.problem = reply.body.text;
    });
  }
  loadMoves(step, id, state.review.game ? state.review.game.next : 0);
}

/**
 * Whether all of a game's review has come.
 * @param {State} state
 * @param {string} id
 */
export function hasReview({ review }, id) {
  return review?.id === id && review.summary !== null && review.game?.next === null;
}

/**
 * @param {Step} step
 * @param {string} id
 * @param {number | null} from
 */
function loadMoves(step, id, from) {
  if (from === null) return;
  ask(step, { Review: { game: id, from } }, (next, reply) => {
    const { review } = next.state;
    const earlier = review?.game?.moves ?? [];
    if (review?.id !== id || reply.kind !== "Review" || earlier.length !== from) return;
    review.game = frozen({ ...reply.body, moves: earlier.concat(reply.body.moves) });
    loadMoves(next, id, reply.body.next);
  });
}
