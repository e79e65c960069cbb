//! `league`: every program against every other.

use std::path::PathBuf;

use clap::Args;
use nim_protocol::Seed;

use super::bots::BotFlags;
use super::flags::WithFlags;
use super::grammar::misuse;
use super::report;
use super::rules::RuleFlags;
use super::spreadsheet::CsvFlags;
use crate::failure::Failure;
use crate::game::Choice;

/// Its arguments.
#[derive(Args)]
#[command(flags = "piles take last seed bot homework function no_sandbox csv separator json")]
pub(crate) struct League {
    /// One of the games below, and more paths for --homework
    #[arg(value_name = "GAME|PATH")]
    words: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    bots: BotFlags,
    #[arg(from_global)]
    seed: Option<u64>,
    #[command(flatten)]
    csv: CsvFlags,
    #[arg(from_global)]
    json: bool,
}

impl League {
    /// Has `nim_homework` play it, and reports it.
    pub(super) async fn run(self) -> Result<(), Failure> {
        let Self { words, rules, mut bots, seed, csv, json } = self;
        if bots.is_empty() {
            return Err(misuse("league needs programs to play: --homework PATH or --bot CMD"));
        }
        let Choice { setup, pile_rules } = rules.for_game(bots.take_words(words)?);
        let (programs, context) = (bots.all()?, bots.context());
        let league =
            nim_homework::League::new(&programs, &setup, &pile_rules, seed.map(Seed), &context)
                .await?;
        csv.prepare()?;
        report::show(league.play().await, json, &csv)
    }
}
