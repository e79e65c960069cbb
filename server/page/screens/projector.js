// What the whole class sees: how to join, and the question's tally or the standings.

/** @import { ClassScreen } from "../protocol.js" */
/** @import { Screen, State } from "../core/state.js" */

import { drawPoll } from "../class/poll.js";
import { refreshClassScreen, viewUnfoundClass } from "../class/requests.js";
import { button, h, heading } from "../core/nodes.js";
import { readdress } from "../core/step.js";
import { drawInvitation } from "../parts/invitation.js";
import { loadInvitation, openOverview } from "../parts/overview.js";
import { standingsTable } from "./leaderboard.js";

/** @type {Screen} */
export const projectorScreen = {
  open: openOverview,
  load(step) {
    loadInvitation(step);
    refreshClassScreen(step);
  },
  tick: refreshClassScreen,
  view(state) {
    const { overview } = state;
    if (!overview?.screen || overview.problem) return viewUnfoundClass(overview);
    const {
      state: { code, name, poll, switches, direction },
      here,
    } = overview.screen;
    const news = !poll && (switches.paused ? "Paused" : direction?.words);
    const body = h(
      "div.projector",
      { key: "projector", class: poll && "asking" },
      h(
        "section.card.way-in",
        null,
        heading(h("bdi", null, name)),
        switches.open
          ? drawInvitation(code, overview.invitation, "A pupil", null)
          : h("p", null, "Closed to newcomers"),
        h("p.quiet", null, `${here} here`),
      ),
      h(
        "section.card",
        null,
        news && h("p.news", null, news),
        poll
          ? [heading("What would you take?"), drawPoll(state, poll, here)]
          : projectedStandings(state, overview.screen),
      ),
    );
    return { title: name, bare: true, body };
  },
};

/**
 * @param {State} state
 * @param {ClassScreen} screen
 */
function projectedStandings({ route }, { standings }) {
  const isHidden = route.query.names === "hidden";
  const ranked = standings.map(
    (row, index) => /** @type {const} */ ([index + 1, isHidden ? { ...row, name: "Pupil" } : row]),
  );
  return [
    h(
      "div.spread",
      null,
      heading("Standings", { id: "leaderboard-title" }),
      button(
        isHidden ? "Show names" : "Hide names",
        (step) => readdress(step, { ...route, query: { names: isHidden ? "" : "hidden" } }),
        { key: "names" },
      ),
    ),
    standingsTable(new Map(ranked), 0),
  ];
}
