// The screens of a teacher: their classes, and one class.

/** @import { Screen, State, Step, View } from "../core/state.js" */

import { loadMistakes, viewPupil } from "../class/pupil.js";
import { loadClasses, refreshLinks, refreshTiles, routeToClass } from "../class/requests.js";
import { viewTeacher } from "../class/teacher.js";
import { h, heading, link, verbatim } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { go } from "../core/step.js";
import { formAnswer, submit, textField } from "../parts/form.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { openOverview } from "../parts/overview.js";
import { earlierCard, signIn, signInForm } from "./account.js";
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
    refreshLinks(step);
    refreshTiles(step);
  },
  tick(step) {
    if (step.state.forms.sending === "sign-in") return;
    refreshTiles(step);
    refreshLinks(step);
    loadMistakes(step);
  },
  view(state) {
    const { overview, route } = state;
    if (!overview?.taught || overview.problem) return viewNoClass(state);
    return route.query.pupil ? viewPupil(state, overview) : viewTeacher(state, overview, overview.taught);
  },
};

/**
 * The classes that the player teaches, if any.
 * @param {State} state
 */
export function classesCard({ classes }) {
  const rows = classes.map(([code, name]) =>
    h(
      "li",
      { key: code },
      h("span", null, verbatim(name), h("small", null, verbatim(code))),
      link("Open", routeToClass(code), { class: "button", "aria-label": `Open: ${name}` }),
    ),
  );
  return rows.length > 0 && h("section.card", { id: "classes" }, heading("Your classes"), h("ul.rows", null, rows));
}

/**
 * What shows until the class has come, or to anyone but its teacher.
 * @param {State} state
 * @returns {View}
 */
export function viewNoClass(state) {
  const { overview, route } = state;
  if (!overview?.problem) return middleCard("One moment…", homeButton());
  return middleCard(
    "This page is for the class's teacher",
    h("p", null, overview.problem),
    signInForm(state, route),
    earlierCard(state),
    h(
      "div.buttons",
      null,
      link("Join as a pupil", routeTo("join", { id: route.id }), { class: "button" }),
      homeButton(),
    ),
  );
}
