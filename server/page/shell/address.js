// The address bar, and Back and Forward.

/** @import { Route, Saved } from "../core/routes.js" */
/** @import { Happening } from "../core/state.js" */

import { routeOf } from "../core/routes.js";
import { recallPlace } from "./memory.js";
import { SUB_PATH, ownAddress } from "./site.js";

let retryTimer = 0;

/**
 * Reports the address now, and whenever the browser changes it.
 * @param {(happening: Happening) => void} report
 */
export function followAddress(report) {
  // A teacher's link ends in their sign-in code, which must not stay in the bar.
  let signIn = location.hash.slice(1);
  if (history.state === null && ownAddress().split("?")[0] !== "/") {
    // Someone who came by a link has the first screen behind them, so that Back does not drop their game.
    const linked = ownAddress();
    history.replaceState({}, "", `${SUB_PATH}/`);
    history.pushState({}, "", SUB_PATH + linked);
  }
  /** @param {{kept?: Route | null}} loading */
  const visit = (loading) => {
    clearTimeout(retryTimer);
    signIn ||= location.hash.slice(1);
    if (location.hash) history.replaceState(history.state ?? {}, "", SUB_PATH + ownAddress());
    report({ visit: routeOf(ownAddress(), history.state ?? {}), signIn, ...loading });
    signIn = "";
  };
  addEventListener("popstate", () => visit({}));
  visit({ kept: recallPlace() });
}

/**
 * Puts an address in the bar, as a new entry or in place of the present one.
 * @param {{address: string, saved: Saved, push: boolean}} entry
 */
export function showAddress(entry) {
  clearTimeout(retryTimer);
  try {
    history[entry.push ? "pushState" : "replaceState"](entry.saved, "", SUB_PATH + entry.address);
  } catch {
    // Safari allows only so many changes a minute, which a held key can use up.
    retryTimer = setTimeout(showAddress, 1000, entry);
  }
  if (entry.push) scrollTo(0, 0);
}
