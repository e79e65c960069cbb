// Two people at one device.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, World, heading, launchBrowser, piles, press } from "./harness.js";
import { enrol, makeClass, openLab } from "./simulated-class.js";
import { textOf } from "./simulated.js";

const browser = await launchBrowser();
after(() => browser.close());

const status = (tab) => textOf(tab.find("status"));

test("two on a phone play by name, with clocks, through a reload, a resignation and a rematch", async (t) => {
  const page = await (await World.create(t, browser)).page("/?game=halves&piles=12&clock=300", PHONE);
  await press(page, "Name the two");
  await page.getByLabel("One player").fill("Ana");
  await page.getByLabel("The other").fill("Ben");
  await page.keyboard.press("Enter");
  await heading(page, "Ana to move");
  await press(page, "Take 5 slices");
  await heading(page, "Ben to move");
  await page.reload();
  await heading(page, "Ben to move");
  assert.deepEqual([await piles(page), await page.locator(".clock").count()], [[7], 2]);
  assert.equal(await page.title(), "Ben to move · Nim");
  await press(page, "Resign");
  await page.getByText("Does Ben give up?").waitFor();
  await press(page, "Yes, resign");
  await heading(page, "Ana wins (Ben resigned)");
  assert.doesNotMatch(await page.locator("main").textContent(), /\byour?\b/i);
  const names = () => page.locator(".seat b").allTextContents();
  assert.deepEqual(await names(), ["Ana", "Ben"]);
  await press(page, "Rematch");
  await heading(page, "Ben to move");
  assert.deepEqual(await names(), ["Ana", "Ben"]);
  assert.deepEqual(await piles(page), [12]);
});

test("one press starts a game, which is listed as theirs while it goes on and afterwards", async (t) => {
  const tab = await (await openLab(t)).browser("phone", "/?game=classic&piles=1,1");
  await tab.rename("Ana");
  await tab.press("Two at one device", /^Take 1 .* A/, /^Take 1 .* A/);
  await tab.visit("/");
  assert.match(tab.text, /Classic with FriendTwo at one device, with 0, 1 left/);
  await tab.press(/^Go back/);
  assert.deepEqual([tab.path, status(tab)], ["/together?game=classic", "Friend to move"]);
  await tab.press(/^Take 1 .* B/, /^Take 1 .* B/);
  assert.equal(status(tab), "Friend wins");
  await tab.visit("/games");
  assert.match(tab.text, /Friend beat AnaClassic at one device/);
});

test("nobody can resign while a move is on its way, since that would fall on the other", async (t) => {
  const tab = await (await openLab(t)).browser("phone", "/together?game=classic");
  assert.ok(tab.control("Resign"));
  tab.wire.isStalled = true;
  await tab.press(/^Take 1 .* A/, /^Take 1 .* A/);
  assert.equal(tab.control("Resign"), undefined);
});

test("the two never share a name, and one that will not do can be changed", async (t) => {
  const tab = await (await openLab(t)).browser("phone", "/together?name=Sam&with=sam&first=opponent");
  assert.equal(status(tab), "sam 2 to move");
  await tab.visit(`/together?with=${"x".repeat(90)}`);
  assert.match(tab.text, /That name will not do/);
  await tab.press("Change the names");
  tab.type("together-with", "Ben");
  await tab.press("Start");
  assert.match(tab.text, /Ben/);
  assert.ok(tab.find("board"));
});

test("a game that asks for its start does so here too, and a pupil is asked for no names", async (t) => {
  const lab = await openLab(t);
  const [, code] = await makeClass(lab);
  const pupil = await lab.browser("pupil");
  await enrol(pupil, code, "Ana");
  await pupil.visit("/?game=balls");
  assert.equal(pupil.control("Name the two"), undefined);
  await pupil.press("Two at one device", "Start", "Take 1 ball", "Take 1 ball");
  assert.equal(status(pupil), "Friend to move");
});
