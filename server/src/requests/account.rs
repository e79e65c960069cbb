//! Requests about the asker: their seats, their name, their devices, and their way to this server.

use nim_protocol::{Refusal, Reply, RoomCode, Secret, ServerMessage};

use super::Asker;
use crate::hub::{Command, Question};
use crate::invitation::Invitation;
use crate::refused::{OrRefused, Refused};
use crate::sign_in::SignInCode;
use crate::store::{devices, players, shelf};
use crate::{names, removal};

/// Far longer than any address that people type, and short enough for a small QR code.
const MOST_ORIGIN_BYTES: usize = 300;

/// Fetches the games on the shelf. The hub adds those that it holds, and replies.
pub(super) async fn seats(asker: Asker, id: u32) -> OrRefused<Option<ServerMessage>> {
    let shelved = match asker.named() {
        Ok(player) if !asker.arrival.guest => {
            asker.read(move |db| Ok(shelf::games_of(db, player)?)).await
        }
        named => named.map(|_| Vec::new()),
    };
    match shelved {
        Ok(shelved) => asker.tell_hub(Command::Ask(id, Question::Seats { shelved })).await,
        Err(refused) => return Ok(Some(ServerMessage::Reply { id, reply: refused.into() })),
    }
    Ok(None)
}

/// Gives the asker a unique form of `name`.
pub(super) async fn rename(asker: Asker, name: String) -> OrRefused<Reply> {
    if asker.visitor.player.as_ref().is_some_and(|player| player.private_name.is_some()) {
        return Err(Refused::new(Refusal::NotTeacher, "Only your teacher can change your name."));
    }
    let (player, name) = (asker.named()?, names::read(&name)?);
    let renaming = move |db: &_| match players::fixed_name(db, player)? {
        Some(_) => Ok(None),
        None => players::rename(db, player, &name).map(Some),
    };
    let name = asker.write(renaming).await?.ok_or_else(|| {
        let text = "This server's owner has chosen your name, so only they can change it.";
        Refused::new(Refusal::NotTeacher, text)
    })?;
    asker.tell_hub(Command::Rename(player, name.clone())).await;
    Ok(Reply::Rename { name })
}

/// The code that signs in as the asker.
pub(super) async fn sign_in_code(asker: Asker) -> OrRefused<Reply> {
    let secret = asker.visitor.secret;
    let code = asker.write(move |db| devices::code_of(db, secret)).await?;
    Ok(Reply::SignInCode(code.ok_or_else(Refused::nameless)?.to_string()))
}

/// Lets the device with `secret` in as whoever has `code`.
pub(super) async fn sign_in(asker: Asker, code: String, secret: Secret) -> OrRefused<Reply> {
    let code = SignInCode::read(&code).ok_or_else(|| {
        Refused::new(Refusal::BadText, "A sign-in code is twelve letters, like BCDF-GHJK-MNPQ.")
    })?;
    let already = asker.viewer();
    let named = asker.write(move |db| devices::sign_in(db, code, secret, already)).await?;
    let devices::Named { player, name, class } = named.ok_or_else(|| {
        Refused::new(
            Refusal::UnknownSignIn,
            "Nobody here has that sign-in code; check each letter.",
        )
    })?;
    asker.services.gate.refund_guess(asker.arrival.address);
    Ok(Reply::SignIn { name, class, already: already == Some(player) })
}

/// Makes the secret of the asker's device worth nothing.
pub(super) async fn sign_out(asker: Asker) -> OrRefused<Reply> {
    let secret = asker.visitor.secret;
    asker.write(move |db| devices::sign_out(db, secret)).await.map(|()| Reply::SignOut)
}

/// Deletes the asker, with all that is theirs.
pub(super) async fn delete_player(asker: Asker) -> OrRefused<Reply> {
    removal::leave(&asker.services, asker.named()?, asker.arrival.conn).await?;
    Ok(Reply::DeletePlayer)
}

/// Where browsers find this server, if its operator has said.
pub(super) async fn public_url(asker: Asker) -> OrRefused<Reply> {
    Ok(Reply::PublicUrl(asker.services.public_url.as_ref().map(ToString::to_string)))
}

/// The links to `code`, for a page that was opened at `origin`.
pub(super) async fn invitation(asker: Asker, origin: String, code: RoomCode) -> OrRefused<Reply> {
    if origin.len() > MOST_ORIGIN_BYTES {
        return Err(Refused::unexpected("That address is too long."));
    }
    let public_url = asker.services.public_url.as_ref();
    // Only someone at this computer is told of its other addresses.
    let is_here = asker.arrival.address.is_loopback();
    let listener = (is_here && public_url.is_none()).then_some(asker.services.address);
    let origin = public_url.map_or(origin, ToString::to_string);
    asker.think(move || Invitation::for_page(&origin, code, listener)).await
}
