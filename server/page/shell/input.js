// Turns clicks, taps, keys and swipes into happenings.

/** @import { Special } from "../core/nodes.js" */
/** @import { Act, Happening } from "../core/state.js" */

import { propsOf } from "./render.js";

/** Two presses this close may be one double tap, if they come quickly. */
const DOUBLE_PIXELS = 40;
const SWIPE_PIXELS = 40;

/**
 * Listens to the whole document.
 * @param {() => Record<string, Act>} screenKeys What each key does just now.
 * @param {(happening: Happening) => void} report
 */
export function listenToInput(screenKeys, report) {
  let latest = { key: "none", x: 0, y: 0 };
  let again = false;
  let byTouch = false;
  let touchedAt = { x: 0, y: 0 };

  /** @param {string} key Empty for a click. */
  const note = (key, x = 0, y = 0) => {
    // An arrow only looks or marks, so it may come as fast as it likes.
    again = key === latest.key && !key.startsWith("Arrow") && Math.hypot(x - latest.x, y - latest.y) < DOUBLE_PIXELS;
    latest = { key, x, y };
  };
  /**
   * @param {Event} event
   * @param {Act | null | undefined} act
   */
  const press = (event, act) => {
    if (!act) return;
    event.preventDefault();
    report({ press: act, again, byTouch });
    again = false;
  };
  /**
   * @param {Act | null | undefined} act
   * @param {string} value
   */
  const tell = (act, value) => act && report({ act, value });

  addEventListener("pointerdown", (event) => (byTouch = event.pointerType !== "mouse"));
  addEventListener("click", (event) => {
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (event.detail > 0) note("", event.clientX, event.clientY);
    if (!(opensElsewhere && event.target instanceof Element && event.target.closest("a")))
      press(event, handlerFor(event, "onpress"));
  });
  addEventListener("submit", (event) => press(event, handlerFor(event, "onsubmit")));
  addEventListener("keydown", (event) => {
    note(event.key);
    const isHeldEnter = event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement);
    if (isHeldEnter) return event.preventDefault();
    if (event.altKey || event.ctrlKey || event.metaKey || !(event.target instanceof Element)) return;
    const keepsKey =
      event.key === "Enter"
        ? "input, select, a, summary, button:not(.piece, .bundles)"
        : "input, select, [role=log], .panel [tabindex]";
    if (!event.target.matches(keepsKey)) press(event, screenKeys()[event.key]);
  });
  for (const name of /** @type {const} */ (["input", "change"])) {
    addEventListener(name, (event) => tell(handlerFor(event, `on${name}`), Reflect.get(event.target ?? {}, "value")));
  }
  for (const name of /** @type {const} */ (["pointerover", "pointermove"])) {
    addEventListener(name, (event) => event.pointerType === "mouse" && tell(handlerFor(event, "onpoint"), ""));
  }
  document.addEventListener(
    "pointerleave",
    (event) => event.target instanceof Element && tell(propsOf(event.target).onleave, ""),
    true,
  );
  addEventListener(
    "touchstart",
    ({ changedTouches: [touch] }) => (touchedAt = { x: touch.clientX, y: touch.clientY }),
    { passive: true },
  );
  addEventListener("touchend", (event) => {
    const [touch] = event.changedTouches;
    const [across, down] = [touch.clientX - touchedAt.x, touch.clientY - touchedAt.y];
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down)))
      tell(handlerFor(event, "onswipe"), across < 0 ? "left" : "right");
  });
}

/**
 * The handler of the nearest element that has one.
 * @param {Event} event
 * @param {Extract<keyof Special, `on${string}`>} name
 */
function handlerFor(event, name) {
  return event
    .composedPath()
    .map((target) => (target instanceof Element ? propsOf(target)[name] : null))
    .find(Boolean);
}
