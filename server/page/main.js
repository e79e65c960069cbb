// Starts the page. Everything that happens goes through `update`; this file does what that asks.

/** @import { Effect, Happening } from "./core/state.js" */

import { firstState } from "./core/state.js";
import { changesBetween } from "./feel/changes.js";
import { SOUND_KEY, hasSound, soundsBetween, takeSoundChoice } from "./feel/sounds.js";
import { followAddress, showAddress } from "./shell/address.js";
import { copyText, shareLink } from "./shell/clipboard.js";
import { downloadCsv } from "./shell/download.js";
import { listenToInput } from "./shell/input.js";
import { changePlayer, connect, expel, notePlayer, redial, transmit } from "./shell/link.js";
import { keepPlace, keepText, recallText } from "./shell/memory.js";
import { drawWithMotion } from "./shell/motion.js";
import { moveFocus, render } from "./shell/render.js";
import { playSound, wakeSpeaker } from "./shell/speaker.js";
import { update, viewPage } from "./update.js";

const TICK_MILLIS = 200;

const root = Object.assign(document.createElement("div"), { id: "page" });
let state = firstState({
  origin: location.origin,
  canShare: "share" in navigator,
  byTouch: !matchMedia("(hover: hover)").matches,
});
let view = viewPage(state);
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
  const now = performance.timeOrigin + performance.now();
  const next = update(state, happening, { now, date: Date.now(), token: randomDigits(8), secret: randomDigits(16) });
  if (next.view.title !== view.title) document.title = next.view.title;
  const before = state;
  ({ state, view } = next);
  drawWithMotion(changesBetween(before, state), () => render(root, view.body));
  next.effects.forEach(perform);
  soundsBetween(before, state).forEach(playSound);
  // A change of player starts the state afresh. Off outlasts that, but on must not reach the next pupil.
  if (state.wantsSound !== null || before.wantsSound === null) return;
  if (before.wantsSound) keepText(SOUND_KEY, "");
  recallSoundChoice();
}

function recallSoundChoice() {
  perform({ recall: SOUND_KEY, then: takeSoundChoice });
}

/** @param {number} bytes */
function randomDigits(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Effect} effect */
function perform(effect) {
  if ("send" in effect) transmit(effect.send);
  else if ("address" in effect) showAddress(effect);
  else if ("focus" in effect) moveFocus(effect.focus);
  else if ("copy" in effect)
    copyText(effect.copy).then((done) => dispatch({ act: effect.then, value: done ? "done" : "" }));
  else if ("share" in effect) shareLink(effect.share);
  else if ("become" in effect) changePlayer(effect.become);
  else if ("expel" in effect) expel(effect.expel);
  else if ("note" in effect) notePlayer(effect.note);
  else if ("place" in effect) keepPlace(effect.place);
  else if ("download" in effect) downloadCsv(effect.download, effect.text);
  else if ("keep" in effect) keepText(effect.keep, effect.value);
  else if ("recall" in effect) dispatch({ act: effect.then, value: recallText(effect.recall) });
  else if ("print" in effect) print();
  else redial();
}

// The link comes first, since it takes longest.
connect(dispatch);
if (document.body) document.body.append(root);
else addEventListener("DOMContentLoaded", () => document.body.append(root));
listenToInput(() => view.keys ?? {}, dispatch);
for (const name of ["click", "keydown"])
  addEventListener(name, () => hasSound(state) && (state.place || state.practice) && wakeSpeaker());
addEventListener("storage", ({ key }) => key === SOUND_KEY && recallSoundChoice());
followAddress(dispatch);
recallSoundChoice();
const tick = () => dispatch({ tick: true, hidden: document.hidden });
tick();
setInterval(tick, TICK_MILLIS);
