//! Reloads, closed tabs and second windows.

use nim_protocol::ClientMessage::{self, *};
use nim_protocol::{Pair, Presence, Reply, Request, SeatToken, ServerMessage, Side};

use super::scenes::{ANA, BEN, SECOND, open_room, outcome, room, setup, snapshot, take};
use crate::game::PlayerId;
use crate::hub::{Command, ConnId, Event, Question};
use crate::simulation::{GRACE, Rig};

const OTHER_TAB: SeatToken = SeatToken([3; 8]);

fn reply(mut mail: Vec<ServerMessage>) -> Reply {
    match mail.pop() {
        Some(ServerMessage::Reply { reply, .. }) => reply,
        other => panic!("{other:?}"),
    }
}

fn asking(request: Request) -> ClientMessage {
    Ask { id: 1, request }
}

fn seats(rig: &mut Rig, conn: ConnId) -> Vec<(SeatToken, Option<String>, bool, bool)> {
    let question = Question::Seats { shelved: Vec::new() };
    rig.event(Event::Command(conn, Command::Ask(1, question)));
    let Reply::Seats(seats) = reply(rig.take(conn)) else { panic!() };
    seats.into_iter().map(|seat| (seat.token, seat.opponent, seat.your_turn, seat.in_use)).collect()
}

#[test]
fn a_player_is_told_of_their_unfinished_games_and_no_others() {
    let (mut rig, ana, ben, game) = room(None);
    let tab = rig.connect(1);
    assert_eq!(seats(&mut rig, tab), [(ANA, Some("P2".into()), true, true)]);
    assert_eq!(seats(&mut rig, ben), [(BEN, Some("P1".into()), false, false)]);
    rig.send(ana, Resign { game: game.game });
    assert_eq!(seats(&mut rig, tab), []);
}

#[test]
fn ones_own_link_never_takes_the_friends_seat() {
    let mut rig = Rig::new(1);
    let (ana, tab) = (rig.connect(1), rig.connect(1));
    let code = open_room(&mut rig, ana, ANA, setup(None));
    let join = asking(Request::Join { token: OTHER_TAB, code });
    let Reply::Join { elsewhere, .. } = reply(rig.ask(tab, join.clone())) else { panic!() };
    assert_eq!(elsewhere.map(|seat| seat.token), Some(ANA));
    rig.disconnect(ana);
    assert!(matches!(rig.ask(tab, join)[0], ServerMessage::Waiting { token: Some(ANA), .. }));
}

#[test]
fn a_host_who_never_saw_the_game_begin_cannot_lose_it() {
    let mut rig = Rig::new(1);
    let (ana, ben) = (rig.connect(1), rig.connect(2));
    let code = open_room(&mut rig, ana, ANA, setup(Some("5")));
    rig.disconnect(ana);
    let mail = rig.ask(ben, Join { token: BEN, code });
    assert_eq!(
        mail.last(),
        Some(&ServerMessage::Clocks { left: Pair([5_000; 2]), running: false })
    );
    rig.wait(GRACE);
    assert_eq!(outcome(rig.take(ben)), None);
    assert_eq!(rig.ask(ben, Claim { game: snapshot(mail).game }), [ServerMessage::Cancelled]);
    assert!(rig.finished.is_empty());
}

#[test]
fn a_watcher_is_told_when_the_clock_stops_and_runs_again() {
    let (mut rig, ana, ben, game) = room(Some("60"));
    rig.send(ana, take(game.game, 1, 1));
    rig.send(ben, take(game.game, 2, 1));
    let watcher = rig.connect(3);
    rig.ask(watcher, Watch { code: game.code });
    rig.wait(SECOND);
    rig.disconnect(ana);
    rig.disconnect(ben);
    let clocks = |running| ServerMessage::Clocks { left: Pair([59_000, 60_000]), running };
    assert!(rig.take(watcher).contains(&clocks(false)));
    rig.wait(SECOND);
    let ana = rig.connect(1);
    rig.send(ana, Resume { token: Some(ANA) });
    assert!(rig.take(watcher).contains(&clocks(true)));
}

#[test]
fn a_result_outlasts_a_reload_with_its_chat_and_its_watcher_but_not_for_long() {
    let (mut rig, ana, ben, game) = room(None);
    let watcher = rig.connect(3);
    rig.send(watcher, Watch { code: game.code });
    rig.send(ben, Say { text: "gg".into() });
    rig.send(ben, Resign { game: game.game });
    rig.send(ben, Leave);
    rig.disconnect(ana);
    let ana = rig.connect(1);
    let back = snapshot(rig.ask(ana, Resume { token: Some(ANA) }));
    assert_eq!(back.seats[Side::Second].presence, Presence::Left);
    let chat = vec![(Side::Second, "gg".into())];
    assert_eq!(reply(rig.ask(ana, asking(Request::Table))), Reply::Table { coin: false, chat });
    let told = |presence| Some(ServerMessage::Presence { side: Side::First, presence });
    assert_eq!(rig.take(watcher).pop(), told(Presence::Here));
    rig.disconnect(ana);
    rig.wait(10 * SECOND);
    assert_eq!(rig.take(watcher).pop(), told(Presence::Left));
    assert!(rig.hub.tables.is_empty());
}

#[test]
fn a_new_name_reaches_every_tab_the_table_and_the_store() {
    let (mut rig, ana, ben, game) = room(None);
    let tab = rig.connect(1);
    rig.event(Event::Command(ana, Command::Rename(PlayerId(1), "Ana".into())));
    let renamed = |side| [ServerMessage::Renamed { side, name: "Ana".into() }];
    assert_eq!(rig.take(tab), renamed(None));
    assert_eq!(rig.take(ben), renamed(Some(Side::First)));
    assert_eq!(rig.live[&game.game].header.seats[Side::First].name(), "Ana");
    let play = Play { token: OTHER_TAB, setup: setup(None), level: None, seed: None, bot: false };
    assert_eq!(snapshot(rig.ask(tab, play)).seats[Side::First].name, "Ana");
}
