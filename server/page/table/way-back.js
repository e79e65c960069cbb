// The way back to a game or a room that is kept while another screen shows.

/** @import { Route } from "../core/routes.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Place } from "./place.js" */

import { button, h } from "../core/nodes.js";
import { go } from "../core/step.js";
import { isolated, sideIndex } from "../core/words.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { detailLine, statusLine } from "./game-words.js";
import { isMyTurn, opponentOf } from "./game.js";
import { isAtPlace, isAwaited, routeToSeat } from "./place.js";
import { clockFace } from "./seats.js";
import { leavePlace } from "./whereabouts.js";

/**
 * A strip for the top of every other screen, with whose turn it is and the player's clock.
 * @param {State} state
 */
export function wayBack(state) {
  const { place } = state;
  if (place?.isUnseen && place.table?.game.outcome)
    return strip(
      "Your game is over",
      `${statusLine(place.table.game)}. ${detailLine(state, place.table)}`,
      place.route,
    );
  if (!place || !isAwaited(place)) return state.route.screen !== "home" && !place?.entry && wayBackFromAfar(state);
  if (isAtPlace(state) || !(place.table || place.waiting || place.entry)) return null;
  const game = place.table?.game;
  if (place.entry && (!game || game.outcome)) return strip("You are in a tournament", place.entry.next, place.route);
  const left = game?.you ? game.clocks?.[sideIndex(game.you)] : undefined;
  const title = game
    ? `${game.rules.game} against ${opponentName(place)}`
    : `Your room ${isolated(place.route.id)} is open`;
  const detail = game
    ? `${isMyTurn(game) ? "Your turn" : "Their turn"}${left === undefined ? "" : `, and you have ${clockFace(left)}`}`
    : "Waiting for your friend";
  return strip(title, detail, place.route);
}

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
  return middleCard(title, h("p", null, cost), isKnown ? button(label, leave, { class: "grave" }) : homeButton());
}

/**
 * What the player has at a place where they are awaited, and what leaving it would do.
 * @param {Place} place
 */
export function costOfLeaving(place) {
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
 * The same for a game that was left with a tab that has closed. The first screen has its own list.
 * @param {State} state
 */
function wayBackFromAfar({ home: { seats }, place }) {
  const seat = seats.find(
    ({ code, opponent, in_use: inUse }) => code && code !== place?.route.id && opponent !== null && !inUse,
  );
  return (
    seat &&
    strip(
      `${seat.rules.game} against ${isolated(seat.opponent ?? "")}`,
      "You are away, so they may claim the win.",
      routeToSeat(seat),
    )
  );
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {Route} route
 */
function strip(title, detail, route) {
  return h(
    "ul.rows.card",
    { id: "way-back" },
    h(
      "li",
      null,
      h("span", null, title, h("small", null, detail)),
      button("Go back", (step) => go(step, route), { class: "primary", "aria-label": `Go back: ${title}` }),
    ),
  );
}

/** @param {Place} place */
function opponentName({ table }) {
  return isolated((table && opponentOf(table.game)?.name) ?? "");
}
