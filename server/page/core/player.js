// What the page knows of who this browser is, and the steps by which it becomes someone else.

/** @import { Reply, Request } from "../protocol.js" */
/** @import { Opened } from "./messages.js" */
/** @import { Route } from "./routes.js" */
/** @import { State, Step } from "./state.js" */

import { routeTo } from "./routes.js";
import { firstState } from "./state.js";
import { ask, go, notify } from "./step.js";

/**
 * @typedef {object} Player
 * @property {string} tag Marks the history entries that are this player's. It is empty until the first connection.
 * @property {boolean} cameByCode Whether they, or their teacher, surely have their sign-in code.
 * @property {boolean} isKept Whether they outlast a reload.
 * @property {{tag: string, name: string}[]} earlier Who used this browser before, and did not sign out.
 * @property {Notes} notes
 */

/**
 * What the browser keeps about the player, until they go.
 * @typedef {object} Notes
 * @property {number} [followed] The number of the teacher's latest direction that they have been sent on.
 * @property {boolean} [wasKnown] Whether the server has known them, so that it must have dropped them if it does not now.
 * @property {boolean} [hasProgress] Whether they have practised, which the server lists only once a stage is done.
 * @property {string[]} [together] Their latest games that were for two at one device.
 * @property {[string, string][]} rooms The code of each of their latest rooms, with their seat there.
 */

/**
 * @typedef {object} Change
 * @property {{secret: string, code: string} | {tag: string}} to A new sign-in, or an earlier player.
 * @property {{name: string, code: string, returns: boolean}} [aside] The present player, unless they are to be signed out.
 */

/** @type {Request[]} Each finds something that an unnamed player would be sorry to lose. */
const RECORDS = [{ MyGames: { before: null } }, "Course", "Seats", "Classes", "Tournaments"];

/**
 * Whether the player has yet to choose a name.
 * @param {State} state
 */
export function isUnnamed(state) {
  return /^Guest( \d+)?$/.test(state.name);
}

/**
 * The player's name. Making a class asks for none, so a teacher is known by that instead.
 * @param {State} state
 */
export function nameWithRole(state) {
  const [taught] = state.classes;
  return taught && isUnnamed(state) ? `the teacher of ${taught[1]}` : state.name;
}

/**
 * The twelve letters of a sign-in code, if that is what `typed` is. It has no vowels, so no name is one.
 * @param {string} typed
 */
export function signInCodeIn(typed) {
  const letters = typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s\p{Dash}]/gu, "");
  return /^[B-DF-HJKMNP-TV-Z]{12}$/.test(letters) ? letters : "";
}

/**
 * Becomes someone else, and goes `onward`. Whoever may have no other way back is set aside, and the rest are signed out.
 * @param {Step} step
 * @param {Change["to"]} to
 * @param {Route} onward
 * @param {{returns?: boolean, notice?: string}} how With `returns`, signing out comes back to the present player.
 */
export function become(step, to, onward, { returns = false, notice = "" } = {}) {
  const { player, forms, signInCode } = step.state;
  const name = nameWithRole(step.state);
  /** @type {(next: Step, aside?: Change["aside"]) => void} */
  const change = (next, aside) => {
    Object.assign(next.state, { online: false, onward, finishChange: null });
    if (notice) notify(next, notice);
    next.effects.push({ become: { to, aside } });
  };
  /** @param {Step} next */
  const setAside = (next) =>
    ask(next, "SignInCode", (last, reply) =>
      change(last, { name, code: reply.kind === "SignInCode" ? signInCodeIn(reply.body) : "", returns }),
    );
  /** @type {(next: Step, requests: Request[]) => void} */
  const weigh = (next, [request, ...rest]) =>
    request ? ask(next, request, (last, reply) => (isEmpty(reply) ? weigh(last, rest) : setAside(last))) : change(next);
  forms.sending = "sign-in";
  // The server has taken the new secret already, so a link that drops must not undo the change.
  step.state.finishChange = (next) => change(next, { name, code: signInCodeIn(signInCode), returns });
  if (player.cameByCode && !returns) change(step);
  else if (returns || player.notes.hasProgress || !isUnnamed(step.state)) setAside(step);
  else weigh(step, RECORDS);
}

/**
 * Forgets the player, whether or not the server hears of it.
 * @param {Step} step
 */
export function signOut(step) {
  Object.assign(step.state, { online: false, onward: routeTo("home"), notice: null });
  step.effects.push({ become: null });
}

/**
 * Forgets the player, whom the server has just deleted.
 * @param {Step} step
 */
export function forgetDeleted(step) {
  Object.assign(step.state, { online: false, onward: routeTo("home"), notice: null });
  step.effects.push({ expel: "Your player is deleted." });
}

/**
 * Drops all that the page knew of the player who has gone.
 * @param {Step} step
 * @param {string} farewell Why, unless this tab has signed someone in.
 * @param {boolean} toGuest Whether a new guest follows.
 */
export function dropPlayer(step, farewell, toGuest = false) {
  const { state } = step;
  const parting = { tag: state.player.tag, toGuest };
  const { origin, canShare, byTouch, now, date, serial, games, server, trouble, isHidden, notice, route, onward } =
    state;
  const kept = { now, date, serial, games, server, trouble, isHidden, farewell, parting, notice: onward && notice };
  Object.assign(state, firstState({ origin, canShare, byTouch }), kept);
  const looksOn = route.screen === "tournament" && !route.saved.seated;
  go(step, onward ?? (looksOn ? { ...route, saved: { looksOn } } : withoutPlayer(route)), "replace");
}

/**
 * Whether a route was kept for another player than the present one.
 * @param {State} state
 * @param {Route} route
 */
export function isAnothers({ player, parting }, { saved }) {
  return Boolean(saved.by && (player.tag ? saved.by !== player.tag : saved.by === parting?.tag));
}

/**
 * Where another player's address leads. A projector stays on its screen.
 * @param {Route} route
 */
export function withoutPlayer(route) {
  return ["class", "tournament"].includes(route.screen) ? { ...route, saved: {} } : routeTo("home");
}

/**
 * Adds to what the browser keeps about the player.
 * @param {Step} step
 * @param {Partial<Notes>} note
 */
export function keepNote({ state: { player }, effects }, note) {
  player.notes = { ...player.notes, ...note, rooms: [...(note.rooms ?? []), ...player.notes.rooms] };
  effects.push({ note });
}

/** @param {Opened<Reply>} reply */
function isEmpty(reply) {
  if (reply.kind === "MyGames") return reply.body.games.length === 0;
  if (reply.kind === "Course") return !reply.body.some((stage) => stage.done);
  return Array.isArray(reply.body) && reply.body.length === 0;
}
