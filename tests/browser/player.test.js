// Who a browser is, in simulated browsers against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { elementsOf } from "../../server/page/core/nodes.js";
import {
  enrol,
  holdTournament,
  makeClass,
  openLab,
  order,
  playerAt,
  pupilsOf,
  signIn,
  typed,
} from "./simulated-class.js";
import { textOf } from "./simulated.js";

async function named(lab, name) {
  const tab = await lab.browser(name);
  await tab.rename(name);
  return [tab, (await playerAt(tab)).code];
}

async function signOut(tab) {
  await tab.visit("/sign-in");
  await tab.press("Sign out", "Yes, sign out");
}

test("signing out leads to a new guest, and whoever did not sign out is one press away until they do", async (t) => {
  const lab = await openLab(t);
  const [[shared, cara], [, ana]] = [await named(lab, "Cara"), await named(lab, "Ana")];
  await signIn(shared, ana);
  await signOut(shared);
  assert.match(shared.text, /You are signed out\. This browser is now Guest/);
  await shared.press("I am Cara");
  assert.equal(shared.name, "Cara");

  for (const code of [ana, cara.toLowerCase()]) await signIn(shared, code);
  await signOut(shared);
  assert.match(shared.name, /^Guest/);
  assert.doesNotMatch(shared.text + JSON.stringify(shared.browser.items), /Cara|Ana/);
});

test("an unnamed guest is set aside only if they have something to lose", async (t) => {
  const lab = await openLab(t);
  const [, ana] = await named(lab, "Ana");
  for (const [path, isKept] of Object.entries({ "/": false, "/play": true })) {
    const guest = await lab.browser("guest", path);
    const { name } = guest;
    await signIn(guest, ana);
    await signOut(guest);
    assert.equal(Boolean(guest.control(`I am ${name}`)), isKept);
  }
});

test("both secrets that the page of version 2 stored still work", async (t) => {
  const lab = await openLab(t);
  const [[cara], [ana]] = [await named(lab, "Cara"), await named(lab, "Ana")];
  const own = Object.keys(cara.browser.items).find((key) => key.startsWith("nim.secret."));
  const items = { [own]: cara.browser.items[own], [own.replace("secret", "signed-in")]: ana.browser.items[own] };
  const old = await lab.browser("old", "/", items);
  assert.equal(old.name, "Ana");
  await signOut(old);
  await old.press("I am this browser's first player");
  assert.equal(old.name, "Cara");
});

test("with the link down, signing out clears every tab at once, even on a page that never connected", async (t) => {
  const lab = await openLab(t);
  for (const [name, reloads] of Object.entries({ Ana: false, Ben: true })) {
    const [tab, code] = await named(lab, name);
    const other = await lab.open(tab.browser, "/sign-in");
    await other.press("Show my sign-in code");
    await tab.visit("/sign-in");
    await tab.setOffline(true);
    if (reloads) await tab.reload();
    const elsewhere = { "nim.server-at/other": "other", "nim.secret.other": "a".repeat(32) };
    Object.assign(tab.browser.items, elsewhere);
    await tab.press("Sign out");
    assert.match(tab.text, reloads ? /Unless you wrote it down, your games and classes are lost/ : new RegExp(code));
    await tab.press("Yes, sign out");
    assert.deepEqual(tab.browser.items, { ...tab.browser.items, ...elsewhere });
    for (const each of [tab, other]) assert.doesNotMatch(each.name + each.text, new RegExp(`${name}|${code}`));
    await tab.setOffline(false);
    assert.match(tab.name, /^Guest/);
  }
});

test("Back does not lead the next player into the last one's room", async (t) => {
  const lab = await openLab(t);
  const tab = await lab.browser("host", "/host");
  await signOut(tab);
  while (tab.index > 0) {
    await tab.traverse();
    assert.equal(tab.path, "/");
  }
});

test("a teacher who signed in by code is the teacher again after trying the class", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  const laptop = await lab.browser("laptop");
  await signIn(laptop, (await playerAt(teacher)).code);
  await enrol(laptop, code, "Trial");
  await order(teacher, code, { Pose: typed("classic") });
  await laptop.press("Go to the question", "Sign out", "Yes, sign out");
  assert.match(laptop.text, /This browser is now Ms Lee/);
  assert.ok(laptop.control("Open: Year 7"));
});

test("a teacher who tries a pupil's slip is the teacher again after signing out", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  await order(teacher, code, { Add: "Ana" });
  await signIn(teacher, (await pupilsOf(teacher, code))[0].sign_in);
  assert.equal(teacher.name, "Ana");
  await signOut(teacher);
  assert.ok(teacher.control("Open: Year 7"));
});

test("an unnamed teacher is known by their class, and their projector takes no seat for the slip that they try", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  await teacher.rename("Guest");
  await order(teacher, code, { Add: "Ana\nBen" });
  const tournament = await holdTournament(teacher, code);
  const projector = await lab.open(teacher.browser, `/tournament/${tournament}`);
  const slips = (await pupilsOf(teacher, code)).map((pupil) => pupil.sign_in);
  // By the third, Ana has entered and is away, which would call any other window back.
  for (const slip of [...slips, slips[0]]) await signIn(teacher, slip);
  await lab.pass(2000);
  assert.deepEqual([teacher.path, projector.path], Array(2).fill(`/tournament/${tournament}`));
  assert.match(teacher.text, /Your teacher says/);
  assert.match(projector.text, /You are in it from another window/);
  assert.doesNotMatch(teacher.text, /taken over/);
  await signOut(teacher);
  await teacher.press("I am the teacher of Year 7");
  assert.ok(teacher.control("Open: Year 7"));
});

test("a slip's code signs in at the door and is no name, and every tab is told why a pupil is out", async (t) => {
  const lab = await openLab(t);
  const [teacher, code] = await makeClass(lab);
  await order(teacher, code, { Add: "Ana" });
  const tab = await lab.browser("pupil");
  const other = await lab.open(tab.browser, "/learn");
  for (const [what, words] of Object.entries({
    Renew: /renewed your sign-in code/,
    Remove: /no longer in this class/,
  })) {
    const [{ id, sign_in: slip }, ...rest] = await pupilsOf(teacher, code);
    await tab.rename(slip);
    assert.match(tab.name, /^Guest/);
    await enrol(tab, code, slip.toLowerCase());
    assert.deepEqual([tab.name, other.name, rest], ["Ana", "Ana", []]);
    await order(teacher, code, { [what]: id });
    await lab.pass(10000);
    for (const each of [tab, other]) assert.match(each.text, words);
  }
});

test("a browser that keeps nothing says so, and leads to the sign-in code", async (t) => {
  const lab = await openLab(t);
  const tab = await lab.browser("private", "/class", null);
  assert.match(tab.text, /a reload makes you a new player/);
  await tab.press("your sign-in code", "Show my sign-in code");
  assert.ok(tab.text.includes((await playerAt(tab)).code));
  assert.doesNotMatch((await lab.browser("usual", "/class")).text, /a reload/);
});

test("a teacher who came by code and tried the class is gone once someone else signs in", async (t) => {
  const lab = await openLab(t);
  const [[teacher, code], [, ana]] = [await makeClass(lab), await named(lab, "Ana")];
  const shared = await lab.browser("shared");
  await signIn(shared, (await playerAt(teacher)).code);
  await enrol(shared, code, "Trial");
  await signIn(shared, ana);
  await signOut(shared);
  assert.match(shared.name, /^Guest/);
  assert.doesNotMatch(shared.text + JSON.stringify(shared.browser.items), /Ms Lee/);
});

test("a link that drops in the middle of a sign-in neither undoes it nor loses the player before", async (t) => {
  const lab = await openLab(t, (wire, heard) => heard?.Reply?.reply.SignIn && (wire.isStalled = true));
  const [[shared], [, ana]] = [await named(lab, "Cara"), await named(lab, "Ana")];
  await signIn(shared, ana);
  assert.doesNotMatch(textOf(shared.body), /You are signed in as/);
  shared.wire.drop();
  await lab.quiet();
  assert.equal(shared.name, "Ana");
  assert.match(textOf(shared.body), /You are signed in as Ana/);
  await signOut(shared);
  await shared.press("I am Cara");
  assert.equal(shared.name, "Cara");
});

test("an unnamed guest who is part-way through a stage is set aside, each time", async (t) => {
  const lab = await openLab(t);
  const [, ana] = await named(lab, "Ana");
  const guest = await lab.browser("guest", "/learn/six");
  const { name } = guest;
  await lab.pass();
  await guest.press(/^Take 1 /, /^Take 1 /);
  for (const code of [ana, ana]) {
    await signIn(guest, code);
    await signOut(guest);
    await guest.press(`I am ${name}`);
    assert.equal(guest.name, name);
  }
});

test("signing out with the link down says who is next, and Back opens no game of the last player's", async (t) => {
  const lab = await openLab(t);
  const tab = await lab.browser("shared");
  await tab.press(/^Play/);
  assert.match(tab.path, /^\/play/);
  await tab.press({ act: elementsOf(tab.body).find(({ tag }) => tag === "a").props.onpress }, "Sign in or out");
  await tab.setOffline(true);
  await tab.press("Sign out", "Yes, sign out");
  assert.match(tab.text, /You are signed out\. This browser is now a new guest/);
  while (tab.index > 0) {
    await tab.traverse();
    assert.doesNotMatch(tab.path, /^\/play/);
  }
});
