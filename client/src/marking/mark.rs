//! Marks one submission: chooses the file to play, and runs each check that the sheet counts.

use std::collections::BTreeMap;
use std::path::Path;

use super::checks::source::{self, Source};
use super::checks::{computer, display, refusals};
use super::program::{End, Outline, Program, Step, Target};
use super::referee::Match;
use super::sheet::{Sheet, Start, Strategy};
use super::verdict::{Outcome, Verdict};
use crate::python::Workspace;

/// Files that are looked at, and functions that are tried as the way to start a game.
const MOST_FILES: usize = 40;
const MOST_ENTRIES: usize = 3;

type Outlines = BTreeMap<String, Outline>;

/// A verdict for each of [`Sheet::points`], in that order. `files` are the Python files in `workspace`.
pub(crate) async fn mark(sheet: &Sheet, workspace: &Workspace, files: &[String]) -> Vec<Verdict> {
    let (program, rules, checks) = (&mut Program::new(workspace), &sheet.rules, &sheet.checks);
    let mut outlines = Outlines::new();
    let mut files = files.to_vec();
    files.sort_by_key(|file| {
        (!sheet.files.iter().any(|wanted| is_called(file, wanted)), file.matches('/').count())
    });
    for file in files.into_iter().take(MOST_FILES) {
        let outline = program.outline(&file).await;
        outlines.insert(file, outline);
    }
    let required = required_files(sheet, &outlines);
    let Some(file) = main_file(program, &required, &outlines).await else {
        return sheet.points().iter().map(|_| Verdict::fail("There is no Python file.")).collect();
    };
    let (mut runs, played) = play(program, file, sheet, &required, &outlines).await;
    if required.first() == Some(&None) {
        runs =
            Verdict::fail(format!("{} is missing, so {file} was played instead.", sheet.files[0]));
    }
    let sources = with_imports(file, &outlines);
    let unplayed = || Verdict::unsure("It could not be played.");

    let mut verdicts = Vec::from_iter(checks.runs.as_ref().map(|_| runs));
    if checks.start.is_some() {
        verdicts.push(match (&played, rules.start) {
            (Some(played), Start::Asked) => refusals::asked_start(program, played, rules).await,
            (Some(played), Start::Drawn) => refusals::drawn_start(program, played, rules).await,
            (None, _) => unplayed(),
        });
    }
    if let Some(check) = &checks.moves {
        verdicts.push(match &played {
            Some(played) => refusals::moves(program, played, rules, check).await,
            None => unplayed(),
        });
    }
    let by_play = |check: &dyn Fn(&Match) -> Verdict| played.as_ref().map_or_else(unplayed, check);
    verdicts.extend(
        checks.legal.iter().map(|check| by_play(&|played| computer::legal(played, rules, check))),
    );
    if let Some(check) = &checks.strategy {
        let index = sheet.files.iter().position(|name| Some(name) == check.file.as_ref());
        verdicts.push(match index.map_or(Some(file), |index| required[index]) {
            None => Verdict::fail(format!("{} is missing.", sheet.files[index.unwrap_or(0)])),
            Some(same) if same == file => strategy(played.as_ref(), None, &sources, sheet, check),
            Some(other) => {
                let (runs, played) = play(program, other, sheet, &required, &outlines).await;
                strategy(played.as_ref(), Some(runs), &with_imports(other, &outlines), sheet, check)
            }
        });
    }
    verdicts.extend(
        checks.ending.iter().map(|check| by_play(&|played| display::ending(played, rules, check))),
    );
    verdicts.extend(
        checks
            .header
            .iter()
            .map(|check| by_play(&|played| display::header(played, rules, check.piece))),
    );
    verdicts.extend(checks.functions.iter().map(|check| {
        match source::functions(&sources, &check.names) {
            named if named.outcome != Outcome::Pass || !check.computer_returns => named,
            _ if sources
                .iter()
                .flat_map(|(_, outline)| &outline.functions)
                .all(|function| !function.gives)
                && sources.iter().all(|(_, it)| it.error.is_empty()) =>
            {
                Verdict::fail("No function returns anything for the computer's move.")
            }
            _ => by_play(&|played| computer::has_function_for_move(played, rules)),
        }
    }));
    verdicts
        .extend(checks.cases.iter().map(|check| source::cases(&sources, &check.function, rules)));
    verdicts.extend(checks.docstrings.iter().map(|check| {
        let mut handed_in: Vec<&str> = required.iter().flatten().copied().chain([file]).collect();
        handed_in.dedup();
        source::docstrings(
            &handed_in.iter().map(|&file| (file, &outlines[file])).collect::<Vec<_>>(),
            check,
        )
    }));
    verdicts
}

fn module_of(file: &str) -> &str {
    Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file)
}

/// Whether `file` is the `wanted` one, perhaps with more in its name, as in `Ana_HW5-basic (1).py`.
fn is_called(file: &str, wanted: &str) -> bool {
    let letters =
        |file: &str| module_of(file).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(file).contains(&letters(wanted))
}

/// The file that answers to each that the sheet requires.
fn required_files<'a>(sheet: &Sheet, outlines: &'a Outlines) -> Vec<Option<&'a str>> {
    let best = |wanted: &String| {
        let alike = outlines.keys().filter(|file| is_called(file, wanted));
        alike
            .min_by_key(|file| (module_of(file) != module_of(wanted), file.len()))
            .map(String::as_str)
    };
    sheet.files.iter().map(best).collect()
}

/// The first required file or else, of those that no other imports, the likeliest that asks something.
async fn main_file<'a>(
    program: &mut Program<'_>,
    required: &[Option<&'a str>],
    outlines: &'a Outlines,
) -> Option<&'a str> {
    if let Some(Some(first)) = required.first() {
        return Some(first);
    }
    let is_imported = |file: &str| {
        outlines.values().any(|outline| outline.imports.iter().any(|name| name == module_of(file)))
    };
    let mut files: Vec<&str> = outlines.keys().map(String::as_str).collect();
    files.sort_by_key(|file| {
        (
            is_imported(file),
            required.contains(&Some(file)),
            !file.to_lowercase().contains("nim"),
            module_of(file).starts_with("test"),
        )
    });
    for file in files.iter().take(MOST_ENTRIES).filter(|_| files.len() > 1) {
        if program.start(&Target { file: (*file).into(), ..Target::default() }, 0, false).await.end
            == End::Asks
        {
            return Some(file);
        }
    }
    files.first().copied()
}

/// `file`, and the student's files that it imports.
fn with_imports<'a>(file: &'a str, outlines: &'a Outlines) -> Vec<Source<'a>> {
    let is_imported = |other: &str| {
        other != file
            && outlines[file]
                .imports
                .iter()
                .any(|name| name.rsplit('.').next() == Some(module_of(other)))
    };
    let imported = outlines
        .iter()
        .filter(|(other, _)| is_imported(other))
        .map(|(other, outline)| (other.as_str(), outline));
    [(file, &outlines[file])].into_iter().chain(imported).collect()
}

/// Whether `file` starts and asks something, and its games if there is any way to play it.
async fn play(
    program: &mut Program<'_>,
    file: &str,
    sheet: &Sheet,
    required: &[Option<&str>],
    outlines: &Outlines,
) -> (Verdict, Option<Match>) {
    let quiet = required.iter().flatten().map(|other| module_of(other).into()).collect();
    let mut target = Target { file: file.into(), quiet, ..Target::default() };
    let mut first: Step = program.start(&target, 0, false).await;
    // A drawn start may be so small that the game is over at once, or may crash only now and then.
    for seed in 1..4 {
        if matches!(first.end, End::Exits | End::Crashes) && first.draw.is_some() {
            first = program.start(&target, seed, false).await;
        }
    }
    if first.end == End::Asks {
        return (Verdict::pass(), Some(Match::play(program, &target, &sheet.rules).await));
    }
    let runs = Verdict::fail(format!("Before it asked anything, it {}.", first.ending()))
        .shown_by(std::slice::from_ref(&first));
    // Writing for Python 2, or forgetting to call main(), is one slip, which should not hide the rest.
    target.is_old = first.error.contains("'raw_input'");
    if target.is_old && program.start(&target, 0, false).await.end == End::Asks {
        return (runs, Some(Match::play(program, &target, &sheet.rules).await));
    }
    let mut entries: Vec<_> = outlines[file]
        .functions
        .iter()
        .filter(|function| !function.takes && first.end == End::Exits)
        .collect();
    entries.sort_by_key(|function| (function.name != "main", u32::MAX - function.lines.0));
    for function in entries.into_iter().take(MOST_ENTRIES) {
        target.entry = Some(function.name.clone());
        if program.start(&target, 0, false).await.end == End::Asks {
            let played = Match::play(program, &target, &sheet.rules).await;
            if played.reading.is_some() {
                return (runs, Some(played));
            }
        }
    }
    (runs, None)
}

/// The verdict on the computer in `sources`, with `runs` if no other check has played that file.
fn strategy(
    played: Option<&Match>,
    runs: Option<Verdict>,
    sources: &[Source],
    sheet: &Sheet,
    check: &Strategy,
) -> Verdict {
    let named = source::functions(sources, check.function.as_slice());
    let is_imports_fault = sources.iter().skip(1).any(|(_, outline)| !outline.error.is_empty());
    let Some(played) = played.filter(|_| named.outcome != Outcome::Fail) else {
        return match runs {
            _ if named.outcome == Outcome::Fail => named,
            Some(runs) if !is_imports_fault => {
                Verdict { why: format!("{}: {}", sources[0].0, runs.why), ..runs }
            }
            _ => Verdict::unsure("It could not be played."),
        };
    };
    let verdict = computer::strategy(played, &sheet.rules, check.level, runs.is_none());
    let is_defined = |name: &&String| {
        sources
            .iter()
            .flat_map(|(_, outline)| &outline.functions)
            .any(|function| function.name == **name)
    };
    match check.function.as_ref().filter(is_defined) {
        Some(name) if played.reading.is_some() && !computer::calls(played, name) => {
            Verdict::fail(format!("The game in {} never calls {name}.", sources[0].0))
        }
        _ => verdict,
    }
}
