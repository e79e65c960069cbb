// Draws the piles.

/** @import { Move, PileRule, Rules, Take, Takes } from "../protocol.js" */
/** @import { Child, Props } from "../core/nodes.js" */
/** @import { Act } from "../core/state.js" */
/** @import { Units } from "../core/words.js" */

import { h } from "../core/nodes.js";
import { amounts, counted, withCommas, letter, taking } from "../core/words.js";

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
 * @property {boolean} [isOver] Whether the game has ended, so that no limit is named for a next move.
 * @property {Props} [props] For the board itself.
 */

/** No usual game has groups of this size, so the lines of a pile give nothing away. */
export const PIECES_IN_A_LINE = 7;
/** The slots that a lone pile with a rule of its own may have. As it shrinks it gets fewer, and so larger pieces. */
const LONE_PILE_SLOTS = [35, 60, 100];

/**
 * The piles on their cloth.
 * @param {Position} position
 * @param {Marks} marks
 */
export function drawBoard(position, marks) {
  const slots = position.start.map((_, pile) => slotsFor(position, pile, marks.latest));
  const [usual, second, third] = lineLengths(position, Math.max(...slots));
  /** @param {number} columns */
  const rowsOf = (columns) => slots.reduce((sum, count) => sum + Math.ceil(count / columns), 0);
  const classes = [
    marks.decorate ? "pictured" : marks.offers && "playable",
    slots.length > 1 && rowsOf(usual) > slots.length && "wrapped",
    slots[0] > mostSlots(1) && "crowded",
  ];
  const props = {
    ...marks.props,
    class: classes.filter(Boolean).join(" "),
    // The sheet takes whichever of the three layouts makes the pieces largest.
    vars: {
      columns: usual,
      rows: rowsOf(usual),
      "columns-b": second,
      "rows-b": rowsOf(second),
      "columns-c": third,
      "rows-c": rowsOf(third),
      piles: slots.length,
      digits: withCommas(Math.max(...position.start)).length,
    },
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
export function drawCloth({ rules, units, piles, takes }, props, contents) {
  const cloth = {
    id: "board",
    role: "group",
    tabindex: 0,
    "aria-label": "The piles",
    "data-game": rules.game,
    "data-piece": units.piece,
    "data-ruled": Boolean(takes),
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
 * Whether some pile is too large to be drawn whole, in pieces that a finger can pick out.
 * @param {number[]} piles
 * @param {Position["takes"]} takes
 */
export function hasHiddenPieces(piles, takes) {
  return Math.max(...piles) > mostSlots(piles.length, takes);
}

/**
 * One pile: its letter, its `pieces`, its count, and any rule of its own.
 * @param {Position} position
 * @param {number} pile
 * @param {Marks} marks
 * @param {Child} pieces
 * @param {Child} count
 */
export function drawPile(position, pile, marks, pieces, count = drawCount(position, pile, marks)) {
  const { units, piles, takes } = position;
  return h(
    "div.pile",
    { role: "group", "aria-label": `Pile ${letter(pile)}: ${counted(units, piles[pile])}`, "data-look": pile },
    takes?.rules[pile] &&
      h("p.reach", { key: "reach" }, reachInWords(takes.rules[pile], marks.isOver ? undefined : takes.now[pile])),
    piles.length > 1 && h("p.letter", { key: "letter", translate: "no" }, letter(pile)),
    pieces,
    count,
  );
}

/**
 * A pile's size. A marked move reads "5 → 3", and one that was made "3, was 5".
 * @param {Position} position
 * @param {number} pile
 * @param {Marks} marks
 * @param {boolean} isNamed Whether it says what the pieces are.
 */
export function drawCount({ units, piles }, pile, { latest, marked }, isNamed = piles.length === 1) {
  const size = piles[pile];
  const going = marked?.pile === pile ? marked.count : 0;
  const left = isNamed ? counted(units, size - going) : withCommas(size - going);
  return h(
    "p.count",
    null,
    going > 0 && h("span.from", { key: "from" }, `${withCommas(size)} → `),
    h("span", { key: "left", class: going > 0 && "planned" }, left),
    !marked && latest?.pile === pile && h("small", null, ` was ${withCommas(size + latest.count)}`),
  );
}

/**
 * One piece that is on the table, which would go with the `count - 1` after it.
 * @param {Position} position
 * @param {Move} move
 * @param {Marks} marks
 */
export function drawPiece({ units, piles, takes }, move, { marked, offers, handlers, decorate }) {
  const number = piles[move.pile] - move.count + 1;
  const { lit, label } = decorate?.(move.pile, number) ?? {};
  const isMarked = marked?.pile === move.pile && move.count <= marked.count;
  const isFar = takes?.now.some((take) => isWithin(take, 1)) && !isWithin(takes.now[move.pile], move.count);
  const classes = [
    isFar && !decorate && "far",
    lit && "lit",
    isMarked && "marked",
    isMarked && move.count === marked.count && "first",
  ]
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

/**
 * Whether `take`, if there is one, has `count` among its numbers.
 * @param {Take | undefined} take
 * @param {number} count
 */
export function isWithin(take, count) {
  return !take || take === "Any" || ("UpTo" in take ? count <= take.UpTo : take.List.includes(count));
}

/**
 * A pile's rule, and what it comes to `now` if that changes.
 * @param {PileRule} rule
 * @param {Take | undefined} now
 */
function reachInWords(rule, now) {
  if (rule !== "Half" && "Fixed" in rule) return `take ${amounts(rule.Fixed)}`;
  const limit = now && isWithin(now, 1) ? amounts(now) : "";
  if (rule === "Half") return limit ? `up to half: ${limit}` : "up to half";
  return limit && `this turn: ${limit}`;
}

/**
 * How many places a pile is drawn with, full or empty.
 * @param {Position} position
 * @param {number} pile
 * @param {Marks["latest"]} latest
 */
function slotsFor({ start, piles, takes }, pile, latest) {
  const needed = piles[pile] + (latest?.count ?? 0);
  const whole = takes && start.length === 1 && LONE_PILE_SLOTS.find((slots) => slots >= needed);
  return Math.min(start[pile], whole || mostSlots(start.length, takes));
}

/**
 * Three numbers of pieces that a line might have, to suit boards of different shapes.
 * @param {Position} position
 * @param {number} widest
 */
function lineLengths({ rules: { take }, start, takes }, widest) {
  if (start.length > 1) return [Math.ceil(widest / Math.ceil(widest / 8)), widest, widest];
  if (widest <= PIECES_IN_A_LINE) return [widest, widest, widest];
  const hasGroupsOfFive = take !== "Any" && "UpTo" in take && take.UpTo === 4;
  let lengths = [PIECES_IN_A_LINE, hasGroupsOfFive ? 6 : 5, 11];
  if (takes) lengths = widest > 60 ? [10, 15, 20] : widest > 35 ? [8, 10, 15] : widest > 20 ? [6, 8, 10] : [5, 7, 10];
  return lengths.map((length) => Math.min(length, widest));
}

/**
 * @param {number} piles
 * @param {Position["takes"]} [takes] Piles with rules of their own have a phone's whole width.
 */
function mostSlots(piles, takes) {
  return piles === 1 ? 35 : piles <= 4 ? 16 : takes ? 12 : 8;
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
