//! The piles as the client last heard of them, and as it draws them.

use anstyle::{AnsiColor, Style};
use nim_protocol::{GameKind, Move, PileRule, Take, Takes};

use crate::draw::{paint, sizes};

/// The most pieces in one row.
const ROW: usize = 60;
/// A lone pile may wrap onto this many rows before it is cut short instead.
const MOST_ROWS: usize = 3;
/// Only `stones` with one pile up to this size is drawn without its count.
const MOST_BARE: u32 = 15;
const PIECES: Style = AnsiColor::Yellow.on_default();

/// The piles of one game.
pub(crate) struct Board {
    pub(crate) game: GameKind,
    pub(crate) piles: Vec<u32>,
    /// What the server says may be taken. It is empty unless the piles have rules of their own.
    pub(crate) takes: Takes,
}

impl Board {
    /// The board of `piles`, with any `takes` that came with them.
    pub(crate) fn new(game: GameKind, piles: &[u32], takes: Option<&Takes>) -> Self {
        Self { game, piles: piles.into(), takes: takes.cloned().unwrap_or_default() }
    }

    /// Applies a move that the server has played, and words it: "removes 2", "removes 2 from A".
    pub(crate) fn apply(&mut self, play: Move) -> String {
        if let Some(size) = self.piles.get_mut(usize::from(play.pile)) {
            *size = size.saturating_sub(play.count);
        }
        match self.piles.len() {
            1 => format!("removes {}", play.count),
            _ => format!("removes {} from {}", play.count, Move::letter(play.pile.into())),
        }
    }

    /// The question that asks for a move.
    pub(crate) fn prompt(&self) -> String {
        let unit = self.game.unit(2);
        match self.piles.len() {
            1 => format!("How many {unit} would you like to remove? "),
            _ => format!("Which pile, and how many {unit} (like B2)? "),
        }
    }

    /// A move to give as an example. All rules allow taking one.
    pub(crate) fn example(&self) -> String {
        let letter = Move::letter(self.piles.iter().position(|&size| size > 0).unwrap_or(0));
        match self.piles.len() {
            1 => "a whole number such as 1".into(),
            _ => format!("a pile and a number such as {letter}1"),
        }
    }

    /// The piles, drawn or, with `numbers`, counted; and what may be taken, where that varies.
    pub(crate) fn draw(&self, numbers: bool) -> Vec<String> {
        let mut lines = self.draw_piles(numbers);
        let Takes { rules, now } = &self.takes;
        if let [only] = &now[..] {
            lines.push(format!("Take {}.", amounts(only)));
            return lines;
        }
        let width = |line: &String| anstream::adapter::strip_str(line).to_string().len();
        let widest = lines.iter().map(width).max().unwrap_or(0);
        for (line, (rule, now)) in lines.iter_mut().zip(rules.iter().zip(now)) {
            let padding = " ".repeat(widest - width(line));
            *line += &match (rule, now) {
                (_, Take::UpTo(0)) => continue,
                (PileRule::Fixed(take), _) if take == now || *take == Take::Any => {
                    format!("{padding}  take {}", amounts(take))
                }
                _ => format!("{padding}  take {} (now {})", rule_in_words(rule), amounts(now)),
            };
        }
        lines
    }

    /// "A: 1 to 3; B: up to half", where several piles have rules of their own.
    pub(crate) fn each_rule(&self) -> Option<String> {
        let word = |(pile, rule)| format!("{}: {}", Move::letter(pile), rule_in_words(rule));
        let words: Vec<String> = self.takes.rules.iter().enumerate().map(word).collect();
        (words.len() > 1).then(|| words.join("; "))
    }

    fn draw_piles(&self, numbers: bool) -> Vec<String> {
        let Self { game, ref piles, .. } = *self;
        let counted = |size: u32| format!("{size} {}", game.unit(size));
        match piles[..] {
            [size] if numbers => vec![counted(size)],
            [size] if game == GameKind::Stones && size <= MOST_BARE => {
                vec![paint(PIECES, &row(size))]
            }
            [size] => {
                let rows = if size as usize <= ROW * MOST_ROWS {
                    (size as usize).div_ceil(ROW)
                } else {
                    1
                };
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
}

fn rule_in_words(rule: &PileRule) -> String {
    match rule {
        PileRule::Fixed(take) => amounts(take),
        PileRule::Half => "up to half".into(),
        other => other.to_string(),
    }
}

fn amounts(take: &Take) -> String {
    match take {
        Take::Any => "any number".into(),
        Take::UpTo(most @ ..=1) => most.to_string(),
        Take::UpTo(2) => "1 or 2".into(),
        Take::UpTo(most) => format!("1 to {most}"),
        Take::List(counts) => match counts.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} or {last}", sizes(rest, ", ")),
            _ => sizes(counts, ""),
        },
    }
}

fn row(size: u32) -> String {
    match size as usize {
        size @ ..=ROW => "O".repeat(size),
        _ => format!("{}...OOO", "O".repeat(ROW - 6)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(game: GameKind, sizes: &[u32], numbers: bool) -> Vec<String> {
        Board::new(game, sizes, None)
            .draw(numbers)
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
    fn piles_with_their_own_rules_say_what_may_be_taken_now() {
        let listed = Take::List(vec![1, 3, 4]);
        let rules = vec![PileRule::Fixed(listed.clone()), PileRule::Half, PileRule::Half];
        let takes = Takes { rules, now: vec![listed, Take::UpTo(5), Take::UpTo(0)] };
        assert_eq!(
            Board::new(GameKind::Medley, &[4, 11, 0], Some(&takes)).draw(true),
            ["A  4 gems   take 1, 3 or 4", "B  11 gems  take up to half (now 1 to 5)", "C  0 gems"]
        );
        let takes = Takes { rules: vec![PileRule::Twice(2)], now: vec![Take::UpTo(2)] };
        let lone = Board::new(GameKind::Fibonacci, &[9], Some(&takes));
        assert_eq!(lone.draw(true), ["9 shells", "Take 1 or 2."]);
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
