//! `class report`: each pupil's record and sign-in code, for their teacher.

use clap::Args;
use nim_protocol::{MAX_PUPILS, PupilRecord, ReportRow};
use serde_json::{Value, json};

use super::flags::WithFlags;
use super::spreadsheet::CsvFlags;
use super::user::User;
use super::{report, servers};
use crate::console::columns::table;
use crate::draw::{HEADING, paint};
use crate::failure::Failure;
use crate::net::{RoomLink, question};

const KEYS: [&str; 7] = ["name", "sign_in", "games", "wins", "chances", "kept", "stages_done"];
const HEADINGS: [&str; 7] = ["Name", "Sign-in code", "Games", "Wins", "Chances", "Kept", "Stages"];

/// Its arguments.
#[derive(Args)]
#[command(flags = "csv separator json")]
pub(crate) struct ClassReport {
    /// The class's code, or the pupils' link
    #[arg(value_name = "CODE")]
    class: RoomLink,
    #[command(flatten)]
    csv: CsvFlags,
    #[arg(from_global)]
    json: bool,
}

impl ClassReport {
    /// Prints the report, and writes it to any `--csv`.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let (mut connection, code) = (servers::open_for(&self.class, user).await?, self.class.code);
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
        self.csv.prepare()?;
        let all = [KEYS.map(String::from)]
            .into_iter()
            .chain(rows.iter().map(|row| cells(&row.cell, row)));
        self.csv.write(all).map_err(Failure::Usage)?;
        let lines = || match rows.is_empty() {
            true => vec!["It has no pupils yet.".into()],
            false => table(HEADINGS, rows.iter().map(|row| cells(&row.name, row))),
        };
        report::print(
            self.json,
            || json!({"name": name, "pupils": rows.iter().map(to_json).collect::<Value>()}),
            || [vec![paint(HEADING, &name)], lines()].concat(),
        )
    }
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
