// A stage or a run of puzzles: what the server has set, and what has been sent to it.

/** @import { Attempt, Exercise, Topic } from "../protocol.js" */
/** @import { Route } from "../core/routes.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Hint } from "../parts/hint.js" */

import { keepNote } from "../core/player.js";
import { ask, focusOn, giveUpOnLink, notify, speak } from "../core/step.js";
import { positionInWords, taking, unitsOf } from "../core/words.js";
import { mark } from "../parts/chooser.js";
import { showNextStep } from "../parts/hint.js";

/**
 * @typedef {object} Practice
 * @property {Topic} topic
 * @property {Exercise | null} exercise
 * @property {number} cameAt
 * @property {{attempt: [number, Attempt], at: number} | null} sent What has yet to be answered.
 * @property {boolean} hasAttempted Whether anything has been sent since the screen opened.
 * @property {Hint} hint
 * @property {number[]} losing The numbers that the learner has marked.
 * @property {boolean} isAtIdea Whether they have gone on from a stage's last round to what it was about.
 * @property {string} problem Why there is no exercise.
 */

/** How long the computer's reply is held back, so that the learner sees their own move first. */
const REPLY_MILLIS = 700;
/** As in the course's first stages, it has one pile, and the last piece wins. */
const FIRST_PUZZLES = "balls";

/**
 * Starts on the topic of the address.
 * @param {Step} step
 */
export function openPractice(step) {
  const { state } = step;
  state.practice = {
    topic: topicOf(state.route),
    exercise: null,
    cameAt: 0,
    sent: null,
    hasAttempted: false,
    hint: { shown: 0, nudge: "", advice: null },
    losing: [],
    isAtIdea: false,
    problem: "",
  };
  mark(step, null);
}

/**
 * Asks where the learner stands. An attempt that a dropped link has swallowed goes with it.
 * @param {Step} step
 */
export function loadPractice(step) {
  const { practice, now } = step.state;
  if (!practice) return;
  const { topic, sent } = practice;
  if (sent) sent.at = now;
  const wanted = JSON.stringify(topic);
  ask(step, { Practise: { topic, attempt: sent?.attempt ?? null } }, (next, reply) => {
    const current = next.state.practice;
    if (!current || JSON.stringify(current.topic) !== wanted) return;
    const attempt = current.sent?.attempt[1];
    current.sent = null;
    if (reply.kind === "Practise") takeExercise(next, current, reply.body, attempt);
    else if (reply.kind === "Refused" && current.exercise) notify(next, reply.body.text);
    else if (reply.kind === "Refused") current.problem = reply.body.text;
  });
}

/**
 * Sends an answer, unless one is on its way.
 * @param {Step} step
 * @param {Attempt} attempt
 */
export function makeAttempt(step, attempt) {
  const { practice, now } = step.state;
  if (!practice?.exercise || practice.sent) return;
  practice.sent = { attempt: [practice.exercise.step, attempt], at: now };
  practice.hasAttempted = true;
  if (!step.state.player.notes.hasProgress) keepNote(step, { hasProgress: true });
  loadPractice(step);
}

/**
 * Shows the next step of the hint. The server must be asked for the picture, since the round then does not count.
 * @param {Step} step
 */
export function askForNextStep(step) {
  const hint = step.state.practice?.hint;
  if (hint?.shown === 1 && !hint.advice) makeAttempt(step, "Hint");
  else if (hint) showNextStep(step, hint);
}

/**
 * Gives up on a link that swallows an answer.
 * @param {Step} step
 */
export function tickPractice(step) {
  giveUpOnLink(step, step.state.practice?.sent?.at);
}

/**
 * How many of the exercise's latest moves are on the board by now.
 * @param {State} state
 * @param {Practice} practice
 * @param {Exercise} exercise
 */
export function movesShown({ now }, { cameAt }, { played, picture }) {
  // A picture is of what the learner left, so no reply is drawn on it.
  const endsWithReply = !picture && played.length > 0 && !played[played.length - 1][0];
  return played.length - Number(endsWithReply && now < cameAt + REPLY_MILLIS);
}

/**
 * @param {Route} route
 * @returns {Topic}
 */
function topicOf({ screen, id, query }) {
  return screen === "learn" ? { Stage: id.slice(0, 100) } : { Puzzles: query.game ?? FIRST_PUZZLES };
}

/**
 * @param {Step} step
 * @param {Practice} practice
 * @param {Exercise} exercise
 * @param {Attempt | undefined} attempt What led to it.
 */
function takeExercise(step, practice, exercise, attempt) {
  const old = practice.exercise;
  practice.exercise = exercise;
  if (attempt === "Hint" && exercise.advice && old?.piles.join() === exercise.piles.join()) {
    practice.hint.advice = exercise.advice;
    return showNextStep(step, practice.hint);
  } else if (old?.step === exercise.step) {
    // Hints may have come back on.
    return void Object.assign(practice.hint, { nudge: exercise.nudge, advice: exercise.advice });
  }
  // After a miss the marks stay, to be put right.
  const isSameQuestion = old?.task !== "Solved" && old?.rules.summary === exercise.rules.summary;
  Object.assign(practice, {
    cameAt: step.state.now,
    isAtIdea: !old && Boolean(exercise.passed),
    hint: { shown: 0, nudge: exercise.nudge, advice: exercise.advice },
    losing: isSameQuestion ? practice.losing : [],
  });
  mark(step, null);
  if (old?.task !== "Move" || exercise.task !== "Move") focusOn(step, "main h2");
  const units = unitsOf(step.state.games, exercise.rules.game);
  const moves = exercise.played
    .filter(([mine]) => mine || !exercise.picture)
    .map(([mine, play]) => `${mine ? "You" : "The computer"} took ${taking(units, play, exercise.piles)}.`);
  const position =
    exercise.task === "MarkLosing" ? "" : (exercise.picture?.described ?? `${positionInWords(units, exercise.piles)}.`);
  speak(
    step,
    [
      !old && exercise.goal,
      old?.rules.summary !== exercise.rules.summary && exercise.rules.summary,
      ...moves,
      position,
      exercise.comment,
    ]
      .filter(Boolean)
      .join(" "),
  );
}
