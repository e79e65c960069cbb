// When a place is kept and when it is given up. Only a press that says so gives up one where a person waits.

/** @import { Route } from "../core/routes.js" */
/** @import { State, Step } from "../core/state.js" */

import { routeTo } from "../core/routes.js";
import { go, send } from "../core/step.js";
import { isAtPlace, isAwaited, placeAt, wantsSeat } from "./place.js";

/**
 * Makes `route` the tab's place, which the server has yet to be asked for.
 * @param {Step} step
 * @param {Route} route
 */
export function takePlace(step, route) {
  return (step.state.place = placeAt(route));
}

/**
 * Drops a place that the server does not hold for this connection.
 * @param {Step} step
 */
export function forgetPlace(step) {
  step.state.place = null;
}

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
  forgetPlace(step);
  send(step, "Leave");
}

/**
 * Gives the place up on purpose, and goes to the first screen.
 * @param {Step} step
 */
export function cancelPlace(step) {
  const { place } = step.state;
  leavePlace(step);
  go(step, routeTo("home", { query: place?.route.saved.rules ?? place?.route.query ?? {} }), "replace");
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
  else if (place.stop) forgetPlace(step);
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
