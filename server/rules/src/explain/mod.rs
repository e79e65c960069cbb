//! Says why a position is won or lost, with the simplest picture that fits it.
//!
//! The words speak to the player to move, and use no term that their picture does not show.

mod bundles;
mod groups;
mod ladder;
mod rows;
mod singles;
mod small;
mod twins;

use nim_protocol::{Advice, Last, Move, Picture, Reply, Solution};

pub(crate) use self::bundles::split;
use super::rule::Rule;
use super::words::series;
use super::{Position, Ruleset, Solver};

/// Sizes up to here are always worked out, so that a small pile shows its pattern too.
const SIZES_FOR_A_PATTERN: u32 = 300;

/// One position with what is needed to talk about it.
struct Subject<'a> {
    rules: &'a Ruleset,
    solver: &'a Solver<'a>,
    piles: &'a Position,
    /// A winning move, if there is one.
    best: Option<Move>,
}

/// What one kind of picture has to say.
struct Telling {
    nudge: String,
    picture: Picture,
    caption: String,
    why: String,
    after: Option<Picture>,
}

/// The kinds of picture.
enum Kind {
    Groups,
    Ladder,
    Singles,
    Twins,
    Bundles,
    Halves,
    /// With the most that may be taken.
    Fibonacci(u32),
}

impl Subject<'_> {
    fn kind(&self) -> Kind {
        let left = self.best.map_or_else(|| self.piles.clone(), |best| self.piles.after(best));
        let piles_left = self.piles.iter().filter(|&&size| size > 0).count();
        match self.piles.rule(self.rules, 0) {
            _ if piles_left == 1 && left.is_over(self.rules) => Kind::Groups,
            _ if self.piles.pile_rules().len() > 1 => Kind::Bundles,
            Rule::Half => Kind::Halves,
            Rule::Twice(most) => Kind::Fibonacci(most.min(self.piles[0])),
            Rule::List(_) if piles_left == 1 => Kind::Ladder,
            _ if piles_left == 1 => Kind::Groups,
            _ if !self.counts_whole_piles() => Kind::Bundles,
            _ if self.solver.is_twisted(&left) => Kind::Singles,
            _ if piles_left == 2 => Kind::Twins,
            _ => Kind::Bundles,
        }
    }

    /// Whether a move may take as much of any pile as it likes.
    fn counts_whole_piles(&self) -> bool {
        self.solver.values(self.piles).eq(self.piles.iter().copied())
    }

    /// The only pile left, and its size.
    fn lone_pile(&self) -> (u8, u32) {
        let pile = self.piles.only_pile_left().unwrap_or(0);
        (pile, self.piles[usize::from(pile)])
    }

    /// How the game ends for the player to move if they keep to the method, or cannot.
    fn fate(&self) -> String {
        let piece = self.rules.piece();
        match (self.rules.last, self.best) {
            (Last::Wins, Some(_)) => format!("the last {piece} is yours"),
            (Last::Wins, None) => format!("the last {piece} is theirs"),
            (Last::Loses, Some(_)) => format!("they are left with the last {piece}"),
            (Last::Loses, None) => format!("you are left with the last {piece}"),
        }
    }

    /// How a method for several piles ends: plainly, or with the twist.
    fn ending(&self) -> String {
        match self.rules.last {
            Last::Wins => format!("So {}.", self.fate()),
            Last::Loses if self.best.is_none() => String::new(),
            Last::Loses => format!(
                "Only the end is different: when your move would leave no pile {} 1, leave an odd number of 1s.",
                if self.counts_whole_piles() { "bigger than" } else { "that counts as more than" }
            ),
        }
    }
}

/// What to do from `piles`, and why.
pub fn advise(rules: &Ruleset, piles: &Position) -> Advice {
    advise_with(rules, piles, bundles::tell)
}

/// The same, for the piles that the course sets before it has taught bundles.
pub(crate) fn advise_without_bundles(rules: &Ruleset, piles: &Position) -> Advice {
    advise_with(rules, piles, small::tell)
}

fn advise_with(
    rules: &Ruleset,
    piles: &Position,
    tell_several: fn(&Subject<'_>) -> Telling,
) -> Advice {
    let solver = Solver::reaching(rules, piles, SIZES_FOR_A_PATTERN);
    let mut moves = solver.winning_moves(piles);
    // The words lead to a move that lowers what a pile counts as, and to the twist when that is due.
    moves.sort_by_cached_key(|&play| {
        let (pile, left) = (usize::from(play.pile), piles.after(play));
        let raises = solver.value(&left, pile, left[pile]) > solver.value(piles, pile, piles[pile]);
        // Under their own rules, piles are pictured by what they count as, which hides a win at once.
        let goes_on = !piles.pile_rules().is_empty() && !left.is_over(rules);
        (goes_on, !solver.is_twisted(&left), raises)
    });
    let subject = Subject { rules, solver: &solver, piles, best: moves.first().copied() };
    let Telling { nudge, picture, caption, why, after } = match subject.kind() {
        Kind::Groups => groups::tell(&subject),
        Kind::Ladder => ladder::tell(&subject),
        Kind::Singles => singles::tell(&subject),
        Kind::Twins => twins::tell(&subject),
        Kind::Bundles => tell_several(&subject),
        Kind::Halves => rows::tell_halves(&subject),
        Kind::Fibonacci(most) => rows::tell_fibonacci(&subject, most),
    };
    let taking = |play: &Move| rules.taking(piles, *play);
    let answer = match &moves[..] {
        [] if piles.is_over(rules) => {
            format!("You have lost: only the last {} is left.", rules.piece())
        }
        [] => "Take just 1, and hope for a slip: there is no winning move.".into(),
        [best, ..] if piles.len() == 1 => {
            format!("Take {} to leave {}.", best.count, piles[0] - best.count)
        }
        [best, ..] => format!("Take {}.", taking(best)),
    };
    let others: Vec<String> = moves.iter().skip(1).map(taking).collect();
    let why = match others.is_empty() {
        true => why.trim_end().into(),
        false => format!("{} Taking {} would win too.", why.trim_end(), series(&others, "or")),
    };
    Advice { moves, nudge, picture, caption, answer, why, after }
}

/// `piles` in bundles, even where a simpler picture would do.
pub fn in_bundles(rules: &Ruleset, piles: &Position) -> Picture {
    bundles::picture(
        &Subject { rules, solver: &Solver::new(rules, piles), piles, best: None },
        piles,
    )
}

/// What each of `piles` counts as, its bundles, and the sizes that spoil them for whoever left them.
pub fn bundles_of(rules: &Ruleset, piles: &Position) -> Reply {
    let solver = Solver::new(rules, piles);
    let counts_as: Vec<u32> = solver.values(piles).collect();
    let twist = u32::from(solver.is_twisted(piles));
    Reply::Bundles {
        rows: counts_as.iter().copied().map(split).collect(),
        spoiling: split(counts_as.iter().fold(twist, |sum, value| sum ^ value)),
        counts_as,
    }
}

/// The advice in one piece, for a script and for a peer of version 1.
pub fn in_one_piece(advice: Advice) -> Solution {
    let (explanation, mut moves) = (advice.whole(true), advice.moves);
    moves.sort_unstable();
    Solution { winning: !moves.is_empty(), moves, explanation }
}

/// Why `best` wins from `piles`, as a phrase: "take 1 to leave 15, a multiple of 5".
pub(super) fn reason(rules: &Ruleset, solver: &Solver<'_>, piles: &Position, best: Move) -> String {
    let subject = Subject { rules, solver, piles, best: Some(best) };
    let left = piles.after(best);
    let size = left[usize::from(best.pile)];
    let gain = match subject.kind() {
        _ if left.is_over(rules) => "and win at once".into(),
        Kind::Groups => format!("to leave {size}, {}", groups::good_size(&subject)),
        Kind::Ladder => format!("to leave {size}, from which every move loses"),
        Kind::Halves => format!("to leave {size}, one of 1, 3, 7, 15 and so on"),
        Kind::Fibonacci(_) => {
            format!("to leave {size}, from which every move of up to {} loses", 2 * best.count)
        }
        Kind::Singles => "to leave an odd number of piles of 1".into(),
        Kind::Twins => "to make the two piles the same".into(),
        Kind::Bundles => format!("to leave {}, from which every move loses", rules.position(&left)),
    };
    format!("take {} {gain}", rules.taking(piles, best))
}

#[cfg(test)]
mod tests;
