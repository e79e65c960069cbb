//! A full class behind one address, under the default limits, and how far its teacher's page lags.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::error::Error;
use std::time::Duration;

use futures_util::future::try_join_all;
use nim_client::Client;
use nim_protocol::{
    ClientMessage, First, GameId, GameKind, MAX_PUPILS, NEWEST_VERSION, Reply, Request, RoomCode,
    Secret, ServerMessage, Setup, Take, Wish,
};
use nim_tests::{Server, player, random_token};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::measure::{median, rounded};
use crate::peer::Peer;

const MOVES_EACH: u32 = 20;
const PACE: Duration = Duration::from_secs(1);
/// As long as the teacher's page waits after a reply that had no more to come.
const POLL_PAUSE: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(120);
const PILE: u32 = 1_000;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// One pupil's moves that no tile has shown yet: the pile before each, and when it was sent.
type Unseen = RefCell<VecDeque<(u32, Instant)>>;

/// One row: the time for all to get in, and from a move's being sent to its showing in a tile.
pub async fn measure() -> Vec<Value> {
    let server = Server::start("");
    let row = timeout(PATIENCE, lesson(&server.address)).await;
    vec![row.expect("every move reaches a tile").expect("nobody is refused")]
}

async fn lesson(address: &str) -> Outcome<Value> {
    let mut teacher = player(address, "Teacher").await;
    let code = match teacher.request(Request::NewClass { name: "Room 12".into() }).await? {
        Reply::NewClass { code } => code,
        other => return Err(unexpected(&other)),
    };
    let bell = Instant::now();
    let pupils = try_join_all((0..MAX_PUPILS).map(|number| arrive(address, code, number))).await?;
    let (all_in, start) = (bell.elapsed(), Instant::now());

    let unseen: Vec<Unseen> = pupils.iter().map(|_| Unseen::default()).collect();
    let playing = (0..).zip(pupils).zip(&unseen).map(|((number, (pupil, game)), unseen)| {
        play(pupil, game, start + PACE * number / MAX_PUPILS as u32, unseen)
    });
    // The pupils stay connected until the teacher has seen their last moves.
    let (_pupils, lags) = tokio::try_join!(try_join_all(playing), watch(teacher, code, &unseen))?;
    Ok(json!({
        "pupils": MAX_PUPILS,
        "moves": lags.len(),
        "all_in_ms": rounded(all_in.as_secs_f64() * 1e3),
        "median_lag_ms": rounded(median(lags.iter().copied())),
        "worst_lag_ms": rounded(lags.iter().copied().fold(0.0, f64::max)),
    }))
}

/// Joins the class, signs a second device in with the code, and starts a game there.
async fn arrive(address: &str, code: RoomCode, number: usize) -> Outcome<(Peer, GameId)> {
    // By hand, since a `Client` must have a name, and chooses its own secret.
    let mut door = Peer::identify(address, NEWEST_VERSION, fresh_secret(), None).await?;
    let name = format!("Somebody Longname {number}");
    let code = match door.ask(Request::Enrol { code, name, secret: fresh_secret() }).await? {
        Reply::Enrol { sign_in, .. } => sign_in,
        other => return Err(unexpected(&other)),
    };
    let secret = fresh_secret();
    let mut pupil = match door.ask(Request::SignIn { code, secret }).await? {
        Reply::SignIn { .. } => Peer::identify(address, NEWEST_VERSION, secret, None).await?,
        other => return Err(unexpected(&other)),
    };
    let setup = Setup {
        game: Some(GameKind::Classic),
        piles: Some(vec![PILE]),
        take: Some(Take::UpTo(3)),
        first: Some(First::Me),
        ..Setup::default()
    };
    let token = random_token();
    pupil.send(&ClientMessage::Play { token, setup, level: None, seed: None, bot: false }).await?;
    let game = pupil.new_game().await?;
    Ok((pupil, game))
}

async fn play(mut pupil: Peer, game: GameId, start: Instant, unseen: &Unseen) -> Outcome<Peer> {
    let mut pile = PILE;
    for number in 0..MOVES_EACH {
        sleep_until(start + PACE * number).await;
        unseen.borrow_mut().push_back((pile, Instant::now()));
        let (turn, wish) = (2 * number + 1, Wish { pile: None, count: 1 });
        pupil.send(&ClientMessage::Move { game, turn, wish }).await?;
        let answer = pupil.wait_for(|message| match *message {
            ServerMessage::Moved { turn: seen, play, .. } if seen > turn => Some(play.count),
            _ => None,
        });
        pile -= 1 + answer.await?;
    }
    Ok(pupil)
}

/// Polls as the teacher's page does, and returns each move's lag in milliseconds.
async fn watch(mut teacher: Client, code: RoomCode, unseen: &[Unseen]) -> Outcome<Vec<f64>> {
    let (mut lags, mut since) = (Vec::new(), 0);
    while lags.len() < MAX_PUPILS * MOVES_EACH as usize {
        let page = match teacher.request(Request::Tiles { code, since }).await? {
            Reply::Tiles(page) => page,
            other => return Err(unexpected(&other)),
        };
        for tile in &page.tiles {
            let number: usize = tile.name.rsplit(' ').next().unwrap().parse().unwrap();
            let shown = tile.board.as_ref().map_or(PILE, |board| board.piles[0]);
            let mut unseen = unseen[number].borrow_mut();
            let count = unseen.partition_point(|&(before, _)| before > shown);
            lags.extend(unseen.drain(..count).map(|(_, sent)| sent.elapsed().as_secs_f64() * 1e3));
        }
        since = page.next;
        if !page.more {
            sleep(POLL_PAUSE).await;
        }
    }
    Ok(lags)
}

fn fresh_secret() -> Secret {
    Secret(rand::random())
}

fn unexpected(reply: &Reply) -> Box<dyn Error> {
    format!("{reply:?}").into()
}
