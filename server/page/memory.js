// What the browser keeps. Where storage is switched off, it lasts as long as the page.

/** @param {() => Storage} storage */
function shelf(storage) {
  /** @type {Map<string, string | null>} */
  const spare = new Map();
  return {
    /** @param {string} key */
    get(key) {
      try {
        return storage().getItem(`nim.${key}`) ?? spare.get(key) ?? null;
      } catch {
        return spare.get(key) ?? null;
      }
    },
    /**
     * @param {string} key
     * @param {string | null} value
     */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(`nim.${key}`);
        else storage().setItem(`nim.${key}`, value);
        spare.delete(key);
      } catch {
        spare.set(key, value);
      }
    },
  };
}

/** Kept for this browser: its name and its secrets. */
export const forBrowser = shelf(() => localStorage);

/** Kept for this tab: its seat, so that two tabs can play each other. */
export const forTab = shelf(() => sessionStorage);
