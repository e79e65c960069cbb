//! Works out where a program shows its moves, whatever its wording.
//!
//! The referee knows its own moves, and usually the start. Over several games, some amount in some
//! kind of line keeps fitting as "the computer took this" or "this is left". Each such guess is
//! tried, and is believed only if the games end when it says they should, or other amounts agree.

use std::collections::{BTreeMap, BTreeSet};

use super::{Meaning, Phase, Reading, Slot, Turn};
use crate::marking::game::Game;
use crate::marking::playable::Step;
use crate::marking::rules::{Rules, Start};

/// An amount must be seen this often to be a clue.
pub(super) const FEWEST_SIGHTINGS: usize = 4;
/// A bound on the work that a wordy program can cause.
const MOST_SLOTS: usize = 150;

impl Reading {
    /// The reading that best fits games which were played without one, if any can be believed.
    pub(in crate::marking) fn learn(games: &[Game], rules: &Rules) -> Option<Self> {
        let questions = questions_for_a_move(games);
        let usual: Vec<&Step> = games
            .iter()
            .flat_map(|game| {
                game.play()
                    .iter()
                    .skip(1)
                    .take_while(|step| step.question().is_some_and(|it| questions.contains(it)))
            })
            .collect();
        let mut seen: BTreeMap<Slot, usize> = BTreeMap::new();
        for slot in usual.iter().flat_map(|step| Slot::all_in(step, rules)) {
            *seen.entry(slot).or_default() += 1;
        }
        let mut slots: Vec<(Slot, usize)> =
            seen.into_iter().filter(|(_, count)| *count >= FEWEST_SIGHTINGS).collect();
        let rows = rows_of_a_drawing(&slots);
        slots.retain(
            |(slot, _)| !matches!(slot, Slot::InLine { shape, .. } if rows.contains(shape)),
        );
        slots.sort_by_key(|(slot, count)| (matches!(slot, Slot::Counted(_)), usize::MAX - count));
        slots.truncate(MOST_SLOTS);

        let blank = Self { clues: Vec::new(), keeps_start: true, questions, refusal: None };
        if rules.is_for_two() {
            return blank.for_two(games, &slots, rules);
        }

        let mut best: Option<(Merit, Self)> = None;
        let guesses = [(true, Meaning::After), (true, Meaning::Taken), (false, Meaning::After)];
        // A count tells what is left only if the start is known.
        for (keeps_start, meaning) in guesses.into_iter().filter(|it| it.0 || !rules.counts_up()) {
            for (slot, _) in slots.iter().filter(|(_, count)| 2 * count >= games.len()) {
                let clues = vec![(slot.clone(), meaning)];
                let mut guess = Self { clues, keeps_start, ..blank.clone() };
                if let Some(merit) = guess.complete(games, &slots, rules)
                    && best.as_ref().is_none_or(|(most, _)| merit > *most)
                {
                    best = Some((merit, guess));
                }
            }
        }
        best.map(|(_, reading)| reading.with_other_wordings(games, &slots, rules))
    }

    /// Adds what the computer takes in games that are worded otherwise, as when the other side starts.
    fn with_other_wordings(
        mut self,
        games: &[Game],
        slots: &[(Slot, usize)],
        rules: &Rules,
    ) -> Self {
        let is_whole = |reading: &Self, game: &Game| {
            let turns = reading.follow(game, rules);
            let is_read = |turn: &Turn| turn.after.is_some() || !turn.goes_on;
            let is_sound = |turn: &Turn| is_read(turn) && turn.adds_up && !turn.is_illegal(rules);
            turns.iter().all(is_sound) && ends_on_time(&turns, rules)
        };
        for (slot, _) in slots.iter().filter(|(slot, _)| !matches!(slot, Slot::Counted(_))) {
            let has_it =
                |game: &&Game| game.play().iter().any(|it| slot.read(it, Phase::Usual).is_some());
            let mut wider = self.clone();
            wider.clues.push((slot.clone(), Meaning::Taken));
            let mended = games.iter().filter(has_it).filter(|game| !is_whole(&self, game));
            if mended.count() >= FEWEST_SIGHTINGS
                && games.iter().filter(has_it).all(|it| is_whole(&wider, it))
            {
                self = wider;
            }
        }
        self
    }

    /// Adds the clues that agree with the first, and says how well they all fit, if well enough.
    fn complete(
        &mut self,
        games: &[Game],
        slots: &[(Slot, usize)],
        rules: &Rules,
    ) -> Option<Merit> {
        let first_clue = self.clues[0].clone();
        let moves = usual_moves(self, games, rules);
        let nearly_all_take = |most: &dyn Fn(i64) -> i64| {
            let fit = moves
                .iter()
                .filter(|(.., before, after)| (0..=most(*before)).contains(&(before - after)));
            10 * fit.count() >= 9 * moves.len()
        };
        if moves.len() < 2 * FEWEST_SIGHTINGS || !nearly_all_take(&|pile| pile + rules.most(pile)) {
            return None;
        }
        let is_plausible = nearly_all_take(&|pile| 2 * rules.most(pile) + 2);
        let mut is_seconded = false;
        for (slot, _) in slots.iter().filter(|(slot, _)| *slot != first_clue.0) {
            let sightings: Vec<_> = moves
                .iter()
                .filter_map(|&(game, step, before, after)| {
                    let value = slot.read(step, Phase::Usual)?;
                    Some((value, game.turned(rules, value), before, after))
                })
                .collect();
            let varies = sightings.iter().any(|it| it.0 != sightings[0].0);
            let fitting =
                [Meaning::After, Meaning::Before, Meaning::Taken].into_iter().find(|meaning| {
                    let fits =
                        |&&(value, pile, before, after): &&(i64, i64, i64, i64)| match meaning {
                            Meaning::Before => pile == before,
                            Meaning::Taken => value == before - after,
                            Meaning::After => pile == after,
                        };
                    // Not every one need fit, since a program may miscount in its last few moves.
                    sightings.len() >= FEWEST_SIGHTINGS
                        && 20 * sightings.iter().filter(fits).count() >= 19 * sightings.len()
                });
            // An amount that never changes is a clue only in a line of its own, such as "I take 1",
            // which some steps lack or which comes before the pile that is left.
            let comes_first = moves.first().is_some_and(|(_, step, ..)| {
                first_clue.1 == Meaning::After && slot.line_in(step) < first_clue.0.line_in(step)
            });
            let is_own_line = matches!(slot, Slot::InLine { of: 1, .. })
                && (sightings.len() < moves.len() || comes_first);
            if let Some(meaning) =
                fitting.filter(|meaning| varies || (*meaning == Meaning::Taken && is_own_line))
            {
                is_seconded |= varies && meaning != first_clue.1;
                // A place that is only counted means something else in a step that is worded otherwise.
                let is_named =
                    |it: &(Slot, Meaning)| it.1 == meaning && !matches!(it.0, Slot::Counted(_));
                if !matches!(slot, Slot::Counted(_)) || !self.clues.iter().any(is_named) {
                    self.clues.push((slot.clone(), meaning));
                }
            }
        }

        let followed: Vec<Vec<Turn>> = games.iter().map(|game| self.follow(game, rules)).collect();
        // A wrong start shows only at first, since the next pile that is shown sets it right.
        let fits_start = |turns: &&Vec<Turn>| {
            let is_near = |(pile, taken): (i64, i64)| (0..=rules.most(pile) + 1).contains(&taken);
            turns
                .iter()
                .take(2)
                .all(|turn| turn.adds_up && turn.computer_move(rules).is_none_or(is_near))
        };
        if self.keeps_start && 4 * followed.iter().filter(fits_start).count() < 3 * games.len() {
            return None;
        }
        let first_moves: Vec<_> =
            followed.iter().filter_map(|turns| turns.get(1)?.computer_move(rules)).collect();
        // The pile that the player leaves, mistaken for the computer's, makes it seem to sit out its first turn.
        let never_moves = self.keeps_start
            && first_clue.1 == Meaning::After
            && moves.iter().all(|(.., before, after)| before == after);
        if self.keeps_start && !never_moves && first_moves.iter().all(|(_, taken)| *taken == 0) {
            return None;
        }
        let ending_rightly = followed.iter().filter(|turns| ends_on_time(turns, rules)).count();
        let ends_on_time = 8 * ending_rightly >= 7 * games.len();
        let follows_any_start =
            self.keeps_start && first_clue.1 == Meaning::After && rules.start == Start::Asked;
        let moves = usual_moves(self, games, rules);
        let legal = moves
            .iter()
            .filter(|(.., before, after)| rules.allows(*before, before - after))
            .count();
        let is_in_digits = |(slot, meaning): &(Slot, Meaning)| {
            let mut amounts =
                moves.iter().filter_map(|(_, step, ..)| slot.amount(step, Phase::Usual));
            *meaning != Meaning::Taken && amounts.next().is_some_and(|it| it.piece.is_none())
        };
        let adds_up = is_seconded && self.clues.iter().any(is_in_digits);
        // Any fixed number in a prompt would pass for a computer that always takes the same.
        let takes = BTreeSet::from_iter(moves.iter().map(|(.., before, after)| before - after));
        let in_prompt = |(_, step, ..): &(_, &Step, _, _)| {
            first_clue.0.line_in(step).is_some_and(|line| line + 1 == step.lines.len())
        };
        let is_fixed = first_clue.1 == Meaning::Taken && takes.len() == 1 && !is_seconded;
        if is_fixed && (ending_rightly < games.len() || moves.iter().any(in_prompt)) {
            return None;
        }
        let is_likely = is_plausible && 2 * legal >= moves.len();
        let is_believed = is_likely && (ends_on_time || is_seconded || follows_any_start);
        (never_moves || adds_up || is_believed).then_some(Merit {
            adds_up,
            is_exact: self.keeps_start
                && ending_rightly == games.len()
                && !followed.iter().flatten().any(|turn| turn.is_illegal(rules)),
            ends_on_time,
            is_seconded,
            keeps_start: self.keeps_start,
            legal,
        })
    }
}

/// How well a reading fits, with what matters most first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// The pile is written as a number, and another amount agrees with it.
    adds_up: bool,
    /// Every game goes by the rules from its known start to its end, which a pile that is drawn wrongly does not.
    is_exact: bool,
    ends_on_time: bool,
    is_seconded: bool,
    keeps_start: bool,
    legal: usize,
}

/// The shapes of lines that come in many different numbers, so that no one of them is the pile.
fn rows_of_a_drawing(slots: &[(Slot, usize)]) -> BTreeSet<String> {
    let mut numbers: BTreeMap<&String, BTreeSet<usize>> = BTreeMap::new();
    for (slot, _) in slots {
        if let Slot::InLine { shape, of, .. } = slot {
            numbers.entry(shape).or_default().insert(*of);
        }
    }
    let is_a_drawing = |shape: &str| !shape.contains('#');
    let rows = numbers.into_iter().filter(|(shape, seen)| seen.len() > 1 && is_a_drawing(shape));
    rows.filter(|(_, seen)| seen.last() > Some(&2)).map(|(shape, _)| shape.clone()).collect()
}

/// The shapes of the first question for a move, and of those that often follow a first move.
fn questions_for_a_move(games: &[Game]) -> BTreeSet<String> {
    let asked =
        |index: usize| games.iter().filter_map(move |game| game.play().get(index)?.question());
    let is_common =
        |question: &&str| 3 * asked(1).filter(|other| other == question).count() >= games.len();
    asked(0).chain(asked(1).filter(is_common)).map(String::from).collect()
}

/// Each step in the thick of a game whose move is known, with the pile before and after it.
fn usual_moves<'a>(
    reading: &Reading,
    games: &'a [Game],
    rules: &Rules,
) -> Vec<(&'a Game, &'a Step, i64, i64)> {
    let turns = games.iter().flat_map(|game| {
        reading
            .follow(game, rules)
            .into_iter()
            .take_while(|turn| turn.goes_on)
            .skip(1)
            .map(move |turn| (game, turn))
    });
    let known = |(game, turn): (&'a Game, Turn<'a>)| {
        Some((game, turn.step, turn.before.filter(|&pile| pile > rules.goal())?, turn.after?))
    };
    turns.filter_map(known).collect()
}

/// Whether the program stops asking for moves just when the pile, as read, has run out.
pub(super) fn ends_on_time(turns: &[Turn], rules: &Rules) -> bool {
    turns.iter().find(|turn| !turn.goes_on).is_some_and(|last| match (last.before, last.after) {
        (Some(before), _) if before <= rules.goal() => before >= rules.floor(),
        (_, Some(after)) => after <= rules.goal(),
        (Some(before), None) => before - rules.goal() <= rules.most(before),
        (None, None) => false,
    })
}
