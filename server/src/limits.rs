//! How much one client, player or address may ask of the server.

use std::time::Duration;

use crate::rate::Rate;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const HIGHEST: u32 = 1_000_000_000;

/// A kind of thing that the server keeps for visitors, and of which each address may make only so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Share {
    Players,
    Devices,
    Classes,
    Pupils,
    Tournaments,
    Entrants,
    Rooms,
    Games,
}

impl Share {
    /// Each, in the order of their numbers.
    pub(crate) const ALL: [Self; 8] = {
        use Share::*;
        [Players, Devices, Classes, Pupils, Tournaments, Entrants, Rooms, Games]
    };

    /// Its limit's name, that limit's default, and what a visitor is told that it counts.
    #[rustfmt::skip]
    fn row(self) -> (&'static str, u32, &'static str) {
        match self {
            Self::Players     => ("new-players-per-address", 5_000,   "new players"),
            Self::Devices     => ("devices-per-address",     10_000,  "sign-ins"),
            Self::Classes     => ("classes-per-address",     200,     "new classes"),
            Self::Pupils      => ("pupils-per-address",      6_000,   "new pupils"),
            Self::Tournaments => ("tournaments-per-address", 500,     "new tournaments"),
            Self::Entrants    => ("entrants-per-address",    10_000,  "entries to tournaments"),
            Self::Rooms       => ("rooms-per-address",       10_000,  "new rooms"),
            Self::Games       => ("games-per-address",       200_000, "new games"),
        }
    }

    /// What someone is told whose address has had its share.
    pub(crate) fn used_up(self) -> String {
        let (name, _, things) = self.row();
        format!(
            "Too many {things} have come from your address; try again later, or ask the server's owner to raise {name}."
        )
    }
}

/// Something that can be reached, and is then logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Share(Share),
    Connections,
    ConnectionsPerAddress,
    SlowReadersPerAddress,
    MessagesPerSecond,
    WrongCodesPerAddress,
    RoomsPerPlayer,
    GamesPerPlayer,
    Classes,
    ClassesPerTeacher,
    PupilsPerClass,
    Tournaments,
    TournamentsPerOrganiser,
    EntrantsPerTournament,
    OutboxBytes,
    FrameBytes,
    HeadBytes,
    HandshakeSeconds,
    ChatLines,
}

impl Limit {
    /// What the log, the manual and `--limit` call it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Share(share) => share.row().0,
            Self::Connections => "max-connections",
            Self::ConnectionsPerAddress => "connections-per-address",
            Self::SlowReadersPerAddress => "slow-readers-per-address",
            Self::MessagesPerSecond => "messages-per-second",
            Self::WrongCodesPerAddress => "wrong-codes-per-address",
            Self::RoomsPerPlayer => "rooms-per-player",
            Self::GamesPerPlayer => "games-per-player",
            Self::Classes => "classes",
            Self::ClassesPerTeacher => "classes-per-teacher",
            Self::PupilsPerClass => "pupils-per-class",
            Self::Tournaments => "tournaments",
            Self::TournamentsPerOrganiser => "tournaments-per-organiser",
            Self::EntrantsPerTournament => "entrants-per-tournament",
            Self::OutboxBytes => "outbox-bytes",
            Self::FrameBytes => "frame-bytes",
            Self::HeadBytes => "head-bytes",
            Self::HandshakeSeconds => "handshake-seconds",
            Self::ChatLines => "chat-lines",
        }
    }

    /// Whether every address meets it at once.
    pub(crate) fn is_server_wide(self) -> bool {
        matches!(self, Self::Connections | Self::Classes | Self::Tournaments)
    }
}

/// The limits that an operator can change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) connections: u32,
    pub(crate) connections_per_address: u32,
    pub(crate) messages_per_second: u32,
    pub(crate) slow_readers_per_address: u32,
    pub(crate) wrong_codes_per_address: u32,
    pub(crate) rooms_per_player: u32,
    pub(crate) games_per_player: u32,
    pub(crate) classes: u32,
    pub(crate) tournaments: u32,
    pub(crate) outbox_bytes: u32,
    /// How much of each [`Share`] one address may use at once.
    pub(crate) shares: [u32; Share::ALL.len()],
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: 10_000,
            connections_per_address: 4_000,
            messages_per_second: 200,
            slow_readers_per_address: 200,
            wrong_codes_per_address: 30,
            rooms_per_player: 100,
            games_per_player: 200,
            classes: 2_000,
            tournaments: 10_000,
            outbox_bytes: 128 * 1024,
            shares: Share::ALL.map(|share| share.row().1),
        }
    }
}

impl Limits {
    /// For a program's own server, which neither slows nor rations it.
    pub(crate) fn private() -> Self {
        let shares = Share::ALL.map(|share| match share {
            // Guests from the LAN can make these.
            Share::Players => share.row().1,
            _ => HIGHEST,
        });
        Self { messages_per_second: 1_000_000, shares, ..Self::default() }
    }

    /// Lowers the limit on connections to `most`, and one address's part of them in proportion.
    pub(crate) fn fit_connections(&mut self, most: u32) {
        let part = u64::from(self.connections_per_address) * u64::from(most);
        let part = part.div_ceil(self.connections.max(1).into());
        self.connections_per_address = part.clamp(1, self.connections_per_address.into()) as u32;
        self.connections = most;
    }

    /// Changes the limit that `NAME=N` names, or says why it cannot.
    pub(crate) fn set(&mut self, assignment: &str) -> Result<(), String> {
        let mut limits = vec![
            (Limit::ConnectionsPerAddress, &mut self.connections_per_address),
            (Limit::SlowReadersPerAddress, &mut self.slow_readers_per_address),
            (Limit::MessagesPerSecond, &mut self.messages_per_second),
            (Limit::WrongCodesPerAddress, &mut self.wrong_codes_per_address),
            (Limit::RoomsPerPlayer, &mut self.rooms_per_player),
            (Limit::GamesPerPlayer, &mut self.games_per_player),
            (Limit::Classes, &mut self.classes),
            (Limit::Tournaments, &mut self.tournaments),
            (Limit::OutboxBytes, &mut self.outbox_bytes),
        ];
        limits.extend(Share::ALL.map(Limit::Share).into_iter().zip(&mut self.shares));
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let Some((_, limit)) = limits.iter_mut().find(|(known, _)| known.name() == name) else {
            let names: Vec<_> = limits.iter().map(|(known, _)| known.name()).collect();
            return Err(format!("the limits are {}", names.join(", ")));
        };
        **limit = value
            .parse()
            .ok()
            .filter(|value| (1..=HIGHEST).contains(value))
            .ok_or("write NAME=N, with N from 1 to 1000000000")?;
        Ok(())
    }

    /// How fast one connection may send.
    pub(crate) fn message_rate(&self) -> Rate {
        let interval = Duration::from_secs(1) / self.messages_per_second;
        Rate { burst: 2 * self.messages_per_second, interval }
    }

    /// How fast one address may use up `share`: all of it at once, and as much again in a day.
    pub(crate) fn share_rate(&self, share: Share) -> Rate {
        let burst = self.shares[share as usize];
        // Whoever is refused a player cannot get in at all, so they are not kept waiting long.
        let interval = if share == Share::Players { Duration::from_secs(10) } else { DAY / burst };
        Rate { burst, interval }
    }

    /// How fast one address may try codes that name no room.
    pub(crate) fn wrong_code_rate(&self) -> Rate {
        Rate { burst: self.wrong_codes_per_address, interval: Duration::from_millis(500) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rate::Allowance;

    /// How many one address gets by asking as often as it can for a whole day.
    fn most_in_a_day(share: Share) -> u32 {
        let (rate, mut allowance) = (Limits::default().share_rate(share), Allowance::default());
        let taken_at = |minute| {
            let now = Duration::from_secs(60) * minute;
            (0..).take_while(|_| allowance.try_spend(rate, now)).count() as u32
        };
        (0..=24 * 60).map(taken_at).sum()
    }

    #[test]
    fn a_day_gives_one_address_what_the_manual_says_and_a_fifth_of_the_server_at_most() {
        let most = Share::ALL.map(most_in_a_day);
        assert_eq!(most, [13_640, 20_000, 400, 12_000, 1_000, 20_000, 20_000, 400_000]);
        let limits = Limits::default();
        assert!(5 * most[Share::Classes as usize] <= limits.classes);
        assert!(5 * most[Share::Tournaments as usize] <= limits.tournaments);
        assert!(2 * limits.connections_per_address < limits.connections);
    }

    #[test]
    fn with_fewer_connections_one_address_has_fewer_too() {
        let fitted = [10_000, 1_000, 1].map(|most| {
            let mut limits = Limits::default();
            limits.fit_connections(most);
            limits.connections_per_address
        });
        assert_eq!(fitted, [4_000, 400, 1]);
    }
}
