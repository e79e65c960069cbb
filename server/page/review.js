// A finished game, move by move, with its mistakes explained.

/** @import { Review } from "./protocol.js" */

import { drawBoard } from "./board.js";
import { get, make, onPress } from "./dom.js";
import { send } from "./link.js";
import { notify, showScreen } from "./screen.js";
import { isolated, result, taking } from "./words.js";

/** @type {Review | null} */
let review = null;
/** Where the page that was asked for starts; null when none is due. */
let askedFrom = /** @type {number | null} */ (null);

/**
 * Makes the review's buttons work.
 * @param {() => void} goBack
 */
export function startReview(goBack) {
  onPress("close-review", goBack);
  onPress("more-moves", () => review?.next && askForReview(review.entry.id, review.next));
}

/**
 * Asks the server for a game's moves, skipping `from` of them.
 * @param {string} game
 */
export function askForReview(game, from = 0) {
  if (send({ Review: { game, from } })) askedFrom = from;
  else notify("The review comes from the server, which is out of reach.");
}

/**
 * Shows the page that was asked for.
 * @param {Review} page
 */
export function showReview(page) {
  if (askedFrom === null) return;
  const earlier = askedFrom > 0 && review ? review.moves : [];
  const whole = { ...page, moves: [...earlier, ...page.moves] };
  review = whole;
  askedFrom = null;
  const list = get("review-moves");
  if (earlier.length === 0) list.replaceChildren();
  page.moves.forEach((_, index) => list.append(drawMove(whole, earlier.length + index)));
  get("review-title").textContent = result(page.entry.players, page.entry.outcome, null);
  get("review-rules").textContent = page.rules.summary;
  get("more-moves").hidden = page.next === null;
  showScreen("review");
  if (earlier.length === 0) select(whole, Math.max(whole.moves.findIndex((move) => move.better), 0));
}

/**
 * @param {Review} game
 * @param {number} index
 */
function drawMove(game, index) {
  const { play, better } = game.moves[index];
  const text = `${index + 1}. ${isolated(game.entry.players[index % 2])} took ${taking(game.rules.game, play, game.start)}`;
  const button = make("button", better ? "mistake" : "", text);
  if (better) button.append(make("small", "", make("strong", "", "That gave the win away."), ` Better: ${better[1]}.`));
  button.addEventListener("click", () => select(game, index));
  return make("li", "", button);
}

/**
 * @param {Review} game
 * @param {number} index
 */
function select(game, index) {
  const piles = [...game.start];
  for (const { play } of game.moves.slice(0, index + 1)) piles[play.pile] -= play.count;
  const latest = game.moves[index]?.play ?? null;
  drawBoard(get("review-board"), { rules: game.rules, start: game.start, piles, latest, playable: false });
  get("review-moves").querySelectorAll("button").forEach((button, place) => (button.ariaCurrent = String(place === index)));
}
