// What has just happened at the board, read from the state before and after a step.
// What a reload or a new connection brings up has not just happened.

/** @import { Move, Snapshot } from "../protocol.js" */
/** @import { State } from "../core/state.js" */

import { sideIndex } from "../core/words.js";
import { movesShown } from "../practice/exercise.js";
import { isMyTurn, isShortOfTime, isTogether, moverOf } from "../table/game.js";
import { isAtPlace } from "../table/place.js";

/**
 * @typedef {object} Taking
 * @property {Move} move
 * @property {number | null} seat The taker's, where there are seats.
 * @property {boolean} isOwn Whether it was chosen at this device, and so is no surprise.
 */

/**
 * @typedef {object} Changes
 * @property {Taking} [taking]
 * @property {boolean} [isCalled] Whether the player's turn has come, or a game that they waited for.
 * @property {boolean} [isHurried] Whether their time has become short.
 * @property {Result} [result]
 * @property {boolean} [isInView] Whether the board that all this is about is on the screen.
 */

/** @typedef {"coin" | "win" | "loss" | "end"} Result The last is a watcher's. */

/**
 * What one step has changed, in a game or an exercise.
 * @param {State} before
 * @param {State} after
 * @returns {Changes}
 */
export function changesBetween(before, after) {
  const taking = takingInExercise(before, after);
  if (taking) return { taking, isInView: true };
  const [old, table] = [before.place?.table, after.place?.table];
  if (!table || !before.online || !before.place?.settled) return {};
  const { game } = table;
  if (old?.game.game !== game.game) {
    // A tournament's first move cannot wait, so it calls however the game has come.
    const wasAwaited = old || before.place.waiting || before.place.entry;
    return { isCalled: Boolean(wasAwaited && game.you && game.turn <= 2 && !game.outcome) };
  }
  const hasMoved = game.turn > old.game.turn;
  const move = game.recent[game.recent.length - 1];
  const isOwnTurn = isTogether(game) || isMyTurn(game);
  /** @param {Snapshot} shown */
  const isShort = (shown) => isShortOfTime(shown.clocks?.[moverOf(game)] ?? Infinity);
  return {
    taking: hasMoved && move ? { move, seat: game.turn % 2, isOwn: isOwnSeat(game, game.turn % 2) } : undefined,
    isCalled: hasMoved && isOwnTurn && !table.isPlayedOut && !isTogether(game),
    isHurried: isOwnTurn && !game.outcome && isShort(game) && !isShort(old.game),
    result: old.game.outcome ? undefined : resultOf(game),
    isInView: isAtPlace(after),
  };
}

/**
 * How a game has ended for whoever is at this device, if it has. Of two at one device, one always wins.
 * @param {Snapshot} game
 * @returns {Result | undefined}
 */
export function resultOf(game) {
  if (!game.outcome) return undefined;
  if (!game.you) return "end";
  if (!isOwnSeat(game, sideIndex(game.outcome.winner))) return "loss";
  return game.outcome.coin ? "coin" : "win";
}

/**
 * @param {Snapshot} game
 * @param {number} seat
 */
function isOwnSeat(game, seat) {
  return game.you !== null && (isTogether(game) || sideIndex(game.you) === seat);
}

/**
 * @param {State} before
 * @param {State} after
 * @returns {Taking | undefined}
 */
function takingInExercise(before, after) {
  const [old, practice] = [before.practice, after.practice];
  // Until an attempt is made, the moves on show were made before the page was loaded.
  if (!old?.exercise || !practice?.exercise || !practice.hasAttempted) return undefined;
  const { played, picture, task, step } = practice.exercise;
  const isNext = step !== old.exercise.step;
  // A missed puzzle's picture is of its start, where nothing has been taken.
  if ((isNext && !old.sent) || (task === "Missed" && picture)) return undefined;
  const shown = movesShown(after, practice, practice.exercise);
  if (shown <= (isNext ? 0 : movesShown(before, old, old.exercise))) return undefined;
  const [isOwn, move] = played[shown - 1];
  return { move, seat: null, isOwn };
}
