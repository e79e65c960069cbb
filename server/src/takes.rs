//! Telling a peer what may be taken, just ahead of the message that shows the position.

use nim_protocol::{PileRule, Reply, ServerMessage, Takes};

/// A reply, with what may be taken in each position that it shows.
pub(crate) struct Shown(pub(crate) Vec<Takes>, pub(crate) Reply);

impl From<Reply> for Shown {
    fn from(reply: Reply) -> Self {
        Self(Vec::new(), reply)
    }
}

impl Shown {
    /// What answers the `Ask` with this `id`.
    pub(crate) fn into_messages(self, id: u32) -> impl Iterator<Item = ServerMessage> {
        ahead_of(self.0, ServerMessage::Reply { id, reply: self.1 })
    }
}

/// `message`, behind `takes` if any pile in them has a rule of its own.
pub(crate) fn ahead_of(
    takes: impl IntoIterator<Item = Takes>,
    message: ServerMessage,
) -> impl Iterator<Item = ServerMessage> {
    let takes = Vec::from_iter(takes);
    let has_rules = takes.iter().any(|takes| !takes.rules.is_empty());
    has_rules.then_some(ServerMessage::Takes(takes)).into_iter().chain([message])
}

/// The entry for a game that is only asked for so far.
pub(crate) fn asked_for(pile_rules: &[PileRule]) -> Takes {
    Takes { rules: pile_rules.into(), now: Vec::new() }
}
