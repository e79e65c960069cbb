// Getting a seat and keeping it, through Back, reloads and lost connections.

/** @import { Entry, OwnSeat, Refusal, Reply, Seeker, ServerMessage } from "../protocol.js" */
/** @import { Body, Opened } from "../core/messages.js" */
/** @import { Memo, Route } from "../core/routes.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { routeTo } from "../core/routes.js";
import { ask, focusOn, go, notify, readdress, send } from "../core/step.js";
import { rulesRequest } from "../parts/new-game.js";
import { hasReview, loadReview } from "../screens/review.js";
import { askToEnter, dropEntry, hearEntry, isEntry, routeToTournament } from "../tournament/entry.js";
import { hearAtTable, opponentOf, statusLine, takeUpGame, tickAtTable } from "./game.js";

/**
 * @typedef {object} Place
 * @property {Route} route The address that leads here.
 * @property {boolean} settled Whether the present connection has this place.
 * @property {Body<Reply, "Rules"> | null} asked The game that the address asks for.
 * @property {{typed: string, problem: string} | null} start The size of the pile, while the player is asked for it.
 * @property {Body<ServerMessage, "Waiting"> | null} waiting
 * @property {Body<Reply, "Invitation"> | null} invitation
 * @property {Seeker[]} others Who waits for other rules.
 * @property {Table | null} table In a tournament, it stays after its pairing for the sake of its result.
 * @property {Table["ratings"]} rated What came ahead of a snapshot, about its result.
 * @property {Entry | null} entry Where the player stands, if the place is in a tournament.
 * @property {{why: Refusal | "Elsewhere" | "CalledOff", text: string, seat?: OwnSeat} | null} stop Why there is no seat.
 */

/** @type {Refusal[]} Refusals that answer a request for a seat. */
const NO_SEAT = [
  "BadRules",
  "NoSuchGame",
  "NoSuchRoom",
  "RoomFull",
  "RoomFinished",
  "TooManyGames",
  "OneRoomOnly",
  "PlayedElsewhere",
  "StoreFailing",
  "AlreadyPlaying",
];

/**
 * The address of one of the player's seats.
 * @param {OwnSeat} seat
 */
export function routeToSeat({ token, code, rules }) {
  const memo = { token, seated: true };
  return code
    ? routeTo("join", { id: code, memo })
    : routeTo("play", { query: { game: rules.game.toLowerCase() }, memo });
}

/**
 * Takes the place that the address names, unless the player still has it.
 * @param {Step} step
 */
export function openPlace(step) {
  const { state } = step;
  if (state.place) {
    const { route: kept, table } = state.place;
    if (isAtPlace(state)) readdress(step, kept);
    else if (isEntry(state.place) && [kept.id, table?.game.code].includes(state.route.id)) go(step, kept, "replace");
    return;
  }
  const token = state.route.screen === "tournament" ? undefined : step.token;
  const route = { ...state.route, memo: { token, ...state.route.memo, leaving: undefined, behind: undefined } };
  readdress(step, route);
  state.place = placeAt(route);
  if (/^(join|watch)$/.test(route.screen) && !/^[A-Z]{5}$/.test(route.id) && (route.id || route.screen === "join")) {
    stopAt(step, state.place, { why: "NoSuchRoom", text: "That link has no code in it: a code is five letters." });
  }
  askForPlace(step);
}

/**
 * Asks the server for the place, on this connection.
 * @param {Step} step
 */
export function askForPlace(step) {
  const { place } = step.state;
  if (!place || place.stop) return;
  const {
    screen,
    id,
    query,
    memo: { token = "", seated, againstSelf },
  } = place.route;
  place.settled = false;
  if (isEntry(place)) askToEnter(step, place);
  else if (screen === "watch") askToWatch(step, id);
  else if (seated) send(step, { Resume: { token } });
  else if (screen === "join" && againstSelf) send(step, { Join: { token, code: id } });
  else if (screen === "join") ask(step, { Join: { token, code: id } }, whileAt(token, afterJoining));
  else ask(step, rulesRequest(query), whileAt(token, askForGame));
}

/**
 * Whether the address is that of the place which the player has.
 * @param {State} state
 */
export function isAtPlace({ place, route }) {
  if (!place || !isPlaceRoute(route)) return false;
  return route.memo.token
    ? route.memo.token === place.route.memo.token
    : route.id !== "" && route.id === place.route.id && route.screen === place.route.screen;
}

/**
 * Whether a person counts on the player's being at the place: an opponent, a friend with the room's link, or a tournament.
 * @param {Place} place
 */
export function isAwaited({ waiting, table, stop, settled, route, entry }) {
  if (stop || !route.memo.seated || !route.id) return false;
  if (entry) return entry.info.phase !== "Finished" && entry.you.status !== "OnBreak";
  return table ? !table.game.outcome : waiting !== null || !settled;
}

/**
 * On a change of screen, gives the place up unless it is still of use.
 * @param {Step} step
 */
export function keepOrLeavePlace(step) {
  const { state } = step;
  const { place, route } = state;
  if (!place || (isAtPlace(state) && !place.stop) || (isAwaited(place) && !route.memo.leaving)) return;
  const game = place.table?.game;
  if (!isPlaceRoute(route) && game?.you && game.outcome && (route.id === game.game || state.server?.one_room)) return;
  state.place = null;
  send(step, "Leave");
}

/**
 * Notes in the history entry which seat is kept behind the screen, or takes that seat again after a reload.
 * @param {Step} step
 * @param {boolean} isReload
 */
export function keepPlaceBehind(step, isReload) {
  const { state } = step;
  const { route } = state;
  if (isReload && route.memo.behind) state.place = placeAt(route.memo.behind);
  const behind = state.place && !isAtPlace(state) ? state.place.route : undefined;
  if (!isReload && JSON.stringify(behind) !== JSON.stringify(route.memo.behind))
    readdress(step, { ...route, memo: { ...route.memo, behind } });
}

/**
 * Gives the place up on purpose, and goes to the first screen.
 * @param {Step} step
 */
export function cancelPlace(step) {
  const { place } = step.state;
  step.state.place = null;
  send(step, "Leave");
  go(step, routeTo("home", { query: place?.route.memo.rules ?? place?.route.query ?? {} }), "replace");
}

/**
 * Notes that another window has taken the seat.
 * @param {Step} step
 */
export function losePlace(step) {
  const { place } = step.state;
  const text = "Your seat was taken over from another window.";
  if (!place) return;
  if (!isEntry(place)) return stopAt(step, place, { why: "Elsewhere", text });
  dropEntry(step);
  notify(step, text);
}

/**
 * Adds to what the place's history entry keeps.
 * @param {Step} step
 * @param {Place} place
 * @param {Memo} memo
 * @param {Partial<Route>} address
 */
export function remember(step, place, memo, address = {}) {
  const isShowing = isAtPlace(step.state);
  place.route = { ...place.route, ...address, memo: { ...place.route.memo, ...memo } };
  if (isShowing) readdress(step, place.route);
}

/**
 * Acts on a message about the place.
 * @param {Step} step
 * @param {Opened<ServerMessage>} message
 */
export function hearAtPlace(step, message) {
  const { place } = step.state;
  if (!place || place.stop) return;
  if (message.kind === "Rated") place.rated = message.body;
  if (message.kind === "Entry") {
    hearEntry(step, place, message.body);
  } else if (message.kind === "Snapshot" && place.entry && message.body.token) {
    // A first move cannot wait, so a new game calls the player from any other screen.
    if (message.body.game !== place.table?.game.game && !isAtPlace(step.state)) go(step, place.route);
    takeUpGame(step, place, message.body);
  } else if (message.kind === "Snapshot" || message.kind === "Waiting") {
    settle(step, place, message);
  } else if (message.kind === "Refused" && !place.settled && !isEntry(place) && NO_SEAT.includes(message.body.reason)) {
    refuseSeat(step, place, message.body.reason, message.body.text);
  } else if (message.kind === "AskStart") {
    place.start ??= { typed: "21", problem: "" };
    focusOn(step, "#start-size");
  } else if (message.kind === "OthersWaiting") {
    place.others = [
      ...place.others.filter(({ name }) => !message.body.waiting.some((seeker) => seeker.name === name)),
      ...message.body.waiting,
    ];
  } else if (message.kind === "Cancelled" && place.settled) {
    callOff(step, place, "The game was called off, and does not count.");
  } else if (place.table && place.settled) {
    hearAtTable(step, place.table, message);
    if (message.kind === "Ended") afterResult(step, place.table);
  }
}

/**
 * Lets time pass at the table.
 * @param {Step} step
 */
export function tickAtPlace(step) {
  const { state } = step;
  const table = state.place?.table;
  if (!table || state.place?.stop) return;
  tickAtTable(step, table);
  // A host's client stops, and its server with it, once its guest says that it has the result.
  if (
    state.server?.one_room &&
    !state.hostHasLeft &&
    opponentOf(table.game)?.presence === "Left" &&
    hasReview(state, table.game.game)
  ) {
    state.hostHasLeft = true;
    send(step, "Leave");
  }
}

/**
 * @param {Route} route
 * @returns {Place}
 */
function placeAt(route) {
  return {
    route,
    settled: false,
    asked: null,
    start: null,
    waiting: null,
    invitation: null,
    others: [],
    table: null,
    rated: null,
    entry: null,
    stop: null,
  };
}

/** @param {Route} route */
function isPlaceRoute({ screen }) {
  return ["play", "match", "host", "join", "watch", "tournament"].includes(screen);
}

/**
 * A handler for a reply that matters only while the same seat is wanted.
 * @param {string | undefined} token
 * @param {(step: Step, place: Place, reply: Opened<Reply>) => void} handler
 * @returns {(step: Step, reply: Opened<Reply>) => void}
 */
function whileAt(token, handler) {
  return (step, reply) => {
    const { place } = step.state;
    if (place && place.route.memo.token === token && !place.stop) handler(step, place, reply);
  };
}

/**
 * @param {Step} step
 * @param {string} code
 */
function askToWatch(step, code) {
  if (code)
    ask(
      step,
      { Code: { code } },
      (next, reply) =>
        reply.kind === "Code" &&
        reply.body === "Tournament" &&
        next.state.route.id === code &&
        go(next, routeToTournament(code), "replace"),
    );
  send(step, { Watch: { code: code || null } });
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Opened<Reply>} reply
 */
function afterJoining(step, place, reply) {
  if (reply.kind === "Refused") refuseSeat(step, place, reply.body.reason, reply.body.text);
  if (reply.kind === "Join" && reply.body.kind === "Class")
    go(step, routeTo("class", { id: place.route.id, part: "join" }), "replace");
  if (reply.kind === "Join" && reply.body.kind === "Tournament") go(step, routeToTournament(place.route.id), "replace");
  if (reply.kind === "Join" && reply.body.elsewhere)
    stopAt(step, place, {
      why: "Elsewhere",
      text: "You have this room open in another window.",
      seat: reply.body.elsewhere,
    });
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Opened<Reply>} reply
 */
function askForGame(step, place, reply) {
  if (reply.kind === "Refused") return refuseSeat(step, place, reply.body.reason, reply.body.text);
  if (reply.kind !== "Rules") return;
  const {
    screen,
    memo: { token = "" },
  } = place.route;
  const { setup, level } = (place.asked = reply.body);
  if (screen === "play") send(step, { Play: { token, setup, level, seed: null, bot: false } });
  else send(step, screen === "host" ? { Host: { token, setup, bot: false } } : { Match: { token, setup } });
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Extract<Opened<ServerMessage>, {kind: "Snapshot" | "Waiting"}>} message
 */
function settle(step, place, message) {
  const { token, code } = message.body;
  const { screen, id, query, memo } = place.route;
  const isForThisPlace =
    screen === "watch" ? !token && (!id || id === code) : token && (token === memo.token || code === id);
  if (!isForThisPlace) return;
  const isNews = message.kind === "Waiting" ? !place.waiting : message.body.game !== place.table?.game.game;
  const wasHere = place.waiting !== null || place.table !== null;
  Object.assign(place, { settled: true, start: null });
  if (code)
    remember(
      step,
      place,
      token ? { token, seated: true, ...(screen !== "join" && { rules: query, isMatch: screen === "match" }) } : {},
      { screen: token ? "join" : "watch", id: code, query: {} },
    );
  else if (message.kind === "Snapshot") remember(step, place, { seated: true });

  if (message.kind === "Snapshot") {
    place.waiting = null;
    takeUpGame(step, place, message.body);
    if (place.table?.game.outcome) afterResult(step, place.table);
    else if (isNews && wasHere && !isAtPlace(step.state)) go(step, place.route);
    return;
  }
  place.waiting = message.body;
  if (isNews && isAtPlace(step.state)) focusOn(step, "main h2");
  if (code && token)
    ask(
      step,
      { Invitation: { origin: step.state.origin, code } },
      whileAt(token, (_, same, reply) => reply.kind === "Invitation" && (same.invitation = reply.body)),
    );
}

/**
 * @param {Step} step
 * @param {Table} table
 */
function afterResult(step, { game }) {
  if (step.state.server?.one_room) loadReview(step, game.game);
  if (isAtPlace(step.state) || step.state.route.id === game.game) return;
  notify(step, `Your game is over. ${statusLine(game)}.`);
  go(step, step.state.route, "replace");
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Refusal} why
 * @param {string} text
 */
function refuseSeat(step, place, why, text) {
  if (why === "BadRules" && place.start) place.start.problem = text;
  else if (why === "NoSuchGame" && place.route.memo.seated)
    callOff(step, place, "This game was called off, or is no longer kept.");
  else stopAt(step, place, { why, text });
}

/**
 * Whoever is left over from a match waits for the next opponent.
 * @param {Step} step
 * @param {Place} place
 * @param {string} text
 */
function callOff(step, place, text) {
  const { rules = {}, isMatch } = place.route.memo;
  if (place.entry) {
    place.table = null;
    return notify(step, text);
  }
  if (!isMatch || place.table?.game.turn !== 1 || !isAtPlace(step.state))
    return stopAt(step, place, { why: "CalledOff", text });
  notify(step, "Your opponent left before the first move, so that game does not count.");
  step.state.place = null;
  go(step, routeTo("match", { query: rules }), "replace");
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {NonNullable<Place["stop"]>} stop
 */
function stopAt(step, place, stop) {
  Object.assign(place, { stop, table: null, waiting: null });
  if (isAtPlace(step.state)) return focusOn(step, "main h2");
  notify(step, stop.text);
  go(step, step.state.route, "replace");
}
