//! How much one client, player or address may ask of the server.

use std::time::Duration;

use crate::rate::Rate;

/// The limits that an operator can change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) connections: u32,
    pub(crate) connections_per_address: u32,
    pub(crate) messages_per_second: u32,
    pub(crate) new_players_per_address: u32,
    pub(crate) wrong_codes_per_address: u32,
    pub(crate) rooms_per_player: u32,
    pub(crate) games_per_player: u32,
    pub(crate) classes: u32,
    pub(crate) tournaments: u32,
    pub(crate) outbox_bytes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 10_000,
            connections_per_address: 1_000,
            messages_per_second: 200,
            new_players_per_address: 2_000,
            wrong_codes_per_address: 30,
            rooms_per_player: 100,
            games_per_player: 200,
            classes: 2_000,
            tournaments: 10_000,
            outbox_bytes: 128 * 1024,
        }
    }
}

impl Limits {
    /// Changes the limit that `NAME=N` names, or says why it cannot.
    pub(crate) fn set(&mut self, assignment: &str) -> Result<(), String> {
        let mut limits = [
            ("connections-per-address", &mut self.connections_per_address),
            ("messages-per-second", &mut self.messages_per_second),
            ("new-players-per-address", &mut self.new_players_per_address),
            ("wrong-codes-per-address", &mut self.wrong_codes_per_address),
            ("rooms-per-player", &mut self.rooms_per_player),
            ("games-per-player", &mut self.games_per_player),
            ("classes", &mut self.classes),
            ("tournaments", &mut self.tournaments),
            ("outbox-bytes", &mut self.outbox_bytes),
        ];
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let Some((_, limit)) = limits.iter_mut().find(|(known, _)| *known == name) else {
            return Err(format!("the limits are {}", limits.map(|(name, _)| name).join(", ")));
        };
        **limit = value
            .parse()
            .ok()
            .filter(|value| (1..=1_000_000_000).contains(value))
            .ok_or("write NAME=N, with N from 1 to 1000000000")?;
        Ok(())
    }

    /// How fast one connection may send.
    pub(crate) fn message_rate(&self) -> Rate {
        let interval = Duration::from_secs(1) / self.messages_per_second;
        Rate { burst: 2 * self.messages_per_second, interval }
    }

    /// How fast one address may bring new players.
    pub(crate) fn new_player_rate(&self) -> Rate {
        Rate { burst: self.new_players_per_address, interval: Duration::from_secs(10) }
    }

    /// How fast one address may try codes that name no room.
    pub(crate) fn wrong_code_rate(&self) -> Rate {
        Rate { burst: self.wrong_codes_per_address, interval: Duration::from_millis(500) }
    }
}
