//! Finds the names in a list: one on each line, or under the headings of a table.

use super::headings::{self, is_column_heading};
use super::{MAX_PUPILS, refuse, too_many_or_few, words};
use crate::{InvalidValue, printable};

const SEPARATORS: [u8; 4] = *b"\t;|,";
const SUFFIXES: [&str; 5] = ["jr", "sr", "ii", "iii", "iv"];
/// A heading is looked for this far down, below a title. A lone word there might be a name.
const LINES_ABOVE_A_COLUMN: usize = 3;
const LINES_ABOVE_A_TABLE: usize = 8;
/// Far more than a full class has, with its headings and any notes of several lines.
const MOST_LINES: usize = 5 * MAX_PUPILS;

/// A list, taken apart.
#[derive(Default)]
pub(super) struct Rows {
    /// What stands in each name's place, with the number of its line.
    pub(super) names: Vec<(usize, String)>,
    /// The lines above the heading.
    pub(super) title: Vec<String>,
    /// The rows of a table that have no name.
    pub(super) nameless: Vec<String>,
    /// The lines that were taken for one name, and might be several.
    pub(super) doubtful: Vec<String>,
}

/// Takes `text` apart.
pub(super) fn read(text: &str) -> Result<Rows, InvalidValue> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.split('\n')).filter(|(_, line)| !is_blank(line)).collect();
    if lines.len() > MOST_LINES {
        return Err(too_many_or_few(lines.len()));
    }
    let below = |title: &[(usize, &str)]| Rows {
        title: title.iter().map(|(_, line)| trim(line).into()).collect(),
        ..Rows::default()
    };
    for (at, &(number, line)) in lines.iter().enumerate().take(LINES_ABOVE_A_TABLE + 1) {
        let columns =
            |separator| Some((separator, headings::name_columns(line, &cells(line, separator))?));
        if let Some((separator, columns)) = SEPARATORS.into_iter().find_map(columns) {
            let table = text.splitn(number + 1, '\n').nth(number).unwrap_or_default();
            return below(&lines[..at]).with_table(table, number, separator, &columns);
        }
    }
    let mut top = lines.iter().take(LINES_ABOVE_A_COLUMN + 1);
    let (title, listed) =
        lines.split_at(top.position(|(_, line)| is_column_heading(trim(line))).unwrap_or(0));
    // Lists that were pasted together have a heading each.
    let listed: Vec<_> =
        listed.iter().copied().filter(|(_, line)| !is_column_heading(trim(line))).collect();
    below(title).with_lines(&listed)
}

impl Rows {
    /// Adds the names in these `columns` of a `table`, whose heading was on line `above`.
    fn with_table(
        mut self,
        table: &str,
        above: usize,
        separator: u8,
        columns: &[usize],
    ) -> Result<Self, InvalidValue> {
        let has_stray_quote = table.matches('"').count() % 2 == 1;
        for row in reader(table, separator).into_records().flatten() {
            let Some(from) = row.position() else { continue };
            // The reader's position is where it began to look, which may be above empty lines.
            let skipped =
                table.bytes().skip(from.byte() as usize).take_while(|&byte| byte == b'\n');
            let number = above + from.line() as usize + skipped.count();
            let parts: Vec<&str> = columns.iter().filter_map(|&column| row.get(column)).collect();
            let (name, whole) = (parts.join(" "), Vec::from_iter(&row).join(" "));
            if has_stray_quote && whole.contains('\n') {
                return Err(refuse(
                    number,
                    &whole,
                    "opens a quotation mark that may never be closed",
                ));
            } else if is_blank(&name) {
                self.nameless.extend((!is_blank(&whole)).then_some(whole));
            } else if !parts.iter().all(|part| headings::heads_names(part)) {
                self.names.push((number, name));
            }
        }
        Ok(self)
    }

    /// Adds the name on each of some `lines` that no heading explains. An email address beside it is dropped.
    fn with_lines(mut self, lines: &[(usize, &str)]) -> Result<Self, InvalidValue> {
        let with_commas = lines.iter().filter(|(_, line)| trim(line).matches(',').count() > 1);
        let commas_are_rare = 2 * with_commas.count() <= lines.len();
        for &(number, line) in lines {
            let line = trim(line);
            let (has_columns, parts) = parts_of(line);
            let is_suffix = |part: &String| SUFFIXES.contains(&words(part).as_str());
            // "Doe, Jane" is a name, and so is "Doe, Jane, Jr.".
            let may_be_one = !has_columns
                && !parts.iter().skip(1).any(|part| part.starts_with(char::is_numeric));
            match parts.len() {
                0 => return Err(refuse(number, line, "has an email address and no name")),
                1 => {}
                2 if may_be_one => {}
                3 if may_be_one && parts.iter().any(is_suffix) => {}
                3 if may_be_one && commas_are_rare => self.doubtful.push(line.into()),
                _ => {
                    return Err(InvalidValue::new(format!(
                        "line {number} looks like a row of a table, or several names; paste just the names, one a line, or a table with its headings"
                    )));
                }
            }
            self.names.push((number, parts.join(", ")));
        }
        Ok(self)
    }
}

/// Whether `line` is plainly in columns; and its parts, without any that are empty or an email address.
fn parts_of(line: &str) -> (bool, Vec<String>) {
    let is_one_quoted_cell = line.len() > 1
        && line.starts_with('"')
        && line.ends_with('"')
        && !line[1..line.len() - 1].replace("\"\"", "").contains('"');
    let separator = SEPARATORS
        .into_iter()
        .find(|&separator| line.contains(char::from(separator)))
        .unwrap_or(b',');
    // A nickname may be in quotation marks too.
    let has_quoted_cells =
        [format!("\"{}", char::from(separator)), format!("{}\"", char::from(separator))]
            .iter()
            .any(|edge| line.contains(edge));
    let parts = match is_one_quoted_cell || has_quoted_cells {
        true => cells(line, separator),
        false => line.split(char::from(separator)).map(String::from).collect(),
    };
    let is_address = |word: &&str| {
        word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
    };
    let tidy = |part: &String| {
        part.split_whitespace().filter(|word| !is_address(word)).collect::<Vec<_>>().join(" ")
    };
    (
        separator != b',' || has_quoted_cells,
        parts.iter().map(tidy).filter(|part| !part.is_empty()).collect(),
    )
}

fn is_blank(line: &str) -> bool {
    printable(line).chars().all(|c| c.is_whitespace() || "`-=_:|,;\"".contains(c))
}

/// A line without the empty columns that a spreadsheet puts around one.
fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || ",;|".contains(c))
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let row = reader(line, separator).into_records().flatten().next().unwrap_or_default();
    row.iter().map(String::from).collect()
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    builder.from_reader(text.as_bytes())
}
