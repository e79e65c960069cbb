//! `solve`: who wins from a position, and why.

use nim_protocol::Move;
use serde_json::json;

use crate::commands::Invocation;
use crate::draw;
use crate::failure::Failure;
use crate::net::{Connection, Identity, question};

/// Asks the server, and prints its reasoning.
pub(crate) async fn solve(invocation: &Invocation) -> Result<(), Failure> {
    // A server is told who asks, so that a class's rule about hints applies.
    let server = invocation.server.as_ref();
    let identity = server.map(|_| Identity::of(&invocation.data)).unwrap_or_default();
    let mut connection = Connection::open_or_embed(server, identity).await?;
    let solution = connection.ask(question::solution(invocation.setup.clone())).await?;
    let mut lines = draw::explanation(&solution.explanation);
    if invocation.numbers && connection.has_requests() {
        let advice = connection.ask(question::advice(invocation.setup.clone())).await?;
        lines = draw::hint(&advice, None, true);
    }
    let json = || {
        let moves: Vec<String> = solution.moves.iter().map(Move::to_string).collect();
        json!({"winning": solution.winning, "moves": moves, "explanation": lines.join("\n")})
    };
    super::report::print(invocation, json, || lines.clone())
}
