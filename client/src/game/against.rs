//! `--against`: a program in the other seat of a room on a throwaway server.

use std::time::Duration;

use nim_homework::{Bot, Program};
use nim_protocol::{ClientMessage, First, MAX_NAME_CHARS, SeatToken, Setup, clean_name};

use super::driver::{self, Options};
use super::plan::{MovesFrom, Plan};
use crate::console::Stdin;
use crate::failure::Failure;
use crate::game::session::{Effect, Event, Session};
use crate::net::{Connection, Identity, NetEvent, question};

/// Has `program` open a room, and joins it as `name`.
pub(crate) async fn against(
    program: &Program,
    name: &str,
    options: &Options,
) -> Result<(), Failure> {
    let choice = &options.choice;
    choice.game().map(|game| program.require_fit_for(game)).transpose()?;
    let named = |name: String| Identity { name: Some(name), ..Identity::default() };
    let connection = Connection::open_or_embed(None, named(name.into())).await?;
    let mut far = Connection::open(connection.address(), &named(name_of(program))).await?;
    let token = SeatToken(rand::random());
    let hosting = question::host(token, far_setup(&choice.setup));
    let (opening, code) = (hosting.message.clone(), choice.ask(&mut far, |_| hosting).await?);
    let mut bot = Bot::start(program, &options.context).await?;
    let mut session = Session::new(Plan {
        opening,
        ahead: None,
        moves_from: MovesFrom::Bot,
        games: Some(u32::MAX),
        numbers: true,
        serves_guest: false,
        resumable: false,
        version: far.version(),
        server: String::new(),
        seed: 0,
    });
    let (joining, mut stdin) = (ClientMessage::Join { token, code }, Stdin::start()?);
    let far_seat = async {
        play_unseen(&mut session, &mut far, &mut bot).await;
        std::future::pending().await
    };
    let exit = tokio::select! {
        exit = driver::run(connection, joining, None, &mut stdin, options) => exit?,
        never = far_seat => never,
    };
    session.bot_failure().map_or(exit.result, Err)
}

/// Runs a session that shows nothing, and so needs no clock, until it or its connection ends.
async fn play_unseen(
    session: &mut Session,
    connection: &mut Connection,
    bot: &mut Bot,
) -> Option<()> {
    let mut event = Event::Start;
    loop {
        let mut answer = None;
        for effect in session.handle(Duration::ZERO, event) {
            match effect {
                Effect::Send(message) => connection.send(&message).await.ok()?,
                Effect::AskBot(rules, piles, takes) => {
                    answer = Some(bot.ask(&rules, &piles, &takes).await)
                }
                Effect::Exit(_) => return None,
                _ => {}
            }
        }
        event = match answer {
            Some(answer) => Event::BotMoved(answer),
            None => Event::Net(NetEvent::Message(connection.receive().await.ok()?)),
        };
    }
}

/// The setup as seen from the program's seat, which is the computer's in the game's own rules.
fn far_setup(setup: &Setup) -> Setup {
    let mut games = nim_server::games().into_iter();
    let own = games.find(|info| setup.game.is_none_or(|game| game == info.game));
    let first = setup.first.or(own.map(|info| info.first)).map(|first| match first {
        First::Me => First::Opponent,
        First::Opponent => First::Me,
        First::Random => First::Random,
    });
    Setup { first, ..setup.clone() }
}

fn name_of(program: &Program) -> String {
    let label = program.label();
    let file = std::path::Path::new(&label).file_name().unwrap_or_default().to_string_lossy();
    clean_name(&file.chars().take(MAX_NAME_CHARS).collect::<String>())
        .unwrap_or_else(|_| "Homework".into())
}
