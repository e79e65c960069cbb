//! Finds students' Python files, and starts one behind an adapter that makes it a bot.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tokio::process::{Child, Command};

use super::Program;
use crate::failure::Failure;

pub(super) const BASIC: &str = "computer_turn";
pub(super) const ADVANCED: &str = "smart_computer_turn";
const ADAPTER: &str = include_str!("homework.py");
/// Deep enough for class, student and a stray folder from a zip; and an end to loops of links.
const DEEPEST: usize = 5;
const NOT_HANDED_IN: [&str; 5] =
    ["__pycache__", "__MACOSX", "__init__.py", "venv", "connected-packages"];

/// One file, to be called through `function` or else the best that it defines.
pub(crate) fn homework_file(file: &Path, function: Option<&str>) -> Result<Program, Failure> {
    if !file.is_file() {
        return Err(Failure::Usage(format!(
            "{} is not a file; name a Python file.",
            file.display()
        )));
    }
    Ok(program(file.into(), function))
}

/// Every Python file under `folder`, except helpers that others import, and tests.
pub(crate) fn homework_folder(
    folder: &Path,
    function: Option<&str>,
) -> Result<Vec<Program>, Failure> {
    let mut files = Vec::new();
    gather(folder, DEEPEST, function.unwrap_or(BASIC), &mut files).map_err(|error| {
        Failure::Usage(format!("Cannot read {} ({error}); check the path.", folder.display()))
    })?;
    if files.is_empty() {
        return Err(Failure::Usage(format!(
            "There is no Python file in {}; check the path.",
            folder.display()
        )));
    }
    Ok(files.into_iter().map(|file| program(file, function)).collect())
}

/// Starts the adapter on `file` with whichever name Python has here.
pub(super) fn spawn_with(
    spawn: impl Fn(&mut Command) -> io::Result<Child>,
    file: &Path,
    function: &str,
) -> io::Result<Child> {
    for python in ["python3", "python"] {
        // -I keeps a student's random.py out of the adapter; -B leaves their folder as it was.
        match spawn(Command::new(python).args(["-I", "-B", "-c", ADAPTER]).arg(file).arg(function))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            started => return started,
        }
    }
    Err(io::Error::other("Python 3 is not installed"))
}

fn program(file: PathBuf, function: Option<&str>) -> Program {
    let best = || if defines(&source(&file), ADVANCED) { ADVANCED } else { BASIC };
    Program::Homework { function: function.unwrap_or_else(best).into(), file }
}

/// A file that cannot be read still gets its row, where Python says why.
fn source(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).replace('\u{feff}', "")
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn defines(source: &str, function: &str) -> bool {
    let code = source.lines().filter(|line| !line.trim_start().starts_with('#'));
    code.into_iter().any(|line| words(line).take(2).eq(["def", function]))
}

fn imports(source: &str, module: &str) -> bool {
    source.lines().any(|line| {
        matches!(words(line).next(), Some("import" | "from"))
            && words(line).any(|word| word == module)
    })
}

fn gather(folder: &Path, depth: usize, function: &str, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path())).collect();
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('.') && !NOT_HANDED_IN.contains(&&*name)
    });
    paths.sort();
    let is_python = |path: &&PathBuf| {
        path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("py"))
    };
    let siblings: Vec<(&PathBuf, String)> =
        paths.iter().filter(is_python).map(|path| (path, source(path))).collect();
    for (path, text) in &siblings {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_aside =
            stem.starts_with("test") || siblings.iter().any(|(_, other)| imports(other, &stem));
        if defines(text, function) || defines(text, ADVANCED) || !is_aside {
            files.push((*path).clone());
        }
    }
    for path in paths.iter().filter(|path| depth > 0 && path.is_dir()) {
        if gather(path, depth - 1, function, files).is_err() {
            // One student's unreadable folder is one failed row, not the end of the class.
            files.push(path.clone());
        }
    }
    Ok(())
}
