//! Finds the way into a program's game, learns to read it, and plays it many times.

use std::collections::{BTreeSet, VecDeque};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::entrance::{Answer, Entrance, NAMES};
use super::game::{FIRST_SHORT_GAME, Game, first_start, start_for};
use super::harness::Harness;
use super::opponent::{Opponent, Style};
use super::playable::{End, Playable, Step, Target};
use super::reading::{Reading, Turn};
use super::rules::{LARGEST_START, Rules};

/// Games that are played to learn the wording, and then games that are played with it.
const BLIND_GAMES: u32 = 24;
pub(super) const GAMES: u32 = 72;
const FEWEST_GAMES: usize = 12;
/// How many of those list the functions that were called, which is slow.
pub(super) const WATCHED_GAMES: u32 = 6;
/// The time that a series of games may take.
const SERIES_SECONDS: f64 = 3.0;
/// A bound on the work of learning from a wordy program, or from long games.
const MOST_BLIND_LINES: usize = 20_000;
const NO_MOVE: &str = "No game is known to have reached a move.";

/// What a program had used when a series of games began.
struct Budget {
    seconds: f64,
    overruns: u32,
}

impl Budget {
    fn new(program: &Harness<impl Playable>) -> Self {
        Self { seconds: program.seconds, overruns: program.overruns }
    }

    /// Whether to play no more. A program that is only slow gets longer, until a few games are in.
    fn is_spent(&self, program: &Harness<impl Playable>, games: usize) -> bool {
        let allowed = if games < FEWEST_GAMES { 2.0 * SERIES_SECONDS } else { SERIES_SECONDS };
        program.seconds - self.seconds > allowed || program.overruns - self.overruns >= 2
    }
}

/// Many games against one program, all by the same way in.
#[derive(Default)]
pub(super) struct Match {
    pub(super) entrance: Entrance,
    /// `None` if nothing fits. The games were then played blind.
    pub(super) reading: Option<Reading>,
    pub(super) games: Vec<Game>,
    /// Whether the first games list the functions that were called.
    pub(super) is_watched: bool,
    /// Why no verdict can rest on these games.
    pub(super) doubt: Option<String>,
}

impl Match {
    /// Plays `target`, typing the lines of `way` before the first move.
    pub(super) async fn play(
        program: &mut Harness<impl Playable>,
        target: &Target,
        rules: &Rules,
        way: &[String],
    ) -> Self {
        let limit = program.seconds + 3.0 * SERIES_SECONDS;
        let mut tries: VecDeque<_> = with_questions(way).map(|it| (target.clone(), it)).collect();
        let (mut plainest, mut unusual, mut doubtful) = (None, None, None);
        let mut pauses_tried = BTreeSet::new();
        while let Some((target, lines)) = tries.pop_front().filter(|_| program.seconds < limit) {
            let Some(entrance) = Entrance::find(program, &target, rules, &lines).await else {
                continue;
            };
            let games = play_blind(program, &entrance, rules).await;
            let mut reading = Reading::learn(&games, rules);
            reading.take_if(|reading| skips_a_move(reading, &entrance, &games));
            // Two people are asked by turns as a matter of course.
            if target.pause.is_none() && !(rules.is_for_two() && reading.is_some()) {
                let pauses = alternating_questions(&games).into_iter().flatten();
                for pause in pauses.filter(|pause| pauses_tried.insert(pause.clone())) {
                    tries.push_front((
                        Target { pause: Some(pause), ..target.clone() },
                        lines.clone(),
                    ));
                    reading = None;
                }
            }
            let Some(reading) = reading else {
                plainest = plainest.or(Some(Self { entrance, games, ..Self::default() }));
                continue;
            };
            // What seemed to be the first move may have answered "Who starts?".
            match (opens_soundly(&reading, &games, rules), opens_as_usual(&games)) {
                (is_sound, true) if is_sound || (unusual.is_none() && doubtful.is_none()) => {
                    // A guess may be no more than a first move that was asked for in other words.
                    if unusual.is_none() || entrance.guess(program, &games).await.is_none() {
                        return Self::play_with(program, entrance, reading, rules).await;
                    }
                }
                (true, _) => unusual = unusual.or(Some((entrance, reading))),
                (false, _) => doubtful = doubtful.or(Some((entrance, reading))),
            }
        }
        if let Some((entrance, reading)) = unusual {
            return Self::play_with(program, entrance, reading, rules).await;
        } else if let Some((entrance, reading)) = doubtful {
            let doubt = "What was typed as a first move may have answered another question.";
            let played = Self::play_with(program, entrance, reading, rules).await;
            return Self { doubt: Some(doubt.into()), ..played };
        }
        match plainest {
            Some(plain) if seem_played(&plain.games) => {
                Self { doubt: plain.entrance.guess(program, &plain.games).await, ..plain }
            }
            Some(plain) => Self { doubt: Some(NO_MOVE.into()), ..plain },
            None => {
                let answers = way.iter().cloned().map(Answer::Given).collect();
                let entrance = Entrance { target: target.clone(), answers, largest: None };
                let games =
                    vec![Game::open(program, &entrance, first_start(rules), 0, false).await];
                Self { entrance, games, doubt: Some(NO_MOVE.into()), ..Self::default() }
            }
        }
    }

    /// Each game with its turns, or none if the program cannot be read.
    pub(super) fn followed(&self, rules: &Rules) -> Vec<(&Game, Vec<Turn<'_>>)> {
        let Some(reading) = &self.reading else { return Vec::new() };
        self.games.iter().map(|game| (game, reading.follow(game, rules))).collect()
    }

    /// The steps of its first game.
    pub(super) fn example(&self) -> &[Step] {
        self.games.first().map_or(&[], |game| &game.steps)
    }

    async fn play_with(
        program: &mut Harness<impl Playable>,
        entrance: Entrance,
        mut reading: Reading,
        rules: &Rules,
    ) -> Self {
        let mut game = Game::open(program, &entrance, first_start(rules), 0, false).await;
        let largest = game.start.or(rules.largest).unwrap_or(LARGEST_START);
        game.answer(program, &(rules.most(largest) + 1).to_string()).await;
        reading.learn_refusal(&game, rules);

        let (mut games, mut budget) = (Vec::new(), Budget::new(program));
        let (mut opponent, mut is_watched) = (Opponent::new(), true);
        for number in 0..GAMES {
            let (seed, watch) = (BLIND_GAMES + number, is_watched && number < WATCHED_GAMES);
            let start = start_for(rules, entrance.largest, number);
            let mut game = Game::open(program, &entrance, start, seed, watch).await;
            // It may have a smallest start of its own, which is for `start` to judge.
            if number >= FIRST_SHORT_GAME
                && game.last().end == End::Asks
                && !reading.asks_for_move(game.last())
            {
                continue;
            }
            opponent.play(program, &mut game, &reading, rules, Style::of_game(number, rules)).await;
            match game.last().end {
                End::Abandoned => break,
                // Watching slows a computer that searches. A true endless loop shows again unwatched.
                End::Spins if watch => (is_watched, budget) = (false, Budget::new(program)),
                _ => games.push(game),
            }
            if budget.is_spent(program, games.len()) {
                break;
            }
        }
        let doubt = match games.is_empty() {
            true => Some("It is too slow to be played.".into()),
            false => entrance.guess(program, &games).await,
        };
        Self { entrance, reading: Some(reading), games, is_watched, doubt }
    }
}

/// `way` alone, and then with more and more unknown questions before and after it.
fn with_questions(way: &[String]) -> impl Iterator<Item = Vec<Option<&String>>> {
    (0..=NAMES.len()).flat_map(move |unknown| {
        let places = if way.is_empty() { 1 } else { unknown + 1 };
        (0..places).map(move |after| {
            [vec![None; unknown - after], way.iter().map(Some).collect(), vec![None; after]]
                .concat()
        })
    })
}

/// Plays without understanding: varied moves while they must be allowed, and then one at a time.
async fn play_blind(
    program: &mut Harness<impl Playable>,
    entrance: &Entrance,
    rules: &Rules,
) -> Vec<Game> {
    let (mut games, budget, mut lines) = (Vec::new(), Budget::new(program), 0);
    for seed in 0..BLIND_GAMES {
        let start = start_for(rules, entrance.largest, seed);
        let mut game = Game::open(program, entrance, start, seed, false).await;
        let mut dice = ChaCha8Rng::seed_from_u64(seed.into());
        let mut surely_left = start.unwrap_or(rules.smallest);
        let largest = start.or(rules.largest).unwrap_or(rules.smallest) as usize;
        let longest = if rules.is_for_two() { largest } else { largest / 2 } + 4;
        while game.last().end == End::Asks && game.play().len() < longest {
            surely_left -= if rules.is_for_two() { 0 } else { rules.most(surely_left) };
            let mut moves = rules.moves(surely_left);
            moves.retain(|count| surely_left - count >= rules.goal());
            let count = moves.choose(&mut dice).copied().unwrap_or(1);
            surely_left -= count;
            game.answer(program, &count.to_string()).await;
        }
        lines += game.steps.iter().map(|step| step.lines.len()).sum::<usize>();
        games.push(game);
        if lines > MOST_BLIND_LINES
            || program.is_out_of_time()
            || budget.is_spent(program, games.len())
        {
            break;
        }
    }
    games
}

/// Whether a line of the entrance was typed where a move was asked for.
fn skips_a_move(reading: &Reading, entrance: &Entrance, games: &[Game]) -> bool {
    let answered = entrance.answers.iter().zip(&games[0].steps);
    answered.filter(|(_, step)| reading.asks_for_move(step)).any(|(answer, step)| match answer {
        Answer::Tried(_) => !step.lines.is_empty(),
        // A bare prompt such as ">" may serve every question.
        Answer::Given(_) => {
            !answer.is_start() && step.question().is_some_and(|it| it.contains(char::is_alphabetic))
        }
    })
}

/// Whether nearly every game starts from the expected pile, with two turns that keep the rules.
fn opens_soundly(reading: &Reading, games: &[Game], rules: &Rules) -> bool {
    let is_sound = |game: &&Game| {
        let turns = reading.follow(game, rules);
        turns.iter().take(2).all(|turn| !turn.refused && !turn.is_illegal(rules))
    };
    let shows_first_move = |game: &&Game| {
        let turns = reading.follow(game, rules);
        let mut moves = turns.iter().skip(1).take(2);
        moves.all(|turn| turn.after.is_some() && turn.adds_up && !turn.is_illegal(rules))
    };
    let nearly_all =
        |test: &dyn Fn(&&Game) -> bool| 8 * games.iter().filter(test).count() >= 7 * games.len();
    reading.keeps_start
        && nearly_all(&is_sound)
        && (opens_as_usual(games) || nearly_all(&shows_first_move))
}

/// Whether the question that was taken for the first move is ever asked again.
fn opens_as_usual(games: &[Game]) -> bool {
    games.iter().any(|game| {
        let mut questions = game.play().iter().map_while(Step::question);
        questions.next().is_some_and(|first| questions.skip(1).any(|later| later == first))
    })
}

/// Whether games that cannot be read still go as games do: one question, again and again, and an end.
fn seem_played(games: &[Game]) -> bool {
    let ended = games.iter().filter(|game| game.last().end == End::Exits && game.play().len() > 2);
    opens_as_usual(games) && 2 * ended.count() > games.len()
}

/// The two questions that the program asks by turns, if it does. One may only wait for Enter.
fn alternating_questions(games: &[Game]) -> Option<[String; 2]> {
    let asked = |game: &'_ Game| -> Option<[String; 2]> {
        let questions: Option<Vec<&str>> =
            game.play().get(..4)?.iter().map(Step::question).collect();
        let [a, b, c, d] = questions?[..] else { return None };
        (a != b && (a, b) == (c, d)).then(|| [a.into(), b.into()])
    };
    let mut pairs = games.iter().filter_map(asked);
    pairs.next().filter(|_| 2 * (1 + pairs.count()) > games.len())
}
