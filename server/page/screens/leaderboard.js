// The leaderboard: its first rows at home, and all of it page by page.

/** @import { RatedStanding, Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Screen, Step } from "../core/state.js" */

import { h, heading, verbatim } from "../core/nodes.js";
import { ask, notify } from "../core/step.js";
import { ratingInWords } from "../core/words.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { pageStart, pager } from "../parts/pager.js";

/** @typedef {Body<Reply, "Standings">} StandingsPage */

/** How a class's standings are ordered. */
export const CLASS_ORDER = "By coins, then wins.";
const OPEN_ORDER = "Settled ratings come first, then those with a ?, which rest on few games, and then everyone else.";

/** @type {Screen} */
export const leaderboardScreen = {
  open: ({ state }) => (state.records.standings = null),
  load: loadStandings,
  view({ records: { standings }, route, lesson }) {
    if (!standings) return middleCard("Leaderboard", homeButton());
    const pages = pager(route, "from", standings.next, "Top", "Next");
    return {
      title: "Leaderboard",
      body: h(
        "div.columns.single",
        { key: "leaderboard" },
        leaderboardCard(standings, pageStart(route, "from") ?? 0, Infinity, pages, lesson !== null),
      ),
    };
  },
};

/**
 * Asks for the page of standings that the address names.
 * @param {Step} step
 */
export function loadStandings(step) {
  const from = pageStart(step.state.route, "from");
  ask(step, { Standings: { from: from ?? 0, bulk: false } }, (next, reply) => {
    if (reply.kind === "Refused") notify(next, reply.body.text);
    if (reply.kind === "Standings" && from === pageStart(next.state.route, "from"))
      next.state.records.standings = reply.body;
  });
}

/**
 * Up to `most` rows of the standings, and the player's own wherever it is.
 * @param {StandingsPage} page
 * @param {number} from
 * @param {number} most
 * @param {Child} footer
 * @param {boolean} ofClass
 */
export function leaderboardCard({ players, you }, from, most, footer, ofClass) {
  /** @type {Map<number, RatedStanding>} */
  const ranked = new Map(players.slice(0, most).map((player, index) => [from + index + 1, player]));
  if (you) ranked.set(...you);
  return h(
    "section.card",
    { id: "leaderboard" },
    heading("Leaderboard", { id: "leaderboard-title" }),
    standingsTable(ranked, you?.[0] ?? 0, ofClass),
    ranked.size > 0 && h("small.quiet", null, ofClass ? CLASS_ORDER : OPEN_ORDER),
    footer,
  );
}

/**
 * Standings by rank, with the player's own row marked. A class's show only what they are ordered by.
 * @param {Map<number, RatedStanding>} ranked
 * @param {number} own
 * @param {boolean} ofClass
 */
export function standingsTable(ranked, own, ofClass) {
  const columns = ofClass ? ["Coins", "Won"] : ["Won", "Lost", "Coins", "Rating"];
  const rows = [...ranked]
    .sort(([a], [b]) => a - b)
    .map(([rank, { name, wins, losses, coins, rating }]) => {
      const figures = ofClass ? [coins, wins] : [wins, losses, coins, rating ? ratingInWords(rating) : ""];
      return h(
        "tr",
        { key: rank, class: rank === own && "own" },
        [rank, [verbatim(name), rank === own && " (you)"], ...figures].map((cell) => h("td", null, cell)),
      );
    });
  return rows.length === 0
    ? h("p.quiet", null, "Finish a game to be the first.")
    : h(
        "table.standings",
        { "aria-labelledby": "leaderboard-title" },
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            ["#", "Name", ...columns].map((name) => h("th", { scope: "col" }, name)),
          ),
        ),
        h("tbody", null, rows),
      );
}
