// Starts the real server, real terminal clients and real Chromium, all on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { bundlePage } from "./bundler.js";

const binaries = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug");
const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8");
const { files: bundle } = await bundlePage();

/** Launches the Chromium that CHROMIUM names, or the one on the path. */
export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  // No name resolves, so the browser can reach nothing but the server under test.
  return chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
  });
}

/** Whether a console error only tells of a missing page or a broken link. A page that asks why its socket failed gets a 400 from a server that is just back. */
function isExpected(line) {
  return (
    /^WebSocket|status of 404|net::ERR_(CONNECTION|EMPTY)_/.test(line.text()) ||
    (/status of 400/.test(line.text()) && line.location().url.endsWith("/ws"))
  );
}

/** One test's server, clients and pages, all ended with the test. */
export class World {
  #folder = mkdtempSync(join(tmpdir(), "nim-page-"));
  #programs = [];
  #contexts = [];
  #errors = [];

  /** Starts a server for the test `t`. Without a `browser`, the page that it serves is not used. */
  static async create(t, browser, ...flags) {
    const world = new World();
    Object.assign(world, { browser, flags, address: "127.0.0.1:0" });
    t.after(() => world.#end());
    await world.startServer();
    if (browser) await world.#assertServesSources();
    return world;
  }

  /** Starts the server, on the same port and store as before if there was one. */
  async startServer() {
    this.server = this.#run("nim-server", "server", ["--listen", this.address, "--name", "Room 12", ...this.flags]);
    this.address = (await this.server.waitFor(/Listening on (\S+)\n/))[1];
  }

  /** Starts a terminal client with piped input. */
  client(name, ...words) {
    return this.#run("nim-client", name, ["--server", this.address, "--name", name, ...words]);
  }

  /** Runs one of the owner's commands on the server's store, to its end. */
  async command(...words) {
    const [code] = await this.#run("nim-server", "server", words).exited;
    assert.equal(code, 0, words.join(" "));
  }

  /** Starts a program of the system's, which keeps its files in this world. */
  tool(name, ...words) {
    return this.#run(name, name, words, { PATH: `${process.env.PATH}:/usr/sbin`, HOME: this.path(name) });
  }

  /** A place for a file that goes with the test. */
  path(name) {
    return join(this.#folder, name);
  }

  /** Opens `path` as someone new. Any error on the page fails the test. */
  async page(path = "/", options = {}) {
    const context = await this.browser.newContext(options);
    this.#contexts.push(context);
    return this.tab(context, path);
  }

  /** Opens `path` in another tab of the same browser. */
  async tab(context, path) {
    const page = await context.newPage();
    page.setDefaultTimeout(20000);
    page.on("pageerror", (error) => this.#errors.push(error.stack));
    page.on("console", (line) => line.type() === "error" && !isExpected(line) && this.#errors.push(line.text()));
    await page.goto((this.origin ?? `http://${this.address}`) + path);
    await page.locator("#name:not([placeholder=''])").waitFor({ state: "attached" });
    return page;
  }

  /** A stale bundle, or a server that was built before it, would have the tests pass on an older page. */
  async #assertServesSources() {
    for (const { name, text } of bundle) {
      const served = await (await fetch(`http://${this.address}/${name}`)).text();
      assert.ok(
        served === text,
        `the server's ${name} is not what the sources make: run "npm run bundle", then "cargo build"`,
      );
    }
  }

  #run(binary, home, words, toolEnv) {
    const child = spawn(toolEnv ? binary : join(binaries, binary), words, {
      env: toolEnv ?? { PATH: process.env.PATH, NIM_HOME: this.path(home) },
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        child.emit("output");
      });
    }
    const exited = once(child, "close");
    const program = {
      exited,
      type: (line) => child.stdin.write(`${line}\n`),
      async kill() {
        child.kill("SIGKILL");
        await exited;
      },
      async waitFor(pattern) {
        const signal = AbortSignal.timeout(30000);
        while (!pattern.test(output))
          await once(child, "output", { signal }).catch(() => assert.fail(`no ${pattern} in:\n${output}`));
        return pattern.exec(output);
      },
    };
    this.#programs.push(program);
    return program;
  }

  async #end() {
    await Promise.all([
      ...this.#contexts.map((context) => context.close()),
      ...this.#programs.map((program) => program.kill()),
    ]);
    rmSync(this.#folder, { recursive: true });
    assert.deepEqual(this.#errors, []);
  }
}

/** A phone's screen, upright. */
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** The button or the link with exactly this name. */
export function button(page, name) {
  return page.getByRole("button", { name, exact: true }).or(page.getByRole("link", { name, exact: true }));
}

/** Presses a button as a person would who has taken in the screen, and so is not in the middle of a double click. */
export async function press(page, name) {
  await page.keyboard.press("Shift");
  await button(page, name).click();
}

/** Gives the player a name. */
export async function rename(page, name) {
  await page.getByLabel("You are").fill(name);
  await page.keyboard.press("Enter");
}

/** Opens a room from a terminal, and returns that client and the code. */
export async function hostAtTerminal(world, name, ...rules) {
  const host = world.client(name, "host", ...rules);
  return [host, (await host.waitFor(/Room code: (\w+)\n/))[1]];
}

/** Waits for a heading with exactly this text. */
export function heading(page, name) {
  return page.getByRole("heading", { name, exact: true }).waitFor();
}

/** The size of each pile, as a screen reader is told it. */
export async function piles(page) {
  const labels = await page.locator("#board .pile").evaluateAll((all) => all.map((pile) => pile.ariaLabel));
  return labels.map((label) => Number(/: ([\d,]+)/.exec(label)[1].replace(",", "")));
}

/** Plays perfectly with the mouse until the game is over. The last piece must win. */
export async function playToWin(page) {
  for (;;) {
    await page.locator("#board button, #status:has-text('win')").first().waitFor();
    const sizes = await piles(page);
    const sum = sizes.reduce((a, b) => a ^ b, 0);
    if (sum === 0) return;
    const pile = sizes.findIndex((size) => (size ^ sum) < size);
    await page.keyboard.press("Shift");
    const piece = await page
      .locator(`#board button[data-pile="${pile}"][data-count="${sizes[pile] - (sizes[pile] ^ sum)}"]`)
      .elementHandle();
    await piece.click();
    await piece.waitForElementState("hidden");
    await page.locator("#board .marked").first().waitFor({ state: "detached" });
  }
}

/** Fails if axe finds anything wrong, or the page is wider than the window. */
export async function assertAccessible(page) {
  await page.evaluate(axeSource);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}
