// The one drawing of "this move, from this position", for games, hints, reviews, the course and the projector.
// A gold ring is on what the marked move takes. A glow is on what is left over from the picture's pattern, which a
// winning move gets rid of. Nothing that should stay ever glows.

/** @import { Figure, Picture } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { State } from "../core/state.js" */
/** @import { Marks, Position } from "./board.js" */

import { opened } from "../core/messages.js";
import { h } from "../core/nodes.js";
import { withCommas } from "../core/words.js";
import { drawBoard, drawCloth, drawLegend, drawPiece, drawPile, pilesAfter } from "./board.js";
import { drawBundles } from "./bundles.js";
import { drawRows } from "./rows.js";

const GROUPS_DRAWN = 4;
const LARGEST_GROUP_DRAWN = 10;
/** The longest row whose pieces a finger can pick out on a phone. */
const LONGEST_ROW_TAPPED = 12;

/**
 * The piles, arranged as in `picture` if there is one.
 * @param {State} state
 * @param {Position} position As it is before the marked move.
 * @param {Picture | null | undefined} picture
 * @param {Marks} marks
 */
export function drawPicture(state, position, picture, marks) {
  if (!picture) return drawBoard(position, marks);
  const shown = opened(picture.figure);
  const pictured = {
    ...marks,
    latest: null,
    props: { ...marks.props, "aria-label": `The piles. ${picture.described}` },
  };
  /** @type {(legend: Marks["legend"], decorate: Marks["decorate"]) => ReturnType<typeof drawBoard>} */
  const decorated = (legend, decorate) => drawBoard(position, { ...pictured, legend, decorate });
  const { piles } = position;
  if (shown.kind === "Bundles") return drawBundles(state, position, shown.body, pictured);
  if (shown.kind === "Twins") {
    const { shared } = shown.body;
    return decorated(Math.max(...piles) > shared && h("span.glow", null, "sticks out"), (_, number) =>
      number > shared ? { lit: true } : { label: String(number) },
    );
  }
  if (shown.kind === "Ladder") {
    const stars = shown.body.rungs.filter((rung) => rung.starred);
    const goal = stars.filter((rung) => rung.in_reach).pop()?.size ?? Infinity;
    const legend = [h("span", null, "★ good to leave"), goal < Infinity && h("span.glow", null, "left over")];
    return decorated(legend, (_, number) => ({
      lit: number > goal,
      label: `${stars.some((rung) => rung.size === number) ? "★" : ""}${number}`,
    }));
  }
  if (shown.kind === "Singles") {
    const singles = pilesAfter(piles, marks.marked).flatMap((size, pile) => (size === 1 ? [pile] : []));
    const spare = spareAmongSingles(piles, shown.body.singles);
    return decorated(spare && h("span.glow", null, "too many"), (pile, number) => ({
      lit: pile === spare?.pile && number > spare.kept,
      label: number === 1 && singles.includes(pile) ? String(singles.indexOf(pile) + 1) : "",
    }));
  }
  if (shown.kind === "Rows") return drawRows(position, shown.body, pictured);
  const { pile, size, left_over: leftOver } = shown.body;
  const legend = leftOver > 0 ? h("span.glow", null, "left over") : "Nothing is left over.";
  return size <= LARGEST_GROUP_DRAWN && shown.body.groups > 0
    ? drawGroups(position, shown.body, { ...pictured, legend })
    : decorated(legend, (_, number) => ({ lit: number > piles[pile] - leftOver }));
}

/**
 * The pile that has more than an odd number of singles needs, and how much of it is needed.
 * @param {number[]} piles
 * @param {number[]} singles
 */
function spareAmongSingles(piles, singles) {
  const big = piles.findIndex((size) => size > 1);
  const isOdd = singles.length % 2 === 1;
  if (big >= 0) return { pile: big, kept: isOdd ? 0 : 1 };
  return isOdd ? null : { pile: singles[0], kept: 0 };
}

/**
 * Whether pieces move about as a move is chosen, so that a pile is pressed instead of a piece.
 * @param {Picture | null | undefined} picture
 */
export function isRegrouping(picture) {
  return Boolean(picture && "Bundles" in picture.figure);
}

/**
 * Whether its rows are so long that a number is easier to type than to tap.
 * @param {Picture | null | undefined} picture
 */
export function hasTinyPieces(picture) {
  const shown = picture && opened(picture.figure);
  return shown?.kind === "Rows" && Math.max(...shown.body.rows, shown.body.spare) > LONGEST_ROW_TAPPED;
}

/**
 * A line for each group, and what is left over at the end, where pieces are taken from.
 * @param {Position} position
 * @param {Body<Figure, "Groups">} groups
 * @param {Marks} marks
 */
function drawGroups(position, { pile, last_apart: lastApart, size, groups, left_over: leftOver }, marks) {
  const drawn = groups > GROUPS_DRAWN ? GROUPS_DRAWN - 1 : groups;
  /** @type {(highest: number, length: number, lit?: boolean) => ReturnType<typeof h>[]} */
  const run = (highest, length, lit) =>
    Array.from({ length }, (_, index) =>
      drawPiece(position, { pile, count: highest - index }, { ...marks, decorate: () => ({ lit }) }),
    );
  const lines = [
    lastApart && h("div.line", null, run(position.piles[pile], 1), h("small", null, "set aside")),
    groups > drawn && h("div.line.group.summed", null, `${withCommas(groups - drawn)} more groups`),
    ...Array.from({ length: drawn }, (_, index) =>
      h("div.line.group", null, run(leftOver + (drawn - index) * size, size)),
    ),
    leftOver > 0 && h("div.line", null, run(leftOver, leftOver, true)),
  ].filter(Boolean);
  const vars = {
    columns: size + 0.2,
    rows: lines.length * 1.12,
    piles: 1,
    digits: withCommas(position.piles[pile]).length,
  };
  return drawCloth(position, { ...marks.props, class: "pictured", vars }, [
    drawPile(position, pile, marks, h("div.groups", { key: "groups" }, lines)),
    drawLegend(marks.legend),
  ]);
}
