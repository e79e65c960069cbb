//! Rows in aligned columns, whatever the script.

use nim_protocol::printable;
use unicode_width::UnicodeWidthStr;

use crate::draw::{HEADING, paint};

/// A cell wider than this pushes its own row out, instead of widening every row.
const WIDEST_COLUMN: usize = 48;

/// The headings and then each row as a line, made printable.
pub(crate) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    align([headings.map(String::from)].into_iter().chain(rows).map(Vec::from).collect())
}

/// The same, for rows of one length, of which the first holds the headings.
pub(crate) fn align(mut cells: Vec<Vec<String>>) -> Vec<String> {
    cells.iter_mut().flatten().for_each(|cell| *cell = printable(cell));
    let width = |column: usize| cells.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..cells[0].len()).map(|it| width(it).min(WIDEST_COLUMN)).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(cell, width)| {
            format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())))
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_string()
    };
    let mut lines: Vec<String> = cells.iter().map(line).collect();
    lines[0] = paint(HEADING, &lines[0]);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_keep_the_columns_straight() {
        let rows = [["李小龙", "1"], ["Ana\x1b", "2"]].map(|row| row.map(String::from));
        assert_eq!(table(["Name", "Wins"], rows.into_iter())[1..], ["李小龙  1", "Ana     2"]);
    }
}
