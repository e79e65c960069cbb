// Making a tournament, and the way back to those that the player has made or entered.

/** @import { PileRule, Setup, TournamentInfo } from "../protocol.js" */
/** @import { Sending } from "../class/endings.js" */
/** @import { Screen, Step } from "../core/state.js" */

import { endingQuestion, sendOrAsk } from "../class/endings.js";
import { h, heading, link, verbatim } from "../core/nodes.js";
import { ask, go } from "../core/step.js";
import { pileRulesOf } from "../core/takes.js";
import { answerForm, formAnswer, submit, textField } from "../parts/form.js";
import { homeButton } from "../parts/layout.js";
import { setupCard } from "../parts/new-game.js";
import { openForm, readForm, rulesRequest } from "../parts/typed-rules.js";
import { routeToTournament } from "../tournament/entry.js";

const USUAL_MINUTES = 10;
const MOST_MINUTES = 360;

/** @type {Screen} */
export const organisingScreen = {
  open: openForm,
  load: (step) => [readForm, loadTournaments].forEach((load) => load(step)),
  view(state) {
    const {
      query,
      saved: { forClass = null },
    } = state.route;
    const minutes = Number(state.forms.typed.minutes?.normalize("NFKC").replace(",", ".") ?? USUAL_MINUTES);
    /** @type {Sending} */
    const sending = {
      code: forClass ?? "",
      form: "tournament",
      label: "Hold it",
      act: (step) =>
        submit(
          step,
          "tournament",
          rulesRequest(query),
          (next, reply) =>
            reply.kind === "Rules" &&
            makeTournament(next, forClass, reply.body.setup, minutes, pileRulesOf(reply.body)),
        ),
    };
    const isTimed = minutes >= 0.1 && minutes <= MOST_MINUTES;
    /** @param {Step} step */
    const make = (step) => {
      if (!isTimed) answerForm(step, "tournament", `Type a number of minutes, from 0.1 to ${MOST_MINUTES}.`, true);
      else if (forClass) sendOrAsk(step, sending);
      else sending.act(step);
    };
    const body = h(
      "div.columns",
      { key: "organising" },
      setupCard(
        state,
        `Make a tournament${forClass ? " for your class" : ""}`,
        make,
        [
          h(
            "div.tools.lowered",
            null,
            textField(state, "minutes", "Minutes", { inputmode: "decimal" }, String(USUAL_MINUTES)),
            h("button.primary", null, "Make the tournament"),
          ),
          isTimed && endingQuestion(state, sending),
          formAnswer(state, "tournament"),
        ],
        h("small.quiet", null, "If the players know the secret, pick Medley: its rules are new for each pairing."),
      ),
      h(
        "div.stack",
        null,
        tournamentsCard(state.tournaments),
        h(
          "p.card",
          null,
          "Whoever is free is paired with someone near them in the standings, for two games from one start, each moving first once. The start is drawn afresh for each pairing, no larger than the game's. Each player has a minute, and 2 s a move, unless you change the clock.",
        ),
        homeButton(),
      ),
    );
    return { title: "Tournaments", body };
  },
};

/**
 * Makes a tournament, of the default game unless there is a `setup`, and goes to its page.
 * @param {Step} step
 * @param {string | null} forClass
 * @param {Partial<Setup>} setup
 * @param {PileRule[]} pileRules
 */
export function makeTournament(step, forClass, setup = {}, minutes = USUAL_MINUTES, pileRules = []) {
  const request = {
    setup: { game: null, piles: null, take: null, last: null, clock: null, ...setup, first: null },
    seconds: Math.round(minutes * 60),
    class: forClass,
  };
  submit(
    step,
    "tournament",
    { NewTournament: request },
    (next, reply) => reply.kind === "NewTournament" && go(next, routeToTournament(reply.body.code)),
    pileRules,
  );
}

/**
 * Asks which tournaments the player has made or entered.
 * @param {Step} step
 */
export function loadTournaments(step) {
  ask(step, "Tournaments", ({ state }, reply) => reply.kind === "Tournaments" && (state.tournaments = reply.body));
}

/**
 * A row for each tournament, if there are any.
 * @param {TournamentInfo[]} tournaments
 */
export function tournamentsCard(tournaments) {
  const rows = tournaments.map(({ code, title, phase }) =>
    h(
      "li",
      { key: code },
      h("span", null, title, h("small", null, verbatim(code), ` · ${phase}`)),
      link("Open", routeToTournament(code), { class: "button", "aria-label": `Open: ${code}` }),
    ),
  );
  return (
    rows.length > 0 && h("section.card", { id: "tournaments" }, heading("Your tournaments"), h("ul.rows", null, rows))
  );
}
