// Browsers without an engine: the page's own script, with storage, history and time faked, on real WebSockets.

import { resolve } from "node:path";
import { build } from "esbuild";
import { elementsOf, unmarked } from "../../server/page/core/nodes.js";
import { Wire } from "./wire.js";

/** What draws and what listens need a document, so these stand in for them. */
const STAND_INS = {
  render: "export const render = (_, body) => self.draw(body), moveFocus = () => {};",
  input: "export const listenToInput = (_, report) => (self.report = report);",
  clipboard: "export const copyText = async () => true, shareLink = () => {};",
  download: "export const downloadCsv = () => {};",
};
const GLOBALS = `self, document, location, history, localStorage, sessionStorage, navigator, performance, WebSocket,
  addEventListener, setTimeout, clearTimeout, setInterval, matchMedia, scrollTo, print, fetch, Date`;
/** A longer timer only watches for a silent server. */
const LONGEST_RETRY_MILLIS = 2000;

const { outputFiles } = await build({
  entryPoints: [resolve(import.meta.dirname, "../../server/page/main.js")],
  bundle: true,
  write: false,
  define: { "import.meta.url": '"http://nim/main.js"' },
  plugins: [
    {
      name: "stand-ins",
      setup: ({ onLoad }) =>
        onLoad({ filter: /shell.(render|input|clipboard|download)\.js$/ }, ({ path }) => ({
          contents: STAND_INS[/(\w+)\.js$/.exec(path)[1]],
        })),
    },
  ],
});
const runPage = new Function(`{${GLOBALS}}`, outputFiles[0].text);

/** The text of an element. */
export function textOf(shape) {
  return typeof shape === "string" ? unmarked(shape) : shape.children.map(textOf).join("");
}

/** Storage over the object `items`, which is null if the browser forbids it. */
function storageOver(items, changed = () => {}) {
  if (!items) return null;
  const set = (key, value) => {
    const oldValue = items[key] ?? null;
    if (value === null) delete items[key];
    else items[key] = value;
    if (oldValue !== value) changed({ key, oldValue });
  };
  const methods = { getItem: (key) => items[key] ?? null, setItem: set, removeItem: (key) => set(key, null) };
  return new Proxy(items, { get: (_, name) => methods[name] });
}

/** Some browsers, their server and their time. */
export class Lab {
  now = Date.now();
  /** How far the computers' clocks have been set forward. */
  skew = 0;
  tabs = [];
  wires = new Set();
  /** What one tab has caused in another. */
  events = [];
  /** Grows with each message and each connection. */
  traffic = 0;

  /** `watch` is told of each message that a tab gets or sends. */
  constructor(address, watch = () => {}) {
    Object.assign(this, { address, watch });
  }

  /** Opens `path` in a new browser. With `items` null, it keeps nothing. */
  browser(label, path = "/", items = {}) {
    return this.open({ label, items, isOffline: false }, path);
  }

  /** Opens `path` in a new tab of `browser`. */
  async open(browser, path) {
    const tab = new SimulatedTab(this, browser);
    this.tabs.push(tab);
    await tab.visit(path);
    return tab;
  }

  /** Waits until two rounds of questions to the server have brought nothing but their answers. */
  async quiet() {
    for (let calm = 0; calm < 2;) {
      const before = this.traffic;
      this.events.splice(0).forEach((event) => event());
      for (const tab of this.tabs) if (!tab.browser.isOffline) tab.fireTimers();
      await Promise.all([...this.wires].map((wire) => wire.drained()));
      calm = before === this.traffic && this.events.length === 0 ? calm + 1 : 0;
    }
  }

  /** Lets time pass on the pages. */
  async pass(millis = 1100) {
    this.now += millis;
    for (const tab of this.tabs) tab.tick();
    await this.quiet();
  }
}

/** One tab, which shows one document at a time. */
class SimulatedTab {
  entries = [];
  index = -1;
  session = {};
  #page = null;

  constructor(lab, browser) {
    Object.assign(this, { lab, browser });
  }

  /** Goes to an address that was typed, or a link from elsewhere. */
  visit(path) {
    this.entries.splice(++this.index, Infinity, { path, state: null, document: {} });
    return this.reload();
  }

  reload() {
    this.unload();
    this.#load();
    return this.lab.quiet();
  }

  /** Back, or with 1 Forward, if there is such an entry. */
  traverse(by = -1) {
    const [from, to] = [this.entries[this.index], this.entries[this.index + by]];
    if (!to) return this.lab.quiet();
    this.index += by;
    if (from.document !== to.document) return this.reload();
    this.fire("popstate");
    return this.lab.quiet();
  }

  /** Leaves the document, as a tab does that its browser has put away. */
  unload() {
    this.fire("pagehide");
    this.#page = null;
  }

  close() {
    this.unload();
    this.lab.tabs.splice(this.lab.tabs.indexOf(this), 1);
    return this.lab.quiet();
  }

  /** Takes the whole browser off the network, or puts it back. */
  setOffline(isOffline) {
    this.browser.isOffline = isOffline;
    for (const { wire } of this.siblings) if (isOffline) wire?.drop();
    return this.lab.quiet();
  }

  fire(name, event = {}) {
    for (const listener of this.#page?.listeners[name] ?? []) listener(event);
  }

  fireTimers() {
    for (const [id, { run, millis }] of [...(this.#page?.timers ?? [])])
      if (millis <= LONGEST_RETRY_MILLIS && this.#page.timers.delete(id)) run();
  }

  tick() {
    this.#page?.tick();
  }

  get isLoaded() {
    return this.#page !== null;
  }

  /** The tabs of its browser, with itself. */
  get siblings() {
    return this.lab.tabs.filter(({ browser }) => browser === this.browser);
  }

  get path() {
    return this.entries[this.index].path;
  }

  /** The name that the header shows. */
  get name() {
    return this.find("name").props.placeholder;
  }

  get main() {
    return elementsOf(this.body).find(({ tag }) => tag === "main");
  }

  /** What can be read, without the log for a screen reader. */
  get text() {
    return this.main.children.flatMap((part) => (part.props.id === "spoken" ? [] : textOf(part))).join(" ");
  }

  /** Each control below the header that does something, with its label. */
  get controls() {
    return elementsOf(this.main).flatMap((shape) => {
      const { onpress, onsubmit, disabled, "aria-label": label } = shape.props;
      const sender = onsubmit && elementsOf(shape).find(({ tag, props }) => tag === "button" && !props.type);
      if (sender) return { label: textOf(sender), act: onsubmit };
      return onpress && !disabled && shape.tag !== "span" ? { label: textOf(label || shape), act: onpress } : [];
    });
  }

  find(id) {
    return elementsOf(this.body).find(({ props }) => props.id === id);
  }

  /** The control with this label, or with one that matches. */
  control(name) {
    return this.controls.find(({ label }) => (typeof name === "string" ? label === name : name.test(label)));
  }

  /** Presses each control in turn. */
  async press(...names) {
    for (const name of names) {
      const control = name.act ? name : this.control(name);
      if (!control) throw new Error(`${this.browser.label} has no ${name} at ${this.path}: ${this.text}`);
      this.#page.report({ press: control.act, again: false, byTouch: true });
      await this.lab.quiet();
    }
  }

  type(id, value) {
    this.#page.report({ act: this.find(id).props.oninput, value });
  }

  /** Types a name in the header. */
  rename(value) {
    this.#page.report({ act: this.find("name").props.onchange, value });
    return this.lab.quiet();
  }

  #load() {
    const { lab, browser } = this;
    const entry = () => this.entries[this.index];
    const url = () => new URL(entry().path, "http://nim");
    const page = (this.#page = { listeners: {}, timers: new Map(), draw: (body) => (this.body = body) });
    const listen = (name, listener) => (page.listeners[name] ??= []).push(listener);
    const tellSiblings = (event) =>
      lab.events.push(() => this.siblings.forEach((other) => other !== this && other.fire("storage", event)));
    const written = (state, path) => ({ path, state: structuredClone(state), document: entry().document });
    const dial = () => (this.wire = new Wire(lab, this));
    let timers = 0;
    runPage({
      self: page,
      document: { createElement: () => ({}), body: { append() {} }, addEventListener: listen, hidden: false },
      location: new Proxy({}, { get: (_, name) => url()[name] }),
      history: {
        get state() {
          return entry().state;
        },
        pushState: (state, _, path) => {
          const added = written(state, path);
          this.entries.splice(++this.index, Infinity, added);
        },
        replaceState: (state, _, path) => (this.entries[this.index] = written(state, path)),
      },
      localStorage: storageOver(browser.items, tellSiblings),
      sessionStorage: storageOver(browser.items && this.session),
      navigator: {},
      performance: { timeOrigin: 0, now: () => lab.now },
      Date: class extends Date {
        static now = () => lab.now + lab.skew;
      },
      WebSocket: new Proxy(Wire, { construct: dial }),
      addEventListener: listen,
      setTimeout: (run, millis) => (page.timers.set(++timers, { run, millis }), timers),
      clearTimeout: (id) => page.timers.delete(id),
      setInterval: (tick) => (page.tick = tick),
      matchMedia: () => ({ matches: false }),
      scrollTo() {},
      print() {},
      fetch: () => Promise.reject(new Error("offline")),
    });
  }
}
