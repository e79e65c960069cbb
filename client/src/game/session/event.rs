//! All that passes between a session and the world.

use nim_homework::{BotError, BotMove};
use nim_protocol::{ClientMessage, GameId, RoomCode, Rules, SeatToken, Takes};

use crate::console::Typed;
use crate::failure::Failure;
use crate::net::NetEvent;

/// Something that has happened.
pub(crate) enum Event {
    /// The first event of every session.
    Start,
    Net(NetEvent),
    /// The keyboard. A signal counts as Ctrl-C.
    Typed(Typed),
    /// What came of [`Effect::AskBot`].
    BotMoved(Result<BotMove, BotError>),
    /// The session's deadline has come.
    Tick,
    /// An effect could not be carried out.
    Failed(Failure),
}

/// Something to do, in order.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Lost if the link is down.
    Send(ClientMessage),
    /// A printable line of the game, on standard output. It closes an unanswered prompt.
    Print(String),
    /// A line on standard error, still to be made printable.
    Notice(String),
    /// Shows a prompt, unless one is showing.
    Prompt(String),
    /// Closes the prompt, with this after it as if typed.
    ClosePrompt(String),
    /// Asks for a move from these piles.
    AskBot(Rules, Vec<u32>, Takes),
    /// Ends the bot, and starts it again.
    RestartBot,
    /// Notes a seat for `resume`, in place of the one before.
    Bookmark(SeatToken),
    /// Lets guests in. Not sooner, so that one who is trying to come back finds the game loaded.
    OpenToGuests,
    /// Says how a friend gets to the room.
    Invite(RoomCode),
    /// Says how a friend gets back to it.
    InviteBack(RoomCode),
    /// Notes this server as the one last played on.
    RememberServer,
    /// Sees to it that `review` will find the game and then, to `recommend` it, says so.
    KeepReview { game: GameId, recommend: bool },
    /// The last effect of every session.
    Exit(Exit),
}

/// How a session ended.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Exit {
    pub(crate) result: Result<(), Failure>,
    pub(crate) seat: Seat,
}

/// What the server is known to have done about a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    None,
    /// After an exit, this means that there may be a game to go back to.
    Held,
    /// The seat that was asked for did not exist.
    NeverFound,
}
