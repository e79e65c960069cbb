// What surrounds every screen: the way home, the player's name, the switch for sounds, and messages.

/** @import { Child } from "../core/nodes.js" */
/** @import { State, Step, View } from "../core/state.js" */

import { h, link } from "../core/nodes.js";
import { isUnnamed, signInCodeIn } from "../core/player.js";
import { routeTo } from "../core/routes.js";
import { ask, notify } from "../core/step.js";
import { isolated } from "../core/words.js";
import { soundSwitch } from "../feel/sounds.js";

/** Far more than a name may have, so that the server can say what is wrong with one. */
const MOST_TYPED_NAME = 200;

/**
 * The page around `view`. Its messages float, so that they never move what is about to be tapped.
 * @param {State} state
 * @param {View} view
 * @param {Child} strips What leads elsewhere, above the screen.
 */
export function frame(state, view, strips) {
  const logo = [h("img", { src: "/icon.svg", alt: "", width: 32, height: 32 }), "Nim"];
  return h(
    "div.frame",
    { class: view.fills ? "fills" : view.bare && "bare" },
    h(
      "header.top",
      null,
      h("h1", null, link(logo, routeTo("home"))),
      h("p.quiet", { id: "server-name" }, state.server && `on ${isolated(state.server.name)}`),
      nameForm(state),
      state.route.part !== "screen" && soundSwitch(state),
    ),
    h(
      "main",
      null,
      h(
        "div.banners",
        { key: "banners" },
        h("p.banner", { role: "status" }, troubleInWords(state)),
        h("p.banner", { role: "alert" }, state.notice?.text),
      ),
      h(
        "div.unseen",
        { id: "spoken", role: "log" },
        state.spoken.map(({ key, text }) => h("p", { key }, text)),
      ),
      strips,
      view.body,
    ),
  );
}

/** @param {State} state */
function troubleInWords(state) {
  if (state.paused) return "Paused: the server cannot store moves. Nothing is lost, and the clocks are stopped.";
  return state.hostHasLeft ? "" : state.trouble;
}

/** @param {State} state */
function nameForm(state) {
  return h(
    "form",
    { id: "name-form", onsubmit: () => {} },
    h("label", { for: "name" }, "You are"),
    h("input", {
      id: "name",
      type: "text",
      value: state.typedName ?? (isUnnamed(state) ? "" : state.name),
      placeholder: state.name,
      maxlength: MOST_TYPED_NAME,
      autocomplete: "nickname",
      enterkeyhint: "done",
      dir: "auto",
      translate: "no",
      readonly: state.lesson !== null,
      title: state.lesson && "Only your teacher can change your name.",
      oninput: (step, typed) => (step.state.typedName = typed),
      onchange: rename,
    }),
  );
}

/**
 * Asks for a new name, and says so if the player gets another.
 * @param {Step} step
 * @param {string} typed
 */
export function rename(step, typed) {
  const { state } = step;
  const name = typed.trim().replace(/\s+/g, " ");
  state.typedName = null;
  if (name === state.name) return;
  if (signInCodeIn(name))
    return notify(step, 'That is a sign-in code, so keep it out of your name. Type it under "Have a code?".');
  if (!name || !state.online)
    return notify(
      step,
      `${name ? "The server is out of reach" : "A name cannot be empty"}, so you are still ${isolated(state.name)}.`,
    );
  state.typedName = typed;
  ask(step, { Rename: { name } }, (next, reply) => {
    if (next.state.typedName === typed) next.state.typedName = null;
    if (reply.kind === "Refused") notify(next, `${reply.body.text} You are still ${isolated(next.state.name)}.`);
    if (reply.kind !== "Rename") return;
    Object.assign(next.state, { name: reply.body.name, notice: null });
    if (reply.body.name !== name)
      notify(next, `${isolated(name)} is taken here, so you are ${isolated(reply.body.name)}.`);
  });
}
