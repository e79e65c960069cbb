//! One pile under a list of takes: the sizes that are good to leave get a star.

use std::collections::BTreeSet;

use nim_protocol::{Figure, Last, Picture, Rung};

use super::{SIZES_FOR_A_PATTERN, Subject, Telling};
use crate::Position;
use crate::pattern::{self, Pattern};
use crate::words::series;

/// How many of the nearest sizes are shown: no fewer than a board has pieces.
const RUNGS: u32 = 35;

/// The picture and the words for the only pile left.
pub(super) fn tell(subject: &Subject<'_>) -> Telling {
    let Subject { rules, solver, piles, best } = *subject;
    let (pile, size) = subject.lone_pile();
    let end = u32::from(rules.last == Last::Loses);
    let is_starred = |size: u32| size >= end && !solver.is_winning(&Position::of([size]));
    let in_reach: Vec<u32> = piles.moves(rules).map(|play| size - play.count).collect();
    let shown: BTreeSet<u32> =
        (size.saturating_sub(RUNGS)..=size).chain(in_reach.clone()).collect();
    let rung = |size| Rung { size, starred: is_starred(size), in_reach: in_reach.contains(&size) };
    let rungs: Vec<Rung> = shown.into_iter().map(rung).collect();

    let stars: Vec<bool> = (0..=size.max(SIZES_FOR_A_PATTERN)).map(is_starred).collect();
    let repeats = match pattern::find(&stars) {
        Some(Pattern { start: ..=1, period }) => format!(" The stars repeat every {period}."),
        Some(Pattern { start, period }) => {
            format!(" From {start} up, the stars repeat every {period}.")
        }
        None => String::new(),
    };
    let caption = format!(
        "Leave a starred number: take all that come after it. Leaving {end} wins, so {end} counts as a star. Counting up, a number gets a star if taking {} never reaches a star.{repeats}",
        rules.counts()
    );
    let why = match best {
        Some(best) => format!(
            "{} has a star. Your opponent cannot get from one star to another, and after their move you can reach one again. So {}.",
            size - best.count,
            subject.fate()
        ),
        None => format!(
            "{size} has a star, and was left to you. You cannot reach another, and after your move your opponent can. So {}.",
            subject.fate()
        ),
    };
    let starred: Vec<u32> =
        rungs.iter().filter(|rung| rung.starred).map(|rung| rung.size).collect();
    let described = format!(
        "Stars are on {}. From {size} you can leave {}.",
        series(&starred, "and"),
        series(&in_reach, "or")
    );
    Telling {
        nudge: "Work up from the end of the game. Which numbers would you like to leave?".into(),
        picture: Picture {
            piles: piles.to_vec(),
            figure: Figure::Ladder { pile, rungs },
            described,
        },
        caption,
        why,
        after: None,
    }
}
