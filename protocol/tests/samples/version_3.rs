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
    let request = Request::Bundles { rules: rules(), piles: vec![3, 4] };
    vec![ClientMessage::Ask { id: 7, request }]
}

pub fn from_server() -> Vec<ServerMessage> {
    let reply = Reply::Bundles {
        counts_as: vec![3, 4],
        rows: vec![vec![2, 1], vec![4]],
        spoiling: vec![4, 2, 1],
    };
    vec![ServerMessage::Reply { id: 7, reply }, ServerMessage::CoinAtStake { game: GAME }]
}

pub fn reasons() -> Vec<ServerMessage> {
    let refusals = REFUSALS.map(|(reason, _)| ServerMessage::Refused { reason, text: "No".into() });
    let closes = CLOSE_REASONS.map(|reason| ServerMessage::Closing { reason, text: "Bye".into() });
    refusals.into_iter().chain(closes).collect()
}
