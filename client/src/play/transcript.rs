//! The lines of a game on standard output.

use nim_protocol::{GameKind, Move, Outcome, Side};

use super::view::View;
use crate::console::Console;
use crate::draw::{self, HEADING, WARNING, paint};

/// Writes games to a console, one after another.
pub(super) struct Transcript {
    pub(super) console: Console,
    numbers: bool,
    /// Whether anything is above, from which a new block needs an empty line.
    begun: bool,
}

impl Transcript {
    /// A transcript that draws piles or, with `numbers`, counts them.
    pub(super) fn new(console: Console, numbers: bool) -> Self {
        Self { console, numbers, begun: false }
    }

    /// The line that scripts read a room's code from.
    pub(super) fn room_code(&mut self, code: impl std::fmt::Display) {
        self.begun = true;
        self.console.line(&format!("Room code: {code}"));
    }

    /// Asks how large a pile to start with.
    pub(super) fn ask_start(&mut self, game: GameKind, fresh: bool) {
        if fresh {
            self.new_block();
        }
        self.console.prompt(&format!("How many {} would you like to start with? ", game.unit(2)));
    }

    /// Asks for a move.
    pub(super) fn ask_move(&mut self, view: &View) {
        let unit = view.table.rules.game.unit(2);
        self.console.prompt(&match view.table.piles.len() {
            1 => format!("How many {unit} would you like to remove? "),
            _ => format!("Which pile, and how many {unit} (like B2)? "),
        });
    }

    /// Says that a line was refused, and why.
    pub(super) fn invalid(&mut self, why: &str) {
        self.console.withdraw_prompt();
        self.console.line(&paint(WARNING, "Invalid input"));
        self.console.notice(why);
    }

    /// The turn's heading and the piles.
    pub(super) fn turn(&mut self, view: &View) {
        self.new_block();
        let mut lines = vec![paint(HEADING, &format!("-- Turn {} --", view.table.turn))];
        lines.extend(draw::piles(view.table.rules.game, &view.table.piles, self.numbers));
        lines.push(String::new());
        lines.iter().for_each(|line| self.console.line(line));
    }

    /// Who took what.
    pub(super) fn removal(&mut self, view: &View, side: Side, play: Move) {
        self.console.withdraw_prompt();
        self.console.line(&format!(
            "{} {}",
            view.names[side],
            draw::removal(play, view.table.piles.len())
        ));
    }

    /// Who won.
    pub(super) fn game_over(&mut self, view: &View, outcome: Outcome) {
        self.new_block();
        self.console.line(&paint(HEADING, "Game Over!"));
        self.console.line(&paint(HEADING, &draw::result(&view.names, outcome)));
    }

    fn new_block(&mut self) {
        self.console.withdraw_prompt();
        if std::mem::replace(&mut self.begun, true) {
            self.console.line("");
        }
    }
}
