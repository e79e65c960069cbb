// The way into a class. Nobody becomes a pupil without being asked.

/** @import { ClassState } from "../protocol.js" */
/** @import { Screen, State, Step } from "../core/state.js" */

import { markFollowed, routeToDestination } from "../class/lesson.js";
import { loadClasses, refreshClassScreen, routeToClass, viewUnfoundClass } from "../class/requests.js";
import { button, h, link } from "../core/nodes.js";
import { become, signInCodeIn } from "../core/player.js";
import { routeTo } from "../core/routes.js";
import { focusOn, go } from "../core/step.js";
import { isolated } from "../core/words.js";
import { formAnswer, submit, textField } from "../parts/form.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { openOverview } from "../parts/overview.js";
import { refreshSeats } from "../table/own-seats.js";
import { accountScreen, mayChangePlayer, signIn, signInForm } from "./account.js";
import { loadCourse } from "./course.js";
import { privacyLink } from "./privacy.js";

/** @type {Screen} */
export const joinClassScreen = {
  open: openOverview,
  load(step) {
    refreshClassScreen(step);
    loadClasses(step);
    loadCourse(step);
    if (step.state.route.saved.joined) accountScreen.load?.(step);
  },
  tick(step) {
    refreshClassScreen(step);
    refreshSeats(step);
  },
  view(state) {
    const { overview, lesson, forms } = state;
    if (!overview?.screen || overview.problem) return viewUnfoundClass(overview);
    // A second field for a name, in the header, would be the wrong one.
    return {
      ...(lesson?.code === overview.code && !forms.typed.other
        ? viewInside(state, lesson)
        : viewOutside(state, overview.screen.state)),
      bare: true,
    };
  },
};

/**
 * @param {State} state
 * @param {ClassState} lesson
 */
function viewInside({ name, route, signInCode }, lesson) {
  const onward = lesson.direction ? routeToDestination(lesson.direction.to) : routeTo("home");
  const { poll } = lesson;
  const news = poll?.advice
    ? "Your teacher is showing the answer to a question."
    : "Your teacher is asking the class a question.";
  const call = h("p", { id: "class-call", role: "status" }, poll && news);
  const goOn = button(
    route.saved.joined
      ? poll
        ? `Go to the ${poll.advice ? "answer" : "question"}`
        : "Go on"
      : `Go on as ${isolated(name)}`,
    (step) => {
      markFollowed(step);
      go(step, onward, "replace");
    },
    { class: "primary" },
  );
  if (!route.saved.joined)
    return middleCard(
      `Are you ${isolated(name)}?`,
      h("p", null, `This browser is in ${isolated(lesson.name)} under that name.`),
      call,
      h(
        "div.buttons",
        null,
        goOn,
        button("I am someone else", (step) => (step.state.forms.typed.other = "yes")),
      ),
    );
  return middleCard(
    `You are in ${isolated(lesson.name)}`,
    h("p", null, `Welcome, ${isolated(name)}. This code signs you in on any other device. Your teacher has it too.`),
    h("p.sign-in-code", { translate: "no" }, signInCode),
    call,
    goOn,
  );
}

/**
 * @param {State} state
 * @param {ClassState} classState
 */
function viewOutside(state, { code, name, switches }) {
  const {
    forms: { typed, secret },
    classes,
  } = state;
  const isTeacher = classes.some(([own]) => own === code);
  const wanted = typed["new-pupil"] ?? "";
  /** @param {Step} step */
  const enrol = (step) => {
    if (signInCodeIn(wanted)) {
      Object.assign(step.state.forms.typed, { "sign-in": wanted, returning: "yes" });
      return signIn(step, wanted, routeTo("home"));
    }
    if (!mayChangePlayer(step, "enrol")) return;
    submit(step, "enrol", { Enrol: { code, name: wanted, secret } }, (next, reply) => {
      const inside = routeToClass(code, { part: "join", saved: { joined: true } });
      if (reply.kind === "Enrol") become(next, { secret, code: "" }, inside, { returns: isTeacher });
      if (reply.kind === "Refused" && reply.body.reason === "NameTaken") askForCode(next);
    });
  };
  return middleCard(
    `Join ${isolated(name)}?`,
    isTeacher &&
      h(
        "p",
        null,
        "You teach this class. ",
        link("Open your page", routeToClass(code)),
        `, or ${switches.open ? "join" : "sign in with a slip"} to try it as a pupil, and sign out afterwards to be its teacher again.`,
      ),
    h(
      "p",
      null,
      switches.open
        ? "You get a new player, whose games the class's teacher can see."
        : "This class is closed to newcomers. If you are in it already, use your sign-in code.",
    ),
    switches.open && !isTeacher && progressNote(state),
    switches.open &&
      h(
        "form.form",
        { key: "enrol", onsubmit: enrol },
        textField(state, "new-pupil", "Your name", { dir: "auto", enterkeyhint: "go" }),
        h("button.primary", null, "Join the class"),
        formAnswer(state, "enrol"),
      ),
    typed.returning || !switches.open
      ? signInForm(state, routeTo("home"))
      : button("I have a sign-in code", askForCode, { class: "plain" }),
    homeButton("Not now"),
    privacyLink(state),
  );
}

/**
 * A pupil starts the course afresh.
 * @param {State} state
 */
function progressNote({ course, name, player }) {
  const done = course?.filter((stage) => stage.done).length ?? 0;
  const way = player.cameByCode ? "sign in with that player's code" : "sign out of the class, and choose that name";
  return (
    done > 0 &&
    h(
      "p",
      null,
      `The course starts afresh. What you have done of it (${done} of ${course?.length}) stays with ${isolated(name)}: to get back to it, ${way}.`,
    )
  );
}

/** @param {Step} step */
function askForCode(step) {
  step.state.forms.typed.returning = "yes";
  focusOn(step, "#sign-in");
}
