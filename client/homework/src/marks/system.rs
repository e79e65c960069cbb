//! Which system a download is from, and what that system knows each student by.

use std::collections::BTreeMap;

use crate::handins::{Handin, Source};
use crate::submission::listed;

const UNNAMED: &str = "the files are not named as in a download from Canvas or Moodle";

/// One that takes marks and feedback back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum System {
    Canvas,
    Moodle,
}

/// A student's id, or else a clause on why they have none.
pub(super) type Id = Result<String, &'static str>;

impl System {
    /// The system and the id of each of `handins`, or a clause on why nothing could go back.
    pub(super) fn of(handins: &[Handin]) -> Result<(Self, Vec<Id>), String> {
        let known: Vec<_> = handins.iter().map(identify).collect();
        let mut systems = known.iter().flatten().map(|(system, _)| *system);
        let Some(system) = systems.next() else {
            let why = known.iter().filter_map(|it| it.err()).find(|why| *why != UNNAMED);
            let guess = handins.iter().find_map(|handin| match &handin.source {
                Source::MoodleGroup { guessed_from } => guessed_from.as_ref(),
                _ => None,
            });
            let remedy = guess.map(|name| {
                format!(" ({name} is taken for a group; if it is a person, change that name in the download)")
            });
            return Err(format!("{}{}", why.unwrap_or(UNNAMED), remedy.unwrap_or_default()));
        };
        if systems.any(|other| other != system) {
            return Err("some files are from Canvas and some from Moodle".into());
        }
        let mut counts = BTreeMap::<&str, usize>::new();
        known.iter().flatten().for_each(|(_, id)| *counts.entry(id).or_default() += 1);
        let ids = known.iter().map(|known| match (*known)? {
            (_, id) if counts[id] > 1 => Err("another hand-in has the same id"),
            (_, id) => Ok(id.into()),
        });
        Ok((system, ids.collect()))
    }
}

/// Sentences to say before anything goes back, if the ids of `handins` may be groups' in Moodle.
pub(super) fn doubt(handins: &[Handin]) -> Option<String> {
    let may_be_group =
        |it: &&Handin| matches!(it.source, Source::Moodle { may_be_group: true, .. });
    let names = Vec::from_iter(handins.iter().filter(may_be_group).map(|it| &it.student));
    (!names.is_empty()).then(|| format!(
        "Moodle's download does not say whether a name is a person's or a group's, and each is taken for a person's: {}. If they are groups, upload nothing from this run, since it could reach other students.",
        listed(&names)
    ))
}

fn identify(handin: &Handin) -> Result<(System, &str), &'static str> {
    match &handin.source {
        _ if handin.is_id_guessed => Err("a file's name can be read as giving either of two ids"),
        Source::Canvas { user: Some(id), .. } => Ok((System::Canvas, id)),
        Source::Canvas { user: None, .. } => {
            Err("an anonymous download from Canvas has no students' ids")
        }
        Source::Moodle { participant, .. } => Ok((System::Moodle, participant)),
        Source::MoodleGroup { .. } => {
            Err("Moodle's download of a group's work has no participants' ids")
        }
        Source::Other => Err(UNNAMED),
    }
}
