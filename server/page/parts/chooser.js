// Choosing a move: by pointing, by tapping, with the keys, or by its number.
// However it is chosen, one move at most is marked, and only the marked move is ever played.

/** @import { Move } from "../protocol.js" */
/** @import { Act, State, Step } from "../core/state.js" */
/** @import { Marks, Position } from "./board.js" */

import { noChoice } from "../core/state.js";
import { allowRepeat, focusOn, speak } from "../core/step.js";
import { amounts, counted, letter, taking } from "../core/words.js";
import { isWithin } from "./board.js";

/**
 * @typedef {object} Chooser
 * @property {number | null} pile The pile that was chosen.
 * @property {string} typed How many, as the number field has it.
 * @property {Move | null} pointed What the mouse is over. It counts only while nothing has been chosen.
 * @property {string} complaint Why the last attempt did nothing.
 */

/**
 * @typedef {object} Turn
 * @property {Position} position
 * @property {string} wait Why no move can be made just now, if none can.
 * @property {boolean} byPile Whether a pile is pressed instead of a piece, since its pieces move about.
 * @property {boolean} [hasTinyPieces] Whether a picture makes the pieces too small for a finger.
 * @property {(step: Step, move: Move) => void} play
 */

/**
 * Why a move is not worth offering, if it is not. The server still judges whatever is sent.
 * @param {Position} position
 * @param {Move} move
 */
export function objection({ rules, units, piles, takes }, { pile, count }) {
  const take = takes?.now[pile] ?? rules.take;
  const allowed = isWithin(take, count);
  if (!Number.isInteger(count) || count < 1) return "Choose a whole number, from 1 up.";
  const choices = amounts(take);
  const where = takes && piles.length > 1 ? ` from ${letter(pile)}` : "";
  if (!allowed && choices) return `That would be ${counted(units, count)}. You may take ${choices}${where}.`;
  if (count > piles[pile])
    return `${piles.length > 1 ? `Pile ${letter(pile)}` : "The pile"} has only ${counted(units, piles[pile])}.`;
  return rules.last === "Loses" && count >= piles.reduce((sum, size) => sum + size)
    ? `Nobody may take the last ${units.piece}: leave at least one.`
    : allowed
      ? ""
      : `Nothing can be taken${where}.`;
}

/**
 * Whether `other` is there, and is `move`.
 * @param {Move} move
 * @param {Move | null} other
 */
export function isSameMove(move, other) {
  return move.pile === other?.pile && move.count === other.count;
}

/**
 * The move that was typed, pressed or pointed at, whether or not it can be played.
 * @param {Chooser} chooser
 * @param {Pick<Position, "piles">} position
 */
export function chosenMove(chooser, position) {
  return typedMove(chooser, position) ?? chooser.pointed;
}

/**
 * The move that is marked, if any.
 * @param {State} state
 * @param {Turn} turn
 */
export function markedMove({ chooser }, { position, wait }) {
  const move = chosenMove(chooser, position);
  return move && !wait && !objection(position, move) ? move : null;
}

/**
 * Marks `move`, or nothing.
 * @param {Step} step
 * @param {Move | null} move
 */
export function mark(step, move) {
  step.state.chooser = move ? { ...noChoice(), pile: move.pile, typed: String(move.count) } : noChoice();
}

/**
 * What makes a board's pieces work.
 * @param {State} state
 * @param {Turn} turn
 * @returns {Marks}
 */
export function choosingMarks(state, turn) {
  /** @param {Move} move */
  const offers = (move) => !objection(turn.position, move);
  /** @type {(move: Move | null) => Act} */
  const point = (move) => (step) => Object.assign(step.state.chooser, { pointed: move }, move && { complaint: "" });
  return {
    marked: markedMove(state, turn),
    offers: turn.wait ? undefined : offers,
    handlers: (move) => ({
      onpress: (step) => pressPiece(step, turn, move),
      onpoint: point(!turn.wait && offers(move) ? move : null),
    }),
    pressPile: turn.wait ? undefined : (pile) => (step) => takeOneMore(step, turn, pile),
    props: {
      onpoint: point(null),
      onleave: point(null),
      "aria-label": "The piles. Arrow keys choose a move, and Enter plays it.",
    },
  };
}

/**
 * What the arrow keys and Enter do.
 * @param {Turn} turn
 * @returns {Record<string, Act>}
 */
export function choosingKeys(turn) {
  if (turn.wait) return {};
  /** @type {(rows: number, counts: number) => Act} */
  const steer = (rows, counts) => (step) =>
    markAloud(step, turn, neighbour(turn.position, markedMove(step.state, turn), rows, counts));
  return {
    ArrowLeft: steer(0, 1),
    ArrowRight: steer(0, -1),
    ArrowUp: steer(-1, 0),
    ArrowDown: steer(1, 0),
    Enter: (step) => playMarked(step, turn),
    Escape: (step) => markAloud(step, turn, null),
  };
}

/**
 * Marks a move, and tells a screen reader. The board takes the focus, so that Enter plays the move.
 * @param {Step} step
 * @param {Turn} turn
 * @param {Move | null} move
 */
export function markAloud(step, { position }, move) {
  allowRepeat(step);
  mark(step, move);
  focusOn(step, "#board");
  speak(step, move ? `Marked ${taking(position.units, move, position.piles)}.` : "Nothing is marked.");
}

/**
 * The pile that was chosen, or else the first with anything in it.
 * @param {Chooser} chooser
 * @param {number[]} piles
 */
export function chosenPile(chooser, piles) {
  return (
    chooser.pile ??
    Math.max(
      piles.findIndex((size) => size > 0),
      0,
    )
  );
}

/**
 * The move in the number field, whether or not it can be played.
 * @param {Chooser} chooser
 * @param {Pick<Position, "piles">} position
 */
export function typedMove(chooser, { piles }) {
  const digits = chooser.typed
    .normalize("NFKC")
    .trim()
    .replace(/\p{Nd}/gu, plainDigit)
    .replace(/[,\u066c](?=\d{3}$)/, "");
  return digits ? { pile: chosenPile(chooser, piles), count: /^\d+$/.test(digits) ? Number(digits) : NaN } : null;
}

/**
 * Unicode keeps each script's digits in a run from 0 to 9, and some runs adjoin.
 * @param {string} digit
 */
function plainDigit(digit) {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}

/**
 * @param {Step} step
 * @param {Turn} turn
 * @param {Move} move
 */
function pressPiece(step, turn, move) {
  const marked = markedMove(step.state, turn);
  const complaint = turn.wait || objection(turn.position, move);
  if (complaint) complain(step, complaint);
  else if (isSameMove(move, marked)) playMarked(step, turn);
  else markAloud(step, turn, move);
}

/**
 * Marks the next larger move in `pile`, or nothing after the largest.
 * @param {Step} step
 * @param {Turn} turn
 * @param {number} pile
 */
function takeOneMore(step, turn, pile) {
  const marked = markedMove(step.state, turn);
  const from = marked?.pile === pile ? marked : { pile, count: 0 };
  const next = neighbour(turn.position, from, 0, 1);
  markAloud(step, turn, next === from ? null : next);
}

/**
 * Marks the next smaller move in the marked pile, or nothing after the smallest.
 * @param {Step} step
 * @param {Turn} turn
 */
export function putBack(step, turn) {
  const marked = markedMove(step.state, turn);
  const next = marked && neighbour(turn.position, marked, 0, -1);
  markAloud(step, turn, next === marked ? null : next);
}

/**
 * Plays the marked move, or says why there is none.
 * @param {Step} step
 * @param {Turn} turn
 */
export function playMarked(step, turn) {
  const [marked, typed] = [markedMove(step.state, turn), typedMove(step.state.chooser, turn.position)];
  if (!marked)
    return complain(
      step,
      turn.wait ||
        (typed ? objection(turn.position, typed) : `First choose which ${turn.position.units.pieces} to take.`),
    );
  mark(step, null);
  turn.play(step, marked);
}

/**
 * @param {Step} step
 * @param {string} complaint
 */
function complain(step, complaint) {
  allowRepeat(step);
  step.state.chooser = { ...noChoice(), pile: step.state.chooser.pile, complaint };
  speak(step, complaint);
}

/**
 * The next move worth offering, some `rows` down or `counts` up from the marked one.
 * @param {Position} position
 * @param {Move | null} from
 * @param {number} rows
 * @param {number} counts
 */
function neighbour(position, from, rows, counts) {
  let move = from ? { pile: from.pile + rows, count: rows ? 1 : from.count + counts } : { pile: 0, count: 1 };
  const [down, up] = from ? [rows, counts] : [1, 0];
  while (move.pile in position.piles && move.count >= 1 && (down || move.count <= position.piles[move.pile])) {
    if (!objection(position, move)) return move;
    move = { pile: move.pile + down, count: move.count + up };
  }
  return from;
}
