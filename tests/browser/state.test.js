// The page's one pure function, without a browser or a server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathOf, routeOf } from "../../server/page/core/routes.js";
import { placeToKeep } from "../../server/page/table/whereabouts.js";
import { TOKEN, Tab, snapshot } from "./tab.js";

const TIMED = { clocks: [60000, 60000], rules: { clock: { seconds: 60, increment: 0 } } };
const moved = (turn, pile, count, last = false, clocks = null) => ({
  Moved: { turn, play: { pile, count }, last, clocks },
});
const ended = (winner, ending) => ({ Ended: { outcome: { winner, ending, coin: false }, score: [0, 1] } });
const wishes = (tab) => tab.sent("Move").map(({ wish }) => wish);
const chatForm = (tab) => tab.all((props) => props.class === "inline" && props.onsubmit)[0];

test("whatever mix of pointer, keys, taps and typing, the move that is sent is the legal one that was marked", () => {
  let seed = 1940;
  const draw = (count) => (seed = (seed * 48271) % 2147483647) % count;
  let played = 0;
  for (let round = 0; round < 150; round++) {
    const tab = Tab.seated({ rules: { take: { List: [1, 3] } } });
    while (wishes(tab).length === 0) {
      const [marked, pile] = [tab.marked, draw(3)];
      const count = 1 + draw(3 + pile);
      [
        () => tab.point(pile, count),
        () => tab.key(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter"][draw(5)]),
        () => tab.type("Number", ["", "1", "2", "3", "9", "x", "0"][draw(7)]),
        () => tab.type("From pile", "ABC"[pile]),
        () => tab.press(tab.piece(pile, count)),
        () => tab.press("move-form"),
      ][draw(6)]();
      if (wishes(tab).length === 0) continue;
      assert.deepEqual(wishes(tab), [marked]);
      assert.ok([1, 3].includes(marked.count));
      played++;
    }
  }
  assert.equal(played, 150);
});

test("a pointer that strays over the piles does not overrule the keys or the number field", () => {
  const tab = Tab.seated();
  tab.point(2, 3);
  tab.key("ArrowUp");
  tab.point(2, 4);
  assert.deepEqual(tab.marked, { pile: 1, count: 1 });
  tab.type("Number", "3");
  tab.point(0, 1);
  assert.deepEqual(tab.marked, { pile: 1, count: 3 });
});

test("a piece that cannot be taken is no button, and says why when it is tapped", () => {
  const tab = Tab.seated({ piles: [3], rules: { take: { UpTo: 3 } } });
  assert.deepEqual(
    [3, 2].map((count) => tab.piece(0, count).tag),
    ["span", "button"],
  );
  tab.press(tab.piece(0, 3));
  assert.deepEqual([tab.marked, tab.text("coach")], [null, "Nobody may take the last stone: leave at least one."]);
  tab.press(tab.piece(0, 2));
  assert.equal(tab.text("coach"), "Tap it again to take 2 stones.");
});

test("drumming on one spot plays one move, even when the computer answers at once", () => {
  const tab = Tab.seated({ ...TIMED, level: "Perfect" });
  tab.press(tab.piece(2, 1));
  tab.press(tab.piece(2, 1), true);
  tab.hear(moved(1, 2, 1, false, [60000, 60000]), moved(2, 0, 1, false, [60000, 60000]));
  tab.press(tab.piece(2, 1), true);
  tab.press(tab.piece(2, 1), true);
  assert.deepEqual([wishes(tab).length, tab.marked], [1, null]);
});

test("resigning takes two separate presses, and can be called off", () => {
  const tab = Tab.seated();
  tab.press("Resign");
  assert.ok(tab.control("Yes, resign").props.disabled);
  tab.wait(1000);
  tab.press("Keep playing");
  assert.deepEqual(tab.sent("Resign"), []);
  tab.press("Resign");
  tab.wait(1000);
  tab.press("Yes, resign");
  assert.equal(tab.sent("Resign").length, 1);
});

test("a result says why, and its buttons wake only after a moment", () => {
  const tab = Tab.seated({ piles: [2], you: "Second" });
  tab.hear(moved(1, 0, 1, true), ended("First", "PlayedOut"));
  assert.equal(tab.text("latest"), "You got left with the last stone.");
  assert.ok(tab.control("New game").props.disabled);
  tab.wait(1000);
  assert.equal(tab.control("New game").tag, "a");
});

test("the computer's answer waits until the player has seen their own move", () => {
  const tab = Tab.seated({ level: "Perfect" });
  tab.hear(moved(1, 0, 1), moved(2, 1, 4));
  assert.deepEqual([tab.text("latest"), tab.view.title], ["You took 1 stone from A.", "Ben to move · Nim"]);
  tab.wait(600);
  assert.deepEqual([tab.text("latest"), tab.view.title], ["Ben took 4 stones from B.", "● Your turn · Nim"]);
});

test("a move on a silent link is mentioned, and goes again over a new one unless it got through", () => {
  for (const [turn, times] of [
    [1, 2],
    [2, 1],
  ]) {
    const tab = Tab.seated();
    tab.key("ArrowLeft");
    tab.key("Enter");
    tab.wait(1200);
    assert.match(tab.text("coach"), /Not confirmed yet/);
    tab.wait(3000);
    assert.ok(tab.effects.some((effect) => effect.redial));
    tab.connect();
    assert.deepEqual(tab.sent("Resume"), [{ token: TOKEN }]);
    tab.hear(snapshot({ turn }));
    assert.equal(wishes(tab).length, times);
  }
});

test("a clock runs only while the server's does, and a flag falls at 0:00", () => {
  const tab = Tab.seated({ ...TIMED });
  const afterTwoSeconds = (happening) => {
    tab.happen(happening);
    tab.wait(2000);
    return tab.texts("clock")[0];
  };
  assert.equal(afterTwoSeconds({ message: { Paused: { paused: true } } }), "1:00");
  assert.equal(afterTwoSeconds({ message: { Paused: { paused: false } } }), "0:58");
  assert.equal(afterTwoSeconds({ message: { Clocks: { left: [57000, 60000], running: false } } }), "0:57");
  assert.equal(afterTwoSeconds({ message: { Clocks: { left: [57000, 60000], running: true } } }), "0:55");
  assert.equal(afterTwoSeconds({ down: "lost" }), "0:55");
  assert.equal(afterTwoSeconds({ message: ended("Second", "OutOfTime") }), "0:00");
});

test("a line of chat looks sent only when it was, and one that was not can be sent again", () => {
  const tab = Tab.seated();
  const say = (text) => {
    tab.type("Message", text);
    tab.press(chatForm(tab));
  };
  ["one", "two"].forEach(say);
  tab.hear({ Chat: { side: "First", text: "one" } });
  assert.equal(tab.text("chat"), "Ana: oneAna: two sending…");
  tab.hear({ Refused: { reason: "ChatTooFast", text: "Too fast." } });
  tab.press("Try again");
  assert.equal(tab.control("Message").props.value, "two");

  ["through", "lost"].forEach(say);
  tab.happen({ down: "lost" });
  tab.connect();
  tab.hear(snapshot());
  tab.answer("Table", {
    Table: {
      coin: false,
      chat: [
        ["First", "one"],
        ["First", "through"],
        ["Second", "missed"],
      ],
    },
  });
  assert.match(tab.text("chat"), /^Ana: oneAna: throughBen: missedAna: lost That was not sent/);
});

test("Back keeps a seat where a person waits, and gives up one against the computer", () => {
  for (const [changes, leaves] of [
    [{}, 0],
    [{ level: "Smart" }, 1],
  ]) {
    const tab = Tab.seated(changes);
    tab.happen({ visit: routeOf("/") });
    assert.equal(tab.sent("Leave").length, leaves);
  }
});

test("a game against a person shows its clock on other screens, outlasts their reload, and is left only on purpose", () => {
  const first = Tab.seated(TIMED);
  first.happen({ visit: routeOf("/") });
  first.wait(2000);
  assert.match(first.text("way-back"), /Your turn, and you have 0:58/);

  const tab = new Tab("/", {}, {}, { kept: placeToKeep(first.state) });
  assert.deepEqual(tab.sent("Resume"), [{ token: TOKEN }]);
  tab.hear(snapshot());
  tab.happen({ visit: routeOf("/play", { token: "b1b2b3b4b5b6b7b8" }) });
  assert.match(tab.text(), /Ben may claim the win/);
  assert.deepEqual(tab.sent("Leave"), []);
  tab.press("Leave it anyway");
  assert.deepEqual(tab.sent("Leave"), ["Leave"]);
});

test("a seat that a page of version 2 kept behind another screen outlasts a reload into this one", () => {
  const behind = { screen: "join", id: "KXQMB", part: "", query: {}, memo: { token: TOKEN, seated: true } };
  assert.deepEqual(new Tab("/games", { behind }).sent("Resume"), [{ token: TOKEN }]);
});

test("an offer that has just moved under the finger is not accepted", () => {
  const tab = new Tab("/");
  for (const names of [["Ben", "Cleo"], ["Cleo"]]) {
    tab.wait(2000);
    const seekers = names.map((name) => ({ name, rules: snapshot().Snapshot.rules, piles: null }));
    tab.answer("Offers", { Offers: seekers.map((seeker) => ({ seeker, first: "Random", rated: true })) });
  }
  tab.press("Accept");
  assert.equal(tab.state.route.screen, "home");
  tab.wait(1000);
  tab.press("Accept");
  assert.equal(tab.state.route.screen, "match");
});

test("a friend's arrival brings the host back from another screen", () => {
  const tab = new Tab("/join/KXQMB", { token: TOKEN, seated: true });
  tab.hear({ Waiting: { token: TOKEN, code: "KXQMB", rules: snapshot().Snapshot.rules } });
  tab.happen({ visit: routeOf("/games") });
  tab.hear(snapshot());
  assert.deepEqual([pathOf(tab.state.route), tab.text("status"), tab.sent("Leave")], ["/join/KXQMB", "Your turn", []]);
});

test("news of a seat that was given up is not taken for the next one", () => {
  const tab = new Tab("/play?game=stones");
  tab.hear(snapshot({ token: "b1b2b3b4b5b6b7b8" }), moved(1, 0, 1), "Cancelled");
  assert.match(tab.text(), /One moment/);
});

test("a guest lets the host go only once it has the review", () => {
  const tab = Tab.seated({}, { one_room: true });
  tab.hear(ended("Second", "Resigned"), { Presence: { side: "Second", presence: "Left" } });
  tab.wait(1000);
  assert.deepEqual(tab.sent("Leave"), []);
  const { game: id, rules, start } = snapshot().Snapshot;
  const entry = {
    id,
    game: "Stones",
    players: ["Ana", "Ben"],
    outcome: ended("Second", "Resigned").Ended.outcome,
    ended_at: 0,
  };
  tab.answer("Summary", { Summary: { you: "First", why: "Because.", mistakes: [] } });
  tab.answer("Review", { Review: { entry, rules, start, moves: [], next: null } });
  tab.wait(200);
  assert.deepEqual(tab.sent("Leave"), ["Leave"]);
  tab.happen({ down: "The connection is lost." });
  tab.press("Review");
  assert.equal(tab.text("why"), "Because.");
  assert.doesNotMatch(tab.text(), /connection is lost/);
});

test("an address survives capitals and a sentence's punctuation, and keeps its rules", () => {
  for (const address of [
    "/join/kxqmb",
    "/JOIN/KXQMB/",
    "/join/KXQMB.",
    "/join/KXQMB).",
    "/join/KXQMB%22",
    "/join/KXQMB%E2%80%9D",
  ]) {
    assert.equal(pathOf(routeOf(address)), "/join/KXQMB", address);
  }
  const query = { game: "classic", piles: "2, 500 &", clock: "180+2" };
  assert.deepEqual(routeOf(pathOf({ screen: "home", id: "", query })).query, query);
  assert.deepEqual(
    ["/nothing", "/games/x", "/join/a/b", "/constructor"].map((address) => routeOf(address).screen),
    Array(4).fill("notFound"),
  );
});

const ADVICE = {
  moves: [{ pile: 0, count: 2 }],
  nudge: "",
  caption: "",
  answer: "",
  why: "",
  picture: {
    piles: [3, 4, 5],
    described: "",
    figure: { Bundles: { counting: "Whole", rows: [[2, 1], [4], [4, 1]], unpaired: [2] } },
  },
};
const AT_THE_START = { Bundles: { counts_as: [3, 4, 5], rows: [[2, 1], [4], [4, 1]], spoiling: [2] } };
const LESS_ONE = { Bundles: { counts_as: [2, 4, 5], rows: [[2], [4], [4, 1]], spoiling: [2, 1] } };
const LESS_TWO = { Bundles: { counts_as: [1, 4, 5], rows: [[1], [4], [4, 1]], spoiling: [] } };
const bundlesAsked = (tab) => tab.sent("Ask").flatMap(({ request }) => request.Bundles?.piles.join() ?? []);
const bundlesDrawn = (tab) => ({
  bundles: tab.texts("bundle").length,
  lit: tab.texts("lit").length,
  ticks: tab.text("board").split("✓").length - 1,
});

function tabWithBundles() {
  const tab = Tab.seated({ level: "Perfect" });
  tab.press("Hint");
  tab.answer("Hint", { Hint: ADVICE });
  tab.press("Picture");
  tab.answer("Bundles", AT_THE_START);
  return tab;
}

test("bundles are the server's, a late answer is drawn only for its own position, and no press waits for one", () => {
  const tab = tabWithBundles();
  const tapA = () => tab.press("Try taking more from A");
  assert.deepEqual(bundlesDrawn(tab), { bundles: 5, lit: 1, ticks: 2 });
  tapA();
  tapA();
  tab.answer("Bundles", LESS_ONE);
  assert.deepEqual(bundlesDrawn(tab), { bundles: 3, lit: 0, ticks: 0 });
  tab.answer("Bundles", LESS_TWO);
  assert.deepEqual(bundlesDrawn(tab), { bundles: 4, lit: 0, ticks: 3 });
  tab.key("ArrowRight");
  assert.deepEqual(bundlesDrawn(tab), { bundles: 4, lit: 2, ticks: 1 });
  tapA();
  tapA();
  tab.key("Enter");
  assert.deepEqual(bundlesAsked(tab), ["3,4,5", "2,4,5", "1,4,5", "0,4,5"]);
  assert.deepEqual(wishes(tab), [{ pile: 0, count: 3 }]);
});

test("bundles that are refused or never told are asked for again after a while, and at once on a new link", () => {
  const tab = tabWithBundles();
  tab.press("Try taking more from A");
  tab.answer("Bundles", { Refused: { reason: "NotNow", text: "Busy." } });
  const timesAfter = (millis) => {
    tab.wait(millis);
    return bundlesAsked(tab).filter((piles) => piles === "2,4,5").length;
  };
  assert.deepEqual([1800, 200, 2000].map(timesAfter), [1, 2, 3]);
  tab.happen({ down: "Lost" });
  tab.connect();
  assert.equal(timesAfter(0), 4);
});

test("a guest fetches the bundles of a review's mistakes before it lets the host go", () => {
  const tab = Tab.seated({}, { one_room: true });
  tab.hear(ended("Second", "Resigned"), { Presence: { side: "Second", presence: "Left" } });
  const { game: id, rules, start } = snapshot().Snapshot;
  const entry = { id, game: "Stones", players: ["Ana", "Ben"], outcome: ended("Second", "Resigned").Ended.outcome };
  const moves = [{ play: { pile: 0, count: 1 }, better: [ADVICE.moves[0], "take 2"] }];
  tab.answer("Summary", { Summary: { you: "First", why: "", mistakes: [[1, ADVICE]] } });
  tab.answer("Review", { Review: { entry, rules, start, moves, next: null } });
  tab.wait(1000);
  assert.deepEqual([bundlesAsked(tab), tab.sent("Leave")], [["2,4,5", "1,4,5"], []]);
  const [played, better] = tab.sent("Ask").slice(-2);
  tab.hear({ Reply: { id: played.id, reply: LESS_ONE } }, { Reply: { id: better.id, reply: LESS_TWO } });
  tab.wait(200);
  assert.deepEqual(tab.sent("Leave"), ["Leave"]);
  tab.happen({ down: "Lost" });
  tab.press("Review");
  assert.deepEqual(bundlesDrawn(tab), { bundles: 4, lit: 2, ticks: 1 });
  tab.press("Show me");
  assert.deepEqual(bundlesDrawn(tab), { bundles: 4, lit: 0, ticks: 3 });
  assert.doesNotMatch(tab.text(), /Try it again/);
});

test("a hint warns of a coin only while the server says that this game has one at stake", () => {
  const { game } = snapshot().Snapshot;
  const warnsAfter = (...messages) => {
    const tab = Tab.seated({ level: "Perfect" });
    tab.hear(...messages);
    tab.press("Hint");
    return tab.text("coach") === "With a hint, a win earns no coin.";
  };
  assert.ok(warnsAfter({ CoinAtStake: { game } }));
  assert.ok(!warnsAfter({ CoinAtStake: { game: "0807060504030201" } }));
  assert.ok(!warnsAfter({ CoinAtStake: { game } }, snapshot({ level: "Perfect" })));
});

const lesson = (changes) => ({
  Class: {
    code: "BCDFG",
    name: "Year 7",
    switches: { paused: false, hints: true, chat: true, open: true },
    direction: null,
    poll: null,
    ...changes,
  },
});
const sentTo = (number, stage) => lesson({ direction: { number, to: { Stage: stage }, words: "Do the stage" } });

test("a pupil follows each new direction once, but not on a reload, nor while the tab is in the background", () => {
  const tab = new Tab("/games", {}, {}, { notes: { followed: 1 } });
  tab.hear(sentTo(1, "six"), sentTo(1, "six"));
  assert.equal(pathOf(tab.state.route), "/games");
  tab.happen({ tick: true, hidden: true });
  tab.hear(sentTo(2, "six"));
  assert.equal(pathOf(tab.state.route), "/games");
  tab.wait(200);
  assert.equal(pathOf(tab.state.route), "/learn/six");
});

test("a pause stops the clock on the screen, and a move that it holds back is not taken for a lost link", () => {
  const tab = Tab.seated(TIMED);
  for (const key of ["ArrowLeft", "Enter"]) tab.key(key);
  tab.hear(lesson({ switches: { paused: true, hints: true, chat: true, open: true } }));
  tab.wait(30000);
  assert.deepEqual(
    [wishes(tab).length, tab.state.online, tab.state.place.table.game.clocks],
    [1, true, [60000, 60000]],
  );
});

const entry = (status, phase = "Running") => ({
  Entry: {
    info: { code: "ARENA", title: "", phase, seconds_left: 60, paused: false, players: 2, is_organiser: false },
    you: { rank: 2, name: "Ana", cell: "Ana", bot: false, points: 1, games: 2, chances: 0, kept: 0, status },
    on_break: false,
    next: "",
  },
});

test("a tournament's board ignores a press meant for the screen before it, and counts down the first move", () => {
  const tab = new Tab("/tournament/ARENA", { seated: true });
  tab.hear(entry("Playing"), snapshot(TIMED));
  tab.point(0, 1);
  tab.press(tab.piece(0, 1));
  assert.deepEqual([tab.marked, wishes(tab)], [null, []]);
  tab.wait(3000);
  assert.equal(tab.text("pairing"), "Game 1 of 2 · Rank 2 · Move within 17 s");
  tab.point(0, 1);
  tab.press(tab.piece(0, 1));
  assert.deepEqual(wishes(tab), [{ pile: 0, count: 1 }]);
});

test("away from a tournament's table, the strip gives the time for a first move, and then leads back from a break", () => {
  const tab = new Tab("/tournament/ARENA", { seated: true });
  tab.hear(entry("Playing"), snapshot(TIMED));
  tab.wait(3000);
  tab.happen({ visit: routeOf("/learn") });
  assert.match(tab.text("way-back"), /Move within 17 s, or you lose it/);
  const outcome = { winner: "Second", ending: "OutOfTime" };
  tab.hear({ Ended: { outcome, score: [0, 1] } }, { Entry: { ...entry("OnBreak").Entry, next: "No first move." } });
  assert.match(tab.text("way-back"), /on a break from the tournament.*No first move.*Go back/);
  assert.equal(tab.state.notice, null);
});

test("the question before leaving a tournament's game has a way to stay", () => {
  const tab = new Tab("/tournament/ARENA", { seated: true });
  tab.hear(entry("Playing"), snapshot(TIMED));
  tab.happen({ visit: routeOf("/play?game=balls") });
  tab.press("Stay there");
  assert.match(tab.text("pairing"), /^Game 1 of 2/);
});

test("only a press ends a break, and a game that ended while the link was down leaves the screen", () => {
  const tab = new Tab("/tournament/ARENA", { seated: true, eager: true });
  tab.hear(entry("Playing"), snapshot(TIMED));
  tab.happen({ down: "Lost" });
  tab.connect();
  assert.deepEqual(
    tab
      .sent("Ask")
      .flatMap(({ request }) => request.Enter ?? [])
      .map((enter) => enter.on_break),
    [false, null],
  );
  tab.hear(entry("OnBreak"));
  assert.deepEqual(tab.texts("board-layout"), []);
});

test("a seat that turns out to be a tournament's leads to its address, whichever message comes first", () => {
  for (const messages of [
    [entry("Playing"), snapshot(TIMED)],
    [snapshot(TIMED), entry("Playing")],
  ]) {
    const tab = new Tab("/join/KXQMB", { token: TOKEN, seated: true });
    tab.hear(...messages);
    assert.deepEqual(
      [pathOf(tab.state.route), tab.text("status"), tab.sent("Leave")],
      ["/tournament/ARENA", "Your turn", []],
    );
  }
});

test("a rating's change shows again after a reload", () => {
  const tab = new Tab("/join/KXQMB", { token: TOKEN, seated: true });
  const ratings = (...points) => points.map((each) => ({ points: each, provisional: false }));
  tab.hear(
    { Rated: { before: ratings(1500, 1500), after: ratings(1510, 1490) } },
    snapshot({ outcome: { winner: "First", ending: "Resigned", coin: false } }),
  );
  assert.equal(tab.text("coach"), "Your rating is now 1510 (+10).");
});
