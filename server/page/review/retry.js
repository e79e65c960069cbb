// Playing on from a mistake in a review, against the perfect computer.

/** @import { PileRule, Setup } from "../protocol.js" */
/** @import { Route } from "../core/routes.js" */
/** @import { Position } from "../parts/board.js" */

import { h, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";

/**
 * @typedef {object} Retry
 * @property {Setup} setup
 * @property {PileRule[]} pileRules
 * @property {Route} review Where the mistake is shown.
 */

/**
 * What it takes to play on from `position`, and to come back to its `review`.
 * @param {Position} position
 * @param {Route} review
 * @returns {Retry}
 */
export function retryOf({ rules: { game, take, last }, piles, takes }, review) {
  return { setup: { game, piles, take, last, first: null, clock: null }, pileRules: takes?.rules ?? [], review };
}

/**
 * The address of a new game from that position.
 * @param {Retry} retry
 */
export function routeToRetry(retry) {
  return routeTo("play", { query: { game: retry.setup.game?.toLowerCase() ?? "" }, saved: { retry } });
}

/**
 * The way back, for the top of such a game.
 * @param {Retry} retry
 */
export function backToReview({ review }) {
  return h("div.progress", { key: "retry" }, link("‹ Back to the review", review));
}
