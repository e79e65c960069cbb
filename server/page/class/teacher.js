// The teacher's page: a tile for each pupil, and all that can be done with the class.

/** @import { ClassState, PupilRecord, ReportRow, Tile } from "../protocol.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Overview } from "../parts/overview.js" */

import { csvCell, csvText } from "../core/csv.js";
import { button, h, heading, link } from "../core/nodes.js";
import { pathOf, routeTo } from "../core/routes.js";
import { go, notify } from "../core/step.js";
import { withCommas, isolated, taking, unitsOf } from "../core/words.js";
import { answerForm, bound, formAnswer, confirmButton } from "../parts/form.js";
import { drawInvitation } from "../parts/invitation.js";
import { loadReport, routeToClass, teach } from "./requests.js";
import { steeringCards, switchBar } from "./steering.js";

const PILES_ON_A_TILE = 4;
const DOTS_ON_A_TILE = 21;
/** A longer list would not fit a message. */
const MOST_LIST_BYTES = 8000;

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
      "section.card",
      null,
      h(
        "div.spread",
        null,
        heading([h("bdi", null, name), " ", h("span.class-code", null, code)]),
        h(
          "a.button",
          { href: pathOf(routeToClass(code, { part: "screen" })), target: "_blank" },
          "Open the projector's page",
        ),
      ),
      switchBar(state, taught),
    ),
    steeringCards(state, taught, here),
    h(
      "section.stack",
      { key: "pupils" },
      heading(
        tiles.length > 0
          ? `${here} of ${tiles.length} here${stuck > 0 ? `, ${stuck} stuck` : ""}`
          : "Nobody has joined yet",
      ),
      h(
        "ul.tiles",
        null,
        tiles.map((tile) => drawTile(state, taught, tile)),
      ),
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
      h("div.stack", null, listCard(state, code), recordsCard(state, taught, tiles.length)),
    ),
  );
  return { title: name, body };
}

/**
 * A pupil's stage and chances, in a line.
 * @param {State} state
 * @param {PupilRecord} record
 */
export function recordLine({ course }, { stages_done: done, chances, kept }) {
  return `${done}${course ? ` of ${course.length}` : ""} stages${chances > 0 ? ` · kept ${kept} of ${chances}` : ""}`;
}

/**
 * @param {State} state
 * @param {ClassState} taught
 * @param {Tile} tile
 */
function drawTile(state, { code, poll }, { id, name, here, doing, stuck, board, record, answer }) {
  const piles = board?.piles ?? [];
  const rows = piles
    .slice(0, PILES_ON_A_TILE)
    .map((size) =>
      h(
        "span",
        null,
        h("b", null, withCommas(size)),
        h("i", { "aria-hidden": "true" }, "●".repeat(Math.min(size, DOTS_ON_A_TILE))),
      ),
    );
  const activity = poll
    ? answer
      ? `Would take ${taking(unitsOf(state.games, poll.rules.game), answer, poll.piles)}`
      : "Has not answered"
    : doing;
  return h(
    "li",
    { key: id },
    link(
      [
        h("b", null, h("bdi", null, name)),
        h("span.doing", null, stuck && h("strong", null, `${stuck}. `), here ? activity : "Away"),
        h("span.mini", null, rows, piles.length > PILES_ON_A_TILE && "…"),
        h("small", null, recordLine(state, record)),
      ],
      routeToClass(code, { query: { pupil: String(id) } }),
      { class: `tile${stuck ? " stuck" : ""}${here ? "" : " away"}` },
    ),
  );
}

/**
 * @param {State} state
 * @param {string} code
 */
function listCard(state, code) {
  const list = state.forms.typed.list ?? "";
  /** @param {Step} step */
  const add = (step) => {
    if (new TextEncoder().encode(JSON.stringify(list)).length > MOST_LIST_BYTES)
      return answerForm(
        step,
        "list",
        "That is too long. Paste just the names, one a line, and up to 100 at a time.",
        true,
      );
    teach(step, "list", { Add: list }, (next) => {
      next.state.forms.typed.list = "";
      answerForm(next, "list", `The list is in. ${next.state.forms.answer?.text ?? ""}`);
    });
  };
  return h(
    "section.card",
    null,
    heading("Or add them from a list"),
    h(
      "form.form",
      { onsubmit: add },
      h(
        "label.field",
        null,
        "Names, one a line",
        h("textarea", { ...bound(state, "list"), rows: 4, spellcheck: "false" }),
      ),
      h(
        "div.tools",
        null,
        h("button", null, "Add pupils"),
        link("Sign-in slips", routeToClass(code, { part: "slips" }), { class: "button" }),
      ),
      formAnswer(state, "list"),
    ),
  );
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
        `This deletes ${isolated(name)} for good, with every pupil (${pupils}) and their games.`,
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
