//! All that a class or a tournament can say to a session.

use nim_protocol::ClientMessage;

use crate::failure::Failure;

/// What a session must go by just now. For two people who only want a game, both are `None`.
pub(crate) struct Terms {
    /// Why no move is played and no clock runs.
    pub(crate) halt: Option<String>,
    /// The server says which game follows which, and when the last is over.
    pub(crate) schedule: Option<Schedule>,
}

/// Games that the players do not arrange themselves.
pub(crate) struct Schedule {
    /// What gets the player's place again on a new connection.
    pub(crate) way_back: ClientMessage,
    /// What to tell someone who leaves. It reads on from "Interrupted".
    pub(crate) farewell: String,
    /// One more line for `help`.
    pub(crate) help: &'static str,
}

/// Something for a session to do, in order.
pub(crate) enum Step {
    Notice(String),
    Send(ClientMessage),
    /// Notes this server as the one last played on.
    RememberServer,
    /// Waits for the next game. Any that is unfinished is dropped, with this notice.
    Wait(Option<&'static str>),
    /// Prints these printable lines, and ends.
    Finish(Vec<String>),
    Fail(Failure),
}
