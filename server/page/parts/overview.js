// What the screens of one class or tournament know about it, and how they keep that fresh.

/** @import { ClassScreen, ClassState, PastMistake, ReportRow, Tile, Tournament } from "../protocol.js" */
/** @import { OnReply, Step } from "../core/state.js" */
/** @import { Invitation } from "./invitation.js" */

import { ask, giveUpOnLink } from "../core/step.js";

/**
 * @typedef {object} Overview
 * @property {string} code
 * @property {ClassScreen | null} screen What anyone may see.
 * @property {ClassState | null} taught What its teacher sees, with `tiles`.
 * @property {Record<number, Tile>} tiles
 * @property {number} since
 * @property {number} askedAt When the question that is still open was asked, or 0.
 * @property {number} dueAt
 * @property {string} problem Why there is nothing to show.
 * @property {Invitation | null} invitation
 * @property {ReportRow[] | null} report
 * @property {{of: string, list: PastMistake[] | null} | null} mistakes With the pupil and the count of games that they were asked for.
 * @property {Tournament | null} tournament
 * @property {boolean} [mayReturn] Whether the next news of the tournament may put this window back in it.
 */

/**
 * Starts on the class or tournament of the address, keeping what is known of it already.
 * @param {Step} step
 */
export function openOverview({ state }) {
  const code = state.route.id;
  const problem = /^[A-Z]{5}$/.test(code) ? "" : "That link has no code in it: a code is five letters.";
  if (state.overview?.code === code) Object.assign(state.overview, { problem, report: null, mistakes: null });
  else
    state.overview = {
      code,
      screen: null,
      taught: null,
      tiles: {},
      since: 0,
      askedAt: 0,
      dueAt: 0,
      problem,
      invitation: null,
      report: null,
      mistakes: null,
      tournament: null,
    };
}

/**
 * Asks for the link that leads in.
 * @param {Step} step
 */
export function loadInvitation(step) {
  const { overview, origin } = step.state;
  if (overview && !overview.problem)
    ask(
      step,
      { Invitation: { origin, code: overview.code } },
      whileOpen(overview.code, (_, same, reply) => reply.kind === "Invitation" && (same.invitation = reply.body)),
    );
}

/**
 * A handler for a reply that matters only while the same code is open.
 * @param {string} code
 * @param {(step: Step, overview: Overview, reply: Parameters<OnReply>[1]) => unknown} handler
 * @returns {OnReply}
 */
export function whileOpen(code, handler) {
  return (step, reply) => step.state.overview?.code === code && handler(step, step.state.overview, reply);
}

/**
 * The overview, if it is time to ask about it again. The reply's handler must clear `askedAt`.
 * @param {Step} step
 * @param {number} millis
 */
export function dueOverview(step, millis) {
  const { overview, now, online } = step.state;
  giveUpOnLink(step, overview?.askedAt);
  if (!overview || !online || overview.problem || overview.askedAt || overview.dueAt > now) return null;
  return Object.assign(overview, { askedAt: now, dueAt: now + millis });
}
