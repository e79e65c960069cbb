// Which screen is showing, and the messages that float above all of them.

import { get, make } from "./dom.js";

const NOTICE_MILLIS = 8000;
const SPOKEN_LINES_KEPT = 20;

let current = "home";
let noticeTimer = 0;

/** The id of the screen that is showing. */
export function currentScreen() {
  return current;
}

/**
 * Shows one screen, and moves the focus to its heading.
 * @param {"home" | "start" | "waiting" | "table" | "review"} id
 */
export function showScreen(id) {
  if (id === current) return;
  get(current).hidden = true;
  get(id).hidden = false;
  current = id;
  get("name").toggleAttribute("disabled", id !== "home");
  get(id).querySelector("h2")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * Shows a sentence for a few seconds, or clears it.
 * @param {string} text
 */
export function notify(text) {
  get("notice").textContent = text;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => notify(""), NOTICE_MILLIS);
}

/**
 * Shows what is wrong with the link or the server, until it is cleared.
 * @param {string} text
 */
export function showTrouble(text) {
  if (get("link-state").textContent !== text) get("link-state").textContent = text;
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  const log = get("spoken");
  log.append(make("p", "", text));
  if (log.children.length > SPOKEN_LINES_KEPT) log.firstChild?.remove();
}
