//! Marks one submission: runs each check that the sheet counts.

use super::checks::source::{self, Source};
use super::checks::{computer, display, refusals};
use super::files::Files;
use super::harness::{End, Program, Step, Target};
use super::referee::Match;
use super::sheet::{Sheet, Start, Strategy};
use super::verdict::{Outcome, Verdict};
use crate::python::Python;
use crate::submission::{Submission, module_of};

/// Functions that are tried as the way to start a game.
const MOST_ENTRIES: usize = 3;

/// A verdict for each of [`Sheet::points`], in that order.
pub(crate) async fn mark(
    sheet: &Sheet,
    submission: &Submission,
    python: &Python,
) -> std::io::Result<Vec<Verdict>> {
    let program = &mut Program::new(submission, python)?;
    let files = Files::new(program, submission, &sheet.files).await;
    let mut marked = Vec::new();
    for file in files.games(program).await {
        marked.push(mark_file(program, file, sheet, &files).await);
    }
    if marked.iter().any(|it| it.is_a_game) {
        marked.retain(|it| it.is_a_game);
    } else {
        marked.truncate(1);
    }
    Ok((0..sheet.points().len()).map(|check| agreed(&marked, check)).collect())
}

/// The verdicts if `file` is the one that the student meant.
struct Marked<'a> {
    file: &'a str,
    is_a_game: bool,
    verdicts: Vec<Verdict>,
}

/// Which of several games counts is not the referee's to guess, so they must agree on a check.
fn agreed(marked: &[Marked], check: usize) -> Verdict {
    let Some(first) = marked.first() else { return Verdict::fail("There is no Python file.") };
    let outcome = |it: &Marked| it.verdicts[check].outcome;
    let Some(other) = marked.iter().find(|it| outcome(it) != outcome(first)) else {
        return first.verdicts[check].clone();
    };
    let short = if outcome(first) == Outcome::Pass { other } else { first };
    let verdict = short.verdicts[check].clone();
    let why = format!(
        "Both {} and {} were handed in, and they differ. {}: {}",
        first.file, other.file, short.file, verdict.why
    );
    Verdict { outcome: Outcome::Unsure, why, ..verdict }
}

async fn mark_file<'a>(
    program: &mut Program,
    file: &'a str,
    sheet: &Sheet,
    files: &Files<'a>,
) -> Marked<'a> {
    let Files { required, outlines, .. } = files;
    let (rules, checks) = (&sheet.rules, &sheet.checks);
    let (mut runs, played) = play(program, file, sheet, files).await;
    if required.first() == Some(&None) {
        runs =
            Verdict::fail(format!("{} is missing, so {file} was played instead.", sheet.files[0]));
    }
    let sources = files.with_imports(file);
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
        checks
            .legal
            .iter()
            .map(|check| by_play(&|played| computer::legal(played, rules, check.random))),
    );
    let mut second = None;
    if let Some(check) = &checks.strategy {
        let index = sheet.files.iter().position(|name| Some(name) == check.file.as_ref());
        verdicts.push(match index.map_or(Some(file), |index| required[index]) {
            None => Verdict::fail(format!("{} is missing.", sheet.files[index.unwrap_or(0)])),
            Some(same) if same == file => strategy(played.as_ref(), None, &sources, sheet, check),
            Some(other) => {
                let (runs, game) = play(program, other, sheet, files).await;
                let sources = files.with_imports(other);
                let verdict = strategy(game.as_ref(), Some(runs), &sources, sheet, check);
                second = game.map(|game| (other, game));
                let legal = |game: &Match| computer::legal(game, rules, false);
                // An illegal move that both games make has been counted once.
                failed_only_in(&second, legal, &verdict)
                    .filter(|_| by_play(&legal).outcome != Outcome::Fail)
                    .unwrap_or(verdict)
            }
        });
    }
    verdicts.extend(checks.ending.iter().map(|check| {
        let ending = |game: &Match| display::ending(game, rules, check);
        let verdict = by_play(&ending);
        failed_only_in(&second, ending, &verdict).unwrap_or(verdict)
    }));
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
    Marked { file, is_a_game: played.is_some_and(|it| it.reading.is_some()), verdicts }
}

/// How the `second` file's game fails `check`, unless `verdict` is a failure already.
fn failed_only_in(
    second: &Option<(&str, Match)>,
    check: impl Fn(&Match) -> Verdict,
    verdict: &Verdict,
) -> Option<Verdict> {
    let (file, game) = second.as_ref().filter(|_| verdict.outcome != Outcome::Fail)?;
    let other = check(game);
    (other.outcome == Outcome::Fail)
        .then(|| Verdict { why: format!("{file}: {}", other.why), ..other })
}

/// Whether `file` starts and asks something, and its games if there is any way to play it.
async fn play(
    program: &mut Program,
    file: &str,
    sheet: &Sheet,
    files: &Files<'_>,
) -> (Verdict, Option<Match>) {
    let Files { required, outlines, .. } = files;
    let names = required.iter().flatten().copied().chain(sheet.files.iter().map(String::as_str));
    let quiet = names.map(|other| module_of(other).into()).collect();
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
        Some(_) if !played.is_watched && verdict.outcome == Outcome::Pass => {
            computer::too_slow_to_watch()
        }
        Some(name) if played.is_watched && !computer::calls(played, name) => {
            Verdict::fail(format!("The game in {} never calls {name}.", sources[0].0))
        }
        _ => verdict,
    }
}
