//! Keeps people's text from steering a terminal or a log.

use crate::InvalidValue;

/// The most characters that a name may have.
pub const MAX_NAME_CHARS: usize = 24;

/// Returns `text` on one line, without control, direction-changing or
/// invisible characters. Joiners stay, since several scripts need them.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if is_blank(c) { ' ' } else { c })
        .filter(|&c| !c.is_control() && !is_invisible(c))
        .collect()
}

/// Returns the printable form of a name with its spaces tidied, or why it
/// cannot be a name.
pub fn clean_name(name: &str) -> Result<String, InvalidValue> {
    let name = printable(name).split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().all(|c| c == ' ' || only_shapes_its_neighbours(c)) {
        Err(InvalidValue::new("a name needs at least one visible character"))
    } else if name.chars().count() > MAX_NAME_CHARS {
        Err(InvalidValue::new(format!("a name has at most {MAX_NAME_CHARS} characters")))
    } else {
        Ok(name)
    }
}

/// Line ends and tabs, and the blanks of Braille and of music, which Unicode does not call spaces.
fn is_blank(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' | '\u{2800}' | '\u{1d159}')
}

/// Joiners, fillers and variation selectors. With [`is_invisible`], they cover
/// Unicode's Default_Ignorable_Code_Point.
fn only_shapes_its_neighbours(c: char) -> bool {
    matches!(
        c,
        '\u{180b}'..='\u{180f}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{16fe4}'
            | '\u{e0100}'..='\u{e01ef}'
    )
}

fn is_invisible(c: char) -> bool {
    let steers_direction = matches!(
        c,
        '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}'
    );
    let shows_nothing = matches!(
        c,
        '\u{00ad}' | '\u{034f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{200b}'
            | '\u{2060}'..='\u{2065}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e00ff}' | '\u{e01f0}'..='\u{e0fff}'
    );
    steers_direction || shows_nothing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_marks_are_removed() {
        assert_eq!(printable("a\x1b[2Jb\u{9b}c\u{202e}d\u{2067}\x07"), "a[2Jbcd");
        assert_eq!(printable("one\ntwo\u{2028}three"), "one two three");
    }

    #[test]
    fn names_in_any_script_pass_whole() {
        for name in ["Zoë", "李小龙", "محمد", "علی\u{200c}رضا", "अनन्या", "👩\u{200d}🚀"]
        {
            assert_eq!(clean_name(name).unwrap(), name);
        }
    }

    #[test]
    fn a_name_is_visible_and_counted_in_characters() {
        assert!(clean_name(&"龙".repeat(24)).is_ok());
        for name in ["", "  ", "\u{200b}", "\u{200d}", "\u{180e}\u{2800}\u{e0100}", &"x".repeat(25)]
        {
            assert!(clean_name(name).is_err(), "{name:?}");
        }
    }
}
