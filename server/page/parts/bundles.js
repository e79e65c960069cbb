// The picture in which each pile is split into bundles.

/** @import { Figure, Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { State } from "../core/state.js" */
/** @import { Marks, Position } from "./board.js" */

import { h } from "../core/nodes.js";
import { withCommas, letter } from "../core/words.js";
import { drawCloth, drawCount, drawLegend, drawPile, pilesAfter } from "./board.js";
import { knownBundles, loadBundlesWhenFree } from "./bundle-counts.js";
import { drawScale } from "./scale.js";

const LARGEST_BUNDLE_DRAWN = 8;
/** With larger bundles than this there are so many columns that each is a dot. */
const LARGEST_BUNDLE_NUMBERED = 64;

/**
 * A column for each size of bundle, showing what the marked move would leave.
 * Until the server has said that, the pile that changes is blank, and nothing glows or has a tick.
 * @param {State} state
 * @param {Position} position
 * @param {Body<Figure, "Bundles">} bundles Of the position itself.
 * @param {Marks} marks
 */
export function drawBundles(state, position, { counting, rows }, marks) {
  const { marked, pressPile } = marks;
  const left = pilesAfter(position.piles, marked);
  const known = knownBundles(state, { ...position, piles: left });
  const rowsLeft = known?.rows ?? rows.map((row, pile) => (pile === marked?.pile ? null : row));
  // The columns stay the same whichever move is marked, unless it leaves a size that is off its pile's scale.
  const most =
    counting === "Whole"
      ? Math.max(...rows.flat(), 2)
      : "LeftOver" in counting
        ? counting.LeftOver - 1
        : Math.max(...("Listed" in counting ? counting.Listed : counting.EachPile.flat()).map(([, score]) => score), 2);
  const sizes = Array.from(
    { length: Math.floor(Math.log2(Math.max(most, ...(known?.counts_as ?? [])))) + 1 },
    (_, power) => 2 ** power,
  ).reverse();
  const judged = marked && marks.isUnjudged ? undefined : known;
  /** @param {number} bundle */
  const isUnpaired = (bundle) => judged?.spoiling.includes(bundle);
  const asDots = sizes[0] > LARGEST_BUNDLE_NUMBERED;
  const scales = counting !== "Whole" && "EachPile" in counting ? counting.EachPile : null;
  // What a medley's pile counts as is a number. Drawn in gems, it would look like another position.
  const asPieces = !scales && sizes[0] <= LARGEST_BUNDLE_DRAWN;
  // Numbered bundles name their own columns, and many narrow headings would run together.
  const isHeaded = asPieces || (scales && sizes.length <= 3);
  const hasTicks = !asDots && sizes.some((bundle) => !isUnpaired(bundle));
  const high = asPieces && sizes[0] === LARGEST_BUNDLE_DRAWN ? 2 : 1;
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
          asDots ? bundle : `${isHeaded ? bundle : ""} ${judged && !isUnpaired(bundle) ? "✓" : ""}`,
        ),
      ),
    ),
    h("p.count", null),
  );
  const piles = rowsLeft.flatMap((ownBundles, pile) => {
    const row = cells(
      (bundle) =>
        ownBundles?.includes(bundle) &&
        h(
          "span.bundle",
          { class: judged && isUnpaired(bundle) && oddOneOut(judged, bundle, marked?.pile) === pile && "lit" },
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
            "aria-label": `Try taking more from ${letter(pile)}`,
            onpress,
          },
          row,
        )
      : h("div.bundles", null, row);
    const countsAs = known?.counts_as[pile] ?? "…";
    if (!scales)
      return drawPile(position, pile, marks, [
        bundles,
        counting !== "Whole" && h("small.counts-as", null, `as ${countsAs}`),
      ]);
    const sentence = h(
      "div.worth",
      { onpress: onpress || null },
      drawCount(position, pile, marks, true),
      " ",
      h("span.counts-as", null, "counts as ", h("b", null, countsAs)),
    );
    return [drawPile(position, pile, marks, [sentence, bundles], null), drawScale(position, pile, scales[pile], marks)];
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
      class: `pictured bundled${counting === "Whole" ? "" : " counted"}${asDots ? " dotted" : ""}${scales ? " scaled" : ""}`,
      vars,
      "aria-busy": String(!known),
      onshown: known ? null : (step) => loadBundlesWhenFree(step, { ...position, piles: left }),
    },
    [
      header,
      ...piles,
      drawLegend(marked && marks.isUnjudged ? "Does every bundle have a partner?" : legendOf(judged, hasTicks)),
    ],
  );
}

/**
 * The pile whose bundle of this size glows, since all others of that size pair off. Where there is a choice, it is
 * the pile that is being changed, or else one that can be put right.
 * @param {Body<Reply, "Bundles">} bundles
 * @param {number} size
 * @param {number | undefined} changing
 */
function oddOneOut({ rows, spoiling }, size, changing) {
  /** @param {number} bundle */
  const firstWith = (bundle) => rows.findIndex((row) => row.includes(bundle));
  return [changing ?? -1, firstWith(spoiling[0]), firstWith(size)].find((pile) => rows[pile]?.includes(size));
}

/**
 * Names only the signs that are on the board.
 * @param {Body<Reply, "Bundles"> | undefined} bundles
 * @param {boolean} hasTicks
 */
function legendOf(bundles, hasTicks) {
  if (!bundles) return "";
  const hasOddOnes = bundles.rows.filter((row) => row.includes(1)).length % 2 === 1;
  // Where the last piece loses, the server may want the 1s not to pair off.
  if (hasOddOnes !== bundles.spoiling.includes(1))
    return hasOddOnes ? h("span.tick", null, "an odd number of 1s") : h("span.glow", null, "an even number of 1s");
  return [
    bundles.spoiling.length > 0 && h("span.glow", null, "has no partner"),
    hasTicks && h("span.tick", null, "marks a paired column"),
  ];
}
