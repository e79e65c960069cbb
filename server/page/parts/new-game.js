// The form for a new game. Its words are kept in the address, and only the server reads them.

/** @import { GameInfo, Level, Request, TypedRules } from "../protocol.js" */
/** @import { Child } from "../core/nodes.js" */
/** @import { Act, State, Step } from "../core/state.js" */

import { button, h, heading } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { allowRepeat, ask, focusOn, go, notify, readdress } from "../core/step.js";
import { pileRulesOf } from "../core/takes.js";
import { hasOwnTakes, termsOf } from "../core/words.js";
import { FRIEND, MOST_TYPED_NAME } from "../table/together.js";

/** @type {Record<Level, string>} */
const LEVELS = { Random: "any move", Smart: "sees 1 move", Strong: "rarely slips", Perfect: "never slips" };
/** @type {(keyof TypedRules)[]} */
const CHANGEABLE = ["piles", "take", "last", "first", "clock"];
const MOST_TYPED_RULE = 200;

/**
 * The request that has the server read an address's rules.
 * @param {Record<string, string>} query
 * @returns {Request}
 */
export function rulesRequest(query) {
  return { Rules: typedRules(query) };
}

/**
 * The rules among some words.
 * @param {Record<string, string>} query
 * @returns {TypedRules}
 */
export function typedRules(query) {
  /** @param {string} name */
  const field = (name) => (query[name] ?? "").slice(0, MOST_TYPED_RULE);
  return {
    game: field("game"),
    piles: field("piles"),
    take: field("take"),
    last: field("last"),
    first: field("first"),
    clock: field("clock"),
    level: field("level"),
  };
}

/**
 * Starts the form afresh, with any changed rules in view.
 * @param {Step} step
 */
export function openForm({ state }) {
  const { query } = state.route;
  Object.assign(state.home, {
    rulesShown: changesRules(query),
    namesShown: Boolean(query.name || query.with),
    read: null,
    blamed: null,
  });
}

/**
 * Has the server say what game the form makes, or why it makes none.
 * @param {Step} step
 * @param {string} field The one that has just been changed, if any.
 */
export function readForm(step, field = "") {
  const words = JSON.stringify(step.state.route.query);
  ask(step, rulesRequest(step.state.route.query), (next, reply) => {
    const { state } = next;
    const isCurrent = words === JSON.stringify(state.route.query);
    if (!isCurrent || (reply.kind !== "Rules" && reply.kind !== "Refused")) return;
    const { query } = state.route;
    if (reply.kind === "Refused" && field === "game" && (query.piles || query.take || query.last)) {
      notify(next, "The rules that you typed do not suit this game, so it has its own.");
      return setWords(next, { ...query, piles: "", take: "", last: "" });
    }
    state.home.read = reply;
    if (reply.kind === "Rules") state.home.blamed = null;
    else if (reply.body.text !== state.home.blamed?.text) state.home.blamed = { field, text: reply.body.text };
  });
}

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
          button(
            "Use the usual rules",
            (step) => setWords(step, { ...query, ...blank(CHANGEABLE), game: picked ?? "" }),
            {
              class: "plain",
            },
          ),
      ),
      home.rulesShown && ruleFields(words, chosen, isOneGame, problem ? home.blamed : null),
    ),
    more,
  );
}

/**
 * The names of two at one device. It is a form of its own, so that Enter starts their game.
 * @param {State} state
 * @param {Act} onsubmit
 */
function namesForm({ name, route: { query } }, onsubmit) {
  /** @type {(label: string, field: string, placeholder: string) => Child} */
  const nameField = (label, field, placeholder) =>
    h(
      "label.field",
      null,
      label,
      h("input", {
        id: `together-${field}`,
        type: "text",
        value: query[field] ?? "",
        placeholder,
        maxlength: MOST_TYPED_NAME,
        autocomplete: "off",
        oninput: (step, value) => setWords(step, { ...step.state.route.query, [field]: value }),
      }),
    );
  return h(
    "form.tools",
    { id: "together", "aria-label": "Two at one device", onsubmit },
    h("small.quiet", null, "For two at one device"),
    nameField("One player", "name", name),
    nameField("The other", "with", FRIEND),
    h("button", null, "Start"),
  );
}

/**
 * Keeps what was typed for another game, as far as this one has fields for it. `readForm` drops the rest if it must.
 * @param {Step} step
 * @param {GameInfo} info
 */
function chooseGame(step, info) {
  setWords(step, { ...step.state.route.query, ...blank(refusedFields(info)), game: info.game.toLowerCase() }, "game");
}

/**
 * The rules that make a game what it is, and so cannot be changed.
 * @param {GameInfo | undefined} info
 */
function refusedFields(info) {
  if (!info || !hasOwnTakes(info.game)) return [];
  return info.smallest.length > 1 ? ["last"] : ["take", "last"];
}

/** @param {string[]} fields */
function blank(fields) {
  return Object.fromEntries(fields.map((field) => [field, ""]));
}

/** @param {Record<string, string>} query */
function changesRules(query) {
  return CHANGEABLE.some((name) => query[name]?.trim());
}

/**
 * @param {Record<string, string>} query
 * @param {GameInfo | undefined} game
 * @param {boolean} isOneGame
 * @param {State["home"]["blamed"]} blamed
 */
function ruleFields(query, game, isOneGame, blamed) {
  /** @param {string} name A link may have filled in a field that the game refuses, and it must be there to be cleared. */
  const isShown = (name) => Boolean(query[name]) || !refusedFields(game).includes(name);
  /** @param {string} name */
  const complaint = (name) => blamed?.field === name && h("small.complaint", { "aria-hidden": "true" }, blamed.text);
  /** @type {(label: string, name: string, placeholder: string) => ReturnType<typeof h>} */
  const text = (label, name, placeholder) =>
    h(
      "label",
      null,
      label,
      h("input", {
        ...fieldProps(query, name),
        type: "text",
        placeholder,
        maxlength: MOST_TYPED_RULE,
        autocomplete: "off",
        "aria-invalid": String(blamed?.field === name),
        "aria-describedby": "terms",
      }),
      complaint(name),
    );
  /** @type {(label: string, name: string, options: Record<string, string>) => ReturnType<typeof h>} */
  const choice = (label, name, options) =>
    h(
      "label",
      null,
      label,
      h(
        "select",
        { ...fieldProps(query, name), value: query[name]?.toLowerCase() ?? "" },
        Object.entries({ "": "as usual", ...options }).map(([value, words]) => h("option", { value }, words)),
      ),
      complaint(name),
    );
  return h(
    "div.fields",
    { key: "fields" },
    text(isOneGame ? "Piles" : "Largest piles", "piles", refusedFields(game).includes("take") ? "20" : "3, 4, 5"),
    isShown("take") &&
      text("A move takes", "take", game && hasOwnTakes(game.game) ? "1-3/1,3,4/half" : "1-4, any, or 1,3,4"),
    isShown("last") && choice("The last one", "last", { wins: "wins", loses: "loses" }),
    isOneGame && choice("First move", "first", { me: "mine", opponent: "my opponent's", random: "by lot" }),
    text("Clock, in seconds", "clock", isOneGame ? "180+2" : "60+2"),
  );
}

/**
 * @param {Record<string, string>} query
 * @param {string} name
 */
function fieldProps(query, name) {
  /** @type {(step: Step, value: string) => void} */
  const oninput = (step, value) => setWords(step, { ...step.state.route.query, game: query.game, [name]: value }, name);
  return { name, value: query[name] ?? "", oninput };
}

/**
 * @param {Step} step
 * @param {Record<string, string>} query
 */
function setWords(step, query, field = "") {
  readdress(step, { ...step.state.route, query });
  // What was wrong with the old words must not hold up the new ones.
  if (step.state.home.read?.kind === "Refused") step.state.home.read = null;
  readForm(step, field);
}
