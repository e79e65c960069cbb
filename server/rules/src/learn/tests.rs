use std::collections::HashMap;

use nim_protocol::{Attempt, Task};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::*;
use crate::{dice_for, games};

struct Learner {
    topic: Topic,
    progress: Progress,
    dice: Dice,
    at: Exercise,
}

impl Learner {
    fn new(topic: Topic, seed: u64) -> Self {
        let (mut progress, mut dice) = (Progress::default(), dice_for(seed, 0, 0));
        let at = progress.practise(topic, None, &mut dice).unwrap();
        Self { topic, progress, dice, at }
    }

    fn of(stage: &str) -> Self {
        Self::new(Topic::stage(stage).unwrap(), 0)
    }

    fn make(&mut self, attempt: Attempt) -> &Exercise {
        self.at = self
            .progress
            .practise(self.topic, Some((self.at.step, attempt)), &mut self.dice)
            .unwrap();
        &self.at
    }

    fn take(&mut self, count: u32) -> &Exercise {
        self.make(Attempt::Move(nim_protocol::Wish { pile: None, count }))
    }

    fn round(&self) -> &Round {
        self.progress.round.as_ref().unwrap()
    }

    fn by_solver(&self) -> Attempt {
        let Round { rules, piles, .. } = self.round();
        match self.at.task {
            Task::Move => Attempt::Move(Solver::new(rules, piles).winning_moves(piles)[0].into()),
            Task::FirstOrSecond => Attempt::GoFirst(is_won(rules, piles)),
            Task::MarkLosing => {
                Attempt::Losing((1..=piles[0]).filter(|&n| !is_won(rules, &[n])).collect())
            }
            _ => Attempt::Next,
        }
    }

    fn by_luck(&mut self) -> Attempt {
        let Round { rules, piles, .. } = self.round().clone();
        match self.at.task {
            Task::Move => Attempt::Move(piles.moves(&rules).choose(&mut self.dice).unwrap().into()),
            Task::FirstOrSecond => Attempt::GoFirst(self.dice.random()),
            Task::MarkLosing => {
                Attempt::Losing((1..=piles[0]).filter(|_| self.dice.random_ratio(1, 4)).collect())
            }
            _ => Attempt::Next,
        }
    }

    /// Whether the stage is passed within so many answers.
    fn passes(mut self, answers: u32, mut answer: impl FnMut(&mut Self) -> Attempt) -> bool {
        let mut given = 0;
        while given < answers && !self.progress.done {
            let attempt = answer(&mut self);
            given += u32::from(attempt != Attempt::Next);
            self.make(attempt);
        }
        self.progress.done
    }
}

#[test]
fn the_solver_passes_every_stage_in_a_few_answers() {
    assert!((10..=12).contains(&STAGES.len()));
    for (stage, seed) in STAGES.iter().flat_map(|stage| (0..20).map(move |seed| (stage, seed))) {
        assert!(
            Learner::new(Topic::Stage(stage), seed).passes(25, |learner| learner.by_solver()),
            "{}",
            stage.name
        );
    }
}

#[test]
fn fewer_than_one_guesser_in_twenty_passes_a_stage_in_a_hundred_answers() {
    for stage in STAGES {
        let passes =
            |&seed: &u64| Learner::new(Topic::Stage(stage), seed).passes(100, Learner::by_luck);
        let lucky = (0..200).filter(passes).count();
        println!("{}: {lucky} of 200", stage.name);
        assert!(lucky < 10, "{}: {lucky}", stage.name);
    }
}

#[test]
fn knowing_one_start_by_heart_passes_no_stage_even_with_hints_for_the_rest() {
    for stage in STAGES {
        let answer = |learner: &mut Learner| match learner.round() {
            Round { number: 1.., counts: true, phase: Phase::Asking(_), .. } => Attempt::Hint,
            _ => learner.by_solver(),
        };
        assert!(!Learner::new(Topic::Stage(stage), 0).passes(200, answer), "{}", stage.name);
    }
}

#[test]
fn a_stage_about_who_starts_cannot_be_passed_with_one_answer_to_that() {
    for stage in STAGES.iter().filter(|stage| stage.form == Form::ChooseThenPlay) {
        let mut kinds: HashMap<bool, u32> = HashMap::new();
        for (rules, piles) in (0..stage.starts.len()).map(|number| stage.start(number)) {
            *kinds.entry(is_won(&rules, &piles)).or_default() += 1;
        }
        assert!(kinds.values().all(|&count| count < stage.needed), "{}", stage.name);
    }
}

#[test]
fn a_wrong_move_is_punished_and_can_be_tried_again_but_no_longer_counts() {
    let mut learner = Learner::of("six");
    assert_eq!(learner.at.piles, [6]);
    let missed = learner.take(1);
    assert_eq!((missed.task, &missed.piles[..]), (Task::Missed, &[4][..]));
    assert_eq!(
        missed.comment,
        "You left 5 stones, and the computer takes 1. Now you have 4 stones, and every move loses."
    );
    assert_eq!(learner.make(Attempt::Next).piles, [6]);
    let left = learner.take(2).piles[0];
    let won = learner.take(left);
    assert_eq!((won.task, won.streak, &won.passed), (Task::Solved, 0, &None));
    assert_ne!(learner.make(Attempt::Next).piles, [6]);
}

#[test]
fn a_wrong_choice_and_a_wrong_mark_are_each_shown_their_reply() {
    let mut learner = Learner::of("first-or-second");
    learner.make(Attempt::GoFirst(true));
    let said = &learner.take(1).comment;
    assert!(
        said.contains("takes 3. Now you have 4 stones") && said.ends_with("go second."),
        "{said}"
    );
    assert_eq!(learner.make(Attempt::Next).task, Task::FirstOrSecond);
    let marking =
        |marked: &[u32]| Learner::of("3").make(Attempt::Losing(marked.into())).comment.clone();
    assert_eq!(
        marking(&[4, 12]),
        "You missed 8, which loses: your opponent answers 1 with 3, 2 with 2 and 3 with 1."
    );
    assert_eq!(marking(&[4, 6]), "6 does not lose: take 2, and your opponent has 4, which does.");
}

#[test]
fn a_repeated_or_illegal_attempt_changes_nothing() {
    let mut learner = Learner::of("six");
    let mut attempt = |step, count| {
        let attempt = Attempt::Move(nim_protocol::Wish { pile: None, count });
        learner.progress.practise(learner.topic, Some((step, attempt)), &mut learner.dice)
    };
    assert!(matches!(attempt(0, 4), Err(Unfit::Illegal(..))));
    let first = attempt(0, 2);
    assert_eq!(attempt(0, 2), first);
}

#[test]
fn every_puzzle_has_a_winning_and_a_losing_move_and_they_grow_with_the_streak() {
    for info in games() {
        let mut learner = Learner::new(Topic::Puzzles(info.game), 1);
        let mut sizes = Vec::new();
        for solved in 1..=100 {
            let Round { rules, piles, .. } = learner.round().clone();
            let (winning, losing): (Vec<Move>, Vec<Move>) = piles
                .moves(&rules)
                .partition(|play| Solver::new(&rules, &piles).winning_moves(&piles).contains(play));
            assert!(!losing.is_empty(), "{piles:?}");
            sizes.push(piles.iter().sum::<u32>());
            let answer = *winning.iter().choose(&mut learner.dice).unwrap();
            assert_eq!(learner.make(Attempt::Move(answer.into())).streak, solved);
            learner.make(Attempt::Next);
        }
        let totals: Vec<u32> = sizes.chunks(10).take(8).map(|ten| ten.iter().sum()).collect();
        assert!(totals.is_sorted() && sizes[0] <= 8, "{sizes:?}");

        while learner.at.task != Task::Missed {
            let guess = learner.by_luck();
            learner.make(guess);
        }
        assert!(
            learner
                .at
                .advice
                .as_ref()
                .is_some_and(|advice| advice.picture.piles == learner.at.start)
        );
        assert!(learner.at.streak == 0 && learner.at.best >= 100);
    }
}

#[test]
fn a_miss_among_bundles_shows_the_bundles_that_were_left() {
    let mut learner = Learner::of("in-your-head");
    assert_eq!(learner.at.picture, None);
    let missed = learner.make(Attempt::Move(nim_protocol::Wish { pile: Some(0), count: 1 }));
    assert_eq!(missed.picture.as_ref().unwrap().piles, [1, 4, 7]);
}

#[test]
fn the_nudge_is_to_end_the_game_when_one_move_can() {
    assert!(Learner::of("six").take(2).nudge.contains("ends the game right now"));
}
