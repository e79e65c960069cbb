//! `join`, whose code may be a room's, a class's or a tournament's.

use clap::Args;
use nim_homework::Program;
use nim_protocol::{ClientMessage, CodeKind, Refusal, RoomCode, SeatToken, Secret};

use super::flags::WithFlags;
use super::report::say;
use super::seating::{SeatFlags, sit};
use super::servers;
use super::user::User;
use crate::console;
use crate::failure::Failure;
use crate::game::{Choice, school};
use crate::net::{Connection, RoomLink, question};

/// Its arguments.
#[derive(Args)]
#[command(flags = "bot homework function no_sandbox name games numbers")]
pub(crate) struct Join {
    /// Its code, such as KXQMB, or its link
    #[arg(value_name = "code|link")]
    room: RoomLink,
    #[command(flatten)]
    seat: SeatFlags,
}

impl Join {
    /// Takes the room's other seat, enters the tournament, or signs this client in as a new pupil of the class.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let (code, options, user) =
            (self.room.code, self.seat.options(Choice::default())?, &user.following(&self.room)?);
        let address = servers::find(Some(code), user).await?;
        // Without a name, since a pupil's must not become that of whoever this client was.
        let open = async |identity| Connection::open(&address, &identity).await;
        let mut connection = servers::past_a_lapse(user, open).await?;
        let mut keeps_name = connection.is_signed_in && !user.is_name_typed;
        let mut opening = ClientMessage::Join { token: SeatToken(rand::random()), code };
        if connection.has_requests() && !connection.server.one_room {
            match connection.ask(question::kind_of(code)).await? {
                CodeKind::Class => return enrol(connection, code, user).await,
                CodeKind::Tournament => {
                    let bot = bot_name(options.bot.as_ref(), &mut connection, code, user).await?;
                    // A program's name is its entry's, and its owner keeps their own.
                    keeps_name |= bot.is_some() && connection.name.is_some();
                    opening = school::enter(code, bot, Some(false));
                }
                _ => {}
            }
        }
        if !keeps_name && connection.name.as_ref() != Some(&user.name) {
            connection.close().await;
            connection = Connection::open(&address, &user.as_named()).await?;
        }
        sit(connection, opening, &options, user).await
    }
}

/// What to enter this client's program as, if it has one and that can play the tournament's game.
async fn bot_name(
    bot: Option<&Program>,
    connection: &mut Connection,
    code: RoomCode,
    user: &User,
) -> Result<Option<String>, Failure> {
    let Some(program) = bot else { return Ok(None) };
    if program.is_homework() {
        let tournament = connection.ask(question::tournament(code, None)).await?;
        program.require_fit_for(tournament.rules.game)?;
        if tournament.largest.len() > 1 {
            return Err(Failure::usage(
                "Homework can only play a game with one pile, and this tournament's has several.",
            ));
        }
    }
    let signed_in_as =
        connection.name.clone().filter(|_| connection.is_signed_in && !user.is_name_typed);
    Ok(Some(signed_in_as.unwrap_or_else(|| user.name.clone())))
}

async fn enrol(mut connection: Connection, code: RoomCode, user: &User) -> Result<(), Failure> {
    let server = connection.address().to_string();
    if let Some((class, takes)) = connection.class.as_ref().filter(|(class, _)| class.code == code)
    {
        let name = connection.name.as_deref().unwrap_or_default();
        let sentence = format!("You are in {} already, as {name}", class.name);
        if user.is_name_typed && user.name.to_lowercase() != name.to_lowercase() {
            return Err(Failure::Unfinished(format!(
                "{sentence}; to join as someone else, use nim-client sign-out first."
            )));
        }
        user.data.set_last_location(&connection.location());
        say(&[format!("{sentence}.")])?;
        let news = school::Class::new(server, false).update(class, takes);
        news.iter().for_each(|line| console::notice(line));
        return Ok(());
    }
    let secret = Secret(rand::random());
    match connection.ask(question::enrol(code, user.name.clone(), secret)).await {
        Ok([name, class, sign_in]) => {
            // The code is shown even if it cannot be kept, since it is then the only way in.
            let kept = servers::adopt(&connection, secret, user);
            let said = say(&[
                format!("You have joined {class} as {name}."),
                format!("Sign-in code: {sign_in}"),
                format!("Play with nim-client --server {server}, or learn with nim-client learn."),
                "On a shared computer, finish with nim-client sign-out.".into(),
            ]);
            kept.and(said)
        }
        // Before version 3, a name that is taken is refused as `AlreadyPlaying`.
        Err(Failure::Refused(Refusal::NameTaken | Refusal::AlreadyPlaying, text)) => {
            Err(Failure::Unfinished(format!(
                "{text} To sign in: nim-client sign-in CODE --server {server}"
            )))
        }
        Err(Failure::Refused(Refusal::NameNeeded, text)) => Err(Failure::Usage(text)),
        Err(failure) => Err(failure),
    }
}
