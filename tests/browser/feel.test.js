// Sounds, motion, the end of a game, and what the board says may be taken: first without a browser, then in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { changesBetween } from "../../server/page/feel/changes.js";
import { soundsBetween } from "../../server/page/feel/sounds.js";
import { PHONE, World, assertAccessible, button, heading, launchBrowser, piles, press } from "./harness.js";
import { Lab } from "./simulated.js";
import { Tab, snapshot } from "./tab.js";

const browser = await launchBrowser();
after(() => browser.close());

const moved = (turn, changes) => ({
  Moved: { turn, play: { pile: 1, count: 2 }, last: false, clocks: null, ...changes },
});
const ended = (winner, coin = false) => ({ Ended: { outcome: { winner, ending: "PlayedOut", coin }, score: [0, 0] } });
const switches = { paused: false, hints: true, chat: true, open: true };
const LESSON = { Class: { code: "BCDFG", name: "Year 7", switches, direction: null, poll: null } };

/** The sounds of each step that `act` causes. */
function soundsOf(tab, act) {
  const sounds = [];
  tab.happen = (happening) => {
    const before = tab.state;
    Tab.prototype.happen.call(tab, happening);
    sounds.push(...soundsBetween(before, tab.state));
  };
  act();
  return sounds;
}

const onHearing = (tab, ...messages) => soundsOf(tab, () => tab.hear(...messages));

function watching() {
  const tab = new Tab("/watch/KXQMB");
  tab.hear(snapshot({ you: null, token: null }));
  return tab;
}

test("a move sounds, and so does the turn that it brings, unless it was the last", () => {
  const tab = Tab.seated();
  assert.deepEqual(onHearing(tab, moved(1)), ["move"]);
  assert.deepEqual(onHearing(tab, moved(2)), ["move", "turn"]);
  assert.deepEqual(
    soundsOf(tab, () => tab.wait(200)),
    [],
  );
  assert.deepEqual(onHearing(Tab.seated({ turn: 2 }), moved(2, { last: true })), ["move"]);
  assert.deepEqual(onHearing(watching(), moved(1), moved(2)), ["move", "move"]);
});

test("the computer's move sounds when it is shown, and not when it is heard", () => {
  const tab = Tab.seated({ level: "Perfect" });
  assert.deepEqual(onHearing(tab, moved(1), moved(2)), ["move"]);
  assert.deepEqual(
    soundsOf(tab, () => tab.wait(600)),
    ["move", "turn"],
  );
});

test("a win, a coin, a loss and a watched end all differ, and only a win is cheered", () => {
  for (const [tab, message, sound, cheer] of [
    [Tab.seated(), ended("First"), "win", /^Victory!$/],
    [Tab.seated({ level: "Perfect" }), ended("First", true), "coin", /^Nim Champ/],
    [Tab.seated(), ended("Second"), "loss", /^$/],
    [watching(), ended("First"), "end", /^$/],
    [Tab.seated({ code: null }), ended("Second"), "win", /^Well played, Ben$/],
  ]) {
    assert.deepEqual(onHearing(tab, message), [sound]);
    assert.match(tab.texts("occasion").join(), cheer);
    assert.deepEqual(tab.texts("count"), ["3", "4", "5"]);
  }
});

test("low time sounds once, and only for one's own clock", () => {
  for (const [turn, sounds] of [
    [1, ["hurry"]],
    [2, []],
  ]) {
    const tab = Tab.seated({ turn, clocks: [10500, 10500] });
    assert.deepEqual(
      soundsOf(tab, () => [400, 400, 400].forEach((millis) => tab.wait(millis))),
      sounds,
    );
  }
});

test("a rematch calls the player, but what a reload or a new connection shows is silent and still", () => {
  assert.deepEqual(onHearing(Tab.seated(), ended("Second"), snapshot({ game: "0202020202020202" })), ["loss", "turn"]);
  const later = { turn: 3, recent: [{ pile: 0, count: 1 }] };
  for (const game of [later, { ...later, ...ended("First").Ended }]) {
    const reloaded = new Tab("/join/KXQMB", { token: snapshot().Snapshot.token, seated: true });
    const reconnected = Tab.seated();
    reconnected.happen({ down: "Reconnecting…" });
    reconnected.connect();
    for (const tab of [reloaded, reconnected]) {
      const before = tab.state;
      assert.deepEqual(onHearing(tab, snapshot(game)), []);
      assert.deepEqual([tab.state.place.table.game.turn, changesBetween(before, tab.state)], [3, {}]);
    }
  }
});

test("sounds start off for a pupil, follow the switch, and never come from a projector", () => {
  const pupil = Tab.seated();
  assert.deepEqual(onHearing(pupil, LESSON, moved(1)), []);
  pupil.press("sound");
  const before = pupil.state;
  assert.deepEqual(onHearing(pupil, moved(2)), ["move", "turn"]);
  assert.deepEqual(soundsBetween(before, { ...pupil.state, route: { ...before.route, part: "screen" } }), []);
  pupil.press("sound", true);
  assert.deepEqual(onHearing(pupil, moved(3, { play: { pile: 0, count: 1 } })), []);
});

test("two at one device keep their seats, and neither is you", () => {
  const tab = Tab.seated({ code: null, you: "Second" });
  assert.deepEqual(tab.texts("seat"), ["Anato move", "Benwaiting"]);
  assert.deepEqual(onHearing(tab, moved(1)), ["move"]);
  assert.deepEqual(tab.texts("seat"), ["Anawaiting", "Bento move"]);
});

test("each pile says what may be taken from it, and a lone pile of 100 is drawn whole", () => {
  const tab = Tab.seated();
  const rules = [{ Fixed: { List: [1, 3] } }, "Half", { Twice: 6 }];
  tab.hear({ Takes: [{ rules, now: [{ List: [1, 3] }, { UpTo: 2 }, { UpTo: 5 }] }] }, snapshot({ turn: 2 }));
  assert.deepEqual(tab.texts("reach"), ["take 1 or 3", "up to half: 1 or 2", "this turn: 1 to 5"]);
  const far = tab
    .all((props) => props.class === "piece far")
    .map(({ props }) => [props["data-pile"], props["data-count"]]);
  assert.deepEqual(far, [
    [0, 2],
    [1, 4],
    [1, 3],
  ]);
  tab.hear({ Takes: [{ rules: ["Half"], now: [{ UpTo: 50 }] }] }, snapshot({ piles: [100] }));
  assert.deepEqual([tab.texts("piece").length, tab.piece(0, 50).tag, tab.piece(0, 51).tag], [100, "button", "span"]);
});

test("off outlasts a change of player and on does not, and the browser's other tabs follow it", async (t) => {
  const lab = new Lab((await World.create(t, null)).address);
  const tab = await lab.browser("Ana", "/sign-in");
  const other = await lab.open(tab.browser, "/");
  const switched = () => [tab, other].map((each) => each.find("sound").props["aria-pressed"]);
  await tab.rename("Ana");
  await tab.press({ act: tab.find("sound").props.onpress });
  assert.deepEqual(switched(), ["false", "false"]);
  for (let presses = 0; tab.name === "Ana" && presses < 3; presses++) await tab.press(/sign out/i);
  assert.notEqual(tab.name, "Ana");
  assert.deepEqual(switched(), ["false", "false"]);
  await tab.press({ act: tab.find("sound").props.onpress });
  assert.equal(tab.browser.items["nim.sound"], "on");
  await tab.visit("/sign-in");
  await tab.press("Sign out", "Yes, sign out");
  assert.equal(tab.browser.items["nim.sound"], undefined);
  await Promise.all([tab.close(), other.close()]);
});

/** Runs in the page. It counts notes and scripted animations, and holds each of those in mid-air. */
function observe() {
  Object.assign(self, { notes: 0, held: [] });
  const { start } = OscillatorNode.prototype;
  const { animate } = Element.prototype;
  OscillatorNode.prototype.start = function (at) {
    self.notes++;
    start.call(this, at);
  };
  Element.prototype.animate = function (...how) {
    const animation = animate.apply(this, how);
    animation.pause();
    self.held.push(animation);
    return animation;
  };
}

const gameOf = (size) => `/play?game=stones&take=1-4&last=wins&first=me&level=perfect&piles=${size}`;

async function observedGame(t, size, options, script = () => {}) {
  const page = await (await World.create(t, browser)).page(gameOf(size), options);
  await heading(page, "Your turn");
  await page.addInitScript(observe);
  await page.addInitScript(script);
  await page.reload();
  await heading(page, "Your turn");
  return page;
}

/** Takes one stone, and waits for the computer to have left `left`. */
async function playRound(page, left) {
  await press(page, "Take 1 stone");
  await page.getByRole("group", { name: `Pile A: ${left} stones` }).waitFor();
}

test("the switch silences a real game, and is kept", async (t) => {
  const page = await observedGame(t, 20);
  await playRound(page, 15);
  assert.ok((await page.evaluate(() => self.notes)) > 0);
  await press(page, "Sounds");
  await page.reload();
  await playRound(page, 10);
  assert.deepEqual(
    [await button(page, "Sounds").getAttribute("aria-pressed"), await page.evaluate(() => self.notes)],
    ["false", 0],
  );
});

test("audio that is missing or blocked makes no error, and no note is saved up", async (t) => {
  const blocked = () => {
    Object.defineProperty(AudioContext.prototype, "state", { value: "suspended" });
    AudioContext.prototype.resume = () => Promise.reject(new Error("blocked"));
  };
  for (const script of [blocked, () => delete self.AudioContext]) {
    const page = await observedGame(t, 20, {}, script);
    await playRound(page, 15);
    assert.equal(await page.evaluate(() => self.notes), 0);
  }
});

test("pieces fly to their taker, presses go through them and through confetti, and a reload replays nothing", async (t) => {
  const page = await observedGame(t, 10, PHONE);
  await playRound(page, 5);
  const landings = await page.evaluate(() => {
    for (const animation of self.held) animation.currentTime = animation.effect.getComputedTiming().endTime - 1;
    return [...document.querySelectorAll(".flight .piece")].map((piece) => {
      const { x, y, width, height } = piece.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2).closest(".seat")?.dataset.seat;
    });
  });
  assert.deepEqual(landings, ["0", "1", "1", "1", "1"]);
  assert.equal(await page.locator(".how-many").getAttribute("data-label"), "−4");
  for (let tap = 0; tap < 2; tap++) await button(page, "Take 2 stones").tap();
  await heading(page, "Computer wins");
  await page.evaluate(() => self.held.forEach((animation) => animation.finish()));
  await page.waitForFunction(() => !document.querySelector(".flight"));

  await page.goto(new URL(gameOf(3), page.url()).href);
  await press(page, "Take 3 stones");
  await page.locator(".confetti").first().waitFor({ state: "attached" });
  await press(page, "Review");
  await page.locator("#comment").waitFor();
  await page.goBack();
  await page.reload();
  await page.getByText("Victory!").waitFor();
  assert.deepEqual(
    await page.evaluate(() => [self.held.length, self.notes, document.getAnimations().length]),
    [0, 0, 0],
  );
});

test("in an exercise, the learner's pieces fly and then the computer's", async (t) => {
  const page = await (await World.create(t, browser)).page("/learn/1");
  await page.evaluate(observe);
  await press(page, "Take 2 stones");
  await page.locator(".how-many").waitFor({ state: "attached" });
  const flown = await page
    .locator(".flight")
    .evaluateAll((all) => all.map((one) => one.querySelectorAll(".piece").length));
  assert.deepEqual(flown, [2, await page.locator("#board .taken").count()]);
});

test("with reduced motion nothing moves, and the computer's move and the win can still be seen", async (t) => {
  const page = await observedGame(t, 10, { reducedMotion: "reduce" });
  await playRound(page, 5);
  assert.equal(await page.locator("#board .taken").count(), 4);
  assert.deepEqual(await page.evaluate(() => [self.held.length, document.getAnimations().length]), [0, 0]);
  await page.goto(new URL(gameOf(3), page.url()).href);
  await press(page, "Take 3 stones");
  await page.getByText("Victory!").waitFor();
  assert.deepEqual([await piles(page), await page.evaluate(() => self.held.length)], [[0], 0]);
  await assertAccessible(page);
});

test("a board's pieces have their size before its first frame, so that an early press finds them", async (t) => {
  const page = await observedGame(t, 10, {}, () => {
    new MutationObserver(() => {
      self.firstWidth ??= document.querySelector("#board .piece")?.offsetWidth;
    }).observe(document, { childList: true, subtree: true });
  });
  await press(page, "Take 1 stone");
  const [first, now] = await page.evaluate(() => [
    self.firstWidth,
    document.querySelector("#board .piece").offsetWidth,
  ]);
  assert.equal(first, now);
});

test("the new games fit their boards without scrolling, and fill them one way or the other", async (t) => {
  const page = await (await World.create(t, browser)).page("/", PHONE);
  for (const game of ["halves&piles=100", "fibonacci&piles=60", "medley&piles=7,9,11"]) {
    await page.goto(new URL(`/play?game=${game}`, page.url()).href);
    await heading(page, "Your turn");
    await assertAccessible(page);
    for (const [width, height] of [
      [360, 640],
      [320, 454],
      [667, 320],
      [1366, 650],
    ]) {
      await page.setViewportSize({ width, height });
      const { overflow, filled } = await page.locator("#board").evaluate(async (board) => {
        // The board learns its size in the course of a frame.
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        const { offsetWidth, offsetHeight } = board.firstElementChild;
        return {
          overflow: Math.max(board.scrollHeight - board.clientHeight, board.scrollWidth - board.clientWidth),
          filled: Math.max(offsetWidth / board.clientWidth, offsetHeight / board.clientHeight),
        };
      });
      assert.ok(overflow <= 1 && filled > 0.8, `${game} at ${width}x${height}: ${overflow} px over, ${filled} filled`);
    }
  }
});
