//! `nim-server remove`: works out all that would go, says so, and has it deleted.

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use nim_protocol::{RoomCode, printable};

use super::owner::{Failure, Work};
use crate::owner::census::Coded;
use crate::owner::folder::Folder;
use crate::owner::{Order, unused};
use crate::removal::Subjects;
use crate::store::schema;

/// What to delete.
#[derive(Args)]
pub(super) struct Remove {
    /// Players' ids, and the codes of classes or tournaments
    #[arg(value_name = "ID|CODE", value_parser = parse_subject, required_unless_present = "unused_for")]
    subjects: Vec<Subject>,
    /// All that nobody has used for so many days
    #[arg(long, value_name = "DAYS", conflicts_with = "subjects")]
    unused_for: Option<u32>,
    /// Delete them; without this, only say what would go
    #[arg(long)]
    yes: bool,
}

#[derive(Clone, Copy)]
enum Subject {
    Player(i64),
    Code(RoomCode),
}

fn parse_subject(text: &str) -> Result<Subject, &'static str> {
    let id = text.trim().parse().map(Subject::Player).ok();
    id.or_else(|| text.parse().map(Subject::Code).ok())
        .ok_or("write a player's id, or a code of five letters")
}

impl Remove {
    /// Does it, and returns what to print.
    pub(super) fn run(self, work: Work) -> Result<String, Failure> {
        let subjects = self.subjects(&work)?;
        let mut lines = describe(&work, &subjects)?;
        let last = if lines.is_empty() {
            "There is nothing to delete.".into()
        } else if !self.yes {
            let but = self.unused_for.map_or("", |_| ", except any that is then in use");
            format!("Nothing has changed. To delete all of that for good{but}, add --yes.")
        } else {
            let spared = work.order(&Order::Remove(subjects))?;
            let spared = BTreeSet::from_iter(spared.split_whitespace());
            for (_, line) in lines.iter_mut().filter(|(key, _)| spared.contains(key.as_str())) {
                line.push_str(" (spared, since it is in use)");
            }
            let but = if spared.is_empty() { "" } else { ", except what is spared" };
            format!("All of that is deleted{but}.")
        };
        Ok(String::from_iter(lines.iter().map(|(_, line)| printable(line) + "\n").chain([last])))
    }

    fn subjects(&self, work: &Work) -> Result<Subjects, Failure> {
        match self.unused_for {
            Some(_) if work.folder.version < schema::NEWEST => Err(Failure::Unfinished(
                "This store does not say when things were used; that is noted once this version has served it.".into(),
            )),
            Some(days) => work.read(|folder| unused::unused_for(&folder.db, days)),
            None => {
                let (mut players, mut codes) = (BTreeSet::new(), BTreeSet::new());
                for &subject in &self.subjects {
                    let _ = match subject {
                        Subject::Player(id) => players.insert(id),
                        Subject::Code(code) => codes.insert(code),
                    };
                }
                let (players, codes) = (Vec::from_iter(players), Vec::from_iter(codes));
                Ok(Subjects { players, codes, unused_for: None })
            }
        }
    }
}

/// A line for each of `subjects`, and for each class and tournament that goes with one.
/// Beside it is the id or the code by which it may be spared.
fn describe(work: &Work, subjects: &Subjects) -> Result<Vec<(String, String)>, Failure> {
    let (classes, tournaments) = (work.read(Folder::classes)?, work.read(Folder::tournaments)?);
    let known = BTreeSet::from_iter(classes.iter().chain(&tournaments).map(|it| it.code));
    if let Some(code) = subjects.codes.iter().find(|code| !known.contains(code)) {
        return Err(Failure::Usage(format!(
            "There is no class or tournament {code}; see nim-server list."
        )));
    }
    let named = subjects.players.iter().map(|&id| Ok((id, work.name_of(id)?)));
    let players = named.collect::<Result<BTreeMap<_, _>, _>>()?;
    let codes = BTreeSet::from_iter(&subjects.codes);
    let goes = |it: &&Coded| {
        players.contains_key(&it.owner)
            || codes.contains(&it.code)
            || it.class.is_some_and(|class| codes.contains(&class))
    };
    let line = |kind: &str, Coded { code, name, members, class, .. }: &Coded, of: &str| {
        let key = class.filter(|_| !codes.contains(code)).unwrap_or(*code);
        let plural = if *members == 1 { "" } else { "s" };
        (key.to_string(), format!("{kind} {code}: {name}, with {members} {of}{plural}"))
    };
    Ok((players.iter().map(|(id, name)| (id.to_string(), format!("Player {id}: {name}"))))
        .chain(classes.iter().filter(goes).map(|it| line("Class", it, "pupil")))
        .chain(tournaments.iter().filter(goes).map(|it| line("Tournament", it, "player")))
        .collect())
}
