//! Finds the names in a list: one on each line, or under the headings of a table.

use super::{is_no_pupil, refuse, words};
use crate::{InvalidValue, printable};

const WHOLE: [&str; 7] =
    ["name", "full name", "student", "student name", "pupil", "pupil name", "display name"];
const FIRST: [&str; 5] = ["first name", "firstname", "first", "forename", "given name"];
const LAST: [&str; 5] = ["last name", "lastname", "last", "surname", "family name"];
/// The heading of one column of names such as "Doe, Jane".
const LAST_THEN_FIRST: &str = "last name, first name";
const SUFFIXES: [&str; 5] = ["jr", "sr", "ii", "iii", "iv"];
/// A heading is looked for this far down, below a title. A lone word there might be a name.
const LINES_ABOVE_A_COLUMN: usize = 3;
const LINES_ABOVE_A_TABLE: usize = 8;

/// A list, taken apart.
pub(super) struct Rows {
    /// The lines above the heading.
    pub(super) title: Vec<String>,
    /// What stands in each name's place, with the number of its line.
    pub(super) names: Vec<(usize, String)>,
}

/// Which columns of a table make a name, in order.
struct Heading {
    separator: u8,
    columns: Vec<usize>,
}

/// Takes `text` apart.
pub(super) fn read(text: &str) -> Result<Rows, InvalidValue> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    let is_blank =
        |line: &str| printable(line).chars().all(|c| c.is_whitespace() || "`-=_:|,;\"".contains(c));
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.split('\n')).filter(|(_, line)| !is_blank(line)).collect();
    let title = |end: usize| lines[..end].iter().map(|(_, line)| trim(line).into()).collect();

    let mut top = lines.iter().take(LINES_ABOVE_A_TABLE + 1).enumerate();
    if let Some((at, heading)) = top.find_map(|(at, (_, line))| Some((at, Heading::of(line)?))) {
        let below = text.splitn(lines[at].0 + 1, '\n').nth(lines[at].0).unwrap_or_default();
        let names = heading.names_in(below, lines[at].0).filter(|(_, name)| !is_blank(name));
        return Ok(Rows { title: title(at), names: names.collect() });
    }
    let mut top = lines.iter().take(LINES_ABOVE_A_COLUMN + 1);
    let at = top.position(|(_, line)| is_heading(line)).unwrap_or(0);
    // Lists that were pasted together have a heading each.
    let listed = lines[at..].iter().filter(|(_, line)| !is_heading(line));
    let names = listed.map(|&(number, line)| Ok((number, name_on(number, line)?)));
    Ok(Rows { title: title(at), names: names.collect::<Result<_, InvalidValue>>()? })
}

impl Heading {
    /// What `line` is, if it heads several columns and any has names.
    fn of(line: &str) -> Option<Self> {
        b"\t;,|".iter().filter(|_| !is_heading(line) && !is_no_pupil(line)).find_map(|&separator| {
            let cells = cells(line, separator);
            let find = |kind: &[&str]| cells.iter().position(|cell| is_one_of(cell, kind));
            let columns = match (find(&FIRST), find(&LAST), find(&WHOLE)) {
                (Some(first), Some(last), _) | (None, Some(last), Some(first)) => vec![first, last],
                (first, last, whole) => vec![whole.or(first).or(last)?],
            };
            (cells.iter().filter(|cell| !cell.is_empty()).count() > 1)
                .then_some(Self { separator, columns })
        })
    }

    /// The names in the rows `below` the heading, which is on line `above`.
    fn names_in(&self, below: &str, above: usize) -> impl Iterator<Item = (usize, String)> {
        let rows = reader(below, self.separator).into_records().flatten();
        let is_heading =
            |cell: &str| [&WHOLE[..], &FIRST, &LAST].iter().any(|kind| is_one_of(cell, kind));
        rows.filter_map(move |row| {
            let parts: Vec<&str> =
                self.columns.iter().filter_map(|&column| row.get(column)).collect();
            // The reader's position is where it began to look, which may be above empty lines.
            let from = row.position()?;
            let skipped = below
                .get(from.byte() as usize..)?
                .bytes()
                .take_while(|&byte| byte == b'\n')
                .count();
            let number = above + from.line() as usize + skipped;
            (!parts.iter().all(|part| is_heading(part))).then(|| (number, parts.join(" ")))
        })
    }
}

/// The name on a line that has no heading to explain it. An email address beside it is dropped.
fn name_on(number: usize, line: &str) -> Result<String, InvalidValue> {
    let line = trim(line);
    let separator = b"\t;|"
        .iter()
        .find(|&&separator| cells(line, separator).len() > 1 && !line.starts_with('"'));
    let without_address = |cell: String| {
        let is_address = |word: &&str| {
            word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
        };
        cell.split_whitespace().filter(|word| !is_address(word)).collect::<Vec<_>>().join(" ")
    };
    let parts = cells(line, *separator.unwrap_or(&b',')).into_iter().map(without_address);
    let parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
    // "Doe, Jane" is a name, and so is "Doe, Jane, Jr.".
    let has_commas_alone = separator.is_none() && !line.contains('"');
    match &parts[..] {
        [] => Err(refuse(number, line, "has an email address and no name")),
        [name] => Ok(name.clone()),
        [_, first] if has_commas_alone && !first.contains(|c: char| c.is_numeric()) => {
            Ok(parts.join(", "))
        }
        [_, rest @ ..]
            if has_commas_alone
                && rest.len() == 2
                && rest.iter().any(|part| SUFFIXES.contains(&words(part).as_str())) =>
        {
            Ok(parts.join(", "))
        }
        _ => Err(InvalidValue::new(format!(
            "line {number} looks like a row of a table, or several names; paste just the names, one a line, or a table with its headings"
        ))),
    }
}

/// Whether `line` heads a single column of names.
fn is_heading(line: &str) -> bool {
    let line = trim(line).trim_matches('"');
    line.eq_ignore_ascii_case(LAST_THEN_FIRST)
        || !line.contains(['\t', ',', ';', '|'])
            && [&WHOLE[..], &FIRST[..2], &LAST[..2], &["forename", "surname"]]
                .iter()
                .any(|kind| is_one_of(line, kind))
}

/// Whether `cell` is one of these headings, or its plural.
fn is_one_of(cell: &str, headings: &[&str]) -> bool {
    let words = words(cell).replace(" s ", " ");
    headings.contains(&words.strip_suffix('s').unwrap_or(&words))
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
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}
