//! A tournament of 1,000 bots, and how long each waits for its next opponent.

use std::time::Instant;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use nim_client::{Client, Error, Game};
use nim_protocol::{
    Control, Phase, Reply, Request, RoomCode, ServerMessage, Setup, Side, Status, Wish,
};
use nim_tests::{Server, player};
use serde_json::{Value, json};

use crate::measure::{cpu_time, median, rounded};

const BOTS: usize = 1_000;
const SECONDS: u32 = 30;

/// One row.
pub async fn measure() -> Vec<Value> {
    let server = Server::start("");
    let mut organiser = player(&server.address, "Organiser").await;
    let request = Request::NewTournament { setup: Setup::default(), seconds: SECONDS, class: None };
    let Reply::NewTournament { code } = organiser.request(request).await.unwrap() else {
        panic!("refused")
    };
    let entering = stream::iter(0..BOTS).map(|number| enter(&server.address, code, number));
    let bots: Vec<Client> = entering.buffer_unordered(16).try_collect().await.unwrap();

    let (started, cpu_before) = (Instant::now(), cpu_time(server.process.pid()));
    organiser.request(Request::Organise { code, control: Control::Start }).await.unwrap();
    let played = try_join_all(bots.into_iter().map(|bot| play(bot, started))).await.unwrap();
    let cpu = cpu_time(server.process.pid()).saturating_sub(cpu_before);
    let waits = || played.iter().flat_map(|(waits, _)| waits.iter().copied());
    vec![json!({
        "what": format!("{BOTS} bots"),
        "games": played.iter().map(|(_, points)| points).sum::<u32>(),
        "fewest_pairings": played.iter().map(|(waits, _)| waits.len()).min(),
        "median_wait_s": rounded(median(waits())),
        "worst_wait_s": rounded(waits().fold(0.0, f64::max)),
        "cpu_percent": rounded(100.0 * cpu.as_secs_f64() / started.elapsed().as_secs_f64()),
    })]
}

async fn enter(address: &str, code: RoomCode, number: usize) -> Result<Client, Error> {
    let mut bot = player(address, &format!("Bot {number}")).await;
    bot.request(Request::Enter { code, bot: Some(format!("Bot {number}")), on_break: None })
        .await?;
    Ok(bot)
}

/// Plays `stones` at random to the end. Gives the seconds waited for each pairing, and the points.
async fn play(mut bot: Client, started: Instant) -> Result<(Vec<f64>, u32), Error> {
    let (mut waits, mut free_since) = (Vec::new(), Some(started));
    loop {
        match bot.next().await? {
            ServerMessage::Entry(entry) if entry.info.phase == Phase::Finished => {
                return Ok((waits, entry.you.points));
            }
            ServerMessage::Entry(entry) if entry.you.status != Status::Playing => {
                free_since.get_or_insert_with(Instant::now);
                continue;
            }
            ServerMessage::Snapshot(_) => {
                waits.extend(free_since.take().map(|since| since.elapsed().as_secs_f64()));
            }
            ServerMessage::Moved { last: false, .. } => {}
            _ => continue,
        }
        // The last stone cannot be taken.
        let is_mine =
            |game: &&Game| game.you == Some(Side::on_turn(game.turn)) && game.piles[0] > 1;
        if let Some(game) = bot.game().filter(is_mine) {
            let count = rand::random_range(1..game.piles[0].min(4));
            bot.take(Wish { pile: None, count }).await?;
        }
    }
}
