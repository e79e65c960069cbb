// What the screens of one class or tournament know about it, and how they keep that fresh.

/** @import { ClassScreen, ClassState, PastMistake, ReportRow, Tile, Tournament, TournamentInfo } from "../protocol.js" */
/** @import { Reply } from "../protocol.js" */
/** @import { Opened } from "../core/messages.js" */
/** @import { Roster } from "../class/roster.js" */
/** @import { OnReply, Step } from "../core/state.js" */
/** @import { Invitation } from "./invitation.js" */

import { ask, giveUpOnLink } from "../core/step.js";

const OCCASION_MILLIS = 3000;

/**
 * @typedef {object} Overview
 * @property {string} code
 * @property {ClassScreen | null} screen What anyone may see.
 * @property {ClassState | null} taught What its teacher sees, with `tiles`.
 * @property {Record<number, Tile>} tiles
 * @property {number} since
 * @property {number} askedAt When the question that is still open was asked, or 0.
 * @property {number} dueAt
 * @property {number} occasionAt When to ask again for what seldom changes.
 * @property {string} problem Why there is nothing to show.
 * @property {Invitation | null} invitation
 * @property {ReportRow[] | null} report
 * @property {{of: string, list: PastMistake[] | null} | null} mistakes With the pupil and the count of games that they were asked for.
 * @property {Roster | null} roster
 * @property {TournamentInfo | null} held The class's latest tournament.
 * @property {boolean} hidesNames
 * @property {Tournament | null} tournament
 * @property {number} ownRow The player's place in the tournament's `standings`, or -1.
 * @property {boolean} [mayReturn] Whether the next news of the tournament may put this window back in it.
 */

/**
 * Starts on the class or tournament of the address, keeping what is known of it already.
 * @param {Step} step
 */
export function openOverview({ state }) {
  const code = state.route.id;
  const problem = /^[A-Z]{5}$/.test(code) ? "" : "That link has no code in it: a code is five letters.";
  if (state.overview?.code === code)
    Object.assign(state.overview, { problem, occasionAt: 0, report: null, mistakes: null });
  else
    state.overview = {
      code,
      screen: null,
      taught: null,
      tiles: {},
      since: 0,
      askedAt: 0,
      dueAt: 0,
      occasionAt: 0,
      problem,
      invitation: null,
      report: null,
      mistakes: null,
      roster: null,
      held: null,
      hidesNames: false,
      tournament: null,
      ownRow: -1,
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
 * Whether it is time to ask again for what seldom changes, such as the link when a laptop changes its address.
 * @param {Step} step
 */
export function isOccasionDue({ state: { overview, now } }) {
  if (!overview || overview.problem || overview.occasionAt > now) return false;
  overview.occasionAt = now + OCCASION_MILLIS;
  return true;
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

/**
 * Ends the asking if `reply` is a refusal, unless the store is failing: that passes, and what is shown stays.
 * @param {Overview} overview
 * @param {Opened<Reply>} reply
 */
export function noteRefusal(overview, reply) {
  if (reply.kind === "Refused" && reply.body.reason !== "StoreFailing") overview.problem = reply.body.text;
}
