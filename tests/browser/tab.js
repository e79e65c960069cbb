// The page without a browser: its state, driven by hand.

import assert from "node:assert/strict";
import { elementsOf } from "../../server/page/core/nodes.js";
import { routeOf } from "../../server/page/core/routes.js";
import { firstState, frozen } from "../../server/page/core/state.js";
import { update, viewPage } from "../../server/page/update.js";

const STONES = {
  game: "Stones",
  about: "",
  piece: "stone",
  pieces: "stones",
  smallest: [7],
  largest: [15],
  asks_start: false,
  take: { UpTo: 3 },
  last: "Loses",
  first: "Opponent",
  level: "Smart",
  coin: false,
};

/** The seat that every request asks for. */
export const TOKEN = "a1a2a3a4a5a6a7a8";

/** A game between Ana, who is to move, and Ben. */
export function snapshot(changes = {}) {
  const seats = ["Ana", "Ben"].map((name) => ({ name, presence: "Here", score: 0, wants_rematch: false }));
  const rules = { game: "Stones", take: "Any", last: "Loses", clock: null, summary: "", ...changes.rules };
  const piles = changes.piles ?? [3, 4, 5];
  const game = {
    game: "0102030405060708",
    code: changes.level ? null : "KXQMB",
    level: null,
    you: "First",
    token: TOKEN,
    seats,
    start: piles,
    piles,
    turn: 1,
    recent: [],
    clocks: null,
    outcome: null,
  };
  return { Snapshot: { ...game, ...changes, rules } };
}

function textOf(shape) {
  return typeof shape === "string" ? shape : shape.children.map(textOf).join("");
}

/** One tab, with the test as its server and its user. */
export class Tab {
  state = firstState({ origin: "http://nim", canShare: false, byTouch: false });
  now = 1e6;
  effects = [];

  /** Opens `address`, and connects. `kept` is the place that the tab had, and `notes` are the browser's on its player. */
  constructor(address, saved = {}, server = {}, { kept = null, notes = {} } = {}) {
    this.player = { tag: "", cameByCode: false, isKept: true, earlier: [], notes: { rooms: [], ...notes } };
    this.server = { id: "", name: "Room 12", chat: true, web: true, stores: true, one_room: false, ...server };
    this.happen({ visit: routeOf(address, saved), kept });
    this.connect();
  }

  /** A tab at a game. */
  static seated(changes, server) {
    const tab = new Tab(changes?.level ? "/play" : "/join/KXQMB", { token: TOKEN, seated: true }, server);
    tab.hear(snapshot(changes));
    tab.answer("Table", { Table: { coin: false, chat: [] } });
    tab.effects = [];
    return tab;
  }

  /** Runs one update, which must leave the state before it as it was. */
  happen(happening) {
    const before = JSON.stringify(this.state);
    const { state, effects } = update(this.state, happening, { now: this.now, date: this.now, token: TOKEN });
    assert.equal(JSON.stringify(this.state), before, "update changed its argument");
    this.state = state;
    this.effects.push(...effects);
  }

  connect() {
    this.happen({ up: frozen(this.server), player: this.player });
    this.hear({ Identified: { name: "Ana" } });
    this.answer("Games", { Games: [STONES] });
  }

  hear(...messages) {
    for (const message of messages) this.happen({ message });
  }

  /** Answers the latest request of this kind. */
  answer(kind, reply) {
    const { id } =
      this.sent("Ask").findLast(({ request }) => request === kind || request[kind]) ??
      assert.fail(`no ${kind} was asked for`);
    this.hear({ Reply: { id, reply } });
  }

  wait(millis) {
    this.now += millis;
    this.happen({ tick: true, hidden: false });
  }

  /** The fields of each message of this kind that has been sent. */
  sent(kind) {
    return this.effects.flatMap(({ send }) => (send === kind ? [kind] : (send?.[kind] ?? [])));
  }

  get view() {
    return viewPage(this.state);
  }

  all(isWanted) {
    return elementsOf(this.view.body).filter(({ props }) => isWanted(props));
  }

  /** The text of the element with this id, or of the whole page. */
  text(id) {
    return textOf(id ? this.all((props) => props.id === id)[0] : this.view.body);
  }

  /** The texts of the elements of this class. */
  texts(name) {
    return this.all((props) => props.class?.split(" ").includes(name)).map(textOf);
  }

  piece(pile, count) {
    return this.all((props) => props["data-pile"] === pile && props["data-count"] === count)[0];
  }

  control(name) {
    const isNamed = (shape) =>
      shape.props.id === name ||
      shape.props["aria-label"] === name ||
      (shape.props.onpress !== undefined && textOf(shape) === name);
    return elementsOf(this.view.body).find(isNamed) ?? assert.fail(`no ${name} in: ${this.text()}`);
  }

  /** Presses a control, by name or as a shape. With `again`, it is the second half of a double tap. */
  press(target, again = false) {
    const { props } = typeof target === "string" ? this.control(target) : target;
    this.happen({ press: props.onpress ?? props.onsubmit, again, byTouch: true });
  }

  key(name, again = false) {
    const press = this.view.keys[name];
    if (press) this.happen({ press, again, byTouch: false });
  }

  type(name, value) {
    this.happen({ act: this.control(name).props.oninput, value });
  }

  point(pile, count) {
    this.happen({ act: this.piece(pile, count).props.onpoint, value: "" });
  }

  /** The move whose pieces are ringed. */
  get marked() {
    const ringed = this.all((props) => props.class?.includes("marked"));
    return ringed.length > 0 ? { pile: ringed[0].props["data-pile"], count: ringed.length } : null;
  }
}
