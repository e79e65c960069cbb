// What the tests of a class share: its teacher, its pupils in browsers, and a crowd of pupils without one.

import { PHONE, button, press } from "./harness.js";

/** A teacher's laptop, less the browser's bars. */
export const LAPTOP = { viewport: { width: 1366, height: 650 } };
/** A classroom's projector. */
export const PROJECTOR = { viewport: { width: 1280, height: 720 } };

/** Makes a class, and returns its teacher's page and its code. */
export async function makeClass(world, name = "Year 7") {
  const teacher = await world.page("/", LAPTOP);
  await press(teacher, "Make a class");
  await teacher.getByLabel("Name of the class").fill(name);
  await button(teacher, "Make the class").dblclick();
  return [teacher, await teacher.locator(".class-code").textContent()];
}

/** Joins on a phone, and returns that page and the pupil's sign-in code. */
export async function joinClass(world, code, name) {
  const pupil = await world.page(`/join/${code}`, PHONE);
  await pupil.getByLabel("Your name").fill(name);
  await press(pupil, "Join the class");
  const signIn = await pupil.locator(".sign-in-code:not(:empty)").textContent();
  await press(pupil, "Go on");
  return [pupil, signIn];
}

/** The tiles that have this text. */
export function tile(teacher, text) {
  return teacher.locator(".tile", { hasText: text });
}

/** Flips one of the teacher's switches. */
export async function flip(teacher, name) {
  await teacher.keyboard.press("Shift");
  await teacher.getByRole("switch", { name }).click();
}

/** Types a code on the first screen. */
export async function typeCode(page, code) {
  await page.getByLabel("Have a code?").fill(code);
  await press(page, "Join");
}

/** Puts a question, with the game's usual piles unless there are `piles`. */
export async function pose(teacher, game, piles) {
  await teacher.getByLabel("Ask for a move in").selectOption(game);
  if (piles) await teacher.getByLabel("With piles").fill(piles);
  await press(teacher, "Ask the class");
}

/** Enrols `names` over bare sockets in one page. There, each of `self.crowd` has `send`, `ask`, `next` and `lesson`. */
export async function enrolCrowd(world, code, names) {
  const page = await world.page("/leaderboard");
  await page.evaluate(
    async (roll) => {
      const connect = async (secret, name) => {
        const socket = new WebSocket(`ws://${location.host}/ws`);
        const awaited = {};
        const one = {
          send: (message) => socket.send(JSON.stringify(message)),
          next: (kind) => new Promise((resolve) => (awaited[kind] = resolve)),
          ask: (request) => (one.send({ Ask: { id: 1, request } }), one.next("Reply")),
        };
        socket.onmessage = ({ data }) => {
          const message = JSON.parse(data);
          if (message === "Ping") one.send("Pong");
          one.lesson = message.Class ?? one.lesson;
          for (const [kind, body] of Object.entries(message)) awaited[kind]?.(body);
        };
        await new Promise((resolve) => (socket.onopen = resolve));
        one.send({ Hello: { magic: "nim", oldest: 3, newest: 3 } });
        const welcome = await one.next("Welcome");
        one.send({ Identify: { secret: secret ?? welcome.secret, name } });
        await one.next("Identified");
        return one;
      };
      const enrol = async (name, index) => {
        const secret = String(index).padStart(32, "a");
        const { reply } = await (await connect(null, "Guest")).ask({ Enrol: { code: roll.code, name, secret } });
        if (!reply.Enrol) throw new Error(JSON.stringify(reply));
        return connect(secret, null);
      };
      self.crowd = await Promise.all(roll.names.map(enrol));
    },
    { code, names },
  );
  return page;
}
