//! Several piles, in bundles of 1, 2, 4, 8 and so on that pair off.

use std::collections::BTreeSet;

use nim_protocol::{Counting, Figure, Move, Picture, Take};

use super::{Subject, Telling};
use crate::Position;
use crate::words::series;

/// How far below its size a pile's scale reaches: to 0, in any pile that is drawn.
const SIZES_BELOW: u32 = 12;
const MOST_IN_AN_EXAMPLE: usize = 6;

/// The picture and the words for any position.
pub(super) fn tell(subject: &Subject<'_>) -> Telling {
    let Subject { rules, solver, piles, best } = *subject;
    let biggest = solver.values(piles).max().unwrap_or(0).max(2);
    let sizes = match biggest.ilog2() {
        power @ ..=3 => series(&split((2 << power) - 1), "and"),
        _ => "1, 2, 4, 8, 16 and so on".into(),
    };
    let (opening, what) = match counting(subject, piles) {
        Counting::LeftOver(group) => (
            format!(
                "Set aside groups of {group} in each pile: you can finish any that your opponent starts. A pile counts as what is left over. "
            ),
            "that",
        ),
        Counting::Listed(_) => (
            format!(
                "When a move takes only {}, a pile counts as less than its size, and the picture says how much. ",
                rules.counts()
            ),
            "that",
        ),
        Counting::EachPile(_) => (how_piles_count(subject), "that"),
        _ => (String::new(), "each pile"),
    };
    let splitting = format!("{opening}Split {what} into bundles of {sizes}, biggest first.");

    let left = best.map(|best| piles.after(best));
    let is_twisted = solver.is_twisted(left.as_ref().unwrap_or(piles));
    let finding = match split(unpaired(subject, piles))[..] {
        _ if is_twisted && best.is_none() => "The last one loses, so when there are only bundles of 1, you want to leave an odd number of them. But that is what you were left.".into(),
        _ if is_twisted => {
            "The last one loses, and you can leave no bundle bigger than 1. So do not pair them off: leave an odd number of 1s.".into()
        }
        [] => "Two of a size are partners, and here every bundle has one.".into(),
        [top, ..] => format!(
            "Two of a size are partners. Change a pile that has a bundle of {top}, so that every bundle has a partner."
        ),
    };
    let why = match (best, is_twisted) {
        (Some(_), true) => {
            format!("That leaves an odd number of 1s. Keep doing so, and {}.", subject.fate())
        }
        (None, true) => format!(
            "Your opponent has left an odd number of 1s, and can do so again after any move. So {}.",
            subject.fate()
        ),
        (Some(_), false) => format!(
            "That gives every bundle a partner. Any move by your opponent breaks a pair, and you can always pair them all again. {}",
            subject.ending()
        ),
        (None, false) => format!(
            "Any move that you make breaks a pair, and your opponent can always pair them all again. {}",
            subject.ending()
        ),
    };
    let why = match (best.filter(|_| !piles.pile_rules().is_empty()), &left) {
        (Some(Move { pile, .. }), Some(left)) => {
            let counts_as = solver.values(left).nth(pile.into()).unwrap_or(0);
            format!("Pile {} then counts as {counts_as}. {why}", Move::letter(pile.into()))
        }
        _ => why,
    };
    let nudge = match piles.pile_rules() {
        [] => format!(
            "{splitting} Two of the same size are partners. Is any bundle left without one?"
        ),
        _ => "Under its own rule, each pile plays like an ordinary pile of some other size, which is what it counts as. Work that out for each, and look for a bundle with no partner.".into(),
    };
    Telling {
        nudge,
        picture: picture(subject, piles),
        caption: match piles.pile_rules() {
            [] => format!("{splitting} {finding}"),
            // What to do comes first, since a phone shows only the start of so much.
            _ => format!(
                "{finding} The bundles are of what each pile counts as. {}",
                opening.trim_end()
            ),
        },
        why,
        after: left.map(|left| picture(subject, &left)),
    }
}

/// How a pile comes to count as a number, with the pile of fewest moves as an example.
fn how_piles_count(Subject { rules, solver, piles, .. }: &Subject<'_>) -> String {
    let reached = |pile: usize| -> BTreeSet<u32> {
        let counts = piles.rule(rules, pile).at(piles[pile]).within(piles[pile]);
        let left = (0..counts.len()).map(|index| piles[pile] - counts.nth(index));
        left.map(|size| solver.value(piles, pile, size)).collect()
    };
    let examples = (0..piles.len()).map(|pile| (pile, Vec::from_iter(reached(pile))));
    let example = examples
        .filter(|(_, values)| (1..=MOST_IN_AN_EXAMPLE).contains(&values.len()))
        .min_by_key(|(_, values)| (values.len() == 1, values.len()))
        .map(|(pile, values)| {
            format!(
                " From {}, pile {} can get to what counts as {}, so it counts as {}.",
                piles[pile],
                Move::letter(pile),
                series(&values, "or"),
                solver.value(piles, pile, piles[pile])
            )
        });
    format!(
        "An empty pile counts as 0. For any other, see what the sizes one move away count as, and find the smallest number that is missing.{} ",
        example.unwrap_or_default()
    )
}

/// `count` as powers of two, biggest first.
pub(crate) fn split(count: u32) -> Vec<u32> {
    (0..u32::BITS).rev().map(|power| 1 << power).filter(|size| count & size != 0).collect()
}

fn unpaired(subject: &Subject<'_>, piles: &Position) -> u32 {
    subject.solver.values(piles).fold(0, |sum, value| sum ^ value)
}

fn counting(subject: &Subject<'_>, piles: &Position) -> Counting {
    let counted = |pile: usize, size: u32| (size, subject.solver.value(piles, pile, size));
    match subject.rules.take {
        _ if !piles.pile_rules().is_empty() => {
            let scale = |(pile, &size): (usize, &u32)| {
                (size.saturating_sub(SIZES_BELOW)..=size).map(|it| counted(pile, it)).collect()
            };
            Counting::EachPile(piles.iter().enumerate().map(scale).collect())
        }
        _ if subject.counts_whole_piles() => Counting::Whole,
        Take::UpTo(most) => Counting::LeftOver(most + 1),
        _ => {
            let after =
                piles.moves(subject.rules).map(|play| piles[usize::from(play.pile)] - play.count);
            let sizes: BTreeSet<u32> = piles.iter().copied().chain(after).collect();
            Counting::Listed(sizes.into_iter().map(|size| counted(0, size)).collect())
        }
    }
}

/// `piles` in bundles, counted as the subject's are.
pub(super) fn picture(subject: &Subject<'_>, piles: &Position) -> Picture {
    let rows: Vec<Vec<u32>> = subject.solver.values(piles).map(split).collect();
    let unpaired = split(unpaired(subject, piles));
    let each_pile = rows.iter().enumerate().map(|(pile, row)| {
        let name = match piles.pile_rules() {
            [] => Move::letter(pile).to_string(),
            _ => format!("{} counts as {}, and", Move::letter(pile), row.iter().sum::<u32>()),
        };
        match row.is_empty() {
            true => format!("{name} has no bundles. "),
            false => format!("{name} splits into {}. ", series(row, "and")),
        }
    });
    let verdict = match unpaired.is_empty() {
        true => "Every bundle has a partner.".into(),
        false => format!("Without a partner: {}.", series(&unpaired, "and")),
    };
    let described = each_pile.chain([verdict]).collect();
    let figure = Figure::Bundles { counting: counting(subject, piles), rows, unpaired };
    Picture { piles: piles.to_vec(), figure, described }
}
