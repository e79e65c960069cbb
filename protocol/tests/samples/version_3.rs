//! The messages that version 3 added.

use nim_protocol::*;

use super::version_2::{GAME, rules};

/// Each new reason, with what older peers are given for it.
pub const REFUSALS: [(Refusal, Refusal); 6] = [
    (Refusal::NameTaken, Refusal::AlreadyPlaying),
    (Refusal::HintsOff, Refusal::NoHintsBetweenPeople),
    (Refusal::NotAdmitted, Refusal::RoomFull),
    (Refusal::OverLimit, Refusal::TooManyGames),
    (Refusal::BadText, Refusal::BadRules),
    (Refusal::UnknownSignIn, Refusal::NoSuchRoom),
];
pub const CLOSE_REASONS: [CloseReason; 2] = [CloseReason::Removed, CloseReason::SignedOut];

pub fn from_client() -> Vec<ClientMessage> {
    let code = "BCDFG".parse().unwrap();
    let requests = [
        Request::Bundles { rules: rules(), piles: vec![3, 4] },
        Request::ReadRoster { code, part: 1, text: "Ana".into(), more: true },
        Request::Offers,
        Request::Underway { code },
    ];
    requests.map(|request| ClientMessage::Ask { id: 7, request }).into()
}

pub fn from_server() -> Vec<ServerMessage> {
    let reply = Reply::Bundles {
        counts_as: vec![3, 4],
        rows: vec![vec![2, 1], vec![4]],
        spoiling: vec![4, 2, 1],
    };
    let seeker = Seeker { name: "Ana".into(), rules: rules(), piles: None };
    let replies = [
        reply,
        Reply::ReadRoster { names: vec!["Ana".into()], note: "note".into() },
        Reply::Offers(vec![Offer { seeker, first: First::Me, rated: false }]),
        Reply::Underway { games: 2, question: true, tournaments: Vec::new() },
    ];
    let replies = replies.map(|reply| ServerMessage::Reply { id: 7, reply });
    replies.into_iter().chain([ServerMessage::CoinAtStake { game: GAME }]).collect()
}

pub fn reasons() -> Vec<ServerMessage> {
    let refusals = REFUSALS.map(|(reason, _)| ServerMessage::Refused { reason, text: "No".into() });
    let closes = CLOSE_REASONS.map(|reason| ServerMessage::Closing { reason, text: "Bye".into() });
    refusals.into_iter().chain(closes).collect()
}
