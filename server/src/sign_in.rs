//! The code with which a player signs in on another device.

use std::fmt;

use rand::Rng;

use crate::names;

/// Twelve letters, which at two guesses a second nobody finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SignInCode(pub(crate) [u8; 12]);

impl SignInCode {
    /// A new one.
    pub(crate) fn draw(dice: &mut impl Rng) -> Self {
        Self(names::code_letters(dice))
    }

    /// Whether `text` holds a code, or most of one: two of its groups with their dash, or nearly all its letters.
    pub(crate) fn shows_in(text: &str) -> bool {
        let shape = |c: char| match u8::try_from(c.to_ascii_uppercase()) {
            Ok(letter) if names::CODE_LETTERS.contains(&letter) => 'x',
            _ if c.is_alphanumeric() => 'o',
            _ => '-',
        };
        let shape: String = names::key(text).chars().map(shape).collect();
        shape.contains("xxxx-xxxx") || shape.replace('-', "").contains(&"x".repeat(11))
    }

    /// The code that someone typed, in any case and with any dashes or spaces.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let letters: Vec<u8> = names::key(text)
            .chars()
            .filter(|c| c.is_alphanumeric())
            .map(|c| c.try_into().ok())
            .collect::<Option<_>>()?;
        letters.to_ascii_uppercase().try_into().ok().map(Self)
    }
}

impl fmt::Display for SignInCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.0.chunks(4).map(String::from_utf8_lossy).collect();
        f.write_str(&groups.join("-"))
    }
}

impl fmt::Debug for SignInCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SignInCode(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_of_a_code_is_noticed_in_a_name() {
        for text in ["GKKG-TXDN-GJG", "Kai GKKG-TXDN-GJGQ", "gkkg txdn gjgq", "GKKG–TXDN"] {
            assert!(SignInCode::shows_in(text), "{text}");
        }
        for name in ["Alexandrina B", "Krzysztof Krzyżanowski", "Smith-Smythe", "Gwyn Rhys"] {
            assert!(!SignInCode::shows_in(name), "{name}");
        }
    }

    #[test]
    fn a_code_is_read_back_whatever_its_case_and_dashes() {
        let code = SignInCode(*b"BCDFGHJKMNPQ");
        assert_eq!(code.to_string(), "BCDF-GHJK-MNPQ");
        for text in ["BCDF-GHJK-MNPQ", "bcdfghjkmnpq", " bcdf – ghjk mnpq.", "ＢＣＤＦ-GHJK-MNPQ"]
        {
            assert_eq!(SignInCode::read(text), Some(code), "{text}");
        }
        assert_eq!(
            [SignInCode::read("BCDF-GHJK"), SignInCode::read("BCDF-GHJK-MNP龙")],
            [None, None]
        );
    }
}
