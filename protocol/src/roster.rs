//! A list of pupils as a teacher pastes or saves it.

use std::collections::HashMap;

use crate::{InvalidValue, clean_name, printable};

/// The most pupils in a class.
pub const MAX_PUPILS: usize = 200;

const HEADERS: [&str; 11] = [
    "name",
    "names",
    "full name",
    "first name",
    "last name, first name",
    "student",
    "students",
    "student name",
    "pupil",
    "pupils",
    "pupil name",
];
/// A header is looked for this far down, below a title.
const LINES_ABOVE_A_HEADER: usize = 3;
const MOST_QUOTED: usize = 30;

/// What a list holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Roster {
    /// The names.
    pub names: Vec<String>,
    /// A sentence that quotes the lines that were taken for a title, since they might be names.
    pub note: Option<String>,
}

/// The names in `text`, one a line, or what is wrong with it.
pub fn read_roster(text: &str) -> Result<Roster, InvalidValue> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']).map(cell));
    let is_blank = |line: &str| printable(line).chars().all(|c| c == ' ' || "`-=_".contains(c));
    let mut lines: Vec<(usize, String)> = lines.filter(|(_, line)| !is_blank(line)).collect();
    let is_header = |text: &str| {
        HEADERS.contains(&printable(text).trim_matches([' ', ':']).to_lowercase().as_str())
    };
    let mut top = lines.iter().take(LINES_ABOVE_A_HEADER + 1);
    let header = top.position(|(_, line)| is_header(line)).unwrap_or(0);
    let title: Vec<String> = lines.drain(..header).map(|(_, line)| quote(&line)).collect();
    let note = (!title.is_empty())
        .then(|| format!("Left out, as a title above the heading: {}.", title.join("; ")));
    // Lists that were pasted together have a header each.
    lines.retain(|(_, line)| !is_header(line));

    // "Doe, Jane" is a name, and so is an occasional "Doe, Jane, Jr.".
    let commas = |line: &str| line.matches(',').count();
    let mostly_commas = lines.len() > 1
        && 2 * lines.iter().filter(|(_, line)| commas(line) > 1).count() > lines.len();
    let is_row = |line: &str| {
        line.contains(['\t', ';', '|'])
            || line.contains("\",")
            || (commas(line) > 0 && line.split(',').any(is_header))
            || commas(line) > 2
            || (mostly_commas && commas(line) > 1)
    };
    if let Some((number, _)) = lines.iter().find(|(_, line)| is_row(line)) {
        return Err(InvalidValue::new(format!(
            "line {number} looks like a row of a table; paste just the names, one a line"
        )));
    } else if !(1..=MAX_PUPILS).contains(&lines.len()) {
        return Err(InvalidValue::new(format!(
            "it has {} names, and a class has 1 to {MAX_PUPILS}",
            lines.len()
        )));
    }

    let mut seen = HashMap::new();
    let read = |(number, line): (usize, String)| {
        let quoted = quote(&line);
        let refuse = |why: String| InvalidValue::new(format!("line {number} ({quoted}) {why}"));
        if line.contains('\u{fffd}') {
            return Err(refuse("has a letter that cannot be read; save the list as UTF-8".into()));
        }
        let name = clean_name(&line).map_err(|why| refuse(format!("is no name: {why}")))?;
        match seen.insert(name.to_lowercase(), number) {
            Some(first) => {
                Err(refuse(format!("repeats line {first}; add an initial to tell them apart")))
            }
            None => Ok(name),
        }
    };
    Ok(Roster { names: lines.into_iter().map(read).collect::<Result<_, _>>()?, note })
}

fn quote(line: &str) -> String {
    printable(line).chars().take(MOST_QUOTED).collect()
}

/// A line without the empty columns and the quotes that a spreadsheet puts around one column.
fn cell(line: &str) -> String {
    let line = line.trim_matches(|c: char| c.is_whitespace() || ",;\u{feff}".contains(c));
    match line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) if !quoted.replace("\"\"", "").contains('"') => quoted.replace("\"\"", "\""),
        _ => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_the_same_however_it_was_saved() {
        for text in [
            "Ana\nDoe, Jane\nZoë Ng",
            "\u{feff}Ana\r\n\r\n  Doe,  Jane \r\nZoë\u{a0}Ng\r\n \r\n",
            "Ana\rDoe, Jane\rZoë Ng\r",
            "Room 12,,\n,,\nName,,\nAna,,\n\"Doe, Jane\",,\nZoë Ng,,\n",
            "```\nLast name, First name\n---\nAna\nDoe, Jane\nZoë Ng\n```",
            "\tAna\t\t\n\tDoe, Jane\t\t\n\tZoë Ng\t\t",
        ] {
            assert_eq!(
                read_roster(text).unwrap().names,
                ["Ana", "Doe, Jane", "Zoë Ng"],
                "{text:?}"
            );
        }
        assert_eq!(read_roster("Ana\nDoe, Jo, Jr.\nBen").unwrap().names[1], "Doe, Jo, Jr.");
    }

    #[test]
    fn no_line_that_could_be_a_name_is_left_out_in_silence() {
        let roster = read_roster("Gus\nStudent\nHal\nName\nIvy").unwrap();
        assert_eq!(roster.names, ["Hal", "Ivy"]);
        assert!(roster.note.unwrap().ends_with("heading: Gus."));
        assert_eq!(read_roster("Name\nHal").unwrap().note, None);
    }

    #[test]
    fn what_is_not_a_list_of_names_is_refused_with_its_line() {
        let too_many: String = (0..201).map(|number| format!("P{number}\n")).collect();
        for (text, why) in [
            ("Ana\nBen\t12", "line 2 looks like a row of a table; paste just the names"),
            ("Ana;7b\nBen;7b", "paste just the names"),
            ("Ana,Doe,7b\nBen,Lee,7b", "paste just the names"),
            ("Name,Year\nAna,7", "line 1 looks like a row of a table"),
            ("Ana, Ben, Cleo, Dev", "paste just the names"),
            ("\"Ana\",\"7b\"", "paste just the names"),
            ("Ana\n\nANA", "line 3 (ANA) repeats line 1"),
            ("Maximiliane von Hohenzollern", "at most 24 characters"),
            ("Zo\u{fffd}", "UTF-8"),
            (" \n", "it has 0 names"),
            (&too_many, "it has 201 names"),
        ] {
            let refusal = read_roster(text).unwrap_err().to_string();
            assert!(refusal.contains(why), "{refusal}");
        }
    }
}
