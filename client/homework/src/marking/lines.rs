//! Splits what a program printed into lines, and each line into its wording and its amounts.

/// Marks that end a sentence or wrap a list, and never draw a pile.
const PUNCTUATION: &str = ".,:;!?¿¡'\"()[]{}";
/// The rest of a longer line is passed over, which bounds the work that it can cause.
const MOST_AMOUNTS: usize = 40;
const LONGEST_SHAPE: usize = 600;
/// From 1 up. Many programs have a sentence of its own for a single piece.
const NUMBER_WORDS: [&[&str]; 5] =
    [&["one", "um", "uma", "un", "una", "une"], &["two"], &["three"], &["four"], &["five"]];

/// A number in a line, or the length of a drawing such as `OOOO` or `| | |`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Amount {
    pub(super) value: i64,
    /// What it is drawn with, unless it is written in digits.
    pub(super) piece: Option<char>,
}

/// One line that is not blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) text: String,
    /// The line with its amounts blanked, and without case, punctuation or a plural's `s`.
    pub(super) shape: String,
    pub(super) amounts: Vec<Amount>,
}

/// The lines of `output`. In a game that `counts_up`, of the numbers in a row only the last is kept.
pub(super) fn split(output: &str, counts_up: bool) -> Vec<Line> {
    let plain = anstream::adapter::strip_str(output).to_string().replace('\u{fe0f}', "");
    let texts = plain.split(['\n', '\r']).map(str::trim).filter(|text| !text.is_empty());
    texts.map(|text| parse(text, counts_up)).collect()
}

fn parse(text: &str, counts_up: bool) -> Line {
    let chars: Vec<char> = text.chars().collect();
    let (mut shape, mut amounts, mut at) = (String::new(), Vec::<Amount>::new(), 0);
    while at < chars.len() && amounts.len() < MOST_AMOUNTS && shape.len() < LONGEST_SHAPE {
        let letters = chars[at..].iter().take_while(|c| c.is_alphabetic());
        let (length, word) = (letters.clone().count(), String::from_iter(letters).to_lowercase());
        let spelled = NUMBER_WORDS.iter().zip(1..).find(|(words, _)| words.contains(&&*word));
        let spelled = spelled.map(|(_, value)| (Amount { value, piece: None }, length));
        if let Some((amount, length)) =
            number(&chars, at).or(spelled).or_else(|| drawing(&chars, at))
        {
            let is_in_a_row = counts_up && amount.piece.is_none() && shape.ends_with("# ");
            if amounts.pop_if(|last| is_in_a_row && last.value + 1 == amount.value).is_none() {
                shape.extend([amount.piece.unwrap_or('#'), ' ']);
            }
            amounts.push(amount);
            at += length;
        } else if length > 0 {
            at += length;
            shape += word.trim_end_matches('s');
            shape.push(' ');
        } else {
            at += chars[at..].iter().take_while(|c| c.is_ascii_digit()).count().max(1);
        }
    }
    Line { text: text.into(), shape, amounts }
}

/// The number that starts at `at`, and how many characters it has.
fn number(chars: &[char], at: usize) -> Option<(Amount, usize)> {
    // The dash in "1-4" or "--3--" is no sign.
    let is_negative =
        chars[at] == '-' && (at == 0 || !(chars[at - 1].is_alphanumeric() || chars[at - 1] == '-'));
    let digits =
        chars[at + usize::from(is_negative)..].iter().take_while(|c| c.is_ascii_digit()).count();
    let mut length = digits + usize::from(is_negative);
    let value: i32 = chars[at..at + length].iter().collect::<String>().parse().ok()?;
    if chars[at + length..].starts_with(&['.', '0']) {
        length += 2;
    }
    Some((Amount { value: value.into(), piece: None }, length))
}

/// The same for a row of one mark, which may be spaced out or printed as a list.
fn drawing(chars: &[char], at: usize) -> Option<(Amount, usize)> {
    let piece = chars[at];
    if piece.is_whitespace() || piece.is_ascii_digit() || PUNCTUATION.contains(piece) {
        return None;
    }
    let is_in_a_word =
        |index: usize| chars.get(index).is_some_and(|c| c.is_alphanumeric() && *c != piece);
    let (mut count, mut end) = (0, at);
    for (index, &c) in chars.iter().enumerate().skip(at) {
        if c == piece {
            let run_ends =
                index + chars[index..].iter().take_while(|&&c| c == piece).take(40).count();
            if piece.is_alphabetic() && is_in_a_word(run_ends) {
                break;
            }
            (count, end) = (count + 1, index + 1);
        } else if !" ,'".contains(c) || index - end >= 4 {
            break;
        }
    }
    let is_a_joint = count == 1 && (is_in_a_word(end) || (at > 0 && is_in_a_word(at - 1)));
    (count > 0 && !is_a_joint).then_some((Amount { value: count, piece: Some(piece) }, end - at))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_drawings_are_amounts_and_words_are_not() {
        for (text, values) in [
            ("Take 1-4 of the 17.0 left: -3", &[1, 4, 17, -3][..]),
            ("Stones: OOOOO Over", &[5]),
            ("| | | (3)", &[3, 3]),
            ("['O', 'O']", &[2]),
            ("\x1b[33m⚽\u{fe0f}⚽\u{fe0f}\x1b[0m", &[2]),
            ("-- Turn 12 --", &[2, 12, 2]),
            ("Oops, a well-known ball...", &[1]),
            ("Someone tirou uma peça, and Three more", &[1, 3]),
        ] {
            let amounts: Vec<_> =
                split(text, false)[0].amounts.iter().map(|amount| amount.value).collect();
            assert_eq!(amounts, values, "{text}");
        }
    }

    #[test]
    fn of_numbers_that_are_counted_only_the_last_is_kept() {
        let lines = split("I say 7! 8! 9!\nI say 12", true);
        assert_eq!((&lines[0].shape, lines[0].amounts[1].value), (&lines[1].shape, 9));
    }

    #[test]
    fn a_huge_line_or_number_gives_few_amounts() {
        assert_eq!(split(&"1, 2, ".repeat(9_000), false)[0].amounts.len(), MOST_AMOUNTS);
        assert_eq!(split(&"1".repeat(60_000), false)[0].amounts, []);
    }

    #[test]
    fn a_shape_ignores_amounts_plurals_and_punctuation() {
        let lines = split("It takes 1 ball\r\n\n  It takes 14 Balls.\nYou take 1 ball", false);
        assert!(lines[0].shape == lines[1].shape && lines[0].shape != lines[2].shape);
    }
}
