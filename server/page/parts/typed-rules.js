// The words of the form for a new game. They are kept in the address, and only the server reads them.

/** @import { GameInfo, Request, TypedRules } from "../protocol.js" */
/** @import { Step } from "../core/state.js" */

import { ask, notify, readdress } from "../core/step.js";
import { hasOwnTakes } from "../core/words.js";

/** @type {(keyof TypedRules)[]} */
const CHANGEABLE = ["piles", "take", "last", "first", "clock"];
/** As much as is sent of one rule. */
export const MOST_TYPED_RULE = 200;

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
    // A refusal that was there before the game was chosen is not that game's.
    const isNew = reply.kind === "Refused" && reply.body.text !== state.home.blamed?.text;
    if (isNew && field === "game" && (query.piles || query.take || query.last)) {
      notify(next, "The rules that you typed do not suit this game, so it has its own.");
      return setWords(next, { ...query, piles: "", take: "", last: "" });
    }
    state.home.read = reply;
    if (reply.kind === "Rules") state.home.blamed = null;
    else if (reply.body.text !== state.home.blamed?.text) state.home.blamed = { field, text: reply.body.text };
  });
}

/**
 * Puts new words in the address, and has them read.
 * @param {Step} step
 * @param {Record<string, string>} query
 */
export function setWords(step, query, field = "") {
  readdress(step, { ...step.state.route, query });
  // What was wrong with the old words must not hold up the new ones.
  if (step.state.home.read?.kind === "Refused") step.state.home.read = null;
  readForm(step, field);
}

/**
 * Keeps what was typed for another game, as far as this one has fields for it. `readForm` drops the rest if it must.
 * @param {Step} step
 * @param {GameInfo} info
 */
export function chooseGame(step, info) {
  setWords(step, { ...step.state.route.query, ...blank(refusedFields(info)), game: info.game.toLowerCase() }, "game");
}

/**
 * Clears every changed rule.
 * @param {Step} step
 * @param {string} game
 */
export function useUsualRules(step, game) {
  setWords(step, { ...step.state.route.query, ...blank(CHANGEABLE), game });
}

/**
 * The rules that make a game what it is, and so cannot be changed.
 * @param {GameInfo | undefined} info
 */
export function refusedFields(info) {
  if (!info || !hasOwnTakes(info.game)) return [];
  return info.smallest.length > 1 ? ["last"] : ["take", "last"];
}

/**
 * Whether any rule is not the game's own.
 * @param {Record<string, string>} query
 */
export function changesRules(query) {
  return CHANGEABLE.some((name) => query[name]?.trim());
}

/** @param {string[]} fields */
function blank(fields) {
  return Object.fromEntries(fields.map((field) => [field, ""]));
}
