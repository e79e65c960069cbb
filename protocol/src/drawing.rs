//! Pictures in plain text, for a terminal and for peers of version 1. The numbers come from a
//! peer, so none of them sets the length of a line.

use crate::{Counting, Figure, Move, Picture, Rung};

/// More pieces than this in a run are given as a number.
const MOST_IN_A_RUN: u32 = 16;
const MOST_IN_A_BUNDLE: u32 = 8;
/// With bigger bundles than this, a row would not fit a terminal, and each is one letter.
const BIGGEST_SPELLED: u32 = 64;
const WIDTH: usize = 56;

/// The lines of `picture`.
pub(crate) fn lines(Picture { piles, figure, .. }: &Picture) -> Vec<String> {
    let mut lines = match figure {
        &Figure::Groups { last_apart, size, groups, left_over, .. } => {
            in_groups(last_apart, size, groups, left_over)
        }
        Figure::Ladder { rungs, .. } => ladder(rungs),
        &Figure::Twins { shared } => labelled(piles, |_, size| match size.saturating_sub(shared) {
            0 => run(size),
            extra => format!("{} {}  <- {extra} more", run(shared), run(extra)),
        }),
        Figure::Bundles { counting, rows, unpaired } => {
            [scales(counting), bundles(piles, counting, rows, unpaired)].concat()
        }
        Figure::Rows { rows, spare } => in_rows(rows, *spare),
        Figure::Singles { singles } => labelled(piles, |pile, size| {
            match singles.iter().position(|&single| usize::from(single) == pile) {
                Some(place) => format!("O  <- single {}", place + 1),
                None => run(size),
            }
        }),
    };
    lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
    lines
}

fn run(count: u32) -> String {
    if count <= MOST_IN_A_RUN { "O".repeat(count as usize) } else { format!("({count})") }
}

/// A line for each pile that is not empty.
fn labelled(piles: &[u32], line: impl Fn(usize, u32) -> String) -> Vec<String> {
    let left = piles.iter().enumerate().filter(|(_, size)| **size > 0);
    left.map(|(pile, &size)| format!("{}  {}", Move::letter(pile), line(pile, size))).collect()
}

fn in_groups(last_apart: bool, size: u32, groups: u32, left_over: u32) -> Vec<String> {
    let group = format!("[{}] ", run(size).trim_matches(['(', ')']));
    let whole = match group.len().saturating_mul(groups as usize) <= WIDTH - 16 {
        true => group.repeat(groups as usize),
        false => format!("{group}x {groups}  "),
    };
    let before = format!("{}{whole}", if last_apart { "O | " } else { "" });
    let mark = match left_over {
        0 => "nothing left over".into(),
        _ => format!("{} {left_over} left over", "^".repeat(run(left_over).len())),
    };
    vec![format!("{before}{}", run(left_over)), format!("{}{mark}", " ".repeat(before.len()))]
}

fn in_rows(rows: &[u32], spare: u32) -> Vec<String> {
    let line = |size: u32| match size as usize {
        length @ ..=WIDTH => format!("{size:>4}  {}", "O".repeat(length)),
        _ => format!("{size:>4}  {}...", "O".repeat(WIDTH)),
    };
    let last = (spare > 0).then(|| format!("{}  <- the last row", line(spare)));
    rows.iter().copied().map(line).chain(last).collect()
}

/// What each size counts as in each pile, where that differs between them.
fn scales(counting: &Counting) -> Vec<String> {
    let Counting::EachPile(piles) = counting else { return Vec::new() };
    let scale = |(pile, sizes): (usize, &Vec<(u32, u32)>)| {
        let cells = |pick: fn(&(u32, u32)) -> u32| -> String {
            let cell = |it: &(u32, u32)| format!(" {:>1$}", pick(it), it.0.to_string().len());
            sizes.iter().take(MOST_IN_A_RUN as usize).map(cell).collect()
        };
        let letter = Move::letter(pile);
        [
            format!("{letter}  size     {}", cells(|it| it.0)),
            format!("   counts as{}", cells(|it| it.1)),
        ]
    };
    piles.iter().enumerate().flat_map(scale).chain([String::new()]).collect()
}

fn ladder(rungs: &[Rung]) -> Vec<String> {
    let mut lines = vec![String::new()];
    for (place, &Rung { size, starred, in_reach }) in rungs.iter().enumerate() {
        let follows = place.checked_sub(1).map_or(0, |before| rungs[before].size.saturating_add(1));
        let (gap, star) =
            (if size == follows { "" } else { "... " }, if starred { "*" } else { "" });
        let word =
            if in_reach { format!("{gap}[{size}{star}] ") } else { format!("{gap}{size}{star} ") };
        match lines.last_mut().filter(|line| line.len() + word.len() <= WIDTH) {
            Some(line) => line.push_str(&word),
            None => lines.push(word),
        }
    }
    lines.push("* good to leave    [ ] one move away".into());
    lines
}

fn bundles(piles: &[u32], counting: &Counting, rows: &[Vec<u32>], unpaired: &[u32]) -> Vec<String> {
    let biggest = rows.iter().flatten().copied().max().unwrap_or(1).max(1);
    let sizes: Vec<u32> = (0..=biggest.ilog2()).rev().map(|power| 1 << power).collect();
    let bundle = |size: u32| if size <= MOST_IN_A_BUNDLE { run(size) } else { size.to_string() };
    let spelled = |size: u32| {
        if biggest > BIGGEST_SPELLED { "O".into() } else { format!("[{}]", bundle(size)) }
    };
    let width = |size: u32| spelled(size).len().max(size.to_string().len());
    let label = |(pile, (size, row)): (usize, (&u32, &Vec<u32>))| {
        let counts_as = row.iter().fold(0_u32, |sum, &size| sum.saturating_add(size));
        match counting {
            Counting::Whole => format!("{}  {size}", Move::letter(pile)),
            _ => format!("{}  {size} counts as {counts_as}", Move::letter(pile)),
        }
    };
    let labels: Vec<String> = piles.iter().zip(rows).enumerate().map(label).collect();
    let margin = labels.iter().map(String::len).max().unwrap_or(0) + 1;
    let line = |label: &str, cell: &dyn Fn(u32) -> String| {
        let cells = sizes.iter().map(|&size| format!(" {:^1$}", cell(size), width(size)));
        format!("{label:<margin$}{}", cells.collect::<String>())
    };
    let mut lines = vec![line("", &|size| size.to_string())];
    for (label, row) in labels.iter().zip(rows) {
        let cell = |size| if row.contains(&size) { spelled(size) } else { "".into() };
        lines.push(line(label, &cell));
    }
    let mark = |size| {
        if unpaired.contains(&size) { "^".repeat(width(size)) } else { "".into() }
    };
    lines.push(match unpaired {
        [] => format!("{:margin$} every bundle has a partner", ""),
        _ => line("", &mark).trim_end().to_string() + " no partner",
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_number_from_a_peer_makes_a_long_line_or_a_panic() {
        let huge = u32::MAX;
        let rung = Rung { size: huge, starred: true, in_reach: true };
        for figure in [
            Figure::Groups {
                pile: 200,
                last_apart: true,
                size: huge,
                groups: huge,
                left_over: huge,
            },
            Figure::Groups { pile: 0, last_apart: false, size: 0, groups: huge, left_over: 0 },
            Figure::Ladder { pile: 200, rungs: vec![rung; 9] },
            Figure::Twins { shared: huge },
            Figure::Rows { rows: vec![huge, 0], spare: huge },
            Figure::Bundles {
                counting: Counting::EachPile(vec![vec![(huge, huge); 999]]),
                rows: Vec::new(),
                unpaired: Vec::new(),
            },
            Figure::Singles { singles: vec![200] },
            Figure::Bundles {
                counting: Counting::LeftOver(0),
                rows: vec![vec![huge; 2], vec![0]],
                unpaired: vec![3],
            },
        ] {
            let drawn = lines(&Picture { piles: vec![huge, 0, 1], figure, described: "".into() });
            assert!(drawn.iter().all(|line| line.len() < 400), "{drawn:?}");
        }
    }
}
