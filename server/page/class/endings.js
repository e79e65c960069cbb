// Sending a class anywhere ends what it is doing, so the teacher is first told what that is.

/** @import { Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { State, Step } from "../core/state.js" */

import { focusOn } from "../core/step.js";
import { counted, isolated, series } from "../core/words.js";
import { confirmButton, submit } from "../parts/form.js";

/**
 * An order that sends a class somewhere.
 * @typedef {object} Sending
 * @property {string} code The class's.
 * @property {string} form Where a refusal shows.
 * @property {string} label What follows "Yes".
 * @property {(step: Step) => void} act
 */

/**
 * Gives the order if it would end nothing, and otherwise has `endingQuestion` ask.
 * @param {Step} step
 * @param {Sending} sending
 */
export function sendOrAsk(step, { code, form, label, act }) {
  const { screen, id } = step.state.route;
  submit(step, form, { Underway: { code } }, (next, reply) => {
    const { route, forms } = next.state;
    if (reply.kind !== "Underway" || route.screen !== screen || route.id !== id) return;
    const endings = endingsOf(reply.body);
    if (endings.length === 0) return act(next);
    forms.confirming = label;
    forms.typed.ending = `This ${series(endings, "and")}.`;
    focusOn(next, "#not-sure");
  });
}

/**
 * What the order would end, with Yes and No, while the teacher is being asked.
 * @param {State} state
 * @param {Sending} sending
 */
export function endingQuestion(state, { label, act }) {
  return state.forms.confirming === label && confirmButton(state, label, state.forms.typed.ending, act);
}

/** @param {Body<Reply, "Underway">} underway */
function endingsOf({ games, question, tournaments }) {
  const stopped = tournaments.filter(({ phase }) => phase !== "Finished");
  return [
    ...(question ? ["ends the question"] : []),
    ...stopped.map(({ code }) => `stops tournament ${isolated(code)}`),
    ...(games > 0 ? [`calls off ${counted({ piece: "unfinished game", pieces: "unfinished games" }, games)}`] : []),
  ];
}
