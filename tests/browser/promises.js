// What must hold after every step of a walk, judged from the screens, the storage and the wire, never the page's state.

/** The controls with which someone means to give up a seat. */
export const GIVES_UP = /^(Leave it anyway|Close it and go on|Close the room|Cancel|Yes, delete)$/;

/** Follows each tab's messages, and finds the promises that are broken. */
export class Referee {
  /** The name that each secret has been identified as. */
  #owners = new Map();
  /** By room, who has sat in it. */
  #sitters = new Map();
  /** Each broken promise, as its kind and what was seen. */
  faults = [];
  /** What a walk must have met for its checks to mean anything, and has yet to. */
  unmet = new Set(["a game between people", "a sign-out", "a tournament"]);

  /** Notes a message that `wire` has `heard` or `sent`. */
  watch = (wire, heard, sent) => {
    const { tab } = wire;
    if (sent?.Identify) wire.secret = sent.Identify.secret;
    if (wire.secret !== (tab.stake ?? tab.entry ?? { player: wire.secret }).player && wire.secret)
      tab.stake = tab.entry = null;
    if (wire.name) this.#owners.set(wire.secret, wire.name);
    if (sent === "Leave") this.#noteLeaving(wire);
    const seat = heard?.Snapshot ?? heard?.Waiting;
    if (seat?.token && seat.code) {
      wire.seat = seat.outcome ? null : { token: seat.token, isRoom: !heard.Snapshot };
      tab.stake = wire.seat && { ...wire.seat, player: wire.secret };
      this.#sitters.set(seat.code, [...(this.#sitters.get(seat.code) ?? []), wire.secret]);
      if (wire.entry) this.#sitters.delete(seat.code);
    }
    if (heard?.Snapshot?.token && heard.Snapshot.code) this.unmet.delete("a game between people");
    if (heard?.Entry) this.unmet.delete("a tournament");
    if (heard?.Ended && wire.seat && !wire.entry) wire.hasJustEnded = true;
    if (heard?.Ended || heard === "Cancelled") wire.seat = tab.stake = null;
    if (heard?.Entry) {
      const { info, on_break: onBreak } = heard.Entry;
      wire.entry = info.phase !== "Finished" && !onBreak ? info.code : null;
      tab.entry = wire.entry && { code: wire.entry, player: wire.secret };
    }
    if (heard?.Closing) tab.stake = tab.entry = null;
    if (heard?.Class) wire.lesson = heard.Class;
  };

  /** Notes a broken promise, unless `isKept`. */
  expect(isKept, kind, tab) {
    if (!isKept) this.faults.push({ kind, seen: `${tab.browser.label} at ${tab.path}: ${tab.text.slice(0, 300)}` });
  }

  /** Checks every tab. */
  async check(lab) {
    for (const tab of lab.tabs.filter(({ isLoaded }) => isLoaded)) {
      if (tab.wire.isUp) {
        this.#checkPlayer(tab);
        await this.#checkPlace(tab);
        this.#checkDirection(tab);
      }
      this.#checkWayOn(tab);
      // With the link down, no Leave is seen on the wire.
      if (tab.meansToLeave && !tab.wire.isUp) tab.stake = tab.entry = null;
      tab.wire.hasJustEnded = tab.meansToLeave = false;
      tab.wantsAnother = Boolean(tab.control("Leave it anyway"));
    }
  }

  /** Checks that the browser of `tab` has nothing left of the player with this `name` and `code`. */
  checkGone(tab, { name, code }) {
    const { siblings, browser } = tab;
    const kept = JSON.stringify([browser.items, siblings.map(({ session, entries }) => [session, entries])]);
    const isKept = [...this.#owners].some(([secret, owner]) => owner === name && kept.includes(secret));
    const hasCode = kept.replaceAll("-", "").includes(code.replaceAll("-", ""));
    this.expect(!isKept && !hasCode, "a player who is signed out is still in the storage", tab);
    for (const each of siblings.filter(({ isLoaded }) => isLoaded)) {
      this.expect(each.name !== name && !each.text.includes(code), "a player who is signed out still shows", each);
      if (!each.wire.isUp || each.path.endsWith("/screen")) continue;
      this.expect(each.text.includes(`now ${each.name}`), "signing out does not say who the browser is", each);
    }
  }

  #noteLeaving(wire) {
    const { tab } = wire;
    if (!tab.meansToLeave) {
      this.expect(!wire.seat?.isRoom, "a room is closed unasked", tab);
      this.expect(!wire.hasJustEnded || tab.wantsAnother, "a seat is given up as its game ends", tab);
    } else {
      tab.stake = tab.entry = null;
    }
    wire.seat = wire.entry = null;
  }

  #checkPlayer(tab) {
    const { wire, siblings, browser } = tab;
    this.expect(tab.name === wire.name, "the header names another player than the server", tab);
    this.expect(!/^[A-Z]{4}(-[A-Z]{4}){2}$/.test(wire.name), "a sign-in code has become a name", tab);
    const isOne = siblings.every((other) => !other.isLoaded || !other.wire.isUp || other.wire.name === wire.name);
    this.expect(isOne || !browser.items, "a browser is two players", tab);
  }

  async #checkPlace(tab) {
    const { wire, stake, entry } = tab;
    const isHalted = wire.lesson?.switches.paused || wire.lesson?.poll;
    const showsWay = Boolean(tab.find("way-back")) || isHalted || tab.path.endsWith("/screen");
    const seat = stake?.player === wire.secret && wire.seats.find(({ token }) => token === stake.token);
    if (seat && !seat.in_use && !isHalted) {
      const isHeld = wire.seat?.token === seat.token;
      this.expect(isHeld, "a game or a room is left unasked", tab);
      const isThere = tab.find("board") || tab.text.includes("Your room is open");
      this.expect(!isHeld || isThere || showsWay, "nothing leads back to a game", tab);
      if (!isHeld) tab.stake = null;
    }
    if (entry?.player === wire.secret && !wire.entry && !isHalted) {
      const found = (await wire.ask({ Tournament: { code: entry.code, from: null } }))?.Tournament;
      const isElsewhere = tab.siblings.some((other) => other.wire.isUp && other.wire.entry === entry.code);
      this.expect(!found || found.info.phase === "Finished" || isElsewhere, "a tournament is left unasked", tab);
      tab.entry = null;
    }
    if (wire.entry) this.expect(showsWay || tab.path.endsWith(wire.entry), "nothing leads back to a tournament", tab);
    const room = /^\/join\/(\w+)/.exec(tab.path)?.[1];
    if (tab.text.includes("This room has closed"))
      this.expect(!this.#sitters.get(room)?.includes(wire.secret), "a player's own room will not show its result", tab);
  }

  /** The teacher's latest direction must have shown in some tab of a pupil who was in the class when it was given. */
  #checkDirection(tab) {
    const { wire, browser, siblings } = tab;
    const direction = wire.lesson?.direction;
    if (!wire.lesson) return;
    const told = `${wire.secret} ${direction?.number}`;
    const isNew = !browser.told?.startsWith(wire.secret);
    const isShown = direction && siblings.some(({ text }) => text.includes(direction.words));
    this.expect(isNew || !direction || isShown || browser.told === told, "a pupil is not told of a Send", tab);
    browser.told = told;
  }

  #checkWayOn(tab) {
    const { wire, text, controls } = tab;
    const isHalted = wire.lesson?.switches.paused || wire.lesson?.poll;
    this.expect(controls.length > 0 || tab.path.endsWith("/screen"), "a screen has no way on", tab);
    this.expect(!wire.isUp || isHalted || !text.includes("One moment…"), "a screen waits for nothing", tab);
    if (tab.path === "/sign-in" || (wire.lesson && text.includes("What would you take?")))
      this.expect(tab.control(/sign out$/i), "there is no Sign out", tab);
  }
}
