//! At least one of every message, and of every variant inside them. Only ever append.

mod classes;
mod tournaments;
pub mod version_2;
pub mod version_3;

use nim_protocol::*;

const GAME: GameId = GameId([1, 2, 3, 4, 5, 6, 7, 8]);
const TOKEN: SeatToken = SeatToken([0xa1, 0xa2, 0xa3, 0xa4, 0xa5, 0xa6, 0xa7, 0xa8]);
const SECRET: Secret = Secret([0x5e; 16]);
const CLOCK: Option<TimeControl> = Some(TimeControl { seconds: 300, increment: 2 });
const PLAY: Move = Move { pile: 1, count: 2 };
const OUTCOME: Outcome = Outcome { winner: Side::Second, ending: Ending::PlayedOut, coin: true };

fn code() -> RoomCode {
    "KXQMB".parse().unwrap()
}

pub fn from_client() -> Vec<ClientMessage> {
    use ClientMessage::*;
    let (game, token, code) = (GAME, TOKEN, code());
    let full = Setup {
        game: Some(GameKind::Classic),
        piles: Some(vec![3, 10_000]),
        take: Some(Take::List(vec![1, 3])),
        last: Some(Last::Loses),
        first: Some(First::Me),
        clock: CLOCK,
    };
    let named = |game, first| Setup { game: Some(game), first: Some(first), ..Setup::default() };
    let answers = vec![Answer { piles: vec![6], wish: Wish { pile: None, count: 2 } }];
    vec![
        Hello { magic: MAGIC.into(), oldest: 1, newest: 2 },
        Identify { secret: SECRET, name: Some("Zoë".into()) },
        Pong,
        Play { token, setup: Setup::default(), level: None, seed: None, bot: false },
        Play {
            token,
            setup: full,
            level: Some(Level::Strong),
            seed: Some(Seed(u64::MAX)),
            bot: true,
        },
        Match { token, setup: named(GameKind::Balls, First::Opponent) },
        Host { token, setup: named(GameKind::Protons, First::Random), bot: true },
        Join { token, code },
        Resume { token: Some(token) },
        Watch { code: Some(code) },
        Move { game, turn: 3, wish: PLAY.into() },
        Resign { game },
        Claim { game },
        Rematch { game },
        Decline { game },
        Hint,
        Say { text: "hi".into() },
        Leave,
        Lobby,
        FindRoom { code },
        History { before: Some(70_000) },
        Review { game: Some(game), from: 9 },
        Leaderboard { from: 64 },
        Solve { setup: named(GameKind::Marienbad, First::Me) },
        Exam { setup: named(GameKind::Nimatron, First::Me), from: 200 },
        Judge { setup: Setup::default(), level: Level::Smart, answers },
    ]
}

pub fn from_server() -> Vec<ServerMessage> {
    use ServerMessage as M;
    let text = || String::from("Why.");
    let rules = |take| Rules {
        game: GameKind::Stones,
        take,
        last: Last::Wins,
        clock: CLOCK,
        summary: text(),
    };
    let players = || Pair(["Ana".into(), "Ben".into()]);
    let entry = HistoryEntry {
        id: GAME,
        game: GameKind::Stones,
        players: players(),
        outcome: OUTCOME,
        ended_at: 1_800_000_000,
    };
    let seat = |presence, score| SeatView {
        name: "Ana".into(),
        presence,
        score,
        wants_rematch: score > 1,
    };
    let server = ServerInfo {
        id: ServerId([0x1d; 16]),
        name: "den".into(),
        chat: true,
        web: false,
        stores: true,
        one_room: false,
    };
    let mut messages = vec![
        M::Welcome { version: 1, server: server.clone(), secret: SECRET },
        M::Welcome {
            version: 1,
            server: ServerInfo { web: true, stores: false, ..server },
            secret: SECRET,
        },
        M::Incompatible { oldest: 2, newest: 3 },
        M::Identified { name: Some("Ana 2".into()) },
        M::Ping,
        M::AskStart { game: GameKind::Balls },
        M::Waiting { token: Some(TOKEN), code: Some(code()), rules: rules(Take::Any) },
        M::Snapshot(Box::new(Snapshot {
            game: GAME,
            rules: rules(Take::UpTo(3)),
            code: Some(code()),
            level: Some(Level::Perfect),
            you: Some(Side::First),
            token: Some(TOKEN),
            seats: Pair([seat(Presence::Here, 1), seat(Presence::Away { grace_seconds: 60 }, 2)]),
            start: vec![3, 4],
            piles: vec![3, 2],
            turn: 2,
            recent: vec![PLAY],
            clocks: Some(Pair([301_000, 300_000])),
            outcome: Some(OUTCOME),
        })),
        M::Moved { turn: 3, play: PLAY, last: false, clocks: Some(Pair([9_000, 200])) },
        M::Cancelled,
        M::Presence { side: Side::First, presence: Presence::Overdue },
        M::Presence { side: Side::Second, presence: Presence::Left },
        M::RematchOffered,
        M::Chat { side: Side::Second, text: "hi".into() },
        M::Paused { paused: true },
        M::Solution(Solution {
            winning: true,
            moves: vec![PLAY],
            explanation: vec![Passage::Text(text()), Passage::Table(vec![text()])],
        }),
        M::Lobby {
            waiting: vec![Seeker {
                name: "Ana".into(),
                rules: rules(Take::Any),
                piles: Some(vec![9]),
            }],
            games: vec![PublicGame { code: code(), game: GameKind::Classic, players: players() }],
            total_games: 7,
        },
        M::History { games: vec![entry.clone()], next: Some(5) },
        M::Review(Box::new(Review {
            entry,
            rules: rules(Take::Any),
            start: vec![3, 4],
            moves: vec![ReviewedMove {
                play: PLAY,
                better: Some((Move { pile: 1, count: 1 }, text())),
            }],
            next: Some(1),
        })),
        M::Leaderboard {
            players: vec![Standing { name: "Ana".into(), wins: 3, losses: 2, coins: 1 }],
            next: Some(64),
        },
        M::Exam {
            rules: rules(Take::Any),
            level: Level::Random,
            sampled: true,
            positions: vec![vec![2], vec![3]],
            next: None,
        },
        M::Judged { faults: vec![Fault { index: 4, text: text() }] },
    ];
    messages.extend([Ending::Resigned, Ending::OutOfTime, Ending::Left].map(|ending| M::Ended {
        outcome: Outcome { ending, coin: false, ..OUTCOME },
        score: Pair([0, 1]),
    }));
    messages.extend(
        [RoomState::Open, RoomState::Full, RoomState::Finished].map(|state| M::Room { state }),
    );
    messages.extend(close_reasons().map(|reason| M::Closing { reason, text: text() }));
    messages.extend(refusals().map(|reason| M::Refused { reason, text: text() }));
    messages
}

fn close_reasons() -> impl Iterator<Item = CloseReason> {
    use CloseReason::*;
    [
        ShuttingDown,
        Full,
        Malformed,
        TimedOut,
        NotReading,
        SeatTaken,
        BadName,
        TooManyPlayers,
        StoreFailing,
    ]
    .into_iter()
}

fn refusals() -> impl Iterator<Item = Refusal> {
    use Refusal::*;
    [
        BadRules,
        NotYourGame,
        GameOver,
        NotYourTurn,
        WrongTurn,
        WhichPile,
        NoSuchPile,
        CountNotAllowed,
        NotEnough,
        LastPiece,
        NoSuchRoom,
        RoomFull,
        RoomFinished,
        NoSuchGame,
        PlayedElsewhere,
        AlreadyPlaying,
        NotNow,
        TooEarlyToClaim,
        OpponentLeft,
        NoHintsBetweenPeople,
        ChatOff,
        BadChat,
        ChatTooFast,
        TooManyGames,
        NameNeeded,
        OneRoomOnly,
        StoreFailing,
        Unexpected,
    ]
    .into_iter()
}
