//! The messages that version 2 added.

use nim_protocol::*;

use super::{classes, tournaments};

pub const GAME: GameId = GameId([1, 2, 3, 4, 5, 6, 7, 8]);
const RATING: Rating = Rating { points: 1662, provisional: true };
const TOKEN: SeatToken = SeatToken([0xa1; 8]);

pub fn code() -> RoomCode {
    "KXQMB".parse().unwrap()
}

pub fn rules() -> Rules {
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
        Request::Standings { from: 20, bulk: true },
        Request::Summary { game: GAME },
        Request::Review { game: GAME, from: 3 },
        Request::Join { token: TOKEN, code: code() },
        Request::Hint,
        Request::Solve(Setup::default()),
        Request::Course,
        Request::PublicUrl,
        Request::Practise { topic: Topic::Puzzles("balls".into()), attempt: None },
    ];
    let attempts = [
        Attempt::Move(Wish { pile: Some(1), count: 2 }),
        Attempt::GoFirst(true),
        Attempt::Losing(vec![4, 8]),
        Attempt::Hint,
        Attempt::Next,
    ];
    let practise = |attempt| Request::Practise {
        topic: Topic::Stage("six".into()),
        attempt: Some((7, attempt)),
    };
    let requests = requests
        .into_iter()
        .chain(attempts.map(practise))
        .chain(classes::requests())
        .chain(tournaments::requests());
    let bot_match = ClientMessage::BotMatch { token: TOKEN, setup: Setup::default() };
    requests.map(|request| ClientMessage::Ask { id: 300, request }).chain([bot_match]).collect()
}

pub fn from_server() -> Vec<ServerMessage> {
    let seeker = Seeker { name: "Ana".into(), rules: rules(), piles: None };
    let mut messages = vec![
        ServerMessage::OthersWaiting { waiting: vec![seeker] },
        ServerMessage::Rated { before: Pair([RATING; 2]), after: Pair([RATING; 2]) },
        ServerMessage::Notice { text: "note".into() },
        ServerMessage::Clocks { left: Pair([1_000, 2]), running: false },
        ServerMessage::Renamed { side: Some(Side::Second), name: "Ben".into() },
        ServerMessage::Class(Box::new(classes::state())),
        ServerMessage::Entry(Box::new(tournaments::entry())),
    ];
    messages.extend(
        replies()
            .into_iter()
            .chain(lessons())
            .chain(classes::replies())
            .chain(tournaments::replies())
            .map(|reply| ServerMessage::Reply { id: 300, reply }),
    );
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
        piles: vec![4],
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
    let standing =
        RatedStanding { name: "Ana".into(), wins: 3, losses: 2, coins: 1, rating: Some(RATING) };
    let review =
        Review { entry: entry.clone(), rules: rules(), start: vec![21], moves: vec![], next: None };
    vec![
        Reply::Refused { reason: Refusal::Unexpected, text: "no".into() },
        Reply::Games(vec![game]),
        Reply::Rules {
            setup: Setup::default(),
            level: Some(Level::Smart),
            rules: Box::new(rules()),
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
        Reply::Summary(Summary {
            you: Some(Side::First),
            why: "why".into(),
            mistakes: vec![(3, advice(Figure::Twins { shared: 2 }))],
        }),
        Reply::Review(Box::new(review)),
        Reply::PublicUrl(Some("https://example.org/nim".into())),
        Reply::Join { elsewhere: Some(Box::new(seat)), kind: CodeKind::Room },
    ]
}

fn advice(figure: Figure) -> Advice {
    let picture = Picture { piles: vec![2, 3], figure, described: "said".into() };
    let [nudge, caption, answer, why] = ["nudge", "caption", "answer", "why"].map(String::from);
    let moves = vec![Move { pile: 1, count: 1 }];
    Advice { moves, nudge, after: Some(picture.clone()), picture, caption, answer, why }
}

fn lessons() -> Vec<Reply> {
    let bundles =
        |counting| Figure::Bundles { counting, rows: vec![vec![2], vec![2, 1]], unpaired: vec![1] };
    let figures = [
        Figure::Groups { pile: 1, last_apart: true, size: 4, groups: 2, left_over: 3 },
        Figure::Ladder { pile: 1, rungs: vec![Rung { size: 2, starred: true, in_reach: false }] },
        bundles(Counting::Whole),
        bundles(Counting::LeftOver(4)),
        bundles(Counting::Listed(vec![(3, 1)])),
    ];
    let singles = advice(Figure::Singles { singles: vec![0] });
    let exercise = |task| {
        Reply::Practise(Box::new(Exercise {
            step: 7,
            title: "title".into(),
            goal: "goal".into(),
            rules: rules(),
            start: vec![6],
            piles: vec![4],
            played: vec![(true, Move { pile: 0, count: 2 })],
            task,
            comment: "comment".into(),
            nudge: "nudge".into(),
            picture: (task == Task::Move).then(|| singles.picture.clone()),
            advice: (task == Task::Missed).then(|| singles.clone()),
            counts: true,
            streak: 1,
            best: 2,
            needed: Some(3),
            passed: Some(Passed {
                idea: "idea".into(),
                next: Some("next".into()),
                ready_for: Some(GameKind::Nimatron),
            }),
        }))
    };
    let stage = StageInfo { stage: "six".into(), title: "Six".into(), done: true };
    let mut replies = Vec::from(figures.map(|figure| Reply::Hint(Box::new(advice(figure)))));
    replies.extend([Reply::Solve(Box::new(singles.clone())), Reply::Course(vec![stage])]);
    replies.extend(
        [Task::Move, Task::FirstOrSecond, Task::MarkLosing, Task::Solved, Task::Missed]
            .map(exercise),
    );
    replies
}
