// What a player does at the table.

/** @import { ClientMessage, Move } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { ask, focusOn, notify, readdress, send } from "../core/step.js";
import { sideIndex } from "../core/words.js";
import { showNextStep } from "../parts/hint.js";
import { WAKING_MILLIS } from "./game.js";

/** An unanswered move is mentioned after this long. */
const LATE_MILLIS = 1000;

/**
 * Whether something that was sent should have been confirmed by now.
 * @param {State} state
 * @param {Table} table
 */
export function isLate(state, { sent }) {
  return sent !== null && state.now - sent.at > LATE_MILLIS;
}

/**
 * The move that is on its way, if any.
 * @param {Table} table
 */
export function sentMove({ sent }) {
  return sent && typeof sent.message === "object" && "Move" in sent.message ? sent.message.Move.wish : null;
}

/**
 * Sends what must not be lost: now, or once the seat is had again.
 * @param {Step} step
 * @param {ClientMessage} message
 */
export function sendUntilConfirmed(step, message) {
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
  // It would stand where the question does.
  step.state.chooser.complaint = "";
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
  if (game) sendUntilConfirmed(step, { Move: { game: game.game, turn: game.turn, wish } });
}

/**
 * Offers or accepts a rematch. The server forgets an offer when its link drops, so the history entry keeps it.
 * @param {Step} step
 */
export function offerRematch(step) {
  const { place, route } = step.state;
  const game = place?.table?.game;
  if (!place || !game?.you) return;
  game.seats[sideIndex(game.you)].wants_rematch = true;
  place.route = { ...place.route, saved: { ...place.route.saved, offered: game.game } };
  if (route.saved.token === place.route.saved.token) readdress(step, place.route);
  send(step, { Rematch: { game: game.game } });
}
