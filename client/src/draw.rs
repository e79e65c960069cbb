//! Results, clocks, offers and explanations as text.

use anstyle::{AnsiColor, Style};
use nim_protocol::{Advice, Ending, GameKind, Outcome, Pair, Passage, Seeker, Takes, printable};

const TEXT_WIDTH: usize = 78;

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const WARNING: Style = AnsiColor::Red.on_default();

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

/// For each of those `waiting`: "Ana waits to play balls", and how to be her opponent.
pub(crate) fn seekers(waiting: &[Seeker], takes: &[Takes]) -> Vec<String> {
    let line = |(index, seeker): (usize, &Seeker)| {
        let command = match_command(seeker, takes.get(index));
        format!("{} waits to play {}: {command}", seeker.name, seeker.rules.game)
    };
    waiting.iter().enumerate().map(line).collect()
}

/// The command that asks for the same rules as `seeker`, who may have chosen `takes` for each pile.
pub(crate) fn match_command(Seeker { rules, piles, .. }: &Seeker, takes: Option<&Takes>) -> String {
    let piles = piles.as_ref().map(|piles| format!(" --piles {}", sizes(piles, ",")));
    let clock = rules.clock.map(|clock| format!(" --clock {clock}"));
    let each: Vec<String> =
        takes.iter().flat_map(|it| &it.rules).map(|it| it.to_string()).collect();
    let take = match rules.game.has_pile_rules() {
        false => format!(" --take {} --last {}", rules.take, rules.last),
        true if each.is_empty() => String::new(),
        true => format!(" --take {}", each.join("/")),
    };
    let (piles, clock) = (piles.unwrap_or_default(), clock.unwrap_or_default());
    format!("nim-client match {}{piles}{take}{clock}", rules.game)
}

/// The sizes of `piles`, with `separator` between them.
pub(crate) fn sizes(piles: &[u32], separator: &str) -> String {
    piles.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}

/// "3 stones", or "piles of 3, 4, 5".
pub(crate) fn position(game: GameKind, piles: &[u32]) -> String {
    match piles {
        [size] => format!("{size} {}", game.unit(*size)),
        _ => format!("piles of {}", sizes(piles, ", ")),
    }
}

/// An explanation as lines, with an empty one between its parts.
pub(crate) fn explanation(passages: &[Passage]) -> Vec<String> {
    let lines = |passage: &Passage| match passage {
        Passage::Text(text) => paragraph(text),
        Passage::Table(rows) => rows.iter().map(|row| format!("  {}", printable(row))).collect(),
        _ => Vec::new(),
    };
    passages.iter().map(lines).collect::<Vec<_>>().join(&String::new())
}

/// The first step of a hint.
pub(crate) fn nudge(text: &str) -> Vec<String> {
    [paragraph(text), vec!["Type hint again for a picture.".into()]].concat()
}

/// One `step` of a hint, from 1, or else all of it. With `numbers`, pictures are described.
pub(crate) fn hint(advice: &Advice, step: Option<u8>, numbers: bool) -> Vec<String> {
    let text = |text: &str| Passage::Text(text.into());
    explanation(&match step {
        None => advice.whole(!numbers),
        Some(..=1) => return nudge(&advice.nudge),
        Some(2) => vec![
            text(&advice.caption),
            advice.picture.to_passage(!numbers),
            text("Type hint again for the move."),
        ],
        Some(_) => {
            let after = advice.after.as_ref().map(|after| after.to_passage(!numbers));
            [text(&format!("{} {}", advice.answer, advice.why))].into_iter().chain(after).collect()
        }
    })
}

/// `text` as printable lines that fit a terminal.
pub(crate) fn paragraph(text: &str) -> Vec<String> {
    indented(text, 0)
}

/// The same, with each line starting `indent` columns in.
pub(crate) fn indented(text: &str, indent: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= TEXT_WIDTH) {
            Some(line) => *line = format!("{line} {word}"),
            None => lines.push(format!("{:indent$}{word}", "")),
        }
    }
    lines
}
