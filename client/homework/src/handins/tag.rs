//! Whose a file or a folder is, by what Canvas, Moodle or Blackboard has put in its name.

use super::names::split;
use super::source::Source;
use crate::submission::is_number;

/// Moodle names a group's folder as it does a person's, so only such a word tells them apart.
const GROUP_WORDS: [&str; 9] =
    ["group", "team", "pair", "groupe", "équipe", "gruppe", "grupo", "equipo", "gruppo"];
/// What Moodle calls everyone while marking is anonymous. A group keeps its name.
const HIDDEN_NAME: &str = "Participant";

/// What a download's system has put in the name of a file or a folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Tag {
    /// The same for all of one student's files, and for nobody else's.
    pub(super) owner: String,
    pub(super) student: String,
    pub(super) id: Option<String>,
    /// It has no uploads yet.
    pub(super) source: Source,
    pub(super) late: Option<bool>,
    /// Blackboard's date and time. An attempt replaces earlier ones whole.
    pub(super) attempt: String,
    /// Canvas's count of resubmissions.
    pub(super) count: u64,
    /// Canvas's id for the file.
    pub(super) upload: Option<u64>,
    /// The name that the student gave it. A receipt has none, and nor has a folder.
    pub(super) original: String,
    /// The less likely way to read a name that has two.
    pub(super) rival: Option<Box<Tag>>,
}

impl Tag {
    /// Reads a file's name.
    pub(super) fn of_file(name: &str) -> Option<Self> {
        moodle(name).or_else(|| blackboard(name)).or_else(|| canvas(name))
    }

    /// Reads a folder's name.
    pub(super) fn of_folder(name: &str) -> Option<Self> {
        moodle(name)
    }

    /// The reading that agrees with the names in its download that are `certain`. It keeps a
    /// rival unless its student has one of those.
    pub(super) fn settled(mut self, certain: &[&Tag]) -> Self {
        let Some(rival) = self.rival.take() else { return self };
        let is_known = |tag: &Tag| certain.iter().any(|it| it.owner == tag.owner);
        // Files that were handed in at about the same time have ids of about the same length.
        let distance = |tag: &Tag| {
            let digits = |tag: &Tag| tag.upload?.checked_ilog10();
            certain.iter().filter_map(|it| Some(digits(it)?.abs_diff(digits(tag)?))).min()
        };
        let doubt = |tag: &Tag| (!is_known(tag), distance(tag).unwrap_or(u32::MAX));
        let (best, other) =
            if doubt(&rival) < doubt(&self) { (*rival, self) } else { (self, *rival) };
        Self { rival: (!is_known(&best)).then(|| other.into()), ..best }
    }
}

/// `Full Name_ID_assignsubmission_file`, and then `_` and the file's name if there are no folders.
///
/// Since Moodle 4.1, a group has one such name, with its own id. Before that, each member had one,
/// as `Group A-Jane Doe` with the member's id, and a folder's name ended in `_`.
fn moodle(name: &str) -> Option<Tag> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_').map_or((owner, None), |(it, id)| (it, Some(id)));
    let original = rest.split_once('_').map(|(_, original)| original);
    let member = student.split_once('-').map(|(_, it)| it).filter(|it| it.trim().contains(' '));
    let person = |id: &str, may_be_group| Source::Moodle { participant: id.into(), may_be_group };
    let source = match id {
        None => Source::MoodleGroup { guessed_from: None },
        Some(id) if original == Some("") || student == HIDDEN_NAME => person(id, false),
        Some(id) if !has_group_word(original.and(member).unwrap_or(student)) => person(id, true),
        Some(_) => Source::MoodleGroup { guessed_from: Some(student.into()) },
    };
    Some(Tag {
        owner: owner.into(),
        student: student.into(),
        id: id.map(String::from),
        source,
        original: original.unwrap_or_default().into(),
        ..Tag::default()
    })
}

fn has_group_word(name: &str) -> bool {
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| GROUP_WORDS.contains(&word))
}

/// `Assignment_username_attempt_2026-01-31-23-59-59_file.py`, or `….txt` for the receipt.
fn blackboard(name: &str) -> Option<Tag> {
    name.match_indices("_attempt_").find_map(|(start, word)| {
        let (owner, rest) = (&name[..start], &name[start + word.len()..]);
        let (attempt, rest) = rest.split_at(rest.find(['_', '.'])?);
        let username = owner.rsplit_once('_')?.1;
        (attempt.len() >= 8 && attempt.split('-').all(is_number)).then(|| Tag {
            owner: owner.into(),
            student: username.into(),
            id: Some(username.into()),
            attempt: attempt.into(),
            original: rest.strip_prefix('_').unwrap_or_default().into(),
            ..Tag::default()
        })
    })
}

/// The real name and the username in Blackboard's receipt, which opens `Name: Jane Doe (jdoe)`.
pub(super) fn read_receipt(text: &str) -> Option<(&str, &str)> {
    let (_, who) = text.lines().next()?.split_once(':')?;
    let (student, username) = who.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((student.trim(), username)).filter(|(student, _)| !student.is_empty())
}

/// Any of Canvas's names. The earliest ids count, since the student's own name for a file follows.
fn canvas(name: &str) -> Option<Tag> {
    let words: Vec<&str> = name.split('_').collect();
    let at_word = |at| quiz(&words, at).or_else(|| either_assignment(&words, at));
    anonymous(&words).or_else(|| (0..words.len()).find_map(at_word))
}

/// Three numbers in a row begin with the end of a group's name, or end with the start of a file's.
fn either_assignment(words: &[&str], at: usize) -> Option<Tag> {
    let first = assignment(words, at)?;
    let Some(second) = assignment(words, at + 1).filter(|_| first.late == Some(false)) else {
        return Some(first);
    };
    let is_group = words[at].len() <= 2
        && words[at].len() < words[at + 1].len()
        && second.upload.is_none_or(|_| words[at + 1].len() <= words[at + 2].len());
    let (best, other) = if is_group { (second, first) } else { (first, second) };
    Some(Tag { rival: Some(other.into()), ..best })
}

/// `lastfirst[_LATE]_USERID_…`, with the id at the word `at`.
fn assignment(words: &[&str], at: usize) -> Option<Tag> {
    let (name @ [.., last], [id, rest @ ..]) = words.split_at(at) else { return None };
    let is_late = at > 1 && last.eq_ignore_ascii_case("late");
    let student = name[..at - usize::from(is_late)].join("_");
    is_number(id).then(|| upload(student, Some(id), Some(is_late), rest))?
}

/// `last_firstUSERID_question_QUESTIONID_…`, with the id at the end of the word `at`.
fn quiz(words: &[&str], at: usize) -> Option<Tag> {
    let [_, "question", question, rest @ ..] = &words[at..] else { return None };
    let who = words[..=at].join("_");
    let (name, id) = who.split_at(who.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    // Canvas drops every letter outside ASCII here, which may leave none.
    let student = Some(name.trim_matches('_')).filter(|it| !it.is_empty()).unwrap_or(id);
    (is_number(id) && is_number(question)).then(|| upload(student.into(), Some(id), None, rest))?
}

/// `[LATE_]anon_CODE_…`.
fn anonymous(words: &[&str]) -> Option<Tag> {
    let on_time = words.strip_prefix(&["LATE"]);
    let ["anon", code, rest @ ..] = on_time.unwrap_or(words) else { return None };
    let is_code = code.len() == 5 && code.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_code.then(|| upload(format!("anon_{code}"), None, Some(on_time.is_some()), rest))?
}

/// The `rest` of any of Canvas's names: `FILEID_file[-1].py`, or `text.html` for a typed answer.
fn upload(student: String, id: Option<&str>, late: Option<bool>, rest: &[&str]) -> Option<Tag> {
    let (upload, name) = match rest {
        [typed @ ("text.html" | "link.html")] => (None, typed.to_string()),
        [upload, name @ ..] if !name.is_empty() => (Some(upload.parse().ok()?), name.join("_")),
        _ => return None,
    };
    let (original, count) = without_count(&name);
    Some(Tag {
        owner: format!("{student}_{}", id.unwrap_or_default()),
        student,
        id: id.map(String::from),
        source: Source::Canvas { user: id.map(String::from), uploads: Vec::new() },
        late,
        count,
        upload,
        original,
        ..Tag::default()
    })
}

/// Takes the `-1` out of `a-1.py`, `a-1.py.txt` or `a.py-1.txt`.
fn without_count(name: &str) -> (String, u64) {
    let (mut stem, mut count) = (split(name).0, None);
    let extension = &name[stem.len()..];
    while let Some((rest, digits)) =
        stem.rsplit_once('-').filter(|(rest, digits)| !rest.is_empty() && is_number(digits))
    {
        (stem, count) = (rest, count.or(digits.parse().ok()));
    }
    (format!("{stem}{extension}"), count.unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_downloads_name_gives_the_student_the_id_and_the_original() {
        for (name, expected) in [
            ("doejane_LATE_12345_678_hw5_advanced-1.py", ["doejane", "12345", "hw5_advanced.py"]),
            ("de_la_cruz_7_8_1_2_nim.py-2.txt", ["de_la_cruz", "7", "1_2_nim.py.txt"]),
            ("late_7_8_nim-1-1.py", ["late", "7", "nim.py"]),
            ("doejane_12345_text.html", ["doejane", "12345", "text.html"]),
            ("doe_jane101_question_555_9001_nim.py", ["doe_jane", "101", "nim.py"]),
            ("_101_question_555_9001_nim.py", ["101", "101", "nim.py"]),
            ("doe_101_9001_hw5_question_1_2_a.py", ["doe", "101", "hw5_question_1_2_a.py"]),
            ("LATE_anon_x7Kq2_9001_nim.py", ["anon_x7Kq2", "", "nim.py"]),
            ("anon_x7Kq2_text.html", ["anon_x7Kq2", "", "text.html"]),
            ("group_1_501_9001_nim.py", ["group_1", "501", "nim.py"]),
            ("group_1_LATE_501_9001_nim.py", ["group_1", "501", "nim.py"]),
            ("group_1_501_text.html", ["group_1", "501", "text.html"]),
            ("doe_101_9001_20260131_nim.py", ["doe", "101", "20260131_nim.py"]),
            ("Zoë Ng_42_assignsubmission_file_a_b.py", ["Zoë Ng", "42", "a_b.py"]),
            ("HW_5_1_jdoe_attempt_2026-01-31-23-59-59_a_b.py", ["jdoe", "jdoe", "a_b.py"]),
            ("HW5_jdoe_attempt_2026-01-31-23-59-59.txt", ["jdoe", "jdoe", ""]),
        ] {
            let tag = Tag::of_file(name).unwrap();
            assert_eq!([tag.student, tag.id.unwrap_or_default(), tag.original], expected, "{name}");
        }
        for name in ["hw5_basic.py", "nim_2_final.py", "my_nim_attempt_2.py", "_", ""] {
            assert_eq!(Tag::of_file(name), None, "{name}");
        }
    }

    #[test]
    fn a_name_gives_its_system_and_any_lateness() {
        let canvas = |user: Option<&str>| Source::Canvas {
            user: user.map(String::from),
            uploads: Vec::new(),
        };
        let person = |may_be_group| Source::Moodle { participant: "4".into(), may_be_group };
        let group = |name: Option<&str>| Source::MoodleGroup { guessed_from: name.map(Into::into) };
        for (name, source, late) in [
            ("doe_LATE_1_2_a.py", canvas(Some("1")), Some(true)),
            ("doe_1_2_a.py", canvas(Some("1")), Some(false)),
            ("doe1_question_3_2_a.py", canvas(Some("1")), None),
            ("LATE_anon_x7Kq2_2_a.py", canvas(None), Some(true)),
            ("Al Steam_4_assignsubmission_file", person(true), None),
            ("Participant_4_assignsubmission_file", person(false), None),
            ("Al Pair_4_assignsubmission_file_", person(false), None),
            ("Group A-Al Li_4_assignsubmission_file_", person(false), None),
            ("Group A-Al Li_4_assignsubmission_file_a.py", person(true), None),
            ("Team 1-Red Hats_4_assignsubmission_file", group(Some("Team 1-Red Hats")), None),
            ("Standard_assignsubmission_file", group(None), None),
            ("HW5_jdoe_attempt_2026-01-31-23-59-59.txt", Source::Other, None),
        ] {
            let tag = Tag::of_file(name).unwrap();
            assert_eq!((tag.source, tag.late), (source, late), "{name}");
        }
    }
}
