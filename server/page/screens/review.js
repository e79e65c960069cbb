// A finished game, move by move, with its mistakes explained.

/** @import { Review, Summary } from "../protocol.js" */
/** @import { Act, Screen, State, Step } from "../core/state.js" */

import { button, h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { allowRepeat, go, readdress, speak } from "../core/step.js";
import { takesOf } from "../core/takes.js";
import { isolated, sideIndex, positionInWords, resultInWords, rulesLine, taking, unitsOf } from "../core/words.js";
import { areHintsOff } from "../parts/hint.js";
import { homeButton, middleCard, boardLayout } from "../parts/layout.js";
import { keysLine } from "../parts/move-controls.js";
import { drawPicture } from "../parts/picture.js";
import { loadReview } from "../review/loading.js";
import { retryOf, routeToRetry } from "../review/retry.js";
import { offerRematch } from "../table/game-actions.js";
import { opponentOf } from "../table/game.js";

/** How many moves are listed on either side of the chosen one. */
const MOVES_AROUND = 50;

/** @type {Screen} */
export const reviewScreen = {
  load: (step) => loadReview(step, step.state.route.id),
  view(state) {
    const { review, route } = state;
    const { game, summary, problem } = review?.id === route.id ? review : { game: null, summary: null, problem: "" };
    if (areHintsOff(state) || (problem && review?.isWithheld))
      return middleCard(
        "Reviews are off for now",
        h(
          "p",
          null,
          "A review shows the winning moves, and your teacher has turned hints off. Your game is kept for later.",
        ),
        wayOn(state),
      );
    if (problem) return middleCard("There is no such game", h("p", null, problem), homeButton());
    const turn = game && summary && chosenTurn(state, game, summary);
    if (!turn)
      return middleCard(
        "Review",
        h("p", null, state.online ? "Fetching the game…" : "Waiting for the server…"),
        homeButton(),
      );
    return viewReview(state, game, summary, turn);
  },
};

/**
 * The turns on which the viewer went wrong; for someone who did not play, those of both players.
 * @param {Review} game
 * @param {Summary} summary
 */
function ownMistakes({ moves }, { you, mistakes }) {
  const played = moves.flatMap(({ better }, index) => (better ? [index + 1] : []));
  const unplayed = mistakes.flatMap(([turn]) => (turn === moves.length + 1 ? [turn] : []));
  return [...played, ...unplayed].filter((turn) => !you || (turn - 1) % 2 === sideIndex(you));
}

/**
 * The turn in the address, or else the mistake that the headline names, which the summary has first.
 * One past the last move is the end. It is null until enough pages have come to tell.
 * @param {State} state
 * @param {Review} game
 * @param {Summary} summary
 */
function chosenTurn({ route }, game, summary) {
  const asked = Math.floor(Number(route.query.move));
  const turn = asked >= 1 ? asked : (summary.mistakes[0]?.[0] ?? 1);
  return turn <= game.moves.length ? turn : game.next === null ? game.moves.length + 1 : null;
}

/**
 * The server's sentence, with the players' names set apart in it.
 * @param {string} sentence
 * @param {string[]} names
 */
function withNamesIsolated(sentence, names) {
  /** @type {(text: string, name: string) => string} */
  const isolate = (text, name) =>
    [" ", "."].reduce((all, after) => all.split(` ${name}${after}`).join(` ${isolated(name)}${after}`), text);
  return [...names]
    .sort((a, b) => b.length - a.length)
    .reduce(isolate, ` ${sentence}`)
    .slice(1);
}

/**
 * @param {State} state
 * @param {Review} game
 * @param {Summary} summary
 * @param {number} turn
 */
function viewReview(state, game, summary, turn) {
  const { entry, rules, start, moves } = game;
  const units = unitsOf(state.games, rules.game);
  const end = moves.length + Number(game.next === null);
  /** @param {number} at */
  const pilesBefore = (at) =>
    moves
      .slice(0, at - 1)
      .reduce((piles, { play }) => Object.assign(piles, { [play.pile]: piles[play.pile] - play.count }), [...start]);
  /** @param {number} at */
  const adviceAt = (at) => summary.mistakes.find(([mistake]) => mistake === at)?.[1];
  /** @param {number} at */
  const describe = (at) => {
    const mover = (at + 1) % 2;
    const name = summary.you && sideIndex(summary.you) === mover ? "You" : isolated(entry.players[mover]);
    if (at > moves.length) return adviceAt(at) ? `${at}. ${name} did not move` : "The end";
    return `${at}. ${name} took ${taking(units, moves[at - 1].play, start)}`;
  };
  /** @param {number} at */
  const verdict = (at) =>
    moves[at - 1]?.better
      ? `That gave the win away. Better: ${moves[at - 1].better?.[1]}.`
      : at > moves.length && adviceAt(at)
        ? `There was a way to win. ${adviceAt(at)?.answer}`
        : "";
  /** @type {(at: number) => Act} */
  const show = (at) => (step) => {
    allowRepeat(step);
    if (at < 1 || at > end) return;
    readdress(step, { ...step.state.route, query: { move: String(at) } });
    speak(step, `${positionInWords(units, pilesBefore(at))}. ${describe(at)}. ${verdict(at)}`);
  };
  const mistakes = ownMistakes(game, summary);
  const nextMistake = mistakes.find((at) => at > turn) ?? mistakes.find((at) => at < turn);
  const first = Math.max(turn - MOVES_AROUND, 1);
  const listed = Array.from({ length: Math.min(turn + MOVES_AROUND, end) - first + 1 }, (_, index) => first + index);
  const opponent = state.place?.table?.game.game === entry.id ? opponentOf(state.place.table.game) : null;
  const offer = opponent?.wants_rematch && opponent;
  const advice = adviceAt(turn);
  const isUnplayed = turn > moves.length;
  const better = isUnplayed || state.route.query.show === "better" ? advice : undefined;
  /** @param {Step} step */
  const toggleBetter = (step) => {
    readdress(step, { ...step.state.route, query: { move: String(turn), show: better ? "" : "better" } });
    speak(
      step,
      !better && advice
        ? `${advice.caption} ${advice.picture.described} ${advice.answer} ${advice.why}`
        : describe(turn),
    );
  };
  const position = { rules, units, start, piles: pilesBefore(turn), takes: takesOf(game, turn - 1) };
  /** @param {Step} step */
  const retry = (step) => go(step, routeToRetry(retryOf(position, { ...state.route, query: { move: String(turn) } })));
  const offered = [
    advice && !isUnplayed && button(better ? "As played" : "Show me", toggleBetter, { key: "toggle" }),
    verdict(turn) && !state.server?.one_room && button("Try it again", retry),
  ];
  const title = resultInWords(entry.players, entry.outcome, summary.you);

  const body = boardLayout(
    {
      above: h(
        "div.headline",
        null,
        heading(title, { id: "status" }),
        h(
          "p",
          { id: "why" },
          withNamesIsolated(summary.why, entry.players),
          offer && h("b", null, ` ${isolated(offer.name)} would like a rematch.`),
        ),
        h("p.quiet.rules", null, rulesLine(units, rules, start.length > 1)),
      ),
      board: drawPicture(state, position, advice?.picture, {
        marked: better?.moves[0] ?? moves[turn - 1]?.play,
      }),
      controls: [
        h(
          "div.comment",
          { class: verdict(turn) && !better && "mistake" },
          h(
            "p.scrolls",
            { id: "comment", tabindex: 0 },
            h("b", null, better ? (isUnplayed ? verdict(turn) : better.answer) : describe(turn)),
            " ",
            better ? `${better.caption} ${better.why}` : verdict(turn),
          ),
          offered.some(Boolean) && h("div.second-looks", { key: "second looks" }, offered),
        ),
        h(
          "div.actions.steps",
          { key: "steps" },
          button("‹", show(turn - 1), { "aria-label": "Previous move", "aria-disabled": String(turn <= 1) }),
          button("›", show(turn + 1), { "aria-label": "Next move", "aria-disabled": String(turn >= end) }),
          button("Next mistake", show(nextMistake ?? 0), { "aria-disabled": String(!nextMistake) }),
          wayOn(state),
        ),
        keysLine(["← →", "step through the moves"]),
      ],
      side: h(
        "ol.moves.card",
        { id: "review-moves", "aria-label": "Moves" },
        listed.map((at) =>
          h(
            "li",
            { key: at, reveal: at === turn },
            button(describe(at), show(at), { class: verdict(at) && "mistake", "aria-current": String(at === turn) }),
          ),
        ),
      ),
    },
    { class: "reviewing", onswipe: (step, direction) => show(turn + (direction === "left" ? 1 : -1))(step, "") },
  );
  return {
    title: "Review",
    fills: true,
    body,
    keys: { ArrowLeft: show(turn - 1), ArrowRight: show(turn + 1), Home: show(1), End: show(end) },
  };
}

/**
 * Back to the table if the player still sits there, where a rematch may be on offer.
 * @param {State} state
 */
function wayOn({ place, route }) {
  if (place?.table?.game.game !== route.id)
    return link("Done", route.saved.from ?? routeTo("home"), { class: "button" });
  const opponent = opponentOf(place.table.game);
  return opponent?.wants_rematch
    ? button("Rematch", offerRematch, { class: "primary", "aria-label": "Accept rematch" })
    : link("Done", place.route, { class: "button" });
}
