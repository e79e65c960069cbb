// What the server says about the game at the table.

/** @import { Reply, ServerMessage, Snapshot } from "../protocol.js" */
/** @import { Body, Opened } from "../core/messages.js" */
/** @import { Step } from "../core/state.js" */
/** @import { Shown } from "../core/takes.js" */
/** @import { Table } from "./game.js" */
/** @import { Place } from "./place.js" */

import { ask, focusOn, giveUpOnLink, notify, speak } from "../core/step.js";
import { sideIndex, positionInWords, unitsOf } from "../core/words.js";
import { mark } from "../parts/chooser.js";
import { catchUpChat, hearChat, isChatRefusal, refuseChat } from "./chat.js";
import { sendUntilConfirmed, sentMove, offerRematch } from "./game-actions.js";
import { detailLine, ratingLine, statusLine } from "./game-words.js";
import { WAKING_MILLIS, isMyTurn, isTogether, opponentOf } from "./game.js";

const COMPUTER_PAUSE_MILLIS = 600;
const NOT_PLAYED = "Your move was not played.";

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
  // A newcomer may take the seat of a guest who never moved, and must not seem to have said their lines.
  const isSameCompany =
    old?.game.code === game.code &&
    !(isSameGame && game.turn <= 2 && opponentOf(old.game)?.name !== opponentOf(game)?.name);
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
    coin: false,
    ratings: (game.outcome && place.rated) || (isSameGame ? old.ratings : null),
    hint: same?.hint ?? null,
    chat: old && isSameCompany ? old.chat : { lines: [], typed: "" },
  });
  place.rated = null;
  const unconfirmed = old?.sent?.message;
  const isResigning = typeof unconfirmed === "object" && "Resign" in unconfirmed && !isTogether(game);
  if (unconfirmed && (same || (isSameGame && !game.outcome && isResigning))) sendUntilConfirmed(step, unconfirmed);
  else if (old && isLostMove(old, game)) notify(step, `${NOT_PLAYED} The game had gone on without this window.`);
  if (game.outcome && place.route.saved.offered === game.game && opponentOf(game)?.presence !== "Left")
    offerRematch(step);
  if (game.you) ask(step, "Table", (next, reply) => reply.kind === "Table" && takeUpChat(next, game.game, reply.body));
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
  } else if (message.kind === "CoinAtStake") {
    table.coin ||= message.body.game === game.game;
  } else if (message.kind === "Rated") {
    table.ratings = message.body;
  } else if (message.kind === "Clocks") {
    game.clocks = [...message.body.left];
    table.clockRuns = message.body.running;
  } else if (message.kind === "Presence") {
    Object.assign(game.seats[sideIndex(message.body.side)], { presence: message.body.presence, wants_rematch: false });
    speak(
      step,
      message.body.presence === "Here"
        ? `${game.seats[sideIndex(message.body.side)].name} is back.`
        : detailLine(step.state, table),
    );
  } else if (message.kind === "Renamed" && message.body.side) {
    game.seats[sideIndex(message.body.side)].name = message.body.name;
  } else if (message.kind === "RematchOffered") {
    Object.assign(opponentOf(game) ?? {}, { wants_rematch: true });
    speak(step, detailLine(step.state, table));
  } else if (message.kind === "Chat") {
    hearChat(table, message.body);
  } else if (message.kind === "Refused" && isChatRefusal(table, message.body.reason)) {
    refuseChat(table, message.body.text);
  } else if (message.kind === "Refused") {
    const wasMove = sentMove(table);
    table.sent = null;
    if (wasMove) return notify(step, `${NOT_PLAYED} ${message.body.text}`);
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
 * Whether the move that was on its way is missing from a game that has gone on.
 * @param {Table} old
 * @param {Snapshot} game
 */
function isLostMove(old, game) {
  const wish = sentMove(old);
  const played =
    game.game === old.game.game ? game.recent[game.recent.length - (game.turn - old.game.turn)] : undefined;
  return wish && (played?.count !== wish.count || played.pile !== wish.pile);
}

/**
 * @param {Step} step
 * @param {string} id
 * @param {Body<Reply, "Table">} notes
 */
function takeUpChat(step, id, { chat }) {
  const table = step.state.place?.table;
  if (table?.game.game === id) catchUpChat(table, chat);
}

/**
 * @param {Step} step
 * @param {Table} table
 * @param {Shown<Body<ServerMessage, "Moved">>} moved
 */
function applyMove(step, table, { turn, play, last, clocks, takes }) {
  const { game } = table;
  if (turn !== game.turn) return;
  const wasMine = isMyTurn(game);
  game.piles[play.pile] -= play.count;
  Object.assign(game, { turn: turn + 1, recent: [play], clocks: clocks && [...clocks], takes });
  Object.assign(table, {
    clockRuns: !last,
    isPlayedOut: last,
    hint: null,
    holdUntil: step.state.now + COMPUTER_PAUSE_MILLIS,
  });
  if (wasMine) table.sent = null;
  mark(step, null);
  const position = positionInWords(unitsOf(step.state.games, game.rules.game), game.piles);
  speak(step, `${detailLine(step.state, table)} ${position}.${isMyTurn(game) && !last ? ` ${statusLine(game)}.` : ""}`);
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
  if (game.clocks && outcome.ending === "OutOfTime") game.clocks[1 - sideIndex(outcome.winner)] = 0;
  Object.assign(table, { sent: null, hint: null, confirming: null, readyAt: step.state.now + WAKING_MILLIS });
  mark(step, null);
  focusOn(step, "#status");
  speak(step, `${statusLine(game)}. ${detailLine(step.state, table)} ${ratingLine(table)}`.trim());
}
