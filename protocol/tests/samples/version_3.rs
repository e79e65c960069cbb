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
        Request::Bundles { rules: rules(), piles: vec![3, 4], pile_rules: pile_rules() },
        Request::ReadRoster { code, part: 1, text: "Ana".into(), more: true },
        Request::Offers,
        Request::Underway { code },
        Request::DeletePlayer,
    ];
    let token = SeatToken([7; 8]);
    let setup = |game| Setup { game: Some(game), ..Setup::default() };
    let (name, with) = (Some("Ana".into()), "Ben".into());
    let others = [
        ClientMessage::PileRules(pile_rules()),
        ClientMessage::Together { token, setup: setup(GameKind::Halves), name, with },
        ClientMessage::PlayFrom { token, setup: setup(GameKind::Fibonacci) },
    ];
    requests
        .map(|request| ClientMessage::Ask { id: 7, request })
        .into_iter()
        .chain(others)
        .collect()
}

fn pile_rules() -> Vec<PileRule> {
    vec![PileRule::Fixed(Take::UpTo(3)), PileRule::Half, PileRule::Twice(4)]
}

/// The pictures that it added, in a reply of version 2.
pub fn pictures() -> ServerMessage {
    let picture = |figure| Picture { piles: vec![9], figure, described: "d".into() };
    let counting = Counting::EachPile(vec![vec![(8, 4), (9, 2)]]);
    let advice = Advice {
        moves: Vec::new(),
        nudge: "n".into(),
        picture: picture(Figure::Rows { rows: vec![1, 2, 4], spare: 2 }),
        caption: "c".into(),
        answer: "a".into(),
        why: "w".into(),
        after: Some(picture(Figure::Bundles { counting, rows: vec![vec![2]], unpaired: vec![2] })),
    };
    ServerMessage::Reply { id: 7, reply: Reply::Hint(Box::new(advice)) }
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
        Reply::DeletePlayer,
    ];
    let replies = replies.map(|reply| ServerMessage::Reply { id: 7, reply });
    let others = [
        ServerMessage::CoinAtStake { game: GAME },
        ServerMessage::Takes(vec![Takes { rules: pile_rules(), now: vec![Take::UpTo(0)] }]),
        ServerMessage::AskStart { game: GameKind::Medley },
    ];
    replies.into_iter().chain(others).collect()
}

pub fn reasons() -> Vec<ServerMessage> {
    let refusals = REFUSALS.map(|(reason, _)| ServerMessage::Refused { reason, text: "No".into() });
    let closes = CLOSE_REASONS.map(|reason| ServerMessage::Closing { reason, text: "Bye".into() });
    refusals.into_iter().chain(closes).collect()
}
