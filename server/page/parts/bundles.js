// The picture in which each pile is split into bundles.

/** @import { Figure } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Marks, Position } from "./board.js" */

import { h } from "../core/nodes.js";
import { withCommas, letter } from "../core/words.js";
import { drawCloth, drawPile, pilesAfter } from "./board.js";

const LARGEST_BUNDLE_DRAWN = 8;
/** With larger bundles than this there are so many columns that each is a dot. */
const LARGEST_BUNDLE_NUMBERED = 64;

/**
 * A column for each size of bundle, showing what the marked move would leave.
 * @param {Position} position
 * @param {Body<Figure, "Bundles">} bundles
 * @param {Marks} marks
 */
export function drawBundles(position, { counting, rows }, marks) {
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
    digits: withCommas(Math.max(...position.piles)).length,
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
