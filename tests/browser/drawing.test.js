// What the words say is what the board shows, without a browser or a server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { elementsOf } from "../../server/page/core/nodes.js";
import { Tab, snapshot } from "./tab.js";

const move = (pile, count) => ({ pile, count });
const adviceWith = (piles, figure, best) => ({
  moves: [best],
  nudge: "The nudge.",
  caption: "The caption.",
  answer: "The answer.",
  why: "The reason.",
  picture: { piles, described: "", figure },
});
const ROWS = [[2, 1], [4], [4, 1]];
const BUNDLED = adviceWith([3, 4, 5], { Bundles: { counting: "Whole", rows: ROWS, unpaired: [2] } }, move(0, 2));
const bundles = (rows, spoiling) => ({ Bundles: { counts_as: [], rows, spoiling } });
const classWith = (hints) => ({
  Class: {
    code: "BCDFG",
    name: "Year 7",
    switches: { paused: false, hints, chat: true, open: true },
    direction: null,
    poll: null,
  },
});

/** How many things glow in each pile. */
const glowing = (tab) =>
  tab
    .all((props) => props.class === "pile")
    .map((pile) => elementsOf(pile).filter(({ props }) => /\blit\b/.test(props.class)).length);

function pictured(advice, rules) {
  const tab = Tab.seated({ level: "Perfect", piles: advice.picture.piles, rules });
  tab.press("Hint");
  tab.answer("Hint", { Hint: advice });
  tab.press("Picture");
  return tab;
}

function practising(address, changes) {
  const tab = new Tab(address);
  const { rules, piles } = snapshot().Snapshot;
  const exercise = { step: 0, title: "", goal: "", rules, start: piles, piles, played: [], task: "Move", comment: "" };
  const rest = { nudge: "", picture: null, advice: null, counts: true, streak: 0, best: 0, needed: 5, passed: null };
  tab.answer("Practise", { Practise: { ...exercise, ...rest, ...changes } });
  return tab;
}

function reviewing(moves, mistakes, why = "") {
  const { game: id, rules, start } = snapshot().Snapshot;
  const tab = new Tab(`/review/${id}`);
  const entry = { id, game: "Stones", players: ["Ana", "Rose"], outcome: { winner: "Second", ending: "OutOfTime" } };
  tab.answer("Summary", { Summary: { you: "First", why, mistakes } });
  tab.answer("Review", { Review: { entry, rules, start, moves, next: null } });
  return tab;
}

test("a count says in words whether a move is marked or has been made", () => {
  const tab = Tab.seated({ piles: [61, 64], start: [63, 64], recent: [move(0, 2)] });
  assert.deepEqual(tab.texts("count"), ["61 was 63", "64"]);
  tab.press(tab.piece(1, 3));
  assert.deepEqual(tab.texts("count"), ["61", "64 → 61"]);
});

test("what glows is what the winning move takes, and never what is to stay", () => {
  const rungs = [0, 1, 2, 3, 4, 5, 6].map((size) => ({
    size,
    starred: size === 0 || size === 2,
    in_reach: [2, 3, 5].includes(size),
  }));
  for (const [piles, figure, best] of [
    [[6], { Ladder: { pile: 0, rungs } }, move(0, 4)],
    [[1, 1, 5], { Singles: { singles: [0, 1] } }, move(2, 4)],
    [[1, 5], { Singles: { singles: [0] } }, move(1, 5)],
    [[0, 1, 1], { Singles: { singles: [1, 2] } }, move(1, 1)],
    [[3, 6], { Twins: { shared: 3 } }, move(1, 3)],
    [[7], { Groups: { pile: 0, last_apart: true, size: 4, groups: 1, left_over: 2 } }, move(0, 2)],
  ]) {
    const tab = pictured(adviceWith(piles, figure, best));
    tab.press("Answer");
    const taken = piles.map((_, pile) => (pile === best.pile ? best.count : 0));
    assert.deepEqual([glowing(tab), tab.all((props) => /lit marked/.test(props.class)).length], [taken, best.count]);
    assert.equal(tab.texts("glow").length, 1);
  }
});

test("of three bundles of a size only one glows, in the pile that can be put right", () => {
  const rows = [[1], [2, 1], [4, 1]];
  const tab = pictured(adviceWith([1, 3, 5], { Bundles: { counting: "Whole", rows, unpaired: [] } }, move(2, 3)));
  tab.answer("Bundles", bundles(rows, [4, 2, 1]));
  assert.deepEqual([glowing(tab), tab.texts("glow")], [[0, 1, 2], ["has no partner"]]);
  assert.deepEqual(tab.texts("tick"), []);
  const ticked = pictured(BUNDLED);
  ticked.answer("Bundles", bundles(ROWS, [2]));
  assert.deepEqual(ticked.texts("tick"), ["marks a paired column"]);
});

test("a hint's answer is on the screen only while its move is marked, and Enter is for the board", () => {
  const tab = pictured(BUNDLED);
  const shown = () => [tab.text("hint"), tab.texts("count")[1], tab.effects.findLast(({ focus }) => focus)?.focus];
  tab.press("Answer");
  assert.deepEqual(shown(), ["The answer. The reason.", "3 → 1", "#board"]);
  tab.press("Try taking more from A");
  assert.deepEqual(shown(), ["The caption.", "3 → 0", "#board"]);
  tab.press("Put back");
  assert.equal(tab.text("hint"), "The answer. The reason.");
  tab.press("Try taking more from B");
  tab.press("Answer");
  assert.deepEqual(shown(), ["The answer. The reason.", "3 → 1", "#board"]);
});

test("in a round that counts, trying a move neither glows nor ticks", () => {
  for (const [counts, ticks] of [
    [false, 3],
    [true, 0],
  ]) {
    const tab = practising("/learn/bundles", { picture: BUNDLED.picture, counts });
    tab.answer("Bundles", bundles(ROWS, [2]));
    assert.deepEqual(glowing(tab), [1, 0, 0]);
    tab.type("Number", "2");
    tab.answer("Bundles", bundles([[1], [4], [4, 1]], []));
    assert.deepEqual([tab.texts("bundle").length, tab.text("board").split("✓").length - 1], [4, ticks]);
  }
});

test("digits of any script are a number", () => {
  const tab = Tab.seated({ piles: [9000, 5] });
  for (const [typed, left] of Object.entries({
    "٢": "8,998",
    "۱۰": "8,990",
    "९": "8,991",
    "２": "8,998",
    "١٬٠٠٠": "8,000",
  })) {
    tab.type("Number", typed);
    assert.equal(tab.texts("planned")[0], left, typed);
  }
});

test("a review opens on the mistake that its headline names, which may be a move that was never made", () => {
  const slip = { play: move(0, 1), better: [move(0, 2), "take 2"] };
  const named = reviewing(
    [slip, slip, slip],
    [3, 1, 2].map((turn) => [turn, BUNDLED]),
    "Rose never gave it back.",
  );
  assert.match(named.text("comment"), /^3\. You took 1/);
  assert.equal(elementsOf(named.control("why")).find(({ props }) => props.translate === "no").children[0], "Rose");
  named.press("Next mistake");
  assert.match(named.text("comment"), /^1\. You took 1/);

  const timedOut = reviewing([], [[1, BUNDLED]]);
  assert.match(timedOut.text("comment"), /^There was a way to win\. The answer\./);
  assert.equal(timedOut.texts("count")[1], "3 → 1");
});

test("when hints go off, an open hint goes with its move, and one that is on its way never shows", () => {
  const tab = pictured(BUNDLED);
  tab.hear(classWith(true));
  tab.press("Answer");
  tab.hear(classWith(false));
  assert.doesNotMatch(tab.text(), /The (nudge|caption|answer|reason)|3 → 1/);
  assert.deepEqual(tab.texts("bundle"), []);
  tab.hear(classWith(true));
  tab.press("Hint");
  tab.hear(classWith(false));
  tab.answer("Hint", { Hint: BUNDLED });
  assert.doesNotMatch(tab.text(), /The nudge/);
});

test("when hints go off, a review and a missed puzzle's reason go at once", () => {
  const review = reviewing([], [[1, BUNDLED]]);
  const missed = { task: "Missed", played: [[true, move(0, 1)]], comment: "The reason.", advice: BUNDLED };
  const puzzle = practising("/puzzles", { ...missed, needed: null });
  for (const tab of [review, puzzle]) {
    assert.match(tab.text(), /The reason/);
    tab.hear(classWith(true), classWith(false));
    assert.doesNotMatch(tab.text(), /The reason|Show me/);
  }
  assert.equal(review.control("Done").props.href, "/");
});

test("puzzles have a title and open on the first stages' ending, and the last stage says that it is the last", () => {
  const puzzle = practising("/puzzles", { needed: null });
  assert.deepEqual(puzzle.sent("Ask").find(({ request }) => request.Practise).request.Practise.topic, {
    Puzzles: "balls",
  });
  assert.match(puzzle.texts("progress")[0], /^Puzzles/);
  const last = practising("/learn/12", { task: "Solved", passed: { idea: "", next: null, ready_for: null } });
  last.wait(2000);
  assert.match(last.text(), /That was the last stage/);
});
