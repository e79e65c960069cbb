// Where a tab should be, in simulated browsers against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./programs.js";
import { enrol, holdTournament, makeClass, openLab, order, playerAt, signIn } from "./simulated-class.js";
import { startTournament, typed } from "./simulated-class.js";
import { textOf } from "./simulated.js";

/** Ana's room, with Ben in it and to move. */
async function openGame(lab) {
  const ana = await lab.browser("Ana", "/host?game=classic&first=opponent");
  await ana.rename("Ana");
  const ben = await lab.browser("Ben");
  await ben.rename("Ben");
  await ben.visit(ana.path);
  return [ana, ben];
}

async function openClass(lab) {
  const [teacher, code] = await makeClass(lab);
  const pupils = [await lab.browser("Ana"), await lab.browser("Ben")];
  for (const tab of pupils) {
    await enrol(tab, code, tab.browser.label);
    await tab.press("Go on");
  }
  return [teacher, code, ...pupils];
}

async function resign(tab) {
  await tab.press("Resign");
  await tab.lab.pass();
  await tab.press("Yes, resign");
}

const TAKE_ONE = ["Take 1 stone from A", "Take 1 stone from A"];

test("a typed address, another room's link and a sign-in all ask first, and a reload is no answer", async (t) => {
  const lab = await openLab(t);
  const [ana, ben] = await openGame(lab);
  const cleo = await lab.browser("Cleo", "/host");
  for (const path of ["/play", cleo.path]) {
    await ana.visit(path);
    await ana.reload();
    assert.match(ana.text, /You are in the middle of a game/);
    assert.doesNotMatch(ben.text, /offline/);
  }
  await cleo.visit("/match");
  await cleo.reload();
  assert.match(cleo.text, /You have a room open/);
  await ben.visit("/sign-in");
  ben.type("sign-in", (await playerAt(cleo)).code);
  await ben.press("Sign in");
  assert.deepEqual([ben.name, /Ana may claim the win/.test(ben.text)], ["Ben", true]);
  await signIn(ben, (await playerAt(cleo)).code);
  assert.equal(ben.name, cleo.name);
});

test("a result and its rematch wait for a player on another screen, or who comes back by the link", async (t) => {
  const lab = await openLab(t);
  const [ana, ben] = await openGame(lab);
  await ana.traverse();
  await resign(ben);
  await lab.pass();
  await ben.press("Rematch");
  assert.match(textOf(ana.find("way-back")), /You win.*Ben would like a rematch/);
  await ana.close();
  const again = await lab.open(ana.browser, ben.path);
  await again.press("Accept rematch");
  assert.ok(ben.control("Resign"));
});

test("a reload with the link down offers nothing that gives the game up", async (t) => {
  const lab = await openLab(t);
  const [ana, ben] = await openGame(lab);
  await ana.setOffline(true);
  await ana.reload();
  await ana.press(ana.controls[0]);
  await ana.setOffline(false);
  assert.doesNotMatch(ben.text, /offline/);
});

test("a reload before a match's first move finds the opponent again", async (t) => {
  const lab = await openLab(t);
  const pair = [await lab.browser("Ana", "/match?game=classic"), await lab.browser("Ben", "/match?game=classic")];
  await pair[0].reload();
  for (const tab of pair) assert.ok(tab.control("Resign"), tab.text);
});

test("a guest whose seat was taken is told so, and their chat goes with them", async (t) => {
  const lab = await openLab(t);
  const [ana, ben] = await openGame(lab);
  ben.wire.send(JSON.stringify({ Say: { text: "my own words" } }));
  await lab.quiet();
  assert.match(ana.text, /Ben: my own words/);
  await ben.setOffline(true);
  await lab.browser("Cleo", ana.path);
  assert.doesNotMatch(ana.text, /my own words/);
  await ben.setOffline(false);
  assert.match(ben.text, /Someone else took your seat/);
  await ben.press("Watch the game");
});

test("a room keeps its piles through a reload, and an offer gives all its terms while it stands", async (t) => {
  const lab = await openLab(t);
  const host = await lab.browser("host", "/host?game=classic&piles=1,2,9");
  await host.reload();
  assert.match(host.text, /Piles of 1, 2 and 9/);
  const maker = await lab.browser("maker", "/match?game=classic&first=me");
  const others = [await lab.browser("home"), await lab.browser("seeker", "/match?game=protons")];
  for (const tab of others) assert.ok(tab.text.includes(`${maker.name} moves first. Not rated.`), tab.text);
  await maker.press("Cancel");
  await lab.pass(2000);
  for (const tab of others) assert.doesNotMatch(tab.text, /waits to play Classic/);
});

test("a move from a tab that is out of date is said to be lost", async (t) => {
  const lab = await openLab(t);
  const [, ben] = await openGame(lab);
  ben.wire.isStalled = true;
  await ben.press(...TAKE_ONE);
  ben.wire.onmessage = null;
  ben.wire.onclose = null;
  const other = await lab.open(ben.browser, ben.path);
  await other.press("Go on here", "Take 2 stones from B", "Take 2 stones from B");
  await lab.pass(5000);
  assert.match(ben.text, /Your move was not played/);
});

test("a vote on a stalled link is sent again, and a change of the computer's clock moves no timer", async (t) => {
  const lab = await openLab(t);
  const [teacher, code, ana] = await openClass(lab);
  await order(teacher, code, { Pose: { ...typed("classic"), piles: "3,4,5" } });
  ana.wire.isStalled = true;
  await ana.press(...TAKE_ONE);
  assert.match(ana.text, /Not counted yet/);
  await lab.pass(5000);
  assert.match(ana.text, /Your answer: take 1 stone from A.*It is counted/);
  await order(teacher, code, "Reveal");
  await lab.pass();
  assert.match(ana.text, /Your answer: take 1 stone from A\. That does not win\./);

  await order(teacher, code, { Send: { Classmate: typed("classic") } });
  lab.skew = 3600e3;
  await lab.pass();
  assert.match(ana.text, /4:59/);
});

test("a Send reaches a pupil whose page was not loaded, once, and does not cost a game against an outsider", async (t) => {
  const lab = await openLab(t);
  const [teacher, code, ana, ben] = await openClass(lab);
  const outsider = await lab.browser("outsider", "/host");
  await ben.visit(outsider.path);
  ana.unload();
  await order(teacher, code, { Send: { Computer: typed("classic") } });
  await ana.reload();
  assert.match(ana.path + ana.text, /^\/play.*Your teacher says/);
  await ana.visit("/games");
  assert.equal(ana.path, "/games");
  assert.match(ben.text, /You are in the middle of a game/);
  await resign(outsider);
  assert.match(ben.text, /Computer/);
});

test("Back to the stage before a class's tournament keeps the game, and the last result outlasts the end", async (t) => {
  const lab = await openLab(t);
  const [teacher, code, ana, ben] = await openClass(lab);
  await order(teacher, code, { Send: { Stage: "six" } });
  const arena = await holdTournament(teacher, code);
  await startTournament(teacher, arena);
  await ana.traverse();
  assert.equal(ana.path, "/learn/six");
  assert.doesNotMatch(ben.text, /offline/);
  await ana.press(/^Go back: Classic against Ben/);
  // The server keeps its own time between games, so the pairing is played out, and Ben's break prevents another.
  await resign(ben);
  await until(
    () => ben.control("Resign"),
    () => "the second game",
  );
  await ben.wire.ask({ Enter: { code: arena, bot: null, on_break: true } });
  await lab.pass();
  await resign(ben);
  await teacher.wire.ask({ Organise: { code: arena, control: "Stop" } });
  await lab.pass();
  assert.equal(textOf(ana.find("status")), "You win (Ben resigned)");
  await lab.pass(4000);
  assert.match(ana.text, /Finished/);
});

test("a Send that stops a tournament still says where the class is to go", async (t) => {
  const lab = await openLab(t);
  const [teacher, code, ana] = await openClass(lab);
  await startTournament(teacher, await holdTournament(teacher, code));
  await order(teacher, code, { Send: { Stage: "six" } });
  assert.match(ana.path + ana.text, /^\/learn\/six.*Your teacher says: Do the stage.*The tournament is over/);
});

test("after a closed tab, the way back to a game outlasts a change of screen", async (t) => {
  const lab = await openLab(t);
  const [ana, ben] = await openGame(lab);
  await ben.press(...TAKE_ONE);
  await ana.close();
  const again = await lab.open(ana.browser, "/");
  await again.press("Sign in or out");
  await again.press("Go back: Classic against Ben");
  assert.ok(again.control("Resign"));
});

test("a second tab warns of the first one's game before it changes the player", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  const ana = await lab.browser("Ana", "/host?game=classic");
  const [account, door] = [await lab.open(ana.browser, "/sign-in"), await lab.open(ana.browser, `/join/${code}`)];
  const ben = await lab.browser("Ben", ana.path);
  await lab.pass(2000);
  const warning = new RegExp(`${ben.name} may claim the win`);
  await account.press("Sign out");
  assert.match(account.text, warning);
  await account.press("No");
  account.type("sign-in", (await playerAt(teacher)).code);
  await account.press("Sign in");
  door.type("new-pupil", "Cleo");
  await door.press("Join the class");
  for (const tab of [account, door]) assert.match(tab.text, warning);
  assert.ok(ana.control("Resign"));
});

test("an organiser's link that is opened during a game asks, and can be answered", async (t) => {
  const lab = await openLab(t);
  const [ana] = await openGame(lab);
  const organiser = await lab.browser("organiser");
  const made = await organiser.wire.ask({ NewTournament: { setup: { game: "Classic" }, seconds: 600, class: null } });
  await ana.visit(`/tournament/${made.NewTournament.code}#${(await playerAt(organiser)).code}`);
  await lab.pass();
  assert.match(ana.text, /press again/);
  await ana.press("Sign in");
  assert.equal(ana.name, organiser.name);
});

test("Back from the stage that the class was sent to leaves a link to it", async (t) => {
  const lab = await openLab(t);
  const [teacher, code, ana] = await openClass(lab);
  await ana.visit("/games");
  await order(teacher, code, { Send: { Stage: "six" } });
  await ana.traverse();
  await ana.press(/^Do the stage/);
  assert.deepEqual([ana.path, ana.find("direction")], ["/learn/six", undefined]);
});

test("the news that a game was called off does not stay above the tournament's game", async (t) => {
  const lab = await openLab(t);
  const [teacher, code, ...pupils] = await openClass(lab);
  await order(teacher, code, { Send: { Classmate: typed("classic") } });
  await pupils.find((tab) => tab.text.includes("Your turn")).press(...TAKE_ONE);
  await startTournament(teacher, await holdTournament(teacher, code));
  for (const tab of pupils) {
    assert.ok(tab.control("Resign"));
    assert.doesNotMatch(tab.text, /called off/);
  }
});
