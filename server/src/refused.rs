//! Saying no: a reason for programs, and a sentence for people.

use nim_protocol::{Refusal, Reply, ServerMessage};
use nim_rules::{BadRules, Illegal};

use crate::limits::Share;

/// What was asked for, or why not.
pub(crate) type OrRefused<T = ()> = Result<T, Refused>;

/// What a peer is told of a game that its version cannot play.
pub(crate) const UPGRADE: &str =
    "That game is too new for this program: upgrade nim-client, or reload the page.";

/// A refusal with its sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refused(pub(crate) Refusal, pub(crate) String);

impl Refused {
    /// A refusal for `reason`, explained by `text`.
    pub(crate) fn new(reason: Refusal, text: impl Into<String>) -> Self {
        Self(reason, text.into())
    }

    /// The refusal for a move that breaks a rule.
    pub(crate) fn illegal(why: Illegal, text: String) -> Self {
        let reason = match why {
            Illegal::WhichPile => Refusal::WhichPile,
            Illegal::NoSuchPile => Refusal::NoSuchPile,
            Illegal::CountNotAllowed => Refusal::CountNotAllowed,
            Illegal::NotEnough => Refusal::NotEnough,
            Illegal::LastPiece => Refusal::LastPiece,
        };
        Self(reason, text)
    }

    /// The refusal for someone who acts at a table where they do not sit.
    pub(crate) fn not_seated() -> Self {
        Self::new(Refusal::NotYourGame, "You have no seat in that game.")
    }

    /// The refusal for someone who has never given a name.
    pub(crate) fn nameless() -> Self {
        Self::new(Refusal::NameNeeded, "Connect with a name in order to play.")
    }

    /// The refusal for a message that makes no sense where it came.
    pub(crate) fn unexpected(text: &str) -> Self {
        Self::new(Refusal::Unexpected, text)
    }

    /// The refusal for what a server that is stopping can no longer do.
    pub(crate) fn stopping() -> Self {
        Self::new(Refusal::StoreFailing, "The server is stopping.")
    }

    /// For what would have to wait as long as the store fails for `cause`.
    pub(crate) fn while_failing(cause: &str) -> Self {
        let text = format!("The server cannot do that just now, since {cause}. Try again later.");
        Self(Refusal::StoreFailing, text)
    }

    /// The refusal for a request of a later version.
    pub(crate) fn unknown_request() -> Self {
        Self::new(Refusal::Unexpected, "This server does not know that request; upgrade it.")
    }

    /// Refuses a peer of `version` what only those from `needed` on can read.
    pub(crate) fn unless_new_enough(version: u16, needed: u16) -> OrRefused {
        if version >= needed { Ok(()) } else { Err(Self::unexpected(UPGRADE)) }
    }

    /// The refusal for someone with no game to go back to.
    pub(crate) fn nothing_to_resume() -> Self {
        Self::new(Refusal::NoSuchGame, "You have no unfinished game here; start a new one.")
    }
}

impl From<Share> for Refused {
    fn from(share: Share) -> Self {
        let is_for_a_seat = matches!(share, Share::Rooms | Share::Games);
        Self(
            if is_for_a_seat { Refusal::TooManyGames } else { Refusal::OverLimit },
            share.used_up(),
        )
    }
}

impl From<BadRules> for Refused {
    fn from(BadRules(why): BadRules) -> Self {
        Self(Refusal::BadRules, why)
    }
}

impl From<Refused> for ServerMessage {
    fn from(Refused(reason, text): Refused) -> Self {
        Self::Refused { reason, text }
    }
}

impl From<Refused> for Reply {
    fn from(Refused(reason, text): Refused) -> Self {
        Self::Refused { reason, text }
    }
}
