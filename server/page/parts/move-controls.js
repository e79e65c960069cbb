// What lies under a board: the line of advice, the number field and the button that plays.

/** @import { Child } from "../core/nodes.js" */
/** @import { State } from "../core/state.js" */
/** @import { Chooser, Turn } from "./chooser.js" */

import { button, h } from "../core/nodes.js";
import { noChoice } from "../core/state.js";
import { letter, taking } from "../core/words.js";
import { hasHiddenPieces } from "./board.js";
import { chosenPile, markedMove, objection, playMarked, putBack, typedMove } from "./chooser.js";

/**
 * The line under the board that says what to do next, or why the last attempt did nothing.
 * @param {State} state
 * @param {Turn} turn
 * @param {string} otherwise Comes before the usual advice.
 * @param {Child} action A button that must not be where another has just been.
 */
export function coachLine(state, turn, otherwise = "", action = null) {
  const { chooser, byTouch } = state;
  const { units, piles, takes } = turn.position;
  const [marked, typed] = [markedMove(state, turn), typedMove(chooser, turn.position)];
  const complaint = chooser.complaint || (!marked && typed && !turn.wait ? objection(turn.position, typed) : "");
  let advice = `${byTouch ? "Tap" : "Click"} ${piles.length > 1 ? "a pile's" : "the"} last ${units.piece} to take 1, or an earlier one to take more.`;
  if (marked)
    advice = `${byTouch ? "Tap it again" : typed ? "Press Enter" : "Click"} to take ${taking(units, marked, piles)}.`;
  if (turn.hasTinyPieces && byTouch)
    advice = marked
      ? `Press Take to take ${taking(units, marked, piles)}.`
      : `Type the number of ${units.pieces} to take.`;
  if (turn.byPile)
    advice = marked
      ? `Press Take to take ${taking(units, marked, piles)}.`
      : hasHiddenPieces(piles, takes)
        ? "Type a number, and choose its pile."
        : `${byTouch ? "Tap" : "Click"} a pile to try a move, and again to take more.`;
  return h(
    "div.coach",
    { key: "coach" },
    h("p", { id: "coach", class: complaint && "complaint" }, complaint || otherwise || (turn.wait ? "" : advice)),
    action || (turn.byPile && marked && button("Put back", (step) => putBack(step, turn))),
    !turn.wait &&
      keysLine(["← →", "how many"], ...(piles.length > 1 ? [["↑ ↓", "which pile"]] : []), ["Enter", "take"]),
  );
}

/**
 * Some keys and what each does, for a device that has a mouse and so is likely to have them.
 * @param {string[][]} keys
 */
export function keysLine(...keys) {
  return h(
    "small.keys",
    { key: "keys" },
    keys.map(([name, effect]) => h("span", null, h("kbd", { translate: "no" }, name), ` ${effect}`)),
  );
}

/**
 * The number field and the button that plays. A small screen shows the field only for piles that need it.
 * @param {State} state
 * @param {Turn} turn
 */
export function moveForm(state, turn) {
  const { units, piles, start, takes } = turn.position;
  const { typed } = state.chooser;
  const marked = markedMove(state, turn);
  const disabled = Boolean(turn.wait);
  /** @type {(change: Partial<Chooser>) => Chooser} */
  const changed = (change) => ({ ...noChoice(), pile: state.chooser.pile, typed, ...change });
  const pileField = h(
    "select",
    {
      "aria-label": "From pile",
      value: letter(chosenPile(state.chooser, piles)),
      disabled,
      oninput: (step, value) => (step.state.chooser = changed({ pile: value.charCodeAt(0) - letter(0).charCodeAt(0) })),
    },
    piles.map((_, pile) => h("option", { value: letter(pile), translate: "no" }, letter(pile))),
  );
  const countField = h("input", {
    id: "move-count",
    type: "text",
    inputmode: "numeric",
    autocomplete: "off",
    maxlength: 9,
    "aria-label": "Number",
    placeholder: "Number",
    value: typed,
    readonly: disabled,
    oninput: (step, value) => (step.state.chooser = changed({ typed: value })),
  });
  return h(
    "form.move",
    {
      id: "move-form",
      class: (hasHiddenPieces(start, takes) || turn.hasTinyPieces) && "needed",
      onsubmit: (step) => playMarked(step, turn),
    },
    h("div.fields-of-move", null, countField, piles.length > 1 && pileField),
    h(
      "button.primary",
      { "aria-disabled": String(!marked), "aria-label": marked && `Play: take ${taking(units, marked, piles)}` },
      marked ? `Take ${marked.count}` : "Take",
    ),
  );
}
