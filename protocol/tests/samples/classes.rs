//! The messages about signing in and about classes.

use nim_protocol::*;

use super::version_2::{GAME, code, rules};

pub fn requests() -> Vec<Request> {
    let (code, secret) = (code(), Secret([0x5e; 16]));
    let words = TypedRules { game: "balls".into(), ..TypedRules::default() };
    let orders = [
        Order::Set(Switch::Paused, true),
        Order::Set(Switch::Hints, false),
        Order::Set(Switch::Chat, false),
        Order::Set(Switch::Open, false),
        Order::Send(None),
        Order::Send(Some(Destination::Stage("six".into()))),
        Order::Send(Some(Destination::Computer(Box::new(words.clone())))),
        Order::Send(Some(Destination::Classmate(Box::new(words.clone())))),
        Order::Pose(words),
        Order::Reveal,
        Order::EndPoll,
        Order::Add("Ana\nBen".into()),
        Order::Rename(7, "Cy".into()),
        Order::Renew(7),
        Order::Remove(7),
        Order::Delete,
    ];
    let mut requests = vec![
        Request::SignInCode,
        Request::SignIn { code: "BCDF-GHJK-MNPQ".into(), secret },
        Request::SignOut,
        Request::NewClass { name: "Room 12".into() },
        Request::Classes,
        Request::Class { code },
        Request::Enrol { code, name: "Ana".into(), secret },
        Request::Tiles { code, since: 9 },
        Request::Report { code, from: 50 },
        Request::Mistakes { code, pupil: 7 },
        Request::Vote { number: 3, wish: Wish { pile: Some(1), count: 2 } },
    ];
    requests.extend(orders.map(|order| Request::Teach { code, order }));
    requests
}

pub fn state() -> ClassState {
    let play = Move { pile: 1, count: 2 };
    let to = Destination::Stage("six".into());
    ClassState {
        code: code(),
        name: "Room 12".into(),
        switches: Switches { paused: true, hints: false, chat: true, open: false },
        direction: Some(Direction { number: 2, to, words: "words".into() }),
        poll: Some(Poll {
            number: 3,
            rules: rules(),
            piles: vec![3, 4],
            yours: Some(play),
            tally: vec![(play, 5)],
            answers: 6,
            advice: None,
        }),
    }
}

pub fn replies() -> Vec<Reply> {
    let (name, class, sign_in) = (|| "Ana".to_string(), || "Room 12".to_string(), "BCDF-GHJK-MNPQ");
    let record = PupilRecord { games: 5, wins: 4, chances: 9, kept: 8, stages_done: 3 };
    let board = TileBoard {
        game: GameKind::Balls,
        take: Take::UpTo(4),
        last: Last::Wins,
        start: vec![21],
        piles: vec![19],
        latest: Some(Move { pile: 0, count: 2 }),
    };
    let tile = Tile {
        id: 7,
        name: name(),
        here: true,
        doing: "doing".into(),
        stuck: Some("stuck".into()),
        board: Some(board),
        record,
        answer: Some(Move { pile: 1, count: 1 }),
    };
    let row = ReportRow { id: 7, name: name(), cell: name(), sign_in: sign_in.into(), record };
    let standings =
        vec![RatedStanding { name: name(), wins: 3, losses: 2, coins: 1, rating: None }];
    let tiles = Tiles { state: state(), afresh: true, tiles: vec![tile], next: 9, more: false };
    vec![
        Reply::Refused { reason: Refusal::NotTeacher, text: "no".into() },
        Reply::SignInCode(sign_in.into()),
        Reply::SignIn { name: name(), class: Some(class()), already: false },
        Reply::SignOut,
        Reply::NewClass { code: code() },
        Reply::Classes(vec![(code(), class())]),
        Reply::Class(Box::new(ClassScreen { state: state(), here: 2, standings })),
        Reply::Enrol { name: name(), class: class(), sign_in: sign_in.into() },
        Reply::Teach { note: "note".into() },
        Reply::Tiles(Box::new(tiles)),
        Reply::Report { name: class(), pupils: vec![row], next: Some(50) },
        Reply::Mistakes(vec![PastMistake { game: GAME, turn: 3, ended_at: 7, text: "a".into() }]),
        Reply::Vote,
    ]
}
