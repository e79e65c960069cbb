//! One pile, in groups that two moves can always finish.

use nim_protocol::{Figure, Last, Picture, Take};

use super::{Subject, Telling};
use crate::rule::Rule;

/// The picture and the words for the only pile left.
pub(super) fn tell(subject: &Subject<'_>) -> Telling {
    let (rules, (pile, pieces)) = (subject.rules, subject.lone_pile());
    let last_apart = rules.last == Last::Loses;
    let in_play = pieces - u32::from(last_apart);
    // Under other rules this picture is used only when one move takes all that is in play.
    let rule = subject.piles.rule(rules, pile.into());
    let size = if let Rule::UpTo(most) = rule { most + 1 } else { in_play + 1 };
    let (groups, left_over) = (in_play / size, in_play % size);

    let piece = rules.piece();
    let apart = if last_apart { format!("Set the last {piece} aside. ") } else { String::new() };
    let counted = format!(
        "{}{groups} {} of {size}, with {} left over.",
        if last_apart { "The rest make " } else { "There are " },
        if groups == 1 { "group" } else { "groups" },
        if left_over == 0 { "nothing".into() } else { left_over.to_string() },
    )
    .replace("are 1 group", "is 1 group");
    let (nudge, caption, why) = if in_play == 0 {
        let text = format!("Nobody may take the last {piece}.");
        (text.clone(), text, "Whoever left it to you has won.".into())
    } else if groups == 0 {
        (
            "Look for a move that ends the game right now.".into(),
            format!("{apart}Count what is there to take: one move can take it all."),
            format!("Then the game is over, and {}.", subject.fate()),
        )
    } else {
        let nudge = match last_apart {
            true => format!("{apart}Put the rest into groups of {size}. What is left over?"),
            false => format!(
                "Put the {} into groups of {size}. What is left over?",
                rules.preset.game.unit(2)
            ),
        };
        let why = match subject.best {
            Some(_) => format!(
                "That leaves only whole groups: {}. Whatever your opponent takes from a group, you take the rest of it. So {}.",
                good_size(subject),
                subject.fate()
            ),
            None => format!(
                "{pieces} is {}. Whatever you take from a group, your opponent can take the rest of it. So {}.",
                good_size(subject),
                subject.fate()
            ),
        };
        (
            nudge,
            format!("{}{counted}", if last_apart { &apart } else { "Look at what is left over. " }),
            why,
        )
    };
    let described = match groups {
        0 => format!("{apart}There {} {in_play} to take.", if in_play == 1 { "is" } else { "are" }),
        _ => format!("{apart}{counted}"),
    };
    let figure = Figure::Groups { pile, last_apart, size, groups, left_over };
    let picture = Picture { piles: subject.piles.to_vec(), figure, described };
    Telling { nudge, picture, caption, why, after: None }
}

/// What makes a size good to leave: "a multiple of 5".
pub(super) fn good_size(subject: &Subject<'_>) -> String {
    let size = if let Take::UpTo(most) = subject.rules.take { most + 1 } else { 1 };
    match subject.rules.last {
        Last::Wins => format!("a multiple of {size}"),
        Last::Loses => format!("one more than a multiple of {size}"),
    }
}
