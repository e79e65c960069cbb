// Asking the server for the place that an address names.

/** @import { CodeKind, Refusal, Reply, RoomState } from "../protocol.js" */
/** @import { Opened } from "../core/messages.js" */
/** @import { Step } from "../core/state.js" */
/** @import { Place } from "./place.js" */

import { routeTo } from "../core/routes.js";
import { ask, go, notifyToo, readdress, send } from "../core/step.js";
import { pileRulesOf } from "../core/takes.js";
import { rulesRequest } from "../parts/typed-rules.js";
import { askToEnter, isEntry, routeToTournament } from "../tournament/entry.js";
import { isAtPlace, remember, stopAt, whileAt } from "./place.js";
import { togetherRequest } from "./together.js";
import { forgetPlace, takePlace } from "./whereabouts.js";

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
  const route = { ...state.route, saved: { token, ...state.route.saved } };
  readdress(step, route);
  const place = takePlace(step, route);
  if (/^(join|watch)$/.test(route.screen) && !/^[A-Z]{5}$/.test(route.id) && (route.id || route.screen === "join")) {
    stopAt(step, place, { why: "NoSuchRoom", text: "That link has no code in it: a code is five letters." });
  }
  askForPlace(step);
}

/**
 * A code that is a class's or a tournament's takes no seat, so it need not cost the place that is kept.
 * @param {Step} step
 */
export function lookUpCode(step) {
  const { place, route } = step.state;
  if (!place || isAtPlace(step.state) || route.screen !== "join" || !/^[A-Z]{5}$/.test(route.id)) return;
  ask(step, { Code: { code: route.id } }, (next, reply) => {
    if (reply.kind === "Code" && next.state.route.id === route.id) goToCode(next, route.id, reply.body);
  });
}

/**
 * @param {Step} step
 * @param {string} id
 * @param {CodeKind} kind
 */
function goToCode(step, id, kind) {
  if (kind === "Class") go(step, routeTo("class", { id, part: "join" }), "replace");
  if (kind === "Tournament") go(step, routeToTournament(id), "replace");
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
    saved: { token = "", seated, againstSelf, retry },
  } = place.route;
  place.settled = false;
  if (isEntry(place)) askToEnter(step, place);
  else if (screen === "watch") askToWatch(step, id);
  else if (seated) send(step, { Resume: { token } });
  else if (retry) send(step, { PlayFrom: { token, setup: retry.setup } }, retry.pileRules);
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
  if (reply.kind === "Join") goToCode(step, place.route.id, reply.body.kind);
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
    query,
    saved: { token = "" },
  } = place.route;
  const { setup, level } = (place.asked = reply.body);
  const pileRules = pileRulesOf(reply.body);
  if (screen === "play") send(step, { Play: { token, setup, level, seed: null, bot: false } }, pileRules);
  else if (screen === "together") send(step, togetherRequest(step.state, query, token, setup), pileRules);
  else send(step, screen === "host" ? { Host: { token, setup, bot: false } } : { Match: { token, setup } }, pileRules);
}

/**
 * Takes the server's no to a request for a seat.
 * @param {Step} step
 * @param {Place} place
 * @param {Refusal} why
 * @param {string} text
 */
export function refuseSeat(step, place, why, text) {
  const { id, saved } = place.route;
  const [, ownToken] = step.state.player.notes.rooms.find(([code]) => code === id) ?? [];
  if (why === "BadRules" && place.start) {
    place.start.problem = text;
  } else if (why === "NoSuchGame" && saved.seated) {
    explainLostSeat(step, place);
  } else if (why === "RoomFinished" && ownToken && !saved.seated && place.route.screen === "join") {
    remember(step, place, { token: ownToken, seated: true });
    askForPlace(step);
  } else {
    stopAt(step, place, { why, text });
  }
}

/**
 * A guest who goes before moving may have their seat taken, and then the room is still there.
 * @param {Step} step
 * @param {Place} place
 */
function explainLostSeat(step, place) {
  const { id: code, saved } = place.route;
  const gone = "This game was called off, or is no longer kept.";
  if (!code || saved.rules) return callOff(step, place, gone);
  ask(
    step,
    { Code: { code } },
    whileAt(saved.token, (next, same, reply) => {
      if (reply.kind !== "Code") return callOff(next, same, gone);
      send(next, { FindRoom: { code } });
    }),
  );
}

/**
 * Takes the news of a room in which the player's seat is gone.
 * @param {Step} step
 * @param {Place} place
 * @param {RoomState} room
 */
export function hearOfLostRoom(step, place, room) {
  const taken = "Someone else took your seat while you were away, since you had not moved yet.";
  if (room === "Finished") callOff(step, place, "This game was called off, or went on without you.");
  else stopAt(step, place, { why: "RoomFull", text: taken });
}

/**
 * Ends a game that does not count. Whoever is left over from a match waits for the next opponent.
 * @param {Step} step
 * @param {Place} place
 * @param {string} text
 */
export function callOff(step, place, text) {
  const { rules = {}, isMatch } = place.route.saved;
  if (place.entry && place.table?.game.outcome)
    return notifyToo(step, "The second game of this pairing is called off.");
  if (place.entry) {
    place.table = null;
    return notifyToo(step, text);
  }
  if (!isMatch || (place.table?.game.turn ?? 1) !== 1 || !isAtPlace(step.state))
    return stopAt(step, place, { why: "CalledOff", text });
  notifyToo(
    step,
    place.table && place.settled
      ? "Your opponent left before the first move, so that game does not count."
      : "That game was called off while you were away, and does not count.",
  );
  forgetPlace(step);
  go(step, routeTo("match", { query: rules }), "replace");
}
