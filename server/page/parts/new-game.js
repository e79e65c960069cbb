// The form for a new game.

/** @import { Level } from "../protocol.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Act, State, Step } from "../core/state.js" */

import { button, h, heading } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { allowRepeat, focusOn, go } from "../core/step.js";
import { pileRulesOf } from "../core/takes.js";
import { termsOf } from "../core/words.js";
import { fieldProps, namesForm, ruleFields } from "./game-fields.js";
import { changesRules, chooseGame, useUsualRules } from "./typed-rules.js";

/** @type {Record<Level, string>} */
const LEVELS = { Random: "any move", Smart: "sees 1 move", Strong: "rarely slips", Perfect: "never slips" };

/**
 * The card with the games, the ways to play them, and their rules.
 * @param {State} state
 */
export function newGameCard(state) {
  const {
    home,
    route: { query },
  } = state;
  /** @type {(screen: "play" | "match" | "host" | "together") => (step: Step) => void} */
  const start = (screen) => (step) => {
    const words = screen === "together" ? query : { ...query, name: "", with: "" };
    if (home.read?.kind === "Refused") focusOn(step, "#terms");
    else go(step, routeTo(screen, { query: words }));
  };
  return setupCard(
    state,
    "Pick a game",
    start("play"),
    h(
      "div.buttons",
      null,
      h("button.primary", null, "Play the computer"),
      button("Find a match", start("match")),
      button("Host a room", start("host")),
      button("Two at one device", start("together")),
    ),
    home.namesShown && !state.lesson && namesForm(state, start("together")),
  );
}

/**
 * The games and their rules, around the `controls` that use them. A tournament has no level and no first mover.
 * @param {State} state
 * @param {string} title
 * @param {Act} onsubmit
 * @param {Child} controls
 * @param {Child} [more] What follows the form.
 */
export function setupCard(state, title, onsubmit, controls, more) {
  const {
    games,
    home,
    route: { query, screen },
  } = state;
  const isOneGame = screen === "home";
  const read = home.read?.kind === "Rules" ? home.read.body : null;
  const picked = query.game?.toLowerCase() || read?.rules.game.toLowerCase();
  const chosen = games.find((info) => info.game.toLowerCase() === picked) ?? games[0];
  // Left to itself, the server would choose the game to suit the piles.
  const words = { ...query, game: query.game || (chosen?.game.toLowerCase() ?? "") };
  const problem = home.read?.kind === "Refused" ? home.read.body.text : "";
  const coin =
    isOneGame &&
    chosen?.coin &&
    read &&
    (read.coin
      ? " Win with no hint, and you earn a coin."
      : ` No coin for this one: that takes its own rules, at level ${chosen.level}.`);

  const gameCards = games.map((info) =>
    h(
      "label",
      { key: info.game, class: info === chosen && "chosen" },
      h("input", {
        type: "radio",
        name: "game",
        value: info.game,
        checked: info === chosen,
        onchange: (step) => chooseGame(step, info),
      }),
      h(
        "span.sample",
        { "data-game": info.game, "data-piece": info.piece },
        [0, 1, 2].map(() => h("span.piece", null)),
      ),
      h("b", null, info.game),
      h("small", null, isOneGame ? info.about : info.about.replace(/;[^;]* coin$/, "")),
    ),
  );
  const levelOptions = Object.entries(LEVELS).map(([level, about]) =>
    h("option", { value: level.toLowerCase() }, `${level}: ${about}`),
  );
  /** @type {(label: string, part: "rulesShown" | "namesShown") => Child} */
  const toggle = (label, part) =>
    button(
      label,
      (step) => {
        allowRepeat(step);
        step.state.home[part] = !home[part];
      },
      { class: "plain", "aria-expanded": String(home[part]) },
    );
  return h(
    "section.card",
    { id: "new-game", "aria-labelledby": "home-title" },
    heading(title, { id: "home-title" }),
    h(
      "form",
      { id: "setup", onsubmit },
      h("fieldset.games", null, h("legend.unseen", null, "Game"), gameCards),
      h(
        "p",
        { id: "terms", class: problem && "complaint", tabindex: -1, role: "status" },
        problem || (read && [termsOf(games, read.rules, read.setup.piles, pileRulesOf(read)), coin]),
      ),
      controls,
      h(
        "div.options",
        null,
        isOneGame &&
          h(
            "label.inline",
            null,
            "Level",
            h(
              "select",
              {
                ...fieldProps(words, "level"),
                "aria-label": "Level of the computer",
                value: query.level?.toLowerCase() || (chosen?.level.toLowerCase() ?? ""),
              },
              levelOptions,
            ),
          ),
        toggle("Change the rules", "rulesShown"),
        // The server keeps pupils' names out of games.
        isOneGame && !state.lesson && toggle("Name the two", "namesShown"),
        changesRules(query) &&
          button("Use the usual rules", (step) => useUsualRules(step, picked ?? ""), {
            class: "plain",
          }),
      ),
      home.rulesShown && ruleFields(words, chosen, isOneGame, problem ? home.blamed : null),
    ),
    more,
  );
}
