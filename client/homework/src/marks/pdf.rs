//! Plain text as a PDF, in a font that every reader has.

use encoding_rs::WINDOWS_1252;

/// What fits inside the margins of a page, which is small enough for both A4 and Letter.
const COLUMNS: usize = 82;
const LINES: usize = 56;
const PAGE: &str =
    "/Type /Page /Parent 2 0 R /MediaBox [0 0 595 792] /Resources << /Font << /F 3 0 R >> >>";
const OPENING: &str = "BT /F 10 Tf 12 TL 50 742 Td\n";
const FONT: &str =
    "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>";
/// The catalogue, the list of pages and the font come first. Each page is followed by its text.
const FIRST_PAGE: usize = 4;

/// Whether the font has every letter of `text`.
pub(super) fn can_show(text: &str) -> bool {
    text.chars().all(|letter| code(letter).is_some())
}

/// The document, with `?` for each letter that the font lacks.
pub(super) fn pdf(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().flat_map(wrap));
    let (pages, number) = (lines.chunks(LINES), |page: usize| FIRST_PAGE + 2 * page);
    let kids = String::from_iter((0..pages.len()).map(|page| format!("{} 0 R ", number(page))));
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        FONT.into(),
    ];
    for (page, lines) in pages.enumerate() {
        let shown = String::from_iter(lines.iter().map(|line| format!("<{}> '\n", hex(line))));
        let stream = format!("{OPENING}{shown}ET");
        objects.push(format!("<< {PAGE} /Contents {} 0 R >>", number(page) + 1));
        objects.push(format!("<< /Length {} >>\nstream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut places) = (String::from("%PDF-1.4\n"), String::new());
    for (object, number) in objects.iter().zip(1..) {
        places += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    )
}

fn code(letter: char) -> Option<u8> {
    WINDOWS_1252
        .encode(letter.encode_utf8(&mut [0; 4]))
        .0
        .as_ref()
        .try_into()
        .ok()
        .map(|[it]: [u8; 1]| it)
}

/// In this form, no text can be taken for a command.
fn hex(line: &[char]) -> String {
    line.iter().map(|&letter| format!("{:02x}", code(letter).unwrap_or(b'?'))).collect()
}

fn wrap(line: &str) -> Vec<Vec<char>> {
    let letters = Vec::from_iter(line.chars());
    let (mut rest, mut lines) = (&letters[..], Vec::new());
    while rest.len() > COLUMNS {
        let end = rest[..COLUMNS].iter().rposition(|&it| it == ' ').map_or(COLUMNS, |at| at + 1);
        lines.push(rest[..end].into());
        rest = &rest[end..];
    }
    lines.push(rest.into());
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_wrapped_onto_pages_that_the_index_finds() {
        let file = pdf(&format!("é)李\n{}", "x".repeat(COLUMNS * LINES)));
        assert!(file.contains("<e9293f> '") && file.contains("/Count 2"), "{file}");
        let places = Vec::from_iter(file.lines().filter_map(|it| it.strip_suffix(" 00000 n ")));
        assert_eq!(places.len(), 7);
        for (place, number) in places.iter().zip(1..) {
            assert!(file[place.parse().unwrap()..].starts_with(&format!("{number} 0 obj")));
        }
    }
}
