// Presses, forms and words that must agree with them, without a browser or a server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab, snapshot } from "./tab.js";

test("a press that is ignored as half of a double tap does not put the next one off", () => {
  const tab = Tab.seated();
  const taken = [0, 1, 2, 3, 4].filter((number) => {
    let isTaken = false;
    tab.wait(600);
    tab.happen({ press: () => (isTaken = true), again: number > 0, byTouch: true });
    return isTaken;
  });
  assert.deepEqual(taken, [0, 2, 4]);
});

test("typed rules keep the game that is shown, outlast choosing one, and have their error beside them", () => {
  const tab = new Tab("/?level=strong");
  tab.press("Change the rules");
  const field = (name) => tab.all((props) => props.name === name)[0].props;
  tab.happen({ act: field("piles").oninput, value: "3,x" });
  const words = { level: "strong", game: "stones", piles: "3,x" };
  assert.deepEqual(tab.state.route.query, words);
  tab.happen({ act: field("game").onchange, value: "" });
  assert.deepEqual(tab.state.route.query, words);
  for (const name of ["piles", "clock"]) {
    tab.happen({ act: field(name).oninput, value: "3,x" });
    tab.answer("Rules", { Refused: { reason: "BadRules", text: "No such pile." } });
    assert.match(tab.texts("fields")[0], /^PilesNo such pile\.A move takes/);
  }
});

test("a bad clock does not cost the piles that were typed, when another game is chosen", () => {
  const tab = new Tab("/?game=classic&piles=4,5&clock=abc");
  const refuse = () => tab.answer("Rules", { Refused: { reason: "BadRules", text: "A clock of abc will not do." } });
  refuse();
  tab.happen({ act: tab.all((props) => props.name === "game")[0].props.onchange, value: "" });
  refuse();
  assert.equal(tab.state.route.query.piles, "4,5");
});

test("someone who never moved is not said to have run out of time", () => {
  const outcome = { winner: "First", ending: "OutOfTime", coin: false };
  assert.deepEqual(
    [2, 4].map((turn) => Tab.seated({ turn, outcome }).text("status")),
    ["You win (Ben never made a move)", "You win (Ben ran out of time)"],
  );
});

test("a move that the server refuses is said not to have been played", () => {
  const tab = Tab.seated();
  for (const key of ["ArrowLeft", "Enter"]) tab.key(key);
  tab.hear({ Refused: { reason: "WrongTurn", text: "That turn is over." } }, snapshot());
  assert.match(tab.text(), /Your move was not played\. That turn is over\./);
});

test("a class's door says what becomes of the stages that are done", () => {
  const tab = new Tab("/class/BCDFG/join");
  const state = { code: "BCDFG", name: "Year 7", switches: { open: true }, direction: null, poll: null };
  tab.answer("Class", { Class: { state, here: 0, standings: [] } });
  tab.answer("Course", { Course: [true, false].map((done) => ({ stage: "", title: "", done })) });
  assert.match(tab.text(), /\(1 of 2\) stays with Ana/);
});

test("an arrow may be pressed as fast as one likes, and Enter may not", async (t) => {
  const listeners = {};
  class Element {
    matches = () => false;
  }
  const addEventListener = (name, listener) => (listeners[name] = listener);
  const globals = { Element, ResizeObserver: class {}, addEventListener, document: { addEventListener } };
  Object.assign(globalThis, globals);
  t.after(() => Object.keys(globals).forEach((name) => delete globalThis[name]));
  const { listenToInput } = await import("../../server/page/shell/input.js");
  const repeats = [];
  listenToInput(
    () => ({ ArrowLeft() {}, Enter() {} }),
    ({ again }) => repeats.push(again),
  );
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter", "Enter"])
    listeners.keydown({ key, target: new Element(), preventDefault() {} });
  assert.deepEqual(repeats, [false, false, false, true]);
});
