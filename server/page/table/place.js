// The player's place: a seat, a view of a game, or a tournament. It is kept through Back, reloads and lost links.

/** @import { Entry, OwnSeat, Refusal, Reply, ServerMessage } from "../protocol.js" */
/** @import { Body, Opened } from "../core/messages.js" */
/** @import { Saved, Route } from "../core/routes.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { routeTo } from "../core/routes.js";
import { focusOn, notifyToo, readdress } from "../core/step.js";
import { isSeatTogether } from "./together.js";

/**
 * @typedef {object} Place
 * @property {Route} route The address that leads here.
 * @property {boolean} settled Whether the present connection has this place.
 * @property {Body<Reply, "Rules"> | null} asked The game that the address asks for.
 * @property {{typed: string, problem: string} | null} start The size of the pile, while the player is asked for it.
 * @property {Body<ServerMessage, "Waiting"> | null} waiting
 * @property {Body<Reply, "Invitation"> | null} invitation
 * @property {number[] | null} piles How the room's game will start, once that is known.
 * @property {boolean} isUnseen Whether its game ended while another screen showed.
 * @property {Table | null} table In a tournament, it stays after its pairing for the sake of its result.
 * @property {Table["ratings"]} rated What came ahead of a snapshot, about its result.
 * @property {Entry | null} entry Where the player stands, if the place is in a tournament.
 * @property {{why: Refusal | "Elsewhere" | "CalledOff", text: string, seat?: OwnSeat} | null} stop Why there is no seat.
 */

/**
 * The address of one of the player's seats.
 * @param {OwnSeat} seat
 */
export function routeToSeat(seat) {
  const { token, code, rules } = seat;
  const saved = { token, seated: true };
  return code
    ? routeTo("join", { id: code, saved })
    : routeTo(isSeatTogether(seat) ? "together" : "play", { query: { game: rules.game.toLowerCase() }, saved });
}

/**
 * Whether the address is that of the place which the player has.
 * @param {State} state
 */
export function isAtPlace({ place, route }) {
  if (!place || !isPlaceRoute(route)) return false;
  return route.saved.token
    ? route.saved.token === place.route.saved.token
    : route.id !== "" && route.id === place.route.id && route.screen === place.route.screen;
}

/**
 * Whether a person counts on the player's being at the place: an opponent, a friend with the room's link, or a tournament.
 * @param {Place} place
 */
export function isAwaited({ waiting, table, stop, settled, route, entry }) {
  if (stop || !route.saved.seated || !route.id) return false;
  if (entry) return entry.info.phase !== "Finished" && entry.you.status !== "OnBreak";
  return table ? !table.game.outcome : waiting !== null || !settled;
}

/**
 * Whether going to an address takes a place.
 * @param {Route} route
 */
export function wantsSeat(route) {
  return isPlaceRoute(route) && (route.screen !== "tournament" || Boolean(route.saved.seated));
}

/**
 * Adds to what the place's history entry keeps.
 * @param {Step} step
 * @param {Place} place
 * @param {Saved} saved
 * @param {Partial<Route>} address
 */
export function remember(step, place, saved, address = {}) {
  const isShowing = isAtPlace(step.state);
  place.route = { ...place.route, ...address, saved: { ...place.route.saved, ...saved } };
  if (isShowing) readdress(step, place.route);
}

/**
 * A place that the server has yet to be asked for.
 * @param {Route} route
 * @returns {Place}
 */
export function placeAt(route) {
  return {
    route,
    settled: false,
    asked: null,
    start: null,
    waiting: null,
    invitation: null,
    piles: null,
    isUnseen: false,
    table: null,
    rated: null,
    entry: null,
    stop: null,
  };
}

/** @param {Route} route */
function isPlaceRoute({ screen }) {
  return ["play", "match", "host", "together", "join", "watch", "tournament"].includes(screen);
}

/**
 * A handler for a reply that matters only while the same seat is wanted.
 * @param {string | undefined} token
 * @param {(step: Step, place: Place, reply: Opened<Reply>) => void} handler
 * @returns {(step: Step, reply: Opened<Reply>) => void}
 */
export function whileAt(token, handler) {
  return (step, reply) => {
    const { place } = step.state;
    if (place && place.route.saved.token === token && !place.stop) handler(step, place, reply);
  };
}

/**
 * Notes why there is no seat, and says so on whichever screen is showing.
 * @param {Step} step
 * @param {Place} place
 * @param {NonNullable<Place["stop"]>} stop
 */
export function stopAt(step, place, stop) {
  Object.assign(place, { stop, table: null, waiting: null });
  if (isAtPlace(step.state)) focusOn(step, "main h2");
  else notifyToo(step, stop.text);
}
