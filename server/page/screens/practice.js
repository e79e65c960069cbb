// One stage of the course, or a run of puzzles.

/** @import { Exercise, Passed, Task } from "../protocol.js" */
/** @import { Screen, State, Step } from "../core/state.js" */
/** @import { Position } from "../parts/board.js" */
/** @import { Turn } from "../parts/chooser.js" */
/** @import { Practice } from "../practice/exercise.js" */

import { button, h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { allowRepeat, focusOn, go } from "../core/step.js";
import { takesOf } from "../core/takes.js";
import { amounts, rulesLine, taking, unitsOf } from "../core/words.js";
import { PIECES_IN_A_LINE, drawCloth } from "../parts/board.js";
import { choosingKeys, choosingMarks } from "../parts/chooser.js";
import { areHintsOff, hintButton, hintPanel, hintPicture, notePanel } from "../parts/hint.js";
import { homeButton, middleCard, boardLayout } from "../parts/layout.js";
import { coachLine, moveForm } from "../parts/move-controls.js";
import { drawPicture, hasTinyPieces, isRegrouping } from "../parts/picture.js";
import {
  askForNextStep,
  loadPractice,
  makeAttempt,
  movesShown,
  openPractice,
  tickPractice,
} from "../practice/exercise.js";

/** @type {Record<Task, string>} */
const TASK_HEADINGS = {
  Move: "Your turn",
  FirstOrSecond: "First or second?",
  MarkLosing: "Which numbers lose?",
  Solved: "Well done!",
  Missed: "Not that one",
};

/** @type {Screen} */
export const practiceScreen = {
  open: openPractice,
  load: loadPractice,
  tick: tickPractice,
  view(state) {
    const { practice } = state;
    if (practice?.problem)
      return middleCard(
        "That is not here",
        h("p", null, practice.problem),
        h("div.buttons", null, link("The course", routeTo("learn"), { class: "button" }), homeButton()),
      );
    if (!practice?.exercise) return middleCard("One moment…", homeButton());
    const { passed } = practice.exercise;
    return passed && practice.isAtIdea
      ? viewPassed(practice.exercise, passed)
      : viewExercise(state, practice, practice.exercise);
  },
};

/**
 * @param {State} state
 * @param {Practice} practice
 * @param {Exercise} exercise
 */
function viewExercise(state, practice, exercise) {
  const { rules, start, played, task, advice } = exercise;
  const units = unitsOf(state.games, rules.game);
  const isPuzzle = exercise.needed === null;
  const shown = movesShown(state, practice, exercise);
  const isSettled = shown === played.length;
  const picture = hintPicture(practice.hint) ?? (isSettled ? exercise.picture : null);
  // A picture may be of an earlier position: the start of a missed puzzle, or what a wrong move left.
  const positions = positionsOf(exercise);
  const piles = picture?.piles ?? positions[shown];
  const takes = takesOf(exercise, positions.map(String).indexOf(String(piles)));
  const isMissPictured = task === "Missed" && picture;
  const [mine, latest] = played[isMissPictured ? 0 : shown - 1] ?? [];
  const solution = task === "Missed" && practice.hint.shown > 2 ? advice : null;
  const wait = !isSettled || practice.sent ? "Wait a moment." : task === "Move" ? "" : "Use the buttons below.";
  /** @type {Turn} */
  const turn = {
    position: { rules, units, start, piles, takes },
    wait,
    byPile: isRegrouping(picture),
    hasTinyPieces: hasTinyPieces(picture),
    play: (step, wish) => makeAttempt(step, { Move: wish }),
  };
  const marks = {
    ...choosingMarks(state, turn),
    latest,
    // Otherwise tapping until nothing glows would pass a stage.
    isUnjudged: exercise.counts,
    ...(solution && { marked: solution.moves[0] }),
  };
  const status = !isSettled
    ? "Computer to move"
    : isPuzzle && /Solved|Missed/.test(task)
      ? task === "Missed"
        ? "Not solved"
        : "Solved"
      : TASK_HEADINGS[task];
  const body = boardLayout(
    {
      above: [
        isPuzzle ? puzzleHeader(state, exercise) : stageHeader(exercise),
        h(
          "div.headline",
          { key: "headline" },
          heading(status, { id: "status" }),
          h(
            "p",
            { id: "latest" },
            isMarking(exercise) && h("mark", null, `This time you may take ${amounts(rules.take)}.`),
            isMissPictured && advice
              ? "Back at the start."
              : latest && `${mine ? "You" : "The computer"} took ${taking(units, latest, start)}.`,
          ),
          h("p.quiet.rules", { id: "rules" }, rulesLine(units, rules, start.length > 1)),
        ),
      ],
      board: isMarking(exercise)
        ? drawNumbers(turn.position, practice, task === "MarkLosing")
        : drawPicture(state, turn.position, picture, marks),
      controls: [
        coachLine(state, turn, isSettled ? practiceAdvice(exercise) : ""),
        h("div.actions", { key: "actions" }, practiceActions(state, practice, exercise, turn, isSettled)),
      ],
      side:
        (solution
          ? notePanel("hint", "Hint", [h("b", null, solution.answer), ` ${solution.why}`])
          : hintPanel(
              state,
              practice.hint,
              exercise.counts ? "If you press Picture, this round will not count." : "",
            )) ?? practiceNote(exercise, isSettled),
    },
    { class: "practising" },
  );
  const isOver = isSettled && /Solved|Missed/.test(task);
  return { title: exercise.title, fills: true, body, keys: isOver ? { Enter: nextRound } : choosingKeys(turn) };
}

/**
 * The piles before each of the exercise's latest moves, and after the last.
 * @param {Exercise} exercise
 */
function positionsOf({ piles, played }) {
  return Array.from({ length: played.length + 1 }, (_, made) =>
    piles.map((size, pile) =>
      played.slice(made).reduce((sum, [, play]) => sum + (play.pile === pile ? play.count : 0), size),
    ),
  );
}

/**
 * A missed puzzle needs no nudge, so it starts with the picture.
 * @param {Step} step
 */
function showHow(step) {
  const hint = step.state.practice?.hint;
  if (hint) hint.shown ||= 1;
  askForNextStep(step);
}

/** @param {Step} step */
function nextRound(step) {
  const { practice } = step.state;
  if (!practice?.exercise?.passed || practice.isAtIdea) return makeAttempt(step, "Next");
  practice.isAtIdea = true;
  focusOn(step, "main h2");
}

/**
 * Whether the round is about marking numbers, which is the only kind in which nobody moves.
 * @param {Exercise} exercise
 */
function isMarking({ task, played }) {
  return task === "MarkLosing" || (/Solved|Missed/.test(task) && played.length === 0);
}

/** @param {Exercise} exercise */
function stageHeader({ title, streak, needed }) {
  const dots = Array.from({ length: needed ?? 0 }, (_, index) => h("span", { class: index < streak && "won" }));
  return h(
    "div.progress",
    { key: "progress" },
    link(["‹ ", title], routeTo("learn"), { "aria-label": `${title}: back to the course` }),
    h("span.dots", { role: "img", "aria-label": `${streak} of ${needed} rounds won` }, dots),
  );
}

/**
 * @param {State} state
 * @param {Exercise} exercise
 */
function puzzleHeader({ games }, { rules, streak, best }) {
  /** @type {(step: Step, game: string) => void} */
  const onchange = (step, game) => go(step, routeTo("puzzles", { query: { game: game.toLowerCase() } }), "replace");
  return h(
    "div.progress",
    { key: "progress" },
    h("b", null, "Puzzles"),
    h(
      "select",
      { "aria-label": "Game", value: rules.game, onchange },
      games.map(({ game }) => h("option", { value: game }, game)),
    ),
    h("p", { id: "streak" }, "Streak ", h("b", null, streak), h("br", null), " Best ", h("b", null, best)),
  );
}

/** @param {Exercise} exercise */
function practiceAdvice({ task, counts, needed, streak, passed }) {
  if (task === "MarkLosing") return "Pick the numbers that lose, and then press Check.";
  if (task !== "Solved") return "";
  if (passed) return "You passed! Press Next for the secret of this stage.";
  if (needed === null) return counts ? "" : "One with a hint does not add to your streak.";
  const toGo = needed - streak;
  return counts ? `You filled a dot. ${toGo === 1 ? "One more" : `${toGo} more`} to go.` : "";
}

/**
 * @param {Exercise} exercise
 * @param {boolean} isSettled
 */
function practiceNote({ task, goal, comment, needed, streak }, isSettled) {
  if (comment && isSettled) return notePanel("note", "What happened", comment, task === "Missed" ? "mistake" : "");
  const toPass =
    needed !== null && streak === 0 && " Each win fills a dot, and a slip empties them. Fill them all to pass.";
  return notePanel("note", "Goal", [goal, toPass && h("span.quiet", null, toPass)]);
}

/**
 * @param {State} state
 * @param {Practice} practice
 * @param {Exercise} exercise
 * @param {Turn} turn
 * @param {boolean} isSettled
 */
function practiceActions(state, { hint, losing }, { task, needed, advice }, turn, isSettled) {
  const hinting = hintButton(state, hint, isSettled ? askForNextStep : null);
  if (task === "Move" || !isSettled) return [hinting, moveForm(state, turn)];
  if (task === "MarkLosing")
    return [hinting, button("Check", (step) => makeAttempt(step, { Losing: losing }), { class: "primary grows" })];
  if (task === "FirstOrSecond")
    return [
      hinting,
      button("Go first", (step) => makeAttempt(step, { GoFirst: true }), { class: "primary" }),
      button("Go second", (step) => makeAttempt(step, { GoFirst: false }), { class: "primary" }),
    ];
  return [
    advice &&
      !areHintsOff(state) &&
      hint.shown < 3 &&
      button(hint.shown ? "Answer" : "Show me how", showHow, { key: "hint" }),
    button(task === "Missed" && needed !== null ? "Try again" : "Next", nextRound, {
      class: "primary",
      key: "onward",
    }),
  ];
}

/**
 * The numbers to mark. The hint's picture sets them in lines of one group each.
 * @param {Position} position
 * @param {Practice} practice
 * @param {boolean} isOpen
 */
function drawNumbers(position, { losing, hint }, isOpen) {
  const [highest] = position.start;
  const grouped = hintPicture(hint)?.figure;
  const columns = grouped && "Groups" in grouped ? grouped.Groups.size : PIECES_IN_A_LINE;
  /** @type {(number: number) => (step: Step) => void} */
  const toggle = (number) => (step) => {
    allowRepeat(step);
    Object.assign(step.state.practice ?? {}, {
      losing: losing.includes(number) ? losing.filter((other) => other !== number) : [...losing, number],
    });
  };
  const numbers = Array.from({ length: highest }, (_, index) =>
    button(String(index + 1), isOpen ? toggle(index + 1) : null, {
      class: "number",
      "aria-pressed": String(losing.includes(index + 1)),
    }),
  );
  const vars = { columns, rows: Math.ceil(highest / columns), piles: 1, digits: 0 };
  return drawCloth(position, { "aria-label": "The numbers", vars }, h("div.pieces", { key: "numbers" }, numbers));
}

/**
 * @param {Exercise} exercise
 * @param {Passed} passed
 */
function viewPassed({ title }, { idea, next, ready_for: game }) {
  const isForCoin = game === "Nimatron";
  const play =
    game &&
    link(`Play ${game}${isForCoin ? " for the coin" : ""}`, routeTo("play", { query: { game: game.toLowerCase() } }), {
      class: isForCoin ? "button primary" : "button",
    });
  return middleCard(
    `${title}: done!`,
    h("p.idea", null, idea),
    !next && h("p", null, h("b", null, "That was the last stage of the course.")),
    isForCoin && play,
    next
      ? link("Next stage", routeTo("learn", { id: next }), { class: isForCoin ? "button" : "button primary" })
      : link("Go on to the puzzles", routeTo("puzzles"), { class: "button primary" }),
    h(
      "div.buttons",
      null,
      !isForCoin && play,
      button("Do it again", nextRound),
      link("The course", routeTo("learn"), { class: "button" }),
    ),
  );
}
