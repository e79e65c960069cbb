// The text of a file for a spreadsheet.

/**
 * A user's text as one field.
 * @param {string} text
 */
export function csvCell(text) {
  return `"${text.replace(/"/g, '""')}"`;
}

/**
 * A whole file. The mark at its start has Excel read the names as UTF-8.
 * @param {string} header
 * @param {(string | number | boolean)[][]} rows
 */
export function csvText(header, rows) {
  return [`\ufeff${header}`, ...rows.map((row) => row.join(",")), ""].join("\r\n");
}
