//! The messages about tournaments.

use nim_protocol::*;

use super::version_2::{code, rules};

pub fn requests() -> Vec<Request> {
    let (code, setup) = (code(), Setup { game: Some(GameKind::Balls), ..Setup::default() });
    let mut requests = vec![
        Request::Code { code },
        Request::NewTournament { setup, seconds: 600, class: Some(code) },
        Request::Tournaments,
        Request::Tournament { code, from: Some(50) },
        Request::Enter { code, bot: Some("Rex".into()), on_break: Some(false) },
        Request::Teach { code, order: Order::Send(Some(Destination::Tournament(code))) },
    ];
    let controls = [Control::Start, Control::Stop, Control::Delete];
    requests.extend(controls.map(|control| Request::Organise { code, control }));
    requests
}

fn info(phase: Phase) -> TournamentInfo {
    TournamentInfo {
        code: code(),
        title: "title".into(),
        phase,
        seconds_left: 90,
        paused: false,
        players: 4,
        is_organiser: true,
    }
}

fn placing(status: Status) -> Placing {
    let (name, cell) = ("=Ana".into(), "'=Ana".into());
    Placing { rank: 2, name, cell, bot: true, points: 3, games: 4, chances: 9, kept: 8, status }
}

pub fn entry() -> Entry {
    let (info, you) = (info(Phase::Running), placing(Status::Playing));
    Entry { info, you, on_break: true, next: "next".into() }
}

pub fn replies() -> Vec<Reply> {
    let board = TileBoard {
        game: GameKind::Balls,
        take: Take::UpTo(4),
        last: Last::Wins,
        start: vec![21],
        piles: vec![21],
        latest: None,
    };
    let players = Pair(["Ana".into(), "Ben".into()]);
    let tournament = Tournament {
        info: info(Phase::Running),
        rules: rules(),
        largest: vec![30],
        class: Some(code()),
        is_closed: false,
        standings: [Status::Ready, Status::OnBreak].map(placing).into(),
        next: Some(50),
        you: Some(placing(Status::Away)),
        featured: Some(FeaturedGame { code: code(), players, turn: 1, board }),
    };
    let mut replies = vec![
        Reply::NewTournament { code: code() },
        Reply::Tournaments([Phase::Waiting, Phase::Finished].map(info).into()),
        Reply::Tournament(Box::new(tournament)),
        Reply::Enter,
        Reply::Organise,
    ];
    replies.extend([CodeKind::Room, CodeKind::Class, CodeKind::Tournament].map(Reply::Code));
    replies
}
