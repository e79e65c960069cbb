// The teacher's page: a tile for each pupil, and all that can be done with the class.

/** @import { ClassState, ReportRow } from "../protocol.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Overview } from "../parts/overview.js" */

import { csvCell, csvText } from "../core/csv.js";
import { button, h, heading, link, verbatim } from "../core/nodes.js";
import { pathOf, routeTo } from "../core/routes.js";
import { go, notify } from "../core/step.js";
import { isolated } from "../core/words.js";
import { formAnswer, confirmButton } from "../parts/form.js";
import { drawInvitation } from "../parts/invitation.js";
import { loadReport, routeToClass, teach } from "./requests.js";
import { rosterCard } from "./roster.js";
import { steeringCards, switchBar } from "./steering.js";
import { drawTile } from "./tiles.js";

/**
 * The whole class.
 * @param {State} state
 * @param {Overview} overview
 * @param {ClassState} taught
 * @returns {View}
 */
export function viewTeacher(state, overview, taught) {
  const { code, name } = taught;
  const tiles = Object.values(overview.tiles).sort((a, b) => a.name.localeCompare(b.name));
  const [here, stuck] = [tiles.filter((tile) => tile.here).length, tiles.filter((tile) => tile.stuck).length];
  const body = h(
    "div.stack",
    { key: "teacher", id: "teacher" },
    h(
      "section.spread.class-bar",
      null,
      heading([verbatim(name), " ", h("span.class-code", { translate: "no" }, code)]),
      heading(
        tiles.length > 0
          ? `${here} of ${tiles.length} here${stuck > 0 ? `, ${stuck} stuck` : ""}`
          : "Nobody has joined yet",
      ),
      switchBar(state, taught),
      h(
        "a.button",
        { href: pathOf(routeToClass(code, { part: "screen" })), target: "_blank" },
        "Open the projector's page",
      ),
    ),
    h(
      "div.classroom",
      null,
      h("div.stack", null, steeringCards(state, overview, taught, here)),
      tiles.length > 0
        ? h(
            "ul.tiles",
            { "aria-label": "Pupils" },
            tiles.map((tile) => drawTile(state, taught, tile)),
          )
        : h("p.quiet", null, "Each pupil will have a tile here. Show them the projector's page, or add a list below."),
    ),
    h(
      "div.halves",
      { key: "keeping" },
      h(
        "section.card",
        null,
        heading("Pupils join by themselves"),
        drawInvitation(code, overview.invitation, "A pupil", state),
      ),
      h("div.stack", null, rosterCard(state, overview), recordsCard(state, taught, tiles.length)),
    ),
  );
  return { title: name, body };
}

/**
 * @param {State} state
 * @param {ClassState} taught
 * @param {number} pupils
 */
function recordsCard(state, { code, name }, pupils) {
  /** @param {Step} step */
  const deleted = (step) => {
    notify(step, `${isolated(name)} is deleted.`);
    go(step, routeTo("class"), "replace");
  };
  return h(
    "section.card",
    null,
    heading("Records"),
    h(
      "p.quiet",
      null,
      "The report holds every pupil's sign-in code, so keep it to yourself. A chance is a turn, with no hint, that could keep a win or give it away. To open this page on another device, use ",
      link("your sign-in code", routeTo("sign-in")),
      ".",
    ),
    h(
      "div.tools",
      null,
      button("Download the report", (step) =>
        loadReport(step, (next, rows) => next.effects.push({ download: `class-${code}.csv`, text: reportCsv(rows) })),
      ),
      confirmButton(
        state,
        "Delete the class",
        `This deletes ${isolated(name)} for good, with every pupil (${pupils}), their games and its tournaments.`,
        (step) => teach(step, "report", "Delete", deleted),
      ),
    ),
    formAnswer(state, "report"),
  );
}

/** @param {ReportRow[]} rows */
function reportCsv(rows) {
  const lines = rows.map(({ cell, sign_in: signIn, record: { games, wins, chances, kept, stages_done: done } }) => [
    csvCell(cell),
    signIn,
    games,
    wins,
    chances,
    kept,
    done,
  ]);
  return csvText("name,sign_in,games,wins,chances,kept,stages_done", lines);
}
