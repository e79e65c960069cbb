//! `solve`: who wins from a position, and why.

use clap::Args;
use nim_protocol::Move;
use serde_json::json;

use super::flags::WithFlags;
use super::report;
use super::rules::NamedGame;
use super::user::User;
use crate::draw;
use crate::failure::Failure;
use crate::net::{Connection, question};

/// Its arguments.
#[derive(Args)]
#[command(flags = "piles take last numbers json")]
pub(crate) struct Solve {
    #[command(flatten)]
    game: NamedGame,
    #[arg(from_global)]
    numbers: bool,
    #[arg(from_global)]
    json: bool,
}

impl Solve {
    /// Asks the server, and prints its reasoning.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        // A server is told who asks, so that a class's rule about hints applies.
        let (server, setup) = (user.server.as_ref(), self.game.setup());
        let identity = server.map(|_| user.as_known()).unwrap_or_default();
        let mut connection = Connection::open_or_embed(server, identity).await?;
        let solution = connection.ask(question::solution(setup.clone())).await?;
        let mut lines = draw::explanation(&solution.explanation);
        if self.numbers && connection.has_requests() {
            let advice = connection.ask(question::advice(setup)).await?;
            lines = draw::hint(&advice, None, true);
        }
        let json = || {
            let moves: Vec<String> = solution.moves.iter().map(Move::to_string).collect();
            json!({"winning": solution.winning, "moves": moves, "explanation": lines.join("\n")})
        };
        report::print(self.json, json, || lines.clone())
    }
}
