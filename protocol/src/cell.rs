//! Keeps people's text as text in a spreadsheet.

use crate::printable;

/// A longer number is shown with an exponent.
const MOST_DIGITS: usize = 11;
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Puts an apostrophe before what a spreadsheet would take for a formula, a number or a date.
pub fn spreadsheet_text(cell: &str) -> String {
    let cell = printable(cell).trim().to_string();
    let lower = cell.to_lowercase();
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|it| it.starts_with(word));
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_changed = match cell.chars().next() {
        None => false,
        Some(first) if cell.bytes().all(|byte| byte.is_ascii_digit()) => {
            first == '0' || cell.len() > MOST_DIGITS
        }
        Some(first) if first.is_numeric() => {
            words.all(|word| is_month(word) || ["e", "t", "am", "pm", "a", "p"].contains(&word))
        }
        Some(first) if first.is_alphabetic() => {
            ["true", "false"].contains(&&*lower)
                || cell.contains(char::is_numeric) && words.all(is_month)
        }
        Some(_) => true,
    };
    if is_changed { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_guarded() {
        for cell in [
            "=cmd",
            "+1",
            "-x",
            "@a",
            "007",
            "1e5",
            "March 1",
            "sep-2",
            "1/2",
            "TRUE",
            "123456789012",
        ] {
            assert_eq!(spreadsheet_text(cell), format!("'{cell}"));
        }
        for cell in ["", "12345", "May", "April March", "O'Neil", "李小龙", "a1234567", "22jdoe"]
        {
            assert_eq!(spreadsheet_text(cell), cell);
        }
        assert_eq!([spreadsheet_text("\t=1"), spreadsheet_text("a\t=1")], ["'=1", "a =1"]);
    }
}
