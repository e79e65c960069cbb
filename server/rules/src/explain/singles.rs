//! The twist when the last piece loses: leave an odd number of piles of 1.

use nim_protocol::{Figure, Move, Picture};

use super::{Subject, Telling};

/// The picture and the words for several piles, of which one at most holds more than 1.
pub(super) fn tell(subject: &Subject<'_>) -> Telling {
    let after = subject.best.map(|best| subject.piles.after(best));
    let singles = after.as_ref().unwrap_or(subject.piles).iter().filter(|&&size| size == 1).count();
    let why = match &after {
        Some(_) if singles == 1 => format!("That leaves one single, so {}.", subject.fate()),
        Some(_) => format!(
            "That leaves {singles} singles, an odd number. From there you each take one in turn, so {}.",
            subject.fate()
        ),
        None => format!(
            "There are {singles} singles, an odd number. You each take one in turn, so {}.",
            subject.fate()
        ),
    };
    let picture = picture(subject.piles);
    Telling {
        nudge: format!(
            "Think about the very end, with only piles of 1. Who is left with the last {}?",
            subject.rules.piece()
        ),
        caption: format!(
            "Leave an odd number of singles, which are piles of 1, and nothing else. {}",
            picture.described
        ),
        picture,
        why,
        after: after.map(|piles| self::picture(&piles)),
    }
}

fn picture(piles: &[u32]) -> Picture {
    let singles: Vec<u8> =
        (0..).zip(piles).filter(|(_, size)| **size == 1).map(|(pile, _)| pile).collect();
    let big = piles.iter().enumerate().find(|(_, size)| **size > 1);
    let described = format!(
        "There {}{}.",
        if singles.len() == 1 {
            "is 1 single".into()
        } else {
            format!("are {} singles", singles.len())
        },
        big.map(|(pile, size)| format!(", and pile {} has {size}", Move::letter(pile)))
            .unwrap_or_default()
    );
    Picture { piles: piles.to_vec(), figure: Figure::Singles { singles }, described }
}
