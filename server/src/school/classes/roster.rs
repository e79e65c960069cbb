//! A teacher's list of names: looking it over, and adding it.

use std::collections::HashSet;

use nim_protocol::{Refusal, Reply, RoomCode, Secret, read_roster};
use nim_rules::words::series;

use super::Classes;
use super::pupils::read_name;
use crate::game::PlayerId;
use crate::hub::{ConnId, Hub};
use crate::names;
use crate::refused::{OrRefused, Refused};

/// Room for a gradebook of a full class, with all of a year's marks.
const MOST_LIST_BYTES: usize = 128 * 1024;
/// Leaves room in a frame for the note.
const MOST_NAME_BYTES: usize = 9 * 1024;
/// How many names a note about a list gives.
const MOST_NAMED: usize = 10;

/// The parts of a list that have come so far.
pub(super) struct Draft {
    pub(super) from: ConnId,
    parts: u32,
    text: String,
}

impl Classes {
    /// Takes one `part` of a list and, unless there is `more`, says whom the whole would add.
    pub(in crate::school) fn read_list(
        &mut self,
        (conn, viewer): (ConnId, Option<PlayerId>),
        code: RoomCode,
        part: u32,
        text: &str,
        more: bool,
    ) -> OrRefused<Reply> {
        self.taught_by(code, viewer)?;
        let fresh = || Some(Draft { from: conn, parts: 0, text: String::new() });
        let draft = if part == 0 { fresh() } else { self.drafts.remove(&code) };
        let mut draft = draft
            .filter(|draft| (draft.from, draft.parts) == (conn, part))
            .ok_or_else(|| unfit("a part of it is missing; try again"))?;
        draft.parts += 1;
        // Once it is too long, it grows no longer, and each later part is refused in the same words.
        if draft.text.len() <= MOST_LIST_BYTES {
            draft.text.push_str(text);
        }
        let is_too_long = draft.text.len() > MOST_LIST_BYTES;
        let (names, note) = if more || is_too_long {
            self.drafts.extend(more.then_some((code, draft)));
            Default::default()
        } else {
            self.newcomers(code, &draft.text)?
        };
        if is_too_long || names.iter().map(String::len).sum::<usize>() > MOST_NAME_BYTES {
            return Err(unfit("it is too long; paste just the names, or half of them at a time"));
        }
        Ok(Reply::ReadRoster { names, note })
    }

    /// Adds those in `list` who are not in the class yet, or else nobody.
    pub(super) fn add_pupils(
        &mut self,
        hub: &mut Hub,
        code: RoomCode,
        list: &str,
    ) -> OrRefused<String> {
        let (new, note) = self.newcomers(code, list)?;
        for name in new {
            self.add_pupil(hub, code, name, None);
        }
        Ok(note)
    }

    /// How many pupils `list` would add for `viewer`.
    pub(in crate::school) fn added_by_list(
        &self,
        viewer: Option<PlayerId>,
        code: RoomCode,
        list: &str,
    ) -> OrRefused<usize> {
        self.taught_by(code, viewer)?;
        Ok(self.newcomers(code, list)?.0.len())
    }

    /// How many the device with `secret` would add by joining: none if it has joined already.
    pub(in crate::school) fn added_by_device(
        &self,
        code: RoomCode,
        secret: Secret,
    ) -> OrRefused<usize> {
        if self.class(code)?.pupils.values().any(|pupil| pupil.joined_with == Some(secret)) {
            return Ok(0);
        }
        self.require_places(code, 1).map(|()| 1)
    }

    /// Those in `list` who are not in the class yet, and what the teacher should know about it.
    fn newcomers(&self, code: RoomCode, list: &str) -> OrRefused<(Vec<String>, String)> {
        let listed = read_roster(list).map_err(unfit)?;
        let pupils = self.class(code)?.pupils.values();
        let mut taken: HashSet<String> =
            pupils.map(|pupil| names::key(&pupil.stored.name)).collect();
        let (mut new, mut known) = (Vec::new(), Vec::new());
        for name in listed.names {
            let name = read_name(&name)?;
            if taken.insert(names::key(&name)) { &mut new } else { &mut known }.push(name);
        }
        self.require_places(code, new.len())?;
        if known.len() > MOST_NAMED {
            let more = known.split_off(MOST_NAMED).len();
            known.push(format!("{more} more"));
        }
        let known = (!known.is_empty())
            .then(|| format!("Already in the class: {}.", series(&known, "and")));
        Ok((new, listed.note.into_iter().chain(known).collect::<Vec<_>>().join(" ")))
    }
}

fn unfit(why: impl std::fmt::Display) -> Refused {
    Refused(Refusal::BadText, format!("That list will not do: {why}."))
}
