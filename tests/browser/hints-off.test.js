// What a pupil is told with hints off, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, World, button, heading, launchBrowser, piles, press } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("a missed puzzle and a review tell nothing while hints are off, and all once they are on", async (t) => {
  const world = await World.create(t, browser);
  const teacher = await world.page();
  await press(teacher, "Make a class");
  await teacher.getByLabel("Name of the class").fill("Year 7");
  await press(teacher, "Make the class");
  const ana = await world.page(`/join/${await teacher.locator(".class-code").first().textContent()}`, PHONE);
  await ana.getByLabel("Your name").fill("Ana");
  for (const name of ["Join the class", "Go on", "Puzzles"]) await press(ana, name);
  const flipHints = async () => {
    await teacher.keyboard.press("Shift");
    await teacher.getByRole("switch", { name: "Hints" }).click();
  };

  await ana.locator("#board button").first().waitFor();
  await press(ana, (await piles(ana))[0] % 5 === 1 ? "Take 2 balls" : "Take 1 ball");
  for (const name of ["Show me how", "Answer"]) await press(ana, name);
  await flipHints();
  await ana.locator("#note", { hasText: "That move does not win." }).waitFor();
  assert.equal(await ana.locator("#hint, .lit, .marked").or(button(ana, "Show me how")).count(), 0);
  assert.doesNotMatch(await ana.locator("main").textContent(), /computer t|groups of/);
  await flipHints();
  await press(ana, "Show me how");
  await ana.locator("#board .lit").first().waitFor();

  await flipHints();
  await ana.goto(`http://${world.address}/play?game=balls&piles=23`);
  for (const name of ["Resign", "Yes, resign", "Review"]) await press(ana, name);
  await heading(ana, "Reviews are off for now");
  await button(ana, "Done").waitFor();
  await flipHints();
  await ana.locator("#comment", { hasText: "There was a way to win. Take 3 to leave 20." }).waitFor();
});
