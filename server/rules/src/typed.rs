//! Rules as a person types them into a form or a link.

use std::str::FromStr;

use nim_protocol::{
    InvalidValue, Level, PileRule, Setup, TypedPiles, TypedRules, TypedTake, plain_digits,
    printable,
};

use super::{Asked, BadRules};

/// How much of a bad value is repeated in its refusal.
const MOST_QUOTED: usize = 40;

/// What some typed rules ask for.
pub struct Read {
    /// The game.
    pub setup: Setup,
    /// Each pile's rule, if they have their own.
    pub pile_rules: Vec<PileRule>,
    /// The computer's level.
    pub level: Option<Level>,
}

impl Read {
    /// All that makes its rules.
    pub fn asked(&self) -> Asked<'_> {
        Asked(&self.setup, &self.pile_rules)
    }
}

/// Reads each field, and does not yet ask whether they make a game.
pub fn read(typed: &TypedRules) -> Result<Read, BadRules> {
    let piles: Option<TypedPiles> = field("A start of", &typed.piles)?;
    if let Some(doubt) = piles.as_ref().and_then(|piles| piles.doubt.clone()) {
        return Err(BadRules(doubt));
    }
    let TypedTake { take, pile_rules, .. } = field("Taking", &typed.take)?.unwrap_or_default();
    let setup = Setup {
        game: field("The game", &typed.game)?,
        piles: piles.map(|piles| piles.sizes),
        take,
        last: field("The ending", &typed.last)?,
        first: field("The first mover", &typed.first)?,
        clock: field("A clock of", &typed.clock)?,
    };
    Ok(Read { setup, pile_rules, level: field("The level", &typed.level)? })
}

fn field<T: FromStr<Err = InvalidValue>>(what: &str, text: &str) -> Result<Option<T>, BadRules> {
    let text = text.trim();
    (!text.is_empty()).then(|| plain_digits(text).parse()).transpose().map_err(|why| {
        let quoted: String = printable(text).chars().take(MOST_QUOTED).collect();
        BadRules(format!("{what} {quoted} will not do: {why}."))
    })
}

#[cfg(test)]
mod tests {
    use nim_protocol::{GameKind, Take};

    use super::*;

    #[test]
    fn rules_are_read_as_they_are_worded_and_in_any_digits() {
        assert_eq!(typed("٢١", "1, 3 or ٤"), typed("21", "1,3,4"));
        assert_eq!(typed("21", "1 OR 2").unwrap().take, Some(Take::List(vec![1, 2])));
    }

    fn typed(piles: &str, take: &str) -> Result<Setup, String> {
        let (game, piles, take) = ("Balls".into(), piles.into(), take.into());
        let typed = TypedRules { game, piles, take, ..TypedRules::default() };
        read(&typed).map(|read| read.setup).map_err(|why| why.0)
    }

    #[test]
    fn empty_fields_are_left_to_the_named_game() {
        assert_eq!(typed(" ", ""), Ok(Setup { game: Some(GameKind::Balls), ..Setup::default() }));
        assert_eq!(typed("10,000", "1 to 4").unwrap().take, Some(Take::UpTo(4)));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert!(
            typed("", "2-4").unwrap_err().contains("Taking 2-4 will not do: it must include 1")
        );
        assert!(typed("2,500", "").unwrap_err().contains("one pile or two"));
    }
}
