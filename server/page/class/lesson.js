// A pupil's side of the lesson: being paused, being sent somewhere, and answering the teacher's question.

/** @import { ClassState, Destination, Move, Poll } from "../protocol.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Turn } from "../parts/chooser.js" */

import { opened } from "../core/messages.js";
import { h, heading, link, verbatim } from "../core/nodes.js";
import { keepNote } from "../core/player.js";
import { routeTo } from "../core/routes.js";
import { ask, focusOn, go, isHalted, notify, speak } from "../core/step.js";
import { positionInWords, rulesLine, taking, unitsOf } from "../core/words.js";
import { choosingKeys, choosingMarks, isSameMove, mark } from "../parts/chooser.js";
import { notePanel } from "../parts/hint.js";
import { middleCard, boardLayout } from "../parts/layout.js";
import { coachLine, moveForm } from "../parts/move-controls.js";
import { drawPicture } from "../parts/picture.js";
import { followHintsSwitch } from "../practice/hints-switch.js";
import { signOutButton } from "../screens/account.js";
import { routeToTournament } from "../tournament/entry.js";
import { pollPosition, revealedWords } from "./poll.js";

/**
 * Takes the news of the pupil's class.
 * @param {Step} step
 * @param {ClassState} lesson
 */
export function hearLesson(step, lesson) {
  const { state } = step;
  const [old, wasHalted] = [state.lesson, isHalted(state)];
  const { poll, switches } = (state.lesson = lesson);
  if (wasHalted !== isHalted(state) || old?.poll?.number !== poll?.number) {
    mark(step, null);
    focusOn(step, "main h2");
    if (poll) speak(step, `${positionInWords(unitsOf(state.games, poll.rules.game), poll.piles)}.`);
  }
  if (poll?.advice && !old?.poll?.advice) speak(step, `${poll.advice.answer} ${poll.advice.picture.described}`);
  if (state.vote && !state.vote.at) vote(step, state.vote.number, state.vote.wish);
  // Someone who has only just joined must first see their sign-in code.
  if (!old && state.route.saved.joined) markFollowed(step);
  if (!old) return;
  if (old.switches.chat !== switches.chat)
    notify(step, `Your teacher has turned chat ${switches.chat ? "on" : "off"}.`);
  if (old.switches.hints !== switches.hints) {
    notify(step, `Your teacher has turned hints ${switches.hints ? "on" : "off"}.`);
    followHintsSwitch(step);
  }
}

/**
 * Goes once where the teacher has said, however late the page hears of it.
 * A tab in the background waits until it is looked at, so that it takes no classmate.
 * @param {Step} step
 */
export function followDirection(step) {
  const { state } = step;
  const direction = directionDue(state);
  // Someone who has only just joined is surely still the one at this computer.
  if (!direction || state.isHidden || (isAboveLesson(state) && !state.route.saved.joined)) return;
  markFollowed(step);
  notify(step, `Your teacher says: ${direction.words}.`);
  go(step, routeToDestination(direction.to));
}

/**
 * Notes that the pupil need not be sent where the class was last sent.
 * @param {Step} step
 */
export function markFollowed(step) {
  const direction = directionDue(step.state);
  if (direction) keepNote(step, { followed: direction.number });
}

/**
 * On a change of screen, notes whether it leaves the stage that the class was sent to, by Back or Forward.
 * @param {Step} step
 * @param {boolean} byHistory
 */
export function noteGoingBack({ state }, byHistory) {
  const direction = state.lesson?.direction;
  const isThere = direction && "Stage" in direction.to && direction.to.Stage === state.route.id;
  state.leftDirection = byHistory && isThere ? direction.number : null;
}

/**
 * What the teacher has said, above a screen that the pupil is not taken from, or has gone back to.
 * @param {State} state
 */
export function directionStrip(state) {
  const { lesson, leftDirection, route } = state;
  const due = directionDue(state);
  // The first screen has its own link.
  const direction = due ?? (route.screen !== "home" && lesson?.direction?.number === leftDirection && lesson.direction);
  if (!direction) return null;
  const to = due ? routeTo("home") : routeToDestination(direction.to);
  return h("p.card", { id: "direction" }, "Your teacher says: ", link(direction.words, to));
}

/** @param {State} state */
function directionDue({ lesson, player }) {
  return lesson?.direction?.number === player.notes.followed ? null : lesson?.direction;
}

/**
 * What shows in place of any screen while the class is paused or has a question.
 * @param {State} state
 * @returns {View | null}
 */
export function viewLesson(state) {
  const { lesson } = state;
  if (!lesson || isAboveLesson(state)) return null;
  if (lesson.poll) return viewQuestion(state, lesson.poll);
  if (!lesson.switches.paused) return null;
  return middleCard(
    "Paused",
    h("p", null, "Your teacher has paused the class. Your game waits for you, and so does its clock."),
    signOutButton(state),
  );
}

/**
 * A pupil's class and what it is to do, for the top of the first screen.
 * @param {State} state
 */
export function lessonCard(state) {
  const { lesson } = state;
  return (
    lesson &&
    h(
      "section.card",
      { id: "lesson" },
      h("div.spread", null, heading(verbatim(lesson.name)), signOutButton(state)),
      lesson.direction &&
        link(lesson.direction.words, routeToDestination(lesson.direction.to), { class: "button primary" }),
    )
  );
}

/**
 * The address of a place that a class is sent to.
 * @param {Destination} destination
 */
export function routeToDestination(destination) {
  const to = opened(destination);
  if (to.kind === "Tournament") return routeToTournament(to.body, { seated: true });
  return to.kind === "Stage"
    ? routeTo("learn", { id: to.body })
    : routeTo(to.kind === "Computer" ? "play" : "match", { query: to.body });
}

/**
 * Whether the screen is a projector's, or one that the next pupil at this computer may need at any time.
 * @param {State} state
 */
function isAboveLesson({ route }) {
  return route.screen === "sign-in" || route.screen === "class" || Boolean(route.saved.looksOn);
}

/**
 * @param {State} state
 * @param {Poll} poll
 * @returns {View}
 */
function viewQuestion(state, poll) {
  const { yours, advice } = poll;
  const position = pollPosition(state, poll);
  /** @type {Turn} */
  const turn = {
    position,
    wait: advice ? "The answer has been shown." : "",
    byPile: false,
    play: (step, wish) => vote(step, poll.number, wish),
  };
  const marks = choosingMarks(state, turn);
  const right = advice?.moves.some((move) => isSameMove(move, yours));
  const title = !advice ? "What would you take?" : right ? "You found it!" : "Here is the answer";
  const body = boardLayout(
    {
      above: h(
        "div.headline",
        null,
        heading(title, { id: "status" }),
        h(
          "p",
          { id: "latest" },
          yours
            ? `Your answer: take ${taking(position.units, yours, poll.piles)}.${advice && !right ? " That does not win." : ""}`
            : advice
              ? ""
              : "Your teacher asks the whole class.",
        ),
        h("p.quiet.rules", null, rulesLine(position.units, poll.rules, poll.piles.length > 1)),
      ),
      board: drawPicture(state, position, advice?.picture, { ...marks, ...(advice && { marked: advice.moves[0] }) }),
      controls: !advice && [
        coachLine(
          state,
          turn,
          marks.marked
            ? ""
            : state.vote
              ? "Not counted yet. It is sent again by itself."
              : yours
                ? "It is counted. You can still change it."
                : "",
        ),
        h("div.actions", null, moveForm(state, turn)),
      ],
      side: [
        advice && notePanel("note", "The answer", revealedWords(advice)),
        h("div.tools", null, signOutButton(state)),
      ],
    },
    { key: "question", class: "practising" },
  );
  return { title, fills: true, body, keys: choosingKeys(turn) };
}

/**
 * Sends an answer: now, and again on each new link until it is counted or refused.
 * @param {Step} step
 * @param {number} number The question's.
 * @param {Move} wish
 */
function vote(step, number, wish) {
  step.state.vote = { number, wish, at: step.state.now };
  ask(step, { Vote: { number, wish } }, (next, reply) => {
    if (isSameMove(wish, next.state.vote?.wish ?? null)) next.state.vote = null;
    if (reply.kind === "Refused") notify(next, `Your answer was not counted. ${reply.body.text}`);
    else speak(next, "Your answer is counted.");
  });
}
