// A tournament's standings: as a table, as a podium, and as a file.

/** @import { Placing, Status, Tournament } from "../protocol.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Step } from "../core/state.js" */

import { csvCell, csvText } from "../core/csv.js";
import { h, heading, verbatim } from "../core/nodes.js";
import { submit } from "../parts/form.js";
import { pointsInWords } from "./pairing.js";

/** @type {Partial<Record<Status, string>>} */
const ABSENCES = { OnBreak: "on a break", Away: "away" };
const NAMES_ON_A_STEP = 3;

/**
 * Where the player is in `standings`, or -1. Two may have one name, so the whole row must agree.
 * @param {Tournament} tournament
 */
export function ownRowIn({ standings, you }) {
  return standings.findIndex((row) => JSON.stringify(row) === JSON.stringify(you));
}

/**
 * The tournament as a projector shows it when names are hidden.
 * @param {Tournament} tournament
 * @returns {Tournament}
 */
export function withoutNames({ standings, you, featured, ...rest }) {
  /** @param {Placing} row */
  const unnamed = (row) => ({ ...row, name: "Player" });
  return {
    ...rest,
    standings: standings.map(unnamed),
    you: you && unnamed(you),
    featured: featured && { ...featured, players: ["First player", "Second player"] },
  };
}

/**
 * The best rows, and the player's own wherever it is. Before the start there are only names.
 * @param {Tournament} tournament
 * @param {number} ownRow
 * @param {Child} tool What goes beside the heading.
 */
export function standingsCard({ info: { phase, players }, standings, you }, ownRow, tool) {
  const own = standings[ownRow] ?? you;
  const shown = own && !standings.includes(own) ? [...standings, own] : standings;
  /** @param {Placing} row */
  const who = (row) => [
    placingName(row),
    row === own && " (you)",
    phase !== "Finished" && ABSENCES[row.status] && h("small.quiet", null, ` ${ABSENCES[row.status]}`),
  ];
  const rows = shown.map((row) =>
    h(
      "tr",
      { class: row === own && "own" },
      [
        row.rank,
        who(row),
        row.points,
        row.games,
        row.chances > 0 ? `${Math.round((100 * row.kept) / row.chances)}%` : "–",
      ].map((cell) => h("td", null, cell)),
    ),
  );
  const isListed = phase === "Waiting" || players === 0;
  return h(
    "section.card",
    { id: "standings" },
    h(
      "div.spread",
      null,
      heading(isListed ? `${players || "Nobody"} ${players > 1 ? "have" : "has"} entered` : "Standings", {
        id: "standings-title",
      }),
      tool,
    ),
    isListed
      ? h(
          "ul.entries",
          null,
          shown.map((row) => h("li", null, who(row))),
        )
      : [
          h(
            "table.standings",
            { "aria-labelledby": "standings-title" },
            h(
              "thead",
              null,
              h(
                "tr",
                null,
                ["#", "Name", "Points", "Games", "Kept"].map((name) => h("th", { scope: "col" }, name)),
              ),
            ),
            h("tbody", null, rows),
          ),
          h("small.quiet", null, "A win is a point. Ties go to whoever kept more of their chances to win."),
        ],
    players > shown.length && h("p.quiet", null, `and ${players - shown.length} more`),
  );
}

/**
 * The first three ranks, among those who have played. Equals share a step.
 * @param {Placing[]} standings
 */
export function drawPodium(standings) {
  const steps = [1, 2, 3].flatMap((rank) => {
    const rows = standings.filter((row) => row.rank === rank && row.games > 0);
    return rows.length === 0
      ? []
      : h(
          "li",
          { vars: { rank }, class: `rank-${rank}` },
          rows.slice(0, NAMES_ON_A_STEP).map((row) => h("b", null, placingName(row))),
          rows.length > NAMES_ON_A_STEP && "and others",
          h("p", null, h("strong", null, rank), " ", pointsInWords(rows[0].points)),
        );
  });
  return steps.length > 0 ? h("ol.podium", { "aria-label": "Podium" }, steps) : h("p", null, "No game was finished.");
}

/**
 * Fetches every page of the standings, and saves them.
 * @param {Step} step
 * @param {string} code
 * @param {Placing[]} earlier
 */
export function downloadStandings(step, code, from = 0, earlier = []) {
  submit(step, "organise", { Tournament: { code, from } }, (next, reply) => {
    if (reply.kind !== "Tournament") return;
    const rows = earlier.concat(reply.body.standings);
    if (reply.body.next !== null) return downloadStandings(next, code, reply.body.next, rows);
    const lines = rows
      .sort((a, b) => a.rank - b.rank)
      .map(({ rank, cell, bot, points, games, chances, kept }) => [
        rank,
        csvCell(cell),
        bot,
        points,
        games,
        chances,
        kept,
      ]);
    next.effects.push({
      download: `tournament-${code}.csv`,
      text: csvText("rank,name,bot,points,games,chances,kept", lines),
    });
  });
}

/** @param {Placing} row */
function placingName({ name, bot }) {
  return h("span", null, verbatim(name), bot && [" ", h("small.bot", null, "bot")]);
}
