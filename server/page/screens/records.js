// The leaderboard and the player's own games: their first rows at home, and all of them page by page.

/** @import { RatedStanding, Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Route } from "../core/routes.js" */
/** @import { Screen, State, Step } from "../core/state.js" */

import { h, heading, link } from "../core/nodes.js";
import { pathOf, routeTo } from "../core/routes.js";
import { ask, notify } from "../core/step.js";
import { ago, isolated, sideIndex, ratingInWords } from "../core/words.js";
import { homeButton, middleCard } from "../parts/layout.js";

/**
 * @typedef {Body<Reply, "MyGames">} GamesPage
 * @typedef {Body<Reply, "Standings">} StandingsPage
 * @typedef {{games: GamesPage | null, standings: StandingsPage | null}} Records
 */

/** @type {Screen} */
export const gamesScreen = {
  open: ({ state }) => (state.records.games = null),
  load: loadGames,
  view(state) {
    const { games } = state.records;
    if (!games) return middleCard("Your games", homeButton());
    const pages = pager(state.route, "before", games.next, "Newest", "Older");
    return {
      title: "Your games",
      body: h("div.columns.single", { key: "games" }, gamesCard(state, games, Infinity, pages)),
    };
  },
};

/** @type {Screen} */
export const leaderboardScreen = {
  open: ({ state }) => (state.records.standings = null),
  load: loadStandings,
  view({ records: { standings }, route }) {
    if (!standings) return middleCard("Leaderboard", homeButton());
    const pages = pager(route, "from", standings.next, "Top", "Next");
    return {
      title: "Leaderboard",
      body: h(
        "div.columns.single",
        { key: "leaderboard" },
        leaderboardCard(standings, pageStart(route, "from") ?? 0, Infinity, pages),
      ),
    };
  },
};

/**
 * Asks for the page of games that the address names.
 * @param {Step} step
 */
export function loadGames(step) {
  const before = pageStart(step.state.route, "before");
  ask(step, { MyGames: { before } }, (next, reply) => {
    if (reply.kind === "Refused") notify(next, reply.body.text);
    if (reply.kind === "MyGames" && before === pageStart(next.state.route, "before"))
      next.state.records.games = reply.body;
  });
}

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
 * Up to `most` games, each a link to its review.
 * @param {State} state
 * @param {GamesPage} page
 * @param {number} most
 * @param {Child} footer
 */
export function gamesCard(state, { games, damaged }, most, footer) {
  const rows = games.slice(0, most).map(([{ id, game, players, outcome, ended_at: endedAt }, you]) => {
    const title = `${outcome.winner === you ? "You beat" : "You lost to"} ${isolated(players[1 - sideIndex(you)])}`;
    const detail = `${game}, ${ago(endedAt, state.now)}${outcome.coin ? ", for a coin" : ""}`;
    return h(
      "li",
      { key: id },
      h("span", null, title, h("small", null, detail)),
      link("Review", routeTo("review", { id, saved: { from: { ...state.route, saved: {} } } }), {
        class: "button",
        "aria-label": `Review: ${title}, ${detail}`,
      }),
    );
  });
  return h(
    "section.card",
    { id: "history" },
    heading("Your games"),
    rows.length > 0 ? h("ul.rows", null, rows) : h("p.quiet", null, "There are no finished games here."),
    damaged > 0 && h("p.complaint", null, `The server's store is damaged, so ${damaged} more cannot be listed.`),
    footer,
  );
}

/**
 * Up to `most` rows of the standings, and the player's own wherever it is.
 * @param {StandingsPage} page
 * @param {number} from
 * @param {number} most
 * @param {Child} footer
 */
export function leaderboardCard({ players, you }, from, most, footer) {
  /** @type {Map<number, RatedStanding>} */
  const ranked = new Map(players.slice(0, most).map((player, index) => [from + index + 1, player]));
  if (you) ranked.set(...you);
  return h(
    "section.card",
    { id: "leaderboard" },
    heading("Leaderboard", { id: "leaderboard-title" }),
    standingsTable(ranked, you?.[0] ?? 0),
    [...ranked.values()].some((row) => row.rating?.provisional) &&
      h("small.quiet", null, "A rating with ? rests on few games."),
    footer,
  );
}

/**
 * Standings by rank, with the player's own row marked.
 * @param {Map<number, RatedStanding>} ranked
 * @param {number} own
 */
export function standingsTable(ranked, own) {
  const rows = [...ranked]
    .sort(([a], [b]) => a - b)
    .map(([rank, { name, wins, losses, coins, rating }]) =>
      h(
        "tr",
        { key: rank, class: rank === own && "own" },
        [
          rank,
          [h("bdi", null, name), rank === own && " (you)"],
          wins,
          losses,
          coins,
          rating ? ratingInWords(rating) : "",
        ].map((cell) => h("td", null, cell)),
      ),
    );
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
            ["#", "Name", "Won", "Lost", "Coins", "Rating"].map((name) => h("th", { scope: "col" }, name)),
          ),
        ),
        h("tbody", null, rows),
      );
}

/**
 * @param {Route} route
 * @param {string} name
 */
function pageStart({ query }, name) {
  return /^\d{1,9}$/.test(query[name] ?? "") ? Number(query[name]) : null;
}

/**
 * @param {Route} route
 * @param {string} name
 * @param {number | null} next
 * @param {string} firstLabel
 * @param {string} nextLabel
 */
function pager(route, name, next, firstLabel, nextLabel) {
  const first = routeTo(route.screen);
  return h(
    "nav.buttons",
    { "aria-label": "Pages" },
    homeButton("Home"),
    pathOf(route) !== pathOf(first) && link(firstLabel, first, { class: "button" }),
    next !== null && link(nextLabel, routeTo(route.screen, { query: { [name]: String(next) } }), { class: "button" }),
  );
}
