// The way back to a game or a room that is kept while another screen shows.

/** @import { Route } from "../core/routes.js" */
/** @import { State } from "../core/state.js" */

import { button, h } from "../core/nodes.js";
import { go } from "../core/step.js";
import { isolated, sideIndex } from "../core/words.js";
import { isOnBreak } from "../tournament/entry.js";
import { firstMoveWarning } from "../tournament/pairing.js";
import { detailLine, statusLine } from "./game-words.js";
import { isMyTurn } from "./game.js";
import { opponentName } from "./leaving.js";
import { isAtPlace, isAwaited, routeToSeat } from "./place.js";
import { clockFace } from "./seats.js";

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
  if (place?.entry && isOnBreak(place.entry) && !isAtPlace(state))
    return strip("You are on a break from the tournament", place.entry.next, place.route);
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
  const warning = place.entry && game && firstMoveWarning(game);
  return strip(title, warning ? `${warning}, or you lose it` : detail, place.route);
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
