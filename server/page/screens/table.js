// The screen of every route that leads to a seat: on the way there, and then the game.

/** @import { Screen, State } from "../core/state.js" */
/** @import { Turn } from "../parts/chooser.js" */
/** @import { Table } from "../table/game.js" */

import { button, h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { go } from "../core/step.js";
import { takesOf } from "../core/takes.js";
import { isolated, sideIndex, rulesLine, unitsOf } from "../core/words.js";
import { choosingKeys, choosingMarks } from "../parts/chooser.js";
import { hintButton, hintPanel, hintPicture } from "../parts/hint.js";
import { boardLayout } from "../parts/layout.js";
import { coachLine, moveForm } from "../parts/move-controls.js";
import { loadOffers } from "../parts/offers.js";
import { drawPicture, hasTinyPieces, isRegrouping } from "../parts/picture.js";
import { backToReview, routeToRetry } from "../review/retry.js";
import { chatPanel } from "../table/chat.js";
import { askForHint, askToConfirm, sendUntilConfirmed, isLate, offerRematch, playMove } from "../table/game-actions.js";
import { sentMove } from "../table/game-actions.js";
import { detailLine, ratingLine, statusLine } from "../table/game-words.js";
import { isMyTurn, isTogether, moverOf, opponentOf } from "../table/game.js";
import { withOccasion } from "../table/occasion.js";
import { lookUpCode, openPlace } from "../table/place-requests.js";
import { isAtPlace } from "../table/place.js";
import { drawSeats } from "../table/seats.js";
import { viewWayToSeat } from "../table/waiting.js";
import { breakButton, isClosing } from "../tournament/entry.js";
import { pairingLine } from "../tournament/pairing.js";

/** @type {[string, string]} */
const BREAK_AFTER_PAIRING = ["Break next", "No break"];

/** @type {Screen} */
export const tableScreen = {
  open: openPlace,
  load: lookUpCode,
  tick(step) {
    const { place, home, now } = step.state;
    if (place?.waiting && !place.waiting.code && home.refreshAt <= now) loadOffers(step);
  },
  view: (state) => (state.place?.table && isAtPlace(state) ? viewGame(state, state.place.table) : viewWayToSeat(state)),
};

/**
 * @param {State} state
 * @param {Table} table
 */
function viewGame(state, table) {
  const { game } = table;
  const { rules, start, piles, you, outcome } = game;
  const units = unitsOf(state.games, rules.game);
  const entry = state.place?.entry;
  const picture = hintPicture(table.hint);
  /** @type {Turn} */
  const turn = {
    position: { rules, units, start, piles, takes: takesOf(game) },
    wait: reasonToWait(state, table),
    byPile: isRegrouping(picture),
    hasTinyPieces: hasTinyPieces(picture),
    play: playMove,
  };
  const marks = choosingMarks(state, turn);
  const sent = sentMove(table);
  const marked = sent ? { pile: sent.pile ?? 0, count: sent.count } : marks.marked;
  const body = boardLayout(
    {
      above: [
        entry && pairingLine(entry, game),
        state.route.saved.retry && backToReview(state.route.saved.retry),
        drawSeats(state, table),
        h(
          "div.headline",
          { key: "headline" },
          heading(statusLine(game), { id: "status" }),
          h("p", { id: "latest" }, detailLine(state, table)),
          h("p.quiet.rules", { id: "rules" }, rulesLine(units, rules, start.length > 1)),
        ),
      ],
      board: withOccasion(
        table,
        drawPicture(state, turn.position, picture, {
          ...marks,
          marked,
          isOver: Boolean(outcome),
          latest: game.recent[game.recent.length - 1],
        }),
      ),
      controls: [
        coachLine(state, turn, tableAdvice(state, table), weightyAction(state, table)),
        h(
          "div.actions",
          { key: "actions" },
          you && !outcome ? playingActions(state, table, turn) : endActions(state, table),
        ),
      ],
      side: [
        h(
          "section.card.roomy",
          { key: "about" },
          heading(rules.game),
          h("p", null, rules.summary),
          game.code && h("p.quiet", null, `Others can watch with the code ${isolated(game.code)}.`),
        ),
        hintPanel(state, table.hint),
        you && game.code && state.server?.chat && state.lesson?.switches.chat !== false && chatPanel(state, table),
      ],
    },
    { class: entry && "paired" },
  );
  return { title: statusLine(game), fills: true, body, keys: choosingKeys(turn) };
}

/**
 * @param {State} state
 * @param {Table} table
 */
function reasonToWait({ now }, { game, sent, confirming, isPlayedOut, opensAt }) {
  if (game.outcome || isPlayedOut) return "The game is over.";
  if (!game.you) return "You are watching this game.";
  if (now < opensAt) return "The game has only just begun.";
  if (confirming) return "First answer the question.";
  return isMyTurn(game) ? (sent ? "Your move is on its way." : "") : "Wait for your turn.";
}

/**
 * @param {State} state
 * @param {Table} table
 */
function tableAdvice(state, table) {
  const { game, confirming } = table;
  const giveUp = isTogether(game) ? `Does ${isolated(game.seats[moverOf(game)].name)} give up?` : "Really give up?";
  if (confirming) return confirming === "resign" ? giveUp : "With a hint, a win earns no coin.";
  if (table.sent && isLate(state, table)) return "Not confirmed yet. It is sent again by itself.";
  const paysCoins = game.level && state.games.find((info) => info.game === game.rules.game)?.coin;
  const missedCoin = paysCoins && game.outcome?.winner === game.you && !game.outcome.coin;
  return missedCoin ? "No coin: that takes its own rules and level, and no hint." : ratingLine(table);
}

/**
 * What ends the game or costs a coin has a place of its own, and wakes a moment after it is asked for.
 * @param {State} state
 * @param {Table} table
 */
function weightyAction(state, { game, confirming, readyAt }) {
  const isReady = readyAt <= state.now;
  if (confirming === "resign")
    return button("Yes, resign", isReady ? (step) => sendUntilConfirmed(step, { Resign: { game: game.game } }) : null, {
      class: "grave",
    });
  if (confirming === "hint") return button("Show the hint", isReady ? askForHint : null);
  return (
    !game.outcome &&
    opponentOf(game)?.presence === "Overdue" &&
    button("Claim the win", (step) => sendUntilConfirmed(step, { Claim: { game: game.game } }))
  );
}

/**
 * @param {State} state
 * @param {Table} table
 * @param {Turn} turn
 */
function playingActions(state, { game, confirming, coin, hint, sent }, turn) {
  if (confirming)
    return button("Keep playing", (step) => askToConfirm(step, null), {
      id: "keep-playing",
      class: "primary",
      "aria-describedby": "coach",
    });
  return [
    // At one device it is for whoever is to move, which a move on its way would change.
    button("Resign", isTogether(game) && sent ? null : (step) => askToConfirm(step, "resign")),
    game.level &&
      hintButton(
        state,
        hint,
        turn.wait || !state.online ? null : coin ? (step) => askToConfirm(step, "hint") : askForHint,
      ),
    state.place?.entry && breakButton(state, state.place.entry, BREAK_AFTER_PAIRING),
    moveForm(state, turn),
  ];
}

/**
 * They wake a moment after the result, and Review is where Take was, so that a tap meant for the game does not hide it.
 * @param {State} state
 * @param {Table} table
 */
function endActions(state, { game, readyAt }) {
  const entry = state.place?.entry;
  const { from, retry } = state.route.saved;
  if (entry)
    return [h("p", { id: "next" }, entry.next), !isClosing(entry) && breakButton(state, entry, BREAK_AFTER_PAIRING)];
  if (!game.outcome || from) return link("Stop watching", from ?? routeTo("home"), { class: "button" });
  const isReady = readyAt <= state.now;
  const opponent = opponentOf(game);
  const canOffer =
    isReady &&
    state.online &&
    opponent?.presence === "Here" &&
    game.you &&
    !game.seats[sideIndex(game.you)].wants_rematch;
  const home = routeTo("home", { query: game.code ? {} : (state.place?.route.query ?? {}) });
  /** @type {(label: string, route: ReturnType<typeof routeTo>) => ReturnType<typeof h>} */
  const onward = (label, route) =>
    isReady ? link(label, route, { class: "button", key: label }) : button(label, null);
  return [
    !state.server?.one_room && onward("New game", home),
    retry &&
      button("Try it again", isReady ? (step) => go(step, routeToRetry(retry), "replace") : null, { class: "primary" }),
    !retry &&
      opponent &&
      opponent.presence !== "Left" &&
      button(opponent.wants_rematch ? "Accept rematch" : "Rematch", canOffer ? offerRematch : null, {
        class: "primary",
        key: "rematch",
      }),
    onward("Review", routeTo("review", { id: game.game })),
  ];
}
