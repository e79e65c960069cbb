// Halves, fibonacci and medley, and trying a mistake again: in Chromium at a phone's size, and in simulated browsers.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { elementsOf } from "../../server/page/core/nodes.js";
import { PHONE, World, button, heading, launchBrowser, piles, press } from "./harness.js";
import { enrol, makeClass, openLab, order, startTournament, typed } from "./simulated-class.js";
import { textOf } from "./simulated.js";
import { Tab, snapshot } from "./tab.js";

const browser = await launchBrowser();
after(() => browser.close());

const MEDLEY = "game=medley&piles=7,9,5&take=1-3/1,3,4/half";
const MEDLEY_MOVES = ["A 1,2,3", "B 1,3,4", "C 1,2"];

/** What a simulated tab's board offers, as in `MEDLEY_MOVES`. */
function offered(tab) {
  const counts = [];
  for (const { tag, props } of elementsOf(tab.find("board")))
    if (tag === "button") (counts[props["data-pile"]] ??= []).unshift(props["data-count"]);
  return counts.flatMap((each, pile) => `${"ABC"[pile]} ${each}`);
}

/** The rule that a simulated tab's board writes at each pile. */
function captions(tab) {
  return elementsOf(tab.find("board")).flatMap((shape) => (shape.props.class === "reach" ? textOf(shape) : []));
}

/** How many pixels of the board are out of view. */
function overflow(page) {
  return page
    .locator("#board")
    .evaluate((board) => board.scrollHeight - board.clientHeight + board.scrollWidth - board.clientWidth);
}

for (const game of ["halves&piles=22", "fibonacci&piles=20", MEDLEY.slice("game=".length)])
  test(`the hints win a game of ${game} on a phone, across a reload`, async (t) => {
    const page = await (await World.create(t, browser)).page(`/play?game=${game}`, PHONE);
    for (let turn = 0; ; turn++) {
      await page.locator("#board button, #status:has-text('win')").first().waitFor();
      if ((await page.locator("#status").textContent()).includes("win")) break;
      if (turn === 1) await page.reload();
      for (const step of ["Hint", "Picture", "Answer"]) await press(page, step);
      await page.keyboard.press("Shift");
      await page.locator("#move-form button").tap();
      await page.locator("#hint").waitFor({ state: "detached" });
    }
    await heading(page, "You win");
  });

test("rows show what is left over, and a piece in them takes all that follow it", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?game=fibonacci&piles=20", PHONE);
  for (const step of ["Hint", "Picture"]) await press(page, step);
  await page.locator(".trays").waitFor();
  const rows = await page.locator(".tray").evaluateAll((all) => all.map((tray) => tray.children.length));
  assert.deepEqual([rows, await page.locator("#board .lit").count()], [[13, 5, 2], 2]);
  await page.locator(".tray").nth(1).locator("button").last().tap();
  await button(page, "Play: take 3 shells").waitFor();
});

test("a medley's picture says what each pile counts as, and what a move can leave", async (t) => {
  const page = await (await World.create(t, browser)).page(`/play?${MEDLEY}`, PHONE);
  for (const step of ["Hint", "Picture"]) await press(page, step);
  await page.locator(".worth", { hasText: "9 gems counts as 0" }).waitFor();
  assert.equal(await page.locator("#coach").textContent(), "Click a pile to try a move, and again to take more.");
  await page.locator("button.bundles[data-pile='1']").tap();
  await page.locator(".worth", { hasText: "9 → 8 gems counts as 1" }).waitFor();
  const scale = page.getByRole("group", { name: "What a move can leave of B" });
  const texts = (selector) => scale.locator(selector).allTextContents();
  assert.deepEqual(await Promise.all([".in-reach", ".aimed"].map(texts)), [["5 3", "6 2"], ["8 1"]]);
  assert.equal(await overflow(page), 0);
});

test("in a room on a phone, every gem of a medley of six piles is in view", async (t) => {
  const world = await World.create(t, browser);
  const host = await world.page("/host?game=medley&piles=9,12,7,5,6,8", PHONE);
  await host.waitForURL(/join/);
  await world.page(new URL(host.url()).pathname);
  await host.locator("#chat").waitFor();
  assert.deepEqual([await host.locator("#board .piece").count(), await host.locator(".more").count()], [47, 0]);
  assert.equal(await overflow(host), 0);
});

test("where a picture's pieces are too small for a finger, the number is typed", async (t) => {
  const page = await (await World.create(t, browser)).page("/play?game=halves&piles=33", PHONE);
  await press(page, "Hint");
  await page.keyboard.press("Shift");
  await button(page, "Picture").tap();
  await page.getByText("Type the number of slices to take.").waitFor();
  assert.ok(await page.locator("#move-count").isVisible());
});

test("a pupil who is still reading their sign-in code is called to the class's question", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  const pupil = await lab.browser("pupil");
  await enrol(pupil, code, "Ana");
  await order(teacher, code, { Pose: typed("medley") });
  await lab.pass();
  assert.match(pupil.text, /This code signs you in.*Your teacher is asking the class a question/);
  await pupil.press("Go to the question");
  assert.match(pupil.text, /What would you take/);
});

test("a mistake is tried again from its own position and limit, across a reload, and leads back", async (t) => {
  const page = await (await World.create(t, browser)).page("/together?game=fibonacci&piles=20", PHONE);
  for (const count of [3, 2]) {
    await press(page, `Take ${count} shells`);
    await page.locator("#latest", { hasText: `took ${count}` }).waitFor();
  }
  for (const name of ["Resign", "Yes, resign"]) await press(page, name);
  await page.locator("#cheer").waitFor();
  assert.equal(await page.locator(".reach").textContent(), "");
  await press(page, "Review");
  await page.locator("#comment").waitFor();
  await page.keyboard.press("Home");
  await press(page, "Try it again");
  await button(page, "Take 19 shells").waitFor();
  await press(page, "‹ Back to the review");
  await page.locator("#comment", { hasText: /^1\./ }).waitFor();
  await page.keyboard.press("End");
  await press(page, "Try it again");
  await heading(page, "Your turn");
  await page.reload();
  await heading(page, "Your turn");
  assert.deepEqual([await piles(page), await page.locator("#board button").count()], [[15], 4]);
  for (const name of ["Resign", "Yes, resign", "Try it again"]) await press(page, name);
  await heading(page, "Your turn");
  assert.deepEqual(await piles(page), [15]);
  await press(page, "‹ Back to the review");
  await page.locator("#comment", { hasText: "There was a way to win" }).waitFor();
});

test("all nine games and the ways to play them are on a phone's first screen, and so is where a code goes", async (t) => {
  const page = await (await World.create(t, browser)).page("/", PHONE);
  await page.locator("#terms", { hasText: "stones" }).waitFor();
  const boxes = (selector) =>
    page.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect()));
  const games = await boxes(".games label");
  assert.equal(games.filter(({ height }) => height >= 44).length, 9);
  assert.ok((await boxes("#setup button, #code-card h2")).every(({ bottom }) => bottom <= PHONE.viewport.height));
});

test("a move is offered only if the server has listed it, and that list belongs to the next message alone", () => {
  const tab = Tab.seated();
  const now = [{ List: [1, 3] }, { UpTo: 0 }, { UpTo: 2 }];
  const medley = { rules: { game: "Medley", take: { UpTo: 1 }, last: "Wins" }, piles: [3, 0, 5] };
  const counts = () => tab.all((props) => /^Take \d/.test(props["aria-label"])).map(({ props }) => props["data-count"]);
  tab.hear({ Takes: [{ rules: ["Half", "Half", "Half"], now }] }, snapshot(medley));
  assert.deepEqual(counts(), [3, 1, 2, 1]);
  tab.press(tab.piece(0, 2));
  assert.match(tab.text("coach"), /You may take 1 or 3 from A\.$/);
  tab.hear(snapshot({ piles: [2, 1] }));
  assert.deepEqual(counts(), [2, 1, 1]);
});

test("the form has only the fields that a game takes, and drops typed rules that it refuses", async (t) => {
  const page = await (await World.create(t, browser)).page("/?game=classic&piles=4,5&take=1-2&last=loses&clock=60");
  const fields = () => page.locator(".fields [name]").evaluateAll((all) => all.map(({ name }) => name).join());
  const choose = async (name, terms) => {
    await page.getByRole("radio", { name }).check();
    await page.locator("#terms", { hasText: terms }).waitFor();
  };
  await choose("Halves", "10 to 100 slices. Take up to half. The last slice loses. Clock: 1 min each.");
  assert.equal(await fields(), "piles,first,clock");
  await choose("Medley", "3 piles of 3 to 9. Take from a pile by its own rule.");
  assert.equal(await fields(), "piles,take,first,clock");
  await page.getByLabel("A move takes").fill("1-3/half");
  await page.getByText("2 piles of 3 to 9. Take 1 to 3 from A; up to half from B.").waitFor();
  await choose("Stones", "7 to 15 stones. Take 1 to 3.");
});

test("accepting an offer gives its rules, which a watcher sees too", async (t) => {
  const lab = await openLab(t);
  for (const [query, moves] of [
    ["game=halves&piles=7", ["A 1,2,3"]],
    ["game=fibonacci&piles=5", ["A 1,2,3,4"]],
    [MEDLEY, MEDLEY_MOVES],
  ]) {
    const maker = await lab.browser("maker", `/match?${query}&first=me`);
    const taker = await lab.browser("taker");
    await taker.press(/^Accept/);
    assert.deepEqual(offered(maker), moves);
    const watcher = await lab.browser("watcher", taker.path.replace("join", "watch"));
    assert.deepEqual([captions(watcher), captions(maker).length], [captions(maker), moves.length]);
  }
});

test("a class is asked a medley, and holds a tournament, with each pile's rule on every screen", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  const pupils = [await lab.browser("first"), await lab.browser("second")];
  for (const [index, pupil] of pupils.entries()) {
    await enrol(pupil, code, ["Ana", "Ben"][index]);
    await pupil.press("Go on");
  }
  const projector = await lab.browser("projector", `/class/${code}/screen`);
  await order(teacher, code, { Pose: { ...typed("medley"), piles: "7,9,5", take: "1-3/1,3,4/half" } });
  await lab.pass();
  const rules = captions(pupils[0]);
  assert.deepEqual([offered(pupils[0]), rules.length], [MEDLEY_MOVES, 3]);
  assert.deepEqual([captions(teacher), captions(projector)], [rules, rules]);
  await order(teacher, code, "EndPoll");

  await teacher.visit("/tournament?game=medley&take=1-2/1,4");
  await teacher.press("Make the tournament");
  const tournament = teacher.path.slice(-5);
  for (const pupil of pupils) {
    await pupil.visit(`/tournament/${tournament}`);
    await pupil.press("Join");
  }
  await startTournament(teacher, tournament);
  await lab.pass(3000);
  for (const tab of [teacher, ...pupils]) assert.deepEqual(captions(tab), ["take 1 or 2", "take 1 or 4"]);
});

test("a missed puzzle is pictured under the rules of the position that it shows", async (t) => {
  const lab = await openLab(t);
  for (const game of ["halves", "fibonacci", "medley"]) {
    const tab = await lab.browser(game, `/puzzles?game=${game}`);
    let atStart = captions(tab);
    // The server deals, so this always takes the least until that is wrong.
    while (!tab.control("Show me how")) {
      if (tab.control("Next")) {
        await tab.press("Next");
        atStart = captions(tab);
      } else {
        await tab.press(/^Take 1 /, /^Take 1 /);
      }
      await lab.pass();
    }
    await tab.press("Show me how", "Answer");
    assert.deepEqual([captions(tab), atStart.length > 0], [atStart, true]);
    assert.notEqual(tab.find("board").props["aria-busy"], "true");
  }
});

test("the course has a second part, whose exercises offer each pile's own moves", async (t) => {
  const learner = await (await openLab(t)).browser("learner", "/learn");
  assert.match(learner.text, /12A strange listPart two[^\d]*13Up to half14Twice as many15Every pile is a number/);
  await learner.press(/Every pile is a number/);
  assert.deepEqual(captions(learner), ["take 1 to 3", "take any number"]);
  await learner.visit("/learn/fibonacci");
  assert.deepEqual(offered(learner), ["A 1,2,3,4,5,6"]);
  await learner.press("Take 2 shells", "Take 2 shells");
  assert.deepEqual(captions(learner), ["this turn: 1 to 4"]);
});
