// What shows on the way to a game: choosing its start, waiting for an opponent, or why there is no seat.

/** @import { Saved } from "../core/routes.js" */
/** @import { State, Step, View } from "../core/state.js" */
/** @import { Place } from "./place.js" */

import { button, h, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { go } from "../core/step.js";
import { pileRulesOf } from "../core/takes.js";
import { withCommas, isolated, termsOf, unitsOf } from "../core/words.js";
import { drawInvitation } from "../parts/invitation.js";
import { homeButton, middleCard, viewClosedRoom } from "../parts/layout.js";
import { offerRow } from "../parts/offers.js";
import { viewLeaving } from "./leaving.js";
import { askForPlace } from "./place-requests.js";
import { isAtPlace, remember } from "./place.js";
import { cancelPlace } from "./whereabouts.js";

/**
 * The screen of a place that has no game yet.
 * @param {State} state
 * @returns {View}
 */
export function viewWayToSeat(state) {
  const { place } = state;
  if (state.hostHasLeft && !state.online) return viewClosedRoom(state);
  if (place && !isAtPlace(state)) return viewLeaving(state, place);
  if (place?.stop) return viewStop(place, place.stop);
  if (place?.start && place.asked) return viewStart(state, place.start, place.asked);
  // A seat that is only being fetched again must not be given up by someone who tires of waiting.
  if (!place?.waiting)
    return middleCard("One moment…", place?.route.saved.seated ? homeButton() : button("Cancel", cancelPlace));
  const { token, code, rules } = place.waiting;
  const piles = place.piles ?? place.asked?.setup.piles ?? null;
  const words =
    place.asked || piles ? termsOf(state.games, rules, piles, pileRulesOf(place.asked ?? {})) : rules.summary;
  const terms = h("p.quiet", null, `${rules.game}. ${words}`);
  if (!token) return middleCard("Waiting for the second player…", terms, button("Stop watching", cancelPlace));
  if (code)
    return middleCard(
      "Your room is open",
      drawInvitation(code, place.invitation, "A friend", state),
      terms,
      button("Close the room", cancelPlace),
    );
  const others = state.home.offers.filter(({ seeker }) => seeker.name !== state.name);
  const { accepting } = place.route.saved;
  return middleCard(
    "Looking for an opponent…",
    accepting && h("p", null, `${isolated(accepting)} is no longer waiting, so now you wait for the same game.`),
    terms,
    others.length > 0 &&
      h(
        "ul.rows",
        null,
        others.map((offer) => offerRow(state, offer, "replace")),
      ),
    button("Cancel", cancelPlace),
  );
}

/**
 * @param {State} state
 * @param {NonNullable<Place["start"]>} start
 * @param {NonNullable<Place["asked"]>} asked
 */
function viewStart(state, start, { rules }) {
  const info = state.games.find((each) => each.game === rules.game);
  const range = `From ${withCommas(info?.smallest[0] ?? 1)} to ${withCommas(info?.largest[0] ?? 1)}.`;
  /** @param {Step} step */
  const begin = (step) => {
    const { place } = step.state;
    const piles = start.typed.normalize("NFKC").replace(/\s|,(?=\d{3}$)/g, "");
    if (!place?.start) return;
    place.start.problem = /^\d+$/.test(piles) ? "" : "Type one whole number.";
    if (place.start.problem) return;
    remember(step, place, {}, { query: { ...place.route.query, piles } });
    askForPlace(step);
  };
  const question = `How many ${unitsOf(state.games, rules.game).pieces} would you like to start with?`;
  return middleCard(
    question,
    h(
      "p",
      { id: "start-range", class: start.problem && "complaint", role: "status" },
      `${start.problem} ${range}`.trim(),
    ),
    h(
      "form.inline",
      { onsubmit: begin },
      h("input", {
        id: "start-size",
        type: "text",
        inputmode: "numeric",
        maxlength: 9,
        autocomplete: "off",
        value: start.typed,
        "aria-label": question,
        "aria-describedby": "start-range",
        oninput: (step, typed) => Object.assign(step.state.place?.start ?? {}, { typed }),
      }),
      h("button.primary", null, "Start"),
      button("Cancel", cancelPlace),
    ),
  );
}

/**
 * @param {Place} place
 * @param {NonNullable<Place["stop"]>} stop
 */
function viewStop({ route }, { why, text, seat }) {
  /** @type {(saved: Saved) => (step: Step) => void} */
  const retry = (saved) => (step) => go(step, { ...route, saved }, "replace");
  const ways = {
    Elsewhere: [
      button("Go on here", retry(seat ? { token: seat.token, seated: true } : route.saved), { class: "primary" }),
      seat?.opponent === null && button("Play against yourself", retry({ againstSelf: true })),
    ],
    RoomFull: button("Watch the game", (step) => go(step, routeTo("watch", { id: route.id }), "replace"), {
      class: "primary",
    }),
    BadRules: link("Change the rules", routeTo("home", { query: route.query }), { class: "button" }),
    NameNeeded: link("Change the names", routeTo("home", { query: route.query }), { class: "button" }),
    CalledOff:
      route.saved.isMatch &&
      link("Find another match", routeTo("match", { query: route.saved.rules ?? {} }), { class: "button primary" }),
    StoreFailing: button("Try again", retry(route.saved)),
  };
  const titles = {
    Elsewhere: "Open in another window",
    AlreadyPlaying: "Open in another window",
    RoomFull: "This room is full",
    RoomFinished: "This room has closed",
    NoSuchRoom: "There is no such room",
    CalledOff: "Called off",
  };
  return middleCard(
    Reflect.get(titles, why) ?? "That game cannot start",
    h("p", null, text),
    h(
      "div.buttons",
      null,
      route.saved.retry && why === "BadRules"
        ? link("Back to the review", route.saved.retry.review, { class: "button" })
        : Reflect.get(ways, why),
      route.saved.from ? link("The tournament", route.saved.from, { class: "button" }) : homeButton(),
    ),
  );
}
