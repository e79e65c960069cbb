// Chat. A line looks sent only once the server has passed it on.

/** @import { Refusal, Side } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Table } from "./game.js" */

import { button, h, verbatim } from "../core/nodes.js";
import { isUnnamed } from "../core/player.js";
import { allowRepeat, focusOn, send } from "../core/step.js";
import { isolated, sideIndex } from "../core/words.js";

/**
 * @typedef {object} ChatLine
 * @property {boolean} mine
 * @property {string} text
 * @property {number} [sentAt] When it was sent, until it is confirmed or refused.
 * @property {string} [problem] Why it did not get through.
 */

/** @typedef {{lines: ChatLine[], typed: string}} Chat */

const CHAT_LINES_KEPT = 100;
/** Far more than a line may have, so that the server can say what is wrong with one. */
const MOST_TYPED_CHAT = 1000;

/**
 * Adds a line that the server has passed on.
 * @param {Table} table
 * @param {{side: Side, text: string}} said
 */
export function hearChat({ chat, game }, { side, text }) {
  const mine = side === game.you;
  const waiting = chat.lines.findIndex((line) => line.sentAt);
  if (mine && waiting >= 0) chat.lines[waiting] = { mine, text };
  else chat.lines.push({ mine, text });
  // By halves, so that a screen reader is not read the whole log again for each new line.
  if (chat.lines.length > 2 * CHAT_LINES_KEPT) chat.lines.splice(0, CHAT_LINES_KEPT);
}

/**
 * Whether a refusal is about a line of chat.
 * @param {Table} table
 * @param {Refusal} reason
 */
export function isChatRefusal({ chat }, reason) {
  return ["ChatOff", "BadChat", "ChatTooFast", "NotNow"].includes(reason) && chat.lines.some((line) => line.sentAt);
}

/**
 * Marks the oldest unconfirmed line as not sent.
 * @param {Table} table
 * @param {string} problem
 */
export function refuseChat({ chat }, problem) {
  Object.assign(chat.lines.find((line) => line.sentAt) ?? {}, { sentAt: undefined, problem });
}

/**
 * Takes the server's log after a reload or a dropped link. A restarted server has none, and then this one stands.
 * @param {Table} table
 * @param {[Side, string][]} log
 */
export function catchUpChat({ chat, game }, log) {
  const passedOn = log.map(([side, text]) => ({ mine: side === game.you, text }));
  /** @type {(lines: ChatLine[], text: string) => number} */
  const times = (lines, text) =>
    lines.filter((line) => line.mine && line.text === text && !line.sentAt && !line.problem).length;
  const lost = chat.lines.filter(
    (line) => line.problem || (line.sentAt && times(passedOn, line.text) <= times(chat.lines, line.text)),
  );
  const kept = log.length > 0 ? passedOn : chat.lines.filter((line) => !line.sentAt && !line.problem);
  chat.lines = [
    ...kept,
    ...lost.map(({ text, problem }) => ({
      mine: true,
      text,
      problem: problem ?? "That was not sent, since the connection dropped.",
    })),
  ];
}

/**
 * The log, and the field under it.
 * @param {State} state
 * @param {Table} table
 */
export function chatPanel(state, { chat, game }) {
  const me = sideIndex(game.you ?? "First");
  const lines = chat.lines.map(({ mine, text, sentAt, problem }, index) =>
    h(
      "p",
      {
        key: `${index} ${Boolean(problem)}`,
        class: (sentAt || problem) && "quiet",
        reveal: index === chat.lines.length - 1,
      },
      h("b", null, verbatim(game.seats[mine ? me : 1 - me].name), ": "),
      h("bdi", null, text),
      sentAt && h("small", null, " sending…"),
      problem && [
        h("small.complaint", null, ` ${problem} `),
        button("Try again", (step) => retype(step, index), { class: "plain" }),
      ],
    ),
  );
  const empty = isUnnamed(state) ? `You are ${isolated(state.name)}. Type your own name at the top.` : "";
  return h(
    "section.panel.chat",
    { id: "chat-card", "aria-label": "Chat" },
    h(
      "div.scrolls",
      { id: "chat", role: "log", "aria-label": "Chat lines", tabindex: 0 },
      lines.length > 0 ? lines : h("p.quiet", null, empty),
    ),
    h(
      "form.inline",
      { onsubmit: say },
      h("input", {
        type: "text",
        "aria-label": "Message",
        placeholder: "Say something",
        value: chat.typed,
        maxlength: MOST_TYPED_CHAT,
        autocomplete: "off",
        enterkeyhint: "send",
        dir: "auto",
        oninput: (step, typed) => Object.assign(step.state.place?.table?.chat ?? {}, { typed }),
      }),
      h("button", null, "Send"),
    ),
  );
}

/** @param {Step} step */
function say(step) {
  const { place, online, now } = step.state;
  const chat = place?.table?.chat;
  const text = chat?.typed.trim();
  allowRepeat(step);
  if (!chat || !text) return;
  chat.typed = "";
  if (!online || !place?.settled)
    return void chat.lines.push({ mine: true, text, problem: "That was not sent, since the connection is down." });
  chat.lines.push({ mine: true, text, sentAt: now });
  send(step, { Say: { text } });
}

/**
 * @param {Step} step
 * @param {number} index
 */
function retype(step, index) {
  const chat = step.state.place?.table?.chat;
  if (chat) chat.typed = [chat.lines.splice(index, 1)[0].text, chat.typed].join(" ").trim();
  focusOn(step, "#chat-card input");
}
