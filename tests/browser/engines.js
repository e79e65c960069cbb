// Starts Firefox and WebKit, and speaks the few WebDriver commands that it takes to play in them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { Home, PATIENCE_MILLIS, until } from "./programs.js";

/** Each command's name in Firefox's Marionette, and its route in W3C WebDriver. The parameters are the same. */
const COMMANDS = {
  Navigate: "POST url",
  ExecuteScript: "POST execute/sync",
  PerformActions: "POST actions",
  SetWindowRect: "POST window/rect",
  TakeScreenshot: "GET screenshot",
};

const FIREFOX_PREFERENCES = {
  "marionette.port": 0,
  // No name resolves, so the browser can reach nothing but the server under test.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "toolkit.legacyUserProfileCustomizations.stylesheets": true,
};

const ENGINES = {
  firefox: { programs: ["firefox-esr"], start: startFirefox },
  webkit: { programs: ["WebKitWebDriver", "Xvfb"], start: startWebKit },
};

/** The programs that the engine `name` needs and the path lacks. */
export function missingPrograms(name) {
  const folders = process.env.PATH.split(delimiter);
  return ENGINES[name].programs.filter((program) => !folders.some((folder) => existsSync(join(folder, program))));
}

/** One window of Firefox or WebKit, with a profile that nobody has used. */
export class Engine {
  #home = new Home();
  #send;

  /** Starts "firefox" or "webkit". The caller must `close` it. */
  static async launch(name) {
    const engine = new Engine();
    try {
      engine.#send = await ENGINES[name].start(engine.#home);
    } catch (error) {
      await engine.close();
      throw error;
    }
    return engine;
  }

  /** Loads `url`. */
  async goto(url) {
    await this.#send("Navigate", { url });
  }

  /** Calls `work(...args)` in the page, and returns its result. */
  evaluate(work, ...args) {
    return this.#send("ExecuteScript", { script: `return (${work})(...arguments);`, args });
  }

  /** Waits until `condition(...args)` is truthy in the page, and returns its result. */
  waitFor(condition, ...args) {
    return until(
      () => this.evaluate(condition, ...args),
      async () =>
        `${condition} of ${JSON.stringify(args)}, on a page that says:\n${await this.evaluate(() => document.body.innerText)}`,
    );
  }

  /** Moves the mouse to the middle of the element that `selector` finds, and then clicks. */
  async click(selector) {
    const origin = await this.waitFor((wanted) => {
      const element = document.querySelector(wanted);
      element?.scrollIntoView({ block: "nearest", behavior: "instant" });
      return element;
    }, selector);
    const mouse = (...actions) =>
      this.#send("PerformActions", {
        actions: [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }],
      });
    await mouse({ type: "pointerMove", origin, x: 0, y: 0 });
    await mouse({ type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 });
  }

  /** Sizes the window so that the page has `width` by `height` CSS pixels. */
  async resize(width, height) {
    const [frameWidth, frameHeight] = await this.evaluate(() => [outerWidth - innerWidth, outerHeight - innerHeight]);
    await this.#send("SetWindowRect", { width: width + frameWidth, height: height + frameHeight });
    await this.waitFor((...size) => innerWidth === size[0] && innerHeight === size[1], width, height);
  }

  /** Saves what the window shows as a PNG file. */
  async screenshot(path) {
    // WebKit gives its last painted frame, which may be from before a change.
    await this.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
    writeFileSync(path, await this.#send("TakeScreenshot", { full: false }), "base64");
  }

  /** Ends the browser and all that was started for it. */
  close() {
    return this.#home.end();
  }
}

/** Debian has no geckodriver, so this speaks Marionette, the protocol behind it: `length:json` over TCP. */
async function startFirefox(home) {
  const preferences = Object.entries(FIREFOX_PREFERENCES).map(([key, value]) => `user_pref("${key}", ${value});\n`);
  home.write("profile/user.js", preferences.join(""));
  // The toolbar would keep the window wider than a phone.
  home.write(
    "profile/chrome/userChrome.css",
    ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }",
  );
  const firefox = home.run("firefox-esr", [
    "--headless",
    "--marionette",
    "--no-remote",
    "--profile",
    join(home.folder, "profile"),
  ]);
  const [, port] = await firefox.waitFor(/Marionette\s+INFO\s+Listening on port (\d+)\n/);

  const socket = connect(Number(port), "127.0.0.1");
  const messages = marionetteMessages(socket);
  const receive = async () => (await messages.next()).value ?? assert.fail("Firefox has gone");
  let sent = 0;
  async function send(command, parameters) {
    const message = JSON.stringify([0, ++sent, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    assert.ok(!error, `${command}: ${error?.message}`);
    return result?.value;
  }
  await receive();
  await send("NewSession", {});
  return send;
}

async function* marionetteMessages(socket) {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    for (let start; (start = unread.indexOf(":") + 1) > 0;) {
      const end = start + parseInt(unread.toString("ascii", 0, start));
      if (unread.length < end) break;
      yield JSON.parse(unread.toString("utf8", start, end));
      unread = unread.subarray(end);
    }
  }
}

/** WebKitGTK has no headless mode, so it gets an X server of its own. */
async function startWebKit(home) {
  const [, display] = await home
    .run("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "2560x1600x24"])
    .waitFor(/^(\d+)\n/m);
  // The toolbar would keep the window wider than a phone.
  home.write(".config/gtk-3.0/gtk.css", "* { min-width: 0; padding: 0; margin: 0 }");
  const port = await freePort();
  // Left alone, GTK would start a session bus that outlives the browser.
  const desktop = { DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: "disabled:", NO_AT_BRIDGE: "1" };
  home.run("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], desktop);

  async function request(method, path, parameters) {
    const body = method === "POST" ? JSON.stringify(parameters) : undefined;
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, {
      method,
      body,
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${value?.error} ${value?.message}`);
    return value;
  }
  await until(
    () => request("GET", "status").catch(() => false),
    () => "WebKitWebDriver to listen",
  );
  const { sessionId } = await request("POST", "session", { capabilities: {} });
  return (command, parameters) => {
    const [method, route] = COMMANDS[command].split(" ");
    return request(method, `session/${sessionId}/${route}`, parameters);
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
