// Choosing a move: by pointing, by tapping, with the arrow keys, or in the form below the piles.

/** @import { Move } from "./protocol.js" */
/** @import { Picture } from "./board.js" */

import { drawBoard, markMove, moveOf } from "./board.js";
import { find, get, onSubmit } from "./dom.js";
import { letter, taking } from "./words.js";

const board = get("board");
const countField = find("move-count", HTMLInputElement);
const pileField = find("move-pile", HTMLSelectElement);
const submit = find("move-submit", HTMLButtonElement);

/** @type {Picture | null} */
let picture = null;
/** @type {Move | null} */
let chosen = null;
/** Whether the last move was made in the form, which then keeps the focus from turn to turn. */
let usesForm = false;
let pressedByTouch = false;

/**
 * Calls `play` with each move that the player settles on.
 * @param {(move: Move) => void} play
 */
export function startChooser(play) {
  board.addEventListener("pointerdown", (event) => (pressedByTouch = event.pointerType !== "mouse"));
  board.addEventListener("pointerover", (event) => {
    if (event.pointerType === "mouse") markMove(board, offeredMove(event.target) ?? chosen);
  });
  board.addEventListener("pointerleave", () => markMove(board, chosen));
  board.addEventListener("click", (event) => {
    const move = offeredMove(event.target);
    if (!move) return;
    // A finger cannot point without pressing, so its first tap only shows the move.
    const confirmed = !pressedByTouch || (chosen?.pile === move.pile && chosen.count === move.count);
    pressedByTouch = usesForm = false;
    choose(move);
    if (confirmed) play(move);
  });
  board.addEventListener("keydown", steer);
  board.addEventListener("keyup", (event) => choose(offeredMove(event.target) ?? chosen));
  get("move-form").addEventListener("input", () => {
    const count = countField.valueAsNumber;
    show(Number.isInteger(count) && count > 0 && count < 1e9 ? { pile: pileField.selectedIndex, count } : null);
  });
  onSubmit("move-form", () => {
    usesForm = true;
    if (chosen) play(chosen);
  });
}

/**
 * Draws a position, and offers its moves if it is playable.
 * @param {Picture} next
 */
export function offer(next) {
  if (JSON.stringify(next) === JSON.stringify(picture)) return;
  picture = next;
  const focused = document.activeElement;
  const focusIsFree = focused === document.body || focused === get("status") || board.contains(focused) || get("move-form").contains(focused);
  drawBoard(board, next);
  pileField.replaceChildren(...next.piles.map((_, pile) => new Option(letter(pile))));
  pileField.selectedIndex = Math.max(next.piles.findIndex((size) => size > 0), 0);
  pileField.hidden = get("move-pile-label").hidden = next.piles.length === 1;
  countField.disabled = pileField.disabled = !next.playable;
  choose(null);

  const first = buttonsByPile()[0]?.at(-1);
  if (first) first.tabIndex = 0;
  // Focusing the field on a phone would bring its keyboard up over the piles.
  const target = usesForm && matchMedia("(hover: hover)").matches ? countField : first;
  if (next.playable && focusIsFree) target?.focus({ preventScroll: true });
}

/**
 * Shows `move` as the one about to be played, or none.
 * @param {Move | null} move
 */
export function choose(move) {
  countField.value = move ? String(move.count) : "";
  if (move) pileField.selectedIndex = move.pile;
  show(move);
}

/** @param {Move | null} move */
function show(move) {
  chosen = move;
  markMove(board, move);
  submit.disabled = !move;
  submit.ariaLabel = move && picture ? `Take ${taking(picture.rules.game, move, picture.piles)}` : null;
}

/** @param {EventTarget | null} target */
function offeredMove(target) {
  return target instanceof HTMLButtonElement ? moveOf(target) : null;
}

function buttonsByPile() {
  return [...board.children].map((pile) => [...pile.querySelectorAll("button")]).filter((row) => row.length > 0);
}

/** @param {KeyboardEvent} event */
function steer(event) {
  pressedByTouch = false;
  const from = event.target;
  if (!(from instanceof HTMLButtonElement) || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  const rows = buttonsByPile();
  const row = rows.findIndex((buttons) => buttons.includes(from));
  const column = rows[row].indexOf(from);
  const to = {
    ArrowLeft: rows[row][column - 1],
    ArrowRight: rows[row][column + 1],
    ArrowUp: rows[row - 1]?.at(-1),
    ArrowDown: rows[row + 1]?.at(-1),
  }[event.key] ?? from;
  from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
  choose(moveOf(to));
}
