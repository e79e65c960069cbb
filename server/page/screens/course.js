// The course, as a path.

/** @import { Screen, State, Step } from "../core/state.js" */

import { h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, notify } from "../core/step.js";
import { homeButton, middleCard } from "../parts/layout.js";

const FIRST_OF_PART_TWO = "halves";

/** @type {Screen} */
export const courseScreen = {
  load: loadCourse,
  view({ course, lesson }) {
    if (!course) return middleCard("Learn to win", homeButton());
    const next = course.find((stage) => !stage.done);
    const stages = course.map((stage, index) =>
      h(
        "li",
        { class: stage.done ? "done" : stage === next && "next" },
        link(
          [
            h("span.stop", { "aria-hidden": "true" }, stage.done ? "✓" : index + 1),
            stage.title,
            stage.done && h("span.unseen", null, " (done)"),
          ],
          routeTo("learn", { id: stage.stage }),
        ),
      ),
    );
    const found = course.findIndex(({ stage }) => stage === FIRST_OF_PART_TWO);
    const inPartOne = found < 0 ? course.length : found;
    const onward = next
      ? link(next === course[0] ? "Start" : `Go on: ${next.title}`, routeTo("learn", { id: next.stage }), {
          class: "button primary",
        })
      : link("Play the Nimatron for its coin", routeTo("play", { query: { game: "nimatron" } }), {
          class: "button primary",
        });
    const body = h(
      "div.columns.single",
      { key: "course" },
      h(
        "section.card",
        null,
        heading("Learn to win"),
        h(
          "p",
          null,
          next
            ? "There is a secret to Nim, and you can find it yourself, one short stage at a time."
            : "You have done the whole course.",
        ),
        onward,
        h("ol.path", { "aria-label": "Stages" }, stages.slice(0, inPartOne)),
        found >= 0 && [
          h("h3", { id: "part-two" }, "Part two: new games, new secrets"),
          h("ol.path", { "aria-labelledby": "part-two", start: inPartOne + 1 }, stages.slice(inPartOne)),
        ],
        link("Puzzles", routeTo("puzzles"), { class: "button" }),
        h(
          "p.quiet",
          { id: "keeping" },
          "Your progress is saved after every move. To find it again on another computer, or after you sign out, write down ",
          link("your sign-in code", routeTo("sign-in")),
          lesson ? ". Your teacher has it too." : ". If you join a class, you start afresh there.",
        ),
      ),
    );
    return { title: "Learn", body };
  },
};

/**
 * Asks which stages the player has done.
 * @param {Step} step
 */
export function loadCourse(step) {
  ask(step, "Course", (next, reply) => {
    if (reply.kind === "Course") next.state.course = reply.body;
    if (reply.kind === "Refused") notify(next, reply.body.text);
  });
}

/**
 * One line for the first screen, which stands out for a newcomer.
 * @param {State} state
 */
export function learningLine({ course, records }) {
  const done = course?.filter((stage) => stage.done).length ?? 0;
  const isNewcomer = done === 0 && !records.games?.games.length;
  const label = isNewcomer
    ? "New to Nim? Learn it"
    : done > 0
      ? `Learn: ${done} of ${course?.length} done`
      : "Learn to win";
  return h(
    "nav.learning",
    { "aria-label": "Learning" },
    link(label, routeTo("learn"), { class: isNewcomer ? "button inviting" : "button" }),
    link("Puzzles", routeTo("puzzles"), { class: "button" }),
  );
}
