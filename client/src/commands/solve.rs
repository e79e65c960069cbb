//! `solve`: who wins from a position, and why.

use clap::Args;
use nim_protocol::{GameKind, Move, PileRule};
use serde_json::json;

use super::flags::WithFlags;
use super::grammar::misuse;
use super::report;
use super::rules::NamedGame;
use super::user::User;
use crate::draw;
use crate::failure::Failure;
use crate::net::{Connection, question};

/// Its arguments.
#[derive(Args)]
#[command(flags = "piles take last most numbers json")]
pub(crate) struct Solve {
    #[command(flatten)]
    game: NamedGame,
    #[arg(from_global)]
    most: Option<u32>,
    #[arg(from_global)]
    numbers: bool,
    #[arg(from_global)]
    json: bool,
}

impl Solve {
    /// Asks the server, and prints its reasoning.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let (server, mut choice) = (user.server.as_ref(), self.game.choice());
        if self.most.is_some() && choice.game() != Some(GameKind::Fibonacci) {
            return Err(misuse("--most is for solve fibonacci"));
        }
        choice.pile_rules.extend(self.most.map(PileRule::Twice));
        // A server is told who asks, so that a class's rule about hints applies.
        let identity = server.map(|_| user.as_known()).unwrap_or_default();
        let mut connection = Connection::open_or_embed(server, identity).await?;
        let solution = choice.ask(&mut connection, question::solution).await?;
        let mut lines = draw::explanation(&solution.explanation);
        if self.numbers && connection.has_requests() {
            let advice = choice.ask(&mut connection, question::advice).await?;
            lines = draw::hint(&advice, None, true);
        }
        let json = || {
            let moves: Vec<String> = solution.moves.iter().map(Move::to_string).collect();
            json!({"winning": solution.winning, "moves": moves, "explanation": lines.join("\n")})
        };
        report::print(self.json, json, || lines.clone())
    }
}
