// What a pupil's page does when the teacher turns hints off or on.

/** @import { Step } from "../core/state.js" */

import { mark } from "../parts/chooser.js";
import { areHintsOff } from "../parts/hint.js";
import { loadReview } from "../review/loading.js";
import { loadPractice } from "./exercise.js";

/**
 * Forgets all that hints have told, if they are off, and asks again for what the screen may show.
 * @param {Step} step
 */
export function followHintsSwitch(step) {
  const { state } = step;
  if (areHintsOff(state)) {
    const [table, practice] = [state.place?.table, state.practice];
    if (table?.hint || practice?.hint.shown) mark(step, null);
    if (table) table.hint = null;
    if (table?.confirming === "hint") table.confirming = null;
    if (practice) practice.hint = { shown: 0, nudge: "", advice: null };
    // A puzzle's reason is in its words too, and the server has others for it.
    if (practice?.exercise?.needed === null && practice.exercise.comment) practice.exercise = null;
    Object.assign(state, { review: null, spoken: [] });
  }
  loadPractice(step);
  if (state.route.screen === "review") loadReview(step, state.route.id);
}
