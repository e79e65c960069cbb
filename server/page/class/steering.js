// What a teacher does to the whole class at once.

/** @import { ClassState, Destination, Switch } from "../protocol.js" */
/** @import { State, Step } from "../core/state.js" */
/** @import { Overview } from "../parts/overview.js" */
/** @import { Sending } from "./endings.js" */

import { button, h, heading, link } from "../core/nodes.js";
import { routeTo } from "../core/routes.js";
import { bound, formAnswer, textField } from "../parts/form.js";
import { typedRules } from "../parts/typed-rules.js";
import { makeTournament } from "../screens/organising.js";
import { routeToTournament } from "../tournament/entry.js";
import { endingQuestion, sendOrAsk } from "./endings.js";
import { drawPoll } from "./poll.js";
import { teach } from "./requests.js";

/**
 * The pause, and the three switches.
 * @param {State} state
 * @param {ClassState} taught
 */
export function switchBar(state, { poll, switches: { paused, hints, chat, open } }) {
  /** @type {(name: Switch, on: boolean) => (step: Step) => void} */
  const set = (name, on) => (step) => teach(step, "switches", { Set: [name, on] });
  /** @type {(label: string, name: Switch, on: boolean) => ReturnType<typeof h>} */
  const toggle = (label, name, on) =>
    h(
      "button.switch",
      { type: "button", role: "switch", "aria-checked": String(on), onpress: set(name, !on) },
      label,
      h("span", { "aria-hidden": "true" }, on ? "on" : "off"),
    );
  return [
    h(
      "div.tools",
      { key: "switches" },
      button(
        poll ? (paused ? "Will stay paused" : "Pause afterwards") : paused ? "Paused: go on" : "Pause everyone",
        set("Paused", !paused),
        { key: "pause", id: "pause", class: paused ? "alarm" : "primary" },
      ),
      toggle("Hints", "Hints", hints),
      state.server?.chat && toggle("Chat", "Chat", chat),
      toggle("Newcomers", "Open", open),
    ),
    formAnswer(state, "switches"),
  ];
}

/**
 * The question that is on, or the form that puts one; and the form that sends everyone somewhere.
 * @param {State} state
 * @param {Overview} overview
 * @param {ClassState} taught
 * @param {number} here
 */
export function steeringCards(state, overview, { poll, direction }, here) {
  const sending = sendingCard(state, overview.code, direction);
  if (!poll) return [sending, askingCard(state), tournamentCard(state, overview)];
  const question = h(
    "section.card",
    { id: "question-card" },
    heading("What would you take?"),
    h(
      "div.tools",
      null,
      button("Reveal the answer", poll.advice ? null : (step) => teach(step, "poll", "Reveal"), { class: "primary" }),
      button("End the question", (step) => teach(step, "poll", "EndPoll")),
    ),
    h("small.quiet", null, "Games wait until you end it."),
    formAnswer(state, "poll"),
    drawPoll(state, poll, here),
  );
  return [question, sending, tournamentCard(state, overview)];
}

/**
 * @param {State} state
 * @param {string} code
 * @param {ClassState["direction"]} direction
 */
function sendingCard(state, code, direction) {
  const {
    course,
    games,
    forms: { typed },
  } = state;
  const chosen = typed.destination ?? `Stage ${course?.[0]?.stage}`;
  const [kind, name] = chosen.split(" ");
  // Each game has a field of its own, so that the piles typed for one never start another.
  const pilesField = `sent-piles-${name}`;
  const rules = typedRules({ game: name, piles: typed[pilesField] });
  /** @type {Destination} */
  const to = kind === "Stage" ? { Stage: name } : kind === "Computer" ? { Computer: rules } : { Classmate: rules };
  /** @type {Sending} */
  const sending = { code, form: "send", label: "Send", act: (step) => teach(step, "send", { Send: to }) };
  /** @type {(way: string, whom: string) => ReturnType<typeof h>} */
  const gameGroup = (way, whom) =>
    h(
      "optgroup",
      { label: `A game against ${whom}` },
      games.map(({ game }) => h("option", { value: `${way} ${game.toLowerCase()}` }, `${game} against ${whom}`)),
    );
  return h(
    "section.card",
    { key: "sending" },
    h(
      "form.tools",
      { onsubmit: (step) => sendOrAsk(step, sending) },
      h(
        "label.field.wide",
        null,
        "Send everyone to",
        h(
          "select",
          bound(state, "destination", chosen),
          h(
            "optgroup",
            { label: "A stage of the course" },
            course?.map(({ stage, title }, index) =>
              h("option", { value: `Stage ${stage}` }, `${index + 1}. ${title}`),
            ),
          ),
          gameGroup("Computer", "the computer"),
          gameGroup("Classmate", "a classmate"),
        ),
      ),
      kind !== "Stage" && textField(state, pilesField, "Starting with", { placeholder: "as usual" }),
      h("button", null, "Send"),
    ),
    endingQuestion(state, sending),
    direction &&
      h(
        "p.quiet",
        null,
        `Sent: ${direction.words}. `,
        button("Take it back", (step) => teach(step, "send", { Send: null }), { class: "plain" }),
      ),
    formAnswer(state, "send"),
  );
}

/**
 * @param {State} state
 * @param {Overview} overview
 */
function tournamentCard(state, { code, held }) {
  /** @type {Sending} */
  const sending = { code, form: "tournament", label: "Hold it", act: (step) => makeTournament(step, code) };
  const isOver = held?.phase === "Finished";
  return h(
    "section.card",
    { key: "tournament" },
    h(
      "div.tools",
      null,
      held &&
        link(isOver ? "Open the podium" : "Open the tournament", routeToTournament(held.code), {
          class: isOver ? "button" : "button primary",
        }),
      button(held ? "Hold another" : "Hold a tournament", (step) => sendOrAsk(step, sending), { key: "hold" }),
      link("Choose its game and length", routeTo("tournament", { saved: { forClass: code } }), { key: "choose" }),
    ),
    endingQuestion(state, sending),
    formAnswer(state, "tournament"),
  );
}

/** @param {State} state */
function askingCard(state) {
  const {
    games,
    forms: { typed },
  } = state;
  const game = typed["asked-game"] ?? games[0]?.game ?? "";
  const pilesField = `asked-piles-${game}`;
  return h(
    "section.card",
    { key: "asking" },
    h(
      "form.tools",
      { onsubmit: (step) => teach(step, "pose", { Pose: typedRules({ game, piles: typed[pilesField] }) }) },
      h(
        "label.field",
        null,
        "Ask for a move in",
        h(
          "select",
          bound(state, "asked-game", game),
          games.map((info) => h("option", { value: info.game }, info.game)),
        ),
      ),
      textField(state, pilesField, "With piles", { placeholder: "as usual" }),
      h("button", null, "Ask the class"),
    ),
    formAnswer(state, "pose"),
  );
}
