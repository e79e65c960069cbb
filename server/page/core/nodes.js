// What a screen looks like, as plain data. Text only ever enters the page as text.

/** @import { Route } from "./routes.js" */
/** @import { Act } from "./state.js" */

import { pathOf } from "./routes.js";
import { go } from "./step.js";

const NAME_MARKS = /[\u2068\u2069]/g;

/**
 * Any other property is an attribute, which `false` and `null` leave out.
 * @typedef {object} Special
 * @property {string | number} [key] Tells an element from its siblings, so that it keeps the focus when they change.
 * @property {Record<string, number>} [vars] CSS variables.
 * @property {boolean} [reveal] Scrolls its parent to it.
 * @property {Act | null} [onpress]
 * @property {Act} [onsubmit]
 * @property {Act} [oninput]
 * @property {Act} [onchange]
 * @property {Act} [onpoint] The mouse is over it.
 * @property {Act} [onleave]
 * @property {Act | null} [onshown] Ends each step that shows it, to ask for what it lacks. It must change no view.
 * @property {Act} [onswipe] The value is "left" or "right".
 */

/**
 * @typedef {Special & Record<string, unknown>} Props
 * @typedef {{tag: string, props: Props, children: (Shape | string)[]}} Shape
 * @typedef {Shape | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | Leaf[])[]} Child
 */

/**
 * An element. Its classes follow its tag, as in "button.primary".
 * @param {string} selector
 * @param {Props | null} props
 * @param {Child[]} children
 * @returns {Shape}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const shown = children.flat(2).flatMap((child) => (typeof child === "number" ? String(child) : child || []));
  return {
    tag,
    props: { ...props, class: [...classes, props?.class].filter(Boolean).join(" ") || null },
    children: shown.map((child) => (typeof child === "string" ? withNamesApart(child) : child)),
  };
}

/**
 * A name or a code, which a browser's translation leaves as it is. Inside a sentence, `isolated` does the same.
 * @param {string} text
 */
export function verbatim(text) {
  return h("bdi", { translate: "no" }, text);
}

/**
 * `text` without the marks that `isolated` puts around a name.
 * @param {string} text
 */
export function unmarked(text) {
  return text.replace(NAME_MARKS, "");
}

/**
 * @param {string} text
 * @returns {Shape | string}
 */
function withNamesApart(text) {
  const parts = text.split(NAME_MARKS);
  if (parts.length === 1) return text;
  return h("span", null, ...parts.map((part, index) => (index % 2 === 1 ? verbatim(part) : part)));
}

/**
 * Every element inside `shape`, and itself.
 * @param {Shape | string} shape
 * @returns {Shape[]}
 */
export function elementsOf(shape) {
  return typeof shape === "string" ? [] : [shape, ...shape.children.flatMap(elementsOf)];
}

/**
 * A button, which is disabled if it has nothing to do.
 * @param {string} label
 * @param {Act | null} onpress
 * @param {Props} props
 */
export function button(label, onpress, props = {}) {
  return h("button", { key: label, type: "button", onpress, disabled: !onpress, ...props }, label);
}

/**
 * A link to another screen.
 * @param {Child} label
 * @param {Route} route
 * @param {Props} props
 */
export function link(label, route, props = {}) {
  return h("a", { href: pathOf(route), onpress: (step) => go(step, route), ...props }, label);
}

/**
 * A screen's heading, which takes the focus when the screen opens.
 * @param {Child} text
 * @param {Props} props
 */
export function heading(text, props = {}) {
  return h("h2", { tabindex: -1, ...props }, text);
}
