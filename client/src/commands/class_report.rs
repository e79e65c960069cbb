//! `class report`: each pupil's record and sign-in code, for their teacher.

use std::path::Path;
use std::{fs, io};

use nim_protocol::{MAX_PUPILS, PupilRecord, ReportRow, RoomCode};
use serde_json::{Value, json};

use super::spreadsheet::{self, cannot_write};
use crate::commands::Invocation;
use crate::console::columns::table;
use crate::draw::{HEADING, paint};
use crate::failure::Failure;
use crate::net::{Connection, question};

const KEYS: [&str; 7] = ["name", "sign_in", "games", "wins", "chances", "kept", "stages_done"];
const HEADINGS: [&str; 7] = ["Name", "Sign-in code", "Games", "Wins", "Chances", "Kept", "Stages"];

/// Prints the report on the class with `code`, and writes it to any `--csv`.
pub(crate) async fn class(
    mut connection: Connection,
    code: RoomCode,
    invocation: &Invocation,
) -> Result<(), Failure> {
    let (mut rows, mut from) = (Vec::new(), 0);
    let name = loop {
        let (name, (pupils, next)) = connection.ask(question::report(code, from)).await?;
        let next = next.filter(|_| !pupils.is_empty() && rows.len() < MAX_PUPILS);
        rows.extend(pupils);
        match next {
            Some(next) => from = next,
            None => break name,
        }
    };
    if let Some(path) = &invocation.csv {
        write_csv(path, &rows).map_err(|error| Failure::Usage(cannot_write(path, &error)))?;
    }
    let lines = || match rows.is_empty() {
        true => vec!["It has no pupils yet.".into()],
        false => table(HEADINGS, rows.iter().map(|row| cells(&row.name, row))),
    };
    super::report::print(
        invocation,
        || json!({"name": name, "pupils": rows.iter().map(to_json).collect::<Value>()}),
        || [vec![paint(HEADING, &name)], lines()].concat(),
    )
}

fn to_json(ReportRow { name, sign_in, record, .. }: &ReportRow) -> Value {
    let PupilRecord { games, wins, chances, kept, stages_done } = record;
    json!({
        "name": name,
        "sign_in": sign_in,
        "games": games,
        "wins": wins,
        "chances": chances,
        "kept": kept,
        "stages_done": stages_done,
    })
}

fn cells(name: &str, row: &ReportRow) -> [String; 7] {
    let PupilRecord { games, wins, chances, kept, stages_done } = row.record;
    let [games, wins, chances, kept, stages] =
        [games, wins, chances, kept, stages_done].map(|count| count.to_string());
    [name.into(), row.sign_in.clone(), games, wins, chances, kept, stages]
}

fn write_csv(path: &Path, rows: &[ReportRow]) -> io::Result<()> {
    spreadsheet::prepare(path)?;
    let mut csv = super::report::spreadsheet();
    csv.write_record(KEYS)?;
    for row in rows {
        csv.write_record(cells(&row.cell, row))?;
    }
    fs::write(path, csv.into_inner().map_err(|error| error.into_error())?)
}
