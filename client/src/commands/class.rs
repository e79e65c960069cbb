//! `class`: what a teacher does from a terminal.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use nim_protocol::{MAX_CLIENT_FRAME, Order, Refusal, RoomCode, Switch, read_roster};

use super::class_report::ClassReport;
use super::flags::WithFlags;
use super::report::say;
use super::servers::{links, open_for, open_to_make};
use super::text;
use super::user::User;
use crate::console;
use crate::failure::Failure;
use crate::net::{Connection, RoomLink, question};

const MOST_ROSTER_BYTES: u64 = 1 << 20;
/// Leaves room in a frame for the rest of the request.
const MOST_LIST_BYTES: usize = MAX_CLIENT_FRAME - 64;

/// Its commands.
#[derive(Subcommand)]
pub(crate) enum Class {
    /// Make a class, with you as its teacher, and print its code and links
    #[command(flags = "roster name")]
    New {
        /// What the class is called
        #[arg(value_name = "NAME")]
        title: String,
        #[arg(from_global)]
        roster: Option<PathBuf>,
    },
    /// Turn the pupils' hints, and their solve on this server, on or off
    #[command(flags = "")]
    Hints {
        /// The class's code, or the pupils' link
        #[arg(value_name = "CODE")]
        class: RoomLink,
        /// Whether they may have hints
        #[arg(value_name = "on|off", value_parser = ["on", "off"], hide_possible_values = true)]
        switch: String,
    },
    /// List the pupils, with their sign-in codes and their records
    Report(ClassReport),
}

impl Class {
    /// Carries one out.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        match self {
            Self::New { title, roster } => new_class(title, roster.as_deref(), user).await,
            Self::Hints { class, switch } => {
                let order = Order::Set(Switch::Hints, switch == "on");
                open_for(&class, user).await?.ask(question::teach(class.code, order)).await?;
                say(&[format!("Hints are {switch} in {}.", class.code)])
            }
            Self::Report(command) => command.run(user).await,
        }
    }
}

async fn new_class(title: String, roster: Option<&Path>, user: &User) -> Result<(), Failure> {
    let pupils = roster.map(names_in).transpose()?.unwrap_or_default();
    let mut connection = open_to_make(None, user).await?;
    let address = connection.address().clone();
    let code = connection.ask(question::new_class(title)).await?;
    if let Err(failure) = add(&mut connection, code, &pupils).await {
        // Nobody knows its code yet, so a class that stays behind does no harm.
        let _ = connection.ask(question::teach(code, Order::Delete)).await;
        return Err(failure);
    }
    user.data.set_last_location(&connection.location());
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

fn names_in(path: &Path) -> Result<Vec<String>, Failure> {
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
    // In quotes, no name can be taken for a row of a table.
    for name in pupils.iter().map(|name| format!("\"{}\"", name.replace('"', "\"\""))) {
        match lists.last_mut().filter(|list| list.len() + name.len() < MOST_LIST_BYTES) {
            Some(list) => list.extend(["\n", &name]),
            None => lists.push(name),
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
