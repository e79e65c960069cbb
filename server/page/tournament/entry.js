// Being in a tournament: a place like any other, at which the server starts one game after another.

/** @import { Entry } from "../protocol.js" */
/** @import { Saved } from "../core/routes.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Place } from "../table/place.js" */

import { button } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, focusOn, go, notifyToo, readdress, speak } from "../core/step.js";
import { answerForm, submit } from "../parts/form.js";
import { isAtPlace, isAwaited, remember, wantsSeat } from "../table/place.js";
import { forgetPlace } from "../table/whereabouts.js";

/** How long a tournament's last result stays, once its buttons have woken, before the podium. */
const LAST_RESULT_MILLIS = 4000;

/**
 * The address of a tournament. With `seated`, going there enters it.
 * @param {string} id
 * @param {Saved} saved
 */
export function routeToTournament(id, saved = {}) {
  return routeTo("tournament", { id, saved });
}

/**
 * Whether a place is in a tournament.
 * @param {Place} place
 */
export function isEntry({ route }) {
  return route.screen === "tournament";
}

/**
 * Whether the tournament's address shows the table: during a pairing, and for a moment after the very last game.
 * @param {State} state
 */
export function isInPairing(state) {
  const { table, entry } = state.place ?? {};
  if (!table || !entry || !isAtPlace(state)) return false;
  return entry.you.status === "Playing" || (isClosing(entry) && state.now < table.readyAt + LAST_RESULT_MILLIS);
}

/**
 * Whether no more pairings will be made.
 * @param {Entry} entry
 */
export function isClosing({ info }) {
  return info.phase === "Finished" || info.seconds_left === 0;
}

/**
 * Whether the player sits out of a tournament that they can still go back to.
 * @param {Entry} entry
 */
export function isOnBreak({ you, info }) {
  return you.status === "OnBreak" && info.phase !== "Finished";
}

/**
 * Puts this connection in the tournament. Only a press of the player's ends a break.
 * @param {Step} step
 * @param {Place} place
 */
export function askToEnter(step, { route: { id: code, saved } }) {
  ask(step, { Enter: { code, bot: null, on_break: saved.eager ? false : null } }, (next, reply) => {
    if (reply.kind !== "Refused" || next.state.place?.route.id !== code) return;
    dropEntry(next);
    answerForm(next, "enter", reply.body.text, true);
  });
}

/**
 * Forgets that this window was in the tournament, so that a reload does not take the entry from another.
 * @param {Step} step
 */
export function dropEntry(step) {
  const { state } = step;
  if (isAtPlace(state)) readdress(step, routeToTournament(state.route.id));
  else if (wantsSeat(state.route)) go(step, state.route, "replace");
  forgetPlace(step);
}

/**
 * Takes the news of where the player stands. A seat that was resumed by itself turns out here to be a tournament's.
 * @param {Step} step
 * @param {Place} place
 * @param {Entry} entry
 */
export function hearEntry(step, place, entry) {
  const { state } = step;
  const {
    info: { code },
    you,
    next,
  } = entry;
  const isPaired = you.status === "Playing";
  if (isEntry(place) ? place.route.id !== code : !isPaired || place.route.screen !== "join") return;
  const old = place.entry;
  remember(step, place, { seated: true, eager: undefined, token: undefined }, { screen: "tournament", id: code });
  const isStale = isPaired ? old && old.you.status !== "Playing" : !place.table?.game.outcome;
  Object.assign(place, { entry, settled: true }, isStale && { table: null });
  const { overview } = state;
  if (overview?.code === code)
    Object.assign(overview, { dueAt: 0, tournament: overview.tournament && { ...overview.tournament, you } });
  if (next !== old?.next) speak(step, next);
  if (!isAtPlace(state)) {
    // During a break, the strip that leads back says it, and what put the player there must not cover that.
    if (isOnBreak(entry) && old && !old.on_break) state.notice = null;
    if (old && !isAwaited(place) && !isOnBreak(entry)) notifyToo(step, next);
  } else if (overview?.code !== code) {
    go(step, place.route, "replace");
  } else if (old?.you.status === "Playing" && !isPaired) {
    focusOn(step, "main h2");
  }
}

/**
 * Starts or ends a break.
 * @param {State} state
 * @param {Entry} entry
 * @param {[string, string]} labels For going, and for coming back.
 */
export function breakButton({ place, now }, { info: { code }, on_break: onBreak }, labels, look = "") {
  /** @param {Step} step */
  const toggle = (step) => submit(step, "enter", { Enter: { code, bot: null, on_break: !onBreak } }, () => {});
  return button(labels[Number(onBreak)], (place?.table?.readyAt ?? 0) <= now ? toggle : null, {
    key: "break",
    class: look,
  });
}
