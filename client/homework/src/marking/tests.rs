//! The referee and the checks, on a game of balls that is scripted here and needs no process.

use futures_util::FutureExt;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::mark::mark_program;
use super::playable::{Call, Comment, End, Function, Outline, Playable, Step, Target};
use super::{Mark, Outcome, Sheet};
use crate::submission::{Script, Submission};

/// A program that meets the `balls` sheet, unless one of its habits is changed.
#[derive(Clone)]
struct Balls {
    smallest_start: i64,
    most_taken: i64,
    /// The computer's move, given the pile and a number from 1 to 4 that is drawn by lot.
    choose: fn(i64, i64) -> i64,
    /// What it prints, given what the computer took and what is left.
    show: fn(i64, i64) -> String,
    /// What it prints when the player has won, and when the computer has.
    endings: [&'static str; 2],
    pauses: bool,
    /// A pile at which it spins instead of moving.
    spins_at: i64,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    AsksStart,
    AsksMove(i64),
    Paused(i64),
}

const GOOD: Balls = Balls {
    smallest_start: 15,
    most_taken: 4,
    choose: |pile, lot| if pile % 5 == 0 { lot } else { pile % 5 },
    show: |taken, left| format!("I take {taken}.\nThere are {left} balls.\n"),
    endings: ["You win!", "Better luck next time."],
    pauses: false,
    spins_at: 0,
    state: State::AsksStart,
};

impl Balls {
    fn ask(&mut self, state: State, output: &str) -> Step {
        self.state = state;
        let question = match state {
            State::AsksStart => "How many balls?",
            State::AsksMove(_) => "How many do you take?",
            State::Paused(_) => "Press Enter for my move",
        };
        Step::new(format!("{output}{question}"), End::Asks)
    }

    fn computer_moves(&mut self, pile: i64, seed: u32) -> Step {
        let taken = (self.choose)(pile, ChaCha8Rng::seed_from_u64(seed.into()).random_range(1..=4));
        let shown = (self.show)(taken, pile - taken);
        let step = match pile - taken {
            _ if pile == self.spins_at => return Step::new(String::new(), End::Spins),
            ..=0 => Step::new(shown + self.endings[1], End::Exits),
            left => self.ask(State::AsksMove(left), &shown),
        };
        let (given, returned) = (vec![Some(pile)], Some(vec![taken]));
        Step { calls: vec![Call { name: "choose".into(), given, returned, asked: false }], ..step }
    }
}

impl Playable for Balls {
    async fn start(&mut self, _: &Target, _: u32, _: bool) -> Step {
        self.ask(State::AsksStart, "")
    }

    async fn answer(&mut self, text: &str, seed: u32) -> Step {
        match (self.state, text.parse::<i64>()) {
            (State::Paused(pile), _) => self.computer_moves(pile, seed),
            (State::AsksStart, Ok(start)) if start >= self.smallest_start => {
                self.ask(State::AsksMove(start), "")
            }
            (State::AsksMove(pile), Ok(taken))
                if (1..=self.most_taken.min(pile)).contains(&taken) =>
            {
                match pile - taken {
                    0 => Step::new(self.endings[0].into(), End::Exits),
                    left if self.pauses => self.ask(State::Paused(left), ""),
                    left => self.computer_moves(left, seed),
                }
            }
            (state, _) => self.ask(state, "That will not do.\n"),
        }
    }

    async fn outline(&mut self, _: &str) -> Outline {
        let main = Function {
            name: "main".into(),
            docstring: None,
            lines: (2, 9),
            takes: 0,
            needs: 0,
            is_empty: false,
            gives: true,
        };
        let header = Comment { line: 1, text: "# Nim".into() };
        Outline { comments: vec![header], functions: vec![main], ..Outline::default() }
    }

    fn forget(&mut self) {}
}

fn marks(sheet: &str, program: Balls) -> Vec<Mark> {
    let script = Script::new("", String::new(), "nim.py".into());
    let submission =
        Submission { scripts: [("nim.py".into(), script)].into(), ..Submission::default() };
    mark_program(&Sheet::parse(sheet).unwrap(), &submission, program).now_or_never().unwrap()
}

/// Each check of `balls` that fails, or is unsure and has a `?`.
fn shortfalls(program: Balls) -> String {
    let short = |mark: Mark| match mark.verdict.outcome {
        Outcome::Pass => None,
        Outcome::Fail => Some(mark.check.to_string()),
        Outcome::Unsure => Some(format!("{}?", mark.check)),
    };
    let marks = marks(include_str!("sheets/balls.toml"), program);
    marks.into_iter().filter_map(short).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_good_game_passes_however_it_shows_its_moves() {
    assert_eq!(shortfalls(GOOD), "");
    assert_eq!(shortfalls(Balls { show: |_, left| "o ".repeat(left as usize) + "\n", ..GOOD }), "");
    assert_eq!(shortfalls(Balls { pauses: true, ..GOOD }), "");
}

#[test]
fn one_slip_costs_one_check() {
    assert_eq!(shortfalls(Balls { smallest_start: 14, ..GOOD }), "start");
    assert_eq!(shortfalls(Balls { most_taken: 5, ..GOOD }), "moves");
    let takes_five = |pile, lot| if pile % 5 == 0 { lot + 1 } else { pile % 5 };
    assert_eq!(shortfalls(Balls { choose: takes_five, ..GOOD }), "legal");
    assert_eq!(shortfalls(Balls { choose: |pile, lot| lot.min(pile), ..GOOD }), "strategy");
    assert_eq!(shortfalls(Balls { endings: ["The end."; 2], ..GOOD }), "ending");
}

#[test]
fn moves_that_are_never_shown_fail_nothing() {
    let mute = Balls { show: |_, _| String::new(), ..GOOD };
    assert_eq!(shortfalls(mute), "start? legal? strategy? ending? functions?");
}

#[test]
fn a_mark_has_its_own_checks_name_points_and_game() {
    let sheet = "rules = { start = 'asked', smallest = 15, take = '1-4', last = 'wins' }
        checks = { legal = { points = 7 }, runs = { points = 2 } }";
    let [runs, legal] = &marks(sheet, Balls { spins_at: 3, ..GOOD })[..] else { panic!("not two") };
    assert_eq!((&*runs.check, runs.points(), runs.out_of), ("runs", 2.into(), 2));
    assert_eq!((&*legal.check, legal.points(), legal.out_of), ("legal", 0.into(), 7));
    assert_eq!(legal.verdict.why, "On the computer's turn, with 3 left, it ran on without end.");
    assert_eq!(legal.verdict.transcript[0].printed, "How many balls?");
}
