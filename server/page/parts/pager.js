// A long list, page by page. The address says where a page starts.

/** @import { Route } from "../core/routes.js" */

import { h, link } from "../core/nodes.js";
import { pathOf, routeTo } from "../core/routes.js";
import { homeButton } from "./layout.js";

/**
 * Where the page of the address starts, unless it is the first.
 * @param {Route} route
 * @param {string} name
 */
export function pageStart({ query }, name) {
  return /^\d{1,9}$/.test(query[name] ?? "") ? Number(query[name]) : null;
}

/**
 * The links to the first page and to the next.
 * @param {Route} route
 * @param {string} name
 * @param {number | null} next
 * @param {string} firstLabel
 * @param {string} nextLabel
 */
export function pager(route, name, next, firstLabel, nextLabel) {
  const first = routeTo(route.screen);
  return h(
    "nav.buttons",
    { "aria-label": "Pages" },
    homeButton("Home"),
    pathOf(route) !== pathOf(first) && link(firstLabel, first, { class: "button" }),
    next !== null && link(nextLabel, routeTo(route.screen, { query: { [name]: String(next) } }), { class: "button" }),
  );
}
