// The game at the table: what the page knows of it, whose turn it is, and its clocks.

/** @import { ClientMessage, ServerMessage, Snapshot } from "../protocol.js" */
/** @import { Body, Opened } from "../core/messages.js" */
/** @import { State } from "../core/state.js" */
/** @import { Shown } from "../core/takes.js" */
/** @import { Hint } from "../parts/hint.js" */
/** @import { Chat } from "./chat.js" */

import { isHalted, speak } from "../core/step.js";
import { sideIndex } from "../core/words.js";

/**
 * @typedef {object} Table
 * @property {Shown<Snapshot>} game As it now stands.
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

/** How long a control that has just appeared ignores presses. */
export const WAKING_MILLIS = 1000;
const SHORT_TIME_MILLIS = 10000;

/**
 * The index in a pair of whoever is to move.
 * @param {Snapshot} game
 */
export function moverOf(game) {
  return (game.turn + 1) % 2;
}

/**
 * Whether two people play it at this one device.
 * @param {Snapshot} game
 */
export function isTogether(game) {
  return game.you !== null && !game.code && !game.level;
}

/**
 * The side that is called "you". Two at one device are both called by name.
 * @param {Snapshot} game
 */
export function sideCalledYou(game) {
  return isTogether(game) ? null : game.you;
}

/**
 * Whether the viewer is to move, as one of two at a device always is.
 * @param {Snapshot} game
 */
export function isMyTurn(game) {
  return !game.outcome && game.you !== null && (isTogether(game) || sideIndex(game.you) === moverOf(game));
}

/**
 * The other seat, unless the viewer only watches.
 * @param {Snapshot} game
 */
export function opponentOf(game) {
  return game.you && game.seats[1 - sideIndex(game.you)];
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
  if (!wasShort && isShortOfTime(clocks[mover]) && isMyTurn(table.game))
    speak(
      { state },
      isTogether(table.game) ? `${table.game.seats[mover].name} is short of time.` : "Your time is short.",
    );
}
