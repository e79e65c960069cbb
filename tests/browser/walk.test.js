// Seeded random walks through the page against the real server, checking its promises after every step.
// WALK_SEEDS=7,8 and WALK_STEPS=500 choose other walks. The server's dice are its own, so go by the trail.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as lesson from "./simulated-class.js";
import { GIVES_UP, Referee } from "./promises.js";

const SEEDS = (process.env.WALK_SEEDS ?? "1,2,3").split(",").map(Number);
const STEPS = Number(process.env.WALK_STEPS ?? 150);
/** A walk goes on for up to this many more, until it has met all that it must. */
const SPARE_STEPS = 1500;
const TRAIL_SHOWN = 12;
const MOST_TABS = 6;
const GAMES = ["classic", "classic", "halves", "fibonacci", "medley"];

/** One class, with a teacher who keeps to their page and three computers that anyone may use. */
class Walk {
  referee = new Referee();
  /** Everyone who has been seen and may sign in, besides the pupils. */
  players = [];
  rooms = [];
  serial = 0;

  constructor(seed) {
    this.seed = seed * 7919 + 1;
  }

  pick(items) {
    this.seed = (this.seed * 48271) % 2147483647;
    return items[this.seed % items.length];
  }

  async begin(t) {
    const lab = (this.lab = await lesson.openLab(t, this.referee.watch));
    [this.teacher, this.code] = await lesson.makeClass(lab);
    const cara = await lab.browser("first");
    await cara.rename("Cara");
    this.players.push(await lesson.playerAt(cara), await lesson.playerAt(this.teacher));
    for (const [label, name] of Object.entries({ second: "Ana", third: "Ben" })) {
      const tab = await lab.browser(label);
      await lesson.enrol(tab, this.code, name);
      await tab.press("Go on");
    }
  }

  /** Does one thing, and returns what that was. */
  async step() {
    const tab = this.pick(this.lab.tabs.filter((each) => each !== this.teacher));
    const weights = { press: 14, address: 6, game: 3, back: 5, reload: 4, link: 2, tabs: 2, player: 4, teach: 4 };
    const kind = this.pick(Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)));
    const from = tab.path;
    const done = await this[kind](tab);
    // The computer answers after a moment, and the buttons of a result wake a moment later.
    await this.lab.pass();
    if (this.lab.tabs.some(({ controls }) => controls.length === 0)) await this.lab.pass(5000);
    for (const { path } of this.lab.tabs) if (path.startsWith("/join/")) this.rooms = [path, ...this.rooms].slice(0, 6);
    for (const { wire, browser } of this.lab.tabs) if (wire.isUp && wire.name !== browser.trying) browser.trying = null;
    await this.referee.check(this.lab);
    return `${tab.browser.label} (${tab.name}) at ${from}: ${kind} ${done ?? ""} → ${tab.path}`;
  }

  async press(tab) {
    // The teacher's tools are left to `teach`, which knows what they do.
    const isTeacher = tab.name === "Ms Lee" && /^\/(class|tournament)\//.test(tab.path);
    const control = !isTeacher && this.pick(tab.controls);
    // The walk signs in as its players again and again, so they must last.
    if (!control || control.label === "Yes, delete my player") return;
    if (control.label === "Yes, sign out") return this.signOut(tab);
    tab.meansToLeave = GIVES_UP.test(control.label);
    await tab.press(control);
    // A tap marks a move, and a second plays it.
    if (/^Take \d+ /.test(control.label) && tab.control(control.label)) await tab.press(control.label);
    return control.label;
  }

  async address(tab) {
    const paths = ["/", "/", "/play", "/match", "/host", "/learn", "/games", "/sign-in", `/join/${this.code}`];
    paths.push(`/together?game=${this.pick(GAMES)}`, `/play?game=${this.pick(GAMES)}`);
    const path = this.pick([...paths, ...this.rooms, ...(this.tournament ? [`/join/${this.tournament}`] : [])]);
    await tab.visit(path);
    return path;
  }

  /** Brings a game about, or ends one, which presses alone seldom would. */
  async game(tab) {
    if (tab.control("Resign")) {
      await tab.press("Resign");
      await this.lab.pass();
      if (tab.control("Yes, resign")) await tab.press("Yes, resign");
      return "resign";
    }
    const other = this.pick(
      this.lab.tabs.filter(({ browser }) => ![tab, this.teacher].some((not) => not.browser === browser)),
    );
    await tab.visit(`${this.pick(["/host", "/match"])}?game=${this.pick(GAMES)}`);
    await other.visit(tab.path);
    return `with ${other.browser.label}`;
  }

  async back(tab) {
    const by = this.pick([-1, -1, -1, 1]);
    await tab.traverse(by);
    return by;
  }

  async reload(tab) {
    await tab.reload();
  }

  async link(tab) {
    if (!tab.browser.isOffline && this.pick([true, false])) return tab.wire.drop();
    const offline = this.lab.tabs.find(({ browser }) => browser.isOffline);
    await (offline ?? tab).setOffline(!offline);
    return offline ? `${offline.browser.label} is back` : "down";
  }

  async tabs(tab) {
    if (tab.siblings.length > 1 || this.lab.tabs.length >= MOST_TABS) {
      if (tab.siblings.length > 1) await tab.close();
      return "close";
    }
    await this.lab.open(tab.browser, this.pick(["/", tab.path]));
    return "open";
  }

  async player(tab) {
    const pupils = (await lesson.pupilsOf(this.teacher, this.code)).map(({ name, sign_in: code }) => ({ name, code }));
    const { name, code } = this.pick([...pupils, ...pupils, ...this.players]);
    const way = this.pick(["in", "in", "join", "join", "slip at the door", "out", "out"]);
    if (way === "in") await lesson.signIn(tab, code);
    if (way === "slip at the door") await lesson.enrol(tab, this.code, code);
    if (way === "join") {
      const wasTeacher = tab.name === "Ms Lee";
      await lesson.enrol(tab, this.code, `Pupil ${++this.serial}`);
      if (wasTeacher && tab.name !== "Ms Lee") tab.browser.trying = tab.name;
    }
    if (way !== "out") return `${way} ${way === "join" ? "" : name}`;
    if (tab.wire.isUp) await tab.visit("/sign-in");
    if (tab.control("Sign out")) await tab.press("Sign out");
    return tab.control("Yes, sign out") && this.signOut(tab);
  }

  async signOut(tab) {
    const { name, browser } = tab;
    const player = tab.wire.isUp ? await lesson.playerAt(tab) : { name, code: "unknown" };
    for (const each of tab.siblings) each.meansToLeave = true;
    await tab.press("Yes, sign out");
    if (name) this.referee.checkGone(tab, player);
    if (name) this.referee.unmet.delete("a sign-out");
    if (tab.wire.isUp && browser.trying === name)
      this.referee.expect(tab.name === "Ms Lee", "a teacher who tried the class is no longer its teacher", tab);
    else if (tab.wire.isUp && !browser.trying)
      this.referee.expect(tab.name.startsWith("Guest"), "signing out lands in someone else's player", tab);
    browser.trying = null;
    return `signs ${name} out`;
  }

  async teach() {
    const { teacher, code } = this;
    const give = (order) => lesson.order(teacher, code, order);
    const { switches, poll } = (await teacher.wire.ask({ Class: { code } })).Class.state;
    if (switches.paused || poll) return (await give(poll ? "EndPoll" : { Set: ["Paused", false] })) && "go on";
    const what = this.pick([
      "stage",
      "computer",
      "classmate",
      "pause",
      "question",
      "tournament",
      "tournament",
      "tournament that waits",
      "renew",
      "remove",
    ]);
    const stage = (await teacher.wire.ask("Course")).Course[0].stage;
    if (what === "stage") await give({ Send: { Stage: stage } });
    if (what === "computer") await give({ Send: { Computer: lesson.typed(this.pick(GAMES)) } });
    if (what === "classmate") await give({ Send: { Classmate: lesson.typed(this.pick(GAMES)) } });
    if (what === "pause") await give({ Set: ["Paused", true] });
    if (what === "question") await give({ Pose: lesson.typed(this.pick(GAMES)) });
    if (what.startsWith("tournament")) this.tournament = await lesson.holdTournament(teacher, code);
    if (what === "tournament") await lesson.startTournament(teacher, this.tournament);
    const pupils = await lesson.pupilsOf(teacher, code);
    if ((what === "renew" || what === "remove") && pupils.length > 2) await this.expel(what, this.pick(pupils));
    return what;
  }

  async expel(what, { id, name, sign_in: code }) {
    const tabs = this.lab.tabs.filter(({ wire }) => wire.isUp && wire.name === name);
    await lesson.order(this.teacher, this.code, what === "renew" ? { Renew: id } : { Remove: id });
    for (const tab of tabs.filter(({ path }) => !path.endsWith("/screen"))) {
      this.referee.checkGone(tab, { name, code });
      const words = what === "renew" ? "renewed your sign-in code" : "no longer in this class";
      this.referee.expect(tab.text.includes(words), `a pupil is not told why they are out (${what})`, tab);
    }
  }
}

for (const seed of SEEDS)
  test(
    `a browser is one player, and nobody loses their place, on walk ${seed}`,
    { timeout: (STEPS + SPARE_STEPS) * 1000 },
    async (t) => {
      const walk = new Walk(seed);
      await walk.begin(t);
      const trail = [];
      const found = new Map();
      const { unmet } = walk.referee;
      while (trail.length < STEPS + (unmet.size > 0 && found.size === 0 ? SPARE_STEPS : 0)) {
        const done = await walk.step().catch((error) => {
          walk.referee.faults.push({ kind: "the step failed", seen: error.stack });
        });
        trail.push(`${trail.length + 1}. ${done}`);
        for (const { kind, seen } of walk.referee.faults.splice(0))
          if (!found.has(kind)) found.set(kind, [`FAULT: ${kind}. ${seen}`, ...trail.slice(-TRAIL_SHOWN)].join("\n  "));
      }
      assert.ok(found.size === 0, `seed ${seed}:\n${[...found.values()].join("\n")}`);
      assert.deepEqual([...unmet], [], `seed ${seed} never met these`);
    },
  );
