//! When two names are the same, and how to make one differ.

use nim_protocol::MAX_NAME_CHARS;
use unicode_normalization::UnicodeNormalization;

/// What is left of a name when case, width, spacing and joiners are ignored.
pub(crate) fn key(name: &str) -> String {
    name.nfkc()
        .filter(|c| {
            !c.is_whitespace() && !matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
        })
        .flat_map(char::to_lowercase)
        .collect()
}

/// Whether a game against the computer already uses this name.
pub(crate) fn is_reserved(name: &str) -> bool {
    matches!(key(name).as_str(), "computer" | "player")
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
        for name in ["Computer", "PLAYER", "Ｃｏｍｐｕｔｅｒ", "Com\u{200d}puter", "Pla yer"]
        {
            assert!(is_reserved(name), "{name}");
        }
        assert!(!is_reserved("Computer 2"));
    }

    #[test]
    fn a_numbered_name_still_fits() {
        assert_eq!(numbered("Ana", 2), "Ana 2");
        assert_eq!(numbered(&"龙".repeat(24), 10), format!("{} 10", "龙".repeat(21)));
    }
}
