// A class of thirty on a teacher's laptop and on a projector. With NIM_PICTURES naming a folder, it saves each screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { World, assertAccessible, heading, launchBrowser, press } from "./harness.js";
import { PROJECTOR, enrolCrowd, flip, makeClass, pose, tile } from "./school.js";

const browser = await launchBrowser();
after(() => browser.close());

const NAMES = [
  "Maximiliane Hohenberg, A",
  "Maximiliane Hohenberg, B",
  ..."Ana Ben Cleo Dev Eve Farid Gus Hana Ivy Jonas Kofi Lena Mei Noor".split(" "),
  ..."Omar Priya Quinn Rosa Sam Tariq Uma Vera Wen Ximena Yusuf Zoë Arjun Bea".split(" "),
];
/** On a picture two metres wide, its capitals are 2.5 cm tall. */
const LEAST_PIXELS = 24;

/** Fails unless `count` things match, each whole in the window, and in type of at least `pixels`. */
async function assertInView(page, selector, count, pixels = 0) {
  await page
    .locator(selector)
    .nth(count - 1)
    .waitFor();
  const faults = await page.locator(selector).evaluateAll(
    (all, least) =>
      all.map((one) => {
        const { top, bottom, right } = one.getBoundingClientRect();
        if (top + scrollY < 0 || bottom + scrollY > innerHeight || right > innerWidth) return `off: ${one.textContent}`;
        if (one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > 1.15 * one.clientHeight)
          return `cut: ${one.textContent}`;
        return parseFloat(getComputedStyle(one).fontSize) < least ? `small: ${one.textContent}` : "";
      }),
    pixels,
  );
  assert.deepEqual(faults, Array(count).fill(""));
}

async function picture(page, name) {
  if (process.env.NIM_PICTURES)
    await page.screenshot({ path: join(process.env.NIM_PICTURES, `${name}.png`), animations: "disabled" });
}

/** Has each pupil give up some games against the computer, and then start one. */
function startGames(crowd) {
  return crowd.evaluate(() =>
    Promise.all(
      self.crowd.map(async (one, index) => {
        const setup = index % 3 ? { game: "Balls", piles: [21 - (index % 7)] } : { game: "Nimatron" };
        for (let left = index === 6 ? 3 : index % 2; ; left--) {
          one.send({ Play: { token: `${left}${index}`.padStart(16, "b"), setup, bot: false } });
          const { game } = await one.next("Snapshot");
          if (left === 0) return;
          one.send({ Resign: { game } });
          await one.next("Ended");
          one.send("Leave");
        }
      }),
    ),
  );
}

/** Has the pupils give these answers, in turn. */
async function vote(crowd, wishes) {
  await crowd.waitForFunction(() => self.crowd.every((one) => one.lesson?.poll && !one.lesson.poll.advice));
  await crowd.evaluate(
    (answers) =>
      Promise.all(
        answers.map(([pile, count], index) => {
          const { ask, lesson } = self.crowd[index];
          return ask({ Vote: { number: lesson.poll.number, wish: { pile, count } } });
        }),
      ),
    wishes,
  );
}

test("thirty pupils fit a laptop, and a projector shows the winning answer first, in large type", async (t) => {
  const world = await World.create(t, browser, "--public-url", "http://nim.school.example:7878");
  const [teacher, code] = await makeClass(world, "Year 7 mathematics, Tuesday afternoon");
  const crowd = await enrolCrowd(world, code, NAMES);
  const projector = await world.tab(teacher.context(), `/class/${code}/screen`);
  await projector.setViewportSize(PROJECTOR.viewport);
  await startGames(crowd);
  await tile(teacher, "Playing").nth(29).waitFor();
  await heading(teacher, "30 of 30 here, 1 stuck");
  await picture(teacher, "class");
  for (const selector of [".tile", ".tile > b"]) await assertInView(teacher, selector, 30);
  await assertAccessible(teacher);

  const pried = await crowd.evaluate((own) => self.crowd[0].ask({ Underway: { code: own } }), code);
  assert.equal(pried.reply.Refused.reason, "NotTeacher");

  await flip(teacher, "Newcomers");
  await teacher.getByLabel("Send everyone to").selectOption("Computer marienbad");
  await press(teacher, "Send");
  await projector.getByText("Play Marienbad against the computer").waitFor();
  await picture(projector, "standings");
  await assertInView(projector, ".standings tbody tr", 10, LEAST_PIXELS);
  await assertInView(projector, "#room-code, #room-link, .qr", 3, LEAST_PIXELS);

  // Only taking 9 from C wins, and it is the rarest of fifteen answers.
  await pose(teacher, "Classic", "7, 6, 10");
  const wrong = Array.from({ length: 28 }, (_, index) => [index % 14 < 7 ? 0 : 2, (index % 7) + 1]);
  await vote(crowd, [...wrong, [2, 9]]);
  await teacher.getByText("29 of 30 answered").waitFor();
  await picture(teacher, "question");
  for (const selector of [".tile", ".tile > b"]) await assertInView(teacher, selector, 30);
  await assertInView(teacher, "#question-card button", 2);
  await press(teacher, "Reveal the answer");
  await projector.locator("#revealed").waitFor();
  await projector.locator("#board:not([aria-busy=true])").waitFor();
  await picture(projector, "answer");
  const rows = await projector.locator(".tally li").allTextContents();
  assert.deepEqual([rows[0], rows.at(-1)], ["Take 9 stones from C ✓ wins1", "Other moves18"]);
  await assertInView(projector, ".tally li", 7, LEAST_PIXELS);
  await assertInView(projector, "#revealed, #room-code, #room-link", 3, LEAST_PIXELS);
  await assertInView(projector, "#board", 1);
  await assertAccessible(projector);

  await press(teacher, "End the question");
  await pose(teacher, "Balls", "17");
  await vote(crowd, [[0, 1]]);
  await press(teacher, "Reveal the answer");
  await projector.locator(".tally li:first-child", { hasText: "Take 2 balls ✓ wins0" }).waitFor();
  await picture(projector, "one-pile");
  await assertInView(projector, "#board, #revealed", 2);

  for (const name of ["Hold a tournament", "Yes, hold it"]) await press(teacher, name);
  const held = await teacher.locator(".tournament #room-code").textContent();
  await crowd.evaluate(
    (cup) => Promise.all(self.crowd.map((one) => (one.send("Leave"), one.ask({ Enter: { code: cup } })))),
    held,
  );
  await projector.goto(teacher.url());
  await heading(projector, "30 have entered");
  await picture(projector, "entries");
  await assertInView(projector, "#room-code, #room-link", 2, LEAST_PIXELS);
  await press(teacher, "Start");
  await projector.locator("#featured").waitFor();
  await picture(projector, "tournament");
  await assertInView(projector, ".standings tbody tr:nth-child(-n+8)", 8, LEAST_PIXELS);
});

test("a link wraps before its code at any width, and never inside it", async (t) => {
  const world = await World.create(t, browser);
  const [teacher, code] = await makeClass(world);
  const link = teacher.locator("#room-link", { hasText: code });
  const lines = await link.evaluate((paragraph) => {
    const range = document.createRange();
    range.selectNodeContents(paragraph.lastChild);
    return Array.from({ length: 20 }, (_, step) => {
      paragraph.style.width = `${120 + 10 * step}px`;
      return range.getClientRects().length;
    });
  });
  assert.deepEqual(new Set(lines), new Set([1]));
  assert.equal(await link.textContent(), `http://${world.address}/join/${code}`);
});
