//! The command line of `nim-server`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum, value_parser};
use nim_protocol::DEFAULT_PORT;

use super::owner::Command;
use crate::limits::Limits;
use crate::settings::{Settings, Storage};
use crate::site::PublicUrl;

const EXAMPLES: &str = "\
Examples:
  nim-server                           serve the LAN on port 6460
  nim-server --name \"Room 12\" --no-chat --open
  nim-server --listen 127.0.0.1:0 --no-store
                                       a throwaway server for this computer alone
  nim-server list players ana          find a player, while it runs or not

Environment:
  NIM_HOME   the folder for all that Nim keeps
  RUST_LOG   how much to log, such as debug (default: info, or warn at a terminal)";

/// Serves Nim to terminals and browsers, and keeps every rule.
#[derive(Parser)]
#[command(name = "nim-server", version, after_help = EXAMPLES, args_override_self = true, allow_negative_numbers = true, disable_help_subcommand = true)]
pub(super) struct Flags {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    /// Where to listen; port 0 picks a free one [default: port 6460 on every interface]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    /// What the LAN sees [default: this computer's name]
    #[arg(long)]
    name: Option<String>,
    /// The folder for games and records [default: in the platform's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// Keep nothing on disk
    #[arg(long, conflicts_with = "data")]
    no_store: bool,
    /// What browsers type, if a proxy stands in front, such as https://example.org/nim/
    #[arg(long, value_name = "URL", conflicts_with = "no_web")]
    public_url: Option<PublicUrl>,
    /// Believe X-Forwarded-For from the proxy at this address; may be repeated
    #[arg(long, value_name = "ADDR", value_parser = parse_proxy)]
    trusted_proxy: Vec<IpAddr>,
    /// How long after a player drops the other may claim the win
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u32).range(..=86_400))]
    grace: u32,
    /// The most connections at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().connections, value_parser = value_parser!(u32).range(1..))]
    max_connections: u32,
    /// Change another limit, such as connections-per-address=5000; may be repeated
    #[arg(long, value_name = "NAME=N", value_parser = check_limit)]
    limit: Vec<String>,
    /// Do not announce the server on the LAN
    #[arg(long)]
    no_announce: bool,
    /// Turn chat off
    #[arg(long)]
    no_chat: bool,
    /// Do not serve the web page
    #[arg(long)]
    no_web: bool,
    /// Open the web page in this computer's browser
    #[arg(long, conflicts_with = "no_web")]
    pub(super) open: bool,
    /// How to write the log on standard error
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub(super) log_format: LogFormat,
}

/// The shapes that a line of the log can take.
#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

impl Flags {
    /// The data folder, or a sentence on why there is none.
    pub(super) fn folder(&self) -> Result<PathBuf, String> {
        match self.data.clone().or_else(data_folder) {
            _ if self.no_store => Err("With --no-store there is nothing to look after.".into()),
            Some(folder) => Ok(folder),
            None => Err("There is no data folder on this system; name one with --data.".into()),
        }
    }

    /// The settings that the flags ask for, or a sentence on why there are none.
    pub(super) fn into_settings(self) -> Result<Settings, String> {
        let storage = if self.no_store { Storage::None } else { Storage::Own(self.folder()?) };
        let mut settings = Settings::new(storage);
        settings.listen = self.listen;
        settings.name = self.name.unwrap_or(settings.name);
        settings.grace = Duration::from_secs(self.grace.into());
        settings.announce = !self.no_announce;
        settings.chat = !self.no_chat;
        settings.web = !self.no_web;
        settings.public_url = self.public_url;
        settings.trusted_proxies = self.trusted_proxy;
        settings.limits.connections = self.max_connections;
        self.limit.iter().try_for_each(|assignment| settings.limits.set(assignment))?;
        Ok(settings)
    }
}

fn data_folder() -> Option<PathBuf> {
    let home = std::env::var_os("NIM_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let platform =
        || directories::ProjectDirs::from("", "", "nim").map(|dirs| dirs.data_local_dir().into());
    home.or_else(platform).map(|home| home.join("server"))
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.replacen("localhost", &Ipv4Addr::LOCALHOST.to_string(), 1);
    let bare = || {
        text.trim_matches(['[', ']']).parse().map(|ip: IpAddr| SocketAddr::new(ip, DEFAULT_PORT))
    };
    text.parse()
        .or_else(|_| bare())
        .map_err(|_| "write an IP address and a port, such as 0.0.0.0:6460".into())
}

fn parse_proxy(text: &str) -> Result<IpAddr, &'static str> {
    let address = parse_address(text).map_err(|_| "write an IP address, such as 127.0.0.1")?;
    Ok(address.ip().to_canonical())
}

fn check_limit(assignment: &str) -> Result<String, String> {
    Limits::default().set(assignment).map(|()| assignment.into())
}
