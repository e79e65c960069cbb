//! What a file's text says that it imports, defines and does. It need not compile.

use std::collections::BTreeSet;

/// What stands in one file.
#[derive(Default)]
pub(super) struct Scan {
    /// Each dotted name that it imports: `from a import b` gives `a.b`.
    pub(super) imports: BTreeSet<String>,
    /// The names that it gives with `def` at any indent, `=` at its top level, or `import … as`.
    pub(super) names: BTreeSet<String>,
    /// The names that it takes as they are, with `from … import`.
    pub(super) taken: BTreeSet<String>,
    /// Whether a bracket is never closed or never opened, so that the rest cannot be trusted.
    pub(super) is_unbalanced: bool,
    /// Whether it does anything when it is run, besides defining things.
    pub(super) acts: bool,
}

impl Scan {
    /// Scans Python whose lines end in `\n`.
    pub(super) fn of(source: &str) -> Self {
        let (code, is_unbalanced) = code(source);
        let mut scan = Self { is_unbalanced, ..Self::default() };
        for line in code.lines() {
            let (first, rest) = split_name(line);
            if let ("def", rest) = split_name(line.trim_start()) {
                scan.names.insert(split_name(rest).0.into());
            } else if ["if", "while", "for", "try", "with"].contains(&first)
                || (!first.is_empty() && rest.starts_with('('))
            {
                scan.acts = true;
            } else if !first.is_empty() && rest.starts_with(['=', ':']) {
                scan.names.insert(first.into());
            }
            line.split([';', ':']).for_each(|statement| scan.note_imports(statement));
        }
        scan
    }

    fn note_imports(&mut self, statement: &str) {
        let (package, list) = match split_name(statement.trim_start()) {
            ("import", list) => (String::new(), list),
            ("from", rest) => match split_name(rest) {
                (package, rest) if split_name(rest).0 == "import" => {
                    (format!("{package}."), split_name(rest).1)
                }
                _ => return,
            },
            _ => return,
        };
        for item in list.trim_start_matches('(').split(',') {
            let (name, rest) = split_name(item.trim_start());
            self.imports.insert(format!("{package}{name}"));
            if let ("as", alias) = split_name(rest) {
                self.names.insert(split_name(alias).0.into());
            } else if !package.is_empty() {
                self.taken.insert(name.into());
            }
        }
    }
}

/// The dotted name that `text` starts with, and the rest from its next word.
fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    (name, rest.trim_start())
}

/// `source` without its comments and strings, and with each statement's lines joined; and
/// whether its brackets are unbalanced.
fn code(mut source: &str) -> (String, bool) {
    let (mut code, mut brackets, mut has_stray) = (String::new(), 0_usize, false);
    while let Some(first) = source.chars().next() {
        let (kept, length) = match first {
            '#' => (' ', source.find('\n').unwrap_or(source.len())),
            '\'' | '"' => ('"', string_length(source)),
            '\\' if source.starts_with("\\\n") => (' ', 2),
            '\n' if brackets > 0 => (' ', 1),
            _ => (first, first.len_utf8()),
        };
        match kept {
            '(' | '[' | '{' => brackets += 1,
            ')' | ']' | '}' if brackets == 0 => has_stray = true,
            ')' | ']' | '}' => brackets -= 1,
            _ => {}
        }
        code.push(kept);
        source = &source[length..];
    }
    (code, has_stray || brackets > 0)
}

/// The bytes in the string that `text` starts with. One that is not closed ends with its line.
fn string_length(text: &str) -> usize {
    let is_long = text.starts_with("'''") || text.starts_with("\"\"\"");
    let quote = &text[..if is_long { 3 } else { 1 }];
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '\n' if !is_long => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_wherever_they_stand_but_not_in_text() {
        for (source, imports) in [
            ("import a, b.c as d\n  from e.f import g", "a b.c e.f.g"),
            ("try: import a; import b", "a b"),
            ("from a import (b,  # why\n    c)\nimport d, \\\n  e", "a.b a.c d e"),
            ("from . import a\nfrom b import*", "..a b."),
            ("# import a\nprint('x; import b')\n'''It's\nimport c\n'''\nimportant = 1", ""),
            ("x = 'é#\\''; import a\ny = 'never closed\nimport b", "a b"),
        ] {
            assert_eq!(Vec::from_iter(Scan::of(source).imports).join(" "), imports, "{source}");
        }
    }

    #[test]
    fn defining_is_told_from_acting() {
        let source = "'''\nfor example\n'''\nimport a as b\nc: int = 1\ndef d(n):\n    e = f(n)\n";
        let scan = Scan::of(source);
        assert_eq!((Vec::from_iter(scan.names).join(" "), scan.acts), ("b c d".into(), false));
        for deed in ["d(1)", "b.play ()", "if __name__ == '__main__':\n    pass"] {
            assert!(Scan::of(&format!("{source}{deed}")).acts, "{deed}");
        }
    }
}
