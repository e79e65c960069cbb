// The game at the table, in words.

/** @import { Snapshot } from "../protocol.js" */
/** @import { State } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { isolated, sideIndex, ratingInWords, resultInWords, taking, unitsOf } from "../core/words.js";
import { isMyTurn, moverOf, opponentOf, sideCalledYou } from "./game.js";

/**
 * Whose turn it is, or who has won.
 * @param {Snapshot} game
 */
export function statusLine(game) {
  const names = game.seats.map((seat) => seat.name);
  const you = sideCalledYou(game);
  if (game.outcome?.ending === "OutOfTime" && game.turn <= 2) {
    const loser = you && you !== game.outcome.winner ? "you" : isolated(names[moverOf(game)]);
    return `${resultInWords(names, { ...game.outcome, ending: "PlayedOut" }, you)} (${loser} never made a move)`;
  }
  if (game.outcome) return resultInWords(names, game.outcome, you);
  return you && isMyTurn(game) ? "Your turn" : `${isolated(names[moverOf(game)])} to move`;
}

/**
 * The viewer's new rating and its change, after a rated game.
 * @param {Table} table
 */
export function ratingLine({ game, ratings }) {
  if (!ratings || !game.you) return "";
  const after = ratings.after[sideIndex(game.you)];
  const change = after.points - ratings.before[sideIndex(game.you)].points;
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
  const you = sideCalledYou(game);
  /** @param {number} seat */
  const who = (seat) => (you && sideIndex(you) === seat ? "You" : isolated(game.seats[seat].name));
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
  if (!you || !opponent || game.level) return why;
  if (opponent.presence !== "Here")
    return `${why} ${name} ${opponent.presence === "Left" ? "has left" : "is not here"}.`.trim();
  if (opponent.wants_rematch) return `${why} ${name} would like a rematch.`.trim();
  return game.seats[sideIndex(you)].wants_rematch ? `Waiting for ${name} to agree to a rematch…` : why;
}
