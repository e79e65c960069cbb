// Every screen has an address.

/** @import { Retry } from "../review/retry.js" */

/**
 * What a history entry saves beside its address. It survives a reload, and is not part of a shared link.
 * @typedef {object} Saved
 * @property {string} [token] The seat that was asked for.
 * @property {boolean} [seated] Whether the server has given it. At a tournament, whether this window plays in it.
 * @property {boolean} [eager] Whether entering the tournament is to end a break.
 * @property {boolean} [looksOn] Whether it showed a tournament when the browser changed player, as a projector does.
 * @property {string} [forClass] The class that a tournament is being made for.
 * @property {boolean} [againstSelf] Whether a seat is wanted in a room where the player has one.
 * @property {Record<string, string>} [rules] What was asked for, once the address names a room instead.
 * @property {boolean} [isMatch] Whether to look for another opponent if the game is called off.
 * @property {string} [accepting] Whose offer was being accepted.
 * @property {string} [by] The tag of the player whose entry it is.
 * @property {Route} [behind] Where the page of version 2 kept the seat that it had while this screen showed.
 * @property {Route} [from] The screen that this was opened from.
 * @property {string} [offered] The game after which a rematch was offered.
 * @property {boolean} [joined] Whether the player has just joined this class.
 * @property {Retry} [retry] The position that is played on from.
 */

/**
 * @typedef {keyof typeof TAKES_ID | "notFound"} ScreenName
 * @typedef {{screen: ScreenName, id: string, part: string, query: Record<string, string>, saved: Saved}} Route
 */

/** Each screen is the first part of its path. Some take a second. */
const TAKES_ID = {
  home: false,
  play: false,
  match: false,
  host: false,
  together: false,
  join: true,
  watch: true,
  review: true,
  learn: true,
  puzzles: false,
  games: false,
  leaderboard: false,
  class: true,
  tournament: true,
  "sign-in": false,
  privacy: false,
};
/** What may follow a class's code. */
const CLASS_PARTS = ["join", "screen", "slips"];

/**
 * A route.
 * @param {ScreenName} screen
 * @param {Partial<Route>} rest
 * @returns {Route}
 */
export function routeTo(screen, rest = {}) {
  return { screen, id: "", part: "", query: {}, saved: {}, ...rest };
}

/**
 * The route of an address, which may have been typed in capitals or have kept a sentence's full stop.
 * @param {string} address A path with its query.
 * @param {Saved} saved
 * @returns {Route}
 */
export function routeOf(address, saved = {}) {
  const [path, search = ""] = address.replace(/([.,;:!?)\]'"*/]|%[23][0-9a-f]|%e2%80%[0-9a-f]{2})+$/i, "").split("?");
  const [first, id = "", ...more] = path.toLowerCase().split("/").filter(Boolean);
  const known = Object.entries(TAKES_ID).find(([name, takesId]) => name === (first ?? "home") && (takesId || !id));
  const part = first === "class" && CLASS_PARTS.includes(more[0]) ? more.splice(0, 1)[0] : "";
  const screen = /** @type {ScreenName} */ (known && more.length === 0 ? known[0] : "notFound");
  // A clock's plus sign reads as a space.
  const query = Object.fromEntries(new URLSearchParams(search.replace(/\+/g, "%2B")));
  return {
    screen,
    id: ["join", "watch", "class", "tournament"].includes(screen) ? id.toUpperCase() : id,
    part,
    query,
    saved: upgraded(saved),
  };
}

/**
 * A history entry outlives the page that wrote it, and in version 2 the routes inside it had `memo` for `saved`.
 * @param {Saved} saved
 */
function upgraded(saved) {
  const copy = { ...saved };
  for (const name of /** @type {const} */ (["behind", "from"])) {
    /** @type {(Route & {memo?: Saved}) | undefined} */
    const route = saved[name];
    if (!route?.memo) continue;
    const { memo, ...rest } = route;
    copy[name] = { ...rest, saved: upgraded(memo) };
  }
  return copy;
}

/**
 * The address of a route.
 * @param {Route} route
 */
export function pathOf({ screen, id, part, query }) {
  /** @param {string} text */
  const escaped = (text) =>
    new URLSearchParams({ text })
      .toString()
      .slice("text=".length)
      .replace(/\+/g, "%20")
      .replace(/%2C/g, ",")
      .replace(/%2B/g, "+");
  const search = Object.entries(query)
    .flatMap(([name, value]) => (value ? [`${escaped(name)}=${escaped(value)}`] : []))
    .join("&");
  return `/${screen === "home" ? "" : screen}${id && `/${id}`}${part ? `/${part}` : ""}${search && `?${search}`}`;
}
