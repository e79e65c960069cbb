//! Several piles: binary columns, and the twist when the last piece loses.

use nim_protocol::{Last, Move, Passage, Take};

use super::Subject;
use crate::nim::pattern;
use crate::nim::words::{join, series};

/// How many scores to list when they have no short cycle.
const SCORES_SHOWN: usize = 20;

/// The reasoning for the subject's piles, where `best` wins if anything does.
pub(super) fn explain(subject: &Subject<'_>, best: Option<Move>) -> Vec<Passage> {
    let Subject { rules, solver, piles } = *subject;
    let scoring = scoring(subject);
    let noun = if scoring.is_some() { "score" } else { "pile" };
    let mut passages: Vec<Passage> = scoring.into_iter().map(Passage::Text).collect();
    passages.push(Passage::Text(format!(
        "Write each {noun} in binary: split it into 1, 2, 4, 8 and so on, each used at most once. \
         Then count the 1s in each column."
    )));
    passages.push(columns(subject, piles, noun));

    let twist = format!(
        "The last {} loses, so there is a twist at the end: when your move would leave no {noun} \
         bigger than 1, leave an odd number of 1s instead of an even number.",
        rules.piece()
    );
    let Some(best) = best else {
        passages.push(Passage::Text(if solver.is_twisted(piles) {
            format!("{twist} Your opponent has done just that, and can do it again after any move.")
        } else {
            "Every column is even. Any move makes some column odd, and your opponent can make them \
             all even again, every time."
                .into()
        }));
        if rules.last == Last::Loses && !solver.is_twisted(piles) {
            passages.push(Passage::Text(twist));
        }
        return passages;
    };

    let left = piles.after(best);
    let action = format!(
        "take {}, which leaves {} there",
        rules.taking(piles, best),
        left[usize::from(best.pile)]
    );
    if solver.is_twisted(&left) {
        passages.push(Passage::Text(format!("{twist} That moment is here: {action}.")));
        passages.push(columns(subject, &left, noun));
        passages.push(Passage::Text(format!(
            "Keep doing so, and your opponent is left with the last {}.",
            rules.piece()
        )));
        return passages;
    }
    passages.push(Passage::Text(format!("To win, make every column even: {action}.")));
    passages.push(columns(subject, &left, noun));
    let method = format!(
        "Any reply makes some column odd. Each time, pick a {noun} with a 1 in the leftmost odd \
         column, and change it so that every column is even again."
    );
    passages.push(Passage::Text(match rules.last {
        Last::Wins => {
            format!("{method} An empty table is all even, so the last {} is yours.", rules.piece())
        }
        Last::Loses => format!("{method} {twist}"),
    }));
    passages
}

/// What makes `piles` safe to leave.
pub(super) fn safe_position(subject: &Subject<'_>, piles: &[u32]) -> String {
    let values: Vec<u32> = piles.iter().map(|&size| subject.solver.value(size)).collect();
    match (subject.solver.is_twisted(piles), values == piles) {
        (true, true) => "an odd number of piles of 1".into(),
        (false, true) => "where every binary column is even".into(),
        (true, false) => format!("which score {}: an odd number of 1s", join(&values, ", ")),
        (false, false) => {
            format!("which score {}: every binary column is even", join(&values, ", "))
        }
    }
}

/// How a pile's size becomes its score, unless each pile scores its own size.
fn scoring(subject: &Subject<'_>) -> Option<String> {
    if subject.piles.iter().all(|&size| subject.solver.value(size) == size) {
        return None;
    }
    let counts = subject.rules.counts();
    if let Take::UpTo(most) = &subject.rules.take {
        let step = most + 1;
        return Some(format!(
            "A move takes {counts}, so groups of {step} do not matter: you can finish any group that \
             your opponent starts. A pile's score is its remainder when divided by {step}."
        ));
    }
    let scores: Vec<u32> = subject.sizes().map(|size| subject.solver.value(size)).collect();
    let listed = |count: usize| join(&scores[..count], ", ");
    let table = match pattern::find(&scores) {
        Some(pattern::Pattern { start: 0, period }) => {
            format!("{}, and then the pattern repeats every {period}", listed(period))
        }
        Some(pattern::Pattern { start, period }) => {
            format!("{}, and the pattern of the last {period} repeats", listed(start + period))
        }
        None => format!("{} and so on, in a long pattern", listed(SCORES_SHOWN)),
    };
    Some(format!(
        "A move takes {counts}, so give each pile a score: the smallest number that is not the \
         score of a size one move away. Piles of 0, 1, 2 and up score {table}."
    ))
}

/// The piles in binary, with the odd columns marked.
fn columns(subject: &Subject<'_>, piles: &[u32], noun: &str) -> Passage {
    let value = |size: u32| subject.solver.value(size);
    let largest = subject.piles.iter().chain(piles).map(|&size| value(size)).max().unwrap_or(0);
    let places: Vec<u32> = (0..=largest.max(1).ilog2()).rev().map(|bit| 1 << bit).collect();
    let width = subject.piles.iter().max().map_or(1, |size| size.to_string().len());
    let label = |letter: char, size: u32| match noun {
        "score" => format!("{letter}  {size:>width$} scores {:<width$} =", value(size)),
        _ => format!("{letter}  {size:>width$} ="),
    };
    let row = |label: String, cell: &dyn Fn(u32) -> String| {
        let cells = places.iter().map(|&place| {
            format!(" {:>width$}", cell(place), width = place.to_string().len().max(2))
        });
        cells.fold(label, |line, cell| line + &cell).trim_end().to_string()
    };
    let margin = " ".repeat(label('A', 0).len());

    let mut lines = vec![row(margin.clone(), &|place| place.to_string())];
    for (pile, &size) in piles.iter().enumerate() {
        let digit = |place: u32| u32::from(value(size) & place != 0).to_string();
        lines.push(row(label(Move::letter(pile), size), &digit));
    }
    let sum = piles.iter().fold(0, |sum, &size| sum ^ value(size));
    let odd: Vec<u32> = places.iter().copied().filter(|place| sum & place != 0).collect();
    if odd.is_empty() {
        lines.push(format!("{margin}  all even"));
    } else {
        lines.push(row(margin, &|place| if sum & place == 0 { "" } else { "^" }.into()));
        lines.push(
            format!("odd: the {} column", series(&odd, "and"))
                + if odd.len() > 1 { "s" } else { "" },
        );
    }
    Passage::Table(lines)
}
