//! A page for each student, which needs no other file and runs no script.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use nim_protocol::printable;

use super::row::Row;
use crate::handins::{Handin, PAGE_OPENING};
use crate::marking::{Exchange, Mark, Outcome};

const STYLE: &str = include_str!("feedback.css");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/// At four bytes each, this leaves room in the 255 bytes of a file's name.
const LONGEST_NAME: usize = 56;

/// Where each student's page goes.
pub(super) struct Pages(Vec<PathBuf>);

impl Pages {
    /// Makes the folder, checks that it can be written, and names a page for each of `handins`.
    pub(super) fn prepare(folder: &Path, handins: &[Handin]) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        tempfile::tempfile_in(folder)?;
        let mut taken = HashSet::new();
        let path = |handin: &Handin| {
            let who = format!("{} {}", handin.student, handin.id.as_deref().unwrap_or_default());
            let words =
                who.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
            let stem: String =
                words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
            let stem = if stem.is_empty() { "student".into() } else { stem };
            let (mut name, mut count) = (stem.clone(), 1);
            // Many disks ignore case.
            while !taken.insert(name.to_lowercase()) {
                count += 1;
                name = format!("{stem}-{count}");
            }
            // The ending keeps it from being a student's own file, or a device such as CON.
            folder.join(format!("{name}-feedback.html"))
        };
        Ok(Self(handins.iter().map(path).collect()))
    }

    /// Writes or replaces the page of the student at `index`.
    pub(super) fn write(&self, index: usize, title: &str, row: &Row) -> io::Result<()> {
        fs::write(&self.0[index], page(title, row))
    }
}

fn page(title: &str, row: &Row) -> String {
    let (student, title) = (escape(&row.student), escape(title));
    let id = row.id.as_deref().map(|id| format!(" ({})", escape(id))).unwrap_or_default();
    let (points, out_of) = (row.points(), row.out_of());
    let undecided = match row.undecided() {
        0 => String::new(),
        points => format!(", with {points} more for your teacher to decide"),
    };
    let table: String = row.marks.iter().map(table_row).collect();
    let explained =
        [Outcome::Fail, Outcome::Unsure, Outcome::Pass].into_iter().flat_map(|it| row.with(it));
    let sections: String = explained
        .filter(|mark| {
            !mark.verdict.why.is_empty()
                || mark.decision.points.is_some()
                || !mark.decision.comment.is_empty()
        })
        .map(section)
        .collect();
    format!(
        r#"{PAGE_OPENING}<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback for {student}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1><bdi>{student}</bdi>{id}</h1>
<p>{title}</p>
<p class="mark"><strong>{points} out of {out_of}</strong>{undecided}</p>
<table>
<tr><th>Check</th><th>Result</th><th>Points</th></tr>
{table}</table>
{sections}</body>
</html>
"#
    )
}

fn table_row(mark: &Mark) -> String {
    let (name, out_of, result) = (escape(&mark.check), mark.out_of, mark.result());
    let points = if mark.verdict.outcome == Outcome::Unsure {
        "?".into()
    } else {
        mark.points().to_string()
    };
    format!(
        "<tr class=\"{result}\"><td>{name}</td><td>{result}</td><td>{points} of {out_of}</td></tr>\n"
    )
}

fn section(Mark { check: name, verdict, decision, out_of }: &Mark) -> String {
    let decided = decision.points.map(|points| format!("your teacher gave {points} of {out_of}"));
    let outcome = decided.as_deref().unwrap_or(match verdict.outcome {
        Outcome::Fail => "failed",
        Outcome::Unsure => "for your teacher to judge",
        Outcome::Pass => "passed, with a remark",
    });
    let exchange = |Exchange { typed, printed }: &Exchange| {
        let typed = typed.as_deref().map(|line| format!("<kbd>{}</kbd>\n", escape(line)));
        typed.unwrap_or_default() + &escape(printed)
    };
    let run = match verdict.transcript.iter().map(exchange).collect::<String>() {
        run if run.is_empty() => run,
        run => format!(
            "<p>What your program printed, with what was typed in boxes:</p>\n<pre>\n{run}</pre>\n"
        ),
    };
    let paragraph = |opening: &str, text: &str, closing: &str| match text {
        "" => String::new(),
        _ => format!("<p>{opening}{}{closing}</p>\n", escape(text).replace('\n', "<br>\n")),
    };
    let question = paragraph("<em>", question(name), "</em>");
    let comment = paragraph("<strong>Your teacher says:</strong> ", &decision.comment, "");
    let (name, why) = (escape(name), paragraph("", &verdict.why, ""));
    format!("<h2>{name}: {outcome}</h2>\n{question}{comment}{why}{run}")
}

/// What the check with this name is about, for a student who has not seen the sheet.
pub(super) fn question(check: &str) -> &'static str {
    match check {
        "runs" => "Does the program start, and ask something?",
        "start" => "Does the game begin as the assignment says?",
        "moves" => "Does it ask again after a bad move, and play a good one?",
        "legal" => "Does the computer move as the rules say?",
        "strategy" => "Does the computer play as well as the assignment asks?",
        "ending" => "Does the game stop at its end, and say who won?",
        "header" => "Does each turn show its number and the pile?",
        "functions" => "Are the required functions there?",
        "cases" => "Does a comment list bad inputs to test with?",
        "docstrings" => "Is the code described as the assignment asks?",
        _ => "",
    }
}

/// Text from outside, with its line ends but no other control character.
fn escape(text: &str) -> String {
    let text = text.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
