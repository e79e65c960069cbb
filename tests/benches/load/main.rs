//! What a move costs on the real release server, beside a bare relay, and what marking costs. Linux only.

mod abandoned;
mod arena;
mod class;
mod crowd;
mod floor;
mod footprint;
mod games;
mod league;
mod marking;
mod measure;
mod million;
mod moves;
mod owner;
mod page;
mod peer;
mod report;
mod rest;
mod solving;

use clap::{Parser, ValueEnum};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Map, Value};

/// The parts of the benchmark, each a key of its JSON.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Long games, played as fast as they will go.
    Runs,
    /// The same at a steady, easy pace.
    Paced,
    /// Games of twelve moves, one after another.
    ShortGames,
    /// A million stored games, and the latency of play beside heavy requests.
    Million,
    /// The owner's commands on that store, and the slowest move beside them.
    Owner,
    /// Half a million abandoned games.
    Abandoned,
    /// Memory under silent and mangled connections.
    Crowd,
    /// An idle server, and the client's first prompt.
    Rest,
    /// A class of 30 and one of 300, marked from a download, and awkward programs.
    Marking,
    /// A league of 30 homework files, and one of 150.
    League,
    /// A tournament of 1,000 bots.
    Arena,
    /// The web page over a slow link: its bytes, and the time to a playable board.
    Page,
    /// 200 pupils who each move once a second, and how far behind their teacher's page is.
    Class,
    /// The solver, on the largest positions.
    Solving,
}

#[derive(Parser)]
struct Flags {
    /// Print one JSON document instead of tables
    #[arg(long)]
    json: bool,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// The sizes of the main runs
    #[arg(long, value_delimiter = ',', default_value = "100,1000,10000")]
    connections: Vec<usize>,
    /// How many times to repeat each run; the median is reported
    #[arg(long, default_value = "5")]
    repeats: std::num::NonZeroUsize,
    /// Be the relay
    #[arg(long, hide = true)]
    floor: bool,
    /// Passed by `cargo bench`, and not by `cargo test`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let flags = Flags::parse();
    let files = getrlimit(Resource::Nofile);
    // If this fails, so do some connections, and they are counted as errors.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    if flags.floor {
        return runtime.block_on(floor::relay());
    } else if !flags.bench {
        return;
    }

    let repeats = flags.repeats.get();
    let mut document = Map::new();
    for &part in Part::value_variants()
        .iter()
        .filter(|part| flags.only.is_empty() || flags.only.contains(part))
    {
        let rows: Vec<Value> = match part {
            Part::Runs => flags
                .connections
                .iter()
                .flat_map(|&size| runtime.block_on(moves::compare(size, games::FLAT_OUT, repeats)))
                .collect(),
            Part::Paced => runtime.block_on(moves::compare(1_000, games::PACED, repeats)),
            Part::ShortGames => runtime.block_on(moves::compare(1_000, games::SHORT, repeats)),
            Part::Million => runtime.block_on(million::measure(repeats)),
            Part::Owner => runtime.block_on(owner::measure()),
            Part::Abandoned => abandoned::measure(),
            Part::Crowd => crowd::measure(),
            Part::Rest => rest::measure(),
            Part::Marking => marking::measure(),
            Part::League => league::measure(),
            Part::Arena => runtime.block_on(arena::measure()),
            Part::Class => runtime.block_on(class::measure()),
            Part::Solving => solving::measure(),
            Part::Page => page::measure(repeats),
        };
        let name = part.to_possible_value().unwrap().get_name().replace('-', "_");
        if !flags.json {
            report::print(&name, &rows);
        }
        document.insert(name, rows.into());
    }
    if flags.json {
        println!("{}", Value::Object(document));
    }
}
