//! What `nim_homework` borrows from the client.

use nim_homework::{Console, Context};

use crate::console::{self, columns};
use crate::draw::{HEADING, paint};
use crate::game::prompt::{self, Input};

/// For running bots, and homework, which is confined if `sandboxed`.
pub(crate) fn context(sandboxed: bool) -> Context {
    let console = Console {
        notice: console::notice,
        heading: |text| paint(HEADING, text),
        table: columns::align,
        read_move: |line, game| match prompt::parse(line, Some(game)) {
            Ok(Input::Move(wish)) => Some(wish),
            _ => None,
        },
    };
    Context::new(console, sandboxed)
}
