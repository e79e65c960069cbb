// When a place is kept and when it is given up. Only a press that says so gives up one where a person waits.

/** @import { Route } from "../core/routes.js" */
/** @import { State, Step } from "../core/state.js" */

import { go, send } from "../core/step.js";
import { isAtPlace, isAwaited, wantsSeat } from "./place.js";

/**
 * On a change of screen, gives the place up unless it is still of use.
 * @param {Step} step
 */
export function keepOrLeavePlace(step) {
  const { state } = step;
  const { place, route } = state;
  if (!place || (isAtPlace(state) && !place.stop) || isAwaited(place)) return;
  const game = place.table?.game;
  const hasResult = game?.you && game.outcome && (route.id === game.game || state.server?.one_room);
  // After a reload on a review, the server has yet to say that its game is over.
  const isUnheardOf = route.screen === "review" && place.route.saved.seated && !place.settled && !place.table;
  if (place.stop || wantsSeat(route) || !(hasResult || place.isUnseen || isUnheardOf)) leavePlace(step);
}

/**
 * Gives the place up.
 * @param {Step} step
 */
export function leavePlace(step) {
  step.state.place = null;
  send(step, "Leave");
}

/**
 * After any news: a place behind the screen that nobody waits at any more makes way for the one that the address names.
 * @param {Step} step
 */
export function reviewPlace(step) {
  const { state } = step;
  const { place, route } = state;
  if (!place) return;
  if (isAtPlace(state)) place.isUnseen = false;
  else if (wantsSeat(route) && !isAwaited(place)) go(step, route, "replace");
  else if (place.stop) state.place = null;
}

/**
 * What the tab must come back to, whichever address it loads next.
 * @param {State} state
 * @returns {Route | null}
 */
export function placeToKeep(state) {
  const { place } = state;
  return place?.route.saved.seated && !place.stop && (isAwaited(place) || !isAtPlace(state)) ? place.route : null;
}
