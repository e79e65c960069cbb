//! The messages that version 2 added.

use nim_protocol::*;

const GAME: GameId = GameId([1, 2, 3, 4, 5, 6, 7, 8]);
const TOKEN: SeatToken = SeatToken([0xa1; 8]);

fn code() -> RoomCode {
    "KXQMB".parse().unwrap()
}

fn rules() -> Rules {
    let summary = "rules".into();
    Rules { game: GameKind::Balls, take: Take::Any, last: Last::Wins, clock: None, summary }
}

pub fn from_client() -> Vec<ClientMessage> {
    let [game, piles, take, last, first, clock, level] =
        ["balls", "21", "1-4", "wins", "me", "60+1", "smart"].map(String::from);
    let requests = [
        Request::Games,
        Request::Rules(TypedRules { game, piles, take, last, first, clock, level }),
        Request::Seats,
        Request::Rename { name: "Ana".into() },
        Request::Table,
        Request::Invitation { origin: "http://nim".into(), code: code() },
        Request::MyGames { before: Some(9) },
        Request::Standings { from: 20 },
        Request::Summary { game: GAME },
        Request::Review { game: GAME, from: 3 },
        Request::Join { token: TOKEN, code: code() },
    ];
    requests.map(|request| ClientMessage::Ask { id: 300, request }).into()
}

pub fn from_server() -> Vec<ServerMessage> {
    let seeker = Seeker { name: "Ana".into(), rules: rules(), piles: None };
    let mut messages = vec![
        ServerMessage::OthersWaiting { waiting: vec![seeker] },
        ServerMessage::Notice { text: "note".into() },
        ServerMessage::Clocks { left: Pair([1_000, 2]), running: false },
        ServerMessage::Renamed { side: Some(Side::Second), name: "Ben".into() },
    ];
    messages.extend(replies().into_iter().map(|reply| ServerMessage::Reply { id: 300, reply }));
    messages
}

fn replies() -> Vec<Reply> {
    let game = GameInfo {
        game: GameKind::Balls,
        about: "about".into(),
        piece: "ball".into(),
        pieces: "balls".into(),
        smallest: vec![15],
        largest: vec![10_000],
        asks_start: true,
        take: Take::UpTo(4),
        last: Last::Wins,
        first: First::Opponent,
        level: Level::Perfect,
        coin: false,
    };
    let seat = OwnSeat {
        token: TOKEN,
        code: Some(code()),
        rules: rules(),
        opponent: Some("Ben".into()),
        your_turn: true,
        in_use: false,
    };
    let entry = HistoryEntry {
        id: GAME,
        game: GameKind::Balls,
        players: Pair(["Ana".into(), "Ben".into()]),
        outcome: Outcome { winner: Side::First, ending: Ending::Resigned, coin: false },
        ended_at: 7,
    };
    let standing = Standing { name: "Ana".into(), wins: 3, losses: 2, coins: 1 };
    let review =
        Review { entry: entry.clone(), rules: rules(), start: vec![21], moves: vec![], next: None };
    vec![
        Reply::Refused { reason: Refusal::Unexpected, text: "no".into() },
        Reply::Games(vec![game]),
        Reply::Rules {
            setup: Setup::default(),
            level: Some(Level::Smart),
            rules: rules(),
            coin: true,
        },
        Reply::Seats(vec![seat.clone()]),
        Reply::Rename { name: "Ana 2".into() },
        Reply::Table { coin: true, chat: vec![(Side::First, "hi".into())] },
        Reply::Invitation { link: "http://nim".into(), qr_code: vec!["10".into()] },
        Reply::MyGames { games: vec![(entry, Side::Second)], damaged: 1, next: Some(4) },
        Reply::Standings {
            players: vec![standing.clone()],
            next: Some(20),
            you: Some((5, standing)),
        },
        Reply::Summary(Summary { you: Some(Side::First), why: "why".into() }),
        Reply::Review(Box::new(review)),
        Reply::Join { elsewhere: Some(seat) },
    ]
}
