// The two players, with their clocks.

/** @import { Snapshot } from "../protocol.js" */
/** @import { State } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { h, verbatim } from "../core/nodes.js";
import { sideIndex } from "../core/words.js";
import { isClockRunning, isShortOfTime, isTogether, moverOf } from "./game.js";

/**
 * Both seats, the viewer's first. Two at one device keep their sides of the screen from game to game.
 * @param {State} state
 * @param {Table} table
 */
export function drawSeats(state, table) {
  const { game } = table;
  // Each rematch swaps the seats.
  const rematches = game.seats[0].score + game.seats[1].score - (game.outcome ? 1 : 0);
  const mine = isTogether(game) ? Math.max(rematches, 0) % 2 : sideIndex(game.you ?? "First");
  return h(
    "div.seats",
    { key: "seats", class: isTogether(game) && "together" },
    [mine, 1 - mine].map((index) => {
      const toMove = !game.outcome && index === moverOf(game);
      const left = game.clocks?.[index];
      const look = toMove && (isClockRunning(state, table) ? isShortOfTime(left ?? Infinity) && "short" : "stopped");
      return h(
        "div.seat",
        { class: toMove ? "to-move" : hasWon(game, index) && "winner", "data-seat": index },
        h("b", null, verbatim(game.seats[index].name)),
        h("small", null, seatCaption(state, table, index)),
        left !== undefined && h("span.clock", { class: look }, clockFace(left)),
      );
    }),
  );
}

/**
 * "2:05", rounded up so that 0:00 means that time is out.
 * @param {number} millis
 */
export function clockFace(millis) {
  const seconds = Math.ceil(millis / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * @param {State} state
 * @param {Table} table
 * @param {number} index
 */
function seatCaption(state, { game, coin }, index) {
  const { presence, score } = game.seats[index];
  const isYou = game.you !== null && sideIndex(game.you) === index;
  const paysCoins = game.level && !game.outcome && state.games.find((info) => info.game === game.rules.game)?.coin;
  let role = game.level?.toLowerCase() ?? (game.you ? "opponent" : index ? "second" : "first");
  if (isTogether(game)) role = turnInWords(game, index);
  else if (isYou) role = paysCoins ? (coin ? "you, for a coin" : "you, no coin") : "you";
  else if (presence !== "Here") role = presence === "Left" ? "has left" : "offline";
  return game.seats.some((seat) => seat.score > 0) ? `${score} won · ${role}` : role;
}

/**
 * @param {Snapshot} game
 * @param {number} index
 */
function turnInWords(game, index) {
  if (game.outcome) return hasWon(game, index) ? "winner" : "runner-up";
  return index === moverOf(game) ? "to move" : "waiting";
}

/**
 * @param {Snapshot} game
 * @param {number} index
 */
function hasWon({ outcome }, index) {
  return outcome !== null && sideIndex(outcome.winner) === index;
}
