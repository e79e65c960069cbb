// Reads the form for a new game. Whether its values make a game is the server's to say.

/** @import { Setup, Take, TimeControl } from "./protocol.js" */

/**
 * The setup and the level that the form asks for. Throws a sentence if a field cannot be read.
 * @param {HTMLFormElement} form
 * @returns {{setup: Setup, level: string | null}}
 */
export function readSetup(form) {
  const data = new FormData(form);
  /** @param {string} name */
  const field = (name) => String(data.get(name) ?? "").trim() || null;
  const [piles, take, clock] = ["piles", "take", "clock"].map(field);
  return {
    level: field("level"),
    setup: {
      game: field("game") ?? "Stones",
      piles: piles === null ? null : numbers(piles, /[\s,]+/, "Write the piles like 3, 4, 5."),
      take: take === null ? null : readTake(take),
      last: field("last"),
      first: field("first"),
      clock: clock === null ? null : readClock(clock),
    },
  };
}

/**
 * @param {string} text
 * @param {RegExp} separator
 * @param {string} advice
 */
function numbers(text, separator, advice) {
  const parts = text.split(separator);
  if (parts.length > 100 || !parts.every((part) => /^\d{1,9}$/.test(part))) throw new Error(advice);
  return parts.map(Number);
}

/**
 * @param {string} text
 * @returns {Take}
 */
function readTake(text) {
  const range = /^1\s*-\s*(\d{1,9})$/.exec(text);
  if (range) return { UpTo: Number(range[1]) };
  if (text.toLowerCase() === "any") return "Any";
  return { List: numbers(text, /[\s,]+/, "Write what a move takes like 1-4, any, or 1,3,4.") };
}

/**
 * @param {string} text
 * @returns {TimeControl}
 */
function readClock(text) {
  const advice = "Write the clock like 180+2.";
  const [seconds, increment = 0, ...rest] = numbers(text, /\s*\+\s*/, advice);
  if (rest.length > 0) throw new Error(advice);
  return { seconds, increment };
}
