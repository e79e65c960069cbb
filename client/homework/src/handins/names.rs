//! What a name says: the kind of a file, and whose it is in a download.

/// Files of these kinds that lie beside the students' are the teacher's or a tool's.
const CLERICAL: [&str; 17] = [
    "csv", "tsv", "xls", "xlsx", "ods", "toml", "json", "yml", "yaml", "cfg", "ini", "lock", "log",
    "pyc", "md", "sh", "sqlite",
];
const CLERICAL_STEMS: [&str; 6] =
    ["readme", "license", "requirements", "roster", "index", "__init__"];

/// Of two files that come to one name, the later kind counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Other,
    Zip,
    Notebook,
    /// Python that an editor saved as text.
    Misnamed,
    Python,
}

impl Kind {
    /// The kind of the file with this name.
    pub(super) fn of(name: &str) -> Self {
        split(name).1
    }

    /// Whether it is Python, or can be turned into it.
    pub(super) fn is_python(self) -> bool {
        self >= Self::Notebook
    }
}

/// A file's name without its extension, and its kind.
pub(super) fn split(name: &str) -> (&str, Kind) {
    let without = |end: &str| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(end.len())?)?;
        rest.eq_ignore_ascii_case(end).then_some(stem)
    };
    let kinds = [
        (".py.py", Kind::Misnamed),
        (".py", Kind::Python),
        (".pyw", Kind::Misnamed),
        (".py.txt", Kind::Misnamed),
        (".ipynb", Kind::Notebook),
        (".zip", Kind::Zip),
    ];
    let known = kinds.into_iter().find_map(|(end, kind)| Some((without(end)?, kind)));
    known.unwrap_or((name.rsplit_once('.').map_or(name, |(stem, _)| stem), Kind::Other))
}

/// A path's folder, with its closing slash, and the name in it.
pub(super) fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// Whether a loose file of this name is no student's.
pub(super) fn is_clerical(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, kind) = split(&name);
    name == "__init__.py"
        || kind == Kind::Other
            && (CLERICAL_STEMS.contains(&stem)
                || name.rsplit_once('.').is_some_and(|(_, end)| CLERICAL.contains(&end)))
}

/// The required file that `name` spells out, and what else is in the name, such as its owner.
/// A near name says nothing of whose it is: `basic.py` and `HW5-basic.py` may be two students'.
pub(super) fn spelled_out<'a>(name: &str, required: &'a [String]) -> Option<(&'a str, String)> {
    let (stem, kind) = split(name);
    let lower = stem.to_ascii_lowercase();
    let found = required.iter().filter(|_| kind.is_python()).filter_map(|file| {
        let wanted = split(file).0;
        let start = lower.find(&wanted.to_ascii_lowercase())?;
        let rest = format!("{}{}", &stem[..start], &stem[start + wanted.len()..]);
        Some((wanted, rest.trim_matches([' ', '_', '-', '.']).to_string()))
    });
    found.min_by_key(|(_, rest)| rest.len())
}

/// Whether `name` is one of the required files, perhaps with a browser's "(1)".
pub(super) fn is_required(name: &str, required: &[String]) -> bool {
    spelled_out(name, required).is_some_and(|(_, rest)| {
        rest.is_empty()
            || rest.strip_prefix('(').and_then(|it| it.strip_suffix(')')).is_some_and(is_number)
    })
}

/// What a download's system has put in the name of a file or a folder.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Tag {
    /// The same for all of one student's files, and for nobody else's.
    pub(super) owner: String,
    pub(super) student: String,
    pub(super) id: String,
    /// Blackboard's date and time. An attempt replaces earlier ones whole.
    pub(super) attempt: String,
    /// Canvas's count of resubmissions, and its id for the file.
    pub(super) version: (u64, u64),
    /// The name that the student gave it. A receipt has none, and nor has a folder.
    pub(super) original: String,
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
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Full Name_ID_assignsubmission_file_`, and then the file's name if there are no folders.
fn moodle(name: &str) -> Option<Tag> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_')?;
    let original = rest.split_once('_').map_or("", |(_, original)| original).into();
    Some(Tag {
        owner: owner.into(),
        student: student.into(),
        id: id.into(),
        original,
        ..Tag::default()
    })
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
            id: username.into(),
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

/// `lastfirst[_LATE]_USERID_FILEID_file[-1].py`, or `lastfirst_USERID_text.html` for a typed answer.
fn canvas(name: &str) -> Option<Tag> {
    let words: Vec<&str> = name.split('_').collect();
    let (at, file_id, original) = (1..words.len()).find_map(|at| match &words[at..] {
        [id, ..] if !is_number(id) => None,
        [_, typed @ ("text.html" | "link.html")] => Some((at, 0, typed.to_string())),
        [_, file_id, rest @ ..] if !rest.is_empty() => {
            Some((at, file_id.parse().ok()?, rest.join("_")))
        }
        _ => None,
    })?;
    let is_late = at > 1 && words[at - 1].eq_ignore_ascii_case("late");
    let (original, count) = without_count(&original);
    Some(Tag {
        owner: words[at].into(),
        student: words[..at - usize::from(is_late)].join("_"),
        id: words[at].into(),
        version: (count, file_id),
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
            ("Zoë Ng_42_assignsubmission_file_a_b.py", ["Zoë Ng", "42", "a_b.py"]),
            ("HW_5_1_jdoe_attempt_2026-01-31-23-59-59_a_b.py", ["jdoe", "jdoe", "a_b.py"]),
            ("HW5_jdoe_attempt_2026-01-31-23-59-59.txt", ["jdoe", "jdoe", ""]),
        ] {
            let tag = Tag::of_file(name).unwrap();
            assert_eq!([tag.student, tag.id, tag.original], expected, "{name}");
        }
        for name in ["hw5_basic.py", "nim_2_final.py", "my_nim_attempt_2.py", "_", ""] {
            assert_eq!(Tag::of_file(name), None, "{name}");
        }
    }
}
