//! A client that believes in no rules.

use nim_protocol::ClientMessage::{Claim, Host, Join, Move, Play, Rematch, Resign, Resume, Watch};
use nim_protocol::{GameId, Refusal, ServerMessage, Setup, Snapshot, Take, Wish};
use nim_tests::{Raw, Server, one_pile, random_token};

/// Seats two connections in a room, the host first, and returns the guest's view.
fn pair(host: &mut Raw, guest: &mut Raw, setup: Setup) -> Snapshot {
    let waiting = host.ask(&Host { token: random_token(), setup, bot: false });
    let ServerMessage::Waiting { code: Some(code), .. } = waiting else { panic!("{waiting:?}") };
    guest.send(&Join { token: random_token(), code });
    host.snapshot();
    guest.snapshot()
}

#[test]
fn each_cheat_is_refused_by_name_and_the_game_is_unchanged() {
    let server = Server::start("");
    let [mut ana, mut ben, mut cleo, mut dan, mut watcher] =
        ["Ana", "Ben", "Cleo", "Dan", "Eve"].map(|name| Raw::new_player(&server.address, name));
    let before = pair(&mut ana, &mut ben, one_pile(6));
    let game = before.game;
    pair(&mut cleo, &mut dan, one_pile(6));
    watcher.ask(&Watch { code: before.code });

    assert_eq!(ben.refusal(&Raw::take(game, 1, 1)), Refusal::NotYourTurn);
    assert_eq!(ben.refusal(&Raw::take(game, 2, 1)), Refusal::WrongTurn);
    assert_eq!(ben.refusal(&Claim { game }), Refusal::TooEarlyToClaim);
    assert_eq!(ben.refusal(&Rematch { game }), Refusal::NotNow);
    for count in [0, 4, u32::MAX] {
        assert_eq!(ana.refusal(&Raw::take(game, 1, count)), Refusal::CountNotAllowed);
    }
    assert_eq!(
        ana.refusal(&Move { game, turn: 1, wish: Wish { pile: Some(255), count: 1 } }),
        Refusal::NoSuchPile
    );
    assert_eq!(ana.refusal(&Raw::take(GameId([0; 8]), 1, 1)), Refusal::NotYourGame);
    let another =
        Play { token: random_token(), setup: one_pile(9), level: None, seed: None, bot: false };
    assert_eq!(ana.refusal(&another), Refusal::AlreadyPlaying);
    for outsider in [&mut cleo, &mut watcher] {
        assert_eq!(outsider.refusal(&Raw::take(game, 1, 1)), Refusal::NotYourGame);
        assert_eq!(outsider.refusal(&Resign { game }), Refusal::NotYourGame);
    }
    ben.send(&Resume { token: before.token });
    assert_eq!(ben.snapshot(), before);

    ana.ask(&Raw::take(game, 1, 3));
    assert_eq!(ana.refusal(&Raw::take(game, 1, 3)), Refusal::WrongTurn);
    ben.receive();
    assert_eq!(ben.refusal(&Raw::take(game, 2, 3)), Refusal::LastPiece);
    assert!(matches!(ben.ask(&Raw::take(game, 2, 2)), ServerMessage::Moved { last: true, .. }));
    ben.receive();
    assert_eq!(ben.refusal(&Raw::take(game, 3, 1)), Refusal::GameOver);
    assert_eq!(ben.refusal(&Resign { game }), Refusal::GameOver);
}

#[test]
fn rules_that_the_real_client_would_never_send_are_refused() {
    let server = Server::start("");
    let mut ana = Raw::new_player(&server.address, "Ana");
    let piles = [vec![], vec![0], vec![u32::MAX; 2], vec![1; 17]]
        .map(|piles| Setup { piles: Some(piles), ..Setup::default() });
    let takes = [
        Take::UpTo(0),
        Take::UpTo(u32::MAX),
        Take::List(vec![]),
        Take::List(vec![0, 1]),
        Take::List(vec![2]),
    ]
    .map(|take| Setup { take: Some(take), ..one_pile(9) });
    let clock = Setup {
        clock: Some(nim_protocol::TimeControl { seconds: u32::MAX, increment: 0 }),
        ..one_pile(9)
    };
    for setup in piles.into_iter().chain(takes).chain([clock]) {
        assert_eq!(
            ana.refusal(&nim_protocol::ClientMessage::Solve { setup: setup.clone() }),
            Refusal::BadRules
        );
        assert_eq!(
            ana.refusal(&Play {
                token: random_token(),
                setup,
                level: None,
                seed: None,
                bot: false
            }),
            Refusal::BadRules
        );
    }
}
