// All that the page knows, and the shapes of what goes into `update` and comes out.

/** @import { ClassState, ClientMessage, CloseReason, GameInfo, Reply } from "../protocol.js" */
/** @import { Move, ServerInfo, ServerMessage, StageInfo, Takes, TournamentInfo } from "../protocol.js" */
/** @import { Opened } from "./messages.js" */
/** @import { Child } from "./nodes.js" */
/** @import { Change, Notes, Player } from "./player.js" */
/** @import { Saved, Route } from "./routes.js" */
/** @import { BundleCounts } from "../parts/bundle-counts.js" */
/** @import { Chooser } from "../parts/chooser.js" */
/** @import { Forms } from "../parts/form.js" */
/** @import { Overview } from "../parts/overview.js" */
/** @import { Practice } from "../practice/exercise.js" */
/** @import { ReviewState } from "../review/loading.js" */
/** @import { GamesPage } from "../screens/games.js" */
/** @import { Home } from "../screens/home.js" */
/** @import { StandingsPage } from "../screens/leaderboard.js" */
/** @import { Place } from "../table/place.js" */

import { routeTo } from "./routes.js";

/**
 * @typedef {object} State
 * @property {number} now In milliseconds, by a clock that nobody can set.
 * @property {number} date The same by the computer's clock, to say how long ago something was.
 * @property {string} origin
 * @property {boolean} canShare Whether the browser has a share sheet.
 * @property {boolean | null} wantsSound What the player has switched sounds to, if they have.
 * @property {boolean} byTouch Whether the player uses a finger.
 * @property {number} finalPressAt When the last press was taken, if it may have changed what is under the finger.
 * @property {Route} route
 * @property {ServerInfo | null} server
 * @property {boolean} online
 * @property {boolean} paused
 * @property {boolean} hostHasLeft Whether the server was inside a host's client, and will not be back.
 * @property {string} trouble What is wrong with the link.
 * @property {{text: string, until: number} | null} notice
 * @property {{key: number, text: string}[]} spoken For a screen reader.
 * @property {number} serial The last number given to a request or a spoken line.
 * @property {Record<number, OnReply>} asked
 * @property {Takes[] | null} takesAhead What the server has said of the positions in its next message.
 * @property {Player} player
 * @property {string} farewell Why the browser has just stopped being someone else.
 * @property {{tag: string, toGuest: boolean} | null} parting Who that was, and whether a new guest follows them.
 * @property {number | null} leftDirection The number of the teacher's direction that Back has just led away from.
 * @property {string} name
 * @property {string | null} typedName
 * @property {GameInfo[]} games
 * @property {Chooser} chooser
 * @property {BundleCounts} bundles
 * @property {Home} home
 * @property {{games: GamesPage | null, standings: StandingsPage | null}} records
 * @property {Place | null} place The seat, which may be kept while another screen shows.
 * @property {ReviewState | null} review
 * @property {StageInfo[] | null} course
 * @property {Practice | null} practice
 * @property {Forms} forms
 * @property {string} signInCode
 * @property {string[]} linkedCodes The sign-in code that came in the address, until it is used.
 * @property {Route | null} onward Where to go as the player who is being signed in.
 * @property {((step: Step) => void) | null} finishChange Ends a change of player that still waits for the server.
 * @property {ClassState | null} lesson The class that the player is a pupil of.
 * @property {boolean} isHidden Whether the tab was in the background at the last tick.
 * @property {{number: number, wish: Move, at: number} | null} vote An answer to the teacher that has yet to be counted.
 * @property {[string, string][]} classes The code and name of each class that the player teaches.
 * @property {TournamentInfo[]} tournaments Those that the player has made or entered.
 * @property {Overview | null} overview The class or tournament whose screens were last open.
 */

/**
 * One call of `update`, which changes its own copy of the state.
 * @typedef {object} Step
 * @property {State} state
 * @property {Effect[]} effects
 * @property {string} token
 * @property {string} secret
 * @property {{route: Route, history: "push" | "replace" | "keep"} | null} next Where to go afterwards.
 */

/**
 * @typedef {(step: Step, value: string) => unknown} Act What a control does.
 * @typedef {(step: Step, reply: Opened<Reply>) => unknown} OnReply
 * @typedef {{press: Act, again: boolean, byTouch: boolean} | {act: Act, value: string} | {message: ServerMessage} | {visit: Route, signIn?: string, kept?: Route | null}
 *   | {up: ServerInfo, player: Player} | {gone: string, toGuest?: boolean} | {down: string, reason?: CloseReason} | {tick: true, hidden: boolean}} Happening
 * @typedef {{send: ClientMessage} | {address: string, saved: Saved, push: boolean} | {focus: string}
 *   | {copy: string, then: Act} | {share: string} | {redial: true} | {become: Change | null} | {expel: string}
 *   | {note: Partial<Notes>} | {place: Route | null} | {keep: string, value: string} | {recall: string, then: Act}
 *   | {download: string, text: string} | {print: true}} Effect
 * @typedef {{title: string, body: Child, fills?: boolean, bare?: boolean, keys?: Record<string, Act>}} View One that `fills` is as tall as the window; a `bare` one names no player.
 */

/**
 * @typedef {object} Screen
 * @property {(step: Step) => void} [open] Its route has been reached.
 * @property {(step: Step) => void} [load] The server can be asked: after `open`, and on each new connection.
 * @property {(step: Step) => void} [tick]
 * @property {(state: State) => View} view
 */

/**
 * The state before anything has happened.
 * @param {Pick<State, "origin" | "canShare" | "byTouch">} browser
 * @returns {State}
 */
export function firstState(browser) {
  return {
    ...browser,
    wantsSound: null,
    now: 0,
    date: 0,
    finalPressAt: 0,
    route: routeTo("home"),
    server: null,
    online: false,
    paused: false,
    hostHasLeft: false,
    trouble: "",
    notice: null,
    spoken: [],
    serial: 0,
    asked: {},
    takesAhead: null,
    player: { tag: "", cameByCode: false, isKept: true, earlier: [], notes: { rooms: [] } },
    farewell: "",
    parting: null,
    leftDirection: null,
    name: "",
    typedName: null,
    games: [],
    chooser: noChoice(),
    bundles: { known: {}, busyUntil: 0 },
    home: {
      rulesShown: false,
      namesShown: false,
      read: null,
      blamed: null,
      code: "",
      codeProblem: "",
      seats: [],
      lobby: null,
      offers: [],
      settlesAt: 0,
      refreshes: 0,
      refreshAt: 0,
    },
    records: { games: null, standings: null },
    place: null,
    review: null,
    course: null,
    practice: null,
    forms: noForms(""),
    signInCode: "",
    linkedCodes: [],
    onward: null,
    finishChange: null,
    lesson: null,
    isHidden: false,
    vote: null,
    classes: [],
    tournaments: [],
    overview: null,
  };
}

/**
 * Nothing typed.
 * @param {string} secret
 * @returns {Forms}
 */
export function noForms(secret) {
  return { typed: {}, sending: "", answer: null, confirming: "", secret };
}

/**
 * No move marked.
 * @returns {Chooser}
 */
export function noChoice() {
  return { pile: null, typed: "", pointed: null, complaint: "" };
}

/**
 * A deep copy. What is frozen cannot change, and so is shared.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function copyOf(value) {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  const copy = Array.isArray(value)
    ? value.map(copyOf)
    : Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyOf(part)]));
  return /** @type {T} */ (copy);
}

/**
 * `value`, frozen all the way down.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function frozen(value) {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
