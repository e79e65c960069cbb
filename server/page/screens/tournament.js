// One tournament, for its players, its organiser and a projector: the waiting room, the standings and the podium.

/** @import { Control, FeaturedGame, Tournament } from "../protocol.js" */
/** @import { Screen, State, Step, View } from "../core/state.js" */
/** @import { Place } from "../table/place.js" */

import { routeToDestination } from "../class/lesson.js";
import { routeToClass } from "../class/requests.js";
import { button, h, heading, link } from "../core/nodes.js";
import { isUnnamed, signInCodeIn } from "../core/player.js";
import { routeTo } from "../core/routes.js";
import { ask, go, notify } from "../core/step.js";
import { takesOf } from "../core/takes.js";
import { clockInWords, isolated, rulesLine, unitsOf } from "../core/words.js";
import { drawBoard } from "../parts/board.js";
import { answerForm, formAnswer, submit, confirmButton, textField } from "../parts/form.js";
import { hidesNames, hidingButton, recallHiding } from "../parts/hidden-names.js";
import { drawInvitation } from "../parts/invitation.js";
import { homeButton, middleCard } from "../parts/layout.js";
import { dueOverview, isOccasionDue, loadInvitation, noteRefusal, openOverview, whileOpen } from "../parts/overview.js";
import { viewLeaving } from "../table/leaving.js";
import { openPlace } from "../table/place-requests.js";
import { isAtPlace, isAwaited } from "../table/place.js";
import { clockFace } from "../table/seats.js";
import { leavePlace } from "../table/whereabouts.js";
import { breakButton, isInPairing, routeToTournament } from "../tournament/entry.js";
import { pairingResult, pointsInWords } from "../tournament/pairing.js";
import { downloadStandings, drawPodium, ownRowIn, standingsCard, withoutNames } from "../tournament/standings.js";
import { signIn, signInForm } from "./account.js";
import { tableScreen } from "./table.js";

const REFRESH_MILLIS = 800;

/** @type {Screen} */
export const tournamentScreen = {
  open(step) {
    const { state } = step;
    openOverview(step);
    recallHiding(step);
    if (!state.overview || state.overview.problem) return;
    if (state.route.saved.seated || isAtPlace(state)) openPlace(step);
    Object.assign(state.overview, { dueAt: 0, mayReturn: !state.place && !state.route.saved.looksOn });
  },
  load(step) {
    const [code] = step.state.linkedCodes.splice(0);
    if (code) signIn(step, code, step.state.route);
    else refreshTournament(step);
  },
  tick(step) {
    const { state } = step;
    if (
      state.forms.sending !== "sign-in" &&
      state.overview?.tournament?.info.phase !== "Finished" &&
      !isInPairing(state)
    )
      refreshTournament(step);
  },
  view(state) {
    const { overview, place, route } = state;
    if (isInPairing(state)) return tableScreen.view(state);
    if (overview?.problem)
      return middleCard("There is no such tournament", h("p", null, overview.problem), homeButton());
    if (place && route.saved.seated && !isAtPlace(state)) return viewLeaving(state, place);
    return overview?.tournament
      ? viewTournament(state, overview.tournament, isAtPlace(state) ? place : null)
      : middleCard("One moment…", homeButton());
  },
};

/** @param {Step} step */
function refreshTournament(step) {
  const overview = dueOverview(step, REFRESH_MILLIS);
  if (!overview) return;
  if (isOccasionDue(step)) loadInvitation(step);
  ask(
    step,
    { Tournament: { code: overview.code, from: null } },
    whileOpen(overview.code, (next, same, reply) => {
      same.askedAt = 0;
      noteRefusal(same, reply);
      if (reply.kind !== "Tournament") return;
      Object.assign(same, { tournament: reply.body, ownRow: ownRowIn(reply.body) });
      if (same.mayReturn) returnUnlessElsewhere(next, reply.body);
      same.mayReturn = false;
    }),
  );
}

/**
 * Whoever has entered is back on opening the page, unless another window plays for them.
 * @param {Step} step
 * @param {Tournament} tournament
 */
function returnUnlessElsewhere(step, { info: { code, phase }, you }) {
  /** @param {Step} next */
  const enter = (next) =>
    next.state.route.id === code && !next.state.place && go(next, routeToTournament(code, { seated: true }), "replace");
  if (you?.status === "Away" && phase !== "Finished") enter(step);
  if (you?.status === "Playing")
    ask(
      step,
      "Seats",
      (next, reply) =>
        reply.kind === "Seats" &&
        reply.body.some((seat) => seat.code) &&
        !reply.body.some((seat) => seat.in_use) &&
        enter(next),
    );
}

/**
 * @param {State} state
 * @param {Tournament} named
 * @param {Place | null} place The player's, if this window has entered.
 * @returns {View}
 */
function viewTournament(state, named, place) {
  const mayBeProjected = named.info.is_organiser || !named.you;
  const isHidden = mayBeProjected && hidesNames(state);
  const tournament = isHidden ? withoutNames(named) : named;
  const {
    info: { code, title, phase, seconds_left: left, paused },
    rules,
    standings,
    you,
    featured,
  } = tournament;
  const isOver = phase === "Finished";
  const asksName = !tournament.is_closed && !you && !place && isUnnamed(state);
  const time = paused ? "Paused" : left > 0 ? `${clockFace(left * 1000)} left` : "Last games";
  const news = { Waiting: "Not started", Running: time, Finished: "Finished" }[phase];
  const head = h(
    "section.card",
    { id: "tournament" },
    h("div.spread", null, heading(title), h("p.news", { id: "time-left" }, news)),
    phase === "Waiting" &&
      h(
        "p.quiet",
        null,
        rulesLine(unitsOf(state.games, rules.game), rules, tournament.largest.length > 1),
        rules.clock && ` Clock: ${clockInWords(rules.clock)}.`,
      ),
    isOver && drawPodium(standings),
    place?.table?.game.outcome && !isHidden && h("p", { id: "last-result" }, pairingResult(place.table)),
    you &&
      phase !== "Waiting" &&
      h(
        "p",
        { id: "own-rank" },
        h("b", null, `You are ranked ${you.rank} of ${tournament.info.players}, with ${pointsInWords(you.points)}.`),
      ),
    isOver && place?.entry && h("p", { id: "next" }, place.entry.next),
    isOver && waysOn(state, tournament),
    tournament.is_closed && classDoor(state),
    !isOver && !tournament.is_closed && [entryControls(state, tournament, place, asksName), formAnswer(state, "enter")],
    organiserControls(state, tournament),
    formAnswer(state, "organise"),
    state.forms.answer?.form === "sign-in" && signInForm(state, state.route),
  );
  const invitation = h(
    "section.card.way-in",
    { key: "way-in" },
    drawInvitation(code, state.overview?.invitation ?? null, "A player", state),
  );
  const table = standingsCard(tournament, state.overview?.ownRow ?? -1, mayBeProjected && hidingButton(state));
  const body = h(
    "div.tournament",
    { key: "tournament", class: `${phase.toLowerCase()}${mayBeProjected ? " projected" : ""}` },
    h("div.stack", null, head, !isOver && table),
    h("div.stack", null, isOver ? table : [featured && featuredCard(state, featured, isHidden), invitation]),
  );
  // A second field for a name, in the header, would be the wrong one.
  return { title, body, bare: asksName || (isOver && !you) };
}

/**
 * Where to go from the podium.
 * @param {State} state
 * @param {Tournament} tournament
 */
function waysOn({ lesson }, { you }) {
  const onward = lesson?.direction ? routeToDestination(lesson.direction.to) : routeTo("home");
  return h(
    "div.tools",
    { key: "ways on" },
    link(lesson ? "Back to the lesson" : "Back to the games", onward, { class: you ? "button primary" : "button" }),
    you && link("Review your games", routeTo("games"), { class: "button" }),
  );
}

/**
 * The ways into a class's tournament for someone outside the class. Its code is not theirs to be told.
 * @param {State} state
 */
function classDoor(state) {
  const id = (state.forms.typed["class-code"] ?? "").replace(/[^a-z]/gi, "").toUpperCase();
  /** @param {Step} step */
  const join = (step) =>
    id.length === 5
      ? go(step, routeToClass(id, { part: "join" }))
      : answerForm(step, "door", "A class's code is five letters. Your teacher has it.", true);
  return [
    h(
      "p.quiet",
      null,
      "This tournament is for one class. To see its names, or to play, ",
      link("sign in", routeTo("sign-in")),
      " as its teacher or a pupil, or join the class.",
    ),
    h(
      "form.tools",
      { key: "door", onsubmit: join },
      textField(state, "class-code", "The class's code", { autocapitalize: "characters" }),
      h("button", null, "Go to the class"),
    ),
    formAnswer(state, "door"),
  ];
}

/**
 * @param {State} state
 * @param {Tournament} tournament
 * @param {Place | null} place
 * @param {boolean} asksName
 */
function entryControls(state, { info, you }, place, asksName) {
  const entry = place?.entry;
  if (place)
    return entry
      ? h(
          "div.spread",
          { key: "entry" },
          h("p", { id: "next" }, entry.next),
          breakButton(state, entry, ["Take a break", "I'm back"], entry.on_break ? "primary" : ""),
        )
      : null;
  const isElsewhere = you !== null && you.status !== "Away";
  /** @param {Step} step */
  const goIn = (step) => go(step, routeToTournament(info.code, { seated: true, eager: !isElsewhere }), "replace");
  /** @param {Step} step */
  const enter = (step) => {
    const name = asksName && state.forms.typed["entry-name"]?.trim().replace(/\s+/g, " ");
    if (!name) return goIn(step);
    if (signInCodeIn(name)) return signIn(step, name, step.state.route);
    submit(step, "enter", { Rename: { name } }, (next, reply) => {
      if (reply.kind !== "Rename") return;
      next.state.name = reply.body.name;
      if (reply.body.name !== name)
        notify(next, `${isolated(name)} is taken here, so you are ${isolated(reply.body.name)}.`);
      if (next.state.route.id === info.code) goIn(next);
    });
  };
  return h(
    "form.tools",
    { key: "enter", onsubmit: enter },
    asksName &&
      textField(state, "entry-name", "Your name", { placeholder: state.name, dir: "auto", enterkeyhint: "go" }),
    isElsewhere && h("p", null, "You are in it from another window."),
    h("button", { class: !info.is_organiser && "primary" }, isElsewhere ? "Play here" : you ? "I'm back" : "Join"),
  );
}

/**
 * @param {State} state
 * @param {Tournament} tournament
 */
function organiserControls(state, { info: { code, phase, players, is_organiser: isOrganiser }, class: taught }) {
  /** @type {(control: Control) => (step: Step) => void} */
  const organise = (control) => (step) =>
    submit(
      step,
      "organise",
      { Organise: { code, control } },
      whileOpen(code, (next, overview, reply) => {
        overview.dueAt = 0;
        if (reply.kind !== "Organise" || control !== "Delete") return;
        notify(next, "The tournament is deleted.");
        if (next.state.place?.route.id === code) leavePlace(next);
        go(next, routeTo("tournament"), "replace");
      }),
    );
  const controls = [
    isOrganiser && phase === "Waiting" && button("Start", organise("Start"), { class: players > 1 && "primary" }),
    phase === "Finished" && button("Download the standings", (step) => downloadStandings(step, code)),
    isOrganiser && taught && link("‹ The class", routeToClass(taught), { class: "button" }),
    isOrganiser &&
      (phase === "Running"
        ? confirmButton(
            state,
            "Stop",
            "This ends the tournament now. Unfinished games are called off.",
            organise("Stop"),
          )
        : confirmButton(
            state,
            "Delete",
            "This deletes the tournament and its standings for good.",
            organise("Delete"),
          )),
  ];
  return controls.some(Boolean) && h("div.tools", { key: "organise" }, controls);
}

/**
 * Watching takes the connection out of the tournament, so it is not offered to someone who may be paired.
 * @param {State} state
 * @param {FeaturedGame} featured
 * @param {boolean} isHidden Whether names are, which the game's own screen would show.
 */
function featuredCard({ games, place, route }, featured, isHidden) {
  const { code, players, turn, board } = featured;
  return h(
    "section.card",
    { id: "featured" },
    h(
      "div.spread",
      null,
      heading(players.map(isolated).join(" v ")),
      !isHidden &&
        !(place && isAwaited(place)) &&
        link("Watch", routeTo("watch", { id: code, saved: { from: routeToTournament(route.id) } }), {
          class: "button",
        }),
    ),
    h("p.quiet", null, `${isolated(players[(turn + 1) % 2])} to move`),
    drawBoard(
      {
        rules: board,
        units: unitsOf(games, board.game),
        start: board.start,
        piles: board.piles,
        takes: takesOf(featured),
      },
      { latest: board.latest },
    ),
  );
}
