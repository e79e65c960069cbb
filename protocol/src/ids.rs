//! Identifiers. In JSON each is a string, since JavaScript rounds large numbers.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::InvalidValue;

/// Defines an identifier that is raw bytes in a frame and hexadecimal in text.
macro_rules! random_id {
    ($(#[$meta:meta])* $name:ident, $bytes:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
        pub struct $name(pub [u8; $bytes]);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                const { assert!($bytes % 8 == 0) };
                let (words, _) = self.0.as_chunks();
                words.iter().try_for_each(|word| write!(f, "{:016x}", u64::from_be_bytes(*word)))
            }
        }

        impl FromStr for $name {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                parse_hex(text).map(Self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    self.0.serialize(serializer)
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    from_text(deserializer)
                } else {
                    Deserialize::deserialize(deserializer).map(Self)
                }
            }
        }
    };
}

random_id!(
    /// Names a server's store, so that a client knows which secret to send.
    #[derive(Debug)]
    ServerId, 16
);
random_id!(
    /// Proves who a player is. Its `Debug` form hides it.
    Secret, 16
);
random_id!(
    /// Names one game.
    #[derive(Debug)]
    GameId, 8
);
random_id!(
    /// Names one of a player's seats. The client draws it, so that asking
    /// again after a dropped link finds the same seat instead of a new one.
    #[derive(Debug)]
    SeatToken, 8
);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

fn parse_hex<const N: usize>(text: &str) -> Result<[u8; N], InvalidValue> {
    let digits: Option<Vec<u32>> = text.chars().map(|c| c.to_digit(16)).collect();
    match digits {
        Some(digits) if digits.len() == 2 * N => {
            Ok(std::array::from_fn(|i| (digits[2 * i] * 16 + digits[2 * i + 1]) as u8))
        }
        _ => Err(InvalidValue::new(format!("an id is {} characters from 0-9 and a-f", 2 * N))),
    }
}

fn from_text<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: fmt::Display>,
{
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

/// Fixes the start of a game and every choice that the computer makes in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Seed(pub u64);

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&self.0)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            from_text(deserializer).map(Self)
        } else {
            u64::deserialize(deserializer).map(Self)
        }
    }
}

/// Five capital letters that name a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct RoomCode([u8; 5]);

impl FromStr for RoomCode {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        <[u8; 5]>::try_from(text.trim().as_bytes())
            .ok()
            .filter(|letters| letters.iter().all(u8::is_ascii_alphabetic))
            .map(|letters| Self(letters.map(|letter| letter.to_ascii_uppercase())))
            .ok_or_else(|| InvalidValue::new("a room code is five letters, like KXQMB"))
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&letter| write!(f, "{}", char::from(letter)))
    }
}

impl Serialize for RoomCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for RoomCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_text(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_ignores_case_and_is_five_letters() {
        assert_eq!("kxQmb".parse::<RoomCode>().unwrap().to_string(), "KXQMB");
        for text in ["", "KXQM", "KXQMBB", "KXQM8", "KXQÉ"] {
            assert!(text.parse::<RoomCode>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_id_is_exactly_its_hex_digits() {
        let id: GameId = "00ff10a0000000Ab".parse().unwrap();
        assert_eq!(id.0, [0, 255, 16, 160, 0, 0, 0, 171]);
        for text in ["", "00ff", "+0ff10a0000000ab", "é0ff10a0000000a"] {
            assert!(text.parse::<GameId>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_secret_does_not_show_in_debug_output() {
        assert_eq!(format!("{:?}", Secret([0xab; 16])), "Secret(..)");
    }
}
