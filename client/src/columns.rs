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
    let mut cells = vec![headings.map(String::from)];
    cells.extend(rows.map(|row| row.map(|cell| printable(&cell))));
    let widths: [usize; N] = std::array::from_fn(|column| {
        cells.iter().map(|row| row[column].width()).max().unwrap_or(0).min(WIDEST_COLUMN)
    });
    let line = |row: &[String; N]| {
        let padded = row.iter().zip(widths).map(|(cell, width)| {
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
