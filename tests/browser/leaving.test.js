// Deleting a player, and the page that says what the server keeps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, World, assertAccessible, button, heading, launchBrowser, press, rename } from "./harness.js";
import { makeClass as makeClassOnScreen } from "./school.js";
import { enrol, makeClass, openLab, playerAt, signIn } from "./simulated-class.js";

async function deletePlayer(tab) {
  await tab.visit("/sign-in");
  await tab.press("Delete my player", "Yes, delete my player");
}

function assertForgotten(tab, secret) {
  assert.match(tab.name, /^Guest/);
  assert.ok(tab.text.includes(`This browser is now ${tab.name}`), tab.text);
  assert.doesNotMatch(tab.text + JSON.stringify([tab.browser.items, tab.session]), new RegExp(`Ana|${secret}`));
}

function secretOf({ browser }) {
  return Object.entries(browser.items).find(([key]) => /^nim\.(secret|signed-in)\./.test(key))[1];
}

test("a deleted player is forgotten by every tab and device, and their code is worth nothing", async (t) => {
  const lab = await openLab(t);
  const ana = await lab.browser("Ana", "/play");
  await ana.rename("Ana");
  const { code } = await playerAt(ana);
  const [phone, asleep] = [await lab.browser("phone"), await lab.browser("asleep")];
  for (const device of [phone, asleep]) await signIn(device, code);
  const tabs = [ana, await lab.open(ana.browser, "/games"), phone, asleep];
  const secrets = tabs.map(secretOf);
  await asleep.setOffline(true);

  await ana.visit("/sign-in");
  await ana.press("Delete my player", "No");
  assert.equal((await playerAt(ana)).code, code);
  await deletePlayer(ana);
  await asleep.setOffline(false);
  tabs.forEach((tab, index) => assertForgotten(tab, secrets[index]));
  assert.match(ana.text, /deleted/);
  assert.match(asleep.text, /your player was deleted or has a new sign-in code/);
  await signIn(ana, code);
  assert.match(ana.text, /Nobody here has that sign-in code/);
});

test("a browser that was away when its own player was deleted says so, and deletes nothing while away", async (t) => {
  const lab = await openLab(t);
  const [ana, phone] = [await lab.browser("Ana", "/sign-in"), await lab.browser("phone")];
  await ana.rename("Ana");
  const secret = secretOf(ana);
  await signIn(phone, (await playerAt(ana)).code);
  await phone.rename("Anabel");
  assert.match(ana.text, /You are now called Anabel/);
  await ana.setOffline(true);
  await ana.press("Delete my player", "Yes, delete my player");
  assert.match(ana.text, /The server is out of reach/);
  assert.equal(secretOf(ana), secret);

  await deletePlayer(phone);
  await ana.setOffline(false);
  assert.match(ana.text, /This server no longer has your player/);
  assertForgotten(ana, secret);
});

test("a teacher is warned of their class, and a pupil is sent to their teacher", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  const pupil = await lab.browser("pupil");
  await enrol(pupil, code, "Ana");
  const secret = secretOf(pupil);
  await pupil.visit("/sign-in");
  assert.match(pupil.text, /ask your teacher to remove you/);
  assert.ok(!pupil.control("Delete my player"));

  await teacher.visit("/sign-in");
  await teacher.press("Delete my player");
  assert.match(teacher.text, /deletes your class Year 7, with every pupil/);
  await teacher.press("Yes, delete my player");
  assert.ok(!teacher.control("Open: Year 7"));
  assertForgotten(pupil, secret);
});

test("on a phone, the class's door leads to what the server keeps, and back", async (t) => {
  const browser = await launchBrowser();
  const world = await World.create(t, browser);
  t.after(() => browser.close());
  const [, code] = await makeClassOnScreen(world);
  const parent = await world.page(`/join/${code}`, PHONE);
  await press(parent, "What this server keeps");
  await parent.reload();
  await heading(parent, "How to have it deleted");
  await assertAccessible(parent);
  await press(parent, "Go back");
  await heading(parent, "Join Year 7?");

  await press(parent, "Not now");
  await press(parent, "Sign in or out");
  await press(parent, "Delete my player");
  await button(parent, "What this server keeps").waitFor();
  await assertAccessible(parent);
  await press(parent, "Yes, delete my player");
  await parent.getByText("Your player is deleted. This browser is now").waitFor();
});

test("a player whom the owner renames and then removes is told each time, and plays on", async (t) => {
  const browser = await launchBrowser();
  const world = await World.create(t, browser);
  t.after(() => browser.close());
  const page = await world.page("/play");
  await page.locator("#board").waitFor();
  await world.command("rename", "1", "Ana");
  await page.getByText("You are now called Ana.").waitFor();
  await rename(page, "Rude");
  await page.getByText("only they can change it. You are still Ana.").waitFor();

  await world.command("remove", "1", "--yes");
  await page.getByText("Your player has been deleted from this server. This browser is now Guest").waitFor();
  await rename(page, "Ben");
  await press(page, "Sign in or out");
  await heading(page, "You are Ben");
});
