//! One pile in rows, where what may be taken depends on the pile or on the last move.

use nim_protocol::{Figure, Picture};

use super::{Subject, Telling};
use crate::solver::fibonacci_parts;
use crate::words::{join, series};

/// The picture and the words where a move takes up to half: rows of 1, 2, 4, 8 and so on.
pub(super) fn tell_halves(subject: &Subject<'_>) -> Telling {
    let (_, size) = subject.lone_pile();
    let rows: Vec<u32> = (0..(size + 1).ilog2()).map(|power| 1 << power).collect();
    let full: u32 = rows.iter().sum();
    let (spare, longest) = (size - full, full.div_ceil(2));
    let described = format!(
        "The full rows are of {}, which make {full}. {}",
        series(&rows, "and"),
        if spare == 0 {
            "Nothing is left over.".into()
        } else {
            format!("That leaves {spare} over.")
        }
    );
    let why = match subject.best {
        Some(_) => format!(
            "That leaves only full rows. The row of {longest} is more than half of them, so your opponent cannot take it all, and you can take the rest of it. Row by row, {}.",
            subject.fate()
        ),
        None => format!(
            "There are only full rows. The row of {longest} is more than half of them, so you cannot take it all, and your opponent can take the rest of it. Row by row, {}.",
            subject.fate()
        ),
    };
    Telling {
        nudge: "Make a row of 1, then of 2, then of 4, doubling each time. What is left over?"
            .into(),
        caption: format!(
            "Lay the pile out in rows of 1, 2, 4 and so on, doubling for as long as you can. {described}"
        ),
        picture: picture(subject, rows, spare, described),
        why,
        after: None,
    }
}

/// The picture and the words where a move takes up to `most`, and the next up to twice that move.
pub(super) fn tell_fibonacci(subject: &Subject<'_>, most: u32) -> Telling {
    let (_, size) = subject.lone_pile();
    let mut rows = fibonacci_parts(size);
    let described = match &rows[..] {
        [_] => format!("{size} is one whole row, and you may take up to {most}."),
        _ => format!("{size} is {}, and you may take up to {most}.", join(&rows, " + ")),
    };
    let spare = rows.pop_if(|smallest| *smallest <= most).unwrap_or(0);
    let smallest = rows.last().copied().unwrap_or(0);
    let why = match subject.best {
        Some(_) => format!(
            "That is the whole smallest row. Your opponent may then take only up to {}, which is less than the row of {smallest}. After their move, make the rows again: you can always take the smallest. So {}.",
            2 * spare,
            subject.fate()
        ),
        None => format!(
            "You cannot take all of the row of {smallest}. After any move of yours, your opponent can make the rows again and take the smallest. So {}.",
            subject.fate()
        ),
    };
    Telling {
        nudge: "In 1, 2, 3, 5, 8, 13, each number is the two before it added up. Split the pile into such numbers, biggest first.".into(),
        caption: format!(
            "Each row is the biggest of 1, 2, 3, 5, 8, 13, 21 and so on that fits. {described} The smallest row is the one to take, if you may."
        ),
        picture: picture(subject, rows, spare, described),
        why,
        after: None,
    }
}

fn picture(subject: &Subject<'_>, rows: Vec<u32>, spare: u32, described: String) -> Picture {
    Picture { piles: subject.piles.to_vec(), figure: Figure::Rows { rows, spare }, described }
}
