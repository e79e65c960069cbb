// A tile for each pupil, small enough that thirty fit a laptop's screen.

/** @import { ClassState, PupilRecord, Tile } from "../protocol.js" */
/** @import { State } from "../core/state.js" */

import { h, link, verbatim } from "../core/nodes.js";
import { withCommas, taking, unitsOf } from "../core/words.js";
import { routeToClass } from "./requests.js";

const PILES_ON_A_TILE = 4;
const DOTS_ON_A_TILE = 21;

/**
 * A pupil's stage and chances, in a line.
 * @param {State} state
 * @param {PupilRecord} record
 */
export function recordLine({ course }, { stages_done: done, chances, kept }) {
  return `${done}${course ? ` of ${course.length}` : ""} stages${chances > 0 ? ` · kept ${kept} of ${chances}` : ""}`;
}

/**
 * A pupil's whole name, what they are doing or have answered, and their piles.
 * @param {State} state
 * @param {ClassState} taught
 * @param {Tile} tile
 */
export function drawTile(state, { code, poll }, { id, name, here, doing, stuck, board, record, answer }) {
  const piles = (!poll && board?.piles) || [];
  const rows = piles
    .slice(0, PILES_ON_A_TILE)
    .map((size, pile) =>
      h(
        "span",
        null,
        h("b", null, withCommas(size)),
        pile === PILES_ON_A_TILE - 1 && piles.length > PILES_ON_A_TILE
          ? `+${piles.length - PILES_ON_A_TILE} piles`
          : h("i", { "aria-hidden": "true" }, "●".repeat(Math.min(size, DOTS_ON_A_TILE))),
      ),
    );
  const activity = poll
    ? answer
      ? `Would take ${taking(unitsOf(state.games, poll.rules.game), answer, poll.piles)}`
      : "Has not answered"
    : doing;
  const looks = ["tile", stuck && "stuck", !here && "away", poll && answer && "answered"];
  return h(
    "li",
    { key: id },
    link(
      [
        h("b", null, verbatim(name)),
        h("span.doing", null, stuck && h("strong", null, `${stuck}. `), here ? activity : "Away"),
        h("span.mini", null, rows),
        h("small", null, recordLine(state, record)),
      ],
      routeToClass(code, { query: { pupil: String(id) } }),
      { class: looks.filter(Boolean).join(" ") },
    ),
  );
}
