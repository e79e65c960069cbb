// People who wait for a match.

/** @import { Seeker } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { go, notify } from "../core/step.js";
import { isolated, termsOf } from "../core/words.js";

/**
 * One offer with all of its terms, and the way to accept it.
 * @param {State} state
 * @param {Seeker} seeker
 * @param {"push" | "replace"} history
 */
export function offerRow(state, { name, rules, piles }, history) {
  const { take, clock } = rules;
  const query = {
    game: rules.game.toLowerCase(),
    piles: piles?.join(", ") ?? "",
    take: take === "Any" ? "any" : "UpTo" in take ? `1-${take.UpTo}` : take.List.join(","),
    last: rules.last.toLowerCase(),
    clock: clock ? `${clock.seconds}+${clock.increment}` : "",
  };
  const isOwn = name === state.name;
  const title = isOwn
    ? `You are waiting to play ${rules.game}, in another window`
    : `${isolated(name)} waits to play ${rules.game}`;
  /** @param {Step} step */
  const accept = (step) => {
    if (state.now < state.home.settlesAt) notify(step, "The list has just changed. Look again before you accept.");
    else go(step, routeTo("match", { query, saved: { accepting: name } }), history);
  };
  return h(
    "li",
    { key: JSON.stringify([name, query]) },
    h("span", null, title, h("small", null, termsOf(state.games, rules, piles))),
    !isOwn && button("Accept", accept, { "aria-label": `Accept: ${title}` }),
  );
}
