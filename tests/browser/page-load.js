// Measures what the page costs a phone on a slow link, and prints the benchmark's rows as JSON.
//
//   node tests/browser/page-load.js target/debug/nim-server target/debug/nim-client [REPEATS]
//
// With --probe it only finds out whether Chromium starts.

import { join, resolve } from "node:path";
import { launchBrowser } from "./harness.js";
import { Home, PATIENCE_MILLIS } from "./programs.js";
import { SlowLink } from "./slow-link.js";

const SPEED = { bitsPerSecond: 1.6e6, roundTripMillis: 150 };
const SETTLED_MILLIS = 1000;
const PHONE = {
  viewport: { width: 360, height: 740 },
  hasTouch: true,
  isMobile: true,
  // Chromium offers Brotli and Zstandard to loopback, but not to plain HTTP on a LAN.
  extraHTTPHeaders: { "Accept-Encoding": "gzip, deflate" },
};

/** Runs in the page, and notes the first frame with a playable board. */
function watchForPlayableBoard() {
  const observer = new MutationObserver(() => {
    if (
      !document.querySelector("#board button[data-count]") ||
      document.querySelector("#status")?.textContent !== "Your turn"
    )
      return;
    observer.disconnect();
    requestAnimationFrame(() => (window.playableAt = performance.now()));
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** Gives `work` a page with nothing stored, an empty cache and no open connections. */
async function onPhone(browser, work) {
  const context = await browser.newContext(PHONE);
  context.setDefaultTimeout(PATIENCE_MILLIS);
  try {
    return await work(await context.newPage());
  } finally {
    await context.close();
  }
}

function loadFirstScreen(browser, link) {
  return onPhone(browser, async (page) => {
    await link.quietFor(SETTLED_MILLIS);
    link.down.bytes = link.up.bytes = 0;
    await page.goto(`http://${link.address}/`);
    await link.quietFor(SETTLED_MILLIS);
    return { down: link.down.bytes, up: link.up.bytes };
  });
}

function followRoomLink(browser, link, code, stored = {}) {
  return onPhone(browser, async (page) => {
    // Playwright's storageState would open a connection beforehand, and so save a round trip.
    await page.addInitScript((items) => Object.assign(localStorage, items), stored);
    await page.addInitScript(watchForPlayableBoard);
    await link.quietFor(SETTLED_MILLIS);
    await page.goto(`http://${link.address}/join/${code}`, { waitUntil: "commit" });
    const playableAt = await page.waitForFunction(() => window.playableAt, null, { polling: 100 });
    return { millis: await playableAt.jsonValue(), stored: await page.evaluate(() => ({ ...localStorage })) };
  });
}

function median(values) {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]);
}

async function measure(browser, serverBinary, clientBinary, repeats) {
  const home = new Home();
  const run = (binary, name, ...words) => home.run(resolve(binary), words, { NIM_HOME: join(home.folder, name) });
  let link;
  try {
    const [, address] = await run(serverBinary, "server", "--listen", "127.0.0.1:0", "--name", "Room 12").waitFor(
      /Listening on (\S+)\n/,
    );
    link = await SlowLink.open(address, SPEED);
    async function openRoom(host) {
      const client = run(
        clientBinary,
        host,
        "--server",
        address,
        "--name",
        host,
        "host",
        "classic",
        "--first",
        "opponent",
      );
      return (await client.waitFor(/Room code: (\w+)\n/))[1];
    }

    // First, while the lobby is empty.
    const firstScreens = [];
    for (let round = 0; round < repeats; round++) firstScreens.push(await loadFirstScreen(browser, link));
    const [newcomers, regulars] = [[], []];
    for (let round = 0; round < repeats; round++) {
      const newcomer = await followRoomLink(browser, link, await openRoom(`Ana${round}`));
      const regular = await followRoomLink(browser, link, await openRoom(`Ben${round}`), newcomer.stored);
      newcomers.push(newcomer.millis);
      regulars.push(regular.millis);
    }
    return [
      { what: "link to playable board, first visit", ms: median(newcomers) },
      { what: "link to playable board, known player", ms: median(regulars) },
      {
        what: "first screen",
        bytes_down: median(firstScreens.map(({ down }) => down)),
        bytes_up: median(firstScreens.map(({ up }) => up)),
      },
    ];
  } finally {
    link?.close();
    await home.end();
  }
}

async function main(serverBinary, clientBinary, repeats = "5") {
  const isProbe = serverBinary === "--probe";
  if (!isProbe && !(clientBinary && Number(repeats) > 0)) {
    console.error("usage: page-load.js NIM_SERVER NIM_CLIENT [REPEATS]");
    process.exit(2);
  }
  const browser = await launchBrowser();
  try {
    if (!isProbe) console.log(JSON.stringify(await measure(browser, serverBinary, clientBinary, Number(repeats))));
  } finally {
    await browser.close();
  }
}

await main(...process.argv.slice(2));
