// Draws the piles.

/** @import { Move, Rules, Takes } from "../protocol.js" */
/** @import { Child, Props } from "../core/nodes.js" */
/** @import { Act } from "../core/state.js" */
/** @import { Units } from "../core/words.js" */

import { h } from "../core/nodes.js";
import { counted, withCommas, letter, taking } from "../core/words.js";

/**
 * @typedef {object} Position
 * @property {Pick<Rules, "game" | "take" | "last">} rules
 * @property {Units} units
 * @property {number[]} start
 * @property {number[]} piles
 * @property {Takes | null} [takes] What the server says may be taken, where the piles have rules of their own.
 */

/**
 * @typedef {object} Marks
 * @property {Move | null} [latest] The move that led here, whose pieces are still faintly there.
 * @property {Move | null} [marked] The move whose pieces are ringed.
 * @property {(move: Move) => boolean} [offers] Whether the piece that begins this move is a button.
 * @property {(move: Move) => Props} [handlers] What that piece does, offered or not.
 * @property {(pile: number) => Act} [pressPile] What a whole pile does, where its pieces cannot be pressed.
 * @property {(pile: number, number: number) => {lit?: boolean, label?: string}} [decorate] For each piece, counted from 1.
 * @property {Child} [legend] What the picture's signs mean.
 * @property {boolean} [isUnjudged] Whether a picture must not show how good the marked move is.
 * @property {Props} [props] For the board itself.
 */

/** No usual game has groups of this size, so the lines of a pile give nothing away. */
export const PIECES_IN_A_LINE = 7;

/**
 * The piles on their cloth.
 * @param {Position} position
 * @param {Marks} marks
 */
export function drawBoard(position, marks) {
  const slots = position.start.map((size) => Math.min(size, mostSlots(position.start.length)));
  const widest = Math.max(...slots);
  const columns = slots.length > 1 ? Math.ceil(widest / Math.ceil(widest / 8)) : Math.min(widest, PIECES_IN_A_LINE);
  const rows = slots.reduce((sum, count) => sum + Math.ceil(count / columns), 0);
  const props = {
    ...marks.props,
    class: `${marks.decorate ? "pictured" : marks.offers ? "playable" : ""}${slots.length > 1 && rows > slots.length ? " wrapped" : ""}`,
    vars: { columns, rows, piles: slots.length, digits: withCommas(Math.max(...position.start)).length },
  };
  return drawCloth(position, props, [
    ...slots.map((count, pile) => drawPile(position, pile, marks, drawPieces(position, pile, count, marks))),
    drawLegend(marks.legend),
  ]);
}

/**
 * The cloth, with whatever lies on it.
 * @param {Position} position
 * @param {Props} props
 * @param {Child} contents
 */
export function drawCloth({ rules, units, piles }, props, contents) {
  const cloth = {
    id: "board",
    role: "group",
    tabindex: 0,
    "aria-label": "The piles",
    "data-game": rules.game,
    "data-piece": units.piece,
  };
  return h(piles.length > 1 ? "div.board" : "div.board.alone", { ...cloth, ...props }, h("div.piles", null, contents));
}

/**
 * The line under a picture that says what its signs mean.
 * @param {Child} legend
 */
export function drawLegend(legend) {
  return legend !== undefined && h("p.legend", { key: "legend" }, legend);
}

/**
 * What `move` would leave.
 * @param {number[]} piles
 * @param {Move | null | undefined} move
 */
export function pilesAfter(piles, move) {
  return piles.map((size, pile) => size - (move?.pile === pile ? move.count : 0));
}

/**
 * Whether some pile is too large to be drawn whole.
 * @param {number[]} start
 */
export function hasHiddenPieces(start) {
  return Math.max(...start) > mostSlots(start.length);
}

/**
 * One pile: its letter, its `pieces` and its count. A marked move reads "5 → 3", and one that was made "3, was 5".
 * @param {Position} position
 * @param {number} pile
 * @param {Marks} marks
 * @param {Child} pieces
 */
export function drawPile({ units, piles }, pile, { latest, marked }, pieces) {
  const alone = piles.length === 1;
  const size = piles[pile];
  const going = marked?.pile === pile ? marked.count : 0;
  const left = alone ? counted(units, size - going) : withCommas(size - going);
  return h(
    "div.pile",
    { role: "group", "aria-label": `Pile ${letter(pile)}: ${counted(units, size)}` },
    !alone && h("p.letter", { key: "letter", translate: "no" }, letter(pile)),
    pieces,
    h(
      "p.count",
      null,
      going > 0 && h("span.from", { key: "from" }, `${withCommas(size)} → `),
      h("span", { key: "left", class: going > 0 && "planned" }, left),
      !marked && latest?.pile === pile && h("small", null, ` was ${withCommas(size + latest.count)}`),
    ),
  );
}

/**
 * One piece that is on the table, which would go with the `count - 1` after it.
 * @param {Position} position
 * @param {Move} move
 * @param {Marks} marks
 */
export function drawPiece({ units, piles }, move, { marked, offers, handlers, decorate }) {
  const number = piles[move.pile] - move.count + 1;
  const { lit, label } = decorate?.(move.pile, number) ?? {};
  const isMarked = marked?.pile === move.pile && move.count <= marked.count;
  const classes = [lit && "lit", isMarked && "marked", isMarked && move.count === marked.count && "first"]
    .filter(Boolean)
    .join(" ");
  const shared = { key: number, ...handlers?.(move), class: classes, "data-pile": move.pile, "data-count": move.count };
  const face = label && h("span.label", { "data-label": label });
  if (!offers?.(move)) return h("span.piece", shared, face);
  return h(
    "button.piece",
    { ...shared, type: "button", tabindex: -1, "aria-label": `Take ${taking(units, move, piles)}` },
    face,
  );
}

/** @param {number} piles */
function mostSlots(piles) {
  return piles === 1 ? 35 : piles <= 4 ? 16 : 8;
}

/**
 * A pile too large for its slots shows only its end, which is where pieces are taken from.
 * @param {Position} position
 * @param {number} pile
 * @param {number} slots
 * @param {Marks} marks
 */
function drawPieces(position, pile, slots, marks) {
  const size = position.piles[pile];
  const taken = marks.latest?.pile === pile ? marks.latest.count : 0;
  const cut = size > slots;
  const present = cut ? slots - 1 - Math.min(taken, Math.floor(slots / 8)) : size;
  const empty = Array.from({ length: slots - present - Number(cut) }, (_, index) =>
    h("span.piece", { key: size + index + 1, class: index < taken ? "taken" : "gone" }),
  );
  return h(
    "div.pieces",
    null,
    cut && h("span.more", null, "…"),
    Array.from({ length: present }, (_, index) => drawPiece(position, { pile, count: present - index }, marks)),
    empty,
  );
}
