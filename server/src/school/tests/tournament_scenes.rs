//! Set scenes in a tournament: who meets whom, empty chairs, pauses, and the end.

use std::time::Duration;

use nim_protocol::ClientMessage::{Ask, Hint, Join, Move, Rematch, Resume};
use nim_protocol::{
    Control, Destination, Entry, MAX_NAME_CHARS, Order, Phase, Refusal, Reply, Request, RoomCode,
    SeatToken, Secret, ServerMessage, Setup, Side, Snapshot, Status, Switch, Tournament,
};
use nim_rules::Solver;

use super::class_scenes::{ask, widest};
use crate::game::{Game, Record};
use crate::hub::ConnId;
use crate::simulation::Rig;

const ORGANISER: i64 = 100;

struct Hall {
    rig: Rig,
    organiser: ConnId,
    code: RoomCode,
}

impl Hall {
    fn new(seconds: u32) -> Self {
        let mut rig = Rig::new(1);
        let organiser = rig.connect(ORGANISER);
        let code = new_tournament(&mut rig, organiser, seconds, None);
        Self { rig, organiser, code }
    }

    /// A running tournament of the players 0, 1 and so on.
    fn with<const N: usize>(seconds: u32) -> (Self, [ConnId; N]) {
        let mut hall = Self::new(seconds);
        let conns = std::array::from_fn(|player| hall.enter(player as i64, false));
        hall.order(Control::Start);
        (hall, conns)
    }

    fn enter(&mut self, player: i64, bot: bool) -> ConnId {
        let conn = self.rig.connect(player);
        let request =
            Request::Enter { code: self.code, bot: bot.then(|| "Rex".into()), on_break: None };
        assert_eq!(ask(&mut self.rig, conn, request), Reply::Enter);
        conn
    }

    fn set_break(&mut self, conn: ConnId, on_break: bool) {
        ask(
            &mut self.rig,
            conn,
            Request::Enter { code: self.code, bot: None, on_break: Some(on_break) },
        );
    }

    fn order(&mut self, control: Control) {
        let request = Request::Organise { code: self.code, control };
        assert_eq!(ask(&mut self.rig, self.organiser, request), Reply::Organise);
    }

    fn show(&mut self) -> Tournament {
        match ask(
            &mut self.rig,
            self.organiser,
            Request::Tournament { code: self.code, from: None },
        ) {
            Reply::Tournament(tournament) => *tournament,
            other => panic!("{other:?}"),
        }
    }

    fn game_of(&self, conn: ConnId) -> Option<(&Game, Side)> {
        self.rig
            .hub
            .all_tables()
            .into_iter()
            .find_map(|table| Some((&table.game, table.side_of(conn)?)))
    }

    /// Lets time pass, in which the `perfect` players each move twice a second.
    fn pass(&mut self, seconds: u32, perfect: &[ConnId]) {
        for _ in 0..2 * seconds {
            self.rig.wait(Duration::from_millis(500));
            for &conn in perfect {
                let is_due =
                    |(game, side): &(&Game, Side)| game.is_in_play() && game.to_move() == *side;
                let Some((game, _)) = self.game_of(conn).filter(is_due) else { continue };
                let (rules, piles) = (&game.header.rules, game.piles());
                let best = Solver::new(rules, piles).winning_moves(piles).pop();
                let wish = best.or(piles.moves(rules).next()).unwrap().into();
                self.rig.send(conn, Move { game: game.header.id, turn: game.turn(), wish });
            }
        }
    }

    /// Who met, in the order in which their first games ended.
    fn meetings(&self) -> Vec<[i64; 2]> {
        let first_games = self.rig.finished.iter().filter(|record| record.header.round == 1);
        first_games
            .map(|record| {
                let mut pair = players(record);
                pair.sort_unstable();
                pair
            })
            .collect()
    }

    fn latest_entry(&mut self, conn: ConnId) -> Entry {
        let entry =
            |message| if let ServerMessage::Entry(entry) = message { Some(*entry) } else { None };
        self.rig.take(conn).into_iter().rev().find_map(entry).expect("an entry")
    }
}

fn new_tournament(rig: &mut Rig, conn: ConnId, seconds: u32, class: Option<RoomCode>) -> RoomCode {
    match ask(rig, conn, Request::NewTournament { setup: Setup::default(), seconds, class }) {
        Reply::NewTournament { code } => code,
        other => panic!("{other:?}"),
    }
}

fn players(record: &Record) -> [i64; 2] {
    record.header.seats.0.each_ref().map(|seat| seat.key().unwrap().player.0)
}

fn refusal(reply: Reply) -> Refusal {
    if let Reply::Refused { reason, .. } = reply { reason } else { panic!("{reply:?}") }
}

fn rated(mail: &[ServerMessage]) -> usize {
    mail.iter().filter(|message| matches!(message, ServerMessage::Rated { .. })).count()
}

#[test]
fn perfect_players_share_the_points_and_a_pairing_outlasts_the_time() {
    let (mut hall, conns) = Hall::with::<2>(60);
    hall.pass(90, &conns);
    let Tournament { info, standings, .. } = hall.show();
    assert_eq!(info.phase, Phase::Finished);
    assert!(hall.meetings().len() >= 4);
    for row in standings {
        assert_eq!(
            (row.rank, row.points as usize, row.games),
            (1, hall.meetings().len(), 2 * row.points)
        );
    }
    assert!(
        hall.rig
            .finished
            .iter()
            .any(|record| record.header.start != hall.rig.finished[0].header.start)
    );
    assert_eq!(hall.latest_entry(conns[0]).info.phase, Phase::Finished);
    assert!(hall.rig.hub.wake_at().is_none());
}

#[test]
fn among_three_nobody_waits_twice_running() {
    let (mut hall, conns) = Hall::with::<3>(120);
    hall.pass(120, &conns);
    let meetings = hall.meetings();
    assert!(meetings.len() >= 9, "{meetings:?}");
    assert!(meetings.windows(2).all(|two| two[0] != two[1]), "{meetings:?}");
}

#[test]
fn in_a_crowd_nobody_meets_their_last_opponent_or_is_left_behind() {
    let (mut hall, conns) = Hall::with::<7>(120);
    hall.pass(120, &conns);
    for player in 0..7 {
        let own: Vec<_> =
            hall.meetings().into_iter().filter(|pair| pair.contains(&player)).collect();
        assert!(own.len() >= 8 && own.windows(2).all(|two| two[0] != two[1]), "{player}: {own:?}");
    }
}

#[test]
fn an_empty_chair_forfeits_in_twenty_seconds_and_sits_out_until_it_is_back() {
    let (mut hall, [ana, absent]) = Hall::with::<2>(600);
    hall.pass(19, &[ana]);
    assert!(hall.rig.finished.is_empty());
    hall.pass(2, &[ana]);
    assert_eq!(rated(&hall.rig.mail[&ana]), 0);
    let entry = hall.latest_entry(absent);
    assert_eq!((entry.you.status, entry.you.games, entry.you.points), (Status::OnBreak, 1, 0));
    assert!(entry.next.contains("no first move"), "{}", entry.next);

    let late = hall.enter(2, false);
    hall.pass(30, &[ana, late]);
    assert!(hall.meetings()[1..].iter().all(|pair| *pair == [0, 2]));
    hall.set_break(absent, false);
    hall.pass(30, &[ana, late, absent]);
    assert!(hall.meetings()[1..].iter().any(|pair| pair.contains(&1)));
}

#[test]
fn a_break_begins_after_the_second_game_and_outlives_a_dropped_link() {
    let (mut hall, [ana, ben]) = Hall::with::<2>(600);
    hall.pass(1, &[]);
    hall.set_break(ben, true);
    hall.pass(30, &[ana, ben]);
    hall.rig.disconnect(ben);
    let ben = hall.enter(1, false);
    hall.pass(30, &[ana, ben]);
    assert_eq!((hall.rig.finished.len(), hall.latest_entry(ben).you.status), (2, Status::OnBreak));
}

#[test]
fn people_are_rated_and_programs_are_not_and_nobody_gets_a_hint_or_a_rematch() {
    for bot in [false, true] {
        let mut hall = Hall::new(6);
        let conns = [hall.enter(0, false), hall.enter(1, bot)];
        hall.order(Control::Start);
        hall.pass(1, &[]);
        let game = hall.game_of(conns[0]).unwrap().0.header.id;
        for request in [Hint, Rematch { game }] {
            assert!(matches!(
                hall.rig.ask(conns[0], request).pop(),
                Some(ServerMessage::Refused { .. })
            ));
        }
        hall.pass(30, &conns);
        assert_eq!(rated(&hall.rig.take(conns[0])), if bot { 0 } else { 2 });
        assert_eq!(hall.show().standings.iter().filter(|row| row.bot).count(), usize::from(bot));
    }
}

#[test]
fn a_tie_goes_to_the_larger_share_of_chances_kept() {
    let (mut hall, _) = Hall::with::<4>(60);
    let entrants = &mut hall.rig.committed.tournaments.get_mut(&hall.code).unwrap().entrants;
    for (entrant, (points, had, kept)) in
        entrants.iter_mut().zip([(2, 10, 7), (2, 4, 3), (3, 9, 0), (2, 8, 6)])
    {
        (entrant.points, entrant.chances.had, entrant.chances.kept) = (points, had, kept);
    }
    hall.rig.restart(true);
    hall.organiser = hall.rig.connect(ORGANISER);
    let rows: Vec<_> = hall.show().standings.into_iter().map(|row| (row.rank, row.name)).collect();
    assert_eq!(
        rows,
        [(1, "P2"), (2, "P1"), (2, "P3"), (4, "P0")].map(|(rank, name)| (rank, name.into()))
    );
}

#[test]
fn a_crash_between_the_two_games_loses_neither_and_resume_finds_the_second() {
    let (mut hall, conns) = Hall::with::<2>(600);
    while hall.rig.finished.is_empty() {
        hall.pass(1, &conns);
    }
    let first = hall.rig.finished[0].header.clone();
    hall.rig.restart(false);
    let key = first.seats[Side::First].key().unwrap();
    let conn = hall.rig.connect(key.player.0);
    let mail = hall.rig.ask(conn, Resume { token: Some(key.token) });
    let [ServerMessage::Entry(entry), ServerMessage::Snapshot(second), ..] = &mail[..] else {
        panic!("{mail:?}")
    };
    let Snapshot { you, start, turn, .. } = *second.clone();
    assert_eq!(
        (entry.you.points, you, start, turn),
        (1, Some(Side::Second), first.start.to_vec(), 1)
    );
}

#[test]
fn only_the_organiser_steers_and_stopping_calls_games_off() {
    let (mut hall, [ana, _]) = Hall::with::<2>(600);
    let code = hall.code;
    hall.pass(1, &[]);
    let stop = Request::Organise { code, control: Control::Stop };
    assert_eq!(refusal(ask(&mut hall.rig, ana, stop)), Refusal::NotTeacher);
    hall.order(Control::Stop);
    assert!(hall.rig.mail[&ana].contains(&ServerMessage::Cancelled) && hall.rig.live.is_empty());
    let late = hall.rig.connect(5);
    let enter = Request::Enter { code, bot: None, on_break: None };
    assert_eq!(refusal(ask(&mut hall.rig, late, enter.clone())), Refusal::RoomFinished);
    hall.order(Control::Delete);
    assert_eq!(refusal(ask(&mut hall.rig, ana, enter)), Refusal::NoSuchRoom);
    assert!(hall.rig.committed.tournaments.is_empty());
}

#[test]
fn a_second_device_takes_the_entry_over_and_joining_as_for_a_room_says_to_upgrade() {
    let (mut hall, [ana, ben]) = Hall::with::<2>(600);
    hall.pass(1, &[]);
    let phone = hall.enter(0, false);
    assert!(
        hall.rig.is_closed(ana) && hall.game_of(phone).is_some() && hall.show().info.players == 2
    );
    hall.pass(20, &[phone, ben]);
    assert!(hall.rig.finished.len() >= 2);

    let old = hall.rig.connect(7);
    let mail = hall.rig.ask(old, Join { token: SeatToken([1; 8]), code: hall.code });
    assert!(
        matches!(&mail[..], [ServerMessage::Refused { reason: Refusal::NoSuchRoom, text }] if text.contains("upgrade"))
    );
}

#[test]
fn a_class_is_sent_to_its_tournament_which_waits_with_it_and_keeps_its_names() {
    let mut hall = Hall::new(60);
    let (rig, teacher) = (&mut hall.rig, hall.organiser);
    let Reply::NewClass { code: class } =
        ask(rig, teacher, Request::NewClass { name: widest(48, 0) })
    else {
        panic!()
    };
    for number in 0..60 {
        let (name, secret) = (widest(MAX_NAME_CHARS, number), Secret([number as u8; 16]));
        ask(rig, teacher, Request::Enrol { code: class, name, secret });
    }
    hall.code = new_tournament(rig, teacher, 60, Some(class));
    let direction =
        |hall: &Hall| hall.rig.committed.classes[&class].settings.direction.clone().map(|it| it.to);
    assert_eq!(direction(&hall), Some(Destination::Tournament(hall.code)));
    let pupils: Vec<i64> =
        hall.rig.committed.classes[&class].pupils.keys().map(|id| id.0).collect();
    pupils.iter().for_each(|&pupil| _ = hall.enter(pupil, false));
    hall.order(Control::Start);
    hall.pass(1, &[]);

    let outsider = hall.rig.connect(5);
    let enter = Request::Enter { code: hall.code, bot: None, on_break: None };
    assert_eq!(refusal(ask(&mut hall.rig, outsider, enter)), Refusal::NotAdmitted);
    let seen = ask(&mut hall.rig, outsider, Request::Tournament { code: hall.code, from: None });
    assert!(format!("{seen:?}").is_ascii() && !format!("{seen:?}").contains("\\u{"), "{seen:?}");
    assert!(hall.show().standings.iter().all(|row| row.name.chars().count() == MAX_NAME_CHARS));

    let teach = |order| Ask { id: 0, request: Request::Teach { code: class, order } };
    hall.rig.send(teacher, teach(Order::Set(Switch::Paused, true)));
    hall.pass(100, &[]);
    let info = hall.show().info;
    assert_eq!((info.paused, info.seconds_left, hall.rig.finished.len()), (true, 59, 0));
    hall.rig.send(teacher, teach(Order::Send(Some(Destination::Tournament(hall.code)))));
    assert_eq!(hall.rig.live.len(), 30);
    hall.pass(80, &[]);
    assert_eq!((hall.show().info.phase, direction(&hall)), (Phase::Finished, None));
    hall.rig.send(teacher, teach(Order::Delete));
    assert!(!hall.rig.committed.tournaments.contains_key(&hall.code));
}

#[test]
fn an_entrants_token_opens_no_room_in_which_to_score() {
    let mut hall = Hall::new(60);
    let conn = hall.enter(0, false);
    let token = hall.rig.committed.tournaments[&hall.code].entrants[0].key.token;
    hall.rig.take(conn);
    let host = nim_protocol::ClientMessage::Host { token, setup: Setup::default(), bot: false };
    assert!(matches!(hall.rig.ask(conn, host)[..], [ServerMessage::Entry(_)]));
    assert!(hall.rig.hub.all_tables().is_empty());
}

#[test]
fn replies_do_not_pile_up_for_ever_behind_a_store_that_fails() {
    let mut hall = Hall::new(60);
    hall.rig.commits_at_once = false;
    let organiser = hall.organiser;
    let asking = |request| nim_protocol::ClientMessage::Ask { id: 0, request };
    hall.rig
        .send(organiser, asking(Request::Organise { code: hall.code, control: Control::Start }));
    hall.rig.event(crate::hub::Event::StoreFailed("the disk is full"));
    let is_let_go = (0..200_000).any(|_| {
        let enter = Request::Enter { code: hall.code, bot: None, on_break: None };
        hall.rig.send(organiser, asking(enter));
        hall.rig.is_closed(organiser)
    });
    assert!(is_let_go);
}
