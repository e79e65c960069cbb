// Explanations, drawn on the board.

/** @import { Figure, Move, Picture } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Marks, Position } from "./board.js" */

import { opened } from "../core/messages.js";
import { h } from "../core/nodes.js";
import { figure, letter } from "../core/words.js";
import { drawBoard, drawCloth, drawPiece, drawPile } from "./board.js";

const GROUPS_DRAWN = 4;
const LARGEST_GROUP_DRAWN = 10;
const LARGEST_BUNDLE_DRAWN = 8;
/** With larger bundles than this there are so many columns that each is a dot. */
const LARGEST_BUNDLE_NUMBERED = 64;

/**
 * The piles, arranged as in `picture` if there is one.
 * @param {Position} position
 * @param {Picture | null | undefined} picture
 * @param {Marks} marks
 */
export function drawPicture(position, picture, marks) {
  if (!picture) return drawBoard(position, marks);
  const shown = opened(picture.figure);
  const pictured = {
    ...marks,
    latest: null,
    props: { ...marks.props, "aria-label": `The piles. ${picture.described}` },
  };
  /** @type {(decorate: Marks["decorate"]) => ReturnType<typeof drawBoard>} */
  const decorated = (decorate) => drawBoard(position, { ...pictured, decorate });
  if (shown.kind === "Bundles") return drawBundles(position, shown.body, pictured);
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
 * @param {number[]} piles
 * @param {Move | null | undefined} move
 */
function pilesAfter(piles, move) {
  return piles.map((size, pile) => size - (move?.pile === pile ? move.count : 0));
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
    groups > drawn && h("div.line.group.summed", null, `${figure(groups - drawn)} more groups`),
    ...Array.from({ length: drawn }, (_, index) =>
      h("div.line.group", null, run(leftOver + (drawn - index) * size, size)),
    ),
    leftOver > 0 && h("div.line", null, run(leftOver, leftOver, true)),
  ].filter(Boolean);
  const vars = {
    columns: size + 0.2,
    rows: lines.length * 1.12,
    piles: 1,
    digits: figure(position.piles[pile]).length,
  };
  return drawCloth(
    position,
    { ...marks.props, class: "pictured", vars },
    drawPile(position, pile, marks, h("div.groups", { key: "groups" }, lines)),
  );
}

/**
 * A column for each size of bundle, showing what the marked move would leave.
 * @param {Position} position
 * @param {Body<Figure, "Bundles">} bundles
 * @param {Marks} marks
 */
function drawBundles(position, { counting, rows }, marks) {
  const { marked, pressPile } = marks;
  const left = pilesAfter(position.piles, marked);
  /** @param {number} size */
  const countsAs = (size) =>
    counting === "Whole"
      ? size
      : "LeftOver" in counting
        ? size % counting.LeftOver
        : (new Map(counting.Listed).get(size) ?? 0);
  // The columns stay the same whichever move is marked.
  const most =
    counting === "Whole"
      ? Math.max(...rows.flat(), 2)
      : "LeftOver" in counting
        ? counting.LeftOver - 1
        : Math.max(...counting.Listed.map(([, score]) => score), 2);
  const sizes = Array.from({ length: Math.floor(Math.log2(most)) + 1 }, (_, power) => 2 ** power).reverse();
  /** @type {(size: number, bundle: number) => boolean} */
  const has = (size, bundle) => (countsAs(size) & bundle) > 0;
  // At the very end of a game in which the last piece loses, it is an odd number of 1s that wins.
  const isTwisted = position.rules.last === "Loses" && left.every((size) => countsAs(size) <= 1);
  /** @param {number} bundle */
  const isUnpaired = (bundle) =>
    left.filter((size) => has(size, bundle)).length % 2 === (isTwisted && bundle === 1 ? 0 : 1);
  const asDots = sizes[0] > LARGEST_BUNDLE_NUMBERED;
  const asPieces = sizes[0] <= LARGEST_BUNDLE_DRAWN;
  const high = sizes[0] === LARGEST_BUNDLE_DRAWN ? 2 : 1;
  /** @param {number} bundle */
  const wide = (bundle) => (asPieces ? Math.ceil(bundle / high) : asDots ? 0.6 : 1);
  /** @type {(contents: (bundle: number) => Child) => ReturnType<typeof h>[]} */
  const cells = (contents) => sizes.map((bundle) => h("span.cell", { vars: { wide: wide(bundle) } }, contents(bundle)));

  const header = h(
    "div.columns-head",
    { key: "head", "aria-hidden": "true" },
    h("p.letter", null),
    h(
      "div.bundles",
      null,
      cells((bundle) =>
        h(
          "b",
          { class: isUnpaired(bundle) && "unpaired" },
          asDots ? bundle : `${asPieces ? bundle : ""} ${isUnpaired(bundle) ? "" : "✓"}`,
        ),
      ),
    ),
    h("p.count", null),
  );
  const piles = left.map((size, pile) => {
    const row = cells(
      (bundle) =>
        has(size, bundle) &&
        h(
          "span.bundle",
          { class: isUnpaired(bundle) && "lit" },
          asPieces ? Array.from({ length: bundle }, () => h("span.piece", null)) : asDots ? "●" : bundle,
        ),
    );
    const onpress = position.piles[pile] > 0 && pressPile?.(pile);
    const bundles = onpress
      ? h(
          "button.bundles",
          {
            type: "button",
            tabindex: -1,
            "data-pile": pile,
            "aria-label": `Try taking one more from ${letter(pile)}`,
            onpress,
          },
          row,
        )
      : h("div.bundles", null, row);
    return drawPile(position, pile, marks, [
      bundles,
      counting !== "Whole" && h("small.counts-as", null, `as ${countsAs(size)}`),
    ]);
  });
  const vars = {
    columns: sizes.reduce((sum, bundle) => sum + wide(bundle) + 0.45, 0),
    rows: left.length * (high + 0.25),
    high,
    piles: left.length,
    digits: figure(Math.max(...position.piles)).length,
  };
  return drawCloth(
    position,
    {
      ...marks.props,
      class: `pictured bundled${counting === "Whole" ? "" : " counted"}${asDots ? " dotted" : ""}`,
      vars,
    },
    [header, ...piles],
  );
}
