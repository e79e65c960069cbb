// What the screens of one class or tournament know about it, and how they keep that fresh.

/** @import { ClassScreen, ClassState, Order, PastMistake, ReportRow, Tile, Tournament } from "../protocol.js" */
/** @import { Route } from "../core/routes.js" */
/** @import { OnReply, Step } from "../core/state.js" */
/** @import { Invitation } from "./invitation.js" */

import { h } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, giveUpOnLink } from "../core/step.js";
import { answerForm, submit } from "./form.js";
import { homeButton, middleCard } from "./layout.js";

/**
 * @typedef {object} Room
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

const TILES_MILLIS = 250;
const SCREEN_MILLIS = 800;

/**
 * The address of one of a class's screens.
 * @param {string} code
 * @param {Partial<Route>} rest
 */
export function routeToClass(code, rest = {}) {
  return routeTo("class", { id: code, ...rest });
}

/**
 * Starts on the class or tournament of the address, keeping what is known of it already.
 * @param {Step} step
 */
export function openRoom({ state }) {
  const code = state.route.id;
  const problem = /^[A-Z]{5}$/.test(code) ? "" : "That link has no code in it: a code is five letters.";
  if (state.room?.code === code) Object.assign(state.room, { problem, report: null, mistakes: null });
  else
    state.room = {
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
  const { room, origin } = step.state;
  if (room && !room.problem)
    ask(
      step,
      { Invitation: { origin, code: room.code } },
      whileIn(room.code, (_, same, reply) => reply.kind === "Invitation" && (same.invitation = reply.body)),
    );
}

/**
 * Asks what anyone may see of the class, if that is due.
 * @param {Step} step
 */
export function pollScreen(step) {
  const room = dueRoom(step, SCREEN_MILLIS);
  if (!room) return;
  ask(
    step,
    { Class: { code: room.code } },
    whileIn(room.code, (_, same, reply) => {
      same.askedAt = 0;
      if (reply.kind === "Class") same.screen = reply.body;
      if (reply.kind === "Refused") same.problem = reply.body.text;
    }),
  );
}

/**
 * What shows until `pollScreen` has found the class, or if it cannot.
 * @param {Room | null} room
 */
export function viewUnfoundClass(room) {
  return room?.problem
    ? middleCard("There is no such class", h("p", null, room.problem), homeButton())
    : middleCard("One moment…", homeButton());
}

/**
 * Asks which tiles have changed, if that is due.
 * @param {Step} step
 */
export function pollTiles(step) {
  const room = dueRoom(step, TILES_MILLIS);
  if (!room) return;
  ask(
    step,
    { Tiles: { code: room.code, since: room.since } },
    whileIn(room.code, (next, same, reply) => {
      same.askedAt = 0;
      if (reply.kind === "Refused") same.problem = reply.body.text;
      if (reply.kind !== "Tiles") return;
      const { state: taught, afresh, tiles, next: since, more } = reply.body;
      Object.assign(
        same,
        {
          taught,
          since,
          tiles: { ...(!afresh && same.tiles), ...Object.fromEntries(tiles.map((tile) => [tile.id, tile])) },
        },
        more && { dueAt: 0 },
      );
      if (more) pollTiles(next);
    }),
  );
}

/**
 * Gives the teacher's order, and shows what comes of it under `form`.
 * @param {Step} step
 * @param {string} form
 * @param {Order} order
 * @param {(step: Step) => void} [then]
 */
export function teach(step, form, order, then) {
  const code = step.state.route.id;
  submit(
    step,
    form,
    { Teach: { code, order } },
    whileIn(code, (next, room, reply) => {
      if (reply.kind !== "Teach") return;
      answerForm(next, form, reply.body.note);
      room.dueAt = 0;
      then?.(next);
      if (!next.next) pollTiles(next);
    }),
  );
}

/**
 * Fetches every page of the report.
 * @param {Step} step
 * @param {(step: Step, rows: ReportRow[]) => void} [then]
 * @param {ReportRow[]} earlier
 */
export function loadReport(step, then, earlier = []) {
  const code = step.state.route.id;
  submit(
    step,
    "report",
    { Report: { code, from: earlier.length } },
    whileIn(code, (next, room, reply) => {
      if (reply.kind !== "Report") return;
      const rows = earlier.concat(reply.body.pupils);
      if (reply.body.next !== null) return loadReport(next, then, rows);
      room.report = rows;
      then?.(next, rows);
    }),
  );
}

/**
 * A handler for a reply that matters only while the same code is open.
 * @param {string} code
 * @param {(step: Step, room: Room, reply: Parameters<OnReply>[1]) => unknown} handler
 * @returns {OnReply}
 */
export function whileIn(code, handler) {
  return (step, reply) => step.state.room?.code === code && handler(step, step.state.room, reply);
}

/**
 * The room, if it is time to ask about it again. The reply's handler must clear `askedAt`.
 * @param {Step} step
 * @param {number} millis
 */
export function dueRoom(step, millis) {
  const { room, now, online } = step.state;
  giveUpOnLink(step, room?.askedAt);
  if (!room || !online || room.problem || room.askedAt || room.dueAt > now) return null;
  return Object.assign(room, { askedAt: now, dueAt: now + millis });
}
