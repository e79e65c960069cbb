// Tournaments in real browsers: their organiser, their players and a projector.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, World, assertAccessible, button, heading, launchBrowser, piles, press } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function makeTournament(world) {
  const organiser = await world.page();
  await press(organiser, "Tournaments");
  await organiser.getByRole("radio", { name: "Classic" }).check();
  assert.doesNotMatch(await organiser.locator("#new-game").textContent(), /coin/);
  await organiser.getByLabel("Minutes").fill("5");
  await button(organiser, "Make the tournament").dblclick();
  return [organiser, await organiser.locator("#room-code").textContent()];
}

async function enter(world, code, name) {
  const player = await world.page(`/join/${code}`, PHONE);
  await player.getByLabel("Your name").fill(name);
  await press(player, "Join");
  await button(player, "Take a break").waitFor();
  return player;
}

/** Waits for a game to begin, and returns its players with the first mover first. */
async function game(number, players) {
  for (const page of players)
    await page
      .locator(".board-layout", { hasText: `Game ${number} of 2` })
      .getByRole("button", { name: "Resign" })
      .waitFor();
  return (await players[0].locator("#status").textContent()) === "Your turn" ? players : players.toReversed();
}

async function takeOne(page) {
  await page.keyboard.press("Shift");
  await page.locator("#board button[data-count='1']").first().tap();
  await press(page, /^Play: take/);
}

async function resign(page) {
  for (const name of ["Resign", "Yes, resign"]) await press(page, name);
}

async function stop(organiser) {
  for (const name of ["Stop", "Yes, stop"]) await press(organiser, name);
}

test("a tournament is made, played through a reload and a break, and ends on a podium and a CSV file", async (t) => {
  const world = await World.create(t, browser);
  const [organiser, code] = await makeTournament(world);
  const players = [await enter(world, code, "Ana"), await enter(world, code, "=Ben")];
  const [ana, ben] = players;
  await heading(organiser, "2 have entered");
  for (const page of [organiser, ana]) await assertAccessible(page);
  await press(organiser, "Start");

  const [first, second] = await game(1, players);
  await first.getByText(/Move within (1\d|20) s/).waitFor();
  await takeOne(first);
  await heading(second, "Your turn");
  const position = await piles(second);
  await second.reload();
  await heading(second, "Your turn");
  assert.deepEqual(await piles(second), position);
  await takeOne(second);
  await assertAccessible(second);

  await press(organiser, "Watch");
  await press(organiser, "Stop watching");
  await press(ben, "Break next");
  await button(ben, "No break").waitFor();
  await resign(ben);
  assert.deepEqual(await game(2, players), [second, first]);
  await resign(ben);
  await ana.locator("#last-result", { hasText: "2–0 against =Ben" }).waitFor();
  await ana.getByText("You are ranked 1 of 2, with 2 points.").waitFor();
  await organiser.locator("tr", { hasText: "=Ben on a break" }).waitFor();
  assert.match(await ana.locator(".standings .own").textContent(), /Ana \(you\)/);
  await assertAccessible(ana);

  await ben.reload();
  await press(ben, "I'm back");
  await game(1, players);
  await stop(organiser);
  for (const page of [organiser, ben]) await page.locator(".podium .rank-1", { hasText: "Ana" }).waitFor();
  for (const page of [organiser, ben]) await assertAccessible(page);
  const [download] = await Promise.all([
    organiser.waitForEvent("download"),
    press(organiser, "Download the standings"),
  ]);
  assert.match(
    readFileSync(await download.path(), "utf8"),
    /^\ufeffrank,name,bot,points,games,chances,kept\r\n1,"Ana",false,2,2,\d,\d\r\n2,"'=Ben",false,0,2,\d,\d\r\n$/,
  );

  for (const name of ["Delete", "Yes, delete"]) await press(organiser, name);
  await heading(organiser, "Make a tournament");
  await ana.reload();
  await heading(ana, "There is no such tournament");
});

test("a player gets back to a pairing after Back, a restart and a closed tab, and a second tab takes it only when told to", async (t) => {
  const world = await World.create(t, browser);
  const [organiser, code] = await makeTournament(world);
  const players = [await enter(world, code, "Ana"), await enter(world, code, "Ben")];
  await players[0].goBack();
  await players[0].locator("#way-back", { hasText: "You are in a tournament" }).waitFor();
  await heading(organiser, "2 have entered");
  await press(organiser, "Start");
  const [first, second] = await game(1, players);
  await takeOne(first);
  await takeOne(second);

  await world.server.kill();
  await world.startServer();
  const other = await world.tab(first.context(), `/tournament/${code}`);
  await heading(first, "Your turn");
  await first.reload();
  await heading(first, "Your turn");
  await other.reload();
  await press(other, "Play here");
  await heading(other, "Your turn");
  await button(first, "Play here").waitFor();

  await other.close();
  await second.locator("#latest", { hasText: "is offline" }).waitFor();
  await press(first, "Nim");
  await press(first, /^Go back/);
  await first.locator("#pairing").waitFor();
  assert.equal(first.url(), `http://${world.address}/tournament/${code}`);
  await first.close();
  await second.locator("#latest", { hasText: "is offline" }).waitFor();
  await heading(await world.tab(first.context(), `/tournament/${code}`), "Your turn");
});

test("one click holds a tournament for a class, and its link signs the teacher in elsewhere", async (t) => {
  const world = await World.create(t, browser);
  const teacher = await world.page("/class");
  await teacher.getByLabel("Name of the class").fill("Year 7");
  await press(teacher, "Make the class");
  const pupil = await world.page(`/join/${await teacher.locator(".class-code").textContent()}`, PHONE);
  await pupil.getByLabel("Your name").fill("Ana");
  await press(pupil, "Join the class");
  await button(pupil, "Go on").waitFor();
  await button(teacher, "Hold a tournament").dblclick();
  await teacher.locator(".entries", { hasText: "Ana" }).waitFor();
  await press(pupil, "Take a break");
  await button(pupil, "I'm back").waitFor();
  await pupil.reload();
  await pupil.locator("#next").waitFor();
  await teacher.locator(".entries", { hasText: "Ana on a break" }).waitFor();

  const code = await teacher.locator("#room-code").textContent();
  const stranger = await world.page(`/watch/${code}`);
  await stranger.getByText("This tournament is for one class").waitFor();
  assert.equal(await button(stranger, "Join").count(), 0);
  assert.equal(await stranger.locator(".entries bdi").textContent(), "Pupil");

  for (const name of ["‹ The class", "your sign-in code", "Show my sign-in code"]) await press(teacher, name);
  const laptop = await world.page(`/tournament/${code}#${await teacher.locator("#own-code").textContent()}`);
  await press(laptop, "Start");
  await pupil.locator("#time-left", { hasText: "left" }).waitFor();
  assert.equal(laptop.url(), `http://${world.address}/tournament/${code}`);
});
