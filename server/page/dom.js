// Finding and making elements. Text only ever enters the page as text.

/**
 * The element with this id, which must be of this kind.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/**
 * The element with this id.
 * @param {string} id
 */
export function get(id) {
  return find(id, HTMLElement);
}

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Calls `handler` with the value of the button that submitted a form.
 * @param {string} id
 * @param {(choice: string) => void} handler
 */
export function onSubmit(id, handler) {
  find(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    handler(event.submitter instanceof HTMLButtonElement ? event.submitter.value : "");
  });
}

/**
 * Calls `handler` when a button is pressed.
 * @param {string} id
 * @param {() => void} handler
 */
export function onPress(id, handler) {
  get(id).addEventListener("click", handler);
}
