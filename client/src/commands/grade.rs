//! `grade`: marks a class against a `--sheet`, or tests programs on every position.

use std::path::{Path, PathBuf};

use clap::Args;
use nim_homework::{Exam, Marking, Outputs, Sheet};
use nim_protocol::{Level, Setup};

use super::bots::BotFlags;
use super::flags::WithFlags;
use super::grammar::misuse;
use super::rules::RuleFlags;
use super::spreadsheet::CsvFlags;
use super::{report, text};
use crate::console;
use crate::failure::Failure;
use crate::game::Choice;

const MOST_SHEET_BYTES: u64 = 64 * 1024;

/// Its arguments.
#[derive(Args)]
#[command(
    flags = "sheet csv separator feedback decisions gradebook gradescope print piles take last level bot homework function no_sandbox json"
)]
pub(crate) struct Grade {
    /// With --sheet, a class's folder or zip, or one student's files. Otherwise one of the games
    /// below, and more paths for --homework
    #[arg(value_name = "PATH|GAME")]
    words: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    bots: BotFlags,
    #[arg(from_global)]
    level: Option<Level>,
    #[arg(from_global)]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    csv: CsvFlags,
    #[arg(from_global)]
    feedback: Option<PathBuf>,
    #[arg(from_global)]
    decisions: Option<PathBuf>,
    #[arg(from_global)]
    gradebook: Option<PathBuf>,
    #[arg(from_global)]
    gradescope: Option<PathBuf>,
    #[arg(from_global)]
    print: bool,
    #[arg(from_global)]
    json: bool,
}

impl Grade {
    /// Has `nim_homework` do the work, and fails if anyone fell short.
    pub(super) async fn run(mut self) -> Result<(), Failure> {
        if self.level == Some(Level::Strong) {
            return Err(Failure::usage(
                "A standard of strong will not do: choose random, smart or perfect.",
            ));
        }
        match self.sheet.take() {
            Some(sheet) => self.mark(&sheet).await,
            None => self.examine().await,
        }
    }

    async fn mark(self, sheet: &Path) -> Result<(), Failure> {
        let output = self.first_output();
        let Self { words: paths, rules, bots, level, csv, print, json, .. } = self;
        let program =
            first_given(&[("--bot", !bots.bot.is_empty()), ("--homework", !bots.is_empty())]);
        let beside_print = output.or(first_given(&[("--json", json), ("PATH", !paths.is_empty())]));
        if let Some(flag) = program {
            return Err(misuse(format!("--sheet takes no {flag}, only the paths to mark")));
        } else if let Some(extra) = beside_print.filter(|_| print) {
            return Err(misuse(format!("--print marks nothing, and takes no {extra}")));
        } else if paths.is_empty() && !print {
            return Err(misuse(
                "--sheet needs a PATH to mark: a class's folder or zip, or a student's file",
            ));
        }
        let Choice { setup: Setup { piles, take, last, .. }, pile_rules } = rules.for_game(None);
        let unused = first_given(&[
            ("--piles", piles.is_some()),
            ("--take", take.is_some() || !pile_rules.is_empty()),
            ("--last", last.is_some()),
            ("--level", level.is_some()),
            ("--function", bots.function.is_some()),
        ]);
        if let Some(flag) = unused {
            console::notice(&format!(
                "The sheet sets the rules and the checks, so {flag} is not used."
            ));
        }
        let text = sheet_text(sheet)?;
        if print {
            return report::say(&text.lines().map(String::from).collect::<Vec<_>>());
        }
        let sheet = Sheet::parse(&text).map_err(|why| {
            Failure::Usage(format!("The sheet {} will not do: {why}.", sheet.display()))
        })?;
        let outputs = Outputs {
            csv: csv.csv.clone(),
            separator: csv.separator(),
            feedback: self.feedback,
            decisions: self.decisions,
            gradebook: self.gradebook,
            gradescope: self.gradescope,
        };
        let json = json || outputs.prints_results();
        let marking = Marking::new(sheet, &paths, outputs)?;
        report::show(marking.mark(&bots.context()).await?, json, &csv)
    }

    async fn examine(self) -> Result<(), Failure> {
        if let Some(flag) = self.first_output().or(self.print.then_some("--print")) {
            return Err(misuse(format!("{flag} is for grade --sheet")));
        }
        let Self { words, rules, mut bots, level, json, .. } = self;
        let Choice { setup, pile_rules } = rules.for_game(bots.take_words(words)?);
        if bots.is_empty() {
            return Err(misuse(
                "grade needs a --sheet to mark by, or a --bot or a --homework to test",
            ));
        }
        let (programs, exam) = (bots.all()?, Exam::new(&setup, &pile_rules)?);
        report::show(
            exam.grade(&programs, level, &bots.context()).await?,
            json,
            &CsvFlags::default(),
        )
    }

    fn first_output(&self) -> Option<&'static str> {
        first_given(&[
            ("--csv", self.csv.csv.is_some()),
            ("--separator", self.csv.separator.is_some()),
            ("--feedback", self.feedback.is_some()),
            ("--decisions", self.decisions.is_some()),
            ("--gradebook", self.gradebook.is_some()),
            ("--gradescope", self.gradescope.is_some()),
        ])
    }
}

fn first_given(flags: &[(&'static str, bool)]) -> Option<&'static str> {
    flags.iter().find(|(_, is_given)| *is_given).map(|(flag, _)| *flag)
}

/// The text of the built-in sheet with this name, or else of the file.
fn sheet_text(name: &Path) -> Result<String, Failure> {
    if let Some(text) = Sheet::built_in(name) {
        return Ok(text.into());
    }
    let bytes = text::read_up_to(name, MOST_SHEET_BYTES).map_err(|error| {
        let name = name.display();
        Failure::Usage(format!(
            "Cannot read the sheet {name} ({error}); name stones, balls or a TOML file."
        ))
    })?;
    let text = text::decode(&bytes);
    // A lost letter costs no mark in a comment or the title, but would in a winner's words.
    let is_spoiled = |line: &str| {
        let setting = line.split_once('#').map_or(line, |(setting, _)| setting);
        setting.contains(char::REPLACEMENT_CHARACTER) && !setting.starts_with("title")
    };
    match text.lines().position(is_spoiled) {
        Some(at) => Err(Failure::Usage(format!(
            "The sheet {} will not do: line {} is not UTF-8; save it again in that encoding.",
            name.display(),
            at + 1
        ))),
        None => Ok(text),
    }
}
