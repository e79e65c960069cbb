// What any part of the page can do in the course of a step.

/** @import { ClientMessage, PileRule, Request } from "../protocol.js" */
/** @import { Route } from "./routes.js" */
/** @import { OnReply, State, Step } from "./state.js" */

import { pathOf } from "./routes.js";

const NOTICE_MILLIS = 7000;
const FRESH_MILLIS = 1000;
const LOST_MILLIS = 4000;
const SPOKEN_LINES_KEPT = 20;

/**
 * Sends a message, if the link is up.
 * @param {Step} step
 * @param {ClientMessage} message
 * @param {PileRule[]} pileRules Those of the setup in it, which travel just ahead.
 */
export function send(step, message, pileRules = []) {
  if (!step.state.online) return;
  if (pileRules.length > 0) step.effects.push({ send: { PileRules: pileRules } });
  step.effects.push({ send: message });
}

/**
 * Sends a request. `then` gets its reply in a later step, unless the link drops first.
 * @param {Step} step
 * @param {Request} request
 * @param {OnReply} then
 * @param {PileRule[]} [pileRules]
 */
export function ask(step, request, then, pileRules) {
  const id = ++step.state.serial;
  if (step.state.online) step.state.asked[id] = then;
  send(step, { Ask: { id, request } }, pileRules);
}

/**
 * Makes a new connection, if what was sent at `sentAt` should have been answered long since.
 * @param {Step} step
 * @param {number | undefined} sentAt
 * @param {boolean} mayBeHeld Whether a halted class makes it wait.
 */
export function giveUpOnLink({ state, effects }, sentAt, mayBeHeld = true) {
  if (!sentAt || state.now - sentAt <= LOST_MILLIS || !state.online || state.paused || (mayBeHeld && isHalted(state)))
    return;
  Object.assign(state, { online: false, trouble: "The server does not answer. Reconnecting…" });
  effects.push({ redial: true });
}

/**
 * Whether the player's class is paused or has a question, so that the server holds their moves back.
 * @param {State} state
 */
export function isHalted({ lesson }) {
  return Boolean(lesson && (lesson.switches.paused || lesson.poll));
}

/**
 * Goes to another screen once this step is done.
 * @param {Step} step
 * @param {Route} route
 * @param {"push" | "replace"} history
 */
export function go(step, route, history = "push") {
  step.next = { route, history };
}

/**
 * Changes the address of the screen that is showing.
 * @param {Step} step
 * @param {Route} route
 */
export function readdress(step, route) {
  step.state.route = route;
  step.effects.push({ address: pathOf(route), saved: route.saved, push: false });
}

/**
 * Shows a sentence for a few seconds.
 * @param {Step} step
 * @param {string} text
 */
export function notify(step, text) {
  step.state.notice = { text, until: step.state.now + NOTICE_MILLIS };
}

/**
 * The same for news that may follow from what has just been shown, which therefore stays.
 * @param {Step} step
 * @param {string} text
 */
export function notifyToo(step, text) {
  const { notice, now } = step.state;
  const fresh = notice && notice.until - now > NOTICE_MILLIS - FRESH_MILLIS ? notice.text : "";
  if (!fresh.includes(text)) notify(step, `${fresh} ${text}`.trim());
}

/**
 * Takes back a sentence that is showing, since it would now mislead.
 * @param {Step} step
 * @param {string} text
 */
export function withdraw({ state }, text) {
  const rest = state.notice?.text.replace(text, "").trim();
  state.notice = state.notice && rest ? { ...state.notice, text: rest } : null;
}

/**
 * Tells a screen reader.
 * @param {Pick<Step, "state">} step
 * @param {string} text
 */
export function speak({ state }, text) {
  state.spoken = [...state.spoken, { key: ++state.serial, text }].slice(-SPOKEN_LINES_KEPT);
}

/**
 * Moves the focus once the page is drawn, unless something is being typed.
 * @param {Step} step
 * @param {string} selector
 */
export function focusOn(step, selector) {
  step.effects.push({ focus: selector });
}

/**
 * Lets this press be followed at once by another on the same spot.
 * @param {Step} step
 */
export function allowRepeat(step) {
  step.state.finalPressAt = 0;
}
