// A class's sign-in slips, to print.

/** @import { Screen } from "../core/state.js" */

import { loadReport, refreshTiles, routeToClass } from "../class/requests.js";
import { button, h, heading, link, verbatim } from "../core/nodes.js";
import { isOccasionDue, loadInvitation, openOverview } from "../parts/overview.js";
import { viewNoClass } from "./teaching.js";

/** @type {Screen} */
export const slipsScreen = {
  open: openOverview,
  load(step) {
    if (step.state.overview?.problem) return;
    loadInvitation(step);
    refreshTiles(step);
    loadReport(step);
  },
  tick: (step) => isOccasionDue(step) && loadInvitation(step),
  view(state) {
    const { overview } = state;
    if (!overview?.report || !overview.taught || !overview.invitation || overview.problem) return viewNoClass(state);
    const { code, report, taught, invitation } = overview;
    const slips = report.map(({ id, name, sign_in: signInCode }) =>
      h(
        "li",
        { key: id },
        h("p", null, h("b", null, verbatim(name)), " · ", verbatim(taught.name)),
        h(
          "p",
          null,
          "Open ",
          h("b", { translate: "no" }, invitation.link.replace(/\/join\/\w+$/, "")),
          " and type this under “Have a code?”",
        ),
        h("p.sign-in-code", { translate: "no" }, signInCode),
      ),
    );
    const body = h(
      "div.stack",
      { key: "slips" },
      h(
        "div.spread.unprinted",
        null,
        heading("Sign-in slips"),
        h(
          "div.tools",
          null,
          link("‹ The class", routeToClass(code), { class: "button" }),
          button("Print", slips.length > 0 ? (step) => step.effects.push({ print: true }) : null, { class: "primary" }),
        ),
      ),
      h(
        "p.quiet.unprinted",
        null,
        slips.length > 0
          ? "Whoever has a slip can sign in as that pupil, so keep these off the projector."
          : "The class has no pupils yet.",
      ),
      h("ul.slips", null, slips),
    );
    return { title: "Sign-in slips", body };
  },
};
