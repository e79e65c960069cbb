//! `league`: every program plays every other, on this computer.

mod entrant;
mod games;
mod standings;

use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use nim_protocol::{Seed, Setup};
use nim_server::Referee;
use serde_json::json;

use self::entrant::Entrant;
use self::games::Games;
use crate::context::Context;
use crate::error::Error;
use crate::programs::{self, Kind, Program};
use crate::report::Report;

/// How many programs are loaded, or pairs play, at once.
const AT_ONCE: usize = 16;
/// Each keeps a process and its pipes for the whole league.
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
        seed: Option<Seed>,
        context: &'a Context,
    ) -> Result<Self, Error> {
        let referee = Referee::new(setup).map_err(Error::Usage)?;
        let seed = seed.map_or_else(|| rand::random::<u32>().into(), |seed| seed.0);
        let games = Games::new(referee, seed);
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
        join_all(entrants.iter_mut().map(Entrant::dismiss)).await;
        let rows = standings::rank(&entrants, &wins);
        Report {
            lines: standings::to_lines(&rows, context.console),
            json: json!({"standings": standings::to_json(&rows), "seed": seed, "starts": games.starts}),
            rows: standings::to_cells(&rows),
            ..Report::default()
        }
    }
}

/// The programs that play, without helpers, tests and students who have no Python.
async fn enter<'a>(
    programs: &'a [Program],
    games: &Games,
    context: &'a Context,
) -> Result<Vec<Entrant<'a>>, Error> {
    let mut field = Vec::new();
    for program in programs {
        match &program.0 {
            Kind::Homework(_) if games.starts.iter().any(|piles| piles.len() > 1) => {
                return Err(Error::Usage(
                    "Homework can only play a game with one pile; choose such a game, or use --bot.".into(),
                ));
            }
            Kind::Homework(homework) if !homework.has_python() => {
                context.notice(&format!("{} has no Python, and is left out.", program.label()));
            }
            _ => field.push(program),
        }
    }
    if field.len() > MOST_PROGRAMS {
        return Err(Error::Usage(format!(
            "A league takes up to {MOST_PROGRAMS} programs, and these are {}; split them up.",
            field.len()
        )));
    }
    let loading = stream::iter(field).map(|program| Entrant::new(program, context));
    let mut entrants: Vec<_> = loading.buffered(AT_ONCE).try_collect().await?;
    let files: Vec<_> = entrants.iter().map(Entrant::file).collect();
    let mut asides = programs::asides(&files).into_iter();
    entrants.retain(|_| asides.next() == Some(false));
    match entrants.len() {
        count @ ..2 => Err(Error::Usage(format!(
            "A league needs two programs or more, and has {count}; add a --homework or a --bot."
        ))),
        _ => Ok(entrants),
    }
}
