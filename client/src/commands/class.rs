//! `class`: what a teacher does from a terminal.

use std::path::Path;

use nim_protocol::{MAX_CLIENT_FRAME, Order, Refusal, RoomCode, Switch, read_roster};

use super::servers::{links, open_for_code, open_to_make, say};
use super::text;
use crate::commands::{ClassCommand, Invocation};
use crate::console;
use crate::failure::Failure;
use crate::net::{Connection, question};

const MOST_ROSTER_BYTES: u64 = 1 << 20;
/// Leaves room in a frame for the rest of the request.
const MOST_LIST_BYTES: usize = MAX_CLIENT_FRAME - 64;

/// Carries out a `class` command.
pub(crate) async fn teach(command: &ClassCommand, invocation: &Invocation) -> Result<(), Failure> {
    match command {
        ClassCommand::New { title } => new_class(title, invocation).await,
        ClassCommand::Hints { class, switch } => {
            let order = Order::Set(Switch::Hints, switch == "on");
            let mut connection = open_for_code(class.code, invocation).await?;
            connection.ask(question::teach(class.code, order)).await?;
            say(&[format!("Hints are {switch} in {}.", class.code)])
        }
        ClassCommand::Report { class } => {
            super::class_report::class(
                open_for_code(class.code, invocation).await?,
                class.code,
                invocation,
            )
            .await
        }
    }
}

async fn new_class(title: &str, invocation: &Invocation) -> Result<(), Failure> {
    let pupils = invocation.roster.as_deref().map(roster).transpose()?.unwrap_or_default();
    let mut connection = open_to_make(None, invocation).await?;
    let address = connection.address().clone();
    let code = connection.ask(question::new_class(title.into())).await?;
    if let Err(failure) = add(&mut connection, code, &pupils).await {
        // Nobody knows its code yet, so a class that stays behind does no harm.
        let _ = connection.ask(question::teach(code, Order::Delete)).await;
        return Err(failure);
    }
    invocation.data.set_last_location(&connection.location());
    say(&[format!("Class code: {code}")])?;
    if connection.server.web {
        let [pupils, own] = links(&mut connection, "class", code).await?;
        say(&[format!("Pupils' link: {pupils}"), format!("Teacher's link: {own}")])?;
        console::notice("The teacher's link signs a browser in as you, so keep it to yourself.");
    }
    console::notice(&match pupils.len() {
        0 => format!("In a terminal: nim-client join {code} --server {address} --name NAME"),
        count => format!(
            "Names on the list: {count}. Their codes: nim-client class report {code} --server {address}"
        ),
    });
    Ok(())
}

fn roster(path: &Path) -> Result<Vec<String>, Failure> {
    let unfit = |why| Failure::Usage(format!("The list in {} will not do: {why}.", path.display()));
    let bytes = text::read_up_to(path, MOST_ROSTER_BYTES).map_err(|why| unfit(why.to_string()))?;
    let roster = read_roster(&text::decode(&bytes)).map_err(|why| unfit(why.to_string()))?;
    roster.note.iter().for_each(|note| console::notice(note));
    Ok(roster.names)
}

/// Adds `pupils`, in as few lists as fit a frame each.
async fn add(
    connection: &mut Connection,
    code: RoomCode,
    pupils: &[String],
) -> Result<(), Failure> {
    let mut lists: Vec<String> = Vec::new();
    for name in pupils {
        match lists.last_mut().filter(|list| list.len() + name.len() < MOST_LIST_BYTES) {
            Some(list) => list.extend(["\n", name]),
            None => lists.push(name.clone()),
        }
    }
    for list in lists {
        match connection.ask(question::teach(code, Order::Add(list))).await {
            Ok(note) if note.is_empty() => {}
            Ok(note) => console::notice(&note),
            Err(Failure::Refused(Refusal::NameNeeded, text)) => return Err(Failure::Usage(text)),
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}
