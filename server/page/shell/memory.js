// The one thing that the browser keeps: its secret for each server.

/** @type {Map<string, string>} Where storage is switched off, a secret lasts as long as the page. */
const secretsInUse = new Map();

/**
 * The secret for a server, which is `offered` if there was none.
 * @param {string} server
 * @param {string} offered
 */
export function secretFor(server, offered) {
  const key = `nim.secret.${server}`;
  let secret = secretsInUse.get(key) ?? offered;
  try {
    const kept = localStorage.getItem(key) ?? "";
    if (/^[0-9a-f]{32}$/.test(kept)) secret = kept;
    else localStorage.setItem(key, secret);
  } catch {
    // The map will have to do.
  }
  secretsInUse.set(key, secret);
  return secret;
}
