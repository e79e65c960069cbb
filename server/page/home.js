// The first screen: new games, room codes, the lobby and the records.

/** @import { Incoming, Lobby, HistoryEntry, ServerInfo, Standing } from "./protocol.js" */

import { find, get, make, onPress, onSubmit } from "./dom.js";
import { send } from "./link.js";
import { askForReview } from "./review.js";
import { currentScreen, notify } from "./screen.js";
import { hasUnfinishedGame, resumeLatest, sit, watch } from "./sitting.js";
import { readSetup } from "./setup.js";
import { isolated, result } from "./words.js";

const REFRESH_MILLIS = 3000;
const ROWS_SHOWN = 10;

/** @type {Map<string, string>} What each list last showed, so that a refresh leaves the focus alone. */
const shown = new Map();
let oneRoom = false;

/** Makes the first screen work. */
export function startHome() {
  for (const sample of document.querySelectorAll(".sample")) {
    sample.append(...Array.from({ length: 3 }, () => make("span", "piece")));
  }
  onSubmit("setup", (choice) => {
    try {
      const { setup, level } = readSetup(find("setup", HTMLFormElement));
      if (choice === "Match") sit("Match", { setup });
      else if (choice === "Host") sit("Host", { setup, bot: false });
      else sit("Play", { setup, level, seed: null, bot: false });
    } catch (error) {
      notify(error instanceof Error ? error.message : String(error));
    }
  });
  onSubmit("code-form", (choice) => {
    const code = find("code", HTMLInputElement).value.trim();
    if (choice === "Watch") watch(code);
    else sit("Join", { code });
  });
  onPress("resume", resumeLatest);
  setInterval(() => currentScreen() === "home" && !document.hidden && refreshHome(), REFRESH_MILLIS);
}

/**
 * Fits the first screen to what the server offers.
 * @param {ServerInfo} server
 */
export function fitHome(server) {
  oneRoom = server.one_room;
  get("server-name").textContent = `on ${server.name}`;
  for (const id of ["new-game", "lobby-card", "leaderboard-card"]) get(id).hidden = oneRoom;
}

/** Asks the server for all that the first screen lists. */
export function refreshHome() {
  get("unfinished").hidden = !hasUnfinishedGame();
  send({ History: { before: null } });
  if (!oneRoom) {
    send("Lobby");
    send({ Leaderboard: { from: 0 } });
  }
}

/**
 * Acts on a message that fills one of the lists.
 * @param {Incoming} message
 */
export function onHomeMessage({ Lobby: lobby, Leaderboard: leaderboard, History: history }) {
  if (lobby) fill("lobby", lobby, lobbyRows);
  if (leaderboard) fill("leaderboard", leaderboard.players.slice(0, ROWS_SHOWN), standingRows);
  if (history) {
    get("history-card").hidden = history.games.length === 0;
    fill("history", history.games.slice(0, ROWS_SHOWN), historyRows);
  }
}

/**
 * @template T
 * @param {string} id
 * @param {T} data
 * @param {(data: T) => HTMLElement[]} rows
 */
function fill(id, data, rows) {
  const json = JSON.stringify(data);
  if (shown.get(id) !== json) get(id).replaceChildren(...rows(data));
  shown.set(id, json);
}

/**
 * @param {string} text
 * @param {string} action
 * @param {() => void} act
 */
function row(text, action, act) {
  const button = make("button", "", action);
  button.ariaLabel = `${action}: ${text}`;
  button.addEventListener("click", act);
  return make("li", "", make("span", "", text), button);
}

/** @param {Lobby} lobby */
function lobbyRows({ waiting, games }) {
  const rows = [
    ...waiting.map(({ name, piles, rules: { game, take, last, clock } }) =>
      row(`${isolated(name)} waits to play ${game}`, "Accept", () => sit("Match", { setup: { game, piles, take, last, clock, first: null } })),
    ),
    ...games.map(({ code, game, players }) => row(`${players.map(isolated).join(" v ")}, ${game}`, "Watch", () => watch(code))),
  ];
  return rows.length > 0 ? rows : [make("li", "quiet", "Nobody is waiting, and no public game is on.")];
}

/** @param {Standing[]} players */
function standingRows(players) {
  if (players.length === 0) {
    const cell = make("td", "quiet", "Win a game to be the first.");
    cell.colSpan = 4;
    return [make("tr", "", cell)];
  }
  return players.map(({ name, wins, losses, coins }) =>
    make("tr", "", ...[make("bdi", "", name), `${wins}`, `${losses}`, `${coins}`].map((cell) => make("td", "", cell))),
  );
}

/** @param {HistoryEntry[]} games */
function historyRows(games) {
  return games.map(({ id, game, players, outcome }) => row(`${game}: ${result(players, outcome, null)}`, "Review", () => askForReview(id)));
}
