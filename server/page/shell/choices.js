// Choices that belong to the browser and to no player. Where storage is switched off, they last as long as a screen.

/**
 * Keeps a choice, or forgets it if `value` is empty.
 * @param {string} name
 * @param {string} value
 */
export function keepChoice(name, value) {
  try {
    if (value) localStorage.setItem(`nim.choice.${name}`, value);
    else localStorage.removeItem(`nim.choice.${name}`);
  } catch {
    // The screen has it still.
  }
}

/**
 * The choice that was kept, or nothing.
 * @param {string} name
 */
export function recallChoice(name) {
  try {
    return localStorage.getItem(`nim.choice.${name}`) ?? "";
  } catch {
    return "";
  }
}
