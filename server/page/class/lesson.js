// A pupil's side of the lesson: being paused, being sent somewhere, and answering the teacher's question.

/** @import { ClassState, Destination, Move, Poll } from "../protocol.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Turn } from "../parts/chooser.js" */

import { opened } from "../core/messages.js";
import { h, heading, link } from "../core/nodes.js";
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
 * Takes the news of the pupil's class. A reload does not send them off again.
 * @param {Step} step
 * @param {ClassState} lesson
 */
export function hearLesson(step, lesson) {
  const { state } = step;
  const [old, wasHalted] = [state.lesson, isHalted(state)];
  const { direction, poll, switches } = (state.lesson = lesson);
  if (wasHalted !== isHalted(state) || old?.poll?.number !== poll?.number) {
    mark(step, null);
    focusOn(step, "main h2");
    if (poll) speak(step, `${positionInWords(unitsOf(state.games, poll.rules.game), poll.piles)}.`);
  }
  if (poll?.advice && !old?.poll?.advice) speak(step, `${poll.advice.answer} ${poll.advice.picture.described}`);
  if (!old) return;
  if (old.switches.chat !== switches.chat)
    notify(step, `Your teacher has turned chat ${switches.chat ? "on" : "off"}.`);
  if (old.switches.hints !== switches.hints) {
    notify(step, `Your teacher has turned hints ${switches.hints ? "on" : "off"}.`);
    followHintsSwitch(step);
  }
  state.isSentOff ||= direction?.number !== old.direction?.number;
  followDirection(step);
}

/**
 * Goes where the teacher has said. A tab in the background waits until it is looked at, so that it takes no classmate.
 * @param {Step} step
 */
export function followDirection(step) {
  const { state } = step;
  if (!state.isSentOff || state.isHidden) return;
  state.isSentOff = false;
  const direction = state.lesson?.direction;
  // Someone who has only just joined is surely still the one at this computer.
  if (!direction || (isAboveLesson(state) && !state.route.saved.joined)) return;
  notify(step, `Your teacher says: ${direction.words}.`);
  go(step, routeToDestination(direction.to));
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
      h("div.spread", null, heading(h("bdi", null, lesson.name)), signOutButton(state)),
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
  const saved = { leaving: true };
  if (to.kind === "Tournament") return routeToTournament(to.body, { ...saved, seated: true });
  return to.kind === "Stage"
    ? routeTo("learn", { id: to.body, saved })
    : routeTo(to.kind === "Computer" ? "play" : "match", { query: to.body, saved });
}

/**
 * Whether the screen is one that the next pupil at this computer may need at any time.
 * @param {State} state
 */
function isAboveLesson({ route }) {
  return route.screen === "sign-in" || route.screen === "class";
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
    play: (step, wish) => vote(step, poll, wish),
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
            ? `Your answer: take ${taking(position.units, yours, poll.piles)}.`
            : advice
              ? ""
              : "Your teacher asks the whole class.",
        ),
        h("p.quiet.rules", null, rulesLine(position.units, poll.rules, poll.piles.length > 1)),
      ),
      board: drawPicture(state, position, advice?.picture, { ...marks, ...(advice && { marked: advice.moves[0] }) }),
      controls: !advice && [
        coachLine(state, turn, yours && !marks.marked ? "It is counted. You can still change it." : ""),
        h("div.actions", null, moveForm(state, turn)),
      ],
      side: advice && notePanel("note", "The answer", revealedWords(advice)),
    },
    { key: "question", class: "practising" },
  );
  return { title, fills: true, body, keys: choosingKeys(turn) };
}

/**
 * @param {Step} step
 * @param {Poll} poll
 * @param {Move} wish
 */
function vote(step, { number }, wish) {
  if (!step.state.online) notify(step, "That was not sent, since the connection is down.");
  ask(step, { Vote: { number, wish } }, (next, reply) =>
    reply.kind === "Refused" ? notify(next, reply.body.text) : speak(next, "Your answer is counted."),
  );
}
