//! A list of pupils as a teacher pastes or saves it, or as a school's system exports it.

mod headings;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::{InvalidValue, MAX_NAME_CHARS, clean_name, printable};

/// The most pupils in a class.
pub const MAX_PUPILS: usize = 200;

/// What gradebooks put among the names.
const NO_PUPILS: [&str; 7] =
    ["points possible", "student test", "test student", "date", "points", "class average", "total"];
const MOST_QUOTED: usize = 50;
/// How many lines a note quotes for each thing that it reports.
const MOST_NOTED: usize = 5;
const SHORTEST_WORD: usize = 3;

/// What a list holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Roster {
    /// The names.
    pub names: Vec<String>,
    /// Sentences that quote what was left out though it might be a name, and what was shortened.
    pub note: Option<String>,
}

/// The names in `text`, or what is wrong with it. It has a name on each line, or is a table with a
/// heading above its names.
pub fn read_roster(text: &str) -> Result<Roster, InvalidValue> {
    let rows::Rows { names, title, nameless, doubtful } = rows::read(text)?;
    let (others, listed): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|(_, name)| is_no_pupil(name));
    if !(1..=MAX_PUPILS).contains(&listed.len()) {
        return Err(too_many_or_few(listed.len()));
    }

    let (mut names, mut shortened, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    for (number, whole) in listed {
        let refuse = |why: &str| refuse(number, &whole, why);
        if whole.contains('\u{fffd}') {
            return Err(refuse("has a letter that cannot be read; save the list as UTF-8"));
        }
        let tidy = printable(&whole).split_whitespace().collect::<Vec<_>>().join(" ");
        let mut name =
            clean_name(&shorten(&tidy)).map_err(|why| refuse(&format!("is no name: {why}")))?;
        if let Some(first) = seen.insert(tidy.to_lowercase(), number) {
            return Err(refuse(&format!(
                "repeats line {first}; add an initial to tell them apart"
            )));
        } else if name != tidy {
            if names.contains(&name) {
                let line = format!(" {number}");
                name = name
                    .chars()
                    .take(MAX_NAME_CHARS - line.len())
                    .collect::<String>()
                    .trim_end()
                    .to_string()
                    + &line;
            }
            shortened.push(format!("{} to {name}", quote(&tidy)));
        }
        names.push(name);
    }
    let notes = [
        note(
            "Left out, as a title above the heading",
            title.iter().map(|line| quote(line)).collect(),
        ),
        note("Left out, as no pupil", others.iter().map(|(_, name)| quote(name)).collect()),
        note("Left out, as a row with no name", nameless.iter().map(|row| quote(row)).collect()),
        note("Taken as one name", doubtful.iter().map(|line| quote(line)).collect()),
        note(
            &format!("Shortened, since a name has at most {MAX_NAME_CHARS} characters"),
            shortened,
        ),
    ];
    Ok(Roster { names, note: notes.into_iter().flatten().reduce(|all, next| all + " " + &next) })
}

fn too_many_or_few(count: usize) -> InvalidValue {
    InvalidValue::new(format!("it has {count} names, and a class has 1 to {MAX_PUPILS}"))
}

fn is_no_pupil(name: &str) -> bool {
    NO_PUPILS.contains(&words(name).as_str())
}

/// `name` without as many of its words as it must lose to fit, down to three. The first of each
/// side of a comma stays, and without a comma so does the last.
fn drop_words(name: &str) -> String {
    let mut sides: Vec<Vec<&str>> =
        name.splitn(2, ", ").map(|side| side.split(' ').collect()).collect();
    let kept_at_end = usize::from(sides.len() == 1);
    loop {
        let name = sides.iter().map(|side| side.join(" ")).collect::<Vec<_>>().join(", ");
        let fits = name.chars().count() <= MAX_NAME_CHARS
            || sides.iter().map(Vec::len).sum::<usize>() <= 3;
        let Some(longer) = sides.iter_mut().rev().max_by_key(|side| side.len()).filter(|_| !fits)
        else {
            return name;
        };
        // A name of very many words loses most of them at once.
        longer.truncate(MAX_NAME_CHARS);
        longer.remove(longer.len() - 1 - kept_at_end);
    }
}

/// `name`, with fewer words and then shorter ones until it fits.
fn shorten(name: &str) -> String {
    let name = drop_words(name);
    let mut words: Vec<Vec<char>> = name.split(' ').map(|word| word.chars().collect()).collect();
    let mut excess = name.chars().count().saturating_sub(MAX_NAME_CHARS);
    // Each round cuts another word, and a name is cut off anyway after so many.
    for _ in 0..MAX_NAME_CHARS {
        let longest = words.iter_mut().max_by_key(|word| word.len());
        let Some(word) = longest.filter(|word| excess > 0 && word.len() > SHORTEST_WORD + 2) else {
            break;
        };
        let (before, comma) = (word.len(), word.pop_if(|last| *last == ','));
        word.truncate(word.len().saturating_sub(excess + 1).max(SHORTEST_WORD));
        word.extend(['.'].into_iter().chain(comma));
        excess = excess.saturating_sub(before - word.len());
    }
    words.join(&' ').into_iter().take(MAX_NAME_CHARS).collect()
}

fn note(what: &str, mut lines: Vec<String>) -> Option<String> {
    if lines.len() > MOST_NOTED {
        let more = lines.split_off(MOST_NOTED).len();
        lines.push(format!("and {more} more"));
    }
    (!lines.is_empty()).then(|| format!("{what}: {}.", lines.join("; ").trim_end_matches('.')))
}

fn refuse(number: usize, line: &str, why: &str) -> InvalidValue {
    InvalidValue::new(format!("line {number} ({}) {why}", quote(line)))
}

fn quote(line: &str) -> String {
    printable(line).trim().chars().take(MOST_QUOTED).collect()
}

/// The words of `text` in lower case, with one space between them and no punctuation.
fn words(text: &str) -> String {
    let text = text.to_lowercase();
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
