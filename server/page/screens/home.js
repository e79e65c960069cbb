// The first screen: go back, play or join; and below that, who else is here and the records.

/** @import { Offer, OwnSeat, Reply, ServerMessage } from "../protocol.js" */
/** @import { Body, Opened } from "../core/messages.js" */
/** @import { Screen, State, Step } from "../core/state.js" */

import { lessonCard } from "../class/lesson.js";
import { loadClasses } from "../class/requests.js";
import { button, h, heading, link } from "../core/nodes.js";
import { isUnnamed } from "../core/player.js";
import { routeTo } from "../core/routes.js";
import { go, send } from "../core/step.js";
import { isolated } from "../core/words.js";
import { formAnswer } from "../parts/form.js";
import { viewClosedRoom } from "../parts/layout.js";
import { newGameCard } from "../parts/new-game.js";
import { loadOffers, offerRow } from "../parts/offers.js";
import { openForm, readForm } from "../parts/typed-rules.js";
import { routeToSeat } from "../table/place.js";
import { loadSeats } from "../table/own-seats.js";
import { isSeatTogether } from "../table/together.js";
import { earlierCard, signIn } from "./account.js";
import { learningLine, loadCourse } from "./course.js";
import { gamesCard, loadGames } from "./games.js";
import { leaderboardCard, loadStandings } from "./leaderboard.js";
import { loadTournaments, tournamentsCard } from "./organising.js";
import { privacyLink } from "./privacy.js";
import { classesCard } from "./teaching.js";

/**
 * @typedef {object} Home
 * @property {boolean} rulesShown
 * @property {boolean} namesShown Those of two at one device.
 * @property {Extract<Opened<Reply>, {kind: "Rules" | "Refused"}> | null} read What the server made of the form.
 * @property {{field: string, text: string} | null} blamed The rule whose typing made it refuse the form, and why.
 * @property {string} code
 * @property {string} codeProblem
 * @property {OwnSeat[]} seats
 * @property {Body<ServerMessage, "Lobby"> | null} lobby
 * @property {Offer[]} offers
 * @property {number} settlesAt Until then, a press may be aimed at an offer that has moved.
 * @property {number} refreshes
 * @property {number} refreshAt
 */

/** The records change more slowly, and cost more to read. */
const REFRESHES_PER_RECORDS = 5;
const SEATS_SHOWN = 2;
const ROWS_AT_HOME = 5;

/** @type {Screen} */
export const homeScreen = {
  open(step) {
    const { state } = step;
    openForm(step);
    Object.assign(state.home, { codeProblem: "", lobby: null });
    state.records = { games: null, standings: null };
  },
  load(step) {
    step.state.home.refreshes = 0;
    readForm(step);
    if (!step.state.server?.one_room) [loadCourse, loadClasses, loadTournaments].forEach((load) => load(step));
    refresh(step);
  },
  tick: (step) => step.state.home.refreshAt <= step.state.now && refresh(step),
  view(state) {
    if (state.hostHasLeft && !state.online) return viewClosedRoom(state);
    const oneRoom = state.server?.one_room;
    const { games, standings } = state.records;
    const body = h(
      "div.columns",
      { key: "home", class: oneRoom && "single" },
      h(
        "div.stack",
        null,
        isUnnamed(state) && earlierCard(state),
        lessonCard(state),
        seatsCard(state),
        !oneRoom && [learningLine(state), newGameCard(state)],
      ),
      h(
        "div.stack",
        null,
        codeCard(state),
        tournamentsCard(state.tournaments.filter(({ phase }) => phase !== "Finished")),
        classesCard(state),
        !oneRoom && lobbyCard(state),
        standings &&
          leaderboardCard(
            standings,
            0,
            ROWS_AT_HOME,
            standings.players.length > ROWS_AT_HOME && link("The whole leaderboard", routeTo("leaderboard")),
            state.lesson !== null,
          ),
        games?.games[0] &&
          gamesCard(
            state,
            games,
            ROWS_AT_HOME,
            games.games.length > ROWS_AT_HOME && link("All of your games", routeTo("games")),
          ),
        !oneRoom && link("Tournaments", routeTo("tournament"), { class: "button", key: "tournaments" }),
        !oneRoom &&
          h(
            "nav.learning",
            { key: "more", "aria-label": "More" },
            !state.lesson && link("Make a class", routeTo("class"), { class: "button" }),
            link("Sign in or out", routeTo("sign-in"), { class: "button" }),
          ),
        !oneRoom && privacyLink(state),
      ),
    );
    return { title: "", body };
  },
};

/** @param {Step} step */
function refresh(step) {
  const { home, server } = step.state;
  loadOffers(step);
  loadSeats(step);
  if (!server?.one_room) send(step, "Lobby");
  if (home.refreshes++ % REFRESHES_PER_RECORDS > 0) return;
  loadGames(step);
  if (!server?.one_room) loadStandings(step);
}

/** @param {State} state */
function seatsCard({ home: { seats }, place }) {
  const rows = seats
    .filter((seat) => seat.token !== (place?.table?.game.token ?? place?.route.saved.token))
    .map((seat) => {
      const isTogether = isSeatTogether(seat);
      const title =
        seat.opponent === null
          ? `Your room ${isolated(seat.code ?? "")} is open`
          : isTogether
            ? `${seat.rules.game} with ${isolated(seat.opponent)}`
            : `${seat.rules.game} against ${seat.code ? isolated(seat.opponent) : "the computer"}`;
      const standing = `${isTogether ? "Two at one device" : seat.your_turn ? "Your turn" : "Their turn"}, with ${seat.piles.join(", ")} left`;
      const away =
        seat.opponent === null
          ? "Go back, so that your friend finds you there"
          : `${standing}. You are away, so they may claim the win.`;
      const detail = seat.in_use ? "Open in another window" : seat.code ? away : standing;
      return h(
        "li",
        { key: seat.token },
        h("span", null, title, h("small", null, detail)),
        button("Go back", (step) => go(step, routeToSeat(seat)), {
          class: "primary",
          "aria-label": `Go back: ${title}`,
        }),
      );
    });
  return (
    rows.length > 0 &&
    h(
      "section.card",
      { id: "unfinished" },
      heading(rows.length > 1 ? "You have games going" : "You have a game going"),
      h("ul.rows", null, rows.slice(0, SEATS_SHOWN)),
      rows.length > SEATS_SHOWN &&
        h(
          "details",
          null,
          h("summary", null, `${rows.length - SEATS_SHOWN} more`),
          h("ul.rows", null, rows.slice(SEATS_SHOWN)),
        ),
    )
  );
}

/** @param {State} state */
function codeCard(state) {
  const { home } = state;
  /** @type {(screen: "join" | "watch") => (step: Step) => void} */
  const enter = (screen) => (step) => {
    const typed = home.code
      .normalize("NFKC")
      .toUpperCase()
      .replace(/[\s\p{Dash}]/gu, "");
    if (/^[A-Z]{12}$/.test(typed)) return signIn(step, typed, routeTo("home"));
    // A whole link or a whole line may have been pasted.
    const id = /(?:^|[/:])([A-Z]{5})\W*$/.exec(typed)?.[1];
    if (!id)
      return void (step.state.home.codeProblem =
        "A code is five letters, like KXQMB, or the twelve of a sign-in code.");
    step.state.home.code = "";
    go(step, routeTo(screen, { id }));
  };
  return h(
    "section.card",
    { id: "code-card" },
    heading(h("label", { for: "code" }, "Have a code?")),
    h(
      "form.inline",
      { onsubmit: enter("join") },
      h("input", {
        id: "code",
        type: "text",
        value: home.code,
        placeholder: "KXQMB",
        translate: "no",
        autocomplete: "off",
        autocorrect: "off",
        autocapitalize: "characters",
        spellcheck: "false",
        oninput: (step, code) => Object.assign(step.state.home, { code, codeProblem: "" }),
      }),
      h("button", null, "Join"),
      button("Watch", enter("watch")),
    ),
    home.codeProblem && h("p.complaint", { role: "alert" }, home.codeProblem),
    !home.codeProblem && formAnswer(state, "sign-in"),
  );
}

/** @param {State} state */
function lobbyCard(state) {
  const waiting = state.home.offers;
  const { games = [], total_games: total = 0 } = state.home.lobby ?? {};
  const gameRows = games.map(({ code, game, players }) => {
    const title = players.map(isolated).join(" v ");
    return h(
      "li",
      { key: code },
      h("span", null, title, h("small", null, game)),
      link("Watch", routeTo("watch", { id: code }), { class: "button", "aria-label": `Watch: ${title}` }),
    );
  });
  return h(
    "section.card",
    { id: "lobby", tabindex: -1 },
    heading("Right now"),
    h(
      "ul.rows",
      null,
      waiting.map((offer) => offerRow(state, offer, "push")),
      gameRows.slice(0, ROWS_AT_HOME),
    ),
    total > ROWS_AT_HOME &&
      h("details", null, h("summary", null, `${total} games are on`), h("ul.rows", null, gameRows.slice(ROWS_AT_HOME))),
    state.home.lobby &&
      waiting.length + total === 0 &&
      h("p.quiet", null, "Nobody is waiting, and no public game is on."),
    h("small.quiet", null, "Know the secret? Find a match at Medley, whose rules are new each time."),
  );
}
