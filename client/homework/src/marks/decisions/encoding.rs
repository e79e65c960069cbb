//! The encodings in which spreadsheets save text. Each gives back the very bytes that it read.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file's text is stored. Any byte order mark is part of the text.
#[derive(Clone, Copy)]
pub(super) struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding of `bytes` and their text, unless they are no text.
    pub(super) fn read(bytes: &[u8]) -> Option<(Self, String)> {
        let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(unmarked, |(it, _)| it);
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
        (!text.contains('\0')).then(|| (Self(encoding), text.into()))
    }

    /// Whether it is only the likeliest of the old code pages, which no file names.
    pub(super) fn is_a_guess(self) -> bool {
        self.0 == WINDOWS_1252
    }

    /// The bytes of `text`. A letter that the encoding lacks is written as its number.
    pub(super) fn write(self, text: &str) -> Vec<u8> {
        match self.0 {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => it.encode(text).0.into(),
        }
    }

    /// What `text` reads as once it has been written.
    pub(super) fn stored(self, text: &str) -> String {
        self.0.decode_without_bom_handling(&self.write(text)).0.into()
    }
}
