// Where the page is served from, which behind a proxy may be a sub-path.

/** Empty, or such as `/nim`. The bundled script is served from the top of it. */
export const SUB_PATH = new URL(".", import.meta.url).pathname.slice(0, -1);

/** The address in the bar, without the sub-path. Someone on the server's own network may have come without it. */
export function ownAddress() {
  const isUnder = `${location.pathname}/`.toLowerCase().startsWith(`${SUB_PATH.toLowerCase()}/`);
  return (location.pathname.slice(isUnder ? SUB_PATH.length : 0) || "/") + location.search;
}
