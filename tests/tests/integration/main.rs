//! The real server and the real client, talking over TCP: a module for each feature.

mod alone;
mod announcing;
mod bots;
mod cheating;
mod classes;
mod crashes;
mod downloads;
mod dropped_links;
mod flags;
mod grading;
mod keys;
mod lan;
mod layers;
mod league;
mod learning;
mod limits;
mod marking;
mod prompt;
mod ratings;
mod records;
mod release;
mod sandbox;
mod store;
mod teaching;
mod terminal;
mod tournaments;
mod two_people;
mod web;
mod wire;

/// A bot that always takes one from the first pile that has any.
const TAKES_ONE: &str = r#"--bot 'python3 -c "import sys,json;[print(chr(65+[n>0 for n in json.loads(l)[\"piles\"]].index(True)),1) for l in sys.stdin]"'"#;

/// The moves of a transcript, without who made them.
fn removals(transcript: &str) -> Vec<&str> {
    transcript.lines().filter_map(|line| Some(line.split_once(" removes ")?.1)).collect()
}
