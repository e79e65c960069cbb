// A class in real browsers: its teacher, its pupils and its projector.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, World, assertAccessible, button, heading, launchBrowser, piles, press } from "./harness.js";
import { flip, joinClass, makeClass, tile, typeCode } from "./school.js";

const browser = await launchBrowser();
after(() => browser.close());

test("a teacher sends the class to a game, sees it, pauses it through a crash, and opens a mistake", async (t) => {
  const world = await World.create(t, browser);
  const [teacher, code] = await makeClass(world);
  const [ana] = await joinClass(world, code, "Ana");
  await teacher.getByLabel("Send everyone to").selectOption("Computer balls");
  await teacher.getByLabel("Starting with").fill("21");
  await press(teacher, "Send");
  await tile(teacher, /Playing.*21/).waitFor();
  await flip(teacher, "Hints");
  await button(ana, "Hint").waitFor({ state: "detached" });
  await press(ana, "Take 2 balls");
  await tile(teacher, /Playing.*15/).waitFor();
  await assertAccessible(teacher);

  await press(teacher, "Pause everyone");
  await heading(ana, "Paused");
  await world.server.kill();
  await world.startServer();
  await ana.reload();
  await heading(ana, "Paused");
  await teacher.reload();
  await press(teacher, "Paused: go on");
  await heading(ana, "Your turn");
  assert.deepEqual(await piles(ana), [15]);

  for (const name of ["Resign", "Yes, resign"]) await press(ana, name);
  await tile(teacher, "kept 0 of 1").click();
  await teacher.locator("#mistakes li").waitFor();
  await assertAccessible(teacher);
  await teacher.locator("#mistakes a").click();
  await teacher.locator("#comment", { hasText: /Ana.* took 2 balls/ }).waitFor();
});

test("a question is tallied on the projector, and revealed with its picture", async (t) => {
  const world = await World.create(t, browser);
  const [teacher, code] = await makeClass(world);
  const [[ana], [ben]] = [await joinClass(world, code, "Ana"), await joinClass(world, code, "Ben")];
  const projector = await world.page(`/class/${code}/screen`);
  await teacher.getByLabel("Ask for a move in").selectOption("Balls");
  await teacher.getByLabel("With piles").fill("17");
  await press(teacher, "Ask the class");
  await press(ana, "Take 2 balls");
  await press(ben, "Take 1 ball");
  await projector.getByText("2 of 2 answered").waitFor();
  assert.equal(await projector.locator(".lit, .wins").count(), 0);
  await press(teacher, "Reveal the answer");
  await heading(ana, "You found it!");
  await heading(ben, "Here is the answer");
  await projector.locator(".tally .wins", { hasText: "Take 2 balls" }).waitFor();
  assert.equal(await projector.locator("#board .lit").count(), 2);
  for (const page of [teacher, projector, ben]) await assertAccessible(page);
  await press(teacher, "End the question");
  await heading(ana, "Pick a game");

  // Bundles have to be asked for, by pupils whose moves are being held back too.
  await teacher.getByLabel("Ask for a move in").selectOption("Classic");
  await teacher.getByLabel("With piles").fill("3, 4, 5");
  for (const name of ["Ask the class", "Reveal the answer"]) await press(teacher, name);
  for (const page of [teacher, projector, ben]) await page.locator("#board", { hasText: /4 ✓2 ✓1 ✓/ }).waitFor();
});

test("a list becomes slips and a report, and a slip signs in, until its code is renewed", async (t) => {
  const world = await World.create(t, browser);
  const [teacher, code] = await makeClass(world);
  const paste = async (list) => {
    await teacher.getByLabel("Names, one a line").fill(list);
    await press(teacher, "Read the list");
  };
  await paste("Ana\t7\nBen\t8");
  await teacher.getByText("paste just the names").waitFor();
  await paste(
    ["=1+1", "", "  Doe, Jane ", ...Array.from({ length: 198 }, (_, index) => `Zz with a long name ${index}`)].join(
      "\r\n",
    ),
  );
  await teacher.locator("#roster li").nth(199).waitFor();
  await assertAccessible(teacher);
  await press(teacher, "Add 200 pupils");
  await heading(teacher, "0 of 200 here");
  const [download] = await Promise.all([teacher.waitForEvent("download"), press(teacher, "Download the report")]);
  const lines = readFileSync(await download.path(), "utf8")
    .trim()
    .split("\r\n");
  assert.equal(lines.length, 201);
  assert.match(lines[1], /^"'=1\+1",[A-Z-]{14},0,0,0,0,0$/);

  await press(teacher, "Sign-in slips");
  const slip = await teacher.locator(".slips li", { hasText: "Doe, Jane" }).textContent();
  assert.ok(slip.includes(world.address), slip);
  const shared = await world.page("/", PHONE);
  const kept = () => shared.evaluate(() => JSON.stringify(localStorage));
  await typeCode(shared, slip.slice(-14).toLowerCase().replaceAll("-", " "));
  await heading(shared, "Year 7");

  await press(teacher, "‹ The class");
  await tile(teacher, "Doe, Jane").click();
  await teacher.getByLabel("Name", { exact: true }).fill("Jane");
  await press(teacher, "Rename");
  await shared.locator("#name[placeholder=Jane]").waitFor();
  for (const name of ["Renew the code", "Yes, renew the code"]) await press(teacher, name);
  await shared.locator("#player-news", { hasText: "This browser is now Guest" }).waitFor();
  await shared.locator("#name[placeholder^=Guest]").waitFor();
  await typeCode(shared, /[A-Z-]{14}/.exec(await teacher.getByText("The new sign-in code").textContent())[0]);
  await press(shared, "Sign out");
  const [, secret] = /"nim\.signed-in\.\w+":"(\w{32})"/.exec(await kept());
  await assertAccessible(shared);
  await press(shared, "Yes, sign out");
  await shared.locator("#name[placeholder^=Guest]").waitFor();
  assert.doesNotMatch(await kept(), new RegExp(`Jane|${secret}`));

  await shared.goto(`http://${world.address}/join/${code}`);
  await shared.getByLabel("Your name").fill("jane");
  await press(shared, "Join the class");
  await shared.getByLabel("Sign-in code").waitFor();
  await assertAccessible(shared);
});

test("only the teacher opens the class, on any device, and can delete it", async (t) => {
  const world = await World.create(t, browser);
  const [teacher, code] = await makeClass(world);
  const [ana] = await joinClass(world, code, "Ana");
  await ana.goto(`http://${world.address}/class/${code}`);
  await heading(ana, "This page is for the class's teacher");

  for (const name of ["your sign-in code", "Show my sign-in code"]) await press(teacher, name);
  const laptop = await world.page(`/class/${code}#${await teacher.locator("#own-code").textContent()}`);
  await tile(laptop, "Ana").waitFor();
  assert.equal(laptop.url(), `http://${world.address}/class/${code}`);
  await press(laptop, "Nim");
  assert.equal(await laptop.locator("#classes li:only-child small").textContent(), code);
  await laptop.goBack();
  for (const name of ["Delete the class", "Yes, delete the class"]) await press(laptop, name);
  await heading(laptop, "Make a class");
  await ana.locator("#name[placeholder^=Guest]").waitFor();
});

test("classmates who are sent to a match are rated, and the projector ranks them or hides their names", async (t) => {
  const world = await World.create(t, browser);
  const [teacher, code] = await makeClass(world);
  const [[ana], [ben]] = [await joinClass(world, code, "Ana"), await joinClass(world, code, "Ben")];
  await teacher.getByLabel("Send everyone to").selectOption("Classmate classic");
  await press(teacher, "Send");
  for (const name of ["Resign", "Yes, resign"]) await press(ana, name);
  await ana.locator("#coach", { hasText: "Your rating is now 1338? (-162). The ? goes after more games." }).waitFor();
  await ben.locator("#coach", { hasText: "Your rating is now 1662? (+162)." }).waitFor();
  await press(ben, "Nim");
  await ben.locator(".standings .own", { hasText: "1Ben (you)01" }).waitFor();
  await assertAccessible(ben);

  const projector = await world.tab(teacher.context(), `/class/${code}/screen`);
  await projector.locator(".standings").waitFor();
  const names = () => projector.locator(".standings bdi").allTextContents();
  assert.deepEqual(await names(), ["Ben", "Ana"]);
  await press(projector, "Hide names");
  assert.deepEqual(await names(), ["Pupil", "Pupil"]);
});
