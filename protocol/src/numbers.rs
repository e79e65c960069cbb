//! Lists of numbers as people type them.

use std::str::FromStr;

use crate::InvalidValue;

/// The zero of each script's digits that a keyboard may type. The other nine follow it.
const ZEROS: &str = "٠۰߀०০੦૦୦௦౦೦൦෦๐໐༠၀០᠐０";

/// `text` with the digits of any script as 0 to 9.
pub fn plain_digits(text: &str) -> String {
    let value = |c: char| {
        ZEROS.chars().find_map(|zero| {
            char::from_digit(u32::from(c).checked_sub(zero.into()).filter(|&n| n < 10)?, 10)
        })
    };
    text.chars().map(|c| value(c).unwrap_or(c)).collect()
}

/// The piles at the start of a game, as they were typed: `3,4,5`, `3 4 5` or `10,000`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypedPiles {
    /// The size of each pile.
    pub sizes: Vec<u32>,
    /// A sentence for a comma that was read as parting two piles, but may have meant thousands.
    pub doubt: Option<String>,
}

impl FromStr for TypedPiles {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let advice = "write whole numbers up to 10000 with commas between, such as 3,4,5";
        let (text, mut sizes, mut doubt) = (&plain_digits(text), Vec::new(), None);
        for word in text.split_whitespace() {
            let mut groups = word.split(',').peekable();
            while let Some(group) = groups.next() {
                let is_thousands = |next: &&str| next.len() == 3 && is_number(group);
                // Nobody writes a pile with a zero in front.
                if let Some(rest) =
                    groups.next_if(|next| is_thousands(next) && next.starts_with('0'))
                {
                    sizes.push(format!("{group}{rest}"));
                    continue;
                }
                if let Some(rest) =
                    groups.peek().filter(|next| is_thousands(next) && group.len() == 1)
                {
                    doubt = Some(format!(
                        "{group},{rest} could be one pile or two: write {group}{rest} for one, or \"{group}, {rest}\" for two."
                    ));
                }
                sizes.push(group.into());
            }
        }
        let sizes = list(&sizes.join(" ")).filter(|_| !has_gap(text));
        let sizes = sizes.ok_or_else(|| InvalidValue::new(advice))?;
        Ok(Self { sizes, doubt })
    }
}

/// One or more numbers, with commas, semicolons or spaces between or after them.
pub(crate) fn list(text: &str) -> Option<Vec<u32>> {
    let words = text.split(|c: char| c.is_whitespace() || ",;，、،".contains(c));
    let numbers: Option<Vec<u32>> =
        words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
    numbers.filter(|numbers| !numbers.is_empty() && !has_gap(text))
}

/// Whether a comma has nothing before it, as when a number was left out.
fn has_gap(text: &str) -> bool {
    text.rsplit(',').skip(1).any(|before| before.trim().is_empty())
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok_and(|number| number > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Vec<u32>, bool) {
        let TypedPiles { sizes, doubt } = text.parse().unwrap();
        (sizes, doubt.is_some())
    }

    #[test]
    fn every_spelling_of_three_piles_is_the_same() {
        for text in [
            "7,9,11",
            "7, 9, 11",
            " 7 9  11 ",
            "7,9,11,",
            "7;9;11",
            "7，9，11",
            "٧،٩،١١",
            "７ ९ ๑๑",
        ] {
            assert_eq!(read(text), (vec![7, 9, 11], false), "{text}");
        }
    }

    #[test]
    fn a_comma_for_thousands_is_understood_or_doubted() {
        assert_eq!(read("10,000"), (vec![10_000], false));
        assert_eq!(read("3,1,050,4"), (vec![3, 1_050, 4], false));
        assert_eq!(read("2,500"), (vec![2, 500], true));
        assert_eq!(read("2, 500"), (vec![2, 500], false));
        assert_eq!(read("100,200"), (vec![100, 200], false));
    }

    #[test]
    fn what_is_no_list_of_numbers_is_refused() {
        for text in ["", ",", "3,,4", ",3", "3,x", "-1", "2.5", "3,0x1", "99999999999"] {
            assert!(text.parse::<TypedPiles>().is_err(), "{text}");
        }
    }
}
