// A hint comes in steps: a nudge, the picture, the move.

/** @import { Advice } from "../protocol.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Act, State, Step } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { focusOn, speak } from "../core/step.js";
import { chosenMove, isSameMove, mark } from "./chooser.js";

/** @typedef {{shown: number, nudge: string, advice: Advice | null}} Hint How many steps are showing, and what they say. */

const HINT_LABELS = ["Hint", "Picture", "Answer"];

/**
 * Whether the player's teacher has turned hints off.
 * @param {State} state
 */
export function areHintsOff({ lesson }) {
  return lesson?.switches.hints === false;
}

/**
 * Shows the next step of a hint, whose advice must have come if that step needs it.
 * @param {Step} step
 * @param {Hint} hint
 */
export function showNextStep(step, hint) {
  if (areHintsOff(step.state)) return;
  const { advice } = hint;
  hint.shown = Math.min(hint.shown + 1, HINT_LABELS.length);
  if (hint.shown === 1 || !advice) {
    speak(step, hint.nudge);
  } else {
    speak(step, hint.shown === 2 ? `${advice.caption} ${advice.picture.described}` : `${advice.answer} ${advice.why}`);
    mark(step, hint.shown === 2 ? null : (advice.moves[0] ?? null));
  }
  // Enter is to play the marked move, and would press the button again.
  if (step.state.chooser.typed) focusOn(step, "#board");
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
export function hintButton(state, hint, onpress) {
  const label = HINT_LABELS[stepOnBoard(state, hint)];
  return !areHintsOff(state) && button(label ?? "Answer", label ? onpress : null, { key: "hint", id: "hint-button" });
}

/**
 * The words of the present step.
 * @param {State} state
 * @param {Hint | null} hint
 */
export function hintPanel(state, hint, footnote = "") {
  if (!hint?.shown) return null;
  const { shown, nudge, advice } = hint;
  if (shown === 1 || !advice)
    return notePanel("hint", "Hint", [nudge, footnote && h("small.quiet", null, ` ${footnote}`)]);
  const isAnswer = stepOnBoard(state, hint) > 2;
  return notePanel("hint", "Hint", isAnswer ? [h("b", null, advice.answer), ` ${advice.why}`] : advice.caption);
}

/**
 * The step whose words are true of the board. While any but the answer's move is marked, that is the picture's.
 * @param {State} state
 * @param {Hint | null} hint
 */
function stepOnBoard({ chooser }, hint) {
  if (!hint?.advice?.moves.length || hint.shown < 3) return hint?.shown ?? 0;
  return isSameMove(hint.advice.moves[0], chosenMove(chooser, hint.advice.picture)) ? 3 : 2;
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
