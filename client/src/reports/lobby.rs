//! `lobby`: the servers, who waits on each, and their public games.

use futures_util::future::join_all;
use nim_protocol::{ClientMessage, PublicGame, Seeker, ServerInfo, ServerMessage, printable};
use serde_json::{Value, json};

use crate::command::Invocation;
use crate::draw::{HEADING, paint};
use crate::failure::Failure;
use crate::net::{self, Address, Caller, Connection};

struct Listing {
    address: Address,
    server: ServerInfo,
    waiting: Vec<Seeker>,
    games: Vec<PublicGame>,
    total_games: u32,
}

/// Lists the named server, or every one on the LAN.
pub(crate) async fn lobby(invocation: &Invocation) -> Result<(), Failure> {
    let addresses = match &invocation.server {
        Some(address) => vec![address.clone()],
        None => net::find_all().await?.into_iter().map(|found| found.address).collect(),
    };
    let mut answers = join_all(addresses.into_iter().map(ask)).await;
    if answers.iter().any(Result::is_ok) {
        // One server that has just gone is no reason to hide the rest.
        answers.retain(Result::is_ok);
    }
    let listings = answers.into_iter().collect::<Result<Vec<_>, _>>()?;
    super::print(
        invocation,
        || json!({"servers": listings.iter().map(to_json).collect::<Value>()}),
        || listings.iter().map(to_lines).collect::<Vec<_>>().join(&String::new()),
    )
}

async fn ask(address: Address) -> Result<Listing, Failure> {
    let mut connection = Connection::open(&address, &Caller::default()).await?;
    match connection.ask(&ClientMessage::Lobby).await? {
        ServerMessage::Lobby { waiting, games, total_games } => {
            Ok(Listing { address, server: connection.server, waiting, games, total_games })
        }
        _ => Err(Failure::confused()),
    }
}

/// The command that asks for the same rules as `seeker`.
fn command(seeker: &Seeker) -> String {
    let rules = &seeker.rules;
    let sizes = |piles: &Vec<u32>| piles.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let piles =
        seeker.piles.as_ref().map(|piles| format!(" --piles {}", sizes(piles))).unwrap_or_default();
    let clock = rules.clock.map(|clock| format!(" --clock {clock}")).unwrap_or_default();
    format!(
        "nim-client match {}{piles} --take {} --last {}{clock}",
        rules.game, rules.take, rules.last
    )
}

fn to_json(listing: &Listing) -> Value {
    let seeker = |seeker: &Seeker| json!({"name": seeker.name, "game": seeker.rules.game.to_string(), "rules": seeker.rules.summary, "command": command(seeker)});
    let game = |game: &PublicGame| json!({"code": game.code, "game": game.game.to_string(), "players": game.players.0});
    json!({
        "name": listing.server.name,
        "address": listing.address.to_string(),
        "one_room": listing.server.one_room,
        "waiting": listing.waiting.iter().map(seeker).collect::<Value>(),
        "games": listing.games.iter().map(game).collect::<Value>(),
        "total_games": listing.total_games,
    })
}

fn to_lines(listing: &Listing) -> Vec<String> {
    let mut lines = Vec::new();
    if listing.server.one_room {
        lines.push("A private room: ask its host for the code.".into());
    } else if listing.waiting.is_empty() {
        lines.push("Nobody is waiting for a match.".into());
    }
    for seeker in &listing.waiting {
        lines.push(format!(
            "{} waits to play {}: {}",
            seeker.name,
            seeker.rules.game,
            command(seeker)
        ));
    }
    for PublicGame { code, game, players } in &listing.games {
        lines.push(format!(
            "{} and {} are playing {game}: nim-client watch {code}",
            players.0[0], players.0[1]
        ));
    }
    match (listing.total_games as usize).saturating_sub(listing.games.len()) {
        0 if listing.games.is_empty() && !listing.server.one_room => {
            lines.push("No public game is being played.".into())
        }
        0 => {}
        more => lines.push(format!("{more} more games are being played.")),
    }
    let heading = paint(HEADING, &format!("{} at {}", listing.server.name, listing.address));
    std::iter::once(heading)
        .chain(lines.iter().map(|line| format!("  {}", printable(line))))
        .collect()
}
