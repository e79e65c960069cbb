// A browser's own translation, imitated in Chromium. Here the other language is capital letters.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { World, heading, hostAtTerminal, launchBrowser, press } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/** Translates the page once, in the manner of one browser. It runs in the page. */
function translate(manner) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) if (walker.currentNode.parentElement.translate) texts.push(walker.currentNode);
  for (const text of texts) {
    const words = text.nodeValue.toUpperCase();
    if (manner === "wraps") {
      const font = document.createElement("font");
      font.append(Object.assign(document.createElement("font"), { textContent: words }));
      text.replaceWith(font);
    } else {
      text.nodeValue = words;
    }
  }
  if (manner === "copies")
    for (const sentence of document.querySelectorAll("#status > span")) sentence.replaceWith(sentence.cloneNode(true));
  document.title = document.title.toUpperCase();
}

for (const manner of ["wraps", "rewrites", "copies"]) {
  test(`a translation that ${manner} stays until the words change, and leaves names alone`, async (t) => {
    const world = await World.create(t, browser);
    const [host, code] = await hostAtTerminal(world, "Rose", "classic", "--first", "me");
    const page = await world.page(`/join/${code}`);
    await heading(page, "Rose to move");
    await page.evaluate(translate, manner);
    const title = await page.title();

    host.type("say hello");
    await page.getByText("hello").first().waitFor({ state: "attached" });
    assert.equal(await page.locator("#status").textContent(), "Rose TO MOVE");
    assert.equal(await page.title(), title);

    host.type("A 1");
    await heading(page, "Your turn");
    assert.equal(await page.locator("h1").textContent(), "NIM");
    assert.match(await page.locator("#board .count").first().textContent(), /^2/);
    await page.evaluate(translate, manner);
    for (const name of ["RESIGN", "Yes, resign"]) await press(page, name);
    await heading(page, "Rose wins (you resigned)");
  });
}
