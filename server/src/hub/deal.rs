//! Draws who goes first, and puts each player on their side.

use nim_protocol::{First, Pair, Side};
use nim_rules::{Dice, Position, Ruleset, dice_for};
use rand::RngExt;

use crate::game::Occupant;

/// The side of someone who asked for `first`.
pub(super) fn side(first: First, dice: &mut Dice) -> Side {
    match first {
        First::Me => Side::First,
        First::Random if dice.random() => Side::First,
        First::Random | First::Opponent => Side::Second,
    }
}

/// The side of the one who asked for `mine`. Wishes that clash go to the lot.
pub(super) fn side_in_match(mine: First, theirs: First, dice: &mut Dice) -> Side {
    match (mine, theirs) {
        _ if mine == theirs => side(First::Random, dice),
        (First::Random, _) => side(theirs, dice).other(),
        _ => side(mine, dice),
    }
}

/// The start and the person's side, which the seed and the round alone decide.
pub(super) fn against_computer(
    rules: &Ruleset,
    first: First,
    seed: u64,
    round: u32,
) -> (Position, Side) {
    let mut dice = dice_for(seed, round, 0);
    (rules.draw_start(&mut dice), side(first, &mut dice))
}

/// `mine` on `side`, and `theirs` on the other.
pub(super) fn pair<T>(side: Side, mine: T, theirs: T) -> Pair<T> {
    Pair(if side == Side::First { [mine, theirs] } else { [theirs, mine] })
}

/// Renames the `newcomer` when one person has both seats under one name.
pub(super) fn tell_names_apart(seats: &mut Pair<Occupant>, newcomer: Side) {
    if seats[newcomer].name() == seats[newcomer.other()].name()
        && let Occupant::Person { name, .. } | Occupant::Companion(name) = &mut seats[newcomer]
    {
        *name = crate::names::numbered(name, if name.ends_with(" 2") { 3 } else { 2 });
    }
}
