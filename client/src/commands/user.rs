//! What every command is given: `NIM_HOME`, `--server` or `NIM_SERVER`, and `--name` or `NIM_NAME`.

use clap::ArgMatches;
use clap::parser::ValueSource;
use nim_protocol::{MAX_NAME_CHARS, clean_name, printable};

use super::flags::Flags;
use crate::data::DataFolder;
use crate::failure::Failure;
use crate::net::{Address, Identity, RoomLink};

/// Whoever runs the client.
#[derive(Clone)]
pub(crate) struct User {
    pub(super) data: DataFolder,
    /// The server that they have named, if any.
    pub(super) server: Option<Address>,
    /// Whether that is from `--server`, rather than from `NIM_SERVER`.
    pub(super) is_server_typed: bool,
    pub(super) name: String,
    /// Whether the name is from `--name`, rather than from `NIM_NAME` or the login.
    pub(super) is_name_typed: bool,
}

impl User {
    /// Reads the server and the name, and refuses either if it is bad.
    pub(super) fn new(flags: &Flags, matches: &ArgMatches) -> Result<Self, Failure> {
        let is_typed = |id| matches.value_source(id) == Some(ValueSource::CommandLine);
        let [server, name] =
            [&flags.server, &flags.name].map(|text| text.as_deref().filter(|it| !it.is_empty()));
        let read_server = |text: &str| {
            text.parse().map_err(|why| Failure::Usage(format!("'{text}' is not a server: {why}.")))
        };
        let read_name = |name: &str| {
            clean_name(name)
                .map_err(|why| Failure::Usage(format!("The name '{name}' will not do: {why}.")))
        };
        Ok(Self {
            data: DataFolder::find(),
            server: server.map(read_server).transpose()?,
            is_server_typed: is_typed("server"),
            name: name.map(read_name).transpose()?.unwrap_or_else(login),
            is_name_typed: name.is_some() && is_typed("name"),
        })
    }

    /// The same user, sent to the server of `link`. That comes after `--server`, and before `NIM_SERVER`.
    pub(super) fn following(&self, link: &RoomLink) -> Result<Self, Failure> {
        match self.server {
            Some(_) if self.is_server_typed || link.is_https => Ok(self.clone()),
            None if link.is_https => Err(Failure::usage(
                "An https link is for a browser; to use a terminal, add --server HOST[:PORT].",
            )),
            _ => Ok(Self { server: link.server.clone().or(self.server.clone()), ..self.clone() }),
        }
    }

    /// The player, under whatever name each server has for them.
    pub(super) fn as_known(&self) -> Identity {
        Identity::of(&self.data)
    }

    /// The player, under the name that was asked for.
    pub(super) fn as_named(&self) -> Identity {
        Identity { name: Some(self.name.clone()), renames: self.is_name_typed, ..self.as_known() }
    }
}

fn login() -> String {
    let login = whoami::username().unwrap_or_default();
    let login: String = printable(&login).chars().take(MAX_NAME_CHARS).collect();
    clean_name(&login).unwrap_or_else(|_| "Guest".into())
}
