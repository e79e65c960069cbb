//! What a client may say. Each message is a wish: the server decides.

use serde::{Deserialize, Serialize};

use crate::{
    Answer, GameId, Level, PileRule, Request, RoomCode, SeatToken, Secret, Seed, Setup, Wish,
};

/// A message from a client to a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum ClientMessage {
    /// The first message on every connection.
    Hello {
        /// Always [`MAGIC`](crate::MAGIC).
        magic: String,
        /// The oldest protocol version that the client speaks.
        oldest: u16,
        /// The newest.
        newest: u16,
    },
    /// The second message: who this is.
    Identify {
        /// The secret kept for this server, or the one that it just offered.
        secret: Secret,
        /// The name to play under; `None` keeps the last one.
        name: Option<String>,
    },
    /// Answers a ping.
    Pong,
    /// Starts a game against the computer.
    Play {
        /// Names the seat.
        token: SeatToken,
        /// The game.
        setup: Setup,
        /// The computer's level, unless it is the game's own.
        level: Option<Level>,
        /// Makes the game repeatable.
        seed: Option<Seed>,
        /// Whether a program plays this seat.
        bot: bool,
    },
    /// Waits for the next person who asks for the same rules.
    Match {
        /// Names the seat.
        token: SeatToken,
        /// The game.
        setup: Setup,
    },
    /// Opens a private room.
    Host {
        /// Names the seat.
        token: SeatToken,
        /// The game.
        setup: Setup,
        /// Whether a program plays this seat.
        bot: bool,
    },
    /// Takes the free seat of a room.
    Join {
        /// Names the seat.
        token: SeatToken,
        /// The room.
        code: RoomCode,
    },
    /// Goes back to a seat.
    Resume {
        /// The seat; `None` means the player's latest unfinished game.
        token: Option<SeatToken>,
    },
    /// Watches a game.
    Watch {
        /// The room; `None` means the newest public game.
        code: Option<RoomCode>,
    },
    /// Makes a move.
    Move {
        /// The game.
        game: GameId,
        /// The turn that it is meant for, so that a repeat is never played twice.
        turn: u32,
        /// The move.
        wish: Wish,
    },
    /// Gives up.
    Resign {
        /// The game.
        game: GameId,
    },
    /// Claims the win from an opponent who is overdue.
    Claim {
        /// The game.
        game: GameId,
    },
    /// Asks to play again.
    Rematch {
        /// The game that has finished.
        game: GameId,
    },
    /// Says that there will be no rematch, but stays to see the opponent go.
    Decline {
        /// The game that has finished.
        game: GameId,
    },
    /// Asks for the solution of the position at hand.
    Hint,
    /// Says something to the opponent.
    Say {
        /// The line.
        text: String,
    },
    /// Stops waiting, watching or playing. An unfinished game keeps its seat.
    Leave,
    /// Asks who waits and which games are public.
    Lobby,
    /// Asks whether this server has a room.
    FindRoom {
        /// The room.
        code: RoomCode,
    },
    /// Asks for a page of the player's finished games.
    History {
        /// The `next` of the page before; `None` for the newest games.
        before: Option<u64>,
    },
    /// Asks for a page of a finished game's moves.
    Review {
        /// The game; `None` means the player's latest.
        game: Option<GameId>,
        /// How many moves to skip.
        from: u32,
    },
    /// Asks for a page of the standings.
    Leaderboard {
        /// How many rows to skip.
        from: u32,
    },
    /// Asks who wins from the setup's piles.
    Solve {
        /// The rules and the position.
        setup: Setup,
    },
    /// Asks for a page of the positions on which programs are graded.
    Exam {
        /// The game.
        setup: Setup,
        /// How many positions to skip.
        from: u32,
    },
    /// Asks which of a program's answers fall short.
    Judge {
        /// The game.
        setup: Setup,
        /// The standard.
        level: Level,
        /// At most [`MAX_ANSWERS`](crate::MAX_ANSWERS).
        answers: Vec<Answer>,
    },
    /// From version 2: a request that gets exactly one `Reply`.
    Ask {
        /// Any number, which the reply repeats.
        id: u32,
        /// What is asked.
        request: Request,
    },
    /// From version 2: `Match`, for a seat that a program plays. The game is not rated.
    BotMatch {
        /// Names the seat.
        token: SeatToken,
        /// The game.
        setup: Setup,
    },
    /// From version 3: belongs to the setup in the next message other than `Pong`, and gives each pile's rule.
    PileRules(Vec<PileRule>),
    /// From version 3: starts a game for two people at one device. This connection moves for both.
    Together {
        /// Names the seat.
        token: SeatToken,
        /// The game. The asker moves first unless it says otherwise.
        setup: Setup,
        /// What to call the asker in this game, if not by their own name.
        name: Option<String>,
        /// What to call the other person.
        with: String,
    },
    /// From version 3: plays on against the perfect computer from a position, with the asker to move.
    PlayFrom {
        /// Names the seat.
        token: SeatToken,
        /// The rules as they were told, and the piles, of which some may be empty.
        setup: Setup,
    },
}
