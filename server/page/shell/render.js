// Makes the document match a view, changing as little as it can. A view is compared with the last one and not
// with the document, whose text a browser's translation may have replaced.

/** @import { Child, Props, Shape } from "../core/nodes.js" */

import { h, unmarked } from "../core/nodes.js";
import { SUB_PATH } from "./site.js";

/** @type {WeakMap<Node, Props>} */
const drawnWith = new WeakMap();
/** @type {WeakMap<Node, {shapes: (Shape | string)[], nodes: ChildNode[]}>} */
const drawnInside = new WeakMap();
/** @type {Element[]} */
const toReveal = [];
/** @type {Element[]} */
const toMeasure = [];

/** A board's pieces are sized from its own box, which CSS can do only from Safari 16. */
const boardSizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries)
    setVariables(target, { width: contentRect.width, height: contentRect.height });
});

/**
 * Draws `body` inside `root`. If the focused element goes, the nearest that can take the focus has it.
 * @param {HTMLElement} root
 * @param {Child} body
 */
export function render(root, body) {
  const focused = document.activeElement;
  const around = focused?.parentElement?.closest("[tabindex]");
  patchChildren(root, h("div", null, body).children);
  toMeasure.splice(0).forEach(measureBoard);
  for (const element of toReveal.splice(0)) {
    const list = element.parentElement;
    if (list && element instanceof HTMLElement)
      list.scrollTop = element.offsetTop + element.offsetHeight / 2 - list.clientHeight / 2;
  }
  if (focused && (!focused.isConnected || focused.matches(":disabled"))) {
    const heir = around?.isConnected ? around : document.querySelector("main h2");
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }
}

/**
 * The properties that `element` was last drawn with.
 * @param {Element} element
 */
export function propsOf(element) {
  return drawnWith.get(element) ?? {};
}

/**
 * Focuses what `selector` finds, unless something is being typed.
 * @param {string} selector
 */
export function moveFocus(selector) {
  const target = document.querySelector(selector);
  if (!(target instanceof HTMLElement) || document.activeElement?.matches("input[type=text]")) return;
  target.focus({ preventScroll: true });
  if (target instanceof HTMLInputElement) target.select();
}

/**
 * Says whether anything inside has changed.
 * @param {Element} parent
 * @param {(Shape | string)[]} shapes
 * @returns {boolean}
 */
function patchChildren(parent, shapes) {
  const old = drawnInside.get(parent) ?? { shapes: [], nodes: [] };
  const isAsBefore = shapes.length === old.shapes.length && shapes.every((shape, at) => isAlike(old.shapes[at], shape));
  if (!isAsBefore) {
    layChildren(parent, shapes, old.nodes);
    return true;
  }
  const changed = old.nodes.filter((node, at) => {
    const shape = shapes[at];
    return typeof shape !== "string" && patchElement(/** @type {Element} */ (node), shape);
  });
  // A translation may have put a copy in an element's place.
  if (changed.some((node) => !parent.contains(node))) layChildren(parent, shapes, old.nodes);
  return changed.length > 0;
}

/**
 * Leaves just `shapes` in `parent`. Translated text goes whole, since its words may have moved from node to node.
 * @param {Element} parent
 * @param {(Shape | string)[]} shapes
 * @param {ChildNode[]} earlier
 */
function layChildren(parent, shapes, earlier) {
  const spare = [...earlier];
  const nodes = shapes.map((shape) => {
    const index = spare.findIndex((node) => isReusable(node, shape));
    return index < 0 ? createNode(parent, shape) : spare.splice(index, 1)[0];
  });
  drawnInside.set(parent, { shapes, nodes });
  // First, so that what stays need not be moved, which would cost it the focus.
  for (const node of [...parent.childNodes].filter((child) => !nodes.includes(child))) {
    if (node instanceof Element) node.querySelectorAll(".board").forEach((board) => boardSizes.unobserve(board));
    node.remove();
  }
  nodes.forEach((node, index) => {
    const shape = shapes[index];
    if (typeof shape !== "string") patchElement(/** @type {Element} */ (node), shape);
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/**
 * Whether two shapes are the same text, or the same element whatever is in it.
 * @param {Shape | string} a
 * @param {Shape | string} b
 */
function isAlike(a, b) {
  if (typeof a === "string" || typeof b === "string") return a === b;
  return a.tag === b.tag && a.props.key === b.props.key && a.props.id === b.props.id;
}

/**
 * @param {Node} node
 * @param {Shape | string} shape
 */
function isReusable(node, shape) {
  if (!(node instanceof Element)) return node.isConnected && node.nodeValue === shape;
  return isAlike({ tag: node.localName, props: propsOf(node), children: [] }, shape);
}

/**
 * @param {Element} parent
 * @param {Shape | string} shape
 */
function createNode(parent, shape) {
  if (typeof shape === "string") return document.createTextNode(shape);
  return document.createElementNS(shape.tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, shape.tag);
}

/**
 * Says whether anything inside has changed.
 * @param {Element} element
 * @param {Shape} shape
 */
function patchElement(element, { props, children }) {
  const before = propsOf(element);
  drawnWith.set(element, props);
  const hasChanged = patchChildren(element, children);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "value" || name === "checked") {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? "");
    } else if (value === before[name] || name === "key" || name.startsWith("on")) {
      continue;
    } else if (name === "vars") {
      for (const stale of Object.keys(before.vars ?? {}))
        if (!(stale in (props.vars ?? {})) && element instanceof HTMLElement)
          element.style.removeProperty(`--${stale}`);
      setVariables(element, props.vars ?? {});
    } else if (name === "reveal") {
      if (value) toReveal.push(element);
    } else if (value === false || value === null || value === undefined) {
      element.removeAttribute(name);
    } else if (name === "href" || name === "src") {
      element.setAttribute(name, SUB_PATH + value);
    } else {
      element.setAttribute(name, value === true ? "" : unmarked(String(value)));
    }
  }
  if (props.class !== before.class && element.classList.contains("board")) toMeasure.push(element);
  return hasChanged;
}

/**
 * Sizes a board at once, so that its pieces are where they will stay before any press or flight, and then watches it.
 * @param {Element} board
 */
function measureBoard(board) {
  boardSizes.observe(board);
  if (!(board instanceof HTMLElement) || !board.isConnected) return;
  const { width, height } = board.getBoundingClientRect();
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(board);
  const scrollbar = board.offsetWidth - board.clientWidth;
  setVariables(board, {
    width: width - scrollbar - parseFloat(paddingLeft) - parseFloat(paddingRight),
    height: height - parseFloat(paddingTop) - parseFloat(paddingBottom),
  });
}

/**
 * @param {Element} element
 * @param {Record<string, number>} variables
 */
function setVariables(element, variables) {
  if (!(element instanceof HTMLElement)) return;
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
}
