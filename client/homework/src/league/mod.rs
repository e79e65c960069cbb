//! `league`: every program plays every other, on this computer.

mod entrant;
mod games;
mod standings;

use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use nim_server::Referee;
use serde_json::json;

use self::entrant::Entrant;
use self::games::Games;
use super::marks::{cannot_write, spreadsheet};
use crate::cli::Invocation;
use crate::console;
use crate::failure::Failure;
use crate::programs::{self, Program};

/// How many programs are loaded, or pairs play, at once.
const AT_ONCE: usize = 16;
/// Each keeps a process and its pipes for the whole league.
const MOST_PROGRAMS: usize = 150;

/// Plays the league and reports it. A forfeit is a result, and no failure.
pub(crate) async fn league(invocation: &Invocation) -> Result<(), Failure> {
    let referee = Referee::new(&invocation.setup).map_err(Failure::Usage)?;
    let seed = invocation.seed.map_or_else(|| rand::random::<u32>().into(), |seed| seed.0);
    let games = Games::new(referee, seed);
    let mut entrants = enter(invocation, &games).await?;
    let csv = invocation.csv.as_deref();
    if let Some(path) = csv {
        spreadsheet::prepare(path).map_err(|error| Failure::Usage(cannot_write(path, &error)))?;
    }
    console::notice(&games.rules.summary);
    console::notice(&format!(
        "{} programs, and {} games for each pair, with --seed {seed}.",
        entrants.len(),
        2 * games.starts.len()
    ));

    let wins = games.play(&mut entrants).await;
    join_all(entrants.iter_mut().map(Entrant::dismiss)).await;
    let rows = standings::rank(&entrants, &wins);
    // The standings are shown even if they could not be saved, and saved even if nobody reads them.
    let saved = csv.map_or(Ok(()), |path| {
        let written = standings::to_csv(&rows).and_then(|bytes| std::fs::write(path, bytes));
        written.map_err(|error| Failure::Unfinished(cannot_write(path, &error)))
    });
    saved.and(super::print(
        invocation,
        || json!({"standings": standings::to_json(&rows), "seed": seed, "starts": games.starts}),
        || standings::to_lines(&rows),
    ))
}

/// The programs that play, without helpers, tests and students who have no Python.
async fn enter<'a>(invocation: &'a Invocation, games: &Games) -> Result<Vec<Entrant<'a>>, Failure> {
    let mut field = Vec::new();
    for program in &invocation.programs {
        match program {
            Program::Homework(_) if games.starts.iter().any(|piles| piles.len() > 1) => {
                return Err(Failure::usage(
                    "Homework can only play a game with one pile; choose such a game, or use --bot.",
                ));
            }
            Program::Homework(homework) if !homework.has_python() => {
                console::notice(&format!("{} has no Python, and is left out.", program.label()));
            }
            _ => field.push(program),
        }
    }
    if field.len() > MOST_PROGRAMS {
        return Err(Failure::Usage(format!(
            "A league takes up to {MOST_PROGRAMS} programs, and these are {}; split them up.",
            field.len()
        )));
    }
    let loading = stream::iter(field).map(|program| Entrant::new(program, invocation.sandboxed));
    let mut entrants: Vec<_> = loading.buffered(AT_ONCE).try_collect().await?;
    let files: Vec<_> = entrants.iter().map(Entrant::file).collect();
    let mut asides = programs::asides(&files).into_iter();
    entrants.retain(|_| asides.next() == Some(false));
    match entrants.len() {
        count @ ..2 => Err(Failure::Usage(format!(
            "A league needs two programs or more, and has {count}; add a --homework or a --bot."
        ))),
        _ => Ok(entrants),
    }
}
