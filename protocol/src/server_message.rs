//! What a server may say.

use serde::{Deserialize, Serialize};

use crate::{
    ClassState, CloseReason, Entry, Fault, GameId, GameKind, HistoryEntry, Level, Move, Outcome,
    Pair, Presence, PublicGame, Rating, Refusal, Reply, Review, RoomCode, RoomState, Rules,
    SeatToken, Secret, Seeker, ServerId, Side, Snapshot, Solution, Standing, Takes,
};

/// What a server says about itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ServerInfo {
    /// The id of its store.
    pub id: ServerId,
    /// Its name, for a person.
    pub name: String,
    /// Whether players may chat.
    pub chat: bool,
    /// Whether it serves the web page.
    pub web: bool,
    /// Whether games outlive the server's process.
    pub stores: bool,
    /// Whether it is inside someone's client, open for one room alone.
    pub one_room: bool,
}

/// A message from a server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum ServerMessage {
    /// Answers `Hello`.
    Welcome {
        /// The protocol version that both ends now speak.
        version: u16,
        /// The server.
        server: ServerInfo,
        /// A fresh secret, for a client that keeps none for this server.
        secret: Secret,
    },
    /// Answers a `Hello` that shares no version with the server, and closes.
    Incompatible {
        /// The oldest protocol version that the server speaks.
        oldest: u16,
        /// The newest.
        newest: u16,
    },
    /// Answers `Identify`.
    Identified {
        /// The name as the server made it unique, if the player has one.
        name: Option<String>,
    },
    /// Asks for a `Pong`.
    Ping,
    /// The last message on a connection that the server closes.
    Closing {
        /// Why.
        reason: CloseReason,
        /// The same for a person.
        text: String,
    },
    /// A request changed nothing.
    Refused {
        /// Why.
        reason: Refusal,
        /// The same for a person.
        text: String,
    },
    /// The game needs a start: ask again with `piles` filled in.
    AskStart {
        /// The named game.
        game: GameKind,
    },
    /// The receiver waits for an opponent, or watches someone who does.
    Waiting {
        /// The receiver's seat, unless it watches.
        token: Option<SeatToken>,
        /// The room, unless it waits for a match.
        code: Option<RoomCode>,
        /// The rules.
        rules: Rules,
    },
    /// A game as it stands.
    Snapshot(Box<Snapshot>),
    /// A move has been played and stored.
    Moved {
        /// The turn on which it was played.
        turn: u32,
        /// The move.
        play: Move,
        /// Whether it ends the game, in which case `Ended` follows.
        last: bool,
        /// Milliseconds left on each clock.
        clocks: Option<Pair<u32>>,
    },
    /// The game is over.
    Ended {
        /// The result.
        outcome: Outcome,
        /// Games won at this table, this one included.
        score: Pair<u32>,
    },
    /// The game or room is called off, unrecorded.
    Cancelled,
    /// A player came or went.
    Presence {
        /// Who.
        side: Side,
        /// Where they are now.
        presence: Presence,
    },
    /// The opponent would like to play again.
    RematchOffered,
    /// A player said something.
    Chat {
        /// Who.
        side: Side,
        /// What.
        text: String,
    },
    /// The store has stopped or started again, and with it every game.
    Paused {
        /// Whether games are paused.
        paused: bool,
    },
    /// Answers `Solve` and `Hint`.
    Solution(Solution),
    /// Answers `Lobby`.
    Lobby {
        /// Who has waited longest.
        waiting: Vec<Seeker>,
        /// The newest public games.
        games: Vec<PublicGame>,
        /// How many public games there are in all.
        total_games: u32,
    },
    /// Answers `FindRoom`.
    Room {
        /// What joining it would find.
        state: RoomState,
    },
    /// Answers `History`.
    History {
        /// The games, newest first.
        games: Vec<HistoryEntry>,
        /// What to send as `before` for older games, if there are any.
        next: Option<u64>,
    },
    /// Answers `Review`.
    Review(Box<Review>),
    /// Answers `Leaderboard`.
    Leaderboard {
        /// The rows, best first.
        players: Vec<Standing>,
        /// Where the next page starts, if there is one.
        next: Option<u32>,
    },
    /// Answers `Exam`.
    Exam {
        /// The rules.
        rules: Rules,
        /// The standard for this game unless another is named.
        level: Level,
        /// Whether the positions are a sample rather than all of them.
        sampled: bool,
        /// The positions of this page.
        positions: Vec<Vec<u32>>,
        /// Where the next page starts, if there is one.
        next: Option<u32>,
    },
    /// Answers `Judge`.
    Judged {
        /// The answers that fall short.
        faults: Vec<Fault>,
    },
    /// From version 2: tells someone who waits for a match of others who wait for other rules.
    OthersWaiting {
        /// Those whom the receiver has not been told of.
        waiting: Vec<Seeker>,
    },
    /// From version 2: answers or refuses an `Ask`.
    Reply {
        /// The `id` of the `Ask`.
        id: u32,
        /// The answer.
        reply: Reply,
    },
    /// From version 2: something for a person to read, on which no program need act.
    Notice {
        /// One or two sentences.
        text: String,
    },
    /// From version 2: the clock of the player to move has stopped, or runs again.
    Clocks {
        /// Milliseconds left on each clock.
        left: Pair<u32>,
        /// Whether it runs. After a `Snapshot` or a `Moved` it does, unless this follows.
        running: bool,
    },
    /// From version 2: someone has a new name.
    Renamed {
        /// Whose seat; `None` means the receiver's own player.
        side: Option<Side>,
        /// The name.
        name: String,
    },
    /// From version 2: tells a pupil how their class stands, at first and after each change.
    Class(Box<ClassState>),
    /// From version 2: comes just before the `Ended` of a rated game, or a `Snapshot` with its result.
    Rated {
        /// Each side's rating before the result.
        before: Pair<Rating>,
        /// The same after it.
        after: Pair<Rating>,
    },
    /// From version 2: tells a connection that is in a tournament where its player stands. It comes
    /// before each game's first `Snapshot`, after its `Ended` or `Cancelled`, and with any other news.
    Entry(Box<Entry>),
    /// From version 3: follows the `Snapshot` of a game in play, if a win without a hint would earn a coin.
    CoinAtStake {
        /// The game.
        game: GameId,
    },
    /// From version 3, where piles have rules of their own: comes just before a message that shows
    /// positions, with an entry for each, oldest first.
    ///
    /// - `Snapshot`, a `Review` or an `Exercise`: before each of its moves, and after the last.
    /// - `Moved`, a poll or a featured game: its one position.
    /// - A list of seekers or offers, or the reply `Rules`: what each asks for, with `now` empty.
    Takes(Vec<Takes>),
}

impl ServerMessage {
    /// The oldest version of the protocol that can carry this message, with any reason in it as
    /// [`Refusal::for_version`] or [`CloseReason::for_version`] gives it. Advice is as old as its game,
    /// which it does not name.
    pub fn since_version(&self) -> u16 {
        self.kind_since_version().max(self.games_since_version())
    }

    fn games_since_version(&self) -> u16 {
        use ServerMessage::*;
        match self {
            AskStart { game } => game.since_version(),
            Waiting { rules, .. } | Exam { rules, .. } => rules.game.since_version(),
            Snapshot(snapshot) => snapshot.rules.game.since_version(),
            Review(review) => review.rules.game.since_version(),
            Class(state) => newest(state.poll.iter().map(|poll| poll.rules.game)),
            History { games, .. } => newest(games.iter().map(|entry| entry.game)),
            OthersWaiting { waiting } => newest(waiting.iter().map(|seeker| seeker.rules.game)),
            Lobby { waiting, games, .. } => {
                let wanted = waiting.iter().map(|seeker| seeker.rules.game);
                newest(wanted.chain(games.iter().map(|public| public.game)))
            }
            Reply { reply, .. } => reply.games_since_version(),
            _ => 1,
        }
    }

    fn kind_since_version(&self) -> u16 {
        use crate::Reply::{Bundles, DeletePlayer, Offers, ReadRoster, Underway};
        use ServerMessage::*;
        match self {
            Welcome { .. } | Incompatible { .. } | Identified { .. } | Ping | Closing { .. } => 1,
            Refused { .. } | AskStart { .. } | Waiting { .. } | Snapshot(_) | Moved { .. } => 1,
            Ended { .. } | Cancelled | Presence { .. } | RematchOffered | Chat { .. } => 1,
            Paused { .. } | Solution(_) | Lobby { .. } | Room { .. } | History { .. } => 1,
            Review(_) | Leaderboard { .. } | Exam { .. } | Judged { .. } => 1,
            Reply {
                reply:
                    Bundles { .. } | ReadRoster { .. } | Offers(_) | Underway { .. } | DeletePlayer,
                ..
            } => 3,
            CoinAtStake { .. } | Takes(_) => 3,
            OthersWaiting { .. } | Reply { .. } | Notice { .. } => 2,
            Clocks { .. } | Renamed { .. } | Class(_) | Rated { .. } | Entry(_) => 2,
        }
    }
}

impl Reply {
    fn games_since_version(&self) -> u16 {
        match self {
            Self::Rules { rules, .. } => rules.game.since_version(),
            Self::Review(review) => review.rules.game.since_version(),
            Self::Practise(exercise) => exercise.rules.game.since_version(),
            Self::Tournament(tournament) => tournament.rules.game.since_version(),
            Self::Games(games) => newest(games.iter().map(|info| info.game)),
            Self::Seats(seats) => newest(seats.iter().map(|seat| seat.rules.game)),
            Self::Join { elsewhere, .. } => newest(elsewhere.iter().map(|seat| seat.rules.game)),
            Self::MyGames { games, .. } => newest(games.iter().map(|(entry, _)| entry.game)),
            Self::Class(screen) => newest(screen.state.poll.iter().map(|poll| poll.rules.game)),
            Self::Tiles(page) => {
                let boards = page.tiles.iter().filter_map(|tile| Some(tile.board.as_ref()?.game));
                newest(boards.chain(page.state.poll.iter().map(|poll| poll.rules.game)))
            }
            _ => 1,
        }
    }
}

fn newest(games: impl Iterator<Item = GameKind>) -> u16 {
    games.map(GameKind::since_version).max().unwrap_or(1)
}
