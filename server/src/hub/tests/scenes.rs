use std::time::Duration;

use nim_protocol::ClientMessage::{self, *};
use nim_protocol::{
    CloseReason, Ending, First, GameId, GameKind, Level, Outcome, Pair, Presence, Refusal,
    RoomCode, SeatToken, Seed, ServerMessage, Setup, Side, Snapshot, Wish,
};
use nim_rules::{Ruleset, Solver};

use crate::hub::{ConnId, Event};
use crate::simulation::{GRACE, Rig};

pub(super) const SECOND: Duration = Duration::from_secs(1);
pub(super) const ANA: SeatToken = SeatToken([1; 8]);
pub(super) const BEN: SeatToken = SeatToken([2; 8]);

pub(super) fn setup(clock: Option<&str>) -> Setup {
    let clock = clock.map(|clock| clock.parse().unwrap());
    Setup { piles: Some(vec![20]), first: Some(First::Me), clock, ..Setup::default() }
}

pub(super) fn take(game: GameId, turn: u32, count: u32) -> ClientMessage {
    Move { game, turn, wish: Wish { pile: None, count } }
}

pub(super) fn snapshot(mail: Vec<ServerMessage>) -> Snapshot {
    let found = mail.iter().rev().find_map(|message| match message {
        ServerMessage::Snapshot(snapshot) => Some((**snapshot).clone()),
        _ => None,
    });
    found.unwrap_or_else(|| panic!("no snapshot in {mail:?}"))
}

fn refusal(mail: Vec<ServerMessage>) -> Option<Refusal> {
    match mail.last() {
        Some(ServerMessage::Refused { reason, .. }) => Some(*reason),
        _ => None,
    }
}

pub(super) fn outcome(mail: Vec<ServerMessage>) -> Option<Outcome> {
    mail.into_iter().find_map(|message| match message {
        ServerMessage::Ended { outcome, .. } => Some(outcome),
        _ => None,
    })
}

pub(super) fn open_room(rig: &mut Rig, conn: ConnId, token: SeatToken, setup: Setup) -> RoomCode {
    match rig.ask(conn, Host { token, setup, bot: false })[..] {
        [ServerMessage::Waiting { code: Some(code), .. }] => code,
        ref other => panic!("{other:?}"),
    }
}

/// Ana, who moves first, and Ben in a room.
pub(super) fn room(clock: Option<&str>) -> (Rig, ConnId, ConnId, Snapshot) {
    let mut rig = Rig::new(1);
    let (ana, ben) = (rig.connect(1), rig.connect(2));
    let code = open_room(&mut rig, ana, ANA, setup(clock));
    let game = snapshot(rig.ask(ben, Join { token: BEN, code }));
    rig.take(ana);
    (rig, ana, ben, game)
}

#[test]
fn nobody_hears_of_a_move_until_it_is_stored_not_even_by_snapshot() {
    let (mut rig, ana, ben, game) = room(None);
    rig.commits_at_once = false;
    let watcher = rig.connect(3);
    assert_eq!(rig.ask(ana, take(game.game, 1, 3)), []);
    assert_eq!(rig.ask(watcher, Watch { code: game.code }), []);
    assert_eq!(rig.take(ben), []);
    rig.commit();
    assert!(matches!(rig.take(ben)[..], [ServerMessage::Moved { turn: 1, .. }]));
    assert_eq!(snapshot(rig.take(watcher)).piles, [17]);
}

#[test]
fn reads_that_wait_for_a_commit_are_answered_when_it_fails_and_only_once() {
    let (mut rig, ana, ben, game) = room(None);
    let ask = |id, request| nim_protocol::ClientMessage::Ask { id, request };
    let (reader, unknown) = (rig.connect(3), "BBBBB".parse().unwrap());
    rig.commits_at_once = false;
    rig.send(ana, take(game.game, 1, 3));
    rig.send(reader, ask(1, nim_protocol::Request::Code { code: game.code.unwrap() }));
    rig.send(reader, ask(2, nim_protocol::Request::Code { code: unknown }));
    assert_eq!(rig.take(reader), []);
    rig.event(Event::StoreFailed("of this"));
    assert!(matches!(
        rig.take(reader)[2..],
        [ServerMessage::Reply { id: 1, .. }, ServerMessage::Reply { id: 2, .. }]
    ));
    rig.commit();
    assert_eq!(rig.take(reader), [ServerMessage::Paused { paused: false }]);
    assert!(matches!(rig.take(ben).last(), Some(ServerMessage::Moved { turn: 1, .. })));
}

#[test]
fn a_failing_store_pauses_the_game_and_its_clock() {
    let (mut rig, ana, ben, game) = room(Some("10+0"));
    rig.commits_at_once = false;
    rig.send(ana, take(game.game, 1, 3));
    rig.event(Event::StoreFailed("of this"));
    rig.wait(SECOND * 500);
    let cause = ServerMessage::Notice {
        text: "The server cannot store anything just now, because of this.".into(),
    };
    assert_eq!(rig.take(ben), [ServerMessage::Paused { paused: true }, cause]);
    let newcomer = rig.connect(3);
    assert_eq!(
        refusal(rig.ask(newcomer, Match { token: ANA, setup: setup(None) })),
        Some(Refusal::StoreFailing)
    );

    rig.commits_at_once = true;
    rig.commit();
    assert!(matches!(
        rig.take(ben)[..],
        [ServerMessage::Paused { paused: false }, ServerMessage::Moved { .. }]
    ));
    assert_eq!(rig.hub.wake_at(), Some(SECOND * 510));
}

#[test]
fn the_clock_gains_its_increment_and_a_late_move_loses() {
    let (mut rig, ana, ben, game) = room(Some("10+2"));
    rig.now += SECOND * 3;
    let moved = rig.ask(ana, take(game.game, 1, 1));
    assert!(matches!(
        moved[..],
        [ServerMessage::Moved { clocks: Some(Pair([9_000, 10_000])), .. }]
    ));
    rig.now += SECOND * 10;
    let late = rig.ask(ben, take(game.game, 2, 1));
    assert_eq!(refusal(late.clone()), Some(Refusal::GameOver));
    assert_eq!(
        outcome(late),
        Some(Outcome { winner: Side::First, ending: Ending::OutOfTime, coin: false })
    );
}

#[test]
fn time_that_the_server_was_down_or_asleep_is_charged_to_nobody() {
    let (mut rig, ana, _, game) = room(Some("10+0"));
    rig.now += SECOND * 4;
    rig.send(ana, take(game.game, 1, 1));
    rig.now += SECOND * 1000;
    rig.event(Event::Slept(SECOND * 999));
    assert_eq!(
        snapshot(rig.ask(ana, Resume { token: Some(ANA) })).clocks,
        Some(Pair([6_000, 9_000]))
    );

    rig.restart(true);
    rig.wait(SECOND * 3600);
    let ana = rig.connect(1);
    let back = snapshot(rig.ask(ana, Resume { token: Some(ANA) }));
    assert_eq!((back.clocks, back.outcome), (Some(Pair([6_000, 10_000])), None));
    assert_eq!(back.seats[Side::Second].presence, Presence::Away { grace_seconds: 60 });
}

#[test]
fn a_guest_who_never_moved_is_not_beaten_by_a_claim() {
    let (mut rig, ana, ben, game) = room(None);
    rig.send(ana, take(game.game, 1, 1));
    rig.disconnect(ben);
    rig.wait(GRACE);
    assert_eq!(rig.ask(ana, Claim { game: game.game }).pop(), Some(ServerMessage::Cancelled));
    assert!(rig.finished.is_empty() && rig.live.is_empty());
}

#[test]
fn the_win_can_be_claimed_only_after_the_whole_grace() {
    let (mut rig, ana, ben, game) = room(None);
    rig.send(ana, take(game.game, 1, 1));
    rig.send(ben, take(game.game, 2, 1));
    rig.event(Event::Disconnected(ben));
    rig.wait(GRACE - SECOND);
    assert_eq!(refusal(rig.ask(ana, Claim { game: game.game })), Some(Refusal::TooEarlyToClaim));
    rig.wait(SECOND);
    assert_eq!(
        rig.take(ana),
        [ServerMessage::Presence { side: Side::Second, presence: Presence::Overdue }]
    );

    let ben = rig.connect(2);
    rig.send(ben, Resume { token: None });
    assert_eq!(refusal(rig.ask(ana, Claim { game: game.game })), Some(Refusal::TooEarlyToClaim));
    rig.event(Event::Disconnected(ben));
    rig.wait(GRACE);
    assert_eq!(outcome(rig.ask(ana, Claim { game: game.game })).unwrap().ending, Ending::Left);

    rig.send(ana, Leave);
    assert!(rig.hub.tables.is_empty());
    let ben = rig.connect(2);
    assert_eq!(
        snapshot(rig.ask(ben, Resume { token: Some(BEN) })).outcome.unwrap().winner,
        Side::First
    );
}

#[test]
fn a_stale_socket_cannot_unseat_its_successor() {
    let (mut rig, old, ben, game) = room(None);
    let slow = rig.connect(1);
    let new = rig.connect(1);
    rig.send(new, Resume { token: Some(ANA) });
    assert!(matches!(
        rig.take(old)[..],
        [ServerMessage::Closing { reason: CloseReason::SeatTaken, .. }]
    ));
    rig.send(slow, Resume { token: Some(ANA) });
    rig.send(old, take(game.game, 1, 3));
    rig.event(Event::Disconnected(old));
    assert_eq!(rig.closed, [old, slow].into());
    assert_eq!(rig.take(ben), []);
    assert_eq!(refusal(rig.ask(new, take(game.game, 1, 1))), None);
}

#[test]
fn another_player_cannot_use_a_token() {
    let (mut rig, _, _, game) = room(None);
    let thief = rig.connect(3);
    assert_eq!(refusal(rig.ask(thief, Resume { token: Some(ANA) })), Some(Refusal::NoSuchGame));
    assert_eq!(
        refusal(rig.ask(thief, Join { token: ANA, code: game.code.unwrap() })),
        Some(Refusal::RoomFull)
    );
}

#[test]
fn a_newcomer_may_have_the_seat_of_a_guest_who_left_without_moving() {
    let (mut rig, ana, preview, game) = room(Some("60+0"));
    let (code, friend) = (game.code.unwrap(), rig.connect(3));
    rig.send(ana, take(game.game, 1, 1));
    assert_eq!(refusal(rig.ask(friend, Join { token: BEN, code })), Some(Refusal::RoomFull));
    rig.disconnect(preview);
    rig.wait(SECOND * 90);
    assert_eq!(refusal(rig.ask(ana, Say { text: "hello?".into() })), Some(Refusal::NotNow));
    let open = ServerMessage::Room { state: nim_protocol::RoomState::Open };
    assert_eq!(rig.ask(friend, FindRoom { code }), [open]);

    let seated = snapshot(rig.ask(friend, Join { token: BEN, code }));
    assert_eq!((seated.game, seated.turn, seated.clocks), (game.game, 2, Some(Pair([60_000; 2]))));
    assert_eq!(snapshot(rig.take(ana)).seats[Side::Second].name, "P3");
    let preview = rig.connect(2);
    assert_eq!(refusal(rig.ask(preview, Resume { token: Some(BEN) })), Some(Refusal::NoSuchGame));

    rig.send(friend, take(game.game, 2, 1));
    rig.disconnect(friend);
    assert_eq!(refusal(rig.ask(preview, Join { token: BEN, code })), Some(Refusal::RoomFull));
}

#[test]
fn a_guest_who_left_before_the_hosts_first_move_does_not_lose_on_time() {
    let (mut rig, ana, preview, game) = room(Some("5+0"));
    rig.disconnect(preview);
    rig.send(ana, take(game.game, 1, 1));
    rig.wait(SECOND * 30);
    assert_eq!(outcome(rig.take(ana)), None);
}

#[test]
fn a_host_keeps_their_seat_and_their_own_link_leads_back_to_it() {
    let (mut rig, ana, _, game) = room(None);
    rig.disconnect(ana);
    let (code, stranger) = (game.code.unwrap(), rig.connect(3));
    assert_eq!(refusal(rig.ask(stranger, Join { token: BEN, code })), Some(Refusal::RoomFull));

    let code = open_room(&mut rig, stranger, ANA, setup(None));
    rig.disconnect(stranger);
    let back = rig.connect(3);
    let waiting = rig.ask(back, Join { token: BEN, code });
    assert!(matches!(waiting[..], [ServerMessage::Waiting { token: Some(ANA), .. }]));
}

#[test]
fn a_deserted_game_leaves_memory_and_comes_back_by_seat_or_by_code() {
    let (mut rig, ana, ben, game) = room(Some("60+0"));
    rig.send(ana, take(game.game, 1, 2));
    let ways = [
        Resume { token: Some(ANA) },
        Resume { token: None },
        Join { token: BEN, code: game.code.unwrap() },
    ];
    rig.disconnect(ben);
    let mut ana = ana;
    for way in ways {
        rig.disconnect(ana);
        rig.wait(SECOND * 300);
        assert!(rig.hub.tables.is_empty() && rig.shelf.len() == 1);
        ana = rig.connect(1);
        let back = snapshot(rig.ask(ana, way));
        assert_eq!(
            (back.token, back.piles, back.clocks),
            (Some(ANA), vec![18], Some(Pair([60_000; 2])))
        );
    }
}

#[test]
fn only_so_many_deserted_games_are_held_and_the_rest_still_count_against_their_player() {
    let mut rig = Rig::new(1);
    let mut abandon = |player: i64, number: u8| {
        let (conn, token) = (rig.connect(player), SeatToken([number; 8]));
        let mail =
            rig.ask(conn, Play { token, setup: setup(None), level: None, seed: None, bot: false });
        rig.disconnect(conn);
        (refusal(mail), rig.hub.tables.len())
    };
    let held = (0..5 * 500).map(|game| abandon(game / 5, game as u8).1).max();
    assert_eq!(held, Some(crate::hub::MOST_DESERTED));
    assert_eq!(abandon(0, 99).0, Some(Refusal::TooManyGames));
}

#[test]
fn a_repeated_request_finds_the_same_seat() {
    let mut rig = Rig::new(1);
    let play = Play { token: ANA, setup: setup(None), level: None, seed: None, bot: false };
    let (first, second) = (rig.connect(1), rig.connect(1));
    assert_eq!(snapshot(rig.ask(first, play.clone())).game, snapshot(rig.ask(second, play)).game);

    let (first, second) = (rig.connect(2), rig.connect(2));
    rig.send(first, Match { token: BEN, setup: setup(None) });
    let again = rig.ask(second, Match { token: BEN, setup: setup(None) });
    assert!(matches!(again[..], [ServerMessage::Waiting { .. }]), "paired with its own ghost");
}

#[test]
fn a_match_pairs_equal_rules_only_and_never_someone_who_has_gone() {
    let mut rig = Rig::new(1);
    let [gone, other, ana, ben] = [1, 2, 3, 4].map(|player| rig.connect(player));
    let seek = |take: &str| Match {
        token: ANA,
        setup: Setup { take: take.parse().ok(), ..Setup::default() },
    };
    rig.send(gone, seek(""));
    rig.event(Event::Disconnected(gone));
    rig.send(other, seek("1-4"));
    let told = |mail: Vec<ServerMessage>| match &mail[..] {
        [ServerMessage::Waiting { .. }, ServerMessage::OthersWaiting { waiting }] => waiting
            .iter()
            .map(|seeker| format!("{} {}", seeker.name, seeker.rules.take))
            .collect::<Vec<_>>(),
        other => panic!("{other:?}"),
    };
    assert_eq!(told(rig.ask(ana, seek(""))), ["P2 1-4"]);
    assert_eq!(told(rig.take(other)), ["P3 1-3"]);
    let game = snapshot(rig.ask(ben, seek("3,2,1")));
    assert_eq!(game.rules.clock, "300+2".parse().ok());
    assert_eq!(snapshot(rig.take(ana)).game, game.game);

    rig.event(Event::Disconnected(ben));
    assert_eq!(rig.take(ana), [ServerMessage::Cancelled]);
    assert!(rig.live.is_empty() && rig.finished.is_empty());
}

#[test]
fn a_rematch_needs_both_swaps_sides_and_keeps_the_score() {
    let (mut rig, ana, ben, game) = room(None);
    rig.send(ben, Resign { game: game.game });
    rig.send(ana, Rematch { game: game.game });
    assert_eq!(rig.take(ben).last(), Some(&ServerMessage::RematchOffered));
    let next = snapshot(rig.ask(ben, Rematch { game: game.game }));
    assert_eq!((next.you, next.seats.0.map(|seat| seat.score)), (Some(Side::First), [0, 1]));
    assert_eq!(refusal(rig.ask(ben, take(game.game, 1, 1))), Some(Refusal::NotYourGame));

    rig.send(ben, Resign { game: next.game });
    rig.send(ben, Decline { game: next.game });
    assert_eq!(refusal(rig.ask(ana, Rematch { game: next.game })), Some(Refusal::OpponentLeft));
}

#[test]
fn resume_prefers_an_empty_seat_and_a_game_against_the_computer_waits_for_weeks() {
    let mut rig = Rig::new(1);
    let play =
        |token| Play { token, setup: setup(Some("5+0")), level: None, seed: None, bot: false };
    let (left, busy) = (rig.connect(1), rig.connect(1));
    rig.send(left, play(ANA));
    rig.event(Event::Disconnected(left));
    rig.wait(SECOND * 86_400 * 29);
    rig.send(busy, play(BEN));
    let back = rig.connect(1);
    let game = snapshot(rig.ask(back, Resume { token: None }));
    assert_eq!((game.token, game.clocks), (Some(ANA), Some(Pair([5_000; 2]))));
}

#[test]
fn a_player_has_only_so_many_rooms_and_games() {
    let mut rig = Rig::new(1);
    let mut ask = |number: u8, hosting: bool| {
        let (conn, token, setup) = (rig.connect(1), SeatToken([number; 8]), setup(None));
        let request = if hosting {
            Host { token, setup, bot: false }
        } else {
            Play { token, setup, level: None, seed: None, bot: false }
        };
        refusal(rig.ask(conn, request)) == Some(Refusal::TooManyGames)
    };
    assert_eq!([1, 2, 3, 4].map(|number| ask(number, true)), [false, false, false, true]);
    assert_eq!([5, 6, 7].map(|number| ask(number, false)), [false, false, true]);
}

#[test]
fn chat_is_cleaned_and_limited_and_hints_are_not_for_people() {
    let (mut rig, ana, ben, _) = room(None);
    rig.send(ana, Say { text: " \x1b[2Jhi\u{202e} ".into() });
    assert_eq!(rig.take(ben), [ServerMessage::Chat { side: Side::First, text: "[2Jhi".into() }]);
    assert_eq!(refusal(rig.ask(ana, Say { text: "x".repeat(201) })), Some(Refusal::BadChat));
    (0..50).for_each(|_| rig.send(ana, Say { text: "spam".into() }));
    assert_eq!((refusal(rig.take(ana)), rig.take(ben).len()), (Some(Refusal::ChatTooFast), 7));
    assert_eq!(refusal(rig.ask(ana, Hint)), Some(Refusal::NoHintsBetweenPeople));
}

#[test]
fn a_guest_may_only_join() {
    let mut rig = Rig::new(1);
    let (host, guest) = (rig.connect(1), rig.connect_as(2, true));
    let code = open_room(&mut rig, host, ANA, setup(None));
    assert_eq!(
        refusal(rig.ask(guest, Match { token: BEN, setup: setup(None) })),
        Some(Refusal::OneRoomOnly)
    );
    assert_eq!(snapshot(rig.ask(guest, Join { token: BEN, code })).you, Some(Side::Second));
}

/// Whether perfect play against `nimatron`, asked for in this way, earns the coin.
fn earns_coin(
    change: impl FnOnce(&mut Setup, &mut Option<Level>, &mut Option<Seed>, &mut bool),
    hint: bool,
) -> bool {
    let mut rig = Rig::new(7);
    let (mut setup, mut level, mut seed, mut bot) =
        (Setup { game: Some(GameKind::Nimatron), ..Setup::default() }, None, None, false);
    change(&mut setup, &mut level, &mut seed, &mut bot);
    let conn = rig.connect(1);
    rig.send(conn, Play { token: ANA, setup, level, seed, bot });
    if hint {
        rig.send(conn, Hint);
    }
    rig.restart(true);
    let conn = rig.connect(1);
    loop {
        let game = snapshot(rig.ask(conn, Resume { token: Some(ANA) }));
        if let Some(outcome) = game.outcome {
            assert_eq!(Some(outcome.winner), game.you);
            return outcome.coin;
        }
        let rules = Ruleset::for_game(&Setup {
            game: Some(game.rules.game),
            take: Some(game.rules.take),
            last: Some(game.rules.last),
            ..Setup::default()
        })
        .unwrap();
        let piles = nim_rules::Position::new(game.piles).unwrap();
        let wish = Solver::new(&rules, &piles).winning_moves(&piles)[0].into();
        rig.send(conn, Move { game: game.game, turn: game.turn, wish });
    }
}

#[test]
fn only_an_unaided_win_over_the_real_nimatron_earns_the_coin() {
    assert!(earns_coin(|_, _, _, _| (), false));
    assert!(earns_coin(|_, level, _, _| *level = Some(Level::Perfect), false));
    assert!(!earns_coin(|_, _, _, _| (), true));
    assert!(!earns_coin(|_, level, _, _| *level = Some(Level::Strong), false));
    assert!(!earns_coin(|_, _, seed, _| *seed = Some(Seed(1)), false));
    assert!(!earns_coin(|_, _, _, bot| *bot = true, false));
    assert!(!earns_coin(|setup, _, _, _| setup.piles = Some(vec![1, 2]), false));
    assert!(!earns_coin(|setup, _, _, _| setup.take = "1-2".parse().ok(), false));
}

#[test]
fn an_offer_says_who_moves_first_and_whether_it_is_rated_until_it_is_withdrawn() {
    let mut rig = Rig::new(1);
    let [ana, ben, cleo] = [1, 2, 3].map(|player| rig.connect(player));
    rig.send(ana, Match { token: ANA, setup: setup(None) });
    rig.send(ben, Match { token: BEN, setup: Setup::default() });
    let offers = |rig: &mut Rig| -> Vec<_> {
        match rig.ask(cleo, Ask { id: 1, request: nim_protocol::Request::Offers }).pop() {
            Some(ServerMessage::Reply { reply: nim_protocol::Reply::Offers(offers), .. }) => {
                offers.into_iter().map(|offer| (offer.first, offer.rated)).collect()
            }
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(offers(&mut rig), [(First::Me, false), (First::Random, true)]);
    rig.send(ana, Leave);
    assert_eq!(offers(&mut rig), [(First::Random, true)]);
}
