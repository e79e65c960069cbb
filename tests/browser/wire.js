// A simulated tab's WebSocket: a real one, which a test can overhear, stall, drop and ask through.

import { createRequire } from "node:module";

// Node 20 has no WebSocket of its own without a flag.
const { ws: WebSocket } = createRequire(import.meta.url)("playwright-core/lib/utilsBundle");

/** Above any number that a page gives a request. */
const FIRST_OWN_ID = 1e9;

/** As much of a browser's WebSocket as the page uses. */
export class Wire {
  static OPEN = 1;
  readyState = 0;
  /** Whom the server takes it for. */
  name = null;
  /** Whether what the page sends is lost on the way. */
  isStalled = false;
  #socket;
  #serial = FIRST_OWN_ID;
  #answers = new Map();
  /** The page's requests that the server owes an answer. */
  #owed = new Set();
  #wake = [];

  constructor(lab, tab) {
    Object.assign(this, { lab, tab });
    if (tab.browser.isOffline) return void lab.events.push(() => this.onclose?.());
    lab.wires.add(this);
    lab.traffic++;
    this.#socket = new WebSocket(`ws://${lab.address}/ws`, { perMessageDeflate: false });
    this.#socket.on("open", () => {
      if (this.readyState !== 0) return;
      this.readyState = Wire.OPEN;
      this.onopen?.();
    });
    this.#socket.on("message", (data) => this.#receive(String(data)));
    // "close" follows every error.
    this.#socket.on("error", () => {});
    this.#socket.on("close", () => {
      this.readyState = 3;
      lab.wires.delete(this);
      lab.traffic++;
      this.onclose?.();
      this.#wake.splice(0).forEach((wake) => wake());
    });
  }

  send(text) {
    if (this.isStalled) return;
    const message = JSON.parse(text);
    // A halted class's requests for a seat are held.
    if (message.Ask && !message.Ask.request.Join && !message.Ask.request.Enter) this.#owed.add(message.Ask.id);
    this.lab.traffic++;
    this.lab.watch(this, null, message);
    this.#socket.send(text);
  }

  close() {
    this.readyState = 3;
    this.#socket?.close();
  }

  /** Breaks the link under the page. */
  drop() {
    this.readyState = 3;
    this.#socket?.terminate();
  }

  get isUp() {
    return this.readyState === Wire.OPEN && this.name !== null;
  }

  /** The reply to a request that the page knows nothing of, or nothing if the link closes first. */
  async ask(request) {
    const id = ++this.#serial;
    if (this.isUp) this.#socket.send(JSON.stringify({ Ask: { id, request } }));
    await this.#until(() => this.#answers.has(id));
    const reply = this.#answers.get(id);
    this.#answers.delete(id);
    return reply;
  }

  /** Waits until it has closed, or has been sent all that was due. `seats` are then the player's. */
  async drained() {
    await this.#until(() => this.isUp && this.#owed.size === 0);
    this.seats = (await this.ask("Seats"))?.Seats ?? [];
  }

  async #until(isSo) {
    while (this.lab.wires.has(this) && !isSo()) await new Promise((wake) => this.#wake.push(wake));
  }

  #receive(data) {
    const message = JSON.parse(data);
    if (message.Reply?.id > FIRST_OWN_ID) {
      this.#answers.set(message.Reply.id, message.Reply.reply);
    } else if (this.readyState === Wire.OPEN) {
      this.#owed.delete(message.Reply?.id);
      if (message.Identified) this.name = message.Identified.name;
      if (message.Renamed?.side === null) this.name = message.Renamed.name;
      this.lab.traffic++;
      this.lab.watch(this, message, null);
      this.onmessage?.({ data });
    }
    this.#wake.splice(0).forEach((wake) => wake());
  }
}
