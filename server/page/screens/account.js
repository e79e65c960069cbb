// Who this browser is: the sign-in code, signing in with one, signing out, and deleting the player.

/** @import { Route } from "../core/routes.js" */
/** @import { Screen, State, Step, View } from "../core/state.js" */

import { loadClasses } from "../class/requests.js";
import { button, h, heading, link } from "../core/nodes.js";
import { become, forgetDeleted, nameWithRole, signInCodeIn, signOut } from "../core/player.js";
import { routeTo } from "../core/routes.js";
import { ask, go, notify } from "../core/step.js";
import { isolated } from "../core/words.js";
import { answerForm, formAnswer, submit, confirmButton, textField } from "../parts/form.js";
import { homeButton } from "../parts/layout.js";
import { costOfChanging } from "../table/leaving.js";
import { refreshSeats } from "../table/own-seats.js";
import { privacyLink } from "./privacy.js";

/** @type {Screen} */
export const accountScreen = {
  load(step) {
    ask(step, "SignInCode", ({ state }, reply) => reply.kind === "SignInCode" && (state.signInCode = reply.body));
    loadClasses(step);
  },
  tick: refreshSeats,
  view(state) {
    const { name, lesson, signInCode, forms } = state;
    const body = h(
      "div.columns.single",
      { key: "account" },
      h(
        "section.card.form",
        null,
        heading(name ? `You are ${isolated(name)}${lesson ? `, in ${isolated(lesson.name)}` : ""}` : "Your player"),
        h("p", null, "Your sign-in code makes any browser or terminal you. Keep it to yourself."),
        forms.typed.shown
          ? h("p.sign-in-code", { id: "own-code", translate: "no" }, signInCode)
          : button("Show my sign-in code", signInCode ? (step) => (step.state.forms.typed.shown = "yes") : null),
        signOutButton(state),
      ),
      h("section.card.form", null, heading("Someone else?"), signInForm(state, routeTo("home"))),
      earlierCard(state),
      h("section.card.form", null, heading("Leaving for good?"), deleteButton(state), privacyLink(state)),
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
  const { lesson, signInCode } = state;
  const way = signInCode
    ? [
        "Write down ",
        h("b.sign-in-code", { translate: "no" }, signInCode),
        " first: it is the only way back to your games and classes.",
      ]
    : [
        lesson
          ? "To come back, you will need your sign-in code. Your teacher has it too."
          : "Your sign-in code cannot be shown while the server is out of reach. Unless you wrote it down, your games and classes are lost for good.",
      ];
  const cost = costOfChanging(state);
  return confirmButton(state, "Sign out", [cost && `${cost} `, ...way], signOut);
}

/**
 * The way to delete the player, which for a pupil is their teacher.
 * @param {State} state
 */
function deleteButton(state) {
  const { lesson, classes, name } = state;
  if (lesson) return h("p", null, "To have your name and your games deleted, ask your teacher to remove you.");
  const taught = classes.map(([, title]) => isolated(title)).join(", ");
  const question = [
    `This deletes ${name ? isolated(name) : "your player"} for good, on every device: your history, wins, rating, progress in the course and unfinished games. `,
    taught
      ? [
          h(
            "b",
            null,
            `It also deletes your ${classes.length > 1 ? "classes" : "class"} ${taught}, with every pupil and all their records,`,
          ),
          " and any tournament that you made.",
        ]
      : "Any class or tournament that you made goes too.",
    " Finished games stay in your opponents' history, under “Deleted player”.",
  ];
  /** @param {Step} step */
  const leave = (step) =>
    submit(step, "delete", "DeletePlayer", (next, reply) => {
      if (reply.kind === "DeletePlayer") forgetDeleted(next);
      // A refusal may leave the deletion under way. A new connection learns how it stands.
      else next.effects.push({ redial: true });
    });
  return [confirmButton(state, "Delete my player", question, leave), formAnswer(state, "delete")];
}

/**
 * What must be said about the player above any screen: that they are a new one, or will not outlast a reload.
 * @param {State} state
 * @param {View} view
 */
export function playerStrip(state, { fills }) {
  const { farewell, parting, player } = state;
  const name = nameWithRole(state);
  const who = name ? isolated(name) : parting?.toGuest && "a new guest";
  const now = who ? `This browser is now ${who}.` : "This browser has forgotten that player.";
  const words = [
    farewell && `${farewell} ${now} `,
    !player.isKept && [
      "This browser keeps nothing, so a reload makes you a new player. Write down ",
      link("your sign-in code", routeTo("sign-in")),
      ".",
    ],
  ];
  return !fills && words.some(Boolean) && h("p.card", { id: "player-news", role: "status" }, words);
}

/**
 * Those who used this browser before someone else signed in, each with their way back.
 * @param {State} state
 */
export function earlierCard({ player: { earlier }, online }) {
  const rows = earlier.map(({ tag, name }) => {
    /** @param {Step} step */
    const comeBack = (step) => mayChangePlayer(step, "sign-in") && become(step, { tag }, routeTo("home"));
    const label = name ? `I am ${isolated(name)}` : "I am this browser's first player";
    return button(label, online ? comeBack : null);
  });
  return (
    rows.length > 0 &&
    h("section.card", { id: "earlier" }, heading("Did you use this browser before?"), h("div.tools", null, rows))
  );
}

/**
 * Whether the browser may become someone else. If that would cost a game, the first press of `form` only says so.
 * @param {Step} step
 * @param {string} form
 */
export function mayChangePlayer(step, form) {
  const { forms } = step.state;
  const cost = costOfChanging(step.state);
  if (!cost || forms.typed.warned) return true;
  forms.typed.warned = "yes";
  answerForm(step, form, `${cost} To become another player anyway, press again.`, true);
  return false;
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
      translate: "no",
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
  if (!mayChangePlayer(step, "sign-in")) return void (step.state.forms.typed["sign-in"] = code);
  submit(step, "sign-in", { SignIn: { code, secret } }, (next, reply) => {
    if (reply.kind !== "SignIn") return;
    next.state.home.code = "";
    const notice = `You are signed in as ${isolated(reply.body.name)}.`;
    // A teacher who tries a slip of their own class is its teacher again afterwards.
    const returns = next.state.classes.some(([, name]) => name === reply.body.class);
    if (!reply.body.already) return become(next, { secret, code: signInCodeIn(code) }, onward, { notice, returns });
    notify(next, notice);
    go(next, onward, "replace");
  });
}
