// One pupil, for their teacher: the game in front of them, their past mistakes, and their place in the class.

/** @import { Tile } from "../protocol.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Overview } from "../parts/overview.js" */

import { button, h, heading, link, verbatim } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, go } from "../core/step.js";
import { ago, isolated, rulesLine, unitsOf } from "../core/words.js";
import { drawBoard } from "../parts/board.js";
import { answerForm, formAnswer, confirmButton, textField } from "../parts/form.js";
import { middleCard } from "../parts/layout.js";
import { whileOpen } from "../parts/overview.js";
import { loadReport, routeToClass, teach } from "./requests.js";
import { recordLine } from "./tiles.js";

/**
 * Asks for the mistakes of the pupil in the address, whenever they have finished another game.
 * @param {Step} step
 */
export function loadMistakes(step) {
  const { overview, route } = step.state;
  const tile = overview?.tiles[Number(route.query.pupil)];
  const of = `${tile?.id} ${tile?.record.games}`;
  if (!overview || !tile || overview.mistakes?.of === of) return;
  overview.mistakes = { of, list: overview.mistakes?.list ?? null };
  ask(
    step,
    { Mistakes: { code: overview.code, pupil: tile.id } },
    whileOpen(
      overview.code,
      (_, { mistakes }, reply) => mistakes?.of === of && reply.kind === "Mistakes" && (mistakes.list = reply.body),
    ),
  );
}

/**
 * The pupil in the address.
 * @param {State} state
 * @param {Overview} overview
 * @returns {View}
 */
export function viewPupil(state, overview) {
  const tile = overview.tiles[Number(state.route.query.pupil)];
  const back = link("‹ The class", routeToClass(overview.code), { class: "button" });
  if (!tile) return middleCard("That pupil is not in this class", back);
  const { name, here, doing, stuck, board, record } = tile;
  const units = board && unitsOf(state.games, board.game);
  const body = h(
    "div.columns",
    { key: "pupil" },
    h(
      "section.card",
      { id: "pupil" },
      h("div.spread", null, heading(verbatim(name)), back),
      h("p", { id: "doing" }, here ? doing : "Away", stuck && h("span.complaint", null, ` · ${stuck}`)),
      board &&
        units && [
          drawBoard({ rules: board, units, start: board.start, piles: board.piles }, { latest: board.latest }),
          h("p.quiet", null, rulesLine(units, board, board.piles.length > 1)),
        ],
      h("p", null, `Won ${record.wins} of ${record.games} · ${recordLine(state, record)}`),
    ),
    h("div.stack", null, mistakesCard(state, overview), accountCard(state, overview.code, tile)),
  );
  return { title: name, body };
}

/**
 * @param {State} state
 * @param {Overview} overview
 */
function mistakesCard({ date, route }, { mistakes }) {
  const rows = mistakes?.list?.map(({ game, turn, ended_at: endedAt, text }) =>
    h(
      "li",
      { key: `${game} ${turn}` },
      h("span", null, text, h("small", null, `Move ${turn}, ${ago(endedAt, date)}`)),
      link("Review", routeTo("review", { id: game, query: { move: String(turn) }, saved: { from: route } }), {
        class: "button",
        "aria-label": `Review: ${text}`,
      }),
    ),
  );
  return h(
    "section.card",
    { id: "mistakes" },
    heading("Mistakes in past games"),
    h("ul.rows", null, rows),
    rows?.length === 0 &&
      h("p.quiet", null, "None in their latest games. Misses in the course show on the board as they happen."),
  );
}

/**
 * @param {State} state
 * @param {string} code
 * @param {Tile} tile
 */
function accountCard(state, code, { id, name }) {
  const typed = state.forms.typed["pupil-name"] ?? name;
  /** @param {Step} step */
  const showCode = (step) =>
    loadReport(step, (next, rows) =>
      answerForm(next, "report", `The sign-in code is ${isolated(rows.find((row) => row.id === id)?.sign_in ?? "")}.`),
    );
  return h(
    "section.card",
    null,
    h(
      "form.tools",
      {
        onsubmit: (step) =>
          teach(step, "rename", { Rename: [id, typed] }, (next) => answerForm(next, "rename", "The name is changed.")),
      },
      textField(state, "pupil-name", "Name", { dir: "auto" }, name),
      h("button", null, "Rename"),
    ),
    formAnswer(state, "rename"),
    button("Show the sign-in code", showCode),
    formAnswer(state, "report"),
    confirmButton(
      state,
      "Renew the code",
      `The old code stops working, and ${isolated(name)} is signed out everywhere.`,
      (step) => teach(step, "report", { Renew: id }),
    ),
    confirmButton(state, "Remove the pupil", `This deletes ${isolated(name)} for good, with their records.`, (step) =>
      teach(step, "report", { Remove: id }, (next) => go(next, routeToClass(code), "replace")),
    ),
  );
}
