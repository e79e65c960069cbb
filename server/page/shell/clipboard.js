// Handing a link to another app.

/**
 * Copies the text of the element that `selector` finds, and says whether that worked. It stays selected.
 * @param {string} selector
 */
export async function copyText(selector) {
  const element = document.querySelector(selector);
  if (!element) return false;
  getSelection()?.selectAllChildren(element);
  // The newer clipboard interface is withheld from a page on plain HTTP, as a LAN's is.
  return document.execCommand("copy");
}

/**
 * Opens the device's share sheet.
 * @param {string} url
 */
export function shareLink(url) {
  // Closing the sheet counts as an error.
  navigator.share({ title: "Play Nim with me", url }).catch(() => {});
}
