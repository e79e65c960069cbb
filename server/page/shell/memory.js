// The browser's storage. Where that is switched off, what is kept lasts as long as the page.

/** @import { Route } from "../core/routes.js" */

import { SUB_PATH } from "./site.js";

const PLACE_KEY = `nim.place${SUB_PATH}`;

/** @type {Map<string, string>} */
const unstored = new Map();

/**
 * What is kept under `key`, or nothing.
 * @param {string} key
 */
export function recallText(key) {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/**
 * Keeps `text` under `key`. An empty one deletes it.
 * @param {string} key
 * @param {string} text
 */
export function keepText(key, text) {
  unstored.delete(key);
  try {
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
  } catch {
    if (text) unstored.set(key, text);
  }
}

/**
 * What is kept under `key` as JSON, or `otherwise`.
 * @template T
 * @param {string} key
 * @param {T} otherwise
 * @returns {T}
 */
export function recallValue(key, otherwise) {
  try {
    return JSON.parse(recallText(key));
  } catch {
    return otherwise;
  }
}

/**
 * Whether what is under `key` will outlast the page.
 * @param {string} key
 */
export function isStored(key) {
  return !unstored.has(key);
}

/** Every key in the storage. */
export function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/**
 * The place that this tab had before it loaded the page.
 * @returns {Route | null}
 */
export function recallPlace() {
  try {
    return JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Keeps the tab's place for whichever address it loads next.
 * @param {Route | null} route
 */
export function keepPlace(route) {
  try {
    if (route) sessionStorage.setItem(PLACE_KEY, JSON.stringify(route));
    else sessionStorage.removeItem(PLACE_KEY);
  } catch {
    // Without storage the player does not outlast the page either.
  }
}
