//! Set scenes in a class: the largest messages, chances, and what a pause holds back.

use std::collections::BTreeMap;
use std::time::Duration;

use nim_protocol::ClientMessage::{self, Ask, Hint, Host, Join, Leave, Play, Resume};
use nim_protocol::{
    Control, Destination, First, GameKind, Level, MAX_NAME_CHARS, MAX_PUPILS, Order, Phase,
    Presence, Refusal, Reply, Request, RoomCode, SeatToken, Secret, ServerCodec, ServerMessage,
    Setup, Switch, Take, Tile, TypedRules, Wish,
};
use nim_rules::{Ruleset, Solver};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Encoder;

use crate::game::Game;
use crate::hub::ConnId;
use crate::simulation::{GRACE, Rig};

const TOKEN: SeatToken = SeatToken([1; 8]);

pub(super) fn assert_fits_a_frame(message: &ServerMessage) {
    ServerCodec::default().encode(message, &mut BytesMut::new()).unwrap();
}

/// The reply to `request`. Any other mail is left where it is.
pub(super) fn ask(rig: &mut Rig, conn: ConnId, request: Request) -> Reply {
    rig.send(conn, Ask { id: 0, request });
    let message = rig.mail.get_mut(&conn).and_then(Vec::pop).expect("an answer");
    assert_fits_a_frame(&message);
    let ServerMessage::Reply { reply, .. } = message else { panic!("{message:?}") };
    reply
}

/// A teacher's page.
#[derive(Default)]
pub(super) struct Page {
    since: u64,
    tiles: BTreeMap<u64, Tile>,
}

impl Page {
    /// Takes in one reply, and says whether there is more.
    fn poll(&mut self, rig: &mut Rig, conn: ConnId, code: RoomCode) -> bool {
        let reply = ask(rig, conn, Request::Tiles { code, since: self.since });
        let Reply::Tiles(page) = reply else { panic!("{reply:?}") };
        if page.afresh {
            self.tiles.clear();
        }
        self.tiles.extend(page.tiles.into_iter().map(|tile| (tile.id, tile)));
        self.since = page.next;
        page.more
    }

    /// Catches up, which must come to the same as reading afresh.
    pub(super) fn catch_up(&mut self, rig: &mut Rig, conn: ConnId, code: RoomCode) {
        let mut fresh = Self::default();
        while self.poll(rig, conn, code) {}
        while fresh.poll(rig, conn, code) {}
        assert_eq!(self.tiles, fresh.tiles);
        assert_eq!(self.tiles.len(), rig.committed.classes[&code].pupils.len());
    }
}

struct Room {
    rig: Rig,
    teacher: ConnId,
    code: RoomCode,
}

/// As many bytes as so many characters can have.
pub(super) fn widest(chars: usize, number: usize) -> String {
    char::from_u32(0x20000 + number as u32).unwrap().to_string().repeat(chars)
}

fn against_computer(piles: Vec<u32>, take: Take) -> ClientMessage {
    let (game, piles, first) = (Some(GameKind::Classic), Some(piles), Some(First::Me));
    let setup = Setup { game, piles, take: Some(take), first, ..Setup::default() };
    Play { token: TOKEN, setup, level: Some(Level::Perfect), seed: None, bot: false }
}

impl Room {
    fn new() -> Self {
        let mut rig = Rig::new(1);
        let teacher = rig.connect(1);
        let made = ask(&mut rig, teacher, Request::NewClass { name: widest(48, 0) });
        let Reply::NewClass { code } = made else { panic!("{made:?}") };
        Self { rig, teacher, code }
    }

    fn enrol(&mut self, name: String) -> (i64, ConnId) {
        let secret = Secret([self.rig.committed.classes[&self.code].pupils.len() as u8; 16]);
        let request = Request::Enrol { code: self.code, name: name.clone(), secret };
        ask(&mut self.rig, self.teacher, request);
        let mut pupils = self.rig.committed.classes[&self.code].pupils.values();
        let id = pupils.find(|pupil| pupil.name == name).expect("a place").id.0;
        (id, self.rig.connect(id))
    }

    fn order(&mut self, order: Order) {
        let reply = ask(&mut self.rig, self.teacher, Request::Teach { code: self.code, order });
        assert!(matches!(reply, Reply::Teach { .. }), "{reply:?}");
    }

    fn game(&self) -> &Game {
        &self.rig.hub.all_tables().into_iter().next().expect("a table").game
    }

    fn take(&mut self, conn: ConnId, count: u32) {
        let (game, turn) = (self.game().header.id, self.game().turn());
        self.rig.send(conn, ClientMessage::Move { game, turn, wish: Wish { pile: None, count } });
    }

    fn host(&mut self, conn: ConnId) -> RoomCode {
        self.rig.send(conn, Host { token: TOKEN, setup: Setup::default(), bot: true });
        self.game().header.code.unwrap()
    }
}

#[test]
fn a_full_class_with_the_longest_of_everything_fits_its_frames() {
    let mut room = Room::new();
    let code = room.code;
    let list = |length: u32| Take::List([1].into_iter().chain(300..299 + length).collect());
    let is_allowed =
        |take: &Take| Ruleset::new(&Setup { take: Some(take.clone()), ..Setup::default() }).is_ok();
    let longest = (2..100).rev().map(list).find(is_allowed).unwrap();
    let mut conns = Vec::new();
    for number in 0..MAX_PUPILS {
        let (_, conn) = room.enrol(widest(MAX_NAME_CHARS, number));
        room.rig.send(conn, against_computer(vec![10_000; 16], longest.clone()));
        conns.push(conn);
    }
    assert_eq!(room.rig.hub.all_tables().len(), MAX_PUPILS);
    let late = Request::Enrol { code, name: "Late".into(), secret: Secret([255; 16]) };
    assert!(matches!(ask(&mut room.rig, room.teacher, late), Reply::Refused { .. }));

    let pad = |word: &str| format!("{word:100}");
    let (game, piles, take, last) = (pad("classic"), pad("3 4"), pad(""), pad(""));
    let words =
        TypedRules { game, piles, take, last, first: pad(""), clock: pad(""), level: pad("") };
    room.order(Order::Send(Some(Destination::Classmate(Box::new(words)))));
    let mut page = Page::default();
    for (piles, take) in [
        ("100", "1,4,9,16,25,36,49,64"),
        ("100 99 98 97 96 95", "1,4,9,16,25,36,49,64"),
        ("63 63 63 63 95 62", ""),
    ] {
        let (game, piles, take) = ("classic".into(), piles.into(), take.into());
        room.order(Order::Pose(TypedRules { game, piles, take, ..TypedRules::default() }));
        let number = room.rig.committed.classes[&code].settings.poll.as_ref().unwrap().number;
        for (count, &conn) in (1..=60).cycle().zip(&conns) {
            let wish = Wish { pile: Some(0), count };
            ask(&mut room.rig, conn, Request::Vote { number, wish });
            // Tiles change while the page is still part of the way through them.
            if count == 1 {
                page.poll(&mut room.rig, room.teacher, code);
            }
        }
        room.order(Order::Reveal);
        page.catch_up(&mut room.rig, room.teacher, code);
    }
    room.rig.mail.values().flatten().for_each(assert_fits_a_frame);

    let (mut rows, mut next) = (0, Some(0));
    while let Some(from) = next {
        let report = ask(&mut room.rig, room.teacher, Request::Report { code, from });
        let Reply::Report { pupils, next: then, .. } = report else { panic!("{report:?}") };
        (rows, next) = (rows + pupils.len(), then);
    }
    assert_eq!(rows, MAX_PUPILS);
}

#[test]
fn the_list_of_as_many_classes_as_a_teacher_may_have_fits_a_frame() {
    let Room { mut rig, teacher, .. } = Room::new();
    rig.school.classes.most = 1_000;
    let another = || Request::NewClass { name: widest(48, 0) };
    while let Reply::NewClass { .. } = ask(&mut rig, teacher, another()) {}
    let Reply::Classes(classes) = ask(&mut rig, teacher, Request::Classes) else { panic!() };
    assert_eq!(classes.len(), 80);
}

#[test]
fn a_turn_after_a_hint_is_no_chance_even_across_a_crash() {
    let mut room = Room::new();
    let (id, conn) = room.enrol("Ana".into());
    room.rig.send(conn, against_computer(vec![10], Take::UpTo(2)));
    room.take(conn, 1);
    room.rig.send(conn, Hint);
    room.rig.restart(true);
    let conn = room.rig.connect(id);
    room.rig.send(conn, Resume { token: None });
    let record =
        |room: &Room| room.rig.committed.classes[&room.code].pupils.values().next().unwrap().record;

    room.take(conn, room.game().piles()[0] % 3);
    assert_eq!(record(&room).chances, 0, "only finished games count");
    room.take(conn, 3 - room.game().piles()[0] % 3);
    while room.game().outcome().is_none() {
        room.take(conn, 1);
    }
    let record = record(&room);
    assert_eq!((record.games, record.wins, record.chances, record.kept), (1, 0, 2, 1));
}

#[test]
fn a_move_made_in_a_pause_is_played_when_the_class_goes_on() {
    let mut room = Room::new();
    let (_, conn) = room.enrol("Ana".into());
    room.rig.send(conn, against_computer(vec![10], Take::UpTo(2)));
    room.order(Order::Set(Switch::Paused, true));
    room.take(conn, 1);
    assert_eq!(room.game().turn(), 1);
    room.order(Order::Set(Switch::Paused, false));
    assert_eq!(room.game().turn(), 3);
}

#[test]
fn an_ask_that_is_given_up_in_a_pause_still_gets_its_reply() {
    let mut room = Room::new();
    let (_, conn) = room.enrol("Ana".into());
    let code = room.host(room.teacher);
    room.order(Order::Set(Switch::Paused, true));
    room.rig.take(conn);
    assert_eq!(
        room.rig.ask(conn, Ask { id: 7, request: Request::Join { token: TOKEN, code } }),
        []
    );
    let mail = room.rig.ask(conn, Leave);
    assert!(matches!(mail[..], [ServerMessage::Reply { id: 7, reply: Reply::Refused { .. } }]));
}

#[test]
fn sending_the_class_elsewhere_calls_off_a_game_between_classmates() {
    let mut room = Room::new();
    let ((_, ana), (_, ben)) = (room.enrol("Ana".into()), room.enrol("Ben".into()));
    let code = room.host(ana);
    room.rig.send(ben, Join { token: TOKEN, code });
    room.order(Order::Send(Some(Destination::Stage("six".into()))));
    for conn in [ana, ben] {
        assert_eq!(room.rig.take(conn).pop(), Some(ServerMessage::Cancelled));
    }
    assert!(room.rig.hub.all_tables().is_empty());
}

#[test]
fn a_pupil_on_three_screens_gets_one_match_and_it_is_with_a_classmate() {
    let mut room = Room::new();
    let ((ana, phone), (_, ben)) = (room.enrol("Ana".into()), room.enrol("Ben".into()));
    let [tab, laptop] = [room.rig.connect(ana), room.rig.connect(ana)];
    for (conn, token) in [phone, tab, ben, laptop].into_iter().zip(1..) {
        let token = SeatToken([token; 8]);
        room.rig.send(conn, ClientMessage::Match { token, setup: Setup::default() });
    }
    assert_eq!(room.rig.hub.all_tables().len(), 1);
    assert_eq!(room.game().header.keys().filter(|key| key.player.0 == ana).count(), 1);
    let last = room.rig.take(laptop).pop();
    assert!(matches!(last, Some(ServerMessage::Refused { .. })), "{last:?}");
}

#[test]
fn a_pause_outlasts_a_question() {
    let mut room = Room::new();
    for order in
        [Order::Set(Switch::Paused, true), Order::Pose(TypedRules::default()), Order::EndPoll]
    {
        room.order(order);
    }
    assert!(room.rig.committed.classes[&room.code].settings.switches.paused);
}

#[test]
fn a_room_outlasts_a_pause_in_which_the_server_restarts() {
    let mut room = Room::new();
    let (_, conn) = room.enrol("Ana".into());
    let code = room.host(conn);
    room.order(Order::Set(Switch::Paused, true));
    room.rig.restart(true);
    room.rig.wait(Duration::from_secs(3_600));
    assert_eq!(room.game().header.code, Some(code));
}

#[test]
fn a_grace_begins_afresh_after_a_pause_and_the_opponent_is_told() {
    let mut room = Room::new();
    let ((_, ana), (_, ben)) = (room.enrol("Ana".into()), room.enrol("Ben".into()));
    let code = room.host(ana);
    room.rig.send(ben, Join { token: TOKEN, code });
    room.rig.disconnect(ana);
    room.order(Order::Set(Switch::Paused, true));
    room.rig.take(ben);
    room.rig.wait(2 * GRACE);
    assert_eq!(room.rig.take(ben), []);
    room.order(Order::Set(Switch::Paused, false));
    let Some(ServerMessage::Presence { presence, .. }) = room.rig.take(ben).pop() else { panic!() };
    assert_eq!(presence, Presence::Away { grace_seconds: GRACE.as_secs() as u32 });
}

#[test]
fn a_game_that_left_the_shelf_as_its_pupil_was_removed_does_not_outlive_a_crash() {
    let mut room = Room::new();
    let (id, conn) = room.enrol("Ana".into());
    room.rig.send(conn, against_computer(vec![10], Take::UpTo(2)));
    let live = room.rig.live.clone();
    room.order(Order::Remove(id.unsigned_abs()));
    room.rig.live = live;
    room.rig.restart(true);
    room.rig.wait(Duration::ZERO);
    assert!(room.rig.live.is_empty() && room.rig.hub.all_tables().is_empty());
}

#[test]
fn a_pupils_new_name_is_news_only_within_the_class() {
    let mut room = Room::new();
    let ((id, ana), (_, ben), outsider) =
        (room.enrol("Ana".into()), room.enrol("Ben".into()), room.rig.connect(9));
    let code = room.host(ana);
    room.rig.send(outsider, Join { token: TOKEN, code });
    room.rig.send(ben, ClientMessage::Watch { code: Some(code) });
    room.rig.mail.clear();
    room.order(Order::Rename(id.unsigned_abs(), "Anna".into()));
    assert!(
        matches!(&room.rig.take(ben)[..], [ServerMessage::Renamed { name, .. }] if name == "Anna")
    );
    assert_eq!(room.rig.take(outsider), []);
}

fn refusal(reply: Reply) -> (Refusal, String) {
    let Reply::Refused { reason, text } = reply else { panic!("{reply:?}") };
    (reason, text)
}

#[test]
fn a_closed_class_answers_every_name_alike_and_an_open_one_takes_no_code_for_a_name() {
    let mut room = Room::new();
    room.enrol("Ana".into());
    let stranger = room.rig.connect(9);
    let join = |room: &mut Room, name: &str| {
        let request =
            Request::Enrol { code: room.code, name: name.into(), secret: Secret([9; 16]) };
        refusal(ask(&mut room.rig, stranger, request))
    };
    assert!(join(&mut room, "bcdf ghjk mnpq").1.contains("sign-in code"));
    room.enrol("Lee, Uma".into());
    assert_eq!(join(&mut room, "uma lee").0, Refusal::NameTaken);
    room.order(Order::Set(Switch::Open, false));
    assert_eq!(join(&mut room, "Ana"), join(&mut room, "Zed"));
}

#[test]
fn a_list_is_read_in_parts_and_adds_nobody() {
    let mut room = Room::new();
    let (_, ana) = room.enrol("Ana Lee".into());
    let (code, teacher) = (room.code, room.teacher);
    let mut read = |conn, part, text: &str, more| {
        ask(&mut room.rig, conn, Request::ReadRoster { code, part, text: text.into(), more })
    };
    assert_eq!(refusal(read(ana, 0, "Ben", false)).0, Refusal::NotTeacher);
    read(teacher, 0, "Surname,Forename\nLee,Ana\nN", true);
    let (names, note) = (vec!["Zoë Ng".into()], "Already in the class: Ana Lee.".into());
    assert_eq!(read(teacher, 1, "g,Zoë", false), Reply::ReadRoster { names, note });
    assert!(refusal(read(teacher, 2, "Ben", false)).1.contains("missing"));
    (0..70).for_each(|part| drop(read(teacher, part, &"x".repeat(2_000), true)));
    assert!(refusal(read(teacher, 70, "", false)).1.contains("too long"));
    let longest = |count| (0..count).map(|n| widest(99, n)).collect::<Vec<_>>().join("\n");
    assert!(matches!(read(teacher, 0, &longest(90), false), Reply::ReadRoster { .. }));
    assert!(refusal(read(teacher, 0, &longest(150), false)).1.contains("too long"));
    assert_eq!(room.rig.committed.classes[&code].pupils.len(), 1);
}

#[test]
fn a_question_from_a_games_own_start_has_a_winning_move() {
    let mut room = Room::new();
    for game in nim_rules::games().iter().cycle().take(60) {
        room.order(Order::Pose(TypedRules {
            game: game.game.to_string(),
            ..TypedRules::default()
        }));
        let poll = room.rig.committed.classes[&room.code].settings.poll.clone().unwrap();
        assert!(Solver::new(&poll.rules, &poll.piles).is_winning(&poll.piles), "{poll:?}");
    }
}

#[test]
fn a_pupil_whose_version_lacks_the_teachers_game_waits_and_is_told_to_upgrade() {
    let mut room = Room::new();
    let (pupil, new) = room.enrol("Ana".into());
    let old = room.rig.connect_with(pupil, false, 2);
    let medley = TypedRules { game: "medley".into(), ..TypedRules::default() };
    let stage = Order::Send(Some(Destination::Stage("halves".into())));
    let game = Order::Send(Some(Destination::Classmate(Box::new(medley.clone()))));
    for (order, is_question) in [(stage, false), (game, false), (Order::Pose(medley), true)] {
        room.rig.mail.clear();
        room.order(order);
        let mut mail = room.rig.take(old);
        mail.retain(|message| message.since_version() <= 2);
        let [ServerMessage::Class(state), ServerMessage::Notice { text }] = &mail[..] else {
            panic!("{mail:?}")
        };
        assert!(state.direction.is_none() && state.poll.is_none() && text.contains("upgrade"));
        assert_eq!(state.switches.paused, is_question);
        let mail = room.rig.take(new);
        assert!(matches!(mail.last(), Some(ServerMessage::Class(it)) if it.direction.is_some()));
        assert_eq!(matches!(mail[0], ServerMessage::Takes(_)), is_question);
    }
}

#[test]
fn the_winning_answer_is_tallied_first_once_it_is_revealed_however_few_gave_it() {
    let mut room = Room::new();
    let conns: Vec<_> = (0..29).map(|number| room.enrol(format!("P{number}")).1).collect();
    room.order(Order::Pose(TypedRules {
        game: "classic".into(),
        piles: "30".into(),
        ..TypedRules::default()
    }));
    let (code, number) =
        (room.code, room.rig.committed.classes[&room.code].settings.poll.as_ref().unwrap().number);
    for (conn, count) in conns.into_iter().zip([30].into_iter().chain((1..=14).cycle())) {
        ask(&mut room.rig, conn, Request::Vote { number, wish: Wish { pile: None, count } });
    }
    let first = |room: &mut Room| match ask(&mut room.rig, room.teacher, Request::Class { code }) {
        Reply::Class(screen) => screen.state.poll.unwrap().tally[0].0.count,
        other => panic!("{other:?}"),
    };
    assert_eq!(first(&mut room), 1);
    room.order(Order::Reveal);
    assert_eq!(first(&mut room), 30);
}

#[test]
fn a_win_ranks_above_a_rating_that_came_from_a_loss() {
    let mut room = Room::new();
    let [ana, ben, cleo] = ["Ana", "Ben", "Cleo"].map(|name| room.enrol(name.into()).1);
    for conn in [ana, ben] {
        room.rig.send(conn, ClientMessage::Match { token: TOKEN, setup: Setup::default() });
    }
    let game = room.game().header.id;
    room.rig.send(ben, ClientMessage::Resign { game });
    [ana, ben].into_iter().for_each(|conn| room.rig.send(conn, Leave));
    room.rig.send(cleo, against_computer(vec![1], Take::Any));
    room.take(cleo, 1);
    let screen = ask(&mut room.rig, room.teacher, Request::Class { code: room.code });
    let Reply::Class(screen) = screen else { panic!("{screen:?}") };
    let rows: Vec<_> = screen.standings.iter().map(|row| (row.wins, row.name == "Ben")).collect();
    assert_eq!(rows, [(1, false), (1, false), (0, true)]);
}

/// Makes a tournament, for the room's class or for anyone, in which `players` are then paired.
fn pair_up(room: &mut Room, for_class: bool, players: [ConnId; 2]) -> RoomCode {
    let (setup, class) = (Setup::default(), for_class.then_some(room.code));
    let made =
        ask(&mut room.rig, room.teacher, Request::NewTournament { setup, seconds: 600, class });
    let Reply::NewTournament { code } = made else { panic!("{made:?}") };
    for conn in players {
        ask(&mut room.rig, conn, Request::Enter { code, bot: None, on_break: None });
    }
    ask(&mut room.rig, room.teacher, Request::Organise { code, control: Control::Start });
    room.rig.wait(Duration::from_secs(3));
    assert_eq!(room.rig.hub.all_tables().len(), 1);
    code
}

#[test]
fn a_class_that_is_sent_elsewhere_leaves_no_tournament_running_and_loses_no_game() {
    let mut room = Room::new();
    let players = ["Ana", "Ben"].map(|name| room.enrol(name.into()).1);
    let phase = |room: &Room, code| room.rig.committed.tournaments[&code].settings.phase;
    let first = pair_up(&mut room, true, players);
    let second = pair_up(&mut room, true, players);
    room.order(Order::Send(Some(Destination::Tournament(second))));
    let nowhere = Order::Send(Some(Destination::Stage("nowhere".into())));
    refusal(ask(&mut room.rig, room.teacher, Request::Teach { code: room.code, order: nowhere }));
    assert_eq!([first, second].map(|code| phase(&room, code)), [Phase::Finished, Phase::Running]);
    room.order(Order::Send(Some(Destination::Stage("six".into()))));
    (0..100).for_each(|_| room.rig.wait(Duration::from_secs(1)));
    assert_eq!(phase(&room, second), Phase::Finished);

    let held =
        Request::NewTournament { setup: Setup::default(), seconds: 60, class: Some(room.code) };
    let Reply::NewTournament { code } = ask(&mut room.rig, room.teacher, held) else { panic!() };
    room.order(Order::Send(Some(Destination::Stage("six".into()))));
    assert_eq!(phase(&room, code), Phase::Finished, "nor one that waits for its start");
    assert!(room.rig.finished.is_empty() && room.rig.live.is_empty());
}

#[test]
fn a_paused_class_holds_up_an_open_tournament_for_a_minute_at_most() {
    let mut room = Room::new();
    let (ana, outsider) = (room.enrol("Ana".into()).1, room.rig.connect(9));
    pair_up(&mut room, false, [ana, outsider]);
    room.order(Order::Set(Switch::Paused, true));
    room.rig.wait(Duration::from_secs(59));
    assert_eq!(room.rig.hub.all_tables().len(), 1);
    room.rig.wait(Duration::from_secs(1));
    assert!(room.rig.take(outsider).contains(&ServerMessage::Cancelled));
    assert!(room.rig.finished.is_empty() && room.rig.live.is_empty());
}
