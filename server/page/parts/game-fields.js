// The fields that the form for a new game unfolds: its rules, and the names of two at one device.

/** @import { GameInfo } from "../protocol.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Act, State, Step } from "../core/state.js" */

import { h } from "../core/nodes.js";
import { hasOwnTakes } from "../core/words.js";
import { FRIEND, MOST_TYPED_NAME } from "../table/together.js";
import { MOST_TYPED_RULE, refusedFields, setWords } from "./typed-rules.js";

/**
 * A field for each rule that can be changed.
 * @param {Record<string, string>} query
 * @param {GameInfo | undefined} game
 * @param {boolean} isOneGame
 * @param {State["home"]["blamed"]} blamed
 */
export function ruleFields(query, game, isOneGame, blamed) {
  /** @param {string} name A link may have filled in a field that the game refuses, and it must be there to be cleared. */
  const isShown = (name) => Boolean(query[name]) || !refusedFields(game).includes(name);
  /** @param {string} name */
  const complaint = (name) => blamed?.field === name && h("small.complaint", { "aria-hidden": "true" }, blamed.text);
  /** @type {(label: string, name: string, placeholder: string) => ReturnType<typeof h>} */
  const text = (label, name, placeholder) =>
    h(
      "label",
      null,
      label,
      h("input", {
        ...fieldProps(query, name),
        type: "text",
        placeholder,
        maxlength: MOST_TYPED_RULE,
        autocomplete: "off",
        "aria-invalid": String(blamed?.field === name),
        "aria-describedby": "terms",
      }),
      complaint(name),
    );
  /** @type {(label: string, name: string, options: Record<string, string>) => ReturnType<typeof h>} */
  const choice = (label, name, options) =>
    h(
      "label",
      null,
      label,
      h(
        "select",
        { ...fieldProps(query, name), value: query[name]?.toLowerCase() ?? "" },
        Object.entries({ "": "as usual", ...options }).map(([value, words]) => h("option", { value }, words)),
      ),
      complaint(name),
    );
  return h(
    "div.fields",
    { key: "fields" },
    text(isOneGame ? "Piles" : "Largest piles", "piles", refusedFields(game).includes("take") ? "20" : "3, 4, 5"),
    isShown("take") &&
      text("A move takes", "take", game && hasOwnTakes(game.game) ? "1-3/1,3,4/half" : "1-4, any, or 1,3,4"),
    isShown("last") && choice("The last one", "last", { wins: "wins", loses: "loses" }),
    isOneGame && choice("First move", "first", { me: "mine", opponent: "my opponent's", random: "by lot" }),
    text("Clock, in seconds", "clock", isOneGame ? "180+2" : "60+2"),
  );
}

/**
 * The names of two at one device. It is a form of its own, so that Enter starts their game.
 * @param {State} state
 * @param {Act} onsubmit
 */
export function namesForm({ name, route: { query } }, onsubmit) {
  /** @type {(label: string, field: string, placeholder: string) => Child} */
  const nameField = (label, field, placeholder) =>
    h(
      "label.field",
      null,
      label,
      h("input", {
        id: `together-${field}`,
        type: "text",
        value: query[field] ?? "",
        placeholder,
        maxlength: MOST_TYPED_NAME,
        autocomplete: "off",
        oninput: (step, value) => setWords(step, { ...step.state.route.query, [field]: value }),
      }),
    );
  return h(
    "form.tools",
    { id: "together", "aria-label": "Two at one device", onsubmit },
    h("small.quiet", null, "For two at one device"),
    nameField("One player", "name", name),
    nameField("The other", "with", FRIEND),
    h("button", null, "Start"),
  );
}

/**
 * What ties a field to its word in the address.
 * @param {Record<string, string>} query
 * @param {string} name
 */
export function fieldProps(query, name) {
  /** @type {(step: Step, value: string) => void} */
  const oninput = (step, value) => setWords(step, { ...step.state.route.query, game: query.game, [name]: value }, name);
  return { name, value: query[name] ?? "", oninput };
}
