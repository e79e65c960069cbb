// Adding pupils from a pasted list. The server reads it, and the teacher sees the names before they are added.

/** @import { State, Step } from "../core/state.js" */
/** @import { Overview } from "../parts/overview.js" */

import { csvCell } from "../core/csv.js";
import { button, h, heading, link, verbatim } from "../core/nodes.js";
import { ask, focusOn } from "../core/step.js";
import { counted } from "../core/words.js";
import { answerForm, bound, formAnswer, submit } from "../parts/form.js";
import { whileOpen } from "../parts/overview.js";
import { routeToClass, teach } from "./requests.js";

/** @typedef {{list: string, names: string[], note: string}} Roster What the server has read in `list`. */

/** What fits a message beside its other fields. */
const PART_BYTES = 1300;
const NAMES_IN_AN_ORDER = 60;
/** The server takes no more bytes than this. */
const MOST_LIST_CHARS = 128 * 1024;
const PUPILS = { piece: "pupil", pieces: "pupils" };

/**
 * The field for a list, and the names that were found in it.
 * @param {State} state
 * @param {Overview} overview
 */
export function rosterCard(state, { code, roster }) {
  const list = state.forms.typed.list ?? "";
  const read = roster?.list === list ? roster : null;
  return h(
    "section.card",
    null,
    heading("Or add them from a list"),
    h(
      "form.form",
      { onsubmit: (step) => readList(step, code, list) },
      h(
        "label.field",
        null,
        "Names, one a line, or your school's export",
        h("textarea", { ...bound(state, "list"), rows: 4, spellcheck: "false", translate: "no" }),
      ),
      read && drawRoster(read),
      h(
        "div.tools",
        { key: "tools" },
        !read && h("button", null, "Read the list"),
        link("Sign-in slips", routeToClass(code, { part: "slips" }), { class: "button" }),
      ),
      formAnswer(state, "list"),
    ),
  );
}

/** @param {Roster} roster */
function drawRoster({ names, note }) {
  return h(
    "div.stack",
    { id: "roster", tabindex: -1 },
    h("p", null, names.length > 0 ? "Nobody is added until you say so. " : "There is nobody new in it. ", note),
    h(
      "ul.entries",
      { "aria-label": "The names to add" },
      names.map((name) => h("li", null, verbatim(name))),
    ),
    h(
      "div.tools",
      null,
      names.length > 0 &&
        button(`Add ${counted(PUPILS, names.length)}`, (step) => addNames(step, names), { class: "primary" }),
      button("Cancel", forgetRoster),
    ),
  );
}

/** @param {Step} step */
function forgetRoster({ state: { overview } }) {
  if (overview) overview.roster = null;
}

/**
 * @param {Step} step
 * @param {string} code
 * @param {string} list
 */
function readList(step, code, list) {
  if (list.length > MOST_LIST_CHARS)
    return answerForm(step, "list", "That is too long for one class. Paste just its columns of names.", true);
  if (step.state.forms.sending === "list") return;
  const parts = partsOf(list);
  /** @param {number} part */
  const request = (part) => ({ ReadRoster: { code, part, text: parts[part], more: part < parts.length - 1 } });
  // Whatever is wrong with one part is said of the last too.
  for (let part = 0; part < parts.length - 1; part++) ask(step, request(part), () => {});
  submit(
    step,
    "list",
    request(parts.length - 1),
    whileOpen(code, (next, overview, reply) => {
      if (reply.kind !== "ReadRoster") return;
      overview.roster = { list, ...reply.body };
      focusOn(next, "#roster");
    }),
  );
}

/**
 * `text` in pieces that each fit a message.
 * @param {string} text
 */
function partsOf(text) {
  const [parts, encoder] = [[""], new TextEncoder()];
  let bytes = 0;
  for (const character of text) {
    const size = encoder.encode(character).length;
    if (bytes + size > PART_BYTES) {
      parts.push("");
      bytes = 0;
    }
    bytes += size;
    parts[parts.length - 1] += character;
  }
  return parts;
}

/**
 * @param {Step} step
 * @param {string[]} names
 */
function addNames(step, names, from = 0) {
  const to = from + NAMES_IN_AN_ORDER;
  teach(step, "list", { Add: names.slice(from, to).map(csvCell).join("\n") }, (next) => {
    if (to < names.length) return addNames(next, names, to);
    forgetRoster(next);
    next.state.forms.typed.list = "";
    answerForm(next, "list", `Added ${counted(PUPILS, names.length)}.`);
  });
}
