// All that the browser keeps: its own secret for each server, and that of whoever has signed in there.

/** @type {Map<string, string>} Where storage is switched off, a secret lasts as long as the page. */
const secretsInUse = new Map();

/**
 * The secret to use with a server, which is `offered` if there was none.
 * @param {string} server
 * @param {string} offered
 */
export function secretFor(server, offered) {
  const [signedIn, own] = keysFor(server);
  if (!recall(signedIn) && !recall(own)) keepSecret(own, offered);
  return recall(signedIn) ?? recall(own) ?? offered;
}

/**
 * Uses `secret` from now on, in place of any earlier sign-in.
 * @param {string} server
 * @param {string} secret
 */
export function keepSignIn(server, secret) {
  keepSecret(keysFor(server)[0], secret);
}

/**
 * Forgets `secret`.
 * @param {string} server
 * @param {string} secret
 */
export function forgetSecret(server, secret) {
  for (const key of keysFor(server)) if (recall(key) === secret) keepSecret(key, null);
}

/**
 * Whether `secret` came by signing in.
 * @param {string} server
 * @param {string} secret
 */
export function isSignIn(server, secret) {
  return recall(keysFor(server)[0]) === secret;
}

/** @param {string} server */
function keysFor(server) {
  return [`nim.signed-in.${server}`, `nim.secret.${server}`];
}

/** @param {string} key */
function recall(key) {
  try {
    return secretsInUse.get(key) ?? /^[0-9a-f]{32}$/.exec(localStorage.getItem(key) ?? "")?.[0];
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {string | null} secret
 */
function keepSecret(key, secret) {
  secretsInUse.delete(key);
  try {
    if (secret) localStorage.setItem(key, secret);
    else localStorage.removeItem(key);
  } catch {
    if (secret) secretsInUse.set(key, secret);
  }
}
