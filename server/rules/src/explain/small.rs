//! Three small piles, for a learner who has yet to meet bundles.

use nim_protocol::{Figure, Picture};

use super::{Subject, Telling};

/// The words for piles of 1, 2 and 3, or for three piles whose winning move leaves those or two the same.
pub(super) fn tell(subject: &Subject<'_>) -> Telling {
    let Subject { rules, piles, best, .. } = *subject;
    let why = match best.map(|best| piles.after(best).contains(&0)) {
        Some(true) => "That leaves two piles the same. Then copy each move in the other pile.",
        Some(false) => {
            "That leaves 1, 2 and 3. Whatever your opponent takes, you can then leave two piles the same."
        }
        None => {
            "Whatever you take from 1, 2 and 3, your opponent can leave two piles the same, and then copy you."
        }
    };
    // Nothing sticks out beyond the largest pile, so the piles are only counted.
    let figure = Figure::Twins { shared: piles.iter().copied().max().unwrap_or(0) };
    let described = format!("There are {}.", rules.position(piles));
    Telling {
        nudge: "Can you leave two piles the same, and nothing else?".into(),
        caption: "If you get two piles that are the same, you lose. You also lose if you get piles of 1, 2 and 3. Can you leave one of those to your opponent?".into(),
        picture: Picture { piles: piles.to_vec(), figure, described },
        why: why.into(),
        after: None,
    }
}
