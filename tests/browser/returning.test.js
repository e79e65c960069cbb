// Reloads, Back, closed tabs, second tabs and a server that goes away, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, World, button, heading, launchBrowser, piles, press, rename } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function openRoom(world, rules = "game=classic&first=opponent") {
  const host = await world.page(`/?${rules}`);
  await rename(host, "Ana");
  await press(host, "Host a room");
  return [host, await host.locator("#room-code").textContent()];
}

test("a reload and a killed server both return to the game, and another tab can take it over", async (t) => {
  const world = await World.create(t, browser);
  const page = await world.page("/?game=balls");
  await press(page, "Play the computer");
  await page.getByText("From 15 to 10,000.").waitFor();
  await page.keyboard.type("14\n");
  await page.getByText("balls needs 15 or more").waitFor();
  await page.getByLabel("How many balls").fill("20");
  await press(page, "Start");
  await press(page, "Take 1 ball");
  await page.locator("#latest", { hasText: "Computer took 4 balls." }).waitFor();

  await page.reload();
  await heading(page, "Your turn");
  assert.deepEqual(await piles(page), [15]);

  await world.server.kill();
  await page.getByText("Reconnecting").waitFor();
  await press(page, "Take 2 balls");
  await world.startServer();
  await page.locator("#latest", { hasText: "Computer took 3 balls." }).waitFor();
  assert.deepEqual(await piles(page), [10]);

  const second = await world.tab(page.context(), "/");
  await press(second, "Go back: Balls against the computer");
  await heading(second, "Your turn");
  await press(page, "Go on here");
  await heading(second, "Open in another window");
});

test("a page says so when another server has taken its server's place", async (t) => {
  const world = await World.create(t, browser, "--no-store");
  const [host] = await openRoom(world);
  await world.server.kill();
  await world.startServer();
  await host.getByText("not the server that was here before").first().waitFor();
});

test("a host who closes the tab finds the room again, and their own link never takes the friend's seat", async (t) => {
  const world = await World.create(t, browser);
  const [host, code] = await openRoom(world);
  await host.context().grantPermissions(["clipboard-read"]);
  await press(host, "Copy link");
  assert.equal(await host.locator("#room-link").textContent(), host.url());
  assert.equal(await host.evaluate(() => navigator.clipboard.readText()), host.url());

  const second = await world.tab(host.context(), `/join/${code}`);
  await heading(second, "Open in another window");
  await host.close();
  await press(second, "Go to the first screen");
  await press(second, `Go back: Your room ${code} is open`);
  await heading(second, "Your room is open");
  await heading(await world.page(`/join/${code}`), "Your turn");
  await heading(second, "Guest to move");
});

test("Back from a link's game stays on the site, and another game does not wipe the way back", async (t) => {
  const world = await World.create(t, browser);
  const [host, code] = await openRoom(world);
  const guest = await world.page(`/join/${code}`, PHONE);
  await press(guest, "Take 5 stones from C");
  assert.ok((await guest.locator("#chat").boundingBox()).height > 90, "chat on a phone shows five lines");
  await guest.goBack();
  await press(guest, "Play the computer");
  await press(guest, "Leave it anyway");
  await press(guest, "Resign");
  await press(guest, "Yes, resign");
  await press(guest, "New game");
  const wayBack = button(guest, "Go back: Classic against Ana");
  assert.ok((await wayBack.boundingBox()).y < 200);
  assert.equal(await guest.locator("#unfinished li").count(), 1);
  await press(guest, "Go back: Classic against Ana");
  await press(host, "Take 3 stones from A");
  await heading(guest, "Your turn");
  await guest.goto(`http://${world.address}/learn`);
  await press(guest, "Go back: Classic against Ana");
  await heading(guest, "Your turn");
});

test("a reload on the result keeps a rematch offer, which shows in the review too, and keeps the watcher", async (t) => {
  const world = await World.create(t, browser);
  const [host, code] = await openRoom(world);
  const guest = await world.page(`/join/${code}`);
  await heading(guest, "Your turn");
  const watcher = await world.page(`/join/${code}`);
  await press(watcher, "Watch the game");
  await heading(watcher, "Guest to move");
  assert.equal(await watcher.locator("#board button").count(), 0);
  await press(guest, "Resign");
  await press(guest, "Yes, resign");
  await press(guest, "Review");
  await press(host, "Rematch");
  await host.reload();
  await host.getByText("Waiting for Guest to agree").first().waitFor();
  await press(guest, "Accept rematch");
  await Promise.all([heading(host, "Your turn"), heading(guest, "Ana to move"), heading(watcher, "Ana to move")]);
});

test("the player left behind claims the game", async (t) => {
  const world = await World.create(t, browser, "--grace", "1");
  const [host, code] = await openRoom(world);
  const ben = world.client("Ben", "join", code);
  ben.type("c5");
  await heading(host, "Your turn");
  await ben.kill();
  await press(host, "Claim the win");
  await heading(host, "You win (Ben left)");
  await host.reload();
  await host.locator("#latest", { hasText: "Ben has left." }).waitFor();
});

test("a name is checked, kept when refused, and the same in every tab", async (t) => {
  const world = await World.create(t, browser);
  const page = await world.page();
  const second = await world.tab(page.context(), "/");
  const name = "🦊".repeat(24);
  await rename(page, name);
  await second.getByPlaceholder(name).waitFor();
  for (const [bad, why] of [
    [" ", "cannot be empty"],
    ["x".repeat(25), "at most 24 characters"],
  ]) {
    await rename(page, bad);
    await page.getByRole("alert").getByText(why).waitFor();
    assert.equal(await page.getByLabel("You are").inputValue(), name);
  }
});

test("no address is a dead end", async (t) => {
  const world = await World.create(t, browser);
  const page = await world.page();
  const ends = {
    "/join/BBBBB": "There is no room BBBBB",
    "/join/x": "a code is five letters",
    "/what": "no such page",
    "/review/0000000000000000": "No finished game",
    "/play?take=2-4": "must include 1",
  };
  for (const [path, why] of Object.entries(ends)) {
    await page.goto(`http://${world.address}${path}`);
    await page.getByText(why).waitFor();
    await press(page, "Go to the first screen");
    await heading(page, "Pick a game");
  }
});
