// What stands beside the piles: the hint and the chat.

/** @import { Solution } from "./protocol.js" */

import { find, get, make, onSubmit } from "./dom.js";
import { send } from "./link.js";

const CHAT_LINES_KEPT = 200;

/** Makes the chat form work. */
export function startChat() {
  const field = find("chat-text", HTMLInputElement);
  onSubmit("chat-form", () => {
    if (field.value.trim() && send({ Say: { text: field.value } })) field.value = "";
  });
}

/**
 * Adds a line to the chat.
 * @param {string} name
 * @param {string} text
 */
export function showChat(name, text) {
  const log = get("chat");
  log.append(make("p", "", make("b", "", make("bdi", "", name), ": "), make("bdi", "", text)));
  if (log.children.length > CHAT_LINES_KEPT) log.firstChild?.remove();
  log.scrollTop = log.scrollHeight;
}

/** Empties the chat, for a new table. */
export function clearChat() {
  get("chat").replaceChildren();
}

/**
 * Shows the server's explanation of the position, or takes it away.
 * @param {Solution | null} solution
 */
export function showHint(solution) {
  get("hint-card").hidden = !solution;
  if (!solution) return;
  const parts = solution.explanation.map((passage) => {
    if ("Text" in passage) return make("p", "", passage.Text);
    const table = make("pre", "", passage.Table.join("\n"));
    // A wide table scrolls, which the keyboard can do only with the focus on it.
    table.tabIndex = 0;
    return table;
  });
  get("explanation").replaceChildren(...parts);
  get("hint-title").focus();
}
