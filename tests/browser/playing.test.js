// Whole games in Chromium, with every way of making a move.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  PHONE,
  World,
  button,
  heading,
  hostAtTerminal,
  launchBrowser,
  piles,
  playToWin,
  press,
  rename,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("the Nimatron pays a coin, and says beforehand what would forfeit it", async (t) => {
  const page = await (await World.create(t, browser)).page();
  await rename(page, "Ana");
  await page.getByLabel("Nimatron").check();
  await page.getByLabel("Level").selectOption("random");
  await page.getByText("No coin for this one").waitFor();
  await page.getByLabel("Level").selectOption("perfect");
  await page.getByText("Win with no hint, and you earn a coin").waitFor();
  await press(page, "Play the computer");
  await page.getByText("you, for a coin").waitFor();
  await press(page, "Hint");
  await page.getByText("With a hint, a win earns no coin.").waitFor();
  await press(page, "Keep playing");
  await playToWin(page);
  await heading(page, "You win");
  await page.getByText("Nim Champ").waitFor();
  await button(page, "Go to the course").waitFor();
  await press(page, "New game");
  await page.getByRole("row", { name: "1 Ana (you) 1 0 1" }).waitFor();
  await page.getByText("You beat Computer").waitFor();
});

test("a room's link seats a browser against a terminal, with a name, chat, clocks and a rematch", async (t) => {
  const world = await World.create(t, browser);
  const [ana, code] = await hostAtTerminal(
    world,
    "Ana",
    "--piles",
    "6",
    "--first",
    "me",
    "--clock",
    "180+2",
    "--games",
    "2",
  );
  const page = await world.page(`/join/${code.toLowerCase()}.`);
  await heading(page, "Ana to move");
  await page.locator(".seat.to-move .clock", { hasText: "2:59" }).waitFor();
  await rename(page, "Ben");
  await ana.waitFor(/Guest is now called Ben/);
  ana.type("say good luck\n2");
  await page.locator("#chat").getByText("Ana: good luck").waitFor();
  await page.locator("#spoken").getByText("Ana took 2 stones. 4 stones left. Your turn.").waitFor();
  assert.deepEqual([await page.locator("#board .piece.taken").count(), await page.title()], [2, "● Your turn · Nim"]);
  await page.getByLabel("Message").fill("you too");
  await press(page, "Send");
  await ana.waitFor(/<Ben> you too/);
  await page.reload();
  await page.locator("#chat").getByText("Ben: you too").waitFor();
  await press(page, "Take 3 stones");
  await ana.waitFor(/Ben removes 3\n\nGame Over!\nBen wins\n/);

  await press(page, "Accept rematch");
  await heading(page, "Your turn");
  await press(page, "Resign");
  await press(page, "Yes, resign");
  await heading(page, "Ana wins (you resigned)");
  await ana.waitFor(/Final score: Ana 1, Ben 1/);
});

test("markup in a name or in chat stays text everywhere", async (t) => {
  const world = await World.create(t, browser);
  const name = "<img src=x id=evil>";
  const evil = world.client(name, "match", "--piles", "9", "--first", "me");
  const page = await world.page();
  await page.locator("#lobby").getByText(`${name} waits`).waitFor();
  await page.getByRole("button", { name: "Accept" }).click();
  evil.type("say <b id=evil>hi</b>\n1");
  await page.locator("#chat").getByText(`${name}: <b id=evil>hi</b>`).waitFor();
  await press(page, "Take 1 stone");
  evil.type("resign");
  await heading(page, `You win (${name} resigned)`);
  await press(page, "Review");
  await page.locator("#review-moves").getByText(`1. ${name} took 1 stone`).waitFor();
  await page.getByRole("link", { name: "Nim" }).click();
  await page.getByRole("cell", { name }).waitFor();
  assert.equal(await page.locator("#evil").count(), 0);
});

test("the keyboard alone plays a game", async (t) => {
  const page = await (await World.create(t, browser)).page();
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByLabel("Stones").waitFor();
  await type("Tab", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  await heading(page, "Your turn");
  await type("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft");
  assert.equal(await page.locator("#board .marked").count(), 3);
  await type("Enter");
  await page.locator("#spoken").getByText("You took 3 stones from B.").waitFor();
  for (let turn = 0; ; turn++) {
    await page
      .locator("#spoken p", { hasText: /^Computer took/ })
      .nth(turn)
      .waitFor();
    if ((await piles(page)).every((size) => size === 0)) break;
    await type("ArrowLeft", "Enter");
  }
  await heading(page, "Computer wins");
});

test("on a phone the first tap marks and the second plays, and no message moves the board", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?piles=3&first=me", PHONE);
  const piece = (count) => page.locator(`#board [data-count="${count}"]`);
  await piece(2).tap({ trial: true });
  const before = await piece(2).boundingBox();
  await piece(3).tap();
  await page.locator("#coach").getByText("Nobody may take the last stone").waitFor();
  await rename(page, "Computer");
  await page.getByRole("alert").getByText("Computer is taken here, so you are Computer 2.").waitFor();
  await piece(2).tap();
  await page.getByText("Tap it again to take 2 stones.").waitFor();
  assert.deepEqual([await piece(2).boundingBox(), await piles(page)], [before, [3]]);
  await piece(2).tap();
  await heading(page, "You win");
});

test("a double click or a double Enter plays one move, and never resigns", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?game=classic&piles=7,7,7,7&clock=600&level=random");
  const myMoves = page.locator("#spoken p", { hasText: "You took" });
  await button(page, "Take 1 stone from D").dblclick();
  await page.locator("#latest", { hasText: "Computer took" }).waitFor();
  await button(page, "Resign").dblclick();
  await press(page, "Keep playing");
  assert.equal(await myMoves.count(), 1);
  await button(page, "Resign").focus();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.reload();
  await heading(page, "Your turn");
});

test("a review opens on the mistake that decided the game, and steps by key and by swipe", async (t) => {
  const world = await World.create(t, browser);
  const [ana, code] = await hostAtTerminal(world, "Ana", "balls", "--piles", "21", "--first", "me");
  const page = await world.page(`/join/${code}`, PHONE);
  // Both go wrong, Ana first.
  ana.type("2\n3");
  await press(page, "Take 1 ball");
  await page.locator("#latest", { hasText: "Ana took 3" }).waitFor();
  await press(page, "Resign");
  await press(page, "Yes, resign");
  await press(page, "Review");
  const comment = (text) => page.locator("#comment", { hasText: text }).waitFor();
  await comment("2. You took 1 ball");
  await page.getByText("You gave the win away on move 2, and resigned.").waitFor();
  await page.keyboard.press("ArrowLeft");
  await comment("1. Ana took 2");
  await page.reload();
  await comment("1. Ana took 2");
  const touch = await page.context().newCDPSession(page);
  for (const [type, touchPoints] of [
    ["touchStart", [{ x: 300, y: 250 }]],
    ["touchMove", [{ x: 100, y: 250 }]],
    ["touchEnd", []],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await comment("2. You took 1 ball");
  await page.goBack();
  await heading(page, "Ana wins (you resigned)");
});
