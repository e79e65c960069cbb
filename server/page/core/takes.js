// Where piles have rules of their own, the server says what may be taken just ahead of the message that shows them.

/** @import { PileRule, Reply, ServerMessage, Takes } from "../protocol.js" */

import { opened } from "./messages.js";

/**
 * A part of a message, with what may be taken in each of its positions, oldest first.
 * @template [T=object]
 * @typedef {T & {takes?: Takes[]}} Shown
 */

/**
 * A copy of `message` in which whatever shows a position has the `takes` that came ahead of it.
 * @param {ServerMessage} message
 * @param {Takes[] | null} takes
 * @returns {ServerMessage}
 */
export function withTakes(message, takes) {
  if (!takes) return message;
  /** @type {ServerMessage} */
  const copy = JSON.parse(JSON.stringify(message));
  const { kind, body } = opened(copy);
  if (kind === "Snapshot" || kind === "Moved") attach(body, takes);
  if (kind === "Class") attach(body.poll, takes);
  if (kind === "Reply") attachToReply(body.reply, takes);
  return copy;
}

/**
 * What may be taken in one of the positions of `shown`, by default the last. It is null where all piles have one rule.
 * @param {Shown} shown
 * @param {number} [index]
 */
export function takesOf({ takes = [] }, index = takes.length - 1) {
  return takes[index] ?? null;
}

/**
 * Each pile's rule in such a position, or none.
 * @param {Shown} shown
 * @param {number} [index]
 * @returns {PileRule[]}
 */
export function pileRulesOf(shown, index) {
  return takesOf(shown, index)?.rules ?? [];
}

/**
 * @param {Reply} reply
 * @param {Takes[]} takes
 */
function attachToReply(reply, takes) {
  const { kind, body } = opened(reply);
  if (kind === "Practise" || kind === "Review" || kind === "Rules") attach(body, takes);
  if (kind === "Class" || kind === "Tiles") attach(body.state.poll, takes);
  if (kind === "Tournament") attach(body.featured, takes);
  if (kind === "Offers") body.forEach(({ seeker }, row) => attach(seeker, takes.slice(row, row + 1)));
}

/**
 * @param {Shown | null} shown
 * @param {Takes[]} takes
 */
function attach(shown, takes) {
  if (shown) shown.takes = takes;
}
