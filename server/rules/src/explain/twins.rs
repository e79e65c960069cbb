//! Two piles: make them the same, and copy.

use nim_protocol::{Figure, Move, Picture};

use super::{Subject, Telling};

/// The picture and the words for the only two piles left.
pub(super) fn tell(subject: &Subject<'_>) -> Telling {
    let left = || subject.piles.iter().copied().enumerate().filter(|(_, size)| *size > 0);
    let (smaller, shared) = left().min_by_key(|(_, size)| *size).unwrap_or_default();
    let (larger, size) = left().max_by_key(|(_, size)| *size).unwrap_or_default();
    let (smaller, larger) = (Move::letter(smaller), Move::letter(larger));
    let (described, why) = match subject.best {
        Some(_) => (
            format!("Pile {larger} has {} more than pile {smaller}.", size - shared),
            "That makes the piles the same. Then copy: whatever your opponent takes from one pile, take from the other.",
        ),
        None => (
            format!("Piles {smaller} and {larger} both have {size}, so nothing sticks out."),
            "The piles are the same, so your opponent can copy you: whatever you take from one pile, they take from the other.",
        ),
    };
    Telling {
        nudge: "Compare the two piles. How do they differ?".into(),
        caption: format!("Match the two piles, piece by piece. {described}"),
        picture: Picture {
            piles: subject.piles.to_vec(),
            figure: Figure::Twins { shared },
            described,
        },
        why: format!("{why} {}", subject.ending()),
        after: None,
    }
}
