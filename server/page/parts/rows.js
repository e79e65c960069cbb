// The picture in which the one pile lies in rows, of which the winning move takes the last.

/** @import { Figure } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Marks, Position } from "./board.js" */

import { h } from "../core/nodes.js";
import { withCommas } from "../core/words.js";
import { drawCloth, drawLegend, drawPiece, drawPile } from "./board.js";

const MOST_COLUMNS = 16;
/** In a larger pile, a row that is longer than a line is only named. */
const MOST_PIECES_DRAWN = 100;

/**
 * Each row on a tray, beside its length. The spare row glows, and is at the end, where pieces are taken from.
 * @param {Position} position
 * @param {Body<Figure, "Rows">} figure
 * @param {Marks} marks
 */
export function drawRows(position, { rows, spare }, marks) {
  const [size] = position.piles;
  const lengths = spare > 0 ? [...rows, spare] : rows;
  const columns = Math.min(Math.max(...lengths), MOST_COLUMNS);
  /** @param {number} length */
  const isDrawn = (length) => size <= MOST_PIECES_DRAWN || length <= columns;
  const named = rows.filter((length) => !isDrawn(length));
  const drawn = lengths.flatMap((length, row) => {
    const lit = row === rows.length;
    if (!lit && !isDrawn(length)) return length === named[0] ? [namedRows(named)] : [];
    const fromHere = lengths.slice(row).reduce((sum, later) => sum + later);
    const pieces = Array.from({ length: isDrawn(length) ? length : 0 }, (_, index) =>
      drawPiece(position, { pile: 0, count: fromHere - index }, { ...marks, decorate: () => ({ lit }) }),
    );
    return h(
      "div.row",
      { class: lit && "spare" },
      h("b", null, withCommas(length)),
      isDrawn(length) ? h("div.tray", null, pieces) : h("div.tray.summed", null, "…"),
    );
  });
  const wrapped = lengths.filter(isDrawn).reduce((sum, length) => sum + Math.ceil(length / columns) - 1, 0);
  const vars = {
    columns,
    rows: drawn.length + wrapped,
    trays: drawn.length,
    piles: 1,
    digits: withCommas(size).length,
  };
  return drawCloth(position, { ...marks.props, class: "pictured in-rows", vars }, [
    drawPile(position, 0, marks, h("div.trays", { key: "rows" }, drawn)),
    drawLegend(spare > 0 ? h("span.glow", null, "left over") : "The last row is too long to take."),
  ]);
}

/** @param {number[]} lengths */
function namedRows(lengths) {
  const [first, last] = [lengths[0], lengths[lengths.length - 1]].map(withCommas);
  const words = lengths.length > 1 ? `${lengths.length} rows, from ${first} to ${last}` : `a row of ${first}`;
  return h("div.row", null, h("b", null), h("div.tray.summed", null, words));
}
