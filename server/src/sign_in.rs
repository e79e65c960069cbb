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

    /// Whether `text` has just the letters that a code could have.
    pub(crate) fn is_one(text: &str) -> bool {
        Self::read(text)
            .is_some_and(|code| code.0.iter().all(|letter| names::CODE_LETTERS.contains(letter)))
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
