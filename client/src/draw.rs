//! Piles, clocks and results as text.

use anstyle::{AnsiColor, Style};
use nim_protocol::{Ending, GameKind, Move, Outcome, Pair, Passage, printable};

/// The most pieces in one row.
const ROW: usize = 60;
/// A lone pile may wrap onto this many rows before it is cut short instead.
const MOST_ROWS: usize = 3;
/// Only `stones` with one pile up to this size is drawn without its count.
const MOST_BARE: u32 = 15;
const TEXT_WIDTH: usize = 78;

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const WARNING: Style = AnsiColor::Red.on_default();
const PIECES: Style = AnsiColor::Yellow.on_default();

/// What the Nimatron gave to those who beat it.
pub(crate) const COIN: [&str; 7] = [
    r#"      .-"""""""-.      "#,
    r"    /   * * * *   \    ",
    r"   |               |   ",
    r"   |   Nim Champ   |   ",
    r"   |     1940      |   ",
    r"    \   * * * *   /    ",
    r"      '-._____.-'      ",
];

/// `text`, made safe for a terminal, in `style`.
pub(crate) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// The piles, drawn or, with `numbers`, counted.
pub(crate) fn piles(game: GameKind, piles: &[u32], numbers: bool) -> Vec<String> {
    let counted = |size: u32| format!("{size} {}", game.unit(size));
    match *piles {
        [size] if numbers => vec![counted(size)],
        [size] if game == GameKind::Stones && size <= MOST_BARE => vec![paint(PIECES, &row(size))],
        [size] => {
            let rows =
                if size as usize <= ROW * MOST_ROWS { (size as usize).div_ceil(ROW) } else { 1 };
            let mut lines = vec![paint(PIECES, &row(ROW as u32)); rows.saturating_sub(1)];
            let last = row(size - (lines.len() * ROW) as u32);
            lines.push(format!("{}  ({size})", paint(PIECES, &last)));
            lines
        }
        _ => {
            let width = piles.iter().map(|&size| row(size).len()).max().unwrap_or(0);
            let line = |(pile, &size): (usize, &u32)| {
                let (letter, pieces) = (Move::letter(pile), row(size));
                let padding = " ".repeat(width - pieces.len());
                if numbers {
                    format!("{letter}  {}", counted(size))
                } else {
                    format!("{letter}  {}{padding}  ({size})", paint(PIECES, &pieces))
                }
            };
            piles.iter().enumerate().map(line).collect()
        }
    }
}

fn row(size: u32) -> String {
    match size as usize {
        size @ ..=ROW => "O".repeat(size),
        _ => format!("{}...OOO", "O".repeat(ROW - 6)),
    }
}

/// "removes 2 from A", or just "removes 2" where there is one pile.
pub(crate) fn removal(play: Move, pile_count: usize) -> String {
    match pile_count {
        1 => format!("removes {}", play.count),
        _ => format!("removes {} from {}", play.count, Move::letter(play.pile.into())),
    }
}

/// "Ana wins", and why if the game was not played out.
pub(crate) fn result(names: &Pair<String>, outcome: Outcome) -> String {
    let (winner, loser) = (&names[outcome.winner], &names[outcome.winner.other()]);
    match outcome.ending {
        Ending::Resigned => format!("{winner} wins ({loser} resigned)"),
        Ending::OutOfTime => format!("{winner} wins ({loser} ran out of time)"),
        Ending::Left => format!("{winner} wins ({loser} left)"),
        _ => format!("{winner} wins"),
    }
}

/// Milliseconds as "2:05", rounded up so that 0:00 means that time is out.
pub(crate) fn clock(millis: u32) -> String {
    let seconds = millis.div_ceil(1000);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// An explanation as lines, with an empty one between its parts.
pub(crate) fn explanation(passages: &[Passage]) -> Vec<String> {
    let lines = |passage: &Passage| match passage {
        Passage::Text(text) => wrap(&printable(text)),
        Passage::Table(rows) => rows.iter().map(|row| format!("  {}", printable(row))).collect(),
        _ => Vec::new(),
    };
    passages.iter().map(lines).collect::<Vec<_>>().join(&String::new())
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= TEXT_WIDTH) {
            Some(line) => *line = format!("{line} {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(game: GameKind, sizes: &[u32], numbers: bool) -> Vec<String> {
        piles(game, sizes, numbers)
            .iter()
            .map(|line| anstream::adapter::strip_str(line).to_string())
            .collect()
    }

    #[test]
    fn only_a_small_pile_of_stones_is_bare() {
        assert_eq!(drawn(GameKind::Stones, &[15], false), ["O".repeat(15)]);
        assert_eq!(drawn(GameKind::Stones, &[16], false), ["O".repeat(16) + "  (16)"]);
        assert_eq!(drawn(GameKind::Protons, &[2], false), ["OO  (2)"]);
    }

    #[test]
    fn an_emptied_pile_keeps_its_row() {
        assert_eq!(
            drawn(GameKind::Classic, &[0, 2, 3], false),
            ["A       (0)", "B  OO   (2)", "C  OOO  (3)"]
        );
        assert_eq!(drawn(GameKind::Marienbad, &[0, 1], true), ["A  0 matches", "B  1 match"]);
    }

    #[test]
    fn a_long_pile_takes_three_narrow_lines_at_most() {
        for size in [59, 60, 61, 120, 151, 180, 181, 10_000, u32::MAX] {
            let lines = drawn(GameKind::Balls, &[size], false);
            assert!(lines.len() <= 3 && lines.iter().all(|line| line.len() < 80), "{size}");
            assert!(lines.concat().ends_with(&format!("O  ({size})")));
            if size <= 180 {
                assert_eq!(lines.concat().matches('O').count(), size as usize);
            }
        }
    }
}
