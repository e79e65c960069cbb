//! Finds the way into a program's game, learns to read it, and plays it many times.

use std::collections::{BTreeSet, VecDeque};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::game::{Entrance, Game, first_start, start_for};
use super::harness::Harness;
use super::opponent::{Opponent, Style};
use super::playable::{End, Playable, Step, Target};
use super::reading::{Reading, Turn};
use super::sheet::{Rules, Start};

/// Games that are played to learn the wording, and then games that are played with it.
const BLIND_GAMES: u32 = 24;
const GAMES: u32 = 72;
const FEWEST_GAMES: usize = 12;
/// How many of those list the functions that were called, which is slow.
pub(super) const WATCHED_GAMES: u32 = 6;
/// The processor time that a series of games may take.
const SERIES_SECONDS: f64 = 3.0;
/// The most questions before the first move, other than for the start.
const MOST_OTHER_QUESTIONS: usize = 3;
/// What is tried on such a question. A name comes first, since anything will do for one.
const ANSWERS: [&str; 6] = ["Sam", "y", "yes", "1", "Y", "Yes"];

/// What a program had used when a series of games began.
struct Budget {
    cpu_seconds: f64,
    overruns: u32,
}

impl Budget {
    fn new(program: &Harness<impl Playable>) -> Self {
        Self { cpu_seconds: program.cpu_seconds, overruns: program.overruns }
    }

    /// Whether to play no more. A program that is only slow gets longer, until a few games are in.
    fn is_spent(&self, program: &Harness<impl Playable>, games: usize) -> bool {
        let allowed = if games < FEWEST_GAMES { 4.0 * SERIES_SECONDS } else { SERIES_SECONDS };
        program.cpu_seconds - self.cpu_seconds > allowed || program.overruns - self.overruns >= 2
    }
}

/// Many games against one program.
pub(super) struct Match {
    pub(super) entrance: Entrance,
    /// `None` if nothing fits. The games were then played blind.
    pub(super) reading: Option<Reading>,
    pub(super) games: Vec<Game>,
    /// Whether the first games list the functions that were called.
    pub(super) is_watched: bool,
}

impl Match {
    /// Plays `target`, which is known to ask something.
    pub(super) async fn play(
        program: &mut Harness<impl Playable>,
        target: &Target,
        rules: &Rules,
    ) -> Self {
        let asks_start = rules.start == Start::Asked;
        let (mut plainest, limit) = (None, program.cpu_seconds + 3.0 * SERIES_SECONDS);
        let mut ways = VecDeque::new();
        for others in 0..=MOST_OTHER_QUESTIONS {
            let starts: Vec<_> = (0..=others).rev().map(|at| asks_start.then_some(at)).collect();
            ways.extend(
                starts
                    .into_iter()
                    .take(if asks_start { others + 1 } else { 1 })
                    .map(|at| (target.clone(), others, at)),
            );
        }
        let (mut pauses_tried, mut doubtful) = (BTreeSet::new(), None);
        while let Some((target, others, start_at)) =
            ways.pop_front().filter(|_| program.cpu_seconds < limit)
        {
            let Some(entrance) = find_entrance(program, &target, rules, others, start_at).await
            else {
                continue;
            };
            let games = play_blind(program, &entrance, rules).await;
            let skips_a_move = |reading: &Reading| {
                let mut others = entrance
                    .answers
                    .iter()
                    .zip(&games[0].steps)
                    .filter(|(answer, _)| answer.is_some());
                others.any(|(_, step)| reading.asks_for_move(step) && !step.lines.is_empty())
            };
            let pauses = alternating_questions(&games)
                .into_iter()
                .flatten()
                .filter(|_| target.pause.is_none());
            let pauses: Vec<String> =
                pauses.filter(|pause| pauses_tried.insert(pause.clone())).collect();
            for pause in &pauses {
                ways.push_front((
                    Target { pause: Some(pause.clone()), ..target.clone() },
                    others,
                    start_at,
                ));
            }
            match Reading::learn(&games, rules)
                .filter(|reading| pauses.is_empty() && !skips_a_move(reading))
            {
                Some(reading)
                    if opens_soundly(&reading, &games, rules)
                        || (doubtful.is_none() && opens_as_usual(&games)) =>
                {
                    return Self::play_with(program, entrance, reading, rules).await;
                }
                // What seemed to be the first move may have answered "Who starts?".
                Some(reading) => doubtful = doubtful.or(Some((entrance, reading))),
                None => {
                    plainest = plainest.or(Some(Self {
                        entrance,
                        reading: None,
                        games,
                        is_watched: false,
                    }))
                }
            }
        }
        // If time ran out, the right way in may be one that was never tried.
        if let Some((entrance, reading)) = doubtful.filter(|_| program.cpu_seconds < limit) {
            return Self::play_with(program, entrance, reading, rules).await;
        }
        let entrance = Entrance { target: target.clone(), ..Entrance::default() };
        plainest.unwrap_or(Self { entrance, reading: None, games: Vec::new(), is_watched: false })
    }

    /// Each game with its turns, or none if the program cannot be read.
    pub(super) fn followed(&self, rules: &Rules) -> Vec<(&Game, Vec<Turn<'_>>)> {
        let Some(reading) = &self.reading else { return Vec::new() };
        self.games.iter().map(|game| (game, reading.follow(game, rules))).collect()
    }

    async fn play_with(
        program: &mut Harness<impl Playable>,
        entrance: Entrance,
        mut reading: Reading,
        rules: &Rules,
    ) -> Self {
        let mut game = Game::open(program, &entrance, first_start(rules), 0, false).await;
        game.answer(program, &(rules.most() + 1).to_string()).await;
        let refusal = game.last();
        let is_plain_refusal =
            !refusal.lines.is_empty() && !reading.shows_a_move(refusal, i64::MIN);
        let usual = reading
            .follow(&game, rules)
            .last()
            .is_some_and(|turn| turn.after.is_some() && !turn.refused);
        if refusal.end == End::Asks
            && is_plain_refusal
            && !usual
            && !(refusal.lines.len() == 1 && reading.asks_for_move(refusal))
        {
            reading.refusal = Some(refusal.shapes().into_iter().map(String::from).collect());
        }

        let (mut games, mut budget) = (Vec::new(), Budget::new(program));
        let (mut opponent, mut is_watched) = (Opponent::new(), true);
        for number in 0..GAMES {
            let (seed, watch) = (BLIND_GAMES + number, is_watched && number < WATCHED_GAMES);
            let mut game = Game::open(
                program,
                &entrance,
                start_for(rules, entrance.largest, number),
                seed,
                watch,
            )
            .await;
            let style = Style::of_game(number, rules);
            while let Some(count) = opponent.next_move(&reading.follow(&game, rules), rules, style)
            {
                game.answer(program, &count.to_string()).await;
            }
            // Watching slows a computer that searches. A true endless loop shows again unwatched.
            if watch && game.last().end == End::Spins {
                (is_watched, budget) = (false, Budget::new(program));
                continue;
            }
            games.push(game);
            if budget.is_spent(program, games.len()) {
                break;
            }
        }
        Self { entrance, reading: Some(reading), games, is_watched }
    }
}

/// Plays without understanding: varied moves while they must be allowed, and then one at a time.
async fn play_blind(
    program: &mut Harness<impl Playable>,
    entrance: &Entrance,
    rules: &Rules,
) -> Vec<Game> {
    let (mut games, budget) = (Vec::new(), Budget::new(program));
    for seed in 0..BLIND_GAMES {
        let start = start_for(rules, entrance.largest, seed);
        let mut game = Game::open(program, entrance, start, seed, false).await;
        let mut dice = ChaCha8Rng::seed_from_u64(seed.into());
        let mut surely_left = start.unwrap_or(rules.smallest);
        let longest = start.or(rules.largest).unwrap_or(rules.smallest) as usize / 2 + 4;
        while game.last().end == End::Asks && game.play().len() < longest {
            surely_left -= rules.most();
            let count = rules.moves(surely_left).choose(&mut dice).copied().unwrap_or(1);
            surely_left -= count;
            game.answer(program, &count.to_string()).await;
        }
        games.push(game);
        if budget.is_spent(program, games.len()) {
            break;
        }
    }
    games
}

/// Whether nearly every game starts from the expected pile, with two turns that keep the rules.
fn opens_soundly(reading: &Reading, games: &[Game], rules: &Rules) -> bool {
    let is_sound = |game: &&Game| {
        let turns = reading.follow(game, rules);
        turns.iter().take(2).all(|turn| !turn.refused && !turn.is_illegal(rules))
    };
    reading.keeps_start && 8 * games.iter().filter(is_sound).count() >= 7 * games.len()
}

/// Whether the question that was taken for the first move is ever asked again.
fn opens_as_usual(games: &[Game]) -> bool {
    games.iter().any(|game| {
        let mut questions = game.play().iter().map_while(Step::question);
        questions.next().is_some_and(|first| questions.skip(1).any(|later| later == first))
    })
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

/// Answers `others` questions in any way that gets past them, with the start typed at `start_at`.
async fn find_entrance(
    program: &mut Harness<impl Playable>,
    target: &Target,
    rules: &Rules,
    others: usize,
    start_at: Option<usize>,
) -> Option<Entrance> {
    let mut entrance = Entrance { target: target.clone(), ..Entrance::default() };
    for index in 0..others + usize::from(start_at.is_some()) {
        let tries = if start_at == Some(index) {
            vec![None]
        } else {
            ANSWERS
                .map(String::from)
                .into_iter()
                .chain([(rules.smallest + 3).to_string()])
                .map(Some)
                .collect()
        };
        let mut got_past = false;
        for (tried, answer) in tries.into_iter().enumerate() {
            entrance.answers.push(answer.clone());
            let game = Game::open(program, &entrance, first_start(rules), 0, false).await;
            let (asked, next) = (game.steps.get(index)?, game.steps.get(index + 1)?);
            got_past =
                next.end == End::Asks && (answer.is_none() || next.question() != asked.question());
            if got_past {
                let offers = asked
                    .lines
                    .last()
                    .is_some_and(|line| line.text.contains('/') || line.shape.contains('#'));
                entrance.has_choice |= answer.is_some() && (offers || tried > 0);
                break;
            }
            entrance.answers.pop();
        }
        if !got_past {
            return None;
        }
    }
    entrance.largest = largest_accepted(program, &entrance, rules).await;
    Some(entrance)
}

/// A sheet does not forbid a limit on the start, so games must keep within it.
async fn largest_accepted(
    program: &mut Harness<impl Playable>,
    entrance: &Entrance,
    rules: &Rules,
) -> Option<i64> {
    let least = first_start(rules).filter(|_| rules.start == Start::Asked)?;
    let most = (0..GAMES).filter_map(|number| start_for(rules, None, number)).max()?;
    // No further than the start, since a computer that searches may take long over a large one.
    let answers = entrance.answers.split_inclusive(Option::is_none).next()?.to_vec();
    let entrance = &Entrance { answers, ..entrance.clone() };
    let accepted = Game::open(program, entrance, Some(least), 0, false).await;
    for start in (least + 1..=most).rev() {
        let game = Game::open(program, entrance, Some(start), 0, false).await;
        // A crash is no refusal, and is for the games to find.
        if game.last().end != End::Asks || game.last().question() == accepted.last().question() {
            return Some(start);
        }
    }
    Some(least)
}
