//! `league`: every program plays every other, on this computer.

mod entrant;
mod games;
mod kin;
mod standings;

use futures_util::{StreamExt, TryStreamExt, stream};
use nim_protocol::{PileRule, Seed, Setup};
use nim_rules::{Asked, Ruleset};
use serde_json::{Value, json};

use self::entrant::Entrant;
use self::games::Games;
use crate::context::Context;
use crate::error::Error;
use crate::programs::Program;
use crate::report::{Report, takes_json};

/// How many students' files are tried out at once.
const AT_ONCE: usize = 8;
/// The games grow with the square of this.
const MOST_PROGRAMS: usize = 150;

/// Programs that are ready to play one another.
pub struct League<'a> {
    games: Games,
    entrants: Vec<Entrant<'a>>,
    seed: u64,
    context: &'a Context,
}

impl<'a> League<'a> {
    /// Enters `programs` for the game of `setup`, with starts and chance from `seed` or a new one.
    pub async fn new(
        programs: &'a [Program],
        setup: &Setup,
        pile_rules: &[PileRule],
        seed: Option<Seed>,
        context: &'a Context,
    ) -> Result<Self, Error> {
        let rules =
            Ruleset::for_game(Asked(setup, pile_rules)).map_err(|why| Error::Usage(why.0))?;
        let seed = seed.map_or_else(|| rand::random::<u32>().into(), |seed| seed.0);
        let games = Games::new(rules, seed);
        Ok(Self { entrants: enter(programs, &games, context).await?, games, seed, context })
    }

    /// Plays every game. A forfeit is a result, and no shortfall.
    pub async fn play(self) -> Report {
        let Self { games, mut entrants, seed, context } = self;
        context.notice(&games.rules.summary);
        context.notice(&format!(
            "{} programs, and {} games for each pair, with --seed {seed}.",
            entrants.len(),
            2 * games.starts.len()
        ));
        let wins = games.play(&mut entrants).await;
        let rows = standings::rank(&entrants, &wins);
        let starts: Value = games.starts.iter().map(|piles| piles.to_vec()).collect();
        let mut json =
            json!({"standings": standings::to_json(&rows), "seed": seed, "starts": starts});
        let takes = games.starts.iter().map(|piles| takes_json(&games.ruleset, piles));
        if let Some(takes) = takes.collect::<Option<Value>>() {
            json["takes"] = takes;
        }
        Report {
            lines: standings::to_lines(&rows, context.console),
            json,
            rows: standings::to_cells(&rows),
            ..Report::default()
        }
    }
}

/// The programs that play: one of each student's files, and nobody who has no Python.
async fn enter<'a>(
    programs: &'a [Program],
    games: &Games,
    context: &'a Context,
) -> Result<Vec<Entrant<'a>>, Error> {
    let mut field: Vec<(&Program, Vec<&Program>)> = Vec::new();
    let owner = |program: &'a Program| Some(&program.homework()?.owner);
    for program in programs {
        program.require_fit_for(games.rules.game)?;
        match program.homework() {
            Some(_) if games.starts.iter().any(|piles| piles.len() > 1) => {
                return Err(Error::Usage(
                    "Homework can only play a game with one pile; choose such a game, or use --bot.".into(),
                ));
            }
            Some(homework) if !homework.has_python() => {
                context.notice(&format!("{} has no Python, and is left out.", program.label()));
            }
            _ => match field
                .iter_mut()
                .find(|it| owner(program).is_some() && owner(it.0) == owner(program))
            {
                Some((_, others)) => others.push(program),
                None => field.push((program, Vec::new())),
            },
        }
    }
    // With nobody else to meet, one student's files meet each other.
    if let [(_, others)] = &mut field[..] {
        let others = std::mem::take(others);
        field.extend(others.into_iter().map(|program| (program, Vec::new())));
    }
    match field.len() {
        count @ ..2 => Err(Error::Usage(format!(
            "A league needs two programs or more, and has {count}; add a --homework or a --bot."
        ))),
        2..=MOST_PROGRAMS => {
            let entered = Vec::from_iter(field.iter().map(|(program, _)| *program));
            kin::notices(&entered).iter().for_each(|notice| context.notice(notice));
            let start = |(program, others)| Entrant::new(program, others, games, context);
            stream::iter(field).map(start).buffered(AT_ONCE).try_collect().await
        }
        count => Err(Error::Usage(format!(
            "A league takes up to {MOST_PROGRAMS} programs, and these are {count}; split them up."
        ))),
    }
}
