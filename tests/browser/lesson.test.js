// docs/teacher/lesson.md, step by step in Chromium, with a teacher, a projector and two pupils.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, World, button, heading, launchBrowser, piles, playToWin, press } from "./harness.js";
import { PROJECTOR, flip, joinClass, makeClass, pose, tile, typeCode } from "./school.js";

const browser = await launchBrowser();
after(() => browser.close());

const manual = readFileSync(new URL("../../docs/teacher/lesson.md", import.meta.url), "utf8").replace(/\s+/g, " ");

/** `words`, which the manual must have in bold. */
function told(words) {
  assert.ok(manual.includes(`**${words}**`), `the manual does not say ${words}`);
  return words;
}

async function openProjector(teacher) {
  const [projector] = await Promise.all([
    teacher.context().waitForEvent("page"),
    press(teacher, told("Open the projector's page")),
  ]);
  await projector.setViewportSize(PROJECTOR.viewport);
  return projector;
}

function choose(teacher, label) {
  return teacher.getByLabel("Send everyone to").selectOption({ label });
}

/** Waits for a board with these piles. */
async function seePiles(page, sizes) {
  for (const [pile, size] of sizes.entries())
    await page.locator(`#board .pile[aria-label^="Pile ${"ABC"[pile]}: ${size} "]`).waitFor();
  assert.deepEqual(await piles(page), sizes);
}

async function resign(page) {
  for (const name of ["Resign", "Yes, resign"]) await press(page, name);
}

async function beforeTheClass(room) {
  const { world } = room;
  const [teacher, code] = await makeClass(world);
  const projector = await openProjector(teacher);
  await projector.locator("#room-link", { hasText: `/join/${code}` }).waitFor();
  const [ana] = await joinClass(world, await projector.locator("#room-code").textContent(), "Ana");

  await teacher.getByLabel("Names, one a line").fill("Last Name,First Name,Email Address\nLee,Ben,bl@example.org");
  await press(teacher, told("Read the list"));
  await teacher.locator("#roster li", { hasText: "Ben Lee" }).waitFor();
  await heading(teacher, "1 of 1 here");
  await press(teacher, "Add 1 pupil");
  await heading(teacher, "1 of 2 here");
  await press(teacher, told("Sign-in slips"));
  const slip = await teacher.locator(".slips li", { hasText: "Ben Lee" }).locator(".sign-in-code").textContent();
  await press(teacher, "‹ The class");
  await flip(teacher, told("Newcomers"));
  await projector.getByText("Sign in with your slip").waitFor();
  assert.equal(await projector.locator("#room-link").textContent(), `http://${world.address}/join/${code}`);
  const ben = await world.page("/", PHONE);
  await typeCode(ben, slip);
  await heading(teacher, "2 of 2 here");
  Object.assign(room, { teacher, projector, ana, ben, pupils: [ana, ben] });
}

async function loseToTheComputer({ teacher, projector, ana, pupils }) {
  await flip(teacher, told("Hints"));
  await choose(teacher, told("Balls against the computer"));
  await teacher.getByLabel("Starting with").fill("21");
  await press(teacher, "Send");
  for (const pupil of pupils) {
    await seePiles(pupil, [21]);
    assert.equal(await button(pupil, "Hint").count(), 0);
  }
  for (const left of [15, 10, 5, 0]) {
    await press(ana, "Take 2 balls");
    await seePiles(ana, [left]);
  }
  await tile(teacher, /Ana.*Has lost to Computer/).waitFor();
  await press(ana, "Review");
  await heading(ana, "Reviews are off for now");

  await press(teacher, told("Pause everyone"));
  for (const pupil of pupils) await heading(pupil, "Paused");
  await projector.getByText("Paused").waitFor();
}

async function findThePattern({ teacher, projector, ana, ben, pupils }) {
  await teacher.getByLabel("Send everyone to").selectOption({ index: 0 });
  await press(teacher, "Send");
  for (const pupil of pupils) await seePiles(pupil, [6]);
  for (const name of ["Take 1 stone", "Try again", "Take 1 stone", "Try again", "Take 1 stone"]) await press(ana, name);
  await teacher.locator(".tile.stuck", { hasText: /Ana.*3 misses in a row/ }).click();
  await teacher.locator("#pupil #board").waitFor();
  await teacher.locator("#mistakes li").first().waitFor();
  await press(teacher, "‹ The class");

  told("Ask the class");
  await pose(teacher, "Balls", "17");
  await press(ana, "Take 2 balls");
  await press(ben, "Take 1 ball");
  await projector.getByText("2 of 2 answered").waitFor();
  assert.equal(await projector.locator(".lit, .wins").count(), 0);
  await press(teacher, told("Reveal the answer"));
  await projector.locator(".tally li:first-child.wins", { hasText: "Take 2 balls" }).waitFor();
  assert.match(await projector.locator("#board .count").textContent(), /17 → 15/);
  await heading(ana, "You found it!");
  await press(teacher, told("End the question"));
  await seePiles(ben, [6]);

  await choose(teacher, told("Balls against a classmate"));
  await press(teacher, "Send");
  for (const text of ["Playing Ana", "Playing Ben Lee"]) await tile(teacher, text).waitFor();
}

async function severalPiles(room) {
  const { teacher, projector, ana, ben } = room;
  await pose(teacher, told("Classic"));
  for (const page of [projector, ana]) await seePiles(page, [3, 4, 5]);
  await press(teacher, "Reveal the answer");
  await projector.locator("#board .bundle").first().waitFor();

  await choose(teacher, told("Nimatron against the computer"));
  await press(teacher, "Send");
  await teacher.getByText("This ends the question and calls off 1 unfinished game.").waitFor();
  await press(teacher, "No");
  await heading(ana, "Here is the answer");
  for (const name of ["Send", "Yes, send"]) await press(teacher, name);
  await ben.locator("#board[data-game=Nimatron] button").first().waitFor();
  assert.equal((await piles(ben)).length, 4);
  await playToWin(ben);

  const rows = () =>
    projector.locator(".standings tr").evaluateAll((all) => all.map((row) => row.innerText.split("\t")));
  await projector.locator(".standings tr", { hasText: "Ben Lee" }).waitFor();
  assert.deepEqual(await rows(), [
    ["#", "Name", "Coins", "Won"],
    ["1", "Ben Lee", "1", "1"],
    ["2", "Ana", "0", "0"],
  ]);
  await press(projector, told("Hide names"));
  await projector.close();
  room.projector = await openProjector(teacher);
  await button(room.projector, "Show names").waitFor();
  assert.deepEqual(await room.projector.locator(".standings bdi").allTextContents(), ["Pupil", "Pupil"]);
}

async function holdATournament({ teacher, projector, ana, ben, pupils }) {
  await press(teacher, told("Hold a tournament"));
  await heading(teacher, "2 have entered");
  await projector.goto(teacher.url());
  await heading(projector, "2 have entered");
  assert.deepEqual(await projector.locator(".entries bdi").allTextContents(), ["Player", "Player"]);
  await press(projector, "Show names");
  await press(projector, told("Start"));
  for (const pupil of pupils) await pupil.getByText("Game 1 of 2 ·").waitFor();
  await resign(ana);
  await ben.locator(".board-layout", { hasText: "Game 2 of 2" }).getByRole("button", { name: "Resign" }).waitFor();
  // First moves are due within 20 seconds, so they are made before the teacher's steps.
  const bensTurn = (await ben.locator("#status").textContent()) === "Your turn";
  for (const pupil of bensTurn ? [ben, ana] : [ana, ben]) await press(pupil, "Take 1 stone");

  await press(teacher, "‹ The class");
  await press(teacher, "Hold another");
  await teacher.getByText(/^This stops tournament [A-Z]{5} and calls off 1 unfinished game\.$/).waitFor();
  await press(teacher, "No");
  for (const name of [told("Stop"), "Yes, stop"]) await press(projector, name);
  for (const page of [projector, ana]) await page.locator(".podium .rank-1", { hasText: "Ben Lee" }).waitFor();
  await press(ana, told("Back to the lesson"));
  await heading(ana, "Year 7");
  await press(teacher, told("Open the podium"));
  await teacher.locator(".podium").waitFor();
}

test("the manual's lesson goes as the manual says", async (t) => {
  const room = { world: await World.create(t, browser) };
  for (const section of [beforeTheClass, loseToTheComputer, findThePattern, severalPiles, holdATournament])
    await section(room);
});
