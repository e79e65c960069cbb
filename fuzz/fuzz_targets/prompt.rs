//! Any bytes, as a line at the prompt.

#![no_main]

// Included by path, so that the client need not make its parser public.
#[path = "../../client/src/game/prompt.rs"]
#[allow(dead_code)]
mod prompt;

/// All that the parser takes from the rest of the client.
mod console {
    pub const MOST_LINE_BYTES: usize = 1_024;
}

use nim_protocol::{GameKind, Move};
use prompt::{Input, parse};

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    if let Ok(Input::Move(wish)) = parse(line, Some(GameKind::Stones)) {
        let plain = match wish.pile {
            Some(pile) => Move { pile, count: wish.count }.to_string(),
            None => wish.count.to_string(),
        };
        assert_eq!(parse(plain.as_bytes(), None), Ok(Input::Move(wish)));
    }
});
