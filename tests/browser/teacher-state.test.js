// The screens of a teacher, a projector and a tournament, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab, snapshot } from "./tab.js";

const SWITCHES = { paused: false, hints: true, chat: true, open: true };
const CLASS = { code: "KXQMB", name: "Year 7", switches: SWITCHES, direction: null, poll: null };
const RULES = { game: "Stones", take: "Any", last: "Wins", clock: null, summary: "" };
const INFO = {
  code: "BCDFG",
  title: "Cup",
  phase: "Running",
  seconds_left: 60,
  paused: false,
  players: 2,
  is_organiser: false,
};

function requests(tab, kind) {
  return tab.sent("Ask").flatMap(({ request }) => request[kind] ?? []);
}

function teacherTab() {
  const tab = new Tab("/class/KXQMB");
  tab.answer("Tiles", { Tiles: { state: CLASS, afresh: true, tiles: [], next: 1, more: false } });
  return tab;
}

/** Submits the form that has this field. */
function submitWith(tab, id) {
  const has = (shape) => shape.props?.id === id || shape.children?.some(has);
  tab.press(tab.all((props) => props.onsubmit).find(has));
}

function placing(name, rank, points) {
  return { rank, name, cell: name, bot: false, points, games: 2, chances: 0, kept: 0, status: "Ready" };
}

function tournamentTab(changes, name) {
  const tab = new Tab("/tournament/BCDFG");
  if (name) tab.hear({ Identified: { name } });
  const usual = { info: INFO, rules: RULES, largest: [3, 4], class: null, is_closed: false, standings: [] };
  tab.answer("Tournament", { Tournament: { ...usual, next: null, you: null, featured: null, ...changes } });
  return tab;
}

test("a Send asks first exactly when it would end something, and says what", () => {
  const [waiting, over] = ["Waiting", "Finished"].map((phase) => ({ ...INFO, phase }));
  for (const [underway, question] of [
    [{ tournaments: [over] }, null],
    [{ tournaments: [waiting] }, "This stops tournament BCDFG."],
    [{ games: 3 }, "This calls off 3 unfinished games."],
    [{ question: true }, "This ends the question."],
    [{ tournaments: [over, INFO] }, "This stops tournament BCDFG."],
  ]) {
    const tab = teacherTab();
    submitWith(tab, "destination");
    tab.answer("Underway", { Underway: { games: 0, question: false, tournaments: [], ...underway } });
    if (question) {
      assert.deepEqual([tab.text("question"), requests(tab, "Teach")], [question, []]);
      tab.press("Yes, send");
    }
    assert.equal(requests(tab, "Teach").length, 1);
  }
});

test("the form for a class's tournament asks too", () => {
  const tab = new Tab("/tournament", { forClass: "KXQMB" });
  submitWith(tab, "minutes");
  tab.answer("Underway", { Underway: { games: 0, question: false, tournaments: [INFO] } });
  assert.deepEqual([tab.text("question"), requests(tab, "NewTournament")], ["This stops tournament BCDFG.", []]);
  tab.press("Yes, hold it");
  tab.answer("Rules", { Rules: { setup: {}, level: null, rules: RULES, coin: false } });
  assert.equal(requests(tab, "NewTournament")[0].class, "KXQMB");
});

test("a long list goes in parts that fit a message, and a change to it withdraws the names", () => {
  const [tab, list] = [teacherTab(), "𝒜na Zoë\r\n".repeat(400)];
  tab.type("list", list);
  submitWith(tab, "list");
  const parts = requests(tab, "ReadRoster");
  assert.equal(parts.map(({ text }) => text).join(""), list);
  assert.ok(parts.every(({ text }) => text.isWellFormed() && Buffer.byteLength(text) < 2000));
  assert.deepEqual(
    parts.map(({ part, more }) => [part, more]),
    parts.map((_, index) => [index, index < parts.length - 1]),
  );
  tab.answer("ReadRoster", { ReadRoster: { names: ["Ana"], note: "Shortened." } });
  assert.match(tab.text("roster"), /Shortened\.AnaAdd 1 pupil/);
  tab.type("list", "Ben");
  assert.doesNotMatch(tab.text(), /Add 1 pupil/);
  assert.deepEqual(requests(tab, "Teach"), []);
});

test("the projector's link follows a change of address", () => {
  const tab = new Tab("/class/KXQMB/screen");
  tab.answer("Class", { Class: { state: CLASS, here: 0, standings: [] } });
  for (const link of ["http://192.0.2.1/join/KXQMB", "http://192.0.2.2/join/KXQMB"]) {
    tab.answer("Invitation", { Invitation: { link, qr_code: [] } });
    assert.equal(tab.text("room-link"), link);
    tab.wait(3000);
  }
});

test("the leaderboard says how it is ordered, and a class's has coins and wins", () => {
  const tab = new Tab("/leaderboard");
  const players = [{ name: "Ben", wins: 2, losses: 5, coins: 1, rating: { points: 1400, provisional: false } }];
  tab.answer("Standings", { Standings: { players, next: null, you: null } });
  assert.match(tab.text("leaderboard"), /1400Settled ratings come first, then those with a \?/);
  tab.hear({ Class: CLASS });
  assert.match(tab.text("leaderboard"), /#NameCoinsWon1Ben12By coins, then wins\./);
});

test("of two with one name, only the player's own row is marked", () => {
  const standings = [placing("Eve", 1, 2), placing("Eve", 2, 0)];
  assert.deepEqual(tournamentTab({ standings, you: { ...standings[1] } }).texts("own"), ["2Eve (you)02–"]);
});

test("a tournament of several piles says so", () => {
  assert.match(tournamentTab({ info: { ...INFO, phase: "Waiting" } }).text(), /Take any number from a pile\./);
});

test("a name that is refused shows beside its field, and enters nobody", () => {
  const tab = tournamentTab({}, "Guest 7");
  tab.type("entry-name", "A".repeat(40));
  submitWith(tab, "entry-name");
  tab.answer("Rename", { Refused: { reason: "BadText", text: "Too long." } });
  assert.deepEqual([tab.texts("complaint"), requests(tab, "Enter")], [["Too long."], []]);
  tab.type("entry-name", "Al");
  submitWith(tab, "entry-name");
  tab.answer("Rename", { Rename: { name: "Al" } });
  assert.equal(requests(tab, "Enter").length, 1);
});

test("a podium leads back to the games, and a class's tournament to its class's door", () => {
  const podium = tournamentTab({ info: { ...INFO, phase: "Finished" } });
  podium.press("Back to the games");
  assert.equal(podium.state.route.screen, "home");

  const closed = tournamentTab({ is_closed: true });
  closed.type("class-code", " kxqmb");
  submitWith(closed, "class-code");
  assert.equal(closed.effects.findLast(({ address }) => address).address, "/class/KXQMB/join");
});

test("the podium keeps the last game's result", () => {
  const tab = new Tab("/tournament/BCDFG", { seated: true });
  const [info, you] = [{ ...INFO, phase: "Finished" }, placing("Ana", 1, 2)];
  tab.hear(
    { Entry: { info: INFO, you: { ...you, status: "Playing" }, on_break: false, next: "" } },
    snapshot(),
    { Ended: { outcome: { winner: "First", ending: "Resigned", coin: false }, score: [2, 0] } },
    { Entry: { info, you, on_break: false, next: "The tournament is over." } },
  );
  tab.answer("Tournament", { Tournament: { info, rules: RULES, largest: [3], standings: [you], you } });
  tab.wait(10000);
  assert.equal(tab.texts("podium").length, 1);
  assert.match(tab.text("last-result"), /^You win .* 2–0 against Ben/);
});

test("a failing store leaves a class and a tournament on the screen, and they are asked for again", () => {
  for (const [kind, tab] of Object.entries({ Tiles: teacherTab(), Tournament: tournamentTab({}) })) {
    const { title } = tab.view;
    tab.wait(1500);
    tab.answer(kind, { Refused: { reason: "StoreFailing", text: "The disk is full." } });
    assert.equal(tab.view.title, title);
    tab.wait(1500);
    tab.answer(kind, { Refused: { reason: "NoSuchRoom", text: "It is gone." } });
    assert.notEqual(tab.view.title, title);
  }
});
