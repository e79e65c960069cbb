//! One pile: remainders, or the repeating pattern of a list.

use nim_protocol::{Last, Move, Passage, Take};

use super::Subject;
use crate::nim::pattern;
use crate::nim::words::{join, series};

/// How many numbers a person can take in at a glance.
const MOST_LISTED: usize = 10;

/// The reasoning for a pile of `size`, where `best` wins if anything does.
pub(super) fn explain(subject: &Subject<'_>, size: u32, best: Option<Move>) -> Vec<Passage> {
    let rules = subject.rules;
    let paragraphs = match (&rules.take, best) {
        (Take::List(_), _) => by_pattern(subject, size, best),
        (Take::UpTo(most), _) if best.is_none() || size > *most => {
            by_remainder(subject, most + 1, size, best)
        }
        _ => vec![match rules.last {
            Last::Wins => {
                format!("Take all that is left, and the last {} is yours.", rules.piece())
            }
            Last::Loses => {
                format!(
                    "Take all but one, and your opponent is left with the last {}.",
                    rules.piece()
                )
            }
        }],
    };
    paragraphs.into_iter().map(Passage::Text).collect()
}

/// What makes a size safe to leave: "a multiple of 5".
pub(super) fn safe_size(subject: &Subject<'_>) -> String {
    let rules = subject.rules;
    match (&rules.take, rules.last) {
        (Take::UpTo(most), Last::Wins) => format!("a multiple of {}", most + 1),
        (Take::UpTo(most), Last::Loses) => format!("one more than a multiple of {}", most + 1),
        _ => "a safe number, from which every move loses".into(),
    }
}

fn by_remainder(subject: &Subject<'_>, step: u32, size: u32, best: Option<Move>) -> Vec<String> {
    let rules = subject.rules;
    let (safe, counts, piece) = (safe_size(subject), rules.counts(), rules.piece());
    let end = u32::from(rules.last == Last::Loses);
    let ladder = |from: u32| {
        let rungs: Vec<u32> = (end..=from).rev().step_by(step as usize).take(5).collect();
        match rungs.last() {
            Some(&last) if last != end => format!("{} and so on down to {end}", join(&rungs, ", ")),
            _ => join(&rungs, ", "),
        }
    };
    let Some(best) = best else {
        let fate = match rules.last {
            Last::Wins => format!("they take the last {piece}"),
            Last::Loses => format!("you are left with the last {piece}"),
        };
        return vec![format!(
            "{size} is {safe}. Whatever you take ({counts}), your opponent can take enough to make \
             {step} between you. The pile goes {}, and {fate}.",
            ladder(size)
        )];
    };
    let left = size - best.count;
    let mut paragraphs = vec![format!("Leave {safe}: take {} to leave {left}.", best.count)];
    if left > end {
        let fate = match rules.last {
            Last::Wins => format!("you take the last {piece}"),
            Last::Loses => format!("they are left with the last {piece}"),
        };
        paragraphs.push(format!(
            "Then, whatever your opponent takes ({counts}), take enough to make {step} between \
             you. The pile goes {}, and {fate}.",
            ladder(left)
        ));
    }
    paragraphs
}

fn by_pattern(subject: &Subject<'_>, size: u32, best: Option<Move>) -> Vec<String> {
    let is_safe: Vec<bool> =
        subject.sizes().map(|size| !subject.solver.is_winning(&[size])).collect();
    let safe_in = |sizes: std::ops::Range<usize>| sizes.filter(|&size| is_safe[size]);
    let first: Vec<usize> = safe_in(0..is_safe.len()).take(MOST_LISTED).collect();
    let mut paragraphs = vec![format!(
        "Some numbers are safe to leave. Leaving {} wins, so that is safe. Counting up from there, \
         a number is safe when taking {} can never reach a safe one. That gives {} and so on.",
        u32::from(subject.rules.last == Last::Loses),
        subject.rules.counts(),
        join(&first, ", "),
    )];

    let cycle = pattern::find(&is_safe).and_then(|pattern::Pattern { start, period }| {
        let mut remainders: Vec<usize> = safe_in(start..start + period).map(|n| n % period).collect();
        remainders.sort_unstable();
        let opening = if start == 0 { "The".into() } else { format!("From {start} up, the") };
        (remainders.len() <= MOST_LISTED).then(|| {
            format!(
                "{opening} pattern repeats every {period}: divide by {period}, and a number is safe \
                 when the remainder is {}.",
                series(&remainders, "or")
            )
        })
    });
    paragraphs.push(cycle.unwrap_or_else(|| {
        let near: Vec<usize> = safe_in(0..size as usize + 1).rev().take(MOST_LISTED).collect();
        format!(
            "The pattern is a long one. Counting down from here, it runs {}.",
            join(&near, ", ")
        )
    }));

    paragraphs.push(match best {
        Some(best) => format!(
            "Take {} to leave {}, which is safe. Your opponent cannot reach a safe number from it, \
             and after their move you can again.",
            best.count,
            size - best.count
        ),
        None => format!(
            "{size} is a safe number, and it was left to you: no move reaches another, and after \
             any move your opponent can."
        ),
    });
    paragraphs
}
