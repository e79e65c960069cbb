// Getting a seat and keeping it, through reloads and lost connections.

/** @import { Ask, Incoming } from "./protocol.js" */

import { find, get, onSubmit } from "./dom.js";
import { send } from "./link.js";
import { forBrowser, forTab } from "./memory.js";
import { currentScreen, notify, showScreen } from "./screen.js";
import { clearTable, currentGame } from "./table.js";

/** Refusals after which there is no seat to go back to. */
const DEAD_ENDS = new Set([
  "BadRules", "NoSuchGame", "NoSuchRoom", "RoomFull", "RoomFinished", "TooManyGames", "OneRoomOnly", "PlayedElsewhere", "StoreFailing",
]);

/** Called when the first screen comes back. */
let onHome = () => {};
/** Whether the request for a seat has been sent and not answered. */
let asking = false;

/**
 * Makes the ways out of a seat work, and follows a room's link if the page was opened by one.
 * @param {() => void} homeIsShown
 */
export function startSitting(homeIsShown) {
  onHome = homeIsShown;
  for (const button of document.querySelectorAll("[data-leave]")) button.addEventListener("click", () => leave());
  onSubmit("start-form", () => {
    const size = find("start-size", HTMLInputElement).valueAsNumber;
    const [kind, fields] = Object.entries(recall("wayBack") ?? {})[0] ?? [];
    if (kind) sit(kind, { ...fields, setup: { ...Object(fields.setup), piles: [Math.min(Math.max(size, 0), 1e9)] } });
  });

  const link = /^\/(join|watch)\/([^/]*)/.exec(location.pathname);
  if (!link) return;
  history.replaceState(null, "", "/");
  const code = link[2].toUpperCase();
  if (!/^[A-Z]{5}$/.test(code)) notify("That link has no room code in it: a code is five letters.");
  else if (link[1] === "watch") watch(code);
  else if (forTab.get("room") !== code) sit("Join", { code });
}

/**
 * Asks for a new seat.
 * @param {string} kind
 * @param {Record<string, unknown>} fields
 */
export function sit(kind, fields) {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  const token = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  ask({ [kind]: { ...fields, token } });
}

/**
 * Asks to watch a room.
 * @param {string} code
 */
export function watch(code) {
  ask({ Watch: { code } });
}

/** Asks for the player's latest unfinished game. */
export function resumeLatest() {
  forBrowser.set("unfinished", null);
  ask({ Resume: { token: null } });
}

/** Whether this browser left a game in the middle. */
export function hasUnfinishedGame() {
  return forBrowser.get("unfinished") !== null;
}

/** On a new connection, asks for the place that this tab had. */
export function comeBack() {
  const wayBack = recall("wayBack");
  asking = wayBack !== null && send(wayBack);
}

/**
 * Gives up this tab's place, and goes to the first screen.
 * @param {string} why
 */
export function leave(why = "") {
  for (const key of ["wayBack", "opening", "room"]) forTab.set(key, null);
  asking = false;
  send("Leave");
  clearTable();
  document.title = "Nim";
  notify(why);
  showScreen("home");
  onHome();
}

/**
 * Acts on a message about this tab's place, and says whether the table should hear it too.
 * @param {Incoming} message
 */
export function onSittingMessage(message) {
  if (message.Refused) {
    onRefusal(message.Refused.reason, message.Refused.text);
  } else if (!recall("wayBack")) {
    return false;
  } else if (message.AskStart) {
    asking = false;
    showScreen("start");
  } else if (message.Waiting) {
    const { token, code, rules } = message.Waiting;
    settle(token, code);
    get("waiting-title").textContent = !code ? "Looking for an opponent…" : token ? "Your room is open" : "Waiting for the second player…";
    get("invitation").hidden = !code;
    get("room-code").textContent = code;
    get("room-link").textContent = `${location.origin}/join/${code}`;
    get("waiting-rules").textContent = `${rules.game}. ${rules.summary}`;
    showScreen("waiting");
  } else if (message.Snapshot) {
    const { token, code, outcome, game } = message.Snapshot;
    settle(token, code, true);
    if (token && !outcome) forBrowser.set("unfinished", game);
    else forget(game);
  } else if (message.Ended) {
    forget(currentGame()?.game);
  } else if (message.Cancelled) {
    calledOff();
  }
  return true;
}

/** @param {Ask} request */
function ask(request) {
  if (asking) return;
  notify("");
  for (const key of ["wayBack", "opening"]) forTab.set(key, JSON.stringify(request));
  comeBack();
}

/**
 * @param {string} key
 * @returns {Ask | null}
 */
function recall(key) {
  try {
    return JSON.parse(forTab.get(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Notes the place that the server has given. Waiting for a match is no place yet.
 * @param {string | null} token
 * @param {string | null} code
 */
function settle(token, code, inGame = false) {
  asking = false;
  if (code || inGame) forTab.set("wayBack", JSON.stringify(token ? { Resume: { token } } : { Watch: { code } }));
  forTab.set("room", token && code);
}

/** @param {string | undefined} game */
function forget(game) {
  if (forBrowser.get("unfinished") === game) forBrowser.set("unfinished", null);
}

function calledOff() {
  const opening = recall("opening");
  forget(currentGame()?.game);
  if (!opening?.Match) return leave("The game was called off before it began.");
  clearTable();
  asking = false;
  ask(opening);
  notify("A player left before the first move, so that game is cancelled.");
}

/**
 * @param {string} reason
 * @param {string} text
 */
function onRefusal(reason, text) {
  const wasAsking = asking && DEAD_ENDS.has(reason);
  if (wasAsking) asking = false;
  if (wasAsking && reason === "NoSuchGame" && recall("opening")?.Match) calledOff();
  else if (wasAsking && currentScreen() !== "start") leave(text);
  else notify(text);
}
