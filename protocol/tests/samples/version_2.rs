//! The messages that version 2 added.

use nim_protocol::*;

pub fn from_client() -> Vec<ClientMessage> {
    vec![ClientMessage::Ask { id: 300, request: Request::Games }]
}

pub fn from_server() -> Vec<ServerMessage> {
    let game = GameInfo {
        game: GameKind::Balls,
        about: "about".into(),
        smallest: vec![15],
        largest: vec![10_000],
        asks_start: true,
        take: Take::UpTo(4),
        last: Last::Wins,
        first: First::Opponent,
        level: Level::Perfect,
        coin: false,
    };
    let summary = "rules".into();
    let rules = Rules { game: game.game, take: Take::Any, last: game.last, clock: None, summary };
    let seeker = Seeker { name: "Ana".into(), rules, piles: None };
    let replies = [
        Reply::Refused { reason: Refusal::Unexpected, text: "no".into() },
        Reply::Games(vec![game]),
    ];
    let mut messages = vec![
        ServerMessage::OthersWaiting { waiting: vec![seeker] },
        ServerMessage::Notice { text: "note".into() },
    ];
    messages.extend(replies.map(|reply| ServerMessage::Reply { id: 300, reply }));
    messages
}
