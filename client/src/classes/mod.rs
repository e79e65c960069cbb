//! The commands about who this client is, and about classes.

mod joining;
mod signing;
mod teaching;

use nim_protocol::{Reply, Request, printable};

pub(crate) use self::joining::join;
pub(crate) use self::signing::{show_code, sign_in, sign_out};
pub(crate) use self::teaching::teach;
use crate::cli::Invocation;
use crate::console;
use crate::failure::Failure;
use crate::net::{Connection, Identity};

/// Prints `lines`, made printable.
fn say(lines: &[String]) -> Result<(), Failure> {
    console::print(&lines.iter().map(|line| printable(line) + "\n").collect::<String>())
}

/// Refuses a server from before classes.
fn modern(connection: Connection) -> Result<Connection, Failure> {
    match connection.has_requests() {
        true => Ok(connection),
        false => Err(Failure::Unfinished(format!(
            "There are no classes or sign-in codes on {}; upgrade it, or name another with --server.",
            connection.title()
        ))),
    }
}

/// Connects with `open` and no name. A sign-in that has lapsed is mentioned, and is no obstacle.
async fn past_a_lapse(
    invocation: &Invocation,
    open: impl AsyncFn(Identity) -> Result<Connection, Failure>,
) -> Result<Connection, Failure> {
    match open(Identity::of(&invocation.data)).await {
        Err(Failure::SignedOut(sentence)) => {
            console::notice(&sentence);
            invocation.data.reread();
            open(Identity::of(&invocation.data)).await
        }
        opened => opened,
    }
}

/// Makes a player of a stranger. One who has a name keeps it, unless `--name` was typed.
async fn as_player(connection: Connection, invocation: &Invocation) -> Result<Connection, Failure> {
    let mut connection = modern(connection)?;
    if connection.name.is_some() && !invocation.is_name_typed {
        return Ok(connection);
    }
    let identity = Identity { data: connection.identity.data.clone(), ..invocation.identity() };
    let mut named = Connection::open(connection.address(), &identity).await?;
    named.embedded = connection.embedded.take();
    Ok(named)
}

async fn code_of(connection: &mut Connection) -> Result<String, Failure> {
    match connection.request(Request::SignInCode).await? {
        Reply::SignInCode(code) => Ok(code),
        _ => Err(Failure::confused()),
    }
}
