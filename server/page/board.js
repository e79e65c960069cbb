// Draws the piles, and shows which pieces a move would take.

/** @import { Move, Rules, Take } from "./protocol.js" */

import { make } from "./dom.js";
import { letter, pieces, taking } from "./words.js";

/** With more piles than this, each is drawn small. */
const FEW_PILES = 6;

/**
 * @typedef {object} Picture
 * @property {Rules} rules
 * @property {number[]} start
 * @property {number[]} piles
 * @property {Move | null} latest The move that led here, whose pieces are still faintly there.
 * @property {boolean} playable Whether pieces are buttons.
 */

/**
 * Fills `board` with a picture of the piles.
 * @param {HTMLElement} board
 * @param {Picture} picture
 */
export function drawBoard(board, picture) {
  const { piles, start } = picture;
  const alone = piles.length === 1;
  const most = alone ? 40 : piles.length <= FEW_PILES ? 14 : 6;
  const widest = Math.min(Math.max(...start), most);
  const columns = alone ? evenRows(widest, board.clientWidth < 500 ? 6 : 10) : widest;
  board.dataset.game = picture.rules.game;
  board.classList.toggle("many", piles.length > FEW_PILES);
  board.style.setProperty("--columns", String(columns));
  board.style.setProperty("--rows", String(alone ? Math.ceil(widest / columns) : piles.length));
  board.replaceChildren(...piles.map((_, pile) => drawPile(picture, pile, Math.min(start[pile], most))));
}

/**
 * Marks the pieces that `move` would take, and no others.
 * @param {HTMLElement} board
 * @param {Move | null} move
 */
export function markMove(board, move) {
  for (const piece of board.querySelectorAll(".piece")) {
    const own = moveOf(piece);
    piece.classList.toggle("marked", own !== null && own.pile === move?.pile && own.count <= move.count);
  }
}

/**
 * The move that takes this piece and all after it, if the element is a piece.
 * @param {EventTarget | null} element
 * @returns {Move | null}
 */
export function moveOf(element) {
  if (!(element instanceof HTMLElement) || !element.dataset.count) return null;
  return { pile: Number(element.dataset.pile), count: Number(element.dataset.count) };
}

/**
 * @param {number} count
 * @param {number} longest
 */
function evenRows(count, longest) {
  return Math.ceil(count / Math.ceil(count / longest));
}

/**
 * Only decides which pieces to offer. Whether a move is legal is the server's to say.
 * @param {Take} take
 * @param {number} count
 */
function isOffered(take, count) {
  return take === "Any" || ("UpTo" in take ? count <= take.UpTo : take.List.includes(count));
}

/**
 * A pile too large for its slots shows only its end, which is where pieces are taken from.
 * @param {Picture} picture
 * @param {number} pile
 * @param {number} slots
 */
function drawPile({ rules, piles, latest, playable }, pile, slots) {
  const size = piles[pile];
  const taken = latest?.pile === pile ? latest.count : 0;
  const cut = size > slots;
  const present = cut ? slots - 1 - Math.min(taken, Math.floor(slots / 8)) : size;
  const row = make("div", "pieces");
  if (cut) row.append(make("span", "more", "…"));
  for (let count = present; count > 0; count--) {
    const offered = playable && isOffered(rules.take, count);
    const piece = make(offered ? "button" : "span", "piece");
    Object.assign(piece.dataset, { pile, count });
    if (offered) {
      piece.setAttribute("aria-label", `Take ${taking(rules.game, { pile, count }, piles)}`);
      piece.tabIndex = -1;
    }
    row.append(piece);
  }
  for (let empty = 0; row.children.length < slots; empty++) {
    row.append(make("span", empty < taken ? "piece taken" : "piece gone"));
  }

  const alone = piles.length === 1;
  const change = make("small", "", taken ? `−${taken.toLocaleString("en")}` : "");
  const count = make("p", "count", alone ? pieces(rules.game, size) : size.toLocaleString("en"), change);
  const element = alone ? make("div", "pile alone", row, count) : make("div", "pile", make("p", "letter", letter(pile)), row, count);
  element.setAttribute("role", "group");
  element.setAttribute("aria-label", `Pile ${letter(pile)}: ${pieces(rules.game, size)}`);
  return element;
}
