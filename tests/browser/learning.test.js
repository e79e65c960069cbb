// The course, the puzzles and the pictures, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, World, assertAccessible, button, heading, launchBrowser, piles, press } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/** How many things glow, once the server has said what should. */
async function lit(page) {
  await page.locator("#board:not([aria-busy=true])").waitFor();
  return page.locator("#board .lit").count();
}

test("a newcomer finds the course, is punished for a slip, passes the first stage across a reload, and sees it on the path", async (t) => {
  const page = await (await World.create(t, browser)).page("/", PHONE);
  const take = async (count) => {
    await press(page, `Take ${count} stone${count > 1 ? "s" : ""}`);
    await page
      .locator("#latest", { hasText: "You took" })
      .or(page.getByText("Well done"))
      .or(page.getByText("Not that one"))
      .first()
      .waitFor();
  };
  await press(page, "New to Nim? Learn it");
  await assertAccessible(page);
  await press(page, "Start");
  await take(1);
  await page.locator("#note", { hasText: "You left 5 stones, and the computer takes 1." }).waitFor();
  await assertAccessible(page);
  await press(page, "Try again");
  for (let round = 0; round <= 4; round++) {
    for (let isOver = false; !isOver;) {
      await page.locator("#board button").first().waitFor();
      const [size] = await piles(page);
      isOver = size < 4;
      await take(size % 4);
    }
    await page.getByRole("img", { name: `${round} of 4 rounds won` }).waitFor();
    if (round === 2) await page.reload();
    await press(page, "Next");
  }
  await page.getByText("Leave 4.").waitFor();
  await assertAccessible(page);
  await press(page, "The course");
  await button(page, "Six stones (done)").waitFor();
  await button(page, "your sign-in code").waitFor();
  await press(page, "Go on: First or second?");
  await press(page, "Go first");
  await take(1);
  await page.locator("#note", { hasText: "No first move wins here" }).waitFor();
});

test("numbers are marked, kept through a miss, and put right", async (t) => {
  const page = await (await World.create(t, browser)).page("/learn/losing-numbers", PHONE);
  for (const [takes, ...losing] of [
    ["1 to 3", "4", "8"],
    ["1 or 2", "3", "6", "9"],
  ]) {
    await page.getByText(`This time you may take ${takes}.`).waitFor();
    await page.locator("#note", { hasText: "Practice." }).waitFor();
    for (const name of [...losing, "Check", "Next"]) await press(page, name);
  }
  await button(page, "15").waitFor();
  for (const name of ["4", "12", "Check"]) await press(page, name);
  await page.locator("#note", { hasText: "You missed 8" }).waitFor();
  await assertAccessible(page);
  for (const name of ["Try again", "8", "Check"]) await press(page, name);
  await heading(page, "Well done!");
});

test("a hint is a nudge, then bundles that pair off as a move is tried, then the move", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?game=classic", PHONE);
  await press(page, "Hint");
  await page.locator("#hint", { hasText: "Split each pile into bundles of 4, 2 and 1" }).waitFor();
  assert.equal(await lit(page), 0);
  await press(page, "Picture");
  await page.locator("#spoken").getByText("Without a partner: 2.").waitFor();
  await assertAccessible(page);
  const litAfterEachTap = [await lit(page)];
  for (let tap = 0; tap < 4; tap++) {
    await button(page, "Try taking more from A").tap();
    litAfterEachTap.push(await lit(page));
  }
  assert.deepEqual(
    [litAfterEachTap, await piles(page)],
    [
      [1, 2, 0, 1, 1],
      [3, 4, 5],
    ],
  );
  await press(page, "Answer");
  await page.locator("#hint", { hasText: "Take 2 from pile A." }).waitFor();
  assert.equal(await lit(page), 0);
  await press(page, "Play: take 2 stones from A");
  await page.locator("#spoken").getByText("You took 2 stones from A.").waitFor();
});

test("the server says what a pile counts as, and which bundles spoil the end of a game whose last piece loses", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?piles=7,9,11&take=1,3,4&last=loses", PHONE);
  const picture = async () => [await lit(page), ...(await page.locator(".counts-as").allTextContents())];
  for (const name of ["Hint", "Picture"]) await press(page, name);
  assert.deepEqual(await picture(), [1, "as 0", "as 0", "as 2"]);
  await button(page, "Try taking more from C").tap();
  assert.deepEqual(await picture(), [0, "as 0", "as 0", "as 1"]);
});

test("each other picture lights what matters, and a review shows the same one", async (t) => {
  const world = await World.create(t, browser);
  const page = await world.page("/", PHONE);
  for (const [rules, lights] of [
    ["piles=1,1,5&last=loses", 4],
    ["piles=3,6", 3],
    ["piles=1000,777,9999", 10],
    ["game=balls&piles=15&take=1,3,4", 1],
    ["game=balls&piles=23", 3],
  ]) {
    await page.goto(`http://${world.address}/play?${rules}`);
    await press(page, "Hint");
    await press(page, "Picture");
    assert.equal(await lit(page), lights, rules);
    assert.ok(
      await page
        .locator("#board")
        .evaluate((board) =>
          [...board.querySelectorAll(".letter")].every(
            (letter) => letter.getBoundingClientRect().left >= board.getBoundingClientRect().left,
          ),
        ),
      rules,
    );
    await assertAccessible(page);
  }
  for (const name of ["Take 1 ball", "Resign", "Yes, resign", "Review", "Show me"]) await press(page, name);
  await page.locator("#comment", { hasText: "Take 3 to leave 20." }).waitFor();
  assert.equal(await page.locator("#board .lit.marked").count(), 3);
});

test("puzzles count a streak, and a miss shows the move that won", async (t) => {
  const page = await (await World.create(t, browser)).page("/puzzles?game=protons", PHONE);
  const answer = async (isRight) => {
    await page.locator("#board button").first().waitFor();
    const best = (await piles(page))[0] % 3;
    await press(page, (best === 1) === isRight ? "Take 1 proton" : "Take 2 protons");
    await heading(page, isRight ? "Solved" : "Not solved");
    return best;
  };
  await answer(true);
  await press(page, "Next");
  const best = await answer(false);
  await page.locator("#note", { hasText: "and the computer takes" }).waitFor();
  await press(page, "Show me how");
  await press(page, "Answer");
  assert.deepEqual(
    [await page.locator("#board .lit.marked").count(), await page.locator("#streak").textContent()],
    [best, "Streak 0 Best 1"],
  );
  await assertAccessible(page);
});

test("the keys are shown, and after a hint Enter plays the marked move", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?game=balls&piles=22");
  await page.locator(".keys", { hasText: "how many" }).waitFor();
  await press(page, "Hint");
  await page.locator("#hint").waitFor();
  for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await page.getByText("Press Enter to take 2 balls.").waitFor();
  await page.keyboard.press("Enter");
  await page.locator("#spoken").getByText("You took 2 balls.").waitFor();
});

for (const [width, height] of [
  [320, 454],
  [667, 320],
  [360, 640],
]) {
  test(`at ${width} by ${height} no hint moves a button, and the piles are in view`, async (t) => {
    const options = { ...PHONE, viewport: { width, height }, reducedMotion: "reduce" };
    const page = await (await World.create(t, browser)).page("/play?game=marienbad", options);
    await page.locator("#board button").first().waitFor();
    const places = () =>
      page.evaluate(() => ({
        buttons: [...document.querySelectorAll(".actions button")].map((each) => each.getBoundingClientRect().toJSON()),
        overflow: document.documentElement.scrollHeight - innerHeight,
      }));
    const before = await places();
    assert.equal(before.overflow, 0);
    for (const name of ["Hint", "Picture", "Answer"]) {
      await press(page, name);
      await page.locator("#hint").waitFor();
      assert.deepEqual(await places(), before, name);
      await page.waitForFunction(() => {
        const board = document.querySelector("#board");
        return board.scrollHeight <= board.clientHeight + 1;
      });
    }
  });
}

test("words that are cut off have a sign in the margin, until their end is in view", async (t) => {
  const options = { ...PHONE, viewport: { width: 320, height: 454 } };
  const page = await (await World.create(t, browser)).page("/play?piles=7,9,11&take=1,3,4&last=loses", options);
  for (const name of ["Hint", "Picture"]) await press(page, name);
  const words = page.locator("#hint p", { hasText: "The last one loses" });
  const { x, y, width, height } = await words.boundingBox();
  const margin = (top) => page.screenshot({ clip: { x: x + width - 12, y: top, width: 10, height: 8 } });
  const isSigned = async () => !(await margin(y + height - 11)).equals(await margin(y + 2));
  assert.ok(await isSigned());
  await words.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  assert.ok(!(await isSigned()));
});
