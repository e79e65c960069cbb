// Two people at one device: naming them, asking for their game, and knowing it again in a list.

/** @import { ClientMessage, OwnSeat, Setup, Snapshot } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */

import { keepNote } from "../core/player.js";

/** The second person, unless they are given a name. */
export const FRIEND = "Friend";
/** The server lets no person have this name. */
const COMPUTER = "Computer";
/** As much as is sent of a name. The server says if that is too long. */
export const MOST_TYPED_NAME = 100;
const GAMES_NOTED = 100;

/**
 * Asks for a game between the two whom an address names. They get different names, or nobody could tell whose turn it is.
 * @param {State} state
 * @param {Record<string, string>} query
 * @param {string} token
 * @param {Setup} setup
 * @returns {ClientMessage}
 */
export function togetherRequest(state, query, token, setup) {
  const [name, other] = [query.name, query.with].map((typed = "") => typed.trim().slice(0, MOST_TYPED_NAME));
  const second = other || FRIEND;
  const isSame = second.toLowerCase() === (name || state.name).toLowerCase();
  return { Together: { token, setup, name: name || null, with: isSame ? `${second} 2` : second } };
}

/**
 * Whether an unfinished game is one of these.
 * @param {OwnSeat} seat
 */
export function isSeatTogether({ code, opponent }) {
  return !code && opponent !== COMPUTER;
}

/**
 * Has the browser remember that a game was one of these, which the server's list of finished games does not say.
 * @param {Step} step
 * @param {Snapshot} game
 */
export function noteTogether(step, { game }) {
  const { together = [] } = step.state.player.notes;
  if (!together.includes(game)) keepNote(step, { together: [game, ...together].slice(0, GAMES_NOTED) });
}
