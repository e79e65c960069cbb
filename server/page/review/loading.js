// Fetching a finished game, with its mistakes explained.

/** @import { Review, Summary } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Shown } from "../core/takes.js" */

import { frozen } from "../core/state.js";
import { ask } from "../core/step.js";
import { takesOf } from "../core/takes.js";
import { pilesAfter } from "../parts/board.js";
import { knownBundles, loadBundles } from "../parts/bundle-counts.js";

/**
 * @typedef {object} ReviewState
 * @property {string} id
 * @property {Summary | null} summary
 * @property {Shown<Review> | null} game With the moves of all pages so far.
 * @property {string} problem
 * @property {boolean} [isWithheld] Whether the problem is that hints are off.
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
    ask(step, { Summary: { game: id } }, (next, reply) => {
      const { review } = next.state;
      if (review?.id !== id) return;
      if (reply.kind === "Summary") review.summary = reply.body;
      if (reply.kind === "Refused")
        Object.assign(review, { problem: reply.body.text, isWithheld: reply.body.reason === "HintsOff" });
      loadPictures(next);
    });
  }
  loadMoves(step, id, state.review.game ? state.review.game.next : 0);
}

/**
 * Whether all of a game's review has come.
 * @param {State} state
 * @param {string} id
 */
export function hasReview(state, id) {
  return state.review?.id === id && unknownPositions(state)?.length === 0;
}

/**
 * A host's server goes once its guest has the review, so the guest fetches beforehand what its pictures will need.
 * @param {Step} step
 */
function loadPictures(step) {
  if (!step.state.server?.one_room) return;
  for (const position of unknownPositions(step.state) ?? []) loadBundles(step, position);
}

/**
 * What each mistake and its better move left, where that is drawn in bundles that have not come.
 * It is null until the moves and the mistakes have come.
 * @param {State} state
 */
function unknownPositions(state) {
  const { summary, game } = state.review ?? {};
  if (!summary || game?.next !== null) return null;
  return summary.mistakes
    .filter(([, { picture }]) => "Bundles" in picture.figure)
    .flatMap(([turn, { picture, moves }]) =>
      [game.moves[turn - 1]?.play, moves[0]].map((move) => ({
        rules: game.rules,
        piles: pilesAfter(picture.piles, move),
        takes: takesOf(game, turn - 1),
      })),
    )
    .filter((position) => !knownBundles(state, position));
}

/**
 * @param {Step} step
 * @param {string} id
 * @param {number | null} from
 */
function loadMoves(step, id, from) {
  if (from === null) return loadPictures(step);
  ask(step, { Review: { game: id, from } }, (next, reply) => {
    const { review } = next.state;
    const earlier = review?.game?.moves ?? [];
    if (review?.id !== id || reply.kind !== "Review" || earlier.length !== from) return;
    /** @type {Shown<Review>} */
    const page = reply.body;
    const takes = (review.game?.takes ?? []).slice(0, from).concat(page.takes ?? []);
    review.game = frozen({ ...page, moves: earlier.concat(page.moves), takes });
    loadMoves(next, id, reply.body.next);
  });
}
