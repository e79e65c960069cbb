// Starts the page. Everything that happens goes through `update`; this file does what that asks.

/** @import { Effect, Happening } from "./core/state.js" */

import { firstState } from "./core/state.js";
import { followAddress, showAddress } from "./shell/address.js";
import { copyText, shareLink } from "./shell/clipboard.js";
import { listenToInput } from "./shell/input.js";
import { connect, redial, transmit } from "./shell/link.js";
import { moveFocus, render } from "./shell/render.js";
import { update, viewPage } from "./update.js";

const TICK_MILLIS = 200;

const pageElement = Object.assign(document.createElement("div"), { id: "page" });
let pageState = firstState({ origin: location.origin, canShare: "share" in navigator, byTouch: !matchMedia("(hover: hover)").matches });
let pageView = viewPage(pageState);
/** @type {Happening[]} Drawing can itself cause events, such as a field's losing the focus. They wait their turn. */
const backlog = [];

/** @param {Happening} happening */
function dispatch(happening) {
  if (backlog.push(happening) > 1) return;
  try {
    for (const next of backlog) advance(next);
  } finally {
    backlog.length = 0;
  }
}

/** @param {Happening} happening */
function advance(happening) {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  const token = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const { state, effects } = update(pageState, happening, { now: Date.now(), token });
  pageState = state;
  pageView = viewPage(state);
  render(pageElement, pageView.body);
  if (document.title !== pageView.title) document.title = pageView.title;
  effects.forEach(perform);
}

/** @param {Effect} effect */
function perform(effect) {
  if ("send" in effect) transmit(effect.send);
  else if ("address" in effect) showAddress(effect);
  else if ("focus" in effect) moveFocus(effect.focus);
  else if ("copy" in effect) copyText(effect.copy).then((done) => dispatch({ act: effect.then, value: done ? "done" : "" }));
  else if ("share" in effect) shareLink(effect.share);
  else redial();
}

// The link comes first, since it takes longest.
connect(dispatch);
if (document.body) document.body.append(pageElement);
else addEventListener("DOMContentLoaded", () => document.body.append(pageElement));
listenToInput(() => pageView.keys ?? {}, dispatch);
followAddress(dispatch);
setInterval(() => dispatch({ tick: true, hidden: document.hidden }), TICK_MILLIS);
