//! The marks for a terminal: a table, what the teacher must judge, and what the class failed most.

use std::cmp::Reverse;

use nim_protocol::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::row::Row;
use crate::context::Console;
use crate::marking::{Mark, Outcome};

const WIDTH: usize = 80;
/// With the two columns of numbers, these come to `WIDTH` at most.
const NAME_WIDTH: usize = 26;
const FAILED_WIDTH: usize = 31;
/// The column for lateness takes this from that of the failed checks.
const LATE_WIDTH: usize = 6;

/// The whole report, made printable.
pub(super) fn lines(checks: &[(String, u32)], rows: &[Row], console: Console) -> Vec<String> {
    let names: Vec<String> = rows.iter().map(|row| name(row, rows)).collect();
    let is_any_late = rows.iter().any(|row| row.late == Some(true));
    let room = FAILED_WIDTH - if is_any_late { LATE_WIDTH } else { 0 };
    let cells = rows.iter().zip(&names).map(|(row, name)| {
        let undecided = Some(row.undecided()).filter(|&points| points > 0);
        [
            name.clone(),
            format!("{}/{}", row.points(), row.out_of()),
            undecided.map(|points| points.to_string()).unwrap_or_default(),
            if row.late == Some(true) { "late".into() } else { String::new() },
            failed(row, room),
        ]
    });
    let mut lines = if is_any_late {
        console.columns(["Student", "Points", "Undecided", "Late", "Failed"], cells)
    } else {
        let cells = cells.map(|[name, points, open, _, failed]| [name, points, open, failed]);
        console.columns(["Student", "Points", "Undecided", "Failed"], cells)
    };
    let mut section = |heading: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.extend([String::new(), (console.heading)(heading)].into_iter().chain(body));
        }
    };
    if let [row] = rows {
        section("Failed", reasons(row.failed(), ""));
        section("Part marks", reasons(row.partial(), ""));
        section("Remarks", reasons(row.with(Outcome::Pass), ""));
    }
    let unsure = rows
        .iter()
        .zip(&names)
        .flat_map(|(row, name)| reasons(row.with(Outcome::Unsure), &format!("{name}: ")));
    section("Unsure, for you to judge", unsure.collect());
    let comments = rows.iter().zip(&names).flat_map(|(row, name)| {
        row.comments().flat_map(move |comment| wrap(&format!("{name}, {comment}"), "  "))
    });
    section("Your comments", comments.collect());
    if rows.len() > 1 {
        section("Failed most", failed_most(checks, rows));
    }
    lines
}

/// A sentence on how many lost points, if any did.
pub(super) fn shortfall(rows: &[Row]) -> Option<String> {
    let (failed, others): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row.failed().next().is_some());
    let partial = others.iter().filter(|row| row.partial().next().is_some()).count();
    let total = rows.len();
    match (failed.len(), partial) {
        (0, 0) => None,
        (0, _) => Some(format!("{partial} of {total} got part marks for a check.")),
        (failed, 0) => Some(format!("{failed} of {total} failed a check.")),
        (failed, _) => {
            Some(format!("{failed} of {total} failed a check, and {partial} more got part marks."))
        }
    }
}

/// The student's name, with the id if someone else has that name.
fn name(row: &Row, rows: &[Row]) -> String {
    let is_shared = rows.iter().filter(|other| other.student == row.student).count() > 1;
    let id =
        row.id.iter().filter(|_| is_shared).map(|id| format!(" ({})", cut(id, NAME_WIDTH / 2)));
    let id: String = id.collect();
    cut(&row.student, NAME_WIDTH - id.width()) + &id
}

/// As many of the failed checks as fit, and the number of the rest.
fn failed(row: &Row, width: usize) -> String {
    let names: Vec<String> = row.failed().map(|mark| cut(&mark.check, width / 2)).collect();
    let first = |count: usize| match names.len() - count {
        0 => names.join(", "),
        rest => format!("{} and {rest} more", names[..count].join(", ")),
    };
    (1..=names.len()).rev().map(first).find(|text| text.width() <= width).unwrap_or_default()
}

/// Each reason for `marks`, once, with the checks that it is given for.
fn reasons<'a>(marks: impl Iterator<Item = &'a Mark>, prefix: &str) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for mark in marks.filter(|mark| !mark.verdict.why.is_empty()) {
        match groups.iter_mut().find(|(why, _)| *why == mark.verdict.why) {
            Some((_, names)) => names.push(&mark.check),
            None => groups.push((&mark.verdict.why, vec![&mark.check])),
        }
    }
    let entry = |(why, names): (&str, Vec<&str>)| {
        [wrap(&format!("{prefix}{}", names.join(", ")), "  "), wrap(why, "      ")].concat()
    };
    groups.into_iter().flat_map(entry).collect()
}

fn failed_most(checks: &[(String, u32)], rows: &[Row]) -> Vec<String> {
    let failures =
        |name: &str| rows.iter().flat_map(Row::failed).filter(|mark| mark.check == name).count();
    let mut counts: Vec<_> =
        checks.iter().map(|(name, _)| (printable(name), failures(name))).collect();
    counts.retain(|(_, count)| *count > 0);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts.iter().map(|(name, count)| format!("  {name:<11} {count} of {}", rows.len())).collect()
}

fn cut(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

fn wrap(text: &str, indent: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(|word| cut(word, WIDTH - indent.len())) {
        match lines.last_mut().filter(|line| line.width() + 1 + word.width() <= WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{indent}{word}")),
        }
    }
    lines
}
