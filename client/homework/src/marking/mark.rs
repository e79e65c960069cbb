//! Marks one submission: runs each check that the sheet counts.

use super::checks::source::{self, Source};
use super::checks::{computer, ending, functions, header, moves, start};
use super::files::Files;
use super::harness::Harness;
use super::playable::{End, Playable, Step, Target};
use super::referee::Match;
use super::rules::Start;
use super::sandboxed::Sandboxed;
use super::sheet::{Check, Moves, Sheet, Strategy};
use super::verdict::{Mark, Outcome, Verdict};
use super::ways::Ways;
use super::witness::confirmed;
use crate::python::Python;
use crate::submission::{Submission, module_of};

/// Functions that are tried as the way to start a game.
const MOST_ENTRIES: usize = 3;

/// A mark for each of the sheet's checks, and then for each item that is marked by hand.
/// `submission` has had its names restored.
pub(crate) async fn mark(sheet: &Sheet, submission: Submission, python: &Python) -> Vec<Mark> {
    let mut marks = run_checks(sheet, submission, python).await;
    marks.extend(sheet.by_hand.iter().map(|(item, points)| Mark::by_hand(item, *points)));
    marks
}

async fn run_checks(sheet: &Sheet, mut submission: Submission, python: &Python) -> Vec<Mark> {
    if submission.own().next().is_none() {
        let why = format!("There is no Python to run: {}.", submission.found());
        let has_something = submission.trouble.is_some() || !submission.others.is_empty();
        let verdict = |check| match !matches!(check, Check::Runs(_)) && has_something {
            true => Verdict::unsure(&why),
            false => Verdict::fail(&why),
        };
        return sheet.checks().map(|check| check.mark(verdict(check))).collect();
    }
    let copied = Sandboxed::new(&submission, python);
    submission.files.clear();
    match copied {
        Ok(program) => mark_program(sheet, &submission, program).await,
        Err(error) => {
            let why = format!("It could not be copied to be run ({error}).");
            sheet.checks().map(|check| check.mark(Verdict::unsure(&why))).collect()
        }
    }
}

/// The same for `program`, which stands for the Python in `submission`.
pub(super) async fn mark_program(
    sheet: &Sheet,
    submission: &Submission,
    program: impl Playable,
) -> Vec<Mark> {
    let program = &mut Harness::new(program, sheet.rules.counts_up());
    let files = Files::new(program, submission, &sheet.files).await;
    let mut candidates = Vec::new();
    for file in files.games(program).await {
        candidates.push(Candidate::play(program, file, sheet, &files).await);
    }
    let is_a_game = |it: &Candidate| it.ways.is_a_game();
    if candidates.iter().any(is_a_game) {
        candidates.retain(is_a_game);
    } else {
        candidates.truncate(1);
    }
    let mut found = Vec::new();
    for check in sheet.checks() {
        let (mut verdicts, abandoned) = (Vec::new(), program.abandoned);
        for candidate in &candidates {
            verdicts.push((candidate.file, candidate.judge(program, check).await));
        }
        found.push(match program.abandoned == abandoned {
            true => agreed(&verdicts),
            false => Verdict::unsure("It is too slow for this to be tried."),
        });
    }
    let mut marks = Vec::new();
    for (check, verdict) in sheet.checks().zip(found) {
        marks.push(check.mark(confirmed(program, verdict).await));
    }
    marks
}

/// Which of several games counts is not the referee's to guess, so their verdicts must agree.
fn agreed(verdicts: &[(&str, Verdict)]) -> Verdict {
    let Some(first) = verdicts.first() else { return Verdict::fail("There is no Python file.") };
    let Some(other) = verdicts.iter().find(|(_, it)| it.outcome != first.1.outcome) else {
        return first.1.clone();
    };
    let (file, short) = if first.1.outcome == Outcome::Pass { other } else { first };
    let why = format!(
        "Both {} and {} were handed in, and they differ. {file}: {}",
        first.0, other.0, short.why
    );
    Verdict { outcome: Outcome::Unsure, why, ..short.clone() }
}

/// A file that may be the one that the student meant, and how its games went.
struct Candidate<'a> {
    file: &'a str,
    sheet: &'a Sheet,
    files: &'a Files<'a>,
    runs: Verdict,
    ways: Ways,
    /// Another file that only `strategy` plays, with its own `runs` and its games.
    second: Option<(&'a str, Verdict, Ways)>,
}

impl<'a> Candidate<'a> {
    async fn play(
        program: &mut Harness<impl Playable>,
        file: &'a str,
        sheet: &'a Sheet,
        files: &'a Files<'a>,
    ) -> Self {
        let (mut runs, ways) = play(program, file, sheet, files).await;
        if files.required.first() == Some(&None) {
            runs = Verdict::fail(format!(
                "{} is missing, so {file} was played instead.",
                sheet.files[0]
            ));
        }
        let mut candidate = Self { file, sheet, files, runs, ways, second: None };
        if let Some(Ok(other)) = sheet.checks.strategy.as_ref().map(|it| candidate.file_for(it))
            && other != file
        {
            let (runs, ways) = play(program, other, sheet, files).await;
            candidate.second = Some((other, runs, ways));
        }
        candidate
    }

    /// The file that `check` is about, or else the name of the one that is missing.
    fn file_for(&self, check: &Strategy) -> Result<&'a str, &'a str> {
        let mut required = self.sheet.files.iter().zip(&self.files.required);
        match required.find(|(name, _)| Some(*name) == check.file.as_ref()) {
            Some((name, found)) => found.ok_or(name),
            None => Ok(self.file),
        }
    }

    async fn judge(&self, program: &mut Harness<impl Playable>, check: Check<'_>) -> Verdict {
        let (rules, sources) = (&self.sheet.rules, self.files.with_imports(self.file));
        let (ways, mut probed) = (&self.ways, Vec::new());
        match check {
            Check::Runs(_) => self.runs.clone(),
            Check::Beginning(_) => {
                for played in ways.matches() {
                    probed.push(match rules.start {
                        Start::Asked => start::asked_start(program, played, rules).await,
                        Start::Drawn => start::drawn_start(program, played, rules).await,
                    });
                }
                ways.weigh(probed)
            }
            Check::Moves(check) => {
                for played in ways.matches() {
                    probed.push(moves::moves(program, played, rules, check).await);
                }
                self.with_remark_on_second(program, ways.weigh(probed), check).await
            }
            Check::Legal(check) => {
                ways.judge(|played| computer::legal(played, rules, check.random))
            }
            Check::Strategy(check) => self.strategy(check, &sources),
            Check::Ending(check) => {
                let has_legal = self.sheet.checks.legal.is_some();
                let ending = |played: &Match| ending::ending(played, rules, check, has_legal);
                self.or_second(ways.judge(ending), ending)
            }
            Check::Header(check) => ways.judge(|played| header::header(played, rules, check.piece)),
            Check::Functions(check) => functions::functions(&sources, ways, rules, check),
            Check::Cases(check) => source::cases(&sources, &check.function, rules),
            Check::Docstrings(check) => {
                let Files { required, outlines, .. } = self.files;
                let mut handed_in = Vec::from_iter(required.iter().flatten().chain([&self.file]));
                handed_in.dedup();
                let sources = handed_in.into_iter().map(|&file| (file, &outlines[file]));
                source::docstrings(&sources.collect::<Vec<_>>(), check)
            }
        }
    }

    fn strategy(&self, check: &Strategy, sources: &[Source]) -> Verdict {
        let Self { sheet, files, ways, .. } = self;
        let Some((other, runs, its_ways)) = &self.second else {
            return match self.file_for(check) {
                Ok(_) => strategy(ways, None, sources, sheet, check),
                Err(name) => Verdict::fail(format!("{name} is missing.")),
            };
        };
        let verdict = strategy(its_ways, Some(runs), &files.with_imports(other), sheet, check);
        let legal = |played: &Match| computer::legal(played, &sheet.rules, false);
        match ways.judge(legal).outcome {
            // An illegal move that both games make has been counted once.
            Outcome::Fail => verdict,
            _ => self.or_second(verdict, legal),
        }
    }

    /// `verdict`, with a remark if it is a pass and the second file has a game of its own that is not.
    async fn with_remark_on_second(
        &self,
        program: &mut Harness<impl Playable>,
        mut verdict: Verdict,
        check: &Moves,
    ) -> Verdict {
        if let Some((file, _, ways)) = &self.second
            && verdict.outcome == Outcome::Pass
            && self.files.with_imports(file).iter().all(|(other, _)| *other != self.file)
            && let Some(played) = ways.matches().find(|played| played.doubt.is_none())
            && let Verdict { outcome: Outcome::Fail, why, .. } =
                moves::moves(program, played, &self.sheet.rules, check).await
        {
            verdict.why = format!("{} Costs nothing, in {file}: {why}", verdict.why).trim().into();
        }
        verdict
    }

    /// `verdict`, unless it is no failure and the second file's game fails `check`.
    fn or_second(&self, verdict: Verdict, check: impl Fn(&Match) -> Verdict) -> Verdict {
        if let Some((file, _, ways)) = &self.second
            && verdict.outcome != Outcome::Fail
            && let other @ Verdict { outcome: Outcome::Fail, .. } = ways.judge(check)
        {
            return Verdict { why: format!("{file}: {}", other.why), ..other };
        }
        verdict
    }
}

/// Whether `file` starts and asks something, and its games if there is any way to play it.
async fn play(
    program: &mut Harness<impl Playable>,
    file: &str,
    sheet: &Sheet,
    files: &Files<'_>,
) -> (Verdict, Ways) {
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
        return (Verdict::pass(), Ways::play(program, &target, &sheet.rules).await);
    }
    let runs = Verdict::fail(format!("Before it asked anything, it {}.", first.ending()))
        .shown_by(std::slice::from_ref(&first));
    // Writing for Python 2, or forgetting to call main(), is one slip, which should not hide the rest.
    target.is_old = first.error.contains("'raw_input'");
    if target.is_old && program.start(&target, 0, false).await.end == End::Asks {
        return (runs, Ways::play(program, &target, &sheet.rules).await);
    }
    let mut entries: Vec<_> = outlines[file]
        .functions
        .iter()
        .filter(|function| function.needs == 0 && first.end == End::Exits)
        .collect();
    entries.sort_by_key(|function| (function.name != "main", u32::MAX - function.lines.0));
    for function in entries.into_iter().take(MOST_ENTRIES) {
        target.entry = Some(function.name.clone());
        if program.start(&target, 0, false).await.end == End::Asks {
            let ways = Ways::play(program, &target, &sheet.rules).await;
            if ways.is_a_game() {
                return (runs, ways);
            }
        }
    }
    (runs, Ways::default())
}

/// The verdict on the computer in `sources`, with `runs` if no other check has played that file.
fn strategy(
    ways: &Ways,
    runs: Option<&Verdict>,
    sources: &[Source],
    sheet: &Sheet,
    check: &Strategy,
) -> Verdict {
    let named = source::functions(sources, check.function.as_slice());
    let is_imports_fault = sources.iter().skip(1).any(|(_, outline)| !outline.error.is_empty());
    let file = sources[0].0;
    if named.outcome == Outcome::Fail {
        return named;
    } else if let Some(runs) = runs.filter(|_| ways.matches().next().is_none() && !is_imports_fault)
    {
        return Verdict { why: format!("{file}: {}", runs.why), ..runs.clone() };
    }
    let defined = sources.iter().flat_map(|(_, outline)| &outline.functions);
    let function =
        check.function.as_ref().filter(|name| defined.clone().any(|it| it.name == **name));
    ways.judge(|played| {
        let verdict = computer::strategy(played, &sheet.rules, check.level, runs.is_none());
        match function {
            Some(_) if !played.is_watched && verdict.outcome == Outcome::Pass => {
                functions::too_slow_to_watch()
            }
            Some(name) if played.is_watched && !functions::calls(played, name) => {
                Verdict::fail(format!("The game in {file} never calls {name}."))
                    .resting_on(played.example())
            }
            _ => verdict,
        }
    })
}
