// What the server has said of positions in bundles. Each answer is kept under its own rules and piles, so a late one
// can only ever be drawn for the position that it is about.

/** @import { Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Position } from "./board.js" */

import { ask } from "../core/step.js";

/**
 * @typedef {object} BundleCounts
 * @property {Record<string, Body<Reply, "Bundles">>} known Oldest first.
 * @property {number} busyUntil When to stop waiting for the latest answer.
 */

/** More than a review's mistakes need. */
const ANSWERS_KEPT = 128;
const PATIENCE_MILLIS = 2000;

/**
 * The bundles of `piles`, if the server has told them.
 * @param {State} state
 * @param {Position["rules"]} rules
 * @param {number[]} piles
 * @returns {Body<Reply, "Bundles"> | undefined}
 */
export function knownBundles({ bundles }, rules, piles) {
  return bundles.known[keyOf(rules, piles)];
}

/**
 * Asks for the bundles of `piles`, unless they are known.
 * @param {Step} step
 * @param {Position["rules"]} rules
 * @param {number[]} piles
 */
export function loadBundles(step, rules, piles) {
  if (!step.state.online || knownBundles(step.state, rules, piles)) return;
  const { game, take, last } = rules;
  step.state.bundles.busyUntil = step.state.now + PATIENCE_MILLIS;
  ask(step, { Bundles: { rules: { game, take, last, clock: null, summary: "" }, piles } }, ({ state }, reply) => {
    if (reply.kind !== "Bundles") return;
    const answers = Object.entries({ ...state.bundles.known, [keyOf(rules, piles)]: reply.body });
    state.bundles = { known: Object.fromEntries(answers.slice(-ANSWERS_KEPT)), busyUntil: 0 };
  });
}

/**
 * The same, unless an answer is on its way. The server paces questions, so a held key must not queue them before a move.
 * @param {Step} step
 * @param {Position["rules"]} rules
 * @param {number[]} piles
 */
export function loadBundlesWhenFree(step, rules, piles) {
  if (step.state.bundles.busyUntil <= step.state.now) loadBundles(step, rules, piles);
}

/**
 * @param {Position["rules"]} rules
 * @param {number[]} piles
 */
function keyOf({ game, take, last }, piles) {
  return JSON.stringify([game, take, last, piles]);
}
