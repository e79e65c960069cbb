//! What is settled before a session begins.

use nim_protocol::ClientMessage;

/// What a session is for.
pub(crate) struct Plan {
    /// The request for a seat, as the command line made it.
    pub(crate) opening: ClientMessage,
    /// What goes just ahead of it, to give its piles their rules.
    pub(crate) ahead: Option<ClientMessage>,
    pub(crate) moves_from: MovesFrom,
    /// How many games; `None` asks a person at a terminal, and is one for anyone else.
    pub(crate) games: Option<u32>,
    /// Whether piles are counted rather than drawn.
    pub(crate) numbers: bool,
    /// Whether the guest's server goes when this client does.
    pub(crate) serves_guest: bool,
    /// Whether a game can be resumed after this client has exited.
    pub(crate) resumable: bool,
    /// The version of the protocol that was agreed.
    pub(crate) version: u16,
    /// The server's address, for the commands that the player is told to type.
    pub(crate) server: String,
    /// Draws the tokens of later seats.
    pub(crate) seed: u64,
}

/// Who makes the moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MovesFrom {
    /// A person, who may type at any time.
    Terminal,
    /// Lines that come only at a prompt.
    Pipe,
    /// A program, which is asked for each.
    Bot,
}
