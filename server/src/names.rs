//! When two names are the same, how to make one differ, and the letters of codes.

use std::fmt::Display;

use nim_protocol::{MAX_NAME_CHARS, Refusal, clean_name};
use rand::{Rng, RngExt};
use unicode_normalization::UnicodeNormalization;

use crate::refused::{OrRefused, Refused};

/// No I, L or O, which pass for 1 and 0; no U, which passes for V; and no other
/// vowel, so that a code spells no word.
pub(crate) const CODE_LETTERS: &[u8] = b"BCDFGHJKMNPQRSTVWXYZ";

/// What a pupil is called in stored games and logs, and to anyone outside the class.
pub(crate) const PUPIL: &str = "Pupil";

/// What a player who has been deleted is called in other people's games and tournaments.
pub(crate) const DELETED: &str = "Deleted player";

/// Random letters for a code.
pub(crate) fn code_letters<const N: usize>(dice: &mut impl Rng) -> [u8; N] {
    std::array::from_fn(|_| CODE_LETTERS[dice.random_range(..CODE_LETTERS.len())])
}

/// A name as someone typed it, tidied.
pub(crate) fn read(name: &str) -> OrRefused<String> {
    clean_name(name).map_err(unfit)
}

/// The refusal of a name, with the reason `why`.
pub(crate) fn unfit(why: impl Display) -> Refused {
    Refused(Refusal::NameNeeded, format!("That name will not do: {why}."))
}

/// What is left of a name when case, width, spacing and all that is invisible are ignored.
pub(crate) fn key(name: &str) -> String {
    let is_visible = |c: &char| clean_name(c.encode_utf8(&mut [0; 4])).is_ok();
    // In this order, so that an invisible character cannot keep a letter and its accent apart.
    name.chars().filter(is_visible).nfkc().filter(is_visible).flat_map(char::to_lowercase).collect()
}

/// Whether games already use this name, for the computer or for someone who has no other.
pub(crate) fn is_reserved(name: &str) -> bool {
    matches!(key(name).as_str(), "computer" | "player" | "deletedplayer")
}

/// `name` with a number after it, cut to fit.
pub(crate) fn numbered(name: &str, number: u32) -> String {
    let suffix = format!(" {number}");
    let stem: String = name.chars().take(MAX_NAME_CHARS - suffix.len()).collect();
    format!("{}{suffix}", stem.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reserved_name_cannot_be_had_by_respelling() {
        for name in
            ["Computer", DELETED, "PLAYER", "Ｃｏｍｐｕｔｅｒ", "Com\u{200d}puter", "Pla yer"]
        {
            assert!(is_reserved(name), "{name}");
        }
        for c in
            "\u{180b}\u{180e}\u{2800}\u{e0100}\u{17b4}\u{1d173}\u{1d159}\u{3164}\u{fff0}".chars()
        {
            assert!(is_reserved(&format!("Computer{c}")), "{c:?}");
            assert_eq!(key(&format!("Zoe{c}\u{308}")), key("Zoë"));
        }
        assert!(!is_reserved("Computer 2"));
    }

    #[test]
    fn a_numbered_name_still_fits() {
        assert_eq!(numbered("Ana", 2), "Ana 2");
        assert_eq!(numbered(&"龙".repeat(24), 10), format!("{} 10", "龙".repeat(21)));
    }
}
