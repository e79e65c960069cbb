//! Works out where a program shows its moves, whatever its wording.
//!
//! The referee knows its own moves, and usually the start. Over several games, some amount in some
//! kind of line keeps fitting as "the computer took this" or "this is left". Each such guess is
//! tried, and is believed only if the games end when it says they should, or other amounts agree.

use std::collections::{BTreeMap, BTreeSet};

use super::game::Game;
use super::lines::Line;
use super::program::{End, Step};
use super::sheet::{Mover, Rules, Start};

/// An amount must be seen this often to be a clue.
const FEWEST_SIGHTINGS: usize = 4;
/// A bound on the work that a wordy program can cause.
const MOST_SLOTS: usize = 150;

/// Where an amount stands in a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// Amount `index` in the `nth` line of this shape, in a step that has `of` such lines.
    InLine { shape: String, index: usize, nth: usize, of: usize },
    /// For wording that varies: counted over the whole step, forwards from 0 or backwards from -1.
    Counted(isize),
}

/// What an amount means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// The pile that the computer faces.
    Before,
    Taken,
    /// The pile that it leaves.
    After,
}

/// Which part of a game a step is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// It lacks the start of a usual step.
    Opening,
    Usual,
    /// It may lack the end of one.
    Unusual,
}

/// The computer's part of one step, as far as it could be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn<'a> {
    pub(super) step: &'a Step,
    /// The pile before the player's move, and that move. The opening has neither.
    pub(super) pile: Option<i64>,
    pub(super) typed: Option<i64>,
    pub(super) before: Option<i64>,
    pub(super) after: Option<i64>,
    /// Whether `after` was shown, rather than worked out.
    pub(super) is_shown: bool,
    /// Whether all that was shown adds up.
    pub(super) adds_up: bool,
    /// Whether it ends by asking for a move in the usual words.
    pub(super) goes_on: bool,
    /// Whether the player's move, though allowed, was asked for again.
    pub(super) refused: bool,
}

impl Turn<'_> {
    /// The pile that the computer faced and what it took, if it had a move to make and that is known.
    pub(super) fn computer_move(&self, rules: &Rules) -> Option<(i64, i64)> {
        let (before, after) = self.before.zip(self.after)?;
        let had_no_turn = self.typed.is_none() && before == after;
        (before > rules.goal() && !had_no_turn && !self.refused).then_some((before, before - after))
    }

    /// Whether the computer is known to have broken the rules.
    pub(super) fn is_illegal(&self, rules: &Rules) -> bool {
        self.computer_move(rules).is_some_and(|(pile, taken)| !rules.moves(pile).contains(&taken))
    }
}

/// How to read one program.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// The first has the last word.
    clues: Vec<(Slot, Role)>,
    /// Whether the game starts from [`Game::expected_start`].
    pub(super) keeps_start: bool,
    /// The shapes of its questions for a move.
    questions: BTreeSet<String>,
    /// The shapes of the step in which it refuses a move, if those are not the usual ones.
    pub(super) refusal: Option<Vec<String>>,
}

impl Slot {
    fn all_in(step: &Step) -> Vec<(Self, i64)> {
        let mut slots = Vec::new();
        for (at, line) in step.lines.iter().enumerate().filter(|(_, line)| !line.amounts.is_empty())
        {
            let alike =
                |lines: &[Line]| lines.iter().filter(|other| other.shape == line.shape).count();
            let (nth, of) = (alike(&step.lines[..at]), alike(&step.lines));
            let slot = |index| Self::InLine { shape: line.shape.clone(), index, nth, of };
            slots.extend(
                line.amounts.iter().enumerate().map(|(index, amount)| (slot(index), amount.value)),
            );
        }
        let values: Vec<i64> = slots.iter().map(|(_, value)| *value).collect();
        for (place, &value) in (0..).zip(&values) {
            slots.extend(
                [place, place - values.len() as isize].map(|place| (Self::Counted(place), value)),
            );
        }
        slots
    }

    fn read(&self, step: &Step, part: Part) -> Option<i64> {
        let amount = match self {
            Self::Counted(_) if part != Part::Usual => None,
            &Self::Counted(place) => {
                let mut amounts = step.lines.iter().flat_map(|line| &line.amounts);
                if place < 0 {
                    amounts.nth_back(place.unsigned_abs() - 1)
                } else {
                    amounts.nth(place.unsigned_abs())
                }
            }
            &Self::InLine { ref shape, index, nth, of } => {
                let mut alike = step.lines.iter().filter(|line| line.shape == *shape);
                let count = alike.clone().count();
                let line = match part {
                    Part::Opening => alike.nth_back(of - nth - 1),
                    Part::Usual => alike.nth(nth).filter(|_| count == of),
                    Part::Unusual => alike.nth(nth).filter(|_| count <= of),
                };
                line?.amounts.get(index)
            }
        };
        amount.map(|amount| amount.value)
    }
}

impl Reading {
    /// Whether `step` ends by asking for a move in the usual words.
    pub(super) fn asks_for_move(&self, step: &Step) -> bool {
        step.question().is_some_and(|question| self.questions.contains(question))
    }

    /// Whether the program says what the computer takes, beside or instead of what is left.
    pub(super) fn shows_taken(&self) -> bool {
        self.clues.iter().any(|(_, role)| *role == Role::Taken)
    }

    /// Whether it ever shows the pile.
    pub(super) fn shows_pile(&self) -> bool {
        self.clues.iter().any(|(_, role)| *role != Role::Taken)
    }

    /// Whether a step that should leave `pile` as it is shows a move by the computer.
    pub(super) fn shows_a_move(&self, step: &Step, pile: i64) -> bool {
        match self.shown(Role::After, step, Part::Unusual) {
            Some(after) if after <= pile => after < pile,
            _ => self.shown(Role::Taken, step, Part::Unusual).is_some(),
        }
    }

    /// Each step of play, until one after which the game cannot go on.
    pub(super) fn follow<'a>(&self, game: &'a Game, rules: &Rules) -> Vec<Turn<'a>> {
        let mut pile = game.expected_start().filter(|_| self.keeps_start);
        let mut turns: Vec<Turn> = Vec::new();
        for step in game.play() {
            let typed = step
                .typed
                .as_ref()
                .and_then(|text| text.parse().ok())
                .filter(|_| !turns.is_empty());
            let turn = self.read(step, pile, typed, rules);
            // A turn on which it said nothing shows in the pile that the next one starts from.
            if let Some(silent) = turns.last_mut().filter(|turn| turn.after.is_none()) {
                silent.after = turn.pile;
            }
            turns.push(turn);
            pile = turn.after;
            if step.end != End::Asks
                || [turn.before, turn.after].iter().flatten().any(|&left| left <= rules.floor())
            {
                break;
            }
        }
        turns
    }

    fn read<'a>(
        &self,
        step: &'a Step,
        pile: Option<i64>,
        typed: Option<i64>,
        rules: &Rules,
    ) -> Turn<'a> {
        let goes_on = self.asks_for_move(step);
        let known = pile.map(|pile| pile - typed.unwrap_or(0));
        let part = match typed {
            None => Part::Opening,
            Some(_) if goes_on && known.is_none_or(|left| left > rules.goal()) => Part::Usual,
            Some(_) => Part::Unusual,
        };
        let [faced, taken, left] =
            [Role::Before, Role::Taken, Role::After].map(|role| self.shown(role, step, part));
        // A last step may show the pile once more, which is no move.
        let left = left.filter(|&left| part != Part::Unusual || Some(left) != known);
        let before = known.or(faced).or(left.zip(taken).map(|(left, taken)| left + taken));
        let worked_out = before.zip(taken).map(|(before, taken)| before - taken);
        let mut after =
            if self.clues[0].1 == Role::After { left.or(worked_out) } else { worked_out.or(left) };
        let is_refusal = self.refusal.as_ref().is_some_and(|refusal| *refusal == step.shapes());
        let refused = typed.is_some()
            && step.end == End::Asks
            && (is_refusal || (pile.is_some() && left == pile));
        if refused {
            after = pile;
        } else if typed.is_none() && (rules.first != Some(Mover::Computer) || self.shows_taken()) {
            after = after.or(before);
        }
        let agree = |a: Option<i64>, b: Option<i64>| a.zip(b).is_none_or(|(a, b)| a == b);
        Turn {
            pile: pile
                .or(before.zip(typed).map(|(before, typed)| before + typed))
                .filter(|_| typed.is_some()),
            before: before.or(after.filter(|_| typed.is_none() && self.shows_taken())),
            is_shown: left.is_some(),
            adds_up: agree(before, faced) && agree(left, worked_out),
            step,
            typed,
            after,
            goes_on,
            refused,
        }
    }

    fn shown(&self, role: Role, step: &Step, part: Part) -> Option<i64> {
        self.clues.iter().filter(|clue| clue.1 == role).find_map(|(slot, _)| slot.read(step, part))
    }

    /// The reading that best fits games which were played without one, if any can be believed.
    pub(super) fn learn(games: &[Game], rules: &Rules) -> Option<Self> {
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
        for (slot, _) in usual.iter().flat_map(|step| Slot::all_in(step)) {
            *seen.entry(slot).or_default() += 1;
        }
        let mut slots: Vec<(Slot, usize)> =
            seen.into_iter().filter(|(_, count)| *count >= FEWEST_SIGHTINGS).collect();
        slots.sort_by_key(|(slot, count)| (matches!(slot, Slot::Counted(_)), usize::MAX - count));
        slots.truncate(MOST_SLOTS);

        let mut best: Option<(Merit, Self)> = None;
        for (keeps_start, role) in [(true, Role::After), (true, Role::Taken), (false, Role::After)]
        {
            for (slot, _) in slots.iter().filter(|(_, count)| 2 * count >= games.len()) {
                let clues = vec![(slot.clone(), role)];
                let mut guess =
                    Self { clues, keeps_start, questions: questions.clone(), refusal: None };
                if let Some(merit) = guess.complete(games, &slots, rules)
                    && best.as_ref().is_none_or(|(most, _)| merit > *most)
                {
                    best = Some((merit, guess));
                }
            }
        }
        best.map(|(_, reading)| reading)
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
        let plausible = moves
            .iter()
            .filter(|(_, before, after)| (0..=2 * rules.most() + 2).contains(&(before - after)))
            .count();
        if moves.len() < 2 * FEWEST_SIGHTINGS || 10 * plausible < 9 * moves.len() {
            return None;
        }
        let mut is_seconded = false;
        for (slot, _) in slots.iter().filter(|(slot, _)| *slot != first_clue.0) {
            let sightings: Vec<_> = moves
                .iter()
                .filter_map(|&(step, before, after)| {
                    Some((slot.read(step, Part::Usual)?, before, after))
                })
                .collect();
            let varies = sightings.iter().any(|it| it.0 != sightings[0].0);
            let fitting = [Role::After, Role::Before, Role::Taken].into_iter().find(|role| {
                let fits = |&&(value, before, after): &&(i64, i64, i64)| match role {
                    Role::Before => value == before,
                    Role::Taken => value == before - after,
                    Role::After => value == after,
                };
                // Not every one need fit, since a program may miscount in its last few moves.
                sightings.len() >= FEWEST_SIGHTINGS
                    && 20 * sightings.iter().filter(fits).count() >= 19 * sightings.len()
            });
            // An amount that never changes is a clue only in a line of its own, such as "I take 1".
            let is_own_line =
                matches!(slot, Slot::InLine { of: 1, .. }) && sightings.len() < moves.len();
            if let Some(role) =
                fitting.filter(|role| varies || (*role == Role::Taken && is_own_line))
            {
                is_seconded |= varies && role != first_clue.1;
                self.clues.push((slot.clone(), role));
            }
        }

        let followed: Vec<Vec<Turn>> = games.iter().map(|game| self.follow(game, rules)).collect();
        // A wrong start shows only at first, since the next pile that is shown sets it right.
        let fits_start = |turns: &&Vec<Turn>| {
            let is_near = |(_, taken): (i64, i64)| (0..=rules.most() + 1).contains(&taken);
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
            && first_clue.1 == Role::After
            && moves.iter().all(|(_, before, after)| before == after);
        if self.keeps_start && !never_moves && first_moves.iter().all(|(_, taken)| *taken == 0) {
            return None;
        }
        let ending_rightly = followed.iter().filter(|turns| ends_on_time(turns, rules)).count();
        let ends_on_time = 8 * ending_rightly >= 7 * games.len();
        let follows_any_start =
            self.keeps_start && first_clue.1 == Role::After && rules.start == Start::Asked;
        let moves = usual_moves(self, games, rules);
        let legal = moves
            .iter()
            .filter(|(_, before, after)| rules.take.contains(&(before - after)))
            .count();
        let is_believed = ends_on_time || is_seconded || follows_any_start;
        (never_moves || (is_believed && 2 * legal >= moves.len())).then_some(Merit {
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
    ends_on_time: bool,
    is_seconded: bool,
    keeps_start: bool,
    legal: usize,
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
) -> Vec<(&'a Step, i64, i64)> {
    let turns = games.iter().flat_map(|game| {
        reading.follow(game, rules).into_iter().take_while(|turn| turn.goes_on).skip(1)
    });
    let known = |turn: Turn<'a>| {
        Some((turn.step, turn.before.filter(|&pile| pile > rules.goal())?, turn.after?))
    };
    turns.filter_map(known).collect()
}

/// Whether the program stops asking for moves just when the pile, as read, has run out.
fn ends_on_time(turns: &[Turn], rules: &Rules) -> bool {
    turns.iter().find(|turn| !turn.goes_on).is_some_and(|last| match (last.before, last.after) {
        (Some(before), _) if before <= rules.goal() => before >= rules.floor(),
        (_, Some(after)) => after <= rules.goal(),
        (Some(before), None) => before - rules.goal() <= rules.most(),
        (None, None) => false,
    })
}
