//! The owner's commands: their arguments, and what they print.

use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use nim_protocol::{RoomCode, printable};
use serde_json::json;

use super::remove::Remove;
use crate::names;
use crate::owner::census::{Coded, Counts};
use crate::owner::folder::Folder;
use crate::owner::{Order, backup, mailbox};
use crate::server::Server;
use crate::store::{StoreError, schema};

/// Each works on the data folder, whether or not its server is running.
#[derive(Subcommand)]
pub(super) enum Command {
    /// Say whether the server is running, and how much it keeps
    Status {
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// List players, classes or tournaments
    List {
        /// What to list. Pupils are never listed.
        #[arg(ignore_case = true)]
        kind: Kind,
        /// Only those whose names contain this, in any case
        text: Option<String>,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Rename a player, who cannot change it again
    Rename {
        /// The player's id, from `list players`
        id: i64,
        /// Their new name
        name: String,
    },
    /// Delete players, classes or tournaments
    Remove(Remove),
    /// Draw a new sign-in code for a class's teacher
    Teacher {
        /// The class's code
        code: RoomCode,
    },
    /// Write a whole, private copy of the store
    Backup {
        /// Where to write it
        file: PathBuf,
    },
}

/// What can be listed.
#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Kind {
    Players,
    Classes,
    Tournaments,
}

/// Why a command did not do its work, as a sentence.
pub(super) enum Failure {
    /// It was asked for something that will not do.
    Usage(String),
    Unfinished(String),
}

/// The data folder that a command works on.
pub(super) struct Work {
    pub(super) folder: Folder,
}

impl Command {
    /// Does it to the store at `path`, and returns what to print.
    pub(super) fn run(self, path: &Path) -> Result<String, Failure> {
        let folder = Folder::open(path).map_err(|error| failure(path, &error))?;
        let folder = folder.ok_or_else(|| {
            Failure::Usage(format!(
                "There is no store in {}; name the server's folder with --data.",
                path.display()
            ))
        })?;
        let work = Work { folder };
        match self {
            Self::Status { json } => work.status(json),
            Self::List { kind, text, json } => work.list(kind, &text.unwrap_or_default(), json),
            Self::Rename { id, name } => work.rename(id, &name),
            Self::Remove(remove) => remove.run(work),
            Self::Teacher { code } => work.renew_code(code),
            Self::Backup { file } => work.back_up(&file),
        }
    }
}

impl Work {
    /// What `look` finds in the store.
    pub(super) fn read<T>(
        &self,
        look: impl FnOnce(&Folder) -> Result<T, StoreError>,
    ) -> Result<T, Failure> {
        look(&self.folder).map_err(|error| failure(&self.folder.path, &error))
    }

    /// Has the server carry out `order`, or else one that is started for it with its doors shut.
    pub(super) fn order(self, order: &Order) -> Result<String, Failure> {
        let (path, is_served) = (self.folder.path.clone(), self.read(Folder::is_served)?);
        if is_served && self.folder.version < schema::NEWEST {
            let why = "The server that is running is of an earlier version; start this one in its place first.";
            return Err(Failure::Unfinished(why.into()));
        }
        // A server wants to be the first to open its store, and the last to close it.
        drop(self);
        let server = (!is_served).then(|| Server::start_closed(path.clone())).transpose();
        let _server = server.map_err(|error| Failure::Unfinished(error.to_string()))?;
        let answer =
            Folder::open(&path).and_then(|it| it.map(|it| mailbox::send(&it, order)).transpose());
        let answer = answer.map_err(|error| failure(&path, &error))?;
        answer.unwrap_or_else(|| Err("The store has vanished.".into())).map_err(Failure::Unfinished)
    }

    /// The name of the player with this `id`.
    pub(super) fn name_of(&self, id: i64) -> Result<String, Failure> {
        let player = self.read(|folder| folder.player(id))?;
        let none =
            || Failure::Usage(format!("There is no player {id}; see nim-server list players."));
        Ok(player.ok_or_else(none)?.name)
    }

    fn status(&self, json: bool) -> Result<String, Failure> {
        let (running, counts) = (self.read(Folder::is_served)?, self.read(Folder::counts)?);
        let Counts { players, pupils, classes, tournaments } = counts;
        Ok(match json {
            true => json!({"running": running, "players": players, "pupils": pupils, "classes": classes, "tournaments": tournaments}).to_string(),
            false => format!(
                "The server is {}.\nPlayers: {players}\nPupils: {pupils}\nClasses: {classes}\nTournaments: {tournaments}",
                if running { "running" } else { "not running" }
            ),
        })
    }

    fn list(&self, kind: Kind, text: &str, json: bool) -> Result<String, Failure> {
        let wanted = names::key(text);
        let (key, members, mut all) = match kind {
            Kind::Classes => ("classes", "Pupils", self.read(Folder::classes)?),
            Kind::Tournaments => ("tournaments", "Players", self.read(Folder::tournaments)?),
            Kind::Players => {
                let players = self.read(|folder| folder.players(text))?;
                let rows =
                    players.iter().map(|it| format!("\n{:>8}  {}", it.id, printable(&it.name)));
                return Ok(match json {
                    true => format!(
                        "{{\"players\":{}}}",
                        serde_json::to_string(&players).unwrap_or_default()
                    ),
                    false => table("      Id  Name", rows),
                });
            }
        };
        all.retain(|it| names::key(&it.name).contains(&wanted));
        let row = |Coded { code, name, owner, members, .. }: &Coded| {
            format!("\n{code}  {owner:>10}  {members:>7}  {}", printable(name))
        };
        Ok(match json {
            true => json!({key: all}).to_string(),
            false => table(&format!("Code   Owner's id  {members:>7}  Name"), all.iter().map(row)),
        })
    }

    fn rename(self, player: i64, name: &str) -> Result<String, Failure> {
        let name = names::read(name).map_err(|refused| Failure::Usage(refused.1))?;
        let old = self.name_of(player)?;
        let name = self.order(&Order::Rename { player, name })?;
        Ok(printable(&format!("{old} is now {name}, and cannot change that.")))
    }

    fn renew_code(self, code: RoomCode) -> Result<String, Failure> {
        let class = self.read(Folder::classes)?.into_iter().find(|class| class.code == code);
        let none =
            || Failure::Usage(format!("There is no class {code}; see nim-server list classes."));
        let Coded { name, owner, .. } = class.ok_or_else(none)?;
        let about = printable(&format!(
            "{} teaches {name}. Their old code no longer works.",
            self.name_of(owner)?
        ));
        Ok(format!("{about}\nSign-in code: {}", self.order(&Order::RenewCode { player: owner })?))
    }

    fn back_up(&self, file: &Path) -> Result<String, Failure> {
        let name = printable(&file.display().to_string());
        if let Some(why) = backup::objection(&self.folder, file) {
            return Err(Failure::Usage(format!("Cannot write {name}: {why}.")));
        }
        backup::write(&self.folder, file).map_err(|error| match error {
            StoreError::Damaged(_) | StoreError::Locked => failure(&self.folder.path, &error),
            _ => Failure::Unfinished(format!("{name} {error}. Any earlier copy is as it was.")),
        })?;
        Ok(format!(
            "{name} is a copy of the store. It has the server's key and pupils' codes, so keep it private."
        ))
    }
}

fn table(heading: &str, rows: impl ExactSizeIterator<Item = String>) -> String {
    if rows.len() == 0 {
        "There are none.".into()
    } else {
        format!("{heading}{}", String::from_iter(rows))
    }
}

fn failure(folder: &Path, error: &StoreError) -> Failure {
    Failure::Unfinished(format!("The store at {} {error}.", Folder::file_in(folder).display()))
}
