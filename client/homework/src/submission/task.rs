//! What a submission is asked for, and what its files' names say about that.

/// The functions of the assignment that `--homework` plays.
pub(crate) const BASIC: &str = "computer_turn";
pub(crate) const ADVANCED: &str = "smart_computer_turn";

/// What a student was to write.
#[derive(Clone, Copy)]
pub(crate) enum Task<'a> {
    /// A whole game, in these files or else in one of any name.
    Game(&'a [String]),
    /// A function that returns a move: this one, or else [`ADVANCED`] or [`BASIC`].
    Function(Option<&'a str>),
}

impl<'a> Task<'a> {
    /// The files that it names.
    pub(crate) fn files(self) -> &'a [String] {
        if let Self::Game(files) = self { files } else { &[] }
    }

    /// The functions that may play. The first that Python finds in a file does.
    pub(crate) fn functions(self) -> Vec<&'a str> {
        match self {
            Self::Game(_) => Vec::new(),
            Self::Function(named) => named.map_or(vec![ADVANCED, BASIC], |named| vec![named]),
        }
    }
}

/// The name by which `file` is imported.
pub(crate) fn module_of(file: &str) -> &str {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    stem.rsplit('/').find(|&step| step != "__init__").unwrap_or(stem)
}

/// Whether `file` is the `wanted` one, as `Ana_HW5-basic (1).py` and `basic.py` are `hw5_basic.py`.
pub(crate) fn is_called(file: &str, wanted: &str) -> bool {
    let letters = |path| module_of(path).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (file, wanted) = (letters(file), letters(wanted));
    file.contains(&wanted) || (2 * file.len() > wanted.len() && wanted.ends_with(&file))
}

/// Of the files that are called `wanted`, the one with the least of this is marked.
pub(crate) fn distance(file: &str, wanted: &str) -> impl Ord + use<> {
    (module_of(file) != module_of(wanted), is_test(file), file.len())
}

/// Whether `file` is named as tests are, which a surname such as Testa is not.
pub(crate) fn is_test(file: &str) -> bool {
    let name = module_of(file).to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| ["test", "tests"].contains(&word))
}

/// The function that `file` is meant to have, if it is named as `hw5_basic.py` or `hw5_advanced.py` is.
pub(crate) fn function_named_by(file: &str) -> Option<&'static str> {
    let name = module_of(file).to_lowercase();
    let named = [("advanced", ADVANCED), ("basic", BASIC)].into_iter();
    named.filter(|(word, _)| name.contains(word) && !is_test(file)).map(|(_, it)| it).next()
}

/// A name without the "(1)" that a browser ends a copy's with, and that number.
pub(crate) fn without_copy(stem: &str) -> (&str, Option<&str>) {
    match stem.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
        Some((rest, copy)) if is_number(copy) => {
            (rest.trim_end_matches([' ', '_', '-', '.']), Some(copy))
        }
        _ => (stem, None),
    }
}

/// Whether `text` is digits alone.
pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
