// Who this browser is: the sign-in code, signing in with one, and signing out.

/** @import { Route } from "../core/routes.js" */
/** @import { Screen, State, Step } from "../core/state.js" */

import { button, h, heading } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, go, notify } from "../core/step.js";
import { isolated } from "../core/words.js";
import { formAnswer, submit, confirmButton, textField } from "../parts/form.js";
import { homeButton } from "../parts/layout.js";

/** @type {Screen} */
export const accountScreen = {
  load: (step) =>
    ask(step, "SignInCode", ({ state }, reply) => reply.kind === "SignInCode" && (state.signInCode = reply.body)),
  view(state) {
    const { name, lesson, signInCode, forms } = state;
    const body = h(
      "div.columns.single",
      { key: "account" },
      h(
        "section.card.form",
        null,
        heading(`You are ${isolated(name)}${lesson ? `, in ${isolated(lesson.name)}` : ""}`),
        h("p", null, "Your sign-in code makes any browser or terminal you. Keep it to yourself."),
        forms.typed.shown
          ? h("p.sign-in-code", { id: "own-code" }, signInCode)
          : button("Show my sign-in code", signInCode ? (step) => (step.state.forms.typed.shown = "yes") : null),
        signOutButton(state),
      ),
      h("section.card.form", null, heading("Someone else?"), signInForm(state, routeTo("home"))),
      homeButton(),
    );
    return { title: "Sign in", body };
  },
};

/**
 * The way out. Only a pupil has someone else to keep their code.
 * @param {State} state
 */
export function signOutButton(state) {
  if (state.lesson)
    return confirmButton(
      state,
      "Sign out",
      "To come back, you will need your sign-in code. Your teacher has it too.",
      signOut,
    );
  const question = [
    "Write down ",
    h("b.sign-in-code", null, state.signInCode),
    " first: it is the only way back to your games and classes.",
  ];
  return state.signInCode && confirmButton(state, "Sign out", question, signOut);
}

/**
 * The field for a sign-in code.
 * @param {State} state
 * @param {Route} onward
 */
export function signInForm(state, onward) {
  return h(
    "form.form",
    { key: "sign-in", onsubmit: (step) => signIn(step, state.forms.typed["sign-in"] ?? "", onward) },
    textField(state, "sign-in", "Sign-in code", {
      placeholder: "BCDF-GHJK-MNPQ",
      autocapitalize: "characters",
      autocorrect: "off",
    }),
    h("button.primary", null, "Sign in"),
    formAnswer(state, "sign-in"),
  );
}

/**
 * Becomes whoever has `code`, and goes `onward`.
 * @param {Step} step
 * @param {string} code
 * @param {Route} onward
 */
export function signIn(step, code, onward) {
  const { secret } = step.state.forms;
  submit(step, "sign-in", { SignIn: { code, secret } }, (next, reply) => {
    if (reply.kind !== "SignIn") return;
    next.state.home.code = "";
    notify(next, `You are signed in as ${isolated(reply.body.name)}.`);
    if (reply.body.already) go(next, onward, "replace");
    else become(next, secret, onward);
  });
}

/**
 * Connects again with `secret`, or as whoever this browser was before.
 * @param {Step} step
 * @param {string | null} secret
 * @param {Route} onward
 */
export function become(step, secret, onward) {
  Object.assign(step.state, { online: false, onward });
  step.effects.push({ become: secret });
}

/** @param {Step} step */
function signOut(step) {
  notify(step, "You are signed out.");
  // A shared computer must forget, whether or not the server hears of it.
  ask(step, "SignOut", () => {});
  become(step, null, routeTo("home"));
}
