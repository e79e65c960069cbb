// A class in simulated browsers, and the things that people often do in it.

import { World } from "./harness.js";
import { until } from "./programs.js";
import { Lab } from "./simulated.js";

const LIMITS = ["messages-per-second=100000", "wrong-codes-per-address=100000"].flatMap((limit) => ["--limit", limit]);

/** Starts a server and a lab for the test `t`. */
export async function openLab(t, watch) {
  const world = await World.create(t, null, "--no-store", ...LIMITS);
  return new Lab(world.address, watch);
}

/** Has Ms Lee make a class, and returns her tab and its code. */
export async function makeClass(lab) {
  const teacher = await lab.browser("teacher", "/class");
  await teacher.rename("Ms Lee");
  teacher.type("class-name", "Year 7");
  await teacher.press("Make the class");
  return [teacher, teacher.path.slice(-5)];
}

/** Gives an order as the teacher's page would. */
export async function order(teacher, code, given) {
  const reply = await teacher.wire.ask({ Teach: { code, order: given } });
  await teacher.lab.quiet();
  return reply;
}

/** Holds a tournament for the class, and returns its code. */
export async function holdTournament(teacher, code) {
  const reply = await teacher.wire.ask({ NewTournament: { setup: { game: "Classic" }, seconds: 600, class: code } });
  await teacher.lab.quiet();
  return reply.NewTournament.code;
}

/** Starts a tournament, and waits until the server has paired whoever is ready. */
export async function startTournament(teacher, code) {
  await teacher.wire.ask({ Organise: { code, control: "Start" } });
  const isPaired = async () => {
    const found = (await teacher.wire.ask({ Tournament: { code, from: null } })).Tournament;
    const ready = found?.standings.filter(({ status }) => status === "Ready") ?? [];
    return ready.length < 2 || found.info.phase !== "Running" || found.info.paused;
  };
  await until(isPaired, () => "a pairing");
  await teacher.lab.quiet();
}

/** Each pupil's row of the report. */
export async function pupilsOf(teacher, code) {
  return (await teacher.wire.ask({ Report: { code, from: 0 } })).Report.pupils;
}

/** The name and the sign-in code of whoever `tab` is. */
export async function playerAt({ wire }) {
  return { name: wire.name, code: (await wire.ask("SignInCode")).SignInCode };
}

/** Goes to the account's screen, and types a sign-in code. */
export async function signIn(tab, code) {
  if (tab.path !== "/sign-in") await tab.visit("/sign-in");
  // A tournament may have called the tab to a first move.
  if (!tab.find("sign-in")) return;
  tab.type("sign-in", code);
  await insist(tab, "Sign in");
}

/** Goes to the class's door, and types a name. */
export async function enrol(tab, code, name) {
  await tab.visit(`/join/${code}`);
  if (tab.control("I am someone else")) await tab.press("I am someone else");
  if (!tab.find("new-pupil")) return;
  tab.type("new-pupil", name);
  await insist(tab, "Join the class");
}

/** Presses again if the page warns that a game would be left. */
async function insist(tab, name) {
  await tab.press(name);
  if (tab.text.includes("press again")) await tab.press(name);
}

/** A game's words for a direction or a question. */
export function typed(game) {
  return { game, piles: "", take: "", last: "", first: "", clock: "", level: "" };
}
