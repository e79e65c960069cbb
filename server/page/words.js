// Moves, piles and results in words.

/** @import { GameKind, Move, Outcome, Side } from "./protocol.js" */

/** @type {Record<GameKind, [string, string]>} */
const UNITS = {
  Stones: ["stone", "stones"],
  Balls: ["ball", "balls"],
  Protons: ["proton", "protons"],
  Classic: ["stone", "stones"],
  Marienbad: ["match", "matches"],
  Nimatron: ["lamp", "lamps"],
};

/** @type {Record<string, string>} */
const ENDINGS = { Resigned: "resigned", OutOfTime: "ran out of time", Left: "left" };

/**
 * A side's place in a pair.
 * @param {Side} side
 */
export function indexOf(side) {
  return side === "First" ? 0 : 1;
}

/**
 * The letter of a pile.
 * @param {number} pile
 */
export function letter(pile) {
  return String.fromCharCode(65 + pile);
}

/**
 * "3 stones".
 * @param {GameKind} game
 * @param {number} count
 */
export function pieces(game, count) {
  return `${count.toLocaleString("en")} ${UNITS[game][count === 1 ? 0 : 1]}`;
}

/**
 * "2 stones", or "2 stones from B" where there are several piles.
 * @param {GameKind} game
 * @param {Move} move
 * @param {number[]} piles
 */
export function taking(game, move, piles) {
  return pieces(game, move.count) + (piles.length > 1 ? ` from ${letter(move.pile)}` : "");
}

/**
 * Every pile's size, to be read aloud.
 * @param {GameKind} game
 * @param {number[]} piles
 */
export function position(game, piles) {
  if (piles.length === 1) return `${pieces(game, piles[0])} left`;
  return piles.map((size, pile) => `${letter(pile)} has ${size}`).join(", ");
}

/**
 * A name set apart, so that one written right to left does not reorder the words around it.
 * @param {string} name
 */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}

/**
 * "Ana wins", and why if the game was not played out.
 * @param {string[]} names
 * @param {Outcome} outcome
 * @param {Side | null} you
 */
export function result(names, outcome, you) {
  const winner = indexOf(outcome.winner);
  const won = outcome.winner === you;
  const loser = you && !won ? "you" : isolated(names[1 - winner]);
  const why = ENDINGS[outcome.ending];
  return (won ? "You win" : `${isolated(names[winner])} wins`) + (why ? ` (${loser} ${why})` : "");
}
