// The WebSocket: its handshake and heartbeat, and mending it when it breaks.

/** @import { ClientMessage, CloseReason, ServerMessage } from "../protocol.js" */
/** @import { Change, Notes } from "../core/player.js" */
/** @import { Happening } from "../core/state.js" */

import { opened } from "../core/messages.js";
import { addNotes, describePlayer, forgetPlayer, isNobody, lastFarewell, presentSecret } from "./player.js";
import { replacePlayer, secretFor } from "./player.js";
import { SUB_PATH } from "./site.js";

const VERSION = 3;
const SILENCE_MILLIS = 12000;
const FIRST_PAUSE_MILLIS = 100;
const LONGEST_PAUSE_MILLIS = 2000;
const SIGNED_OUT = "You are signed out.";
/** A server that has forgotten a secret cannot say whether its code was renewed or its player deleted. */
const UNKNOWN_HERE =
  "You have been signed out, since your player was deleted or has a new sign-in code. If you are still in a class, ask its teacher for the code.";
const GONE = "This server no longer has your player.";

/** @type {(happening: Happening) => void} */
let report = () => {};
/** @type {WebSocket | null} */
let socket = null;
let pause = FIRST_PAUSE_MILLIS;
let timer = 0;
/** How many sockets in a row have closed without opening, and why, if the server has said. */
let refusals = { count: 0, why: "" };
/** Whether the server turned out not to know this browser's secret. */
let isNameless = false;
/** Whether the server had known that secret when it was sent. By the answer, another tab may have made its player. */
let wasKnown = false;
/** Whom the latest connection was made to, and as. */
let linkedAs = { server: "", secret: "" };

/**
 * Connects, and stays connected.
 * @param {(happening: Happening) => void} listener
 */
export function connect(listener) {
  report = listener;
  addEventListener("online", () => socket || redial());
  document.addEventListener("visibilitychange", () => socket || document.hidden || redial());
  // Another tab may have signed in or out.
  for (const name of ["storage", "pageshow"]) addEventListener(name, () => hasPlayerGone() && redial());
  addEventListener("beforeunload", (event) => describePlayer(linkedAs.server).isKept || event.preventDefault());
  // A page that is kept for Back must not hold on to its seat.
  addEventListener("pagehide", () => retry(""));
  /** @type {WebSocket | undefined} The one that `index.html` opened, which may have waited too long. */
  const early = Reflect.get(self, "earlySocket");
  if (early && early.readyState <= WebSocket.OPEN) adopt(early);
  else redial();
}

/**
 * Sends a message, if there is a link.
 * @param {ClientMessage} message
 */
export function transmit(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/**
 * Connects as someone else, or with no `change` as a new guest. Whoever is not set aside is signed out.
 * @param {Change | null} change
 */
export function changePlayer(change) {
  const { server } = linkedAs;
  if (!change?.aside) transmit({ Ask: { id: 0, request: "SignOut" } });
  if (change) replacePlayer(server, change);
  else forgetPlayer(server, SIGNED_OUT);
  reportGone(change ? "" : SIGNED_OUT);
  redial();
}

/**
 * Adds to what the browser keeps about the player, if it is still theirs.
 * @param {Partial<Notes>} note
 */
export function notePlayer(note) {
  if (presentSecret(linkedAs.server) === linkedAs.secret) addNotes(linkedAs.server, note);
}

/** Whether the browser has stopped being the player whom the page shows. If so, the page is told. */
function hasPlayerGone() {
  const hasGone = linkedAs.secret !== "" && presentSecret(linkedAs.server) !== linkedAs.secret;
  if (hasGone) reportGone(lastFarewell(linkedAs.server));
  return hasGone;
}

/** @param {string} farewell */
function reportGone(farewell) {
  linkedAs.secret = "";
  report({ gone: farewell, toGuest: isNobody(linkedAs.server) });
}

/**
 * Forgets a player whom the server will not have again, unless another tab has been told first.
 * @param {string} why
 */
export function expel(why) {
  if (presentSecret(linkedAs.server) === linkedAs.secret) forgetPlayer(linkedAs.server, why);
  reportGone(why);
  redial();
}

/** Drops the connection, if there is one, and makes a new one. */
export function redial() {
  hangUp();
  adopt(new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${SUB_PATH}/ws`));
}

/** @param {WebSocket} unused */
function adopt(unused) {
  socket = unused;
  refusals.count += 1;
  const greet = () => {
    refusals = { count: 0, why: "" };
    transmit({ Hello: { magic: "nim", oldest: VERSION, newest: VERSION } });
  };
  if (socket.readyState === WebSocket.OPEN) greet();
  else socket.onopen = greet;
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => {
    retry();
    if (refusals.count > 1) askWhyRefused(refusals);
  };
  timer = setTimeout(retry, SILENCE_MILLIS);
}

/**
 * A browser hides the server's answer to a WebSocket, but not to the same request in plain HTTP.
 * A server that has only just come back would blame a proxy, so an answer shows when the next socket fails too.
 * @param {typeof refusals} run
 */
function askWhyRefused(run) {
  fetch(`${SUB_PATH}/ws`, { headers: { "Nim-Origin": location.origin } })
    .then((response) =>
      response.status >= 400 && response.headers.get("Content-Type")?.startsWith("text/plain") ? response.text() : "",
    )
    .then(
      (why) => (run.why = why),
      () => (run.why = ""),
    );
}

function hangUp() {
  clearTimeout(timer);
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }
}

/** @param {CloseReason} [reason] */
function retry(why = refusals.why || "The connection is lost. Reconnecting…", reason) {
  hangUp();
  timer = setTimeout(redial, pause * (0.5 + Math.random() / 2));
  pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS);
  // This comes last, since the page may answer by dialling at once.
  report({ down: why, reason });
}

/** @param {ServerMessage} sent */
function receive(sent) {
  clearTimeout(timer);
  timer = setTimeout(retry, SILENCE_MILLIS);
  const message = opened(sent);
  if (message.kind === "Ping") {
    transmit("Pong");
  } else if (message.kind === "Welcome") {
    if (!hasPlayerGone() && linkedAs.secret && linkedAs.server !== message.body.server.id) reportGone("");
    const secret = secretFor(message.body.server.id, message.body.secret);
    const isNewcomer = secret === message.body.secret;
    transmit({ Identify: { secret, name: isNewcomer || (isNameless && secret === linkedAs.secret) ? "Guest" : null } });
    linkedAs = { server: message.body.server.id, secret };
    wasKnown = Boolean(describePlayer(linkedAs.server).notes.wasKnown);
    // Requests go right behind it, which saves a round trip.
    report({ up: message.body.server, player: describePlayer(linkedAs.server) });
  } else if (message.kind === "Identified") {
    const { cameByCode } = describePlayer(linkedAs.server);
    if (message.body.name === null && (cameByCode || wasKnown)) return expel(cameByCode ? UNKNOWN_HERE : GONE);
    isNameless = message.body.name === null;
    if (isNameless) return retry("");
    if (!wasKnown) notePlayer({ wasKnown: true });
    pause = FIRST_PAUSE_MILLIS;
    report({ message: sent });
  } else if (message.kind === "Closing") {
    const { reason, text } = message.body;
    if (reason === "Removed" || reason === "SignedOut") expel(text);
    else retry(text, reason);
  } else if (message.kind === "Incompatible") {
    hangUp();
    report({ down: "The server has changed. Reload this page." });
  } else {
    report({ message: sent });
  }
}
