// Serde's spelling of an enum, in a form that the type checker can follow.

/**
 * @template M
 * @typedef {M extends string ? {kind: M, body: undefined} : {[K in keyof M]: {kind: K, body: M[K]}}[keyof M]} Opened
 */

/**
 * The fields of one kind of message.
 * @template M
 * @template {string} K
 * @typedef {M extends Record<K, infer B> ? B : never} Body
 */

/**
 * The kind of a message, and its fields.
 * @template {string | object} M
 * @param {M} message
 * @returns {Opened<M>}
 */
export function opened(message) {
  const [kind, body] = typeof message === "string" ? [message] : Object.entries(message)[0];
  return /** @type {Opened<M>} */ ({ kind, body });
}
