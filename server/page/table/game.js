// The game at the table: what the server has said about it, and what has been sent to it.

/** @import { ClientMessage, Move, Reply, ServerMessage, Snapshot } from "../protocol.js" */
/** @import { Body, Opened } from "../core/messages.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Hint } from "../parts/hint.js" */
/** @import { Chat } from "./chat.js" */
/** @import { Place } from "./place.js" */

import { ask, focusOn, giveUpOnLink, isHalted, notify, readdress, send, speak } from "../core/step.js";
import { isolated, placeOf, positionInWords, ratingInWords, resultInWords, taking, unitsOf } from "../core/words.js";
import { mark } from "../parts/chooser.js";
import { showNextStep } from "../parts/hint.js";
import { catchUpChat, hearChat, isChatRefusal, refuseChat } from "./chat.js";

/**
 * @typedef {object} Table
 * @property {Snapshot} game As it now stands.
 * @property {boolean} clockRuns Whether the server runs the clock of the player to move.
 * @property {boolean} isPlayedOut Whether the last move has come, and the result is due.
 * @property {{message: ClientMessage, at: number} | null} sent What has yet to be confirmed.
 * @property {Opened<ServerMessage>[]} held The computer's answer, until the player has seen their own move.
 * @property {number} holdUntil
 * @property {number} readyAt When the buttons of a result or a question wake.
 * @property {number} opensAt When the board wakes, in a game that began with no press of the player's.
 * @property {"resign" | "hint" | null} confirming
 * @property {boolean} coin Whether a win would earn one.
 * @property {Body<ServerMessage, "Rated"> | null} ratings What the result did to them.
 * @property {Hint | null} hint
 * @property {Chat} chat
 */

const COMPUTER_PAUSE_MILLIS = 600;
const WAKING_MILLIS = 1000;
const SHORT_TIME_MILLIS = 10000;
/** An unanswered move is mentioned after this long. */
const LATE_MILLIS = 1000;

/**
 * The place in a pair of whoever is to move.
 * @param {Snapshot} game
 */
export function moverOf(game) {
  return (game.turn + 1) % 2;
}

/**
 * Whether the viewer is to move.
 * @param {Snapshot} game
 */
export function isMyTurn(game) {
  return !game.outcome && game.you !== null && placeOf(game.you) === moverOf(game);
}

/**
 * The other seat, unless the viewer only watches.
 * @param {Snapshot} game
 */
export function opponentOf(game) {
  return game.you && game.seats[1 - placeOf(game.you)];
}

/**
 * Whether the clock of the player to move is known to be running.
 * @param {State} state
 * @param {Table} table
 */
export function isClockRunning(state, table) {
  return (
    table.clockRuns &&
    state.online &&
    Boolean(state.place?.settled) &&
    !state.paused &&
    !isHalted(state) &&
    !table.game.outcome
  );
}

/**
 * Whether a clock with this much left is worth a warning.
 * @param {number} millis
 */
export function isShortOfTime(millis) {
  return millis < SHORT_TIME_MILLIS;
}

/**
 * Takes the time that has passed off the running clock.
 * @param {State} state
 * @param {number} millis
 */
export function chargeClock(state, millis) {
  const table = state.place?.table;
  if (!table?.game.clocks || !isClockRunning(state, table)) return;
  const { clocks } = table.game;
  const mover = moverOf(table.game);
  const wasShort = isShortOfTime(clocks[mover]);
  clocks[mover] = Math.max(clocks[mover] - Math.max(millis, 0), 0);
  if (!wasShort && isShortOfTime(clocks[mover]) && isMyTurn(table.game)) speak({ state }, "Your time is short.");
}

/**
 * Shows a game as the server has it, and sends again whatever a dropped link has swallowed.
 * @param {Step} step
 * @param {Place} place
 * @param {Snapshot} snapshot
 */
export function takeUpGame(step, place, snapshot) {
  const { state } = step;
  const old = place.table;
  /** @type {Snapshot} */
  const game = JSON.parse(JSON.stringify(snapshot));
  const isSameGame = old?.game.game === game.game;
  const same = isSameGame && old.game.turn === game.turn && !game.outcome ? old : null;
  const table = (place.table = {
    game,
    clockRuns: true,
    isPlayedOut: false,
    sent: null,
    held: [],
    holdUntil: state.now + COMPUTER_PAUSE_MILLIS,
    readyAt: old && !old.game.outcome ? state.now + WAKING_MILLIS : 0,
    opensAt: isSameGame ? old.opensAt : place.entry ? state.now + WAKING_MILLIS : 0,
    confirming: null,
    coin: same?.coin ?? false,
    ratings: (game.outcome && place.rated) || (isSameGame ? old.ratings : null),
    hint: same?.hint ?? null,
    chat: old && old.game.code === game.code ? old.chat : { lines: [], typed: "" },
  });
  place.rated = null;
  const unconfirmed = old?.sent?.message;
  if (
    unconfirmed &&
    (same || (isSameGame && !game.outcome && typeof unconfirmed === "object" && "Resign" in unconfirmed))
  )
    commit(step, unconfirmed);
  if (game.outcome && place.route.memo.offered === game.game && opponentOf(game)?.presence !== "Left")
    offerRematch(step);
  if (game.you) ask(step, "Table", (next, reply) => reply.kind === "Table" && noteTable(next, game.game, reply.body));
  if (same) return;
  mark(step, null);
  if (!isSameGame) focusOn(step, "#status");
  speak(
    step,
    `${isSameGame ? detailLine(state, table) : game.rules.summary} ${positionInWords(unitsOf(state.games, game.rules.game), game.piles)}. ${statusLine(game)}.`,
  );
}

/**
 * Acts on a message about the game.
 * @param {Step} step
 * @param {Table} table
 * @param {Opened<ServerMessage>} message
 */
export function hearAtTable(step, table, message) {
  const { game } = table;
  const isComputersMove = message.kind === "Moved" && game.level && !game.clocks && !isMyTurn(game);
  if (table.held.length > 0 || (isComputersMove && step.state.now < table.holdUntil)) {
    table.held.push(message);
  } else if (message.kind === "Moved") {
    applyMove(step, table, message.body);
  } else if (message.kind === "Ended") {
    applyResult(step, table, message.body);
  } else if (message.kind === "Rated") {
    table.ratings = message.body;
  } else if (message.kind === "Clocks") {
    game.clocks = [...message.body.left];
    table.clockRuns = message.body.running;
  } else if (message.kind === "Presence") {
    Object.assign(game.seats[placeOf(message.body.side)], { presence: message.body.presence, wants_rematch: false });
    speak(
      step,
      message.body.presence === "Here"
        ? `${game.seats[placeOf(message.body.side)].name} is back.`
        : detailLine(step.state, table),
    );
  } else if (message.kind === "Renamed" && message.body.side) {
    game.seats[placeOf(message.body.side)].name = message.body.name;
  } else if (message.kind === "RematchOffered") {
    Object.assign(opponentOf(game) ?? {}, { wants_rematch: true });
    speak(step, detailLine(step.state, table));
  } else if (message.kind === "Chat") {
    hearChat(table, message.body);
  } else if (message.kind === "Refused" && isChatRefusal(table, message.body.reason)) {
    refuseChat(table, message.body.text);
  } else if (message.kind === "Refused") {
    table.sent = null;
    // These only crossed with news that is on the screen by now.
    if (!["GameOver", "WrongTurn", "NotYourGame", "OpponentLeft"].includes(message.body.reason))
      notify(step, message.body.text);
  }
}

/**
 * Lets the computer's answer through, and gives up on a link that swallows what is sent.
 * @param {Step} step
 * @param {Table} table
 */
export function tickAtTable(step, table) {
  const { state } = step;
  if (table.holdUntil <= state.now) for (const message of table.held.splice(0)) hearAtTable(step, table, message);
  const sentAt = table.sent?.at ?? table.chat.lines.find((line) => line.sentAt)?.sentAt;
  if (state.place?.settled) giveUpOnLink(step, sentAt);
}

/**
 * Whether something that was sent should have been confirmed by now.
 * @param {State} state
 * @param {Table} table
 */
export function isLate(state, { sent }) {
  return sent !== null && state.now - sent.at > LATE_MILLIS;
}

/**
 * Sends what must not be lost: now, or once the seat is had again.
 * @param {Step} step
 * @param {ClientMessage} message
 */
export function commit(step, message) {
  const { place, now } = step.state;
  if (!place?.table) return;
  Object.assign(place.table, { sent: { message, at: now }, confirming: null });
  if (place.settled) send(step, message);
}

/**
 * Puts a question to the player, or takes it away.
 * @param {Step} step
 * @param {Table["confirming"]} confirming
 */
export function askToConfirm(step, confirming) {
  Object.assign(step.state.place?.table ?? {}, { confirming, readyAt: step.state.now + WAKING_MILLIS });
  focusOn(step, confirming ? "#keep-playing" : "#board");
}

/**
 * Shows the next step of a hint, asking the server for the first.
 * @param {Step} step
 */
export function askForHint(step) {
  const table = step.state.place?.table;
  if (table?.hint) return showNextStep(step, table.hint);
  if (table?.confirming) askToConfirm(step, null);
  ask(step, "Hint", (next, reply) => {
    const current = next.state.place?.table;
    if (reply.kind === "Refused") notify(next, reply.body.text);
    if (
      reply.kind !== "Hint" ||
      !current ||
      current.hint ||
      current.game.piles.join() !== reply.body.picture.piles.join()
    )
      return;
    current.coin = false;
    current.hint = { shown: 0, nudge: reply.body.nudge, advice: reply.body };
    showNextStep(next, current.hint);
  });
}

/**
 * Plays a move.
 * @param {Step} step
 * @param {Move} wish
 */
export function playMove(step, wish) {
  const game = step.state.place?.table?.game;
  if (game) commit(step, { Move: { game: game.game, turn: game.turn, wish } });
}

/**
 * Offers or accepts a rematch. The server forgets an offer when its link drops, so the history entry keeps it.
 * @param {Step} step
 */
export function offerRematch(step) {
  const { place, route } = step.state;
  const game = place?.table?.game;
  if (!place || !game?.you) return;
  game.seats[placeOf(game.you)].wants_rematch = true;
  place.route = { ...place.route, memo: { ...place.route.memo, offered: game.game } };
  if (route.memo.token === place.route.memo.token) readdress(step, place.route);
  send(step, { Rematch: { game: game.game } });
}

/**
 * Whose turn it is, or who has won.
 * @param {Snapshot} game
 */
export function statusLine(game) {
  const names = game.seats.map((seat) => seat.name);
  if (game.outcome) return resultInWords(names, game.outcome, game.you);
  return isMyTurn(game) ? "Your turn" : `${isolated(names[moverOf(game)])} to move`;
}

/**
 * The viewer's new rating and its change, after a rated game.
 * @param {Table} table
 */
export function ratingLine({ game, ratings }) {
  if (!ratings || !game.you) return "";
  const after = ratings.after[placeOf(game.you)];
  const change = after.points - ratings.before[placeOf(game.you)].points;
  return `Your rating is now ${ratingInWords(after)} (${change < 0 ? "" : "+"}${change}).${after.provisional ? " The ? goes after more games." : ""}`;
}

/**
 * The most important thing besides: where the opponent is, a rematch, why the game ended, or the last move.
 * @param {State} state
 * @param {Table} table
 */
export function detailLine(state, table) {
  const { game } = table;
  const opponent = opponentOf(game);
  const name = isolated(opponent?.name ?? "");
  const units = unitsOf(state.games, game.rules.game);
  /** @param {number} seat */
  const who = (seat) => (game.you && placeOf(game.you) === seat ? "You" : isolated(game.seats[seat].name));
  const move = game.recent[game.recent.length - 1];
  const latest = move ? `${who(game.turn % 2)} took ${taking(units, move, game.piles)}.` : "";
  if (!game.outcome) {
    if (opponent?.presence === "Overdue") return `${name} has not come back.`;
    return opponent && opponent.presence !== "Here" ? `${name} is offline, and may be back.` : latest;
  }
  const last =
    game.rules.last === "Wins"
      ? `${who(game.turn % 2)} took the last ${units.piece}.`
      : `${who(moverOf(game))} got left with the last ${units.piece}.`;
  const why = game.outcome.ending === "PlayedOut" ? last : "";
  if (!game.you || !opponent || game.level) return why;
  if (opponent.presence !== "Here")
    return `${why} ${name} ${opponent.presence === "Left" ? "has left" : "is not here"}.`.trim();
  if (opponent.wants_rematch) return `${why} ${name} would like a rematch.`.trim();
  return game.seats[placeOf(game.you)].wants_rematch ? `Waiting for ${name} to agree to a rematch…` : why;
}

/**
 * @param {Step} step
 * @param {string} id
 * @param {Body<Reply, "Table">} notes
 */
function noteTable(step, id, { coin, chat }) {
  const table = step.state.place?.table;
  if (table?.game.game !== id) return;
  table.coin = coin;
  catchUpChat(table, chat);
}

/**
 * @param {Step} step
 * @param {Table} table
 * @param {Body<ServerMessage, "Moved">} moved
 */
function applyMove(step, table, { turn, play, last, clocks }) {
  const { game } = table;
  if (turn !== game.turn) return;
  const wasMine = isMyTurn(game);
  game.piles[play.pile] -= play.count;
  Object.assign(game, { turn: turn + 1, recent: [play], clocks: clocks && [...clocks] });
  Object.assign(table, {
    clockRuns: !last,
    isPlayedOut: last,
    hint: null,
    holdUntil: step.state.now + COMPUTER_PAUSE_MILLIS,
  });
  if (wasMine) table.sent = null;
  mark(step, null);
  const position = positionInWords(unitsOf(step.state.games, game.rules.game), game.piles);
  speak(step, `${detailLine(step.state, table)} ${position}.${isMyTurn(game) && !last ? " Your turn." : ""}`);
}

/**
 * @param {Step} step
 * @param {Table} table
 * @param {Body<ServerMessage, "Ended">} ended
 */
function applyResult(step, table, { outcome, score }) {
  const { game } = table;
  game.outcome = outcome;
  game.seats.forEach((seat, index) => (seat.score = score[index]));
  if (game.clocks && outcome.ending === "OutOfTime") game.clocks[1 - placeOf(outcome.winner)] = 0;
  Object.assign(table, { sent: null, hint: null, confirming: null, readyAt: step.state.now + WAKING_MILLIS });
  mark(step, null);
  focusOn(step, "#status");
  speak(step, `${statusLine(game)}. ${detailLine(step.state, table)} ${ratingLine(table)}`.trim());
}
