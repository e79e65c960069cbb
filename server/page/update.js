// The one pure function that changes the page's state, and the one that says what the state looks like.

/** @import { ServerInfo, ServerMessage } from "./protocol.js" */
/** @import { Shape } from "./core/nodes.js" */
/** @import { Player } from "./core/player.js" */
/** @import { Route, ScreenName } from "./core/routes.js" */
/** @import { Happening, Screen, State, Step, View } from "./core/state.js" */

import { directionStrip, followDirection, hearLesson, noteGoingBack, viewLesson } from "./class/lesson.js";
import { opened } from "./core/messages.js";
import { elementsOf, unmarked } from "./core/nodes.js";
import { dropPlayer, isAnothers, withoutPlayer } from "./core/player.js";
import { pathOf } from "./core/routes.js";
import { copyOf, frozen, noForms } from "./core/state.js";
import { ask, focusOn, giveUpOnLink, go, notify, readdress, send } from "./core/step.js";
import { withTakes } from "./core/takes.js";
import { isolated } from "./core/words.js";
import { frame } from "./parts/frame.js";
import { accountScreen, playerStrip } from "./screens/account.js";
import { courseScreen } from "./screens/course.js";
import { gamesScreen } from "./screens/games.js";
import { homeScreen } from "./screens/home.js";
import { joinClassScreen } from "./screens/join-class.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { notFoundScreen } from "./screens/not-found.js";
import { organisingScreen } from "./screens/organising.js";
import { practiceScreen } from "./screens/practice.js";
import { privacyScreen } from "./screens/privacy.js";
import { projectorScreen } from "./screens/projector.js";
import { reviewScreen } from "./screens/review.js";
import { slipsScreen } from "./screens/slips.js";
import { tableScreen } from "./screens/table.js";
import { classesScreen, teacherScreen } from "./screens/teaching.js";
import { tournamentScreen } from "./screens/tournament.js";
import { chargeClock, isMyTurn, isTogether } from "./table/game.js";
import { loadSeats } from "./table/own-seats.js";
import { hearAtPlace, losePlace, tickAtPlace } from "./table/place-news.js";
import { askForPlace } from "./table/place-requests.js";
import { isAwaited } from "./table/place.js";
import { wayBack } from "./table/way-back.js";
import { forgetPlace, keepOrLeavePlace, placeToKeep, reviewPlace, takePlace } from "./table/whereabouts.js";

/** A second press on one spot within this time is half of a double tap. A child's is slow. */
const DOUBLE_MILLIS = 800;

/** @type {Record<ScreenName, Screen>} */
const SCREENS = {
  home: homeScreen,
  play: tableScreen,
  match: tableScreen,
  host: tableScreen,
  together: tableScreen,
  join: tableScreen,
  watch: tableScreen,
  review: reviewScreen,
  learn: courseScreen,
  puzzles: practiceScreen,
  games: gamesScreen,
  leaderboard: leaderboardScreen,
  class: classesScreen,
  tournament: organisingScreen,
  "sign-in": accountScreen,
  privacy: privacyScreen,
  notFound: notFoundScreen,
};

/** @type {Record<string, Screen>} By what follows the code. */
const CLASS_SCREENS = { "": teacherScreen, join: joinClassScreen, screen: projectorScreen, slips: slipsScreen };

/**
 * The state after `happening`, its view, and what the shell must do about it. `before` is not changed.
 * @param {State} before
 * @param {Happening} happening
 * @param {{now: number, date: number, token: string, secret: string}} world The time, and fresh random digits.
 */
export function update(before, happening, { now, date, token, secret }) {
  /** @type {Step} */
  const step = { state: copyOf(before), effects: [], token, secret, next: null };
  chargeClock(step.state, now - before.now);
  Object.assign(step.state, { now, date });
  react(step, happening);
  if (!step.state.online) step.state.finishChange?.(step);
  do {
    while (step.next) arrive(step, step.next);
    followDirection(step);
    if (!step.next) reviewPlace(step);
  } while (step.next);
  const place = placeToKeep(step.state);
  if ("up" in happening || "gone" in happening || JSON.stringify(place) !== JSON.stringify(placeToKeep(before)))
    step.effects.push({ place: place && signed(step.state, place) });
  const view = viewPage(step.state);
  for (const { props } of elementsOf(view.body)) props.onshown?.(step, "");
  const effects = step.effects.map((effect) => ("address" in effect ? signed(step.state, effect) : effect));
  return { state: step.state, view, effects };
}

/**
 * Marks what outlasts the page as the present player's, so that the next one is not led there.
 * @template {Pick<Route, "saved">} T
 * @param {State} state
 * @param {T} entry
 */
function signed({ player: { tag } }, entry) {
  return tag ? { ...entry, saved: { ...entry.saved, by: tag } } : entry;
}

/**
 * What the whole page shows.
 * @param {State} state
 * @returns {View & {body: Shape}}
 */
export function viewPage(state) {
  const lesson = viewLesson(state);
  const view = lesson ?? screenOf(state.route).view(state);
  const game = state.place?.table?.game;
  const title = !lesson && game && isMyTurn(game) && !isTogether(game) ? "● Your turn" : view.title;
  const strips = [playerStrip(state, view), directionStrip(state), !lesson && wayBack(state)];
  return {
    ...view,
    title: title ? `${unmarked(title)} · Nim` : "Nim",
    body: frame(state, view, state.route.part !== "screen" && strips),
  };
}

/** @param {Route} route */
function screenOf({ screen, id, part }) {
  if (screen === "class" && id) return CLASS_SCREENS[part];
  if (screen === "tournament" && id) return tournamentScreen;
  return screen === "learn" && id ? practiceScreen : SCREENS[screen];
}

/**
 * @param {Step} step
 * @param {Happening} happening
 */
function react(step, happening) {
  const { state } = step;
  if ("press" in happening) {
    // The second half of a double tap was not aimed at whatever the first half has brought up.
    if (happening.again && state.now - state.finalPressAt < DOUBLE_MILLIS) return;
    state.finalPressAt = state.now;
    state.byTouch = happening.byTouch;
    happening.press(step, "");
  } else if ("act" in happening) {
    happening.act(step, happening.value);
  } else if ("message" in happening) {
    const message = frozen(withTakes(happening.message, state.takesAhead));
    state.takesAhead = null;
    hear(step, message);
  } else if ("visit" in happening) {
    state.linkedCodes = happening.signIn ? [happening.signIn] : [];
    visit(step, happening.visit, happening.kept);
  } else if ("gone" in happening) {
    dropPlayer(step, happening.gone, happening.toGuest);
  } else if ("up" in happening) {
    if (state.server && state.server.id !== happening.up.id)
      notify(step, "This is not the server that was here before, so it has none of your games.");
    takePlayer(step, happening.player);
    linkIsUp(step, happening.up);
  } else if ("down" in happening) {
    state.online = false;
    if (happening.reason === "SeatTaken") losePlace(step);
    else state.trouble = happening.down;
    if (happening.reason === "ShuttingDown" && state.server?.one_room && !(state.place && isAwaited(state.place)))
      state.hostHasLeft = true;
  } else {
    if (state.notice && state.notice.until <= state.now) state.notice = null;
    state.isHidden = happening.hidden;
    giveUpOnLink(step, state.vote?.at, false);
    tickAtPlace(step);
    if (state.online && !happening.hidden) screenOf(state.route).tick?.(step);
  }
}

/**
 * @param {Step} step
 * @param {Route} route
 * @param {Route | null | undefined} kept The tab's place, when the page has just been loaded.
 */
function visit(step, { saved: { behind, ...saved }, ...address }, kept) {
  const route = { ...address, saved };
  const seat = kept === null ? behind : kept;
  if (seat) takePlace(step, seat);
  if (isAnothers(step.state, route)) go(step, withoutPlayer(route), "replace");
  else step.next = { route, history: behind ? "replace" : "keep" };
}

/**
 * Learns who the browser is, which the page does not know until it has reached its server.
 * @param {Step} step
 * @param {Player} player
 */
function takePlayer(step, player) {
  const { state } = step;
  const { route, place } = state;
  // Each tab follows a direction for itself.
  const followed = state.player.notes.followed ?? player.notes.followed;
  state.player = { ...player, notes: { ...player.notes, followed } };
  if (isAnothers(state, route) || (place && isAnothers(state, place.route))) {
    if (place && isAnothers(state, place.route)) forgetPlace(step);
    go(step, isAnothers(state, route) ? withoutPlayer(route) : route, "replace");
  } else if (Object.keys(route.saved).length > 0) {
    readdress(step, route);
  }
}

/**
 * @param {Step} step
 * @param {ServerInfo} server
 */
function linkIsUp(step, server) {
  const { state } = step;
  Object.assign(state, { server, online: true, paused: false, hostHasLeft: false, trouble: "", asked: {} });
  state.takesAhead = null;
  state.forms.sending = "";
  state.bundles.busyUntil = 0;
  if (state.vote) state.vote.at = 0;
  if (state.overview) Object.assign(state.overview, { askedAt: 0, dueAt: 0, mistakes: null });
  ask(step, "Games", (next, reply) => reply.kind === "Games" && (next.state.games = reply.body));
  askForPlace(step);
  if (step.next) return;
  if (state.route.screen !== "home") loadSeats(step);
  screenOf(state.route).load?.(step);
}

/**
 * @param {Step} step
 * @param {ServerMessage} sent
 */
function hear(step, sent) {
  const { state } = step;
  const message = opened(sent);
  if (message.kind === "Reply") {
    const asked = state.asked[message.body.id];
    delete state.asked[message.body.id];
    asked?.(step, opened(message.body.reply));
  } else if (message.kind === "Takes") {
    state.takesAhead = message.body;
  } else if (message.kind === "Identified") {
    state.name = message.body.name ?? "";
  } else if (message.kind === "Renamed" && !message.body.side) {
    const { name } = message.body;
    // A name that was typed here has an answer of its own.
    if (state.typedName === null && name !== state.name) notify(step, `You are now called ${isolated(name)}.`);
    state.name = name;
  } else if (message.kind === "Paused") {
    state.paused = message.body.paused;
  } else if (message.kind === "Notice") {
    notify(step, message.body.text);
  } else if (message.kind === "Class") {
    hearLesson(step, message.body);
  } else if (message.kind === "Lobby") {
    state.home.lobby = message.body;
  } else {
    hearAtPlace(step, message);
  }
}

/**
 * @param {Step} step
 * @param {NonNullable<Step["next"]>} next
 */
function arrive(step, { route, history }) {
  const screen = screenOf(route);
  step.next = null;
  noteGoingBack(step, history === "keep");
  // The teacher's page goes on showing a pupil until they leave the exercise.
  if (step.state.lesson && step.state.practice && !step.state.place) send(step, "Leave");
  Object.assign(step.state, { route, practice: null, forms: noForms(step.secret) });
  // They are out of date by now.
  Object.assign(step.state.home, { seats: [], offers: [] });
  if (history !== "replace") step.state.farewell = "";
  if (history !== "keep") step.effects.push({ address: pathOf(route), saved: route.saved, push: history === "push" });
  focusOn(step, "main h2");
  keepOrLeavePlace(step);
  screen.open?.(step);
  if (!step.state.online || step.next) return;
  if (!step.state.place && route.screen !== "home") loadSeats(step);
  screen.load?.(step);
}
