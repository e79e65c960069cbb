// Keeping names off a projector. The browser remembers the choice, for classes and tournaments alike.

/** @import { State, Step } from "../core/state.js" */

import { button } from "../core/nodes.js";
import { readdress } from "../core/step.js";

const KEY = "nim.names-hidden";

/**
 * Finds out whether this browser hides names. Call it once the overview is open.
 * @param {Step} step
 */
export function recallHiding(step) {
  step.effects.push({ recall: KEY, then: setHiding });
}

/**
 * Whether names are hidden, by the browser's choice or by the address.
 * @param {State} state
 */
export function hidesNames({ overview, route }) {
  return Boolean(overview?.hidesNames) || route.query.names === "hidden";
}

/**
 * Hides the names, or shows them again.
 * @param {State} state
 */
export function hidingButton(state) {
  const value = hidesNames(state) ? "" : "yes";
  /** @param {Step} step */
  const toggle = (step) => {
    setHiding(step, value);
    step.effects.push({ keep: KEY, value });
    if (state.route.query.names) readdress(step, { ...state.route, query: {} });
  };
  return button(value ? "Hide names" : "Show names", toggle, { key: "names" });
}

/**
 * @param {Step} step
 * @param {string} value
 */
function setHiding({ state: { overview } }, value) {
  if (overview) overview.hidesNames = value !== "";
}
