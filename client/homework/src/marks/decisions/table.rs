//! A CSV that someone else edits. It knows where each cell lies, which the `csv` crate does not
//! tell, so that cells and rows can be added with every other byte left as it is.

use std::ops::Range;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// Lines of a title that may stand above the headings.
const MOST_ABOVE: usize = 50;

/// A file's text, its headings, and the rows below them.
pub(super) struct Table {
    text: String,
    pub(super) separator: char,
    pub(super) headings: Record,
    pub(super) rows: Vec<Record>,
}

/// One row.
pub(super) struct Record {
    /// Its number in a spreadsheet.
    pub(super) number: usize,
    cells: Vec<(Range<usize>, String)>,
}

/// Text to put in the place of some of a table's.
pub(super) type Edit = (Range<usize>, String);

impl Record {
    /// The text in a column, without spaces around it.
    pub(super) fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|at| self.cells.get(at)).map_or("", |(_, text)| text.trim())
    }

    /// How many cells it has, even empty ones.
    pub(super) fn width(&self) -> usize {
        self.cells.len()
    }

    /// The first column that holds `heading`, in any case.
    pub(super) fn column(&self, heading: &str) -> Option<usize> {
        (0..self.width()).find(|&at| self.cell(Some(at)).eq_ignore_ascii_case(heading))
    }

    /// Whether anything is written from this column on.
    pub(super) fn has_text_from(&self, column: usize) -> bool {
        (column..self.width()).any(|at| !self.cell(Some(at)).is_empty())
    }
}

impl Table {
    /// Finds the row that has all of the `required` headings, or says in a clause what is wrong.
    pub(super) fn parse(text: String, required: &[&str]) -> Result<Self, String> {
        let is_headings = |row: &Record| required.iter().all(|name| row.column(name).is_some());
        let found = SEPARATORS.into_iter().find_map(|separator| {
            let mut rest = records(&text, separator);
            let headings = rest.by_ref().take(MOST_ABOVE).flatten().find(is_headings)?;
            Some((separator, headings, rest.collect::<Result<Vec<_>, _>>()))
        });
        let (separator, headings, rows) =
            found.ok_or_else(|| format!("no row has the headings {}", required.join(", ")))?;
        let mut rows = rows?;
        rows.retain(|row| row.has_text_from(0));
        Ok(Self { text, separator, headings, rows })
    }

    /// Puts `text` in a cell of `row`, which grows if it is too short.
    pub(super) fn set(&self, row: &Record, column: usize, text: &str) -> Edit {
        if let Some((place, _)) = row.cells.get(column) {
            return (place.clone(), self.quoted(text));
        }
        let end = row.cells.last().map_or(0, |(place, _)| place.end);
        (end..end, self.separator.to_string().repeat(column + 1 - row.width()) + &self.quoted(text))
    }

    /// The whole text after `edits`, which are in order, and with `added` below it.
    pub(super) fn with(&self, edits: &[Edit], added: &[Vec<String>]) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for (place, new) in edits {
            text.extend([&self.text[done..place.start], new]);
            done = place.end;
        }
        text += &self.text[done..];
        let below = &self.text[self.headings.cells.last().map_or(0, |(place, _)| place.end)..];
        let line_end = line_end(below).unwrap_or("\r\n");
        for row in added {
            if !text.ends_with(['\r', '\n']) {
                text += line_end;
            }
            let cells: Vec<String> = row.iter().map(|cell| self.quoted(cell)).collect();
            text += &(cells.join(&self.separator.to_string()) + line_end);
        }
        text
    }

    fn quoted(&self, cell: &str) -> String {
        match cell.contains([self.separator, '"', '\r', '\n']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.into(),
        }
    }
}

fn line_end(rest: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end))
}

fn records(text: &str, separator: char) -> impl Iterator<Item = Result<Record, String>> {
    let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
    (1..).map_while(move |number| {
        let mut cells = Vec::new();
        while at < text.len() || !cells.is_empty() {
            let Some((length, cell)) = first_cell(&text[at..], separator) else {
                at = text.len();
                return Some(Err(format!("row {number} opens a quote that is never closed")));
            };
            cells.push((at..at + length, cell));
            at += length;
            if !text[at..].starts_with(separator) {
                at += line_end(&text[at..]).map_or(0, str::len);
                return Some(Ok(Record { number, cells }));
            }
            at += 1;
        }
        None
    })
}

/// The length and the text of the cell that `rest` opens with, unless its quote stays open.
fn first_cell(rest: &str, separator: char) -> Option<(usize, String)> {
    let end_from =
        |at: usize| rest[at..].find([separator, '\r', '\n']).map_or(rest.len(), |it| at + it);
    let Some(inside) = rest.trim_start_matches(' ').strip_prefix('"') else {
        return Some((end_from(0), rest[..end_from(0)].into()));
    };
    let mut close = inside.find('"')?;
    while inside[close..].starts_with("\"\"") {
        close += 2 + inside[close + 2..].find('"')?;
    }
    let after = rest.len() - inside.len() + close + 1;
    let end = end_from(after);
    match rest[after..end].trim() {
        "" => Some((end, inside[..close].replace("\"\"", "\""))),
        // A stray quote would otherwise swallow each row up to the next one.
        _ if inside[..close].contains(['\r', '\n']) => None,
        _ => Some((end, rest[..end].into())),
    }
}
