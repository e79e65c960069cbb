//! `nim_client::Client`, against the real server.

use std::io::Read;

use futures_util::FutureExt;
use nim_client::{Client, Error};
use nim_protocol::{
    CloseReason, Control, Ending, GameKind, Level, Refusal, Reply, Request, ServerMessage, Setup,
    Side, Wish,
};
use nim_tests::{Raw, Server, TAKE_ONE, one_pile, player, two_at_a_table, workspace};

#[track_caller]
fn reason<T: std::fmt::Debug>(result: Result<T, Error>) -> Refusal {
    match result {
        Err(Error::Refused { reason, .. }) => reason,
        other => panic!("not a refusal: {other:?}"),
    }
}

/// Takes one piece at a time to the end, and gives the side that played and the side that won.
async fn play_out(client: &mut Client) -> (Side, Side) {
    loop {
        let game = client.turn().await.unwrap();
        if let Some(outcome) = game.outcome {
            return (game.you.unwrap(), outcome.winner);
        }
        client.take(TAKE_ONE).await.unwrap();
    }
}

#[test]
fn the_manual_shows_the_example_that_is_tested() {
    let example = |path: &str| {
        let text = std::fs::read_to_string(workspace().join(path)).unwrap();
        let lines = text.rsplit("```").nth(1).unwrap().lines().skip(1);
        let lines = lines.map(|line| line.trim_start_matches("///").trim().to_string());
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()
    };
    let tested = example("client/src/client/mod.rs");
    assert_eq!(example("docs/programmer/programs.md"), tested);
    let readme = std::fs::read_to_string(workspace().join("README.md")).unwrap();
    let excerpt = readme.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(excerpt.lines().all(|line| line.is_empty() || tested.contains(&line.to_string())));
}

#[tokio::test]
async fn the_computer_is_played_twice_and_each_refusal_names_its_reason() {
    let server = Server::start("");
    let mut ana = player(&server.address, "Ana").await;
    assert_eq!(reason(ana.take(TAKE_ONE).await), Refusal::NotNow);
    assert_eq!(reason(ana.turn().await), Refusal::NotYourGame);
    assert_eq!(reason(ana.join("BCDFG".parse().unwrap()).await), Refusal::NoSuchRoom);
    assert_eq!(reason(ana.play_computer(one_pile(0), None).await), Refusal::BadRules);
    assert_eq!(reason(ana.request(Request::Hint).await), Refusal::NotYourGame);

    ana.play_computer(one_pile(9), Some(Level::Perfect)).await.unwrap();
    assert_eq!(reason(ana.host(one_pile(9)).await), Refusal::AlreadyPlaying);
    assert_eq!(reason(ana.take(Wish { pile: Some(3), count: 1 }).await), Refusal::NoSuchPile);
    assert_eq!(play_out(&mut ana).await, (Side::First, Side::Second));
    assert_eq!(reason(ana.resign().await), Refusal::GameOver);
    assert_eq!(reason(ana.turn().await), Refusal::NotYourGame);

    // A person would be asked for this game's start.
    ana.play_computer(Setup { game: Some(GameKind::Balls), ..Setup::default() }, None)
        .await
        .unwrap();
    assert_eq!(ana.turn().await.unwrap().outcome, None);
    ana.resign().await.unwrap();
    assert_eq!(ana.turn().await.unwrap().outcome.unwrap().ending, Ending::Resigned);
}

#[tokio::test]
async fn a_match_is_played_from_two_tasks_and_rates_nobody() {
    let server = Server::start("");
    let mut games = tokio::task::JoinSet::new();
    for name in ["Ana", "Ben"] {
        let mut client = player(&server.address, name).await;
        client.seek_match(Setup { first: None, ..one_pile(6) }).await.unwrap();
        games.spawn(async move { play_out(&mut client).await });
    }
    let [ana, ben] = games.join_all().await[..] else { unreachable!() };
    assert_eq!((ana.0.other(), ana.1, ben.1), (ben.0, Side::First, Side::First));
    let board = server.user("Cleo").json("leaderboard");
    assert_eq!(board["players"][0]["wins"], 1);
    assert!(board["players"][0]["rating"].is_null());
}

#[tokio::test]
async fn a_call_that_is_cancelled_loses_no_message_and_its_answer_is_not_the_next_ones() {
    let server = Server::start("");
    let [mut ana, mut ben] = two_at_a_table(&server.address, 9).await;
    assert_eq!(reason(ben.take(TAKE_ONE).await), Refusal::NotYourTurn);
    assert!(ana.take(Wish { pile: None, count: 7 }).now_or_never().is_none());
    ana.take(TAKE_ONE).await.unwrap();
    let refused = ana.next().await.unwrap();
    assert!(matches!(refused, ServerMessage::Refused { reason: Refusal::CountNotAllowed, .. }));
    assert!(matches!(ana.next().await, Ok(ServerMessage::Moved { turn: 1, .. })));
    assert!(ana.next().now_or_never().is_none());

    ben.turn().await.unwrap();
    assert!(ben.take(TAKE_ONE).now_or_never().is_none());
    assert!(matches!(ana.next().await, Ok(ServerMessage::Moved { turn: 2, .. })));
    ana.take(TAKE_ONE).await.unwrap();
    let game = ben.turn().await.unwrap();
    assert_eq!((game.turn, &game.piles[..], game.recent.len()), (4, &[6][..], 2));
}

#[tokio::test]
async fn messages_that_are_never_read_stop_the_next_call_and_none_is_lost() {
    let server = Server::start("--no-store --limit messages-per-second=100000");
    let [mut ana, mut ben] = two_at_a_table(&server.address, 2_000).await;
    let error = loop {
        if let Err(error) = ana.take(TAKE_ONE).await {
            break error;
        }
        ben.turn().await.unwrap();
        ben.take(TAKE_ONE).await.unwrap();
        // Its reply comes after Ben's move.
        if let Err(error) = ana.request(Request::Table).await {
            break error;
        }
    };
    assert_eq!(error, Error::Unread);
    for expected in 1..=1_024 {
        assert!(
            matches!(ana.next().await, Ok(ServerMessage::Moved { turn, .. }) if turn == expected)
        );
    }
    ana.take(TAKE_ONE).await.unwrap();
}

#[tokio::test]
async fn a_client_that_is_left_alone_outlives_a_connection_that_answers_no_pings() {
    let server = Server::start("");
    let [mut ana, _ben] = two_at_a_table(&server.address, 9).await;
    let mut mute = Raw::new_player(&server.address, "Mute").socket;
    tokio::task::spawn_blocking(move || mute.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
    ana.take(TAKE_ONE).await.unwrap();
}

#[tokio::test]
async fn an_opponent_who_goes_loses_the_game_or_calls_off_a_match_that_has_not_begun() {
    let server = Server::start("--grace 1");
    let [mut ana, mut ben] = two_at_a_table(&server.address, 9).await;
    ana.take(TAKE_ONE).await.unwrap();
    ben.take(TAKE_ONE).await.unwrap();
    ana.take(TAKE_ONE).await.unwrap();
    drop(ben);
    assert_eq!(ana.turn().await.unwrap().outcome.unwrap().ending, Ending::Left);

    let mut cleo = player(&server.address, "Cleo").await;
    cleo.seek_match(one_pile(9)).await.unwrap();
    ana.seek_match(Setup { first: None, ..one_pile(9) }).await.unwrap();
    drop(cleo);
    assert_eq!(ana.turn().await, Err(Error::CalledOff));
}

#[tokio::test]
async fn a_folder_keeps_the_player_and_a_server_with_another_key_is_refused() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let connect = || Client::connect(&server.address, "Ana", ana.home());
    let mut client = connect().await.unwrap();
    client.play_computer(one_pile(9), None).await.unwrap();
    ana.run("resume", "resign\n").exits(0).prints("Player resigned");
    let taken = client.resign().await;
    assert!(
        matches!(taken, Err(Error::Closed { reason: CloseReason::SeatTaken, .. })),
        "{taken:?}"
    );

    let file = ana.home().join("client/keys").read_dir().unwrap().next().unwrap().unwrap().path();
    let remembered = std::fs::read_to_string(&file).unwrap();
    std::fs::write(file, remembered.replace("\"key\":\"", "\"key\":\"00")).unwrap();
    assert!(matches!(connect().await, Err(Error::KeyChanged { .. })));
}

#[tokio::test]
async fn a_bad_address_or_name_is_named() {
    let server = Server::start("");
    let error = Client::connect_unverified("a\x1b b", "Ana").await.unwrap_err();
    assert!(error.to_string().starts_with("'a b' is not a server"), "{error}");
    let error = Client::connect_unverified(&server.address, " ").await.unwrap_err();
    assert!(matches!(error, Error::Closed { reason: CloseReason::BadName, .. }), "{error}");
}

#[tokio::test]
async fn a_tournament_is_entered_by_request_and_played_like_any_game() {
    let server = Server::start("");
    let (mut ana, mut ben) =
        (player(&server.address, "Ana").await, player(&server.address, "Ben").await);
    let new = Request::NewTournament { setup: Setup::default(), seconds: 60, class: None };
    let Ok(Reply::NewTournament { code }) = ana.request(new).await else { panic!("refused") };
    for client in [&mut ana, &mut ben] {
        client
            .request(Request::Enter { code, bot: Some("Bot".into()), on_break: None })
            .await
            .unwrap();
    }
    ana.request(Request::Organise { code, control: Control::Start }).await.unwrap();
    let (first, other) = tokio::join!(play_out(&mut ana), play_out(&mut ben));
    assert_eq!((first.0.other(), first.1), other);
    let (second, _) = tokio::join!(play_out(&mut ana), play_out(&mut ben));
    assert_eq!(second.0, first.0.other());

    // In the next pairing, one of them sleeps through the first game's end.
    let is_shown = |heard: Result<_, _>| matches!(heard.unwrap(), ServerMessage::Snapshot(_));
    for client in [&mut ana, &mut ben] {
        while !is_shown(client.next().await) {}
    }
    let (awake, asleep) = match ana.game().unwrap().you {
        Some(Side::First) => (&mut ana, &mut ben),
        _ => (&mut ben, &mut ana),
    };
    awake.resign().await.unwrap();
    while !is_shown(awake.next().await) {}
    assert_eq!(reason(asleep.resign().await), Refusal::GameOver);
    assert_eq!(asleep.turn().await.unwrap().outcome.unwrap().winner, Side::Second);
    assert_eq!(asleep.turn().await.unwrap().outcome, None);

    for client in [&mut *awake, asleep] {
        // Only the organiser is obeyed.
        let _ = client.request(Request::Organise { code, control: Control::Stop }).await;
    }
    assert_eq!(awake.turn().await, Err(Error::CalledOff));
    assert_eq!(reason(awake.turn().await), Refusal::RoomFinished);
}

#[tokio::test]
async fn two_clients_can_take_turns_without_looking() {
    let mut server = Server::start("");
    let (mut ana, mut ben) =
        (player(&server.address, "Ana").await, player(&server.address, "Ben").await);
    ben.join(ana.host(one_pile(9)).await.unwrap()).await.unwrap();
    for _ in 0..2 {
        ana.take(TAKE_ONE).await.unwrap();
        ben.take(TAKE_ONE).await.unwrap();
    }
    assert_eq!(ben.game().unwrap().piles, [5]);
    server.process.kill();
    for _ in 0..2 {
        assert!(matches!(ben.turn().await, Err(Error::Disconnected { .. })));
    }
    let again = Client::connect_unverified(&server.address, "Ben").await;
    assert!(matches!(again, Err(Error::Disconnected { .. })), "{again:?}");
}
