// People who wait for a match.

/** @import { Offer, PileRule } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { ask, go, notify } from "../core/step.js";
import { pileRulesOf } from "../core/takes.js";
import { hasOwnTakes, isolated, termsOf } from "../core/words.js";

const REFRESH_MILLIS = 2000;
const SETTLING_MILLIS = 1000;

/**
 * Asks who waits just now.
 * @param {Step} step
 */
export function loadOffers(step) {
  step.state.home.refreshAt = step.state.now + REFRESH_MILLIS;
  if (step.state.server?.one_room) return;
  ask(step, "Offers", ({ state: { home, now } }, reply) => {
    if (reply.kind !== "Offers") return;
    const offers = reply.body;
    const hasMoved = home.offers.some((old, row) => offers[row] && JSON.stringify(old) !== JSON.stringify(offers[row]));
    Object.assign(home, { offers }, hasMoved && { settlesAt: now + SETTLING_MILLIS });
  });
}

/**
 * One offer with all of its terms, and the way to accept it.
 * @param {State} state
 * @param {Offer} offer
 * @param {"push" | "replace"} history
 */
export function offerRow(state, { seeker, first, rated }, history) {
  const { name, rules, piles } = seeker;
  const { game, take, last, clock } = rules;
  const pileRules = pileRulesOf(seeker);
  const query = {
    game: game.toLowerCase(),
    piles: piles?.join(", ") ?? "",
    take: (hasOwnTakes(game) ? pileRules : [{ Fixed: take }]).map(typedRule).join("/"),
    last: hasOwnTakes(game) ? "" : last.toLowerCase(),
    clock: clock ? `${clock.seconds}+${clock.increment}` : "",
  };
  const isOwn = name === state.name;
  const title = isOwn
    ? `You are waiting to play ${rules.game}, in another window`
    : `${isolated(name)} waits to play ${rules.game}`;
  const [maker, taker] = isOwn ? ["You move", "Your opponent moves"] : [`${isolated(name)} moves`, "You move"];
  const mover = { Me: ` ${maker} first.`, Opponent: ` ${taker} first.`, Random: "" }[first];
  /** @param {Step} step */
  const accept = (step) => {
    if (state.now < state.home.settlesAt) notify(step, "The list has just changed. Look again before you accept.");
    else go(step, routeTo("match", { query, saved: { accepting: name } }), history);
  };
  return h(
    "li",
    { key: JSON.stringify([name, query]) },
    h(
      "span",
      null,
      title,
      h("small", null, `${termsOf(state.games, rules, piles, pileRules)}${mover} ${rated ? "Rated" : "Not rated"}.`),
    ),
    !isOwn && button("Accept", accept, { "aria-label": `Accept: ${title}` }),
  );
}

/**
 * A rule as it is typed into the form.
 * @param {PileRule} rule
 */
function typedRule(rule) {
  if (rule === "Half") return "half";
  const take = "Fixed" in rule ? rule.Fixed : { UpTo: rule.Twice };
  return take === "Any" ? "any" : "UpTo" in take ? `1-${take.UpTo}` : take.List.join(",");
}
