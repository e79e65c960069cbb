// The small forms of a screen: what is typed into them, and sending one at a time.

/** @import { PileRule, Request } from "../protocol.js" */
/** @import { Props } from "../core/nodes.js" */
/** @import { OnReply, State, Step } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { ask, focusOn } from "../core/step.js";

/**
 * @typedef {object} Forms They start afresh on each screen.
 * @property {Record<string, string>} typed By field.
 * @property {string} sending The form whose answer is awaited.
 * @property {{form: string, text: string, isProblem: boolean} | null} answer
 * @property {string} confirming What the player is being asked to be sure of.
 * @property {string} secret For a new sign-in. It is the same on each try, so that a repeated one does no harm.
 */

/** Far more than the server takes, so that it can say what is wrong. */
const MOST_TYPED = 200;

/**
 * The properties that tie a field to the state.
 * @param {State} state
 * @param {string} id
 * @returns {Props}
 */
export function bound({ forms }, id, otherwise = "") {
  return { id, value: forms.typed[id] ?? otherwise, oninput: (step, value) => (step.state.forms.typed[id] = value) };
}

/**
 * A line of text with its label.
 * @param {State} state
 * @param {string} id
 * @param {string} label
 * @param {Props} props
 */
export function textField(state, id, label, props = {}, otherwise = "") {
  return h(
    "label.field",
    null,
    label,
    h("input", {
      ...bound(state, id, otherwise),
      type: "text",
      maxlength: MOST_TYPED,
      autocomplete: "off",
      spellcheck: "false",
      ...props,
    }),
  );
}

/**
 * Sends the request of a form, unless one is on its way. A refusal shows under the form.
 * @param {Step} step
 * @param {string} form
 * @param {Request} request
 * @param {OnReply} then
 * @param {PileRule[]} [pileRules]
 */
export function submit(step, form, request, then, pileRules) {
  const { forms, online } = step.state;
  if (!online) return answerForm(step, form, "The server is out of reach; try again in a moment.", true);
  if (forms.sending === form) return;
  Object.assign(forms, { sending: form, answer: null, confirming: "" });
  /** @type {(...reply: Parameters<OnReply>) => void} */
  const answer = (next, reply) => {
    next.state.forms.sending = "";
    if (reply.kind === "Refused") answerForm(next, form, reply.body.text, true);
    then(next, reply);
  };
  ask(step, request, answer, pileRules);
}

/**
 * Puts a sentence under a form.
 * @param {Step} step
 * @param {string} form
 * @param {string} text
 */
export function answerForm(step, form, text, isProblem = false) {
  step.state.forms.answer = { form, text, isProblem };
}

/**
 * The sentence under a form.
 * @param {State} state
 * @param {string} form
 */
export function formAnswer({ forms: { answer } }, form) {
  const own = answer?.form === form ? answer : null;
  return h("p.answer", { key: `answer ${form}`, role: "status", class: own?.isProblem && "complaint" }, own?.text);
}

/**
 * A button for what cannot be undone, which first asks `question`.
 * @param {State} state
 * @param {string} label
 * @param {import("../core/nodes.js").Child} question
 * @param {(step: Step) => void} act
 */
export function confirmButton({ forms }, label, question, act) {
  /** @type {(confirming: string) => (step: Step) => void} */
  const confirm = (confirming) => (step) => {
    step.state.forms.confirming = confirming;
    focusOn(step, "#not-sure");
  };
  if (forms.confirming !== label) return button(label, confirm(label), { class: "grave" });
  return h(
    "div.sure",
    { key: "sure", role: "group", "aria-label": label },
    h("p", { id: "question" }, question),
    h(
      "div.buttons",
      null,
      button("No", confirm(""), { id: "not-sure", "aria-describedby": "question" }),
      button(`Yes, ${label.toLowerCase()}`, act, { class: "grave" }),
    ),
  );
}
