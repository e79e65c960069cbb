// What it would cost to leave a place where a person waits, and the question that says so.

/** @import { State, Step, View } from "../core/state.js" */
/** @import { Place } from "./place.js" */

import { button, h } from "../core/nodes.js";
import { go } from "../core/step.js";
import { isolated } from "../core/words.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { opponentOf } from "./game.js";
import { isAwaited } from "./place.js";
import { leavePlace } from "./whereabouts.js";

/**
 * The question before another game takes the place of one in which a person waits.
 * @param {State} state
 * @param {Place} place
 * @returns {View}
 */
export function viewLeaving({ route }, place) {
  /** @param {Step} step */
  const leave = (step) => {
    leavePlace(step);
    go(step, route, "replace");
  };
  const { title, cost, label } = costOfLeaving(place);
  const isKnown = place.table || place.entry || place.waiting;
  if (!isKnown) return middleCard(title, h("p", null, cost), homeButton());
  const stay = button("Stay there", (step) => go(step, place.route, "replace"), { class: "primary" });
  return middleCard(title, h("p", null, cost), stay, button(label, leave, { class: "grave" }));
}

/**
 * What the player has at a place where they are awaited, and what leaving it would do.
 * @param {Place} place
 */
function costOfLeaving(place) {
  const label = "Leave it anyway";
  if (place.table && !place.table.game.outcome)
    return {
      title: "You are in the middle of a game",
      cost: `If you leave it, ${opponentName(place)} may claim the win.`,
      label,
    };
  if (place.entry)
    return {
      title: "You are in a tournament",
      cost: "If you leave, you keep your points, and are not paired until you come back.",
      label,
    };
  if (!place.waiting) return { title: "You may have a game going", cost: "The server has yet to say.", label };
  return {
    title: "You have a room open",
    cost: "Leaving closes it, and its link stops working.",
    label: "Close it and go on",
  };
}

/**
 * What becoming another player would cost, in this tab or any other, or nothing.
 * @param {State} state
 */
export function costOfChanging({ place, home: { seats } }) {
  if (place && isAwaited(place)) {
    const { title, cost } = costOfLeaving(place);
    return `${title}. ${cost}`;
  }
  const opponent = seats.find((seat) => seat.code && seat.opponent !== null)?.opponent;
  return opponent ? `You have a game going. If you leave it, ${isolated(opponent)} may claim the win.` : "";
}

/**
 * Whom the player faces at a place, for a sentence.
 * @param {Place} place
 */
export function opponentName({ table }) {
  return isolated((table && opponentOf(table.game)?.name) ?? "");
}
