// The WebSocket: its handshake and heartbeat, and mending it when it breaks.

/** @import { Incoming, Outgoing, ServerInfo } from "./protocol.js" */

import { forBrowser } from "./memory.js";

const VERSION = 1;
const SILENCE_MILLIS = 12000;
const FIRST_PAUSE_MILLIS = 100;
const LONGEST_PAUSE_MILLIS = 2000;

/**
 * @typedef {object} Listener
 * @property {(server: ServerInfo, name: string) => void} up
 * @property {(message: Incoming) => void} message
 * @property {(why: string, reason: string) => void} down
 */

/** @type {Listener | null} */
let listener = null;
/** @type {WebSocket | null} */
let socket = null;
/** @type {ServerInfo | null} */
let server = null;
let ready = false;
let pause = FIRST_PAUSE_MILLIS;
let timer = 0;

/**
 * Connects, and stays connected.
 * @param {Listener} newListener
 */
export function connect(newListener) {
  listener = newListener;
  addEventListener("online", () => ready || redial());
  document.addEventListener("visibilitychange", () => ready || document.hidden || redial());
  redial();
}

/**
 * Sends a message, and says whether the link was up to take it.
 * @param {Outgoing} message
 */
export function send(message) {
  if (ready) socket?.send(JSON.stringify(message));
  return ready;
}

/** Drops the connection, if there is one, and makes a new one. */
export function redial() {
  hangUp();
  const fresh = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws`);
  fresh.onopen = () => fresh.send(JSON.stringify({ Hello: { magic: "nim", oldest: VERSION, newest: VERSION } }));
  fresh.onmessage = (event) => receive(fresh, JSON.parse(event.data));
  fresh.onclose = () => retry();
  socket = fresh;
  timer = setTimeout(retry, SILENCE_MILLIS);
}

function hangUp() {
  clearTimeout(timer);
  ready = false;
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }
}

function retry(why = "The connection is lost. Reconnecting…", reason = "") {
  hangUp();
  listener?.down(why, reason);
  timer = setTimeout(redial, pause * (0.5 + Math.random() / 2));
  pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS);
}

/**
 * @param {WebSocket} from
 * @param {Incoming | string} data A message without fields is a bare string.
 */
function receive(from, data) {
  clearTimeout(timer);
  timer = setTimeout(retry, SILENCE_MILLIS);
  /** @type {Incoming} */
  const message = typeof data === "string" ? { [data]: true } : data;
  if (message.Ping) {
    send("Pong");
  } else if (message.Welcome) {
    server = message.Welcome.server;
    const key = `secret.${server.id}`;
    const secret = forBrowser.get(key) ?? message.Welcome.secret;
    forBrowser.set(key, secret);
    from.send(JSON.stringify({ Identify: { secret, name: forBrowser.get("name") ?? "Guest" } }));
  } else if (message.Identified && server) {
    ready = true;
    pause = FIRST_PAUSE_MILLIS;
    listener?.up(server, message.Identified.name);
  } else if (message.Closing) {
    retry(message.Closing.text, message.Closing.reason);
  } else if (message.Incompatible) {
    hangUp();
    listener?.down("The server has been upgraded. Reload this page.", "Incompatible");
  } else {
    listener?.message(message);
  }
}
