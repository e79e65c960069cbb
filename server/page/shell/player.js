// Who this browser is. It has one secret for each server, and nothing but this file reads or changes that.

/** @import { Change, Notes, Player } from "../core/player.js" */

import { isStored, keepText, recallText, recallValue, storedKeys } from "./memory.js";
import { SUB_PATH } from "./site.js";

/**
 * Someone who did not sign out, and would be lost if the browser forgot them.
 * @typedef {object} Aside
 * @property {string} secret
 * @property {string} name
 * @property {string} code
 * @property {boolean} [cameByCode]
 * @property {boolean} [returns] Whether the next sign-out goes back to them: a teacher who tries their class.
 */

const ROOMS_KEPT = 12;
/** With a sub-path after it, the key of the server that was last found there. */
const SERVER_AT = "nim.server-at";

/**
 * The secret to use with a server, which is `offered` if there was none.
 * @param {string} server
 * @param {string} offered
 */
export function secretFor(server, offered) {
  keepText(SERVER_AT + SUB_PATH, server);
  setOwnAside(server);
  if (!presentSecret(server)) keepText(keysFor(server).own, offered);
  return presentSecret(server);
}

/**
 * The secret of whoever this browser is, or nothing.
 * @param {string} server
 */
export function presentSecret(server) {
  const { byCode, own } = keysFor(server);
  return secretAt(byCode) || secretAt(own);
}

/**
 * What the rest of the page may know of the player.
 * @param {string} server
 * @returns {Player}
 */
export function describePlayer(server) {
  const keys = keysFor(server);
  return {
    tag: tagOf(presentSecret(server)),
    cameByCode: secretAt(keys.byCode) !== "",
    isKept: isStored(keys.byCode) && isStored(keys.own),
    earlier: asideAt(server).map(({ secret, name }) => ({ tag: tagOf(secret), name })),
    notes: { rooms: [], ...recallValue(keys.notes, {}) },
  };
}

/**
 * Adds to the notes on the player.
 * @param {string} server
 * @param {Partial<Notes>} added
 */
export function addNotes(server, added) {
  const { notes } = describePlayer(server);
  const rooms = [...(added.rooms ?? []), ...notes.rooms].slice(0, ROOMS_KEPT);
  keepText(keysFor(server).notes, JSON.stringify({ ...notes, ...added, rooms }));
}

/**
 * Makes the browser someone else.
 * @param {string} server
 * @param {Change} change
 */
export function replacePlayer(server, { to, aside }) {
  const [secret, { cameByCode }, earlier] = [presentSecret(server), describePlayer(server), asideAt(server)];
  const next = "secret" in to ? { ...to, cameByCode: true } : earlier.find((one) => tagOf(one.secret) === to.tag);
  if (!next) return;
  // Someone who signs in over their own earlier self must not find it there after signing out.
  // A teacher who came by code was kept only for the length of their own trial.
  const others = earlier.filter((one) => one !== next && !one.cameByCode && !(one.code && one.code === next.code));
  const kept = [
    ...(aside ? [{ ...aside, secret, cameByCode }] : []),
    ...others.map((one) => ({ ...one, returns: false })),
  ];
  install(server, next, kept, "Someone has signed in, in another tab.");
  if ("tag" in to) addNotes(server, { hasProgress: true, wasKnown: true });
}

/**
 * Forgets the player.
 * @param {string} server Empty on a page that has yet to reach it.
 * @param {string} why For every tab to show.
 */
export function forgetPlayer(server, why) {
  for (const each of server ? [server] : likelyServers()) {
    setOwnAside(each);
    const earlier = asideAt(each);
    const next = earlier.find((one) => one.returns);
    install(
      each,
      next,
      earlier.filter((one) => one !== next),
      why,
    );
  }
}

/**
 * Whether the browser has no player, so that its next connection makes a new guest.
 * @param {string} server Empty on a page that has yet to reach it.
 */
export function isNobody(server) {
  return !(server ? [server] : likelyServers()).some(presentSecret);
}

/**
 * Why the browser last stopped being someone.
 * @param {string} server
 */
export function lastFarewell(server) {
  return recallText(keysFor(server).farewell);
}

/** The server that was last at this address. The page of version 2 did not note it, so then any that is at no other. */
function likelyServers() {
  const last = recallText(SERVER_AT + SUB_PATH);
  if (last) return [last];
  const keys = storedKeys();
  const elsewhere = keys.filter((key) => key.startsWith(SERVER_AT)).map(recallText);
  const servers = keys.flatMap((key) => /^nim\.(?:signed-in|secret)\.(.+)/.exec(key)?.[1] ?? []);
  return [...new Set(servers)].filter((server) => !elsewhere.includes(server));
}

/**
 * @param {string} server
 * @param {Pick<Aside, "secret" | "cameByCode"> | undefined} next
 * @param {Aside[]} aside
 * @param {string} why
 */
function install(server, next, aside, why) {
  const keys = keysFor(server);
  keepText(keys.farewell, why);
  keepText(keys.aside, aside.length > 0 ? JSON.stringify(aside) : "");
  keepText(keys.notes, "");
  keepText(keys.own, next && !next.cameByCode ? next.secret : "");
  keepText(keys.byCode, next?.cameByCode ? next.secret : "");
}

/**
 * The page of version 2 kept the browser's own player under whoever had signed in, without a name.
 * @param {string} server
 */
function setOwnAside(server) {
  const { own, byCode, aside } = keysFor(server);
  if (!secretAt(own) || !secretAt(byCode)) return;
  keepText(aside, JSON.stringify([{ secret: secretAt(own), name: "", code: "" }, ...asideAt(server)]));
  keepText(own, "");
}

/**
 * @param {string} server
 * @returns {Aside[]}
 */
function asideAt(server) {
  return recallValue(keysFor(server).aside, []);
}

/** @param {string} key */
function secretAt(key) {
  return /^[0-9a-f]{32}$/.exec(recallText(key))?.[0] ?? "";
}

/**
 * Enough of a secret to tell it from another, and far too little to guess the rest.
 * @param {string} secret
 */
function tagOf(secret) {
  return secret.slice(0, 6);
}

/** @param {string} server */
function keysFor(server) {
  const [byCode, own, aside, notes, farewell] = ["signed-in", "secret", "aside", "notes", "farewell"].map(
    (name) => `nim.${name}.${server}`,
  );
  return { byCode, own, aside, notes, farewell };
}
