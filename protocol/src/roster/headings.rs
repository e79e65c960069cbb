//! The words that head a column of names.

use super::{is_no_pupil, words};

const WHOLE: [&str; 5] = ["name", "full name", "student", "pupil", "display name"];
const FIRST: [&str; 4] = ["first name", "firstname", "forename", "given name"];
const LAST: [&str; 4] = ["last name", "lastname", "surname", "family name"];
/// What may stand before any of those.
const WHOSE: [&str; 5] = ["student ", "pupil ", "child ", "legal ", "preferred "];
/// What heads one column of names such as "Doe, Jane".
const LAST_THEN_FIRST: [&str; 4] =
    ["last name first name", "last first", "name last first", "surname forename"];

/// Which `cells` of `line` head the parts of a name, in order, if it is the heading of a table.
pub(super) fn name_columns(line: &str, cells: &[String]) -> Option<Vec<usize>> {
    let find = |kind: &[&str]| cells.iter().position(|cell| is_one_of(cell, kind));
    // Alone, either may be somebody's surname.
    let bare = find(&["first"]).zip(find(&["last"]));
    let columns = match (find(&FIRST), find(&LAST), find(&WHOLE)) {
        (Some(first), Some(last), _) | (None, Some(last), Some(first)) => vec![first, last],
        _ if let Some((first, last)) = bare => vec![first, last],
        (first, last, whole) => vec![whole.or(first).or(last)?],
    };
    // "Year 7, pupils" is a title.
    let is_phrase = cells.len() == 2 && columns == [1] && line.contains(", ");
    let is_table = cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
    (is_table && !is_phrase && !is_column_heading(line) && !is_no_pupil(line)).then_some(columns)
}

/// Whether `line` heads a single column of names.
pub(super) fn is_column_heading(line: &str) -> bool {
    match line.contains(['\t', ',', ';', '|']) {
        true => line.contains(", ") && LAST_THEN_FIRST.contains(&words(line).as_str()),
        false => heads_names(line),
    }
}

/// Whether `cell` heads names, or a part of each.
pub(super) fn heads_names(cell: &str) -> bool {
    [&WHOLE[..], &FIRST, &LAST].iter().any(|kind| is_one_of(cell, kind))
}

/// Whether `cell` is one of these headings, or its plural.
fn is_one_of(cell: &str, headings: &[&str]) -> bool {
    let words = words(cell).replace(" s ", " ");
    let words = WHOSE.iter().find_map(|whose| words.strip_prefix(whose)).unwrap_or(&words);
    headings.contains(&words.strip_suffix('s').unwrap_or(words))
}
