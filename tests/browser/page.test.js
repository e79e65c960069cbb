import assert from "node:assert/strict";
import { after, test } from "node:test";
import { World, assertAccessible, button, heading, launchBrowser, piles, playToWin, startGame } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

async function rename(page, name) {
  await page.getByLabel("You are").fill(name);
  await page.keyboard.press("Enter");
}

async function hostAtTerminal(world, name, ...rules) {
  const host = world.client(name, "host", ...rules);
  return [host, (await host.waitFor(/Room code: (\w+)\n/))[1]];
}

test("a whole game against the Nimatron earns the coin, which the leaderboard counts", async (t) => {
  const page = await (await World.create(t, browser)).page();
  await rename(page, "Ana");
  await startGame(page, "Nimatron");
  await playToWin(page);
  await heading(page, "You win");
  await page.getByText("Nim Champ").waitFor();
  await button(page, "New game").click();
  await page.getByRole("row", { name: "Ana 1 0 1" }).waitFor();
});

test("a room's link seats a browser against a terminal, with chat, clocks and a rematch", async (t) => {
  const world = await World.create(t, browser);
  const [ana, code] = await hostAtTerminal(world, "Ana", "--piles", "6", "--first", "me", "--clock", "180+2", "--games", "2");
  const page = await world.page(`/join/${code.toLowerCase()}`);
  await heading(page, "Ana to move");
  await page.locator(".seat.to-move .clock", { hasText: "2:59" }).waitFor();
  ana.type("say good luck\n2");
  await page.locator("#chat").getByText("Ana: good luck").waitFor();
  await page.locator("#spoken").getByText("Ana took 2 stones. 4 stones left. Your turn.").waitFor();
  assert.equal(await page.locator("#board .piece.taken").count(), 2);
  await page.getByLabel("Message").fill("you too");
  await button(page, "Send").click();
  await ana.waitFor(/<Guest> you too/);
  await button(page, "Take 3 stones").click();
  await ana.waitFor(/Guest removes 3\n\nGame Over!\nGuest wins\n/);

  await page.locator("#latest", { hasText: "Ana would like a rematch." }).waitFor();
  await button(page, "Rematch").click();
  await heading(page, "Your turn");
  await button(page, "Resign").click();
  await button(page, "Really resign?").click();
  await heading(page, "Ana wins (you resigned)");
  await ana.waitFor(/Final score: Ana 1, Guest 1/);
});

test("a reload and a killed server both return to the game", async (t) => {
  const world = await World.create(t, browser);
  const page = await world.page();
  await startGame(page, "Balls");
  await page.getByLabel("How many balls").fill("14");
  await button(page, "Start").click();
  await page.getByRole("alert").getByText("balls needs 15 or more").waitFor();
  await page.getByLabel("How many balls").fill("20");
  await button(page, "Start").click();
  await button(page, "Take 1 ball").click();
  await page.locator("#latest", { hasText: "Computer took 4 balls." }).waitFor();

  await page.reload();
  await heading(page, "Your turn");
  assert.deepEqual(await piles(page), [15]);

  await world.server.kill();
  await page.getByText("Reconnecting").waitFor();
  await world.startServer();
  await page.getByText("Reconnecting").waitFor({ state: "hidden" });
  await button(page, "Take 2 balls").click();
  await page.locator("#latest", { hasText: "Computer took 3 balls." }).waitFor();
  assert.deepEqual(await piles(page), [10]);

  const second = await page.context().newPage();
  await second.goto(page.url());
  await button(second, "Go back to it").click();
  await heading(second, "Your turn");
  await page.getByRole("alert").getByText("taken over").waitFor();
});

test("markup in a name or in chat stays text everywhere", async (t) => {
  const world = await World.create(t, browser);
  const name = "<img src=x id=evil>";
  const evil = world.client(name, "match", "--piles", "9", "--first", "me");
  await evil.waitFor(/Waiting for someone/);
  const page = await world.page();
  await page.locator("#lobby").getByText(`${name} waits`).waitFor();
  await page.getByRole("button", { name: "Accept" }).click();
  evil.type("say <b id=evil>hi</b>\n1");
  await page.locator("#chat").getByText(`${name}: <b id=evil>hi</b>`).waitFor();
  await button(page, "Take 1 stone").click();
  evil.type("resign");
  await heading(page, `You win (${name} resigned)`);
  await button(page, "Review").click();
  await page.locator("#review-moves").getByText(`1. ${name} took 1 stone`).waitFor();
  await button(page, "Back").click();
  await button(page, "New game").click();
  await page.getByRole("cell", { name }).waitFor();
  assert.equal(await page.locator("#evil").count(), 0);
});

test("the keyboard alone plays a game", async (t) => {
  const page = await (await World.create(t, browser)).page();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "ArrowRight", "ArrowRight", "ArrowRight", "Tab", "Tab", "Enter");
  await heading(page, "Your turn");
  await press("ArrowDown", "ArrowLeft", "ArrowLeft");
  assert.equal(await page.locator("#board .marked").count(), 3);
  await press("Enter");
  await page.locator("#spoken").getByText("You took 3 stones from B.").waitFor();
  for (let turn = 1; !(await page.locator("#status").textContent()).includes("win"); turn++) {
    await page.locator("#spoken p", { hasText: "Computer took" }).nth(turn - 1).waitFor();
    if ((await piles(page)).some((size) => size > 0)) await press("Enter");
  }
  await heading(page, "Computer wins");
});

test("on a phone the first tap shows a move, the second plays it, and the server refuses a bad one", async (t) => {
  const page = await (await World.create(t, browser)).page("/", PHONE);
  await startGame(page, "Stones", { piles: "3", first: "Me" });
  const piece = (count) => page.locator(`#board button[data-count="${count}"]`);
  await piece(3).tap();
  assert.equal(await page.locator("#board .marked").count(), 3);
  await piece(3).tap();
  await page.getByRole("alert").getByText("Nobody may take the last stone").waitFor();
  await piece(2).tap();
  assert.deepEqual(await piles(page), [3]);
  await piece(2).tap();
  await heading(page, "You win");
});

test("a watcher sees the game and cannot move; the player left behind claims it", async (t) => {
  const world = await World.create(t, browser, "--grace", "1");
  const host = await world.page();
  await startGame(host, "Classic", { action: "Host a room", first: "Opponent" });
  await heading(host, "Your room is open");
  const code = await host.locator("#room-code").textContent();
  const ben = world.client("Ben", "join", code);
  ben.type("c5");
  await heading(host, "Your turn");

  const watcher = await world.page();
  await watcher.getByLabel("Have a room code?").fill(code);
  await button(watcher, "Watch").click();
  await heading(watcher, "Guest to move");
  assert.deepEqual(await piles(watcher), [3, 4, 0]);
  assert.equal(await watcher.locator("#board button").count(), 0);

  await ben.kill();
  await button(host, "Claim the win").click();
  await heading(watcher, "Guest wins (Ben left)");
  await (await world.page("/join/BBBBB")).getByRole("alert").getByText("There is no room BBBBB").waitFor();
});

for (const [device, options] of Object.entries({
  "a phone, in light": { ...PHONE, colorScheme: "light" },
  "a projector, in dark": { viewport: { width: 1920, height: 1080 }, colorScheme: "dark" },
})) {
  test(`every screen passes axe and fits ${device}`, async (t) => {
    const page = await (await World.create(t, browser)).page("/", { ...options, reducedMotion: "reduce" });
    await rename(page, "W".repeat(24));
    await assertAccessible(page);
    await startGame(page, "Stones", { action: "Host a room" });
    await heading(page, "Your room is open");
    await assertAccessible(page);
    await button(page, "Cancel").click();

    await startGame(page, "Classic", { piles: [...Array(15).fill(10000), 9999].join(), clock: "600+1" });
    await button(page, "Hint").click();
    await page.getByText("Write each pile in binary").waitFor();
    await assertAccessible(page);
    await page.getByLabel("Number", { exact: true }).fill("5000");
    await page.keyboard.press("Enter");
    await page.locator("#latest", { hasText: "Computer took" }).waitFor();
    await button(page, "Resign").click();
    await button(page, "Really resign?").click();
    await button(page, "Review").click();
    await page.getByText("That gave the win away.").waitFor();
    await assertAccessible(page);
    await button(page, "Back").click();
    await assertAccessible(page);
    await button(page, "New game").click();
    await heading(page, "Your games");
    await assertAccessible(page);
  });
}
