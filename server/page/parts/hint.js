// A hint comes in steps: a nudge, the picture, the move.

/** @import { Advice } from "../protocol.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Act, State, Step } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { speak } from "../core/step.js";
import { mark } from "./chooser.js";

/** @typedef {{shown: number, nudge: string, advice: Advice | null}} Hint How many steps are showing, and what they say. */

const HINT_LABELS = ["Hint", "Picture", "Answer"];

/**
 * Shows the next step of a hint, whose advice must have come if that step needs it.
 * @param {Step} step
 * @param {Hint} hint
 */
export function showNextStep(step, hint) {
  const { advice } = hint;
  hint.shown += 1;
  if (hint.shown === 1 || !advice) return speak(step, hint.nudge);
  speak(step, hint.shown === 2 ? `${advice.caption} ${advice.picture.described}` : `${advice.answer} ${advice.why}`);
  mark(step, hint.shown === 2 ? null : (advice.moves[0] ?? null));
}

/**
 * The picture that the hint has got to, if any.
 * @param {Hint | null} hint
 */
export function hintPicture(hint) {
  return hint && hint.shown >= 2 ? hint.advice?.picture : null;
}

/**
 * The button for the next step, unless a teacher has turned hints off.
 * @param {State} state
 * @param {Hint | null} hint
 * @param {Act | null} onpress
 */
export function hintButton({ lesson }, hint, onpress) {
  const label = HINT_LABELS[hint?.shown ?? 0];
  return (
    lesson?.switches.hints !== false &&
    button(label ?? "Answer", label ? onpress : null, { key: "hint", id: "hint-button" })
  );
}

/**
 * The words of the present step.
 * @param {Hint | null} hint
 */
export function hintPanel(hint, footnote = "") {
  if (!hint?.shown) return null;
  const { shown, nudge, advice } = hint;
  if (shown === 1 || !advice)
    return notePanel("hint", "Hint", [nudge, footnote && h("small.quiet", null, ` ${footnote}`)]);
  return notePanel("hint", "Hint", shown === 2 ? advice.caption : [h("b", null, advice.answer), ` ${advice.why}`]);
}

/**
 * A few sentences beside the board.
 * @param {string} id
 * @param {string} label
 * @param {Child} text
 */
export function notePanel(id, label, text, look = "") {
  return h(
    "section.panel.card",
    { id, class: look, "aria-label": label },
    h("p.scrolls", { key: JSON.stringify(text), tabindex: 0 }, text),
  );
}
