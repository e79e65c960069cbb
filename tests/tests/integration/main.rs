//! The real server and the real client, talking over TCP: a module for each feature.

mod alone;
#[cfg(target_os = "linux")]
mod announcing;
mod bots;
#[cfg(target_os = "linux")]
mod browser;
mod cheating;
mod classes;
mod client;
mod crashes;
mod decisions;
mod downloads;
mod dropped_links;
mod flags;
mod gradebook;
#[cfg(target_os = "linux")]
mod gradescope;
mod grading;
mod habits;
mod health;
mod keys;
#[cfg(target_os = "linux")]
mod lan;
mod layers;
mod league;
mod learning;
mod leaving;
mod limits;
mod manual;
mod marking;
mod owner;
mod pile_rules;
mod prompt;
mod ratings;
mod records;
#[cfg(target_os = "linux")]
mod release;
#[cfg(target_os = "linux")]
mod sandbox;
mod shares;
mod sheets;
mod store;
mod teaching;
#[cfg(unix)]
mod terminal;
mod together;
mod tournaments;
mod trying_again;
mod two_people;
mod web;
#[cfg(target_os = "linux")]
mod wine;
mod wire;
#[cfg(target_os = "linux")]
mod workflows;

/// A bot that always takes one from the first pile that has any.
const TAKES_ONE: &str = r#"--bot 'python3 -c "import sys,json;[print(chr(65+[n>0 for n in json.loads(l)[\"piles\"]].index(True)),1) for l in sys.stdin]"'"#;

/// The moves of a transcript, without who made them.
fn removals(transcript: &str) -> Vec<&str> {
    transcript.lines().filter_map(|line| Some(line.split_once(" removes ")?.1)).collect()
}
