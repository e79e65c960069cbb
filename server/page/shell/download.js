// Handing a file to the browser.

/** Some browsers read the file only after asking where to put it. */
const KEPT_MILLIS = 60000;

/**
 * Saves `text` as a CSV file.
 * @param {string} name
 * @param {string} text
 */
export function downloadCsv(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLIS);
}
