//! A tournament of 1,000 bots, and how long each waits for its next opponent.

use std::io;
use std::time::Instant;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use nim_protocol::{
    ClientMessage, Control, NEWEST_VERSION, Phase, Reply, Request, RoomCode, Secret, ServerMessage,
    Setup, Side, Status, Wish,
};
use nim_tests::Server;
use serde_json::{Value, json};

use crate::measure::{cpu_time, median, rounded};
use crate::player::Player;

const BOTS: usize = 1_000;
const SECONDS: u32 = 30;

/// One row.
pub async fn measure() -> Vec<Value> {
    let server = Server::start("--limit connections-per-address=2000");
    let mut organiser = connect(&server.address, "Organiser".into()).await.unwrap();
    let request = Request::NewTournament { setup: Setup::default(), seconds: SECONDS, class: None };
    let Reply::NewTournament { code } = organiser.ask(request).await.unwrap() else {
        panic!("refused")
    };
    let entering = stream::iter(0..BOTS).map(|number| enter(&server.address, code, number));
    let bots: Vec<Player> = entering.buffer_unordered(16).try_collect().await.unwrap();

    let (started, cpu_before) = (Instant::now(), cpu_time(server.process.pid()));
    organiser.ask(Request::Organise { code, control: Control::Start }).await.unwrap();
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

async fn connect(address: &str, name: String) -> io::Result<Player> {
    Player::identify(address, NEWEST_VERSION, Secret(rand::random()), Some(name)).await
}

async fn enter(address: &str, code: RoomCode, number: usize) -> io::Result<Player> {
    let mut bot = connect(address, format!("Bot {number}")).await?;
    bot.ask(Request::Enter { code, bot: Some(format!("Bot {number}")), on_break: None }).await?;
    Ok(bot)
}

/// Plays `stones` at random to the end. Gives the seconds waited for each pairing, and the points.
async fn play(mut bot: Player, started: Instant) -> io::Result<(Vec<f64>, u32)> {
    let (mut waits, mut free_since, mut table) = (Vec::new(), Some(started), None);
    loop {
        match bot.wait_for(|message| Some(message.clone())).await? {
            ServerMessage::Entry(entry) if entry.info.phase == Phase::Finished => {
                return Ok((waits, entry.you.points));
            }
            ServerMessage::Entry(entry) if entry.you.status != Status::Playing => {
                free_since.get_or_insert_with(Instant::now);
                continue;
            }
            ServerMessage::Snapshot(snapshot) => {
                waits.extend(free_since.take().map(|since| since.elapsed().as_secs_f64()));
                table = Some(snapshot);
            }
            ServerMessage::Moved { play, last: false, .. } if let Some(table) = &mut table => {
                (table.turn, table.piles[0]) = (table.turn + 1, table.piles[0] - play.count);
            }
            _ => continue,
        }
        if let Some(table) = table.as_ref().filter(|it| it.you == Some(Side::on_turn(it.turn))) {
            let wish = Wish { pile: None, count: rand::random_range(1..table.piles[0].min(4)) };
            bot.send(&ClientMessage::Move { game: table.game, turn: table.turn, wish }).await?;
        }
    }
}
