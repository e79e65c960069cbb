//! `delete-player`: leaving a server for good.

use clap::Args;
use nim_protocol::RoomCode;

use super::flags::WithFlags;
use super::report::say;
use super::user::User;
use crate::data::ServerLocation;
use crate::failure::Failure;
use crate::net::{Connection, Identity, question};

const WHAT_STAYS: &str =
    "Finished games stay in your opponents' history, under \"Deleted player\".";

/// Its arguments.
#[derive(Args)]
#[command(flags = "yes")]
pub(crate) struct DeletePlayer {
    #[arg(from_global)]
    yes: bool,
}

impl DeletePlayer {
    /// Deletes the player that this client is on one server, or says what would go.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let mut connection = open_meant(user).await?;
        let server = connection.title();
        let Some(name) = connection.name.clone() else {
            if self.yes {
                // The reply to an earlier try may have been lost.
                connection.forget_player()?;
            }
            return say(&[format!("You have no player on {server}, so there is none to delete.")]);
        };
        connection.require_version(3)?;
        let classes = connection.ask(question::classes()).await?;
        if let Some((class, _)) = &connection.class {
            return Err(Failure::Unfinished(format!(
                "You are a pupil in {}, so ask your teacher to remove you.",
                class.name
            )));
        }
        let theirs = belongings(&mut connection, classes).await?;
        if !self.yes {
            let flag = match connection.embedded {
                Some(_) => String::new(),
                None => format!(" --server {}", connection.address()),
            };
            let heading = format!("This would delete {name} from {server}, for good, with:");
            let way =
                format!("Nothing has changed. To do it: nim-client delete-player{flag} --yes");
            return say(&[vec![heading], theirs, vec![WHAT_STAYS.into(), way]].concat());
        }
        connection.ask(question::delete_player()).await?;
        let heading = format!("Deleted {name} from {server}, with:");
        let said = say(&[vec![heading], theirs, vec![WHAT_STAYS.into()]].concat());
        connection.forget_player()?;
        said?;
        say(&[match connection.is_signed_in {
            true => "This client has signed out, and is whoever it was before.".into(),
            false => "This client has forgotten that player. Playing again makes a new one.".into(),
        }])
    }
}

/// Connects to the named server, or else the one last played on. No other stands in for one that
/// is out of reach, since the player there is not the one who was meant.
async fn open_meant(user: &User) -> Result<Connection, Failure> {
    let (None, Some(ServerLocation::Remote { address, id, one_room })) =
        (&user.server, user.data.last_location())
    else {
        return Connection::open_or_embed(user.server.as_ref(), user.as_known()).await;
    };
    let unfit = |why: &str| {
        Failure::Unfinished(format!(
            "You last played at {address}, which {why}; name a server with --server."
        ))
    };
    if one_room {
        return Err(unfit("was a private room, for that game alone"));
    }
    let last = address.parse().map_err(|_| unfit("is no address"))?;
    Connection::open(&last, &Identity { expects: id.parse().ok(), ..user.as_known() }).await
}

/// A line for each thing that goes with a player who teaches `classes`.
async fn belongings(
    connection: &mut Connection,
    classes: Vec<(RoomCode, String)>,
) -> Result<Vec<String>, Failure> {
    let mut lines = vec![
        "  your sign-in code, on every device".into(),
        "  your history, wins, rating, progress in the course and unfinished games".into(),
        "  any tournament that you made".into(),
    ];
    for (code, name) in classes {
        let (mut pupils, mut from) = (0, Some(0));
        while let Some(start) = from {
            let (_, (rows, next)) = connection.ask(question::report(code, start)).await?;
            (pupils, from) = (pupils + rows.len(), next.filter(|&next| next > start));
        }
        lines.push(match pupils {
            0 => format!("  your class {name} ({code}), which has no pupils"),
            1 => format!("  your class {name} ({code}), its 1 pupil and all their records"),
            _ => format!("  your class {name} ({code}), its {pupils} pupils and all their records"),
        });
    }
    Ok(lines)
}
