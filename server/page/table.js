// The game on the screen: what the server has said about it, and the buttons around it.

/** @import { Incoming, Move, Moved, Snapshot } from "./protocol.js" */

import { choose, offer, startChooser } from "./chooser.js";
import { get, onPress } from "./dom.js";
import { send } from "./link.js";
import { askForReview } from "./review.js";
import { announce, notify, showScreen } from "./screen.js";
import { drawSeats, stopSeats, whereabouts } from "./seats.js";
import { clearChat, showChat, showHint, startChat } from "./sidebar.js";
import { indexOf, isolated, position, result, taking } from "./words.js";

/** @type {Snapshot | null} */
let game = null;
/** @type {number | null} When the clocks last showed what `game` says; null while they are stopped. */
let clocksAt = null;
/** Whether a move has been sent and not answered, or the last one is played and the result is due. */
let waiting = false;
let chatIsOn = true;
let resignArmed = false;

/** Makes the table's controls work. */
export function startTable() {
  startChooser(play);
  startChat();
  onPress("hint", () => send("Hint"));
  onPress("claim", () => game && send({ Claim: { game: game.game } }));
  onPress("open-review", () => game && askForReview(game.game));
  onPress("rematch", () => {
    if (game?.you && send({ Rematch: { game: game.game } })) game.seats[indexOf(game.you)].wants_rematch = true;
    draw();
  });
  onPress("resign", () => {
    if (game && resignArmed) send({ Resign: { game: game.game } });
    resignArmed = !resignArmed;
    draw();
  });
}

/** The game at the table, if there is one. */
export function currentGame() {
  return game;
}

/**
 * Says whether the server allows chat.
 * @param {boolean} on
 */
export function allowChat(on) {
  chatIsOn = on;
}

/** Clears the table. */
export function clearTable() {
  game = null;
  stopSeats();
  clearChat();
}

/**
 * Acts on a message about the game.
 * @param {Incoming} message
 */
export function onTableMessage(message) {
  if (message.Snapshot) takeUp(message.Snapshot);
  if (!game) return;
  if (message.Moved) {
    applyMove(game, message.Moved);
  } else if (message.Ended) {
    const { outcome, score } = message.Ended;
    stopClocks(game);
    game.outcome = outcome;
    game.seats.forEach((seat, index) => (seat.score = score[index]));
    showHint(null);
    announce(status(game));
  } else if (message.Presence) {
    const seat = game.seats[indexOf(message.Presence.side)];
    seat.presence = message.Presence.presence;
    seat.wants_rematch = false;
    announce(seat.presence === "Overdue" && game.you ? "You may claim the win." : `${seat.name} ${whereabouts(seat.presence) || "is back"}.`);
  } else if (message.RematchOffered && game.you) {
    game.seats[1 - indexOf(game.you)].wants_rematch = true;
    announce(detail(game));
  } else if (message.Paused) {
    stopClocks(game);
    clocksAt = message.Paused.paused ? null : Date.now();
  } else if (message.Refused) {
    waiting = false;
  } else if (message.Chat) {
    showChat(game.seats[indexOf(message.Chat.side)].name, message.Chat.text);
  } else if (message.Solution && isMyTurn(game)) {
    showHint(message.Solution);
    choose(message.Solution.moves[0] ?? null);
  }
  draw();
  if (message.Ended && !get("chat-card").contains(document.activeElement)) get("status").focus();
}

/** @param {Snapshot} snapshot */
function takeUp(snapshot) {
  const isNew = game?.game !== snapshot.game;
  game = snapshot;
  clocksAt = Date.now();
  waiting = resignArmed = false;
  if (isNew) {
    showHint(null);
    showScreen("table");
    get("status").focus({ preventScroll: true });
    announce(`${game.rules.summary} ${position(game.rules.game, game.piles)}. ${status(game)}.`);
  }
}

/** @param {Move} move */
function play(move) {
  if (!game || waiting) return;
  waiting = send({ Move: { game: game.game, turn: game.turn, wish: move } });
  notify(waiting ? "" : "That move was not sent, since the connection is down.");
}

/**
 * @param {Snapshot} state
 * @param {Moved} moved
 */
function applyMove(state, { play: move, last, clocks }) {
  state.piles = state.piles.map((size, pile) => (pile === move.pile ? size - move.count : size));
  state.turn += 1;
  state.recent = [move];
  state.clocks = clocks;
  clocksAt = Date.now();
  waiting = last;
  resignArmed = false;
  showHint(null);
  announce(`${latestMove(state)} ${position(state.rules.game, state.piles)}.${isMyTurn(state) && !last ? " Your turn." : ""}`);
}

/** @param {Snapshot} state */
function stopClocks(state) {
  if (state.clocks && clocksAt !== null && !state.outcome) state.clocks[(state.turn + 1) % 2] -= Date.now() - clocksAt;
  clocksAt = null;
}

/** @param {Snapshot} state */
function isMyTurn(state) {
  return !state.outcome && state.you !== null && indexOf(state.you) === (state.turn + 1) % 2;
}

/** @param {Snapshot} state */
function status(state) {
  const names = state.seats.map((seat) => seat.name);
  if (state.outcome) return result(names, state.outcome, state.you);
  return isMyTurn(state) ? "Your turn" : `${isolated(names[(state.turn + 1) % 2])} to move`;
}

/** @param {Snapshot} state */
function latestMove(state) {
  const move = state.recent.at(-1);
  if (!move) return state.you && isMyTurn(state) ? "Choose what to take." : "";
  const mover = state.turn % 2;
  const name = state.you && indexOf(state.you) === mover ? "You" : isolated(state.seats[mover].name);
  return `${name} took ${taking(state.rules.game, move, state.piles)}.`;
}

/** @param {Snapshot} state */
function detail(state) {
  if (!state.you) return latestMove(state);
  const [me, opponent] = [state.seats[indexOf(state.you)], state.seats[1 - indexOf(state.you)]];
  const name = isolated(opponent.name);
  if (opponent.presence === "Left") return `${name} has left.`;
  if (opponent.presence === "Overdue") return `${name} has not come back. Claim the win, or keep waiting.`;
  if (opponent.presence !== "Here") return `${name} has lost the connection, and has a little while to come back.`;
  if (opponent.wants_rematch) return `${name} would like a rematch.`;
  return me.wants_rematch && !state.level ? `Waiting for ${name} to agree to a rematch…` : latestMove(state);
}

function draw() {
  if (!game) return;
  const { rules, start, piles, you, outcome } = game;
  const opponent = you && game.seats[1 - indexOf(you)];
  const playing = you !== null && !outcome;
  get("status").textContent = status(game);
  get("latest").textContent = detail(game);
  get("game-title").textContent = rules.game;
  get("rules").textContent = rules.summary;
  get("watch-code").textContent = game.code ? `Others can watch with the code ${game.code}.` : "";
  get("resign").textContent = resignArmed ? "Really resign?" : "Resign";
  get("leave").textContent = outcome ? "New game" : "Stop watching";
  const shown = {
    "watch-code": game.code,
    "move-form": playing,
    "chat-card": you && !game.level && chatIsOn,
    "open-review": outcome,
    coin: outcome?.coin,
    board: !outcome?.coin,
    hint: playing && game.level,
    resign: playing,
    claim: playing && opponent?.presence === "Overdue",
    rematch: you && outcome && opponent?.presence !== "Left" && !game.seats[indexOf(you)].wants_rematch,
    leave: !playing,
  };
  for (const [id, visible] of Object.entries(shown)) get(id).hidden = !visible;
  document.title = isMyTurn(game) && !game.level ? "Your turn · Nim" : "Nim";
  drawSeats(game, clocksAt);
  offer({ rules, start, piles, latest: game.recent.at(-1) ?? null, playable: isMyTurn(game) });
}
