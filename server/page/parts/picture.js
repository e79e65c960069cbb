// Explanations, drawn on the board.

/** @import { Figure, Picture } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { State } from "../core/state.js" */
/** @import { Marks, Position } from "./board.js" */

import { opened } from "../core/messages.js";
import { h } from "../core/nodes.js";
import { withCommas } from "../core/words.js";
import { drawBoard, drawCloth, drawPiece, drawPile, pilesAfter } from "./board.js";
import { drawBundles } from "./bundles.js";

const GROUPS_DRAWN = 4;
const LARGEST_GROUP_DRAWN = 10;

/**
 * The piles, arranged as in `picture` if there is one.
 * @param {State} state
 * @param {Position} position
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
  /** @type {(decorate: Marks["decorate"]) => ReturnType<typeof drawBoard>} */
  const decorated = (decorate) => drawBoard(position, { ...pictured, decorate });
  if (shown.kind === "Bundles") return drawBundles(state, position, shown.body, pictured);
  if (shown.kind === "Twins")
    return decorated((_, number) => (number > shown.body.shared ? { lit: true } : { label: String(number) }));
  if (shown.kind === "Ladder") {
    return decorated((_, number) => {
      const lit = shown.body.rungs.some((rung) => rung.size === number && rung.starred);
      return { lit, label: `${lit ? "★" : ""}${number}` };
    });
  }
  if (shown.kind === "Singles") {
    const singles = pilesAfter(position.piles, marks.marked).flatMap((size, pile) => (size === 1 ? [pile] : []));
    return decorated((pile, number) =>
      number === 1 && singles.includes(pile) ? { lit: true, label: String(singles.indexOf(pile) + 1) } : {},
    );
  }
  const { pile, size, left_over: leftOver } = shown.body;
  const isDrawn = size <= LARGEST_GROUP_DRAWN && shown.body.groups > 0;
  return isDrawn
    ? drawGroups(position, shown.body, pictured)
    : decorated((_, number) => ({ lit: number > position.piles[pile] - leftOver }));
}

/**
 * Whether pieces move about as a move is chosen, so that a pile is pressed instead of a piece.
 * @param {Picture | null | undefined} picture
 */
export function isRegrouping(picture) {
  return Boolean(picture && "Bundles" in picture.figure);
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
  return drawCloth(
    position,
    { ...marks.props, class: "pictured", vars },
    drawPile(position, pile, marks, h("div.groups", { key: "groups" }, lines)),
  );
}
