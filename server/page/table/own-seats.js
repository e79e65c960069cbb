// The seats that the server keeps for the player, whichever tab or device took them.

/** @import { Step } from "../core/state.js" */

import { ask } from "../core/step.js";

const REFRESH_MILLIS = 2000;

/**
 * Asks which seats the player has.
 * @param {Step} step
 */
export function loadSeats(step) {
  ask(step, "Seats", ({ state }, reply) => reply.kind === "Seats" && (state.home.seats = reply.body));
}

/**
 * Asks again now and then, since another tab may start or end a game.
 * @param {Step} step
 */
export function refreshSeats(step) {
  const { home, now } = step.state;
  if (now < home.refreshAt) return;
  home.refreshAt = now + REFRESH_MILLIS;
  loadSeats(step);
}
