// The screens of a teacher: their classes, one class, and its sign-in slips.

/** @import { Screen, State, Step, View } from "../core/state.js" */

import { loadMistakes, viewPupil } from "../class/pupil.js";
import { loadReport, refreshTiles, routeToClass } from "../class/requests.js";
import { viewTeacher } from "../class/teacher.js";
import { button, h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, go } from "../core/step.js";
import { formAnswer, submit, textField } from "../parts/form.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { loadInvitation, openOverview } from "../parts/overview.js";
import { signIn, signInForm } from "./account.js";
import { loadCourse } from "./course.js";

/** @type {Screen} */
export const classesScreen = {
  load: loadClasses,
  view(state) {
    /** @param {Step} step */
    const make = (step) =>
      submit(
        step,
        "class",
        { NewClass: { name: state.forms.typed["class-name"] ?? "" } },
        (next, reply) => reply.kind === "NewClass" && go(next, routeToClass(reply.body.code)),
      );
    const body = h(
      "div.columns.single",
      { key: "classes" },
      h(
        "section.card",
        null,
        heading("Make a class"),
        h("p", null, "You see what each pupil is doing, and steer the lesson. Pupils need no email and no password."),
        h(
          "form.form",
          { onsubmit: make },
          textField(state, "class-name", "Name of the class", { placeholder: "Year 7", dir: "auto" }),
          h("button.primary", null, "Make the class"),
          formAnswer(state, "class"),
        ),
      ),
      classesCard(state),
      homeButton(),
    );
    return { title: "Classes", body };
  },
};

/** @type {Screen} */
export const teacherScreen = {
  open: openOverview,
  load(step) {
    const { state } = step;
    const [code] = state.linkedCodes.splice(0);
    if (code) return signIn(step, code, state.route);
    loadCourse(step);
    loadInvitation(step);
    refreshTiles(step);
  },
  tick(step) {
    if (step.state.forms.sending !== "sign-in") refreshTiles(step);
    loadMistakes(step);
  },
  view(state) {
    const { overview, route } = state;
    if (!overview?.taught || overview.problem) return viewNoClass(state);
    return route.query.pupil ? viewPupil(state, overview) : viewTeacher(state, overview, overview.taught);
  },
};

/** @type {Screen} */
export const slipsScreen = {
  open: openOverview,
  load(step) {
    if (step.state.overview?.problem) return;
    loadInvitation(step);
    refreshTiles(step);
    loadReport(step);
  },
  view(state) {
    const { overview } = state;
    if (!overview?.report || !overview.taught || !overview.invitation || overview.problem) return viewNoClass(state);
    const { code, report, taught, invitation } = overview;
    const slips = report.map(({ id, name, sign_in: signInCode }) =>
      h(
        "li",
        { key: id },
        h("p", null, h("b", null, h("bdi", null, name)), " · ", h("bdi", null, taught.name)),
        h(
          "p",
          null,
          "Open ",
          h("b", null, invitation.link.replace(/\/join\/\w+$/, "")),
          " and type this under “Have a code?”",
        ),
        h("p.sign-in-code", null, signInCode),
      ),
    );
    const body = h(
      "div.stack",
      { key: "slips" },
      h(
        "div.spread.unprinted",
        null,
        heading("Sign-in slips"),
        h(
          "div.tools",
          null,
          link("‹ The class", routeToClass(code), { class: "button" }),
          button("Print", slips.length > 0 ? (step) => step.effects.push({ print: true }) : null, { class: "primary" }),
        ),
      ),
      h(
        "p.quiet.unprinted",
        null,
        slips.length > 0
          ? "Whoever has a slip can sign in as that pupil, so keep these off the projector."
          : "The class has no pupils yet.",
      ),
      h("ul.slips", null, slips),
    );
    return { title: "Sign-in slips", body };
  },
};

/**
 * Asks which classes the player teaches.
 * @param {Step} step
 */
export function loadClasses(step) {
  ask(step, "Classes", ({ state }, reply) => reply.kind === "Classes" && (state.classes = reply.body));
}

/**
 * The classes that the player teaches, if any.
 * @param {State} state
 */
export function classesCard({ classes }) {
  const rows = classes.map(([code, name]) =>
    h(
      "li",
      { key: code },
      h("span", null, h("bdi", null, name), h("small", null, code)),
      link("Open", routeToClass(code), { class: "button", "aria-label": `Open: ${name}` }),
    ),
  );
  return rows.length > 0 && h("section.card", { id: "classes" }, heading("Your classes"), h("ul.rows", null, rows));
}

/**
 * @param {State} state
 * @returns {View}
 */
function viewNoClass(state) {
  const { overview, route } = state;
  if (!overview?.problem) return middleCard("One moment…", homeButton());
  return middleCard(
    "This page is for the class's teacher",
    h("p", null, overview.problem),
    signInForm(state, route),
    h(
      "div.buttons",
      null,
      link("Join as a pupil", routeTo("join", { id: route.id }), { class: "button" }),
      homeButton(),
    ),
  );
}
