// What the server says about the place.

/** @import { Refusal, ServerMessage } from "../protocol.js" */
/** @import { Opened } from "../core/messages.js" */
/** @import { Step } from "../core/state.js" */
/** @import { Table } from "./game.js" */
/** @import { Place } from "./place.js" */

import { keepNote } from "../core/player.js";
import { ask, focusOn, go, notifyToo, send, withdraw } from "../core/step.js";
import { loadOffers } from "../parts/offers.js";
import { hasReview, loadReview } from "../review/loading.js";
import { dropEntry, hearEntry, isEntry } from "../tournament/entry.js";
import { hearAtTable, takeUpGame, tickAtTable } from "./game-news.js";
import { statusLine } from "./game-words.js";
import { isTogether, opponentOf } from "./game.js";
import { callOff, hearOfLostRoom, refuseSeat } from "./place-requests.js";
import { isAtPlace, remember, stopAt, whileAt } from "./place.js";
import { noteTogether } from "./together.js";

const CALLED_OFF = "The game was called off, and does not count.";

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
 * Notes that another window has taken the seat.
 * @param {Step} step
 */
export function losePlace(step) {
  const { place } = step.state;
  const text = `Your seat was taken over from another window.${place?.table?.sent ? " What you last did here may not have counted." : ""}`;
  if (!place) return;
  if (!isEntry(place)) return stopAt(step, place, { why: "Elsewhere", text });
  dropEntry(step);
  notifyToo(step, text);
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
    const isNew = message.body.game !== place.table?.game.game && message.body.turn <= 2;
    if (isNew) withdraw(step, CALLED_OFF);
    if (isNew && !isAtPlace(step.state)) go(step, place.route);
    takeUpGame(step, place, message.body);
  } else if (message.kind === "Snapshot" || message.kind === "Waiting") {
    settle(step, place, message);
  } else if (message.kind === "Refused" && !place.settled && deniesSeat(place, message.body.reason)) {
    refuseSeat(step, place, message.body.reason, message.body.text);
  } else if (message.kind === "Room" && !place.settled) {
    hearOfLostRoom(step, place, message.body.state);
  } else if (message.kind === "AskStart") {
    place.start ??= { typed: "21", problem: "" };
    focusOn(step, "#start-size");
  } else if (message.kind === "OthersWaiting") {
    loadOffers(step);
  } else if (message.kind === "Cancelled" && place.settled) {
    callOff(step, place, CALLED_OFF);
  } else if (place.table && place.settled) {
    hearAtTable(step, place.table, message);
    if (message.kind === "Ended") afterResult(step, place, place.table);
  }
}

/**
 * @param {Place} place
 * @param {Refusal} reason
 */
function deniesSeat(place, reason) {
  // Anywhere else it is the player who lacks a name, and the link mends that.
  if (reason === "NameNeeded") return place.route.screen === "together";
  return !isEntry(place) && NO_SEAT.includes(reason);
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
 * @param {Step} step
 * @param {Place} place
 * @param {Extract<Opened<ServerMessage>, {kind: "Snapshot" | "Waiting"}>} message
 */
function settle(step, place, message) {
  const { token, code } = message.body;
  const { screen, id, query, saved } = place.route;
  const isForThisPlace =
    screen === "watch" ? !token && (!id || id === code) : token && (token === saved.token || code === id);
  if (!isForThisPlace) return;
  const isNews = message.kind === "Waiting" ? !place.waiting : message.body.game !== place.table?.game.game;
  const wasHere = place.waiting !== null || place.table !== null;
  Object.assign(place, { settled: true, start: null });
  if (code && token && !step.state.player.notes.rooms.some((room) => room.join() === `${code},${token}`))
    keepNote(step, { rooms: [[code, token]] });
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
    if (isTogether(message.body)) noteTogether(step, message.body);
    takeUpGame(step, place, message.body);
    if (place.table?.game.outcome) afterResult(step, place, place.table);
    else if (isNews && wasHere && !isAtPlace(step.state)) go(step, place.route);
    return;
  }
  place.waiting = message.body;
  if (isNews && isAtPlace(step.state)) focusOn(step, "main h2");
  if (!code || !token) return;
  if (!place.asked)
    ask(
      step,
      "Seats",
      whileAt(token, (_, same, reply) => {
        if (reply.kind === "Seats") same.piles = reply.body.find((seat) => seat.token === token)?.piles ?? null;
      }),
    );
  ask(
    step,
    { Invitation: { origin: step.state.origin, code } },
    whileAt(token, (_, same, reply) => reply.kind === "Invitation" && (same.invitation = reply.body)),
  );
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Table} table
 */
function afterResult(step, place, { game }) {
  if (step.state.server?.one_room) loadReview(step, game.game);
  if (isAtPlace(step.state) || step.state.route.id === game.game || place.isUnseen) return;
  place.isUnseen = !place.entry;
  notifyToo(step, `Your game is over. ${statusLine(game)}.`);
}
