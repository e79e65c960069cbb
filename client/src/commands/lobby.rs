//! `lobby`: the servers, who waits on each, and their public games.

use clap::Args;
use futures_util::future::join_all;
use nim_protocol::{PublicGame, Seeker, ServerInfo, Takes, printable};
use serde_json::{Value, json};

use super::flags::WithFlags;
use super::report;
use super::user::User;
use crate::draw::{self, HEADING, paint};
use crate::failure::Failure;
use crate::net::{self, Address, Connection, Identity, Privacy, Role, question};

struct Listing {
    address: Address,
    server: ServerInfo,
    privacy: Privacy,
    key: Option<String>,
    waiting: Vec<Seeker>,
    /// What each of them has chosen for the piles, if any has.
    takes: Vec<Takes>,
    games: Vec<PublicGame>,
    total_games: u32,
}

/// Its arguments.
#[derive(Args)]
#[command(flags = "json")]
pub(crate) struct Lobby {
    #[arg(from_global)]
    json: bool,
}

impl Lobby {
    /// Lists the named server, or every one on the LAN.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        // A pupil's lobby is their class's, so a server is told who has signed in there.
        let data = &user.data;
        let identity = |is_signed_in| {
            if is_signed_in { Identity::of(data) } else { Identity::nobody(data, Role::Stranger) }
        };
        let servers = match &user.server {
            Some(address) => {
                let is_signed_in = !data.sign_ins().is_empty()
                    && data.sign_in_on(net::server_at(address).await?).is_some();
                vec![(address.clone(), identity(is_signed_in))]
            }
            None => (net::find_all(data).await?.into_iter())
                .map(|found| (found.address, identity(data.sign_in_on(found.server.id).is_some())))
                .collect(),
        };
        let mut answers = join_all(servers.into_iter().map(ask)).await;
        if answers.iter().any(Result::is_ok) {
            // One server that has just gone is no reason to hide the rest.
            answers.retain(Result::is_ok);
        }
        let listings = answers.into_iter().collect::<Result<Vec<_>, _>>()?;
        report::print(
            self.json,
            || json!({"servers": listings.iter().map(to_json).collect::<Value>()}),
            || listings.iter().map(to_lines).collect::<Vec<_>>().join(&String::new()),
        )
    }
}

async fn ask((address, identity): (Address, Identity)) -> Result<Listing, Failure> {
    let mut connection = match Connection::open(&address, &identity).await {
        Err(Failure::KeyChanged { .. }) => {
            Connection::open(&address, &Identity::nobody(&identity.data, Role::Scout)).await?
        }
        opened => opened?,
    };
    let ((waiting, games, total_games), takes) =
        connection.ask_with_takes(question::lobby()).await?;
    let (key, Connection { server, privacy, .. }) = (connection.key(), connection);
    Ok(Listing { address, server, privacy, key, waiting, takes, games, total_games })
}

fn to_json(listing: &Listing) -> Value {
    let seeker = |(index, seeker): (usize, &Seeker)| {
        json!({
            "name": seeker.name,
            "game": seeker.rules.game.to_string(),
            "rules": seeker.rules.summary,
            "command": draw::match_command(seeker, listing.takes.get(index)),
        })
    };
    let game = |game: &PublicGame| json!({"code": game.code, "game": game.game.to_string(), "players": game.players.0});
    json!({
        "name": listing.server.name,
        "address": listing.address.to_string(),
        "one_room": listing.server.one_room,
        "private": listing.privacy == Privacy::Private,
        "key": listing.key,
        "key_changed": listing.privacy == Privacy::KeyChanged,
        "waiting": listing.waiting.iter().enumerate().map(seeker).collect::<Value>(),
        "games": listing.games.iter().map(game).collect::<Value>(),
        "total_games": listing.total_games,
    })
}

fn to_lines(listing: &Listing) -> Vec<String> {
    let mut lines = Vec::new();
    if listing.privacy == Privacy::KeyChanged {
        let what =
            if listing.key.is_some() { "Its key has changed" } else { "It no longer encrypts" };
        lines.push(format!("{what}, so someone may be posing as it."));
        lines.push(format!("If its owner meant that: nim-client forget {}", listing.address));
    }
    if listing.server.one_room {
        lines.push("A private room: ask its host for the code.".into());
    } else if listing.waiting.is_empty() {
        lines.push("Nobody is waiting for a match.".into());
    }
    lines.extend(draw::seekers(&listing.waiting, &listing.takes));
    for PublicGame { code, game, players } in &listing.games {
        let players = players.0.join(" and ");
        lines.push(format!("{players} are playing {game}: nim-client watch {code}"));
    }
    match (listing.total_games as usize).saturating_sub(listing.games.len()) {
        0 if listing.games.is_empty() && !listing.server.one_room => {
            lines.push("No public game is being played.".into())
        }
        0 => {}
        more => lines.push(format!("{more} more games are being played.")),
    }
    lines.extend(listing.key.iter().map(|key| format!("Key: {key}")));
    let heading = paint(HEADING, &format!("{} at {}", listing.server.name, listing.address));
    std::iter::once(heading)
        .chain(lines.iter().map(|line| format!("  {}", printable(line))))
        .collect()
}
