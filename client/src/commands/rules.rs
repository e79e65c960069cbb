//! The arguments that say which game is meant.

use clap::Args;
use nim_protocol::{First, GameKind, Last, Setup, TimeControl, TypedPiles, TypedTake};

use crate::game::Choice;

/// The flags that change a game's rules.
#[derive(Args)]
#[command(after_help = games_help())]
pub(super) struct RuleFlags {
    #[arg(from_global)]
    piles: Option<TypedPiles>,
    #[arg(from_global)]
    take: Option<TypedTake>,
    #[arg(from_global)]
    last: Option<Last>,
    #[arg(from_global)]
    first: Option<First>,
    #[arg(from_global)]
    clock: Option<TimeControl>,
}

impl RuleFlags {
    /// `game` under these rules.
    pub(super) fn for_game(self, game: Option<GameKind>) -> Choice {
        let Self { piles, take, last, first, clock } = self;
        let TypedTake { take, pile_rules, .. } = take.unwrap_or_default();
        let setup = Setup { game, piles: piles.map(|piles| piles.sizes), take, last, first, clock };
        Choice { setup, pile_rules }
    }
}

/// The game that follows a command, and the flags that change it.
#[derive(Args)]
pub(crate) struct NamedGame {
    /// One of the games below
    game: Option<GameKind>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl NamedGame {
    /// What to ask a server for.
    pub(super) fn choice(self) -> Choice {
        self.rules.for_game(self.game)
    }
}

/// The list of games, for the end of a command's help.
pub(super) fn games_help() -> String {
    let games = nim_server::games().into_iter();
    let rows = games.map(|info| format!("\n  {:<11}{}", info.game.to_string(), info.about));
    format!("Games (the first is the default):{}", rows.collect::<String>())
}
