//! A league's result, as text, JSON and CSV.

use std::cmp::Reverse;

use nim_protocol::{printable, spreadsheet_text};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::entrant::Entrant;
use crate::context::Console;
use crate::programs::{Cause, Homework};

/// With these, a crosstable's line fits in 80 columns.
const NAME_WIDTH: usize = 15;
const OPPONENTS_ACROSS: usize = 15;
/// Each cause, with its key in JSON and CSV, and its name in a sentence.
const CAUSES: [(Cause, &str, &str); 3] = [
    (Cause::Illegal, "illegal", "illegal move"),
    (Cause::Crash, "crashes", "crash"),
    (Cause::Timeout, "timeouts", "time-out"),
];

/// One program's result.
pub(super) struct Standing {
    /// The command, or the file's path.
    name: String,
    /// Whose homework it is.
    student: Option<String>,
    /// What people read: the student and file, unless there are two such.
    title: String,
    /// Equal points share one.
    rank: usize,
    points: u32,
    games: u32,
    /// In the order of [`CAUSES`].
    forfeits: [u32; 3],
    /// The first forfeit of each kind.
    notes: Vec<String>,
    /// The games won against each row, and `None` against itself.
    against: Vec<Option<u32>>,
}

/// The rows, best first, from how many games each entrant won against each.
pub(super) fn rank(entrants: &[Entrant<'_>], wins: &[Vec<u32>]) -> Vec<Standing> {
    let points: Vec<u32> = wins.iter().map(|won| won.iter().sum()).collect();
    let mut order: Vec<usize> = (0..entrants.len()).collect();
    order.sort_by_cached_key(|&index| (Reverse(points[index]), entrants[index].program.label()));
    let homework = |index: usize| entrants[index].program.homework();
    let titles: Vec<_> = (0..entrants.len()).map(|it| homework(it).map(Homework::title)).collect();
    let is_unique = |title: &String| titles.iter().flatten().filter(|it| *it == title).count() == 1;
    let row = |&own: &usize| {
        let (name, forfeits) = (entrants[own].program.label(), &entrants[own].forfeits);
        let notes = CAUSES
            .iter()
            .filter_map(|(cause, _, word)| Some(format!("{word}: {}", forfeits.get(cause)?.1)));
        let retired = "after repeated time-outs it was asked no more";
        Standing {
            name: name.clone(),
            student: homework(own).map(|homework| homework.student().into()),
            title: titles[own].clone().filter(is_unique).unwrap_or(name),
            rank: 1 + points.iter().filter(|&&theirs| theirs > points[own]).count(),
            points: points[own],
            games: points[own] + wins.iter().map(|won| won[own]).sum::<u32>(),
            forfeits: CAUSES.map(|(cause, ..)| forfeits.get(&cause).map_or(0, |(count, _)| *count)),
            notes: notes.chain(entrants[own].is_retired().then(|| retired.into())).collect(),
            against: order.iter().map(|&other| (other != own).then(|| wins[own][other])).collect(),
        }
    };
    order.iter().map(row).collect()
}

/// The `standings` of the JSON document.
pub(super) fn to_json(rows: &[Standing]) -> Value {
    let object = |row: &Standing| {
        let Standing { name, student, rank, points, games, forfeits, notes, against, .. } = row;
        let mut object = json!({
            "name": name, "student": student, "rank": rank, "points": points, "games": games,
            "forfeits": forfeits.iter().sum::<u32>(), "notes": notes, "against": against,
        });
        for ((_, key, _), &count) in CAUSES.iter().zip(forfeits) {
            object[key] = count.into();
        }
        object
    };
    rows.iter().map(object).collect()
}

/// The standings, and then a column for each opponent.
pub(super) fn to_cells(rows: &[Standing]) -> Vec<Vec<String>> {
    let keys = ["name", "rank", "points", "games", "forfeits"].into_iter();
    let keys = keys.chain(CAUSES.map(|(_, key, _)| key)).chain(["student"]).map(String::from);
    let against = rows.iter().map(|row| format!("against {}", printable(&row.title)));
    let mut cells = vec![keys.chain(against).collect()];
    for row in rows {
        let who = [spreadsheet_text(&row.name), row.rank.to_string()];
        let totals = [row.points, row.games, row.forfeits.iter().sum()].into_iter();
        let counts = totals.chain(row.forfeits).map(|count| count.to_string());
        let student = spreadsheet_text(row.student.as_deref().unwrap_or_default());
        let wins = row.against.iter().map(|won| won.map(|it| it.to_string()).unwrap_or_default());
        cells.push(who.into_iter().chain(counts).chain([student]).chain(wins).collect());
    }
    cells
}

/// The standings, the crosstable, and what lay behind the forfeits.
pub(super) fn to_lines(rows: &[Standing], console: Console) -> Vec<String> {
    let cells = |(index, row): (usize, &Standing)| {
        let [illegal, crashes, timeouts] = row.forfeits.map(|count| count.to_string());
        let [points, games] = [row.points, row.games].map(|count| count.to_string());
        let program = format!("{:<4} {}", format!("#{}", index + 1), row.title);
        [row.rank.to_string(), points, games, illegal, crashes, timeouts, program]
    };
    let headings = ["Rank", "Points", "Games", "Illegal", "Crashes", "Time-outs", "Program"];
    let mut lines = console.columns(headings, rows.iter().enumerate().map(cells));
    lines.extend(["".into(), "Crosstable: the games that each row won against each column".into()]);
    lines.extend(
        (0..rows.len()).step_by(OPPONENTS_ACROSS).flat_map(|from| crosstable(rows, from, console)),
    );
    for (number, row) in (1..).zip(rows).filter(|(_, row)| !row.notes.is_empty()) {
        lines.extend(["".into(), format!("#{number} {}", printable(&row.title))]);
        lines.extend(row.notes.iter().map(|note| format!("    {}", printable(note))));
    }
    lines
}

/// Every row, with the columns that fit from the one at `from`.
fn crosstable(rows: &[Standing], from: usize, console: Console) -> Vec<String> {
    let columns = from..rows.len().min(from + OPPONENTS_ACROSS);
    let heading: String = columns.clone().map(|column| format!("{:>4}", column + 1)).collect();
    let mut lines = vec!["".into(), (console.heading)(&format!("{:<4} {}{heading}", "#", fit("")))];
    for (number, row) in (1..).zip(rows) {
        let cell = |won: &Option<u32>| won.map_or("   -".into(), |won| format!("{won:>4}"));
        let cells: String = row.against[columns.clone()].iter().map(cell).collect();
        lines.push(format!("#{number:<3} {}{cells}", fit(telling_part(row, rows))));
    }
    lines
}

/// The student, if the title names one; or else the first part of a path that fewest other names have.
fn telling_part<'a>(
    Standing { name, student, title, .. }: &'a Standing,
    rows: &[Standing],
) -> &'a str {
    const SLASHES: [char; 2] = ['/', '\\'];
    if let Some(student) = student.as_ref().filter(|_| title != name) {
        return student;
    }
    let sharing = |part: &&str| {
        rows.iter().filter(|row| row.name.split(SLASHES).any(|it| it == *part)).count()
    };
    name.split(SLASHES).min_by_key(sharing).filter(|_| name.width() > NAME_WIDTH).unwrap_or(name)
}

/// `name` in exactly [`NAME_WIDTH`] columns. A long one keeps its end, where paths differ.
fn fit(name: &str) -> String {
    let mut name = printable(name);
    if name.width() > NAME_WIDTH {
        let tails = name.char_indices().rev().map(|(at, _)| format!("..{}", &name[at..]));
        name = tails.take_while(|tail| tail.width() <= NAME_WIDTH).last().unwrap_or_default();
    }
    format!("{name}{}", " ".repeat(NAME_WIDTH.saturating_sub(name.width())))
}
