// What the screens show, and that it fits, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  PHONE,
  World,
  assertAccessible,
  button,
  heading,
  hostAtTerminal,
  launchBrowser,
  press,
  rename,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function assertInView(page, ...selectors) {
  for (const selector of selectors) await page.locator(selector).first().waitFor();
  const hidden = await page.evaluate(
    (all) =>
      all.filter((selector) =>
        [...document.querySelectorAll(selector)].some((element) => {
          const { top, bottom, left, right, height } = element.getBoundingClientRect();
          const frame = element.closest(".board, .panel")?.getBoundingClientRect() ?? { top, bottom };
          return (
            height === 0 ||
            top < Math.max(frame.top, 0) - 1 ||
            bottom > Math.min(frame.bottom, innerHeight) + 1 ||
            left < 0 ||
            right > innerWidth
          );
        }),
      ),
    selectors,
  );
  assert.deepEqual(hidden, []);
}

test("a link opens its rules, the form says what they mean, and another game keeps what was typed", async (t) => {
  const page = await (await World.create(t, browser)).page("/?game=balls&piles=21");
  const terms = (text) => page.locator("#terms", { hasText: text }).waitFor();
  await terms("21 balls. Take 1 to 4. The last ball wins.");
  for (const [piles, text] of [
    ["10,000", "10,000 balls"],
    ["7,9,11,", "Piles of 7, 9 and 11"],
    ["2,500", "could be one pile or two"],
  ]) {
    await page.getByLabel("Piles", { exact: true }).fill(piles);
    await terms(text);
  }
  await page.getByLabel(/^Piles.*could be one pile or two/).fill("12");
  await page.getByLabel("Protons").check();
  await terms("12 protons.");
  await page.getByLabel("A move takes").fill("2-4");
  await terms("it must include 1");
});

test("the lobby shows an offer's terms, keeps the focus, explains one's own, and drops one that is withdrawn", async (t) => {
  const world = await World.create(t, browser);
  const ana = world.client("Ana", "match", "--piles", "9", "--clock", "5+0");
  const page = await world.page();
  await page.getByText("9 stones. Take 1 to 3. The last stone loses. Clock: 5 seconds each.").waitFor();
  const accept = button(page, "Accept: Ana waits to play Stones");
  await accept.focus();
  const second = await world.tab(page.context(), "/match?game=protons");
  await page.getByText("You are waiting to play Protons, in another window").waitFor();
  assert.ok(await accept.evaluate((element) => element === document.activeElement));
  const inSecond = button(second, "Accept: Ana waits to play Stones");
  await inSecond.waitFor();
  await ana.kill();
  await accept.waitFor({ state: "detached" });
  await second.bringToFront();
  await inSecond.waitFor({ state: "detached" });
});

for (const [device, options] of Object.entries({
  "a phone, in light": { ...PHONE, colorScheme: "light" },
  "a phone on its side": { ...PHONE, viewport: { width: 640, height: 360 } },
  "a narrow phone": { ...PHONE, viewport: { width: 320, height: 568 } },
  "a projector, in dark": { viewport: { width: 1920, height: 1080 }, colorScheme: "dark" },
})) {
  test(`every screen passes axe and fits ${device}`, async (t) => {
    const world = await World.create(t, browser);
    const page = await world.page("/?game=marienbad", { ...options, reducedMotion: "reduce" });
    await rename(page, "W".repeat(24));
    await assertInView(page, "#setup .primary");
    await assertAccessible(page);
    await press(page, "Host a room");
    await button(page, "Copy link").waitFor();
    await assertAccessible(page);
    await press(page, "Close the room");

    await press(page, "Play the computer");
    await press(page, "Hint");
    await assertInView(page, "#hint", "#board .piece", "#status", "#rules", "#move-form button");
    await assertAccessible(page);
    assert.equal(await page.evaluate(() => document.getAnimations().length), 0);

    const [ana, code] = await hostAtTerminal(
      world,
      "Ana",
      "--piles",
      [...Array(15).fill(10000), 9999].join(", "),
      "--clock",
      "600+1",
      "--first",
      "me",
    );
    await page.goto(`http://${world.address}/join/${code}`);
    ana.type("say hello\na2");
    await heading(page, "Your turn");
    await assertInView(page, "#chat p", "#move-count", ".clock", "#status");
    assert.ok((await page.locator("#move-count").boundingBox()).width >= 80);
    await assertAccessible(page);
    await page.getByLabel("Number", { exact: true }).fill("5,000");
    await page.keyboard.press("Enter");
    ana.type("resign");
    await press(page, "Review");
    await assertInView(page, "#board", "#comment", "#why");
    await assertAccessible(page);
    for (const [path, text] of [
      ["/games", "You beat Ana"],
      ["/leaderboard", "(you)"],
      ["/", "Marienbad against the computer"],
    ]) {
      await page.goto(`http://${world.address}${path}`);
      await page.getByText(text).waitFor();
      await assertAccessible(page);
    }
  });

  test(`the newer games, two at one device and trying again pass axe and fit ${device}`, async (t) => {
    const world = await World.create(t, browser);
    const page = await world.page("/learn", { ...options, reducedMotion: "reduce" });
    await page.locator("#part-two").waitFor();
    await assertAccessible(page);
    for (const game of ["halves&piles=22", "fibonacci&piles=20", "medley&piles=7,5&take=1,3,4/half"]) {
      await page.goto(`http://${world.address}/play?game=${game}`);
      for (const step of ["Hint", "Picture"]) await press(page, step);
      await assertInView(page, "#board :is(.tray, .scale)", "#hint", "#status", "#move-form button");
      await assertAccessible(page);
    }
    await page.goto(`http://${world.address}/?game=fibonacci&piles=20&with=${"W".repeat(24)}`);
    await page.locator("#together").waitFor();
    await assertAccessible(page);
    await press(page, "Two at one device");
    await press(page, "Take 9 shells");
    await page.locator("#status", { hasText: "WWW" }).waitFor();
    await assertInView(page, "#board .piece", "#status", "#move-form button");
    await assertAccessible(page);
    for (const name of ["Resign", "Yes, resign", "Review"]) await press(page, name);
    await page.locator("#comment").waitFor();
    await page.keyboard.press("Home");
    await assertInView(page, "#board", ".second-looks button", ".steps");
    await assertAccessible(page);
    await press(page, "Try it again");
    await assertInView(page, ".progress a", "#board .piece", "#move-form button");
    await assertAccessible(page);
  });
}
