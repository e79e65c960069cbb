//! What a line typed at the prompt means. Whether a move is legal is the server's to say.

use nim_protocol::{GameKind, Wish, plain_digits};

use crate::console::MOST_LINE_BYTES;

/// A line that means something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Move(Wish),
    Say(String),
    Help,
    Rules,
    Hint,
    Claim,
    Resign,
    Quit,
}

/// Why a line means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Nonsense {
    #[error("Nothing was typed.")]
    Empty,
    #[error("That is not text that can be read (it is not UTF-8).")]
    NotText,
    #[error("That number is far too large.")]
    TooLarge,
    #[error("That line is far too long.")]
    TooLong,
    #[error("That is not a move.")]
    NotAMove,
}

/// Reads one line, with or without its line end. A move may name the pieces of `game`.
pub(crate) fn parse(line: &[u8], game: Option<GameKind>) -> Result<Input, Nonsense> {
    let text = text_of(line)?;
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    if fold(word) == "say" {
        return Ok(Input::Say(rest.trim().into()));
    }
    Ok(match fold(text).as_str() {
        "" => return Err(Nonsense::Empty),
        "help" | "?" => Input::Help,
        "rules" => Input::Rules,
        "hint" => Input::Hint,
        "claim" => Input::Claim,
        "resign" => Input::Resign,
        "quit" | "exit" | "q" => Input::Quit,
        folded => Input::Move(parse_move(&without_filler(folded, game))?),
    })
}

/// A line as it is compared with a word of command.
pub(crate) fn plain(line: &[u8]) -> Result<String, Nonsense> {
    text_of(line).map(fold)
}

fn text_of(line: &[u8]) -> Result<&str, Nonsense> {
    if line.len() > MOST_LINE_BYTES {
        return Err(Nonsense::TooLong);
    }
    let text = str::from_utf8(line).map_err(|_| Nonsense::NotText)?;
    Ok(text.trim_start_matches('\u{feff}').trim())
}

/// Lower case, with the full-width forms of an East Asian keyboard and any script's digits made plain.
fn fold(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    plain_digits(text).chars().map(|c| plain(c).to_ascii_lowercase()).collect()
}

/// Makes "2 from a" of "take 2 stones from pile a".
fn without_filler(text: &str, game: Option<GameKind>) -> String {
    let is_piece = |word| game.is_some_and(|game| [game.unit(1), game.unit(2)].contains(&word));
    let mut words = text.split_whitespace().peekable();
    words.next_if(|word| matches!(*word, "take" | "remove"));
    let kept = words.filter(|&word| !matches!(word, "pile" | "heap" | "row") && !is_piece(word));
    kept.collect::<Vec<_>>().join(" ")
}

fn parse_move(text: &str) -> Result<Wish, Nonsense> {
    let is_letter = |c: char| c.is_ascii_lowercase();
    let (letter, number) = if let Some(rest) = text.strip_prefix(is_letter) {
        let rest = rest.trim_start();
        (text.bytes().next(), rest.strip_prefix(',').unwrap_or(rest))
    } else if let Some(rest) = text.strip_suffix(is_letter) {
        let from =
            rest.trim_end().strip_suffix("from").filter(|_| rest.ends_with(char::is_whitespace));
        (text.bytes().last(), from.or(rest.trim_end().strip_suffix(',')).unwrap_or(rest))
    } else {
        (None, text)
    };
    let number = number.trim();
    let digits = number.strip_prefix('+').unwrap_or(number);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Nonsense::NotAMove);
    }
    let count = digits.parse().map_err(|_| Nonsense::TooLarge)?;
    Ok(Wish { pile: letter.map(|letter| letter - b'a'), count })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &[u8]) -> Result<Input, Nonsense> {
        super::parse(line, Some(GameKind::Stones))
    }

    #[test]
    fn every_spelling_of_three_is_three() {
        for line in [
            "3",
            "  3 ",
            "03",
            "+3",
            "３",
            "3\r\n",
            "\u{feff}3",
            "\u{3000}＋３",
            "000000000000000000003",
            "take 3",
            "Remove 3",
            "take 3 stones",
        ] {
            assert_eq!(
                parse(line.as_bytes()),
                Ok(Input::Move(Wish { pile: None, count: 3 })),
                "{line:?}"
            );
        }
    }

    #[test]
    fn every_spelling_of_three_from_b_is_three_from_b() {
        for line in [
            "B3",
            "b 3",
            "b,3",
            "b, 3",
            "3b",
            "3 B",
            "3,b",
            "3 from B",
            "3 FROM b",
            "Ｂ３",
            "take 3 from b",
            "take b3",
            "remove 3 stones from pile B",
            "pile b 3",
        ] {
            assert_eq!(
                parse(line.as_bytes()),
                Ok(Input::Move(Wish { pile: Some(1), count: 3 })),
                "{line:?}"
            );
        }
    }

    #[test]
    fn what_only_looks_like_a_move_is_refused() {
        for line in [
            "abc",
            "2abc",
            "2.5",
            "-1",
            "1 2",
            "1,2",
            "b",
            "b3c",
            "1e3",
            "0x3",
            "++3",
            "b,,3",
            "3 from",
            "3fromb",
            "²",
            "é3",
            "take",
            "take 1 2",
            "take 2 dozen",
            "2 take",
        ] {
            assert_eq!(parse(line.as_bytes()), Err(Nonsense::NotAMove), "{line:?}");
        }
        assert_eq!(parse(b" \r"), Err(Nonsense::Empty));
        assert_eq!(parse(b"\xff3"), Err(Nonsense::NotText));
        assert_eq!(parse(b"4294967299"), Err(Nonsense::TooLarge));
        assert_eq!(parse(&[b'1'; 2000]), Err(Nonsense::TooLong));
    }

    #[test]
    fn chat_keeps_its_own_letters() {
        assert_eq!(parse("SAY  Good Game！".as_bytes()), Ok(Input::Say("Good Game！".into())));
        assert_eq!(parse(b"saying 3"), Err(Nonsense::NotAMove));
    }

    #[test]
    fn every_word_for_quitting_quits() {
        for line in [" Quit ", "exit", "q"] {
            assert_eq!(parse(line.as_bytes()), Ok(Input::Quit), "{line:?}");
        }
    }
}
