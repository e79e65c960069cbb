//! `join`, whose code may be a room's, a class's or a tournament's.

use nim_protocol::{ClientMessage, CodeKind, Refusal, Request, RoomCode, SeatToken, Secret};

use super::servers::{past_a_lapse, say};
use crate::commands::Invocation;
use crate::failure::Failure;
use crate::net::{self, Connection, question};

/// Takes the room's other seat, enters the tournament, or signs this client in as a new pupil of the class.
pub(crate) async fn join(code: RoomCode, invocation: &Invocation) -> Result<(), Failure> {
    let address = match &invocation.server {
        Some(address) => address.clone(),
        None => net::find_room(code, &invocation.data).await?,
    };
    // Without a name, since a pupil's must not become that of whoever this client was.
    let open = async |identity| Connection::open(&address, &identity).await;
    let mut connection = past_a_lapse(invocation, open).await?;
    let mut keeps_name = connection.is_signed_in && !invocation.is_name_typed;
    let mut opening = ClientMessage::Join { token: SeatToken(rand::random()), code };
    if connection.has_requests() && !connection.server.one_room {
        match connection.ask(question::kind_of(code)).await? {
            CodeKind::Class => return enrol(connection, code, invocation).await,
            CodeKind::Tournament => {
                let bot = program_name(&mut connection, code, invocation).await?;
                // A program's name is its entry's, and its owner keeps their own.
                keeps_name |= bot.is_some() && connection.name.is_some();
                let request = Request::Enter { code, bot, on_break: Some(false) };
                opening = ClientMessage::Ask { id: 0, request };
            }
            _ => {}
        }
    }
    if !keeps_name && connection.name.as_ref() != Some(&invocation.name) {
        connection.close().await;
        connection = Connection::open(&address, &invocation.identity()).await?;
    }
    super::resume::sit_at(connection, opening, invocation).await
}

/// What to enter this client's program as, if it has one and that can play the tournament's game.
async fn program_name(
    connection: &mut Connection,
    code: RoomCode,
    invocation: &Invocation,
) -> Result<Option<String>, Failure> {
    let Some(program) = invocation.programs.first() else { return Ok(None) };
    if program.is_homework()
        && connection.ask(question::tournament(code, None)).await?.largest.len() > 1
    {
        return Err(Failure::usage(
            "Homework can only play a game with one pile, and this tournament's has several.",
        ));
    }
    let signed_in_as =
        connection.name.clone().filter(|_| connection.is_signed_in && !invocation.is_name_typed);
    Ok(Some(signed_in_as.unwrap_or_else(|| invocation.name.clone())))
}

async fn enrol(
    mut connection: Connection,
    code: RoomCode,
    invocation: &Invocation,
) -> Result<(), Failure> {
    let server = connection.address().to_string();
    if let Some(class) = connection.class.as_ref().filter(|class| class.code == code) {
        let name = connection.name.as_deref().unwrap_or_default();
        let sentence = format!("You are in {} already, as {name}", class.name);
        if invocation.is_name_typed && invocation.name.to_lowercase() != name.to_lowercase() {
            return Err(Failure::Unfinished(format!(
                "{sentence}; to join as someone else, use nim-client sign-out first."
            )));
        }
        invocation.data.set_last_location(&connection.location());
        return say(&[format!("{sentence}.")]);
    }
    let secret = Secret(rand::random());
    match connection.ask(question::enrol(code, invocation.name.clone(), secret)).await {
        Ok([name, class, sign_in]) => {
            // The code is shown even if it cannot be kept, since it is then the only way in.
            let kept = super::sign_in::adopt(&connection, secret, invocation);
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
