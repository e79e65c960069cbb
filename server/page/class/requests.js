// What a class's screens ask of the server.

/** @import { Order, ReportRow } from "../protocol.js" */
/** @import { Route } from "../core/routes.js" */
/** @import { Step } from "../core/state.js" */
/** @import { Overview } from "../parts/overview.js" */

import { h } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask } from "../core/step.js";
import { answerForm, submit } from "../parts/form.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { dueOverview, isOccasionDue, loadInvitation, noteRefusal, whileOpen } from "../parts/overview.js";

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
 * Asks what anyone may see of the class, if that is due.
 * @param {Step} step
 */
export function refreshClassScreen(step) {
  const overview = dueOverview(step, SCREEN_MILLIS);
  if (!overview) return;
  ask(
    step,
    { Class: { code: overview.code } },
    whileOpen(overview.code, (_, same, reply) => {
      same.askedAt = 0;
      if (reply.kind === "Class") same.screen = reply.body;
      noteRefusal(same, reply);
    }),
  );
}

/**
 * What shows until `refreshClassScreen` has found the class, or if it cannot.
 * @param {Overview | null} overview
 */
export function viewUnfoundClass(overview) {
  return overview?.problem
    ? middleCard("There is no such class", h("p", null, overview.problem), homeButton())
    : middleCard("One moment…", homeButton());
}

/**
 * Asks which tiles have changed, if that is due.
 * @param {Step} step
 */
export function refreshTiles(step) {
  const overview = dueOverview(step, TILES_MILLIS);
  if (!overview) return;
  ask(
    step,
    { Tiles: { code: overview.code, since: overview.since } },
    whileOpen(overview.code, (next, same, reply) => {
      same.askedAt = 0;
      noteRefusal(same, reply);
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
      if (more) refreshTiles(next);
    }),
  );
}

/**
 * Asks for the class's link and its latest tournament, if that is due.
 * @param {Step} step
 */
export function refreshLinks(step) {
  const code = step.state.route.id;
  if (!isOccasionDue(step)) return;
  loadInvitation(step);
  ask(
    step,
    { Underway: { code } },
    whileOpen(code, (_, same, reply) => reply.kind === "Underway" && (same.held = reply.body.tournaments[0] ?? null)),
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
    whileOpen(code, (next, overview, reply) => {
      if (reply.kind !== "Teach") return;
      answerForm(next, form, reply.body.note);
      overview.dueAt = 0;
      then?.(next);
      if (!next.next) refreshTiles(next);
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
    whileOpen(code, (next, overview, reply) => {
      if (reply.kind !== "Report") return;
      const rows = earlier.concat(reply.body.pupils);
      if (reply.body.next !== null) return loadReport(next, then, rows);
      overview.report = rows;
      then?.(next, rows);
    }),
  );
}

/**
 * Asks which classes the player teaches.
 * @param {Step} step
 */
export function loadClasses(step) {
  ask(step, "Classes", ({ state }, reply) => reply.kind === "Classes" && (state.classes = reply.body));
}
