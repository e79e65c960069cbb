// What a tournament adds to the table: which game this is, the rank, and the time for a first move.

/** @import { Entry, Snapshot } from "../protocol.js" */
/** @import { Table } from "../table/game.js" */

import { h } from "../core/nodes.js";
import { counted, isolated, sideIndex } from "../core/words.js";
import { ratingLine, statusLine } from "../table/game-words.js";
import { isMyTurn, moverOf, opponentOf } from "../table/game.js";

const FIRST_MOVE_SECONDS = 20;

/**
 * "3 points".
 * @param {number} points
 */
export function pointsInWords(points) {
  return counted({ piece: "point", pieces: "points" }, points);
}

/**
 * The line above the seats. It never wraps, so that the board stays where it is.
 * @param {Entry} entry
 * @param {Snapshot} game
 */
export function pairingLine({ you }, game) {
  const number = game.seats[0].score + game.seats[1].score + (game.outcome ? 0 : 1);
  const hurry = firstMoveWarning(game) && h("span.complaint", null, firstMoveWarning(game));
  return h("p", { id: "pairing" }, `Game ${number} of 2 · Rank ${you.rank} · `, hurry || pointsInWords(you.points));
}

/**
 * "Move within 17 s", while the player has yet to make their first move of a tournament's game. Otherwise nothing.
 * @param {Snapshot} game
 */
export function firstMoveWarning(game) {
  return isMyTurn(game) && game.turn <= 2 ? `Move within ${secondsForFirstMove(game)} s` : "";
}

/**
 * How the last game and its pairing went.
 * @param {Table} table
 */
export function pairingResult(table) {
  const { game } = table;
  const opponent = opponentOf(game);
  const score =
    opponent &&
    game.you &&
    `${game.seats[sideIndex(game.you)].score}–${opponent.score} against ${isolated(opponent.name)}.`;
  return `${statusLine(game)}. That makes it ${score} ${ratingLine(table)}`;
}

/**
 * Read off the mover's clock, which a reload does not start again.
 * @param {Snapshot} game
 */
function secondsForFirstMove(game) {
  const left = Math.ceil((game.clocks?.[moverOf(game)] ?? 0) / 1000);
  return Math.max(left - Math.max((game.rules.clock?.seconds ?? 0) - FIRST_MOVE_SECONDS, 0), 0);
}
