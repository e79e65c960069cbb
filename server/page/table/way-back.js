// The way back to a game or a room that is kept while another screen shows.

/** @import { Route } from "../core/routes.js" */
/** @import { State, View } from "../core/state.js" */
/** @import { Place } from "./place.js" */

import { button, h } from "../core/nodes.js";
import { go } from "../core/step.js";
import { isolated, sideIndex } from "../core/words.js";
import { middleCard } from "../parts/layout.js";
import { isMyTurn, opponentOf } from "./game.js";
import { isAtPlace, isAwaited, routeToSeat } from "./place.js";
import { clockFace } from "./seats.js";

/**
 * A strip for the top of every other screen, with whose turn it is and the player's clock.
 * @param {State} state
 */
export function wayBack(state) {
  const { place } = state;
  if (!place) return state.route.screen !== "home" && wayBackFromAfar(state);
  if (!isAwaited(place) || isAtPlace(state) || !(place.table || place.waiting || place.entry)) return null;
  const game = place.table?.game;
  if (place.entry && (!game || game.outcome)) return strip("You are in a tournament", place.entry.next, place.route);
  const left = game?.you ? game.clocks?.[sideIndex(game.you)] : undefined;
  const title = game ? `${game.rules.game} against ${opponentName(place)}` : `Your room ${place.route.id} is open`;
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
  /** @type {(title: string, cost: string, label?: string) => View} */
  const question = (title, cost, label = "Leave it anyway") =>
    middleCard(
      title,
      h("p", null, cost),
      button(label, (step) => go(step, { ...route, saved: { ...route.saved, leaving: true } }, "replace"), {
        class: "grave",
      }),
    );
  if (place.table && !place.table.game.outcome)
    return question(
      "You are in the middle of a game",
      `If you leave it for another, ${opponentName(place)} may claim the win.`,
    );
  if (place.entry)
    return question("You are in a tournament", "You keep your points, and are not paired until you come back.");
  return question(
    "You have a room open",
    "Starting something else closes it, and its link stops working.",
    "Close it and go on",
  );
}

/**
 * The same for a game that was left by loading another address. The first screen has its own list.
 * @param {State} state
 */
function wayBackFromAfar({ home: { seats } }) {
  const seat = seats.find(({ code, opponent, in_use: inUse }) => code && opponent !== null && !inUse);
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
