// Which sounds a step makes, and the switch for them all.

/** @import { State, Step } from "../core/state.js" */
/** @import { Result } from "./changes.js" */

import { h } from "../core/nodes.js";
import { allowRepeat } from "../core/step.js";
import { changesBetween } from "./changes.js";

/** @typedef {"move" | "turn" | "hurry" | Result} Sound */

/** Where the browser keeps the switch, for all of its players. */
export const SOUND_KEY = "nim.sound";

/**
 * Whether this page makes sounds. A classroom is quiet until a pupil chooses otherwise, and a projector always.
 * @param {State} state
 */
export function hasSound({ wantsSound, lesson, route }) {
  return route.part !== "screen" && (wantsSound ?? lesson === null);
}

/**
 * The sounds for one step.
 * @param {State} before
 * @param {State} after
 * @returns {Sound[]}
 */
export function soundsBetween(before, after) {
  if (!hasSound(after)) return [];
  const { taking, isCalled, isHurried, result } = changesBetween(before, after);
  const signal = result ?? (isHurried ? "hurry" : isCalled && "turn");
  return /** @type {Sound[]} */ ([taking && "move", signal].filter(Boolean));
}

/**
 * Sets the switch from what is kept under `SOUND_KEY`.
 * @param {Step} step
 * @param {string} kept
 */
export function takeSoundChoice({ state }, kept) {
  state.wantsSound = kept ? kept === "on" : null;
}

/**
 * The switch, as a loudspeaker.
 * @param {State} state
 */
export function soundSwitch(state) {
  const isOn = hasSound(state);
  const value = isOn ? "off" : "on";
  /** @param {Step} step */
  const onpress = (step) => {
    takeSoundChoice(step, value);
    step.effects.push({ keep: SOUND_KEY, value });
    allowRepeat(step);
  };
  return h(
    "button",
    {
      id: "sound",
      type: "button",
      "aria-label": "Sounds",
      "aria-pressed": String(isOn),
      title: `Turn sounds ${value}`,
      onpress,
    },
    h(
      "svg",
      { viewBox: "0 0 24 24", "aria-hidden": "true" },
      h("path", { d: "M3 9.5v5h3.5l4.5 4v-13l-4.5 4z", fill: "currentColor" }),
      h("path", { d: isOn ? "M15 9a4.5 4.5 0 0 1 0 6m3-9a9 9 0 0 1 0 12" : "M16 9.5l5 5m0-5l-5 5" }),
    ),
  );
}
