use std::collections::HashMap;

use nim_protocol::{Attempt, Figure, First, Task, Wish};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::*;
use crate::presets::Start;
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
        let at = progress.practise(topic, None, true, &mut dice).unwrap();
        Self { topic, progress, dice, at }
    }

    fn of(stage: &str) -> Self {
        Self::new(Topic::stage(stage).unwrap(), 0)
    }

    /// At the first round that counts.
    fn after_lessons(stage: &str) -> Self {
        let mut learner = Self::of(stage);
        while !learner.at.counts {
            learner.make(learner.by_solver());
        }
        learner
    }

    fn with_hints_off(&mut self) -> Exercise {
        self.progress.practise(self.topic, None, false, &mut self.dice).unwrap()
    }

    fn make(&mut self, attempt: Attempt) -> &Exercise {
        self.at = self
            .progress
            .practise(self.topic, Some((self.at.step, attempt)), true, &mut self.dice)
            .unwrap();
        &self.at
    }

    fn take(&mut self, count: u32) -> &Exercise {
        self.make(Attempt::Move(Wish { pile: None, count }))
    }

    fn round(&self) -> &Round {
        self.progress.round.as_ref().unwrap()
    }

    fn by_solver(&self) -> Attempt {
        let Round { rules, piles, .. } = self.round();
        match self.at.task {
            Task::Move => Attempt::Move(Solver::new(rules, piles).winning_moves(piles)[0].into()),
            Task::FirstOrSecond => Attempt::GoFirst(is_won(rules, piles)),
            Task::MarkLosing => Attempt::Losing(
                (1..=piles[0]).filter(|&n| !is_won(rules, &Position::of([n]))).collect(),
            ),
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
    assert_eq!([2, 3].map(|version| course(&[], version).len()), [12, 15]);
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
        "You left 5 stones, and the computer takes 1. Now you have 4 stones, and from there you cannot win."
    );
    assert_eq!(learner.make(Attempt::Next).piles, [6]);
    let left = learner.take(2).piles[0];
    let won = learner.take(left);
    assert_eq!((won.task, won.streak, &won.passed), (Task::Solved, 0, &None));
    assert!(won.comment.contains("at the first try") && !won.comment.contains("help"));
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
    let marking = |marked: &[u32]| {
        Learner::after_lessons("3").make(Attempt::Losing(marked.into())).comment.clone()
    };
    assert_eq!(
        marking(&[4, 12]),
        "You missed 8, which loses. If you take 1, the computer takes 3. If you take 3, it takes 1. Whatever you take, you are left with 4, which loses too."
    );
    assert_eq!(
        marking(&[4, 6]),
        "6 does not lose: you can take 2, and leave the computer 4, which is a losing number. 2 other numbers are wrong too."
    );
    assert!(marking(&[]).contains("Whatever you take, it gets the last one."));
}

#[test]
fn a_repeated_or_illegal_attempt_changes_nothing() {
    let mut learner = Learner::of("six");
    let mut attempt = |step, count| {
        let attempt = Attempt::Move(Wish { pile: None, count });
        learner.progress.practise(learner.topic, Some((step, attempt)), true, &mut learner.dice)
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
            assert!(info.game != GameKind::Fibonacci || piles.finishing_moves(&rules).is_empty());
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
    let missed = learner.make(Attempt::Move(Wish { pile: Some(0), count: 1 }));
    assert_eq!(missed.picture.as_ref().unwrap().piles, [1, 4, 7]);
    assert_eq!(
        missed.comment,
        "You left piles of 1, 4 and 7, where a 2 has no partner. So the computer can win, by taking 2 from pile C."
    );
}

#[test]
fn a_miss_in_a_medley_says_what_the_piles_count_as() {
    let missed =
        Learner::of("medley").make(Attempt::Move(Wish { pile: Some(0), count: 1 })).clone();
    assert!(
        missed.comment.starts_with("You left piles of 5 and 5. They count as 1 and 5,"),
        "{missed:?}"
    );
}

#[test]
fn the_nudge_is_to_end_the_game_when_one_move_can() {
    assert!(Learner::of("six").take(2).nudge.contains("ends the game right now"));
}

#[test]
fn two_stages_teach_before_they_test_and_put_a_missed_lesson_again() {
    for (stage, lessons, first_test) in [("3", 2, &[15][..]), ("8", 3, &[3, 4, 5])] {
        let mut learner = Learner::of(stage);
        for _ in 0..lessons {
            let lesson = learner.at.clone();
            assert!(!lesson.counts && lesson.comment.starts_with("Practice. "), "{lesson:?}");
            let wrong = match lesson.task {
                Task::Move => Attempt::Move(Wish { pile: Some(1), count: 2 }),
                _ => Attempt::Losing(vec![1]),
            };
            assert_eq!(learner.make(wrong).task, Task::Missed);
            assert_eq!(learner.make(Attempt::Next).comment, lesson.comment);
            assert_eq!(learner.make(learner.by_solver()).streak, 0);
            learner.make(Attempt::Next);
        }
        assert_eq!((learner.at.counts, &learner.at.piles[..]), (true, first_test));
    }
}

#[test]
fn no_hint_speaks_of_bundles_before_their_stage_and_each_reason_fits_its_move() {
    let early = STAGES.iter().take_while(|stage| stage.name != "bundles");
    for (stage, seed) in early.flat_map(|stage| (0..20).map(move |seed| (stage, seed))) {
        let mut learner = Learner::new(Topic::Stage(stage), seed);
        for _ in 0..40 {
            if !matches!(learner.at.task, Task::Solved | Task::Missed) {
                let advice = learner.make(Attempt::Hint).advice.clone().unwrap();
                assert!(!format!("{advice:?}").to_lowercase().contains("bundle"), "{advice:?}");
                if let (Figure::Twins { .. }, Some(&best)) =
                    (&advice.picture.figure, advice.moves.first())
                {
                    let mut left = learner.round().piles.after(best).to_vec();
                    left.retain(|&size| size > 0);
                    left.sort_unstable();
                    let is_twins = matches!(left[..], [a, b] if a == b);
                    assert!(
                        if advice.why.contains("1, 2 and 3") {
                            left == [1, 2, 3]
                        } else {
                            is_twins
                        },
                        "{advice:?}"
                    );
                }
            }
            learner.make(learner.by_solver());
        }
    }
}

#[test]
fn the_example_of_splitting_is_a_pile_on_the_board() {
    let mut learner = Learner::of("in-your-head");
    for _ in 0..20 {
        let example = match learner.at.start.iter().max().unwrap() {
            7 => "the pile of 7 is 4 + 2 + 1.",
            6 => "the pile of 6 is 4 + 2.",
            _ => "the pile of 5 is 4 + 1.",
        };
        assert!(learner.at.goal.contains(example), "{:?}", learner.at);
        learner.make(learner.by_solver());
    }
}

#[test]
fn a_game_that_rewards_a_stage_can_be_won_from_any_start_that_it_draws() {
    for game in STAGES.iter().filter_map(|stage| stage.ready_for) {
        let rules = Ruleset::for_game(&Setup { game: Some(game), ..Setup::default() }).unwrap();
        let preset = rules.preset;
        let can_be_won = match preset.start {
            Start::Drawn => preset.fixed_start().is_some_and(|piles| {
                is_won(&rules, &Position::of(piles)) == (preset.first == First::Me)
            }),
            Start::Winnable | Start::Asked(_) => preset.first == First::Me,
        };
        assert!(can_be_won, "{game}");
    }
}

#[test]
fn with_hints_off_a_puzzle_tells_nothing_even_if_it_was_stored_with_them_on() {
    let mut learner = Learner::new(Topic::Puzzles(GameKind::Balls), 1);
    assert!(learner.make(Attempt::Hint).advice.is_some());
    let asked = learner.with_hints_off();
    assert_eq!((asked.advice, &asked.nudge[..]), (None, ""));

    let size = asked.piles[0];
    let count = if size % 5 == 1 { 2 } else { 1 };
    assert_eq!(learner.take(count).played.len(), 2);
    let missed = learner.with_hints_off();
    assert_eq!((missed.task, missed.advice, missed.picture), (Task::Missed, None, None));
    assert_eq!(missed.played, [(true, Move { pile: 0, count })]);
    assert_eq!(missed.piles, [size - count]);
    assert!(!(missed.comment + &missed.nudge).contains(|c: char| c.is_ascii_digit()));
}

#[test]
fn with_hints_off_a_stage_still_teaches() {
    let mut learner = Learner::of("bundles");
    assert_eq!(learner.with_hints_off(), Exercise { nudge: String::new(), ..learner.at.clone() });
    learner.make(Attempt::Move(Wish { pile: Some(0), count: 1 }));
    assert_eq!(learner.with_hints_off(), Exercise { nudge: String::new(), ..learner.at.clone() });
}
