// Asking the server for the place that an address names.

/** @import { Refusal, Reply } from "../protocol.js" */
/** @import { Opened } from "../core/messages.js" */
/** @import { Step } from "../core/state.js" */
/** @import { Place } from "./place.js" */

import { routeTo } from "../core/routes.js";
import { ask, go, notify, readdress, send } from "../core/step.js";
import { rulesRequest } from "../parts/new-game.js";
import { askToEnter, isEntry, routeToTournament } from "../tournament/entry.js";
import { isAtPlace, placeAt, stopAt, whileAt } from "./place.js";

/**
 * Takes the place that the address names, unless the player still has it.
 * @param {Step} step
 */
export function openPlace(step) {
  const { state } = step;
  if (state.place) {
    const { route: kept, table } = state.place;
    if (isAtPlace(state)) readdress(step, kept);
    else if (isEntry(state.place) && [kept.id, table?.game.code].includes(state.route.id)) go(step, kept, "replace");
    return;
  }
  const token = state.route.screen === "tournament" ? undefined : step.token;
  const route = { ...state.route, saved: { token, ...state.route.saved, leaving: undefined, behind: undefined } };
  readdress(step, route);
  state.place = placeAt(route);
  if (/^(join|watch)$/.test(route.screen) && !/^[A-Z]{5}$/.test(route.id) && (route.id || route.screen === "join")) {
    stopAt(step, state.place, { why: "NoSuchRoom", text: "That link has no code in it: a code is five letters." });
  }
  askForPlace(step);
}

/**
 * Asks the server for the place, on this connection.
 * @param {Step} step
 */
export function askForPlace(step) {
  const { place } = step.state;
  if (!place || place.stop) return;
  const {
    screen,
    id,
    query,
    saved: { token = "", seated, againstSelf },
  } = place.route;
  place.settled = false;
  if (isEntry(place)) askToEnter(step, place);
  else if (screen === "watch") askToWatch(step, id);
  else if (seated) send(step, { Resume: { token } });
  else if (screen === "join" && againstSelf) send(step, { Join: { token, code: id } });
  else if (screen === "join") ask(step, { Join: { token, code: id } }, whileAt(token, afterJoining));
  else ask(step, rulesRequest(query), whileAt(token, askForGame));
}

/**
 * @param {Step} step
 * @param {string} code
 */
function askToWatch(step, code) {
  if (code)
    ask(
      step,
      { Code: { code } },
      (next, reply) =>
        reply.kind === "Code" &&
        reply.body === "Tournament" &&
        next.state.route.id === code &&
        go(next, routeToTournament(code), "replace"),
    );
  send(step, { Watch: { code: code || null } });
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Opened<Reply>} reply
 */
function afterJoining(step, place, reply) {
  if (reply.kind === "Refused") refuseSeat(step, place, reply.body.reason, reply.body.text);
  if (reply.kind === "Join" && reply.body.kind === "Class")
    go(step, routeTo("class", { id: place.route.id, part: "join" }), "replace");
  if (reply.kind === "Join" && reply.body.kind === "Tournament") go(step, routeToTournament(place.route.id), "replace");
  if (reply.kind === "Join" && reply.body.elsewhere)
    stopAt(step, place, {
      why: "Elsewhere",
      text: "You have this room open in another window.",
      seat: reply.body.elsewhere,
    });
}

/**
 * @param {Step} step
 * @param {Place} place
 * @param {Opened<Reply>} reply
 */
function askForGame(step, place, reply) {
  if (reply.kind === "Refused") return refuseSeat(step, place, reply.body.reason, reply.body.text);
  if (reply.kind !== "Rules") return;
  const {
    screen,
    saved: { token = "" },
  } = place.route;
  const { setup, level } = (place.asked = reply.body);
  if (screen === "play") send(step, { Play: { token, setup, level, seed: null, bot: false } });
  else send(step, screen === "host" ? { Host: { token, setup, bot: false } } : { Match: { token, setup } });
}

/**
 * Takes the server's no to a request for a seat.
 * @param {Step} step
 * @param {Place} place
 * @param {Refusal} why
 * @param {string} text
 */
export function refuseSeat(step, place, why, text) {
  if (why === "BadRules" && place.start) place.start.problem = text;
  else if (why === "NoSuchGame" && place.route.saved.seated)
    callOff(step, place, "This game was called off, or is no longer kept.");
  else stopAt(step, place, { why, text });
}

/**
 * Ends a game that does not count. Whoever is left over from a match waits for the next opponent.
 * @param {Step} step
 * @param {Place} place
 * @param {string} text
 */
export function callOff(step, place, text) {
  const { rules = {}, isMatch } = place.route.saved;
  if (place.entry) {
    place.table = null;
    return notify(step, text);
  }
  if (!isMatch || place.table?.game.turn !== 1 || !isAtPlace(step.state))
    return stopAt(step, place, { why: "CalledOff", text });
  notify(step, "Your opponent left before the first move, so that game does not count.");
  step.state.place = null;
  go(step, routeTo("match", { query: rules }), "replace");
}
