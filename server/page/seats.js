// The two players, with their clocks.

/** @import { Presence, Snapshot } from "./protocol.js" */

import { get, make } from "./dom.js";
import { announce } from "./screen.js";
import { indexOf } from "./words.js";

const SHORT_MILLIS = 10000;
const TICK_MILLIS = 200;

let ticker = 0;

/**
 * Draws both seats, the viewer's first, and keeps the running clock running.
 * @param {Snapshot} game
 * @param {number | null} runningSince When the clock of the player to move last showed what `game` says.
 */
export function drawSeats(game, runningSince) {
  const mine = game.you ? indexOf(game.you) : 0;
  const mover = game.outcome ? -1 : (game.turn + 1) % 2;
  const faces = game.seats.map(() => make("span", "clock"));
  get("seats").replaceChildren(
    ...[mine, 1 - mine].map((index) => {
      const name = make("b", "", make("bdi", "", game.seats[index].name));
      const text = make("div", "", name, make("small", "", caption(game, index)));
      return make("div", index === mover ? "seat to-move" : "seat", text, faces[index]);
    }),
  );

  clearInterval(ticker);
  const clocks = game.clocks;
  if (!clocks) return;
  const tick = () =>
    faces.forEach((face, index) => {
      const spent = index === mover && runningSince !== null ? Date.now() - runningSince : 0;
      const left = Math.max(clocks[index] - spent, 0);
      const short = index === mover && left < SHORT_MILLIS;
      if (short && game.you && index === mine && !face.classList.contains("short")) announce("Your time is short.");
      face.classList.toggle("short", short);
      const seconds = Math.ceil(left / 1000);
      face.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    });
  tick();
  if (mover >= 0 && runningSince !== null) ticker = setInterval(tick, TICK_MILLIS);
}

/** Stops the clocks' ticking, once the table is left. */
export function stopSeats() {
  clearInterval(ticker);
}

/**
 * Where a player is, in a word or two; nothing if they are here.
 * @param {Presence} presence
 */
export function whereabouts(presence) {
  return presence === "Here" ? "" : presence === "Left" ? "has left" : "is offline";
}

/**
 * @param {Snapshot} game
 * @param {number} index
 */
function caption(game, index) {
  const seat = game.seats[index];
  const isYou = game.you !== null && indexOf(game.you) === index;
  const role = isYou ? "you" : (game.level?.toLowerCase() ?? (game.you ? "opponent" : `moves ${index ? "second" : "first"}`));
  const wins = game.seats.some((each) => each.score > 0) ? ` · ${seat.score} won` : "";
  return ((!isYou && whereabouts(seat.presence)) || role) + wins;
}
