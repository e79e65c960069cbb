//! What a name says: the kind of a file, and which required file it is.

use crate::submission::without_copy;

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
    spelled_out(name, required).is_some_and(|(_, rest)| without_copy(&rest).0.is_empty())
}
