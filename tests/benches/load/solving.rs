//! The solver, on the largest position of each kind.

use std::hint::black_box;

use nim_protocol::TypedRules;
use nim_rules::{Ruleset, explain, typed};
use serde_json::{Value, json};

use crate::measure::{median, millis, rounded};

const RUNS: usize = 21;
/// A list is the only rule whose values are worked out size by size.
const LONGEST_LIST: &str = "1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,9999";

/// The time for all that `solve` answers: every winning move, with the picture and the words.
pub fn measure() -> Vec<Value> {
    let row = |game: &str, piles: usize, take: &str, rules_of_piles: &str| {
        let piles = vec!["10000"; piles].join(" ");
        let words =
            TypedRules { game: game.into(), piles, take: take.into(), ..Default::default() };
        let (rules, piles) = Ruleset::for_position(typed::read(&words).unwrap().asked()).unwrap();
        let time = median((0..RUNS).map(|_| millis(|| explain::advise(&rules, black_box(&piles)))));
        json!({"what": format!("{game}{rules_of_piles}"), "piles": piles.len(), "ms": rounded(time)})
    };
    vec![
        row("classic", 16, LONGEST_LIST, ", a list of 16"),
        row("halves", 1, "", ""),
        row("fibonacci", 1, "", ""),
        row("medley", 6, &[LONGEST_LIST; 6].join("/"), ", lists of 16"),
        row("medley", 6, &["half"; 6].join("/"), ", halves"),
    ]
}
