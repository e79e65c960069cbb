// What the whole class sees: how to join, and the question's tally or the standings.

/** @import { ClassScreen } from "../protocol.js" */
/** @import { Screen, State, Step } from "../core/state.js" */

import { drawPoll } from "../class/poll.js";
import { refreshClassScreen, viewUnfoundClass } from "../class/requests.js";
import { h, heading, verbatim } from "../core/nodes.js";
import { hidesNames, hidingButton, recallHiding } from "../parts/hidden-names.js";
import { drawInvitation } from "../parts/invitation.js";
import { isOccasionDue, loadInvitation, openOverview } from "../parts/overview.js";
import { CLASS_ORDER, standingsTable } from "./leaderboard.js";

/** @type {Screen} */
export const projectorScreen = {
  open: (step) => [openOverview, recallHiding].forEach((open) => open(step)),
  load: refresh,
  tick: refresh,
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
        heading(verbatim(name)),
        drawInvitation(code, overview.invitation, "A pupil", null),
        h("p.quiet", null, `${here} here`, !switches.open && " · Sign in with your slip"),
      ),
      h(
        "section.card.shown",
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

/** @param {Step} step */
function refresh(step) {
  if (isOccasionDue(step)) loadInvitation(step);
  refreshClassScreen(step);
}

/**
 * @param {State} state
 * @param {ClassScreen} screen
 */
function projectedStandings(state, { standings }) {
  const ranked = standings.map(
    (row, index) => /** @type {const} */ ([index + 1, hidesNames(state) ? { ...row, name: "Pupil" } : row]),
  );
  return [
    h(
      "div.spread",
      null,
      heading("Standings", { id: "leaderboard-title" }),
      h("small.quiet", null, CLASS_ORDER),
      hidingButton(state),
    ),
    standingsTable(new Map(ranked), 0, true),
  ];
}
