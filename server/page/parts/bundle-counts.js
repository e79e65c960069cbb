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

/** @typedef {Pick<Position, "rules" | "piles" | "takes">} Counted */

/** More than a review's mistakes need. */
const ANSWERS_KEPT = 128;
const PATIENCE_MILLIS = 2000;

/**
 * The bundles of a position, if the server has told them.
 * @param {State} state
 * @param {Counted} position
 * @returns {Body<Reply, "Bundles"> | undefined}
 */
export function knownBundles({ bundles }, position) {
  return bundles.known[keyOf(position)];
}

/**
 * Asks for the bundles of a position, unless they are known.
 * @param {Step} step
 * @param {Counted} position
 */
export function loadBundles(step, position) {
  if (!step.state.online || knownBundles(step.state, position)) return;
  step.state.bundles.busyUntil = step.state.now + PATIENCE_MILLIS;
  ask(step, { Bundles: questionAbout(position) }, ({ state }, reply) => {
    if (reply.kind !== "Bundles") return;
    const answers = Object.entries({ ...state.bundles.known, [keyOf(position)]: reply.body });
    state.bundles = { known: Object.fromEntries(answers.slice(-ANSWERS_KEPT)), busyUntil: 0 };
  });
}

/**
 * The same, unless an answer is on its way. The server paces questions, so a held key must not queue them before a move.
 * @param {Step} step
 * @param {Counted} position
 */
export function loadBundlesWhenFree(step, position) {
  if (step.state.bundles.busyUntil <= step.state.now) loadBundles(step, position);
}

/** @param {Counted} position */
function questionAbout({ rules: { game, take, last }, piles, takes }) {
  return { rules: { game, take, last, clock: null, summary: "" }, piles, pile_rules: takes?.rules ?? [] };
}

/** @param {Counted} position */
function keyOf(position) {
  return JSON.stringify(questionAbout(position));
}
