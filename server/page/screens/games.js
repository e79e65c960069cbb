// The player's own games: the latest at home, and all of them page by page.

/** @import { Reply } from "../protocol.js" */
/** @import { Body } from "../core/messages.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Screen, State, Step } from "../core/state.js" */

import { h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, notify } from "../core/step.js";
import { ago, isolated, sideIndex } from "../core/words.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { pageStart, pager } from "../parts/pager.js";

/** @typedef {Body<Reply, "MyGames">} GamesPage */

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
 * Up to `most` games, each a link to its review.
 * @param {State} state
 * @param {GamesPage} page
 * @param {number} most
 * @param {Child} footer
 */
export function gamesCard(state, { games, damaged }, most, footer) {
  const rows = games.slice(0, most).map(([{ id, game, players, outcome, ended_at: endedAt }, you]) => {
    const wasTogether = state.player.notes.together?.includes(id);
    const winner = sideIndex(outcome.winner);
    const title = wasTogether
      ? `${isolated(players[winner])} beat ${isolated(players[1 - winner])}`
      : `${outcome.winner === you ? "You beat" : "You lost to"} ${isolated(players[1 - sideIndex(you)])}`;
    const detail = `${game}${wasTogether ? " at one device" : ""}, ${ago(endedAt, state.date)}${outcome.coin ? ", for a coin" : ""}`;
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
