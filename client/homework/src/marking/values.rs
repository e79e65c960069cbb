//! Reads the values in a sheet, and says what is wrong with one in a teacher's words.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use nim_protocol::{Last, Take};
use serde::de::value::SeqAccessDeserializer;
use serde::{Deserialize, Deserializer, de};

use super::rules::{LARGEST_TAKE, Takes};

/// The limits of an opening.
const MOST_WAYS: usize = 12;
const MOST_LINES: usize = 20;
const LONGEST_LINE: usize = 200;

/// A number such as a check's points.
pub(super) fn whole<'de, D: Deserializer<'de>, T: From<u16>>(from: D) -> Result<T, D::Error> {
    let number = toml::Value::deserialize(from)?.as_integer().and_then(|it| u16::try_from(it).ok());
    number
        .map(T::from)
        .ok_or_else(|| de::Error::custom("expected a whole number from 0 to 65535, without quotes"))
}

/// The same, for a key that may be left out.
pub(super) fn some_whole<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i64>, D::Error> {
    whole(from).map(Some)
}

/// Names with their points, in the order in which they are written.
pub(super) fn items<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, u32)>, D::Error> {
    #[derive(Deserialize)]
    struct Whole(#[serde(deserialize_with = "whole")] u32);

    let mut items = Vec::from_iter(BTreeMap::<toml::Spanned<String>, Whole>::deserialize(from)?);
    items.sort_by_key(|(name, _)| name.span().start);
    Ok(items.into_iter().map(|(name, Whole(points))| (name.into_inner(), points)).collect())
}

/// A list of any values.
pub(super) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a list in [ ]")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items))
        }
    }
    from.deserialize_seq(List(PhantomData))
}

/// Any value whose words are ours, and may be in any case.
pub(super) fn words<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<T, D::Error> {
    fn lower(value: &mut toml::Value) {
        match value {
            toml::Value::String(word) => *word = word.trim().to_lowercase(),
            toml::Value::Array(values) => values.iter_mut().for_each(lower),
            toml::Value::Table(table) => table.iter_mut().for_each(|(_, value)| lower(value)),
            _ => {}
        }
    }
    let mut value = toml::Value::deserialize(from)?;
    lower(&mut value);
    value.try_into().map_err(|error: toml::de::Error| de::Error::custom(error.message()))
}

/// What taking the last piece does.
pub(super) fn last<'de, D: Deserializer<'de>>(from: D) -> Result<Last, D::Error> {
    String::deserialize(from)?.parse().map_err(de::Error::custom)
}

/// What a move may take.
pub(super) fn takes<'de, D: Deserializer<'de>>(from: D) -> Result<Takes, D::Error> {
    let text = String::deserialize(from)?;
    if text.trim().eq_ignore_ascii_case("half") {
        return Ok(Takes::Half);
    }
    let mut counts: Vec<i64> = match text.parse().map_err(de::Error::custom)? {
        Take::Any => Vec::new(),
        Take::UpTo(most) => (1..=most.into()).collect(),
        Take::List(counts) => counts.into_iter().map(i64::from).collect(),
    };
    counts.sort_unstable();
    counts.dedup();
    match counts.last() {
        Some(2..=LARGEST_TAKE) => Ok(Takes::Counts(counts)),
        _ => Err(de::Error::custom(format!(
            "the most that a move takes must be 2 to {LARGEST_TAKE}"
        ))),
    }
}

/// The lines to type for each way into a game. A number needs no quotes.
pub(super) fn opening<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Vec<String>>, D::Error> {
    let line = |line: &toml::Value| match line {
        toml::Value::Integer(number) => Some(number.to_string()),
        toml::Value::String(text) if text.len() <= LONGEST_LINE => {
            Some(text.clone()).filter(|text| !text.contains(char::is_control))
        }
        _ => None,
    };
    let way = |way: &toml::Value| {
        way.as_array().filter(|lines| lines.len() <= MOST_LINES)?.iter().map(line).collect()
    };
    let ways = toml::Value::deserialize(from)?;
    let ways = ways.as_array().filter(|ways| ways.len() <= MOST_WAYS);
    ways.and_then(|ways| ways.iter().map(way).collect()).ok_or_else(|| {
        de::Error::custom(format!(
            "opening needs a list for each way in, as in [[\"1\", \"yes\"], [\"2\"]]: up to \
             {MOST_WAYS} lists of {MOST_LINES} answers, each one line of up to {LONGEST_LINE} bytes"
        ))
    })
}
