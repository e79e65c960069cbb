//! `functions`, `cases` and `docstrings`: what the source itself must have.

use std::collections::BTreeSet;

use crate::marking::playable::{Comment, Function, Outline};
use crate::marking::rules::{LARGEST_START, Rules};
use crate::marking::sheet::Docstrings;
use crate::marking::verdict::{UNCOMPILED, Verdict};

/// A file's name, and what Python found in it.
pub(in crate::marking) type Source<'a> = (&'a str, &'a Outline);

/// Words by which a comment says that it lists things to try. A docstring needs one of the first three.
const TRIAL_WORDS: [&str; 7] = ["test", "cases", "example", "case", "try", "tried", "e.g"];
const FAULT_WORDS: [&str; 5] = ["invalid", "bad", "wrong", "illegal", "reject"];

fn uncompiled(sources: &[Source]) -> Option<Verdict> {
    let (_, broken) = sources.iter().find(|(_, outline)| !outline.error.is_empty())?;
    Some(Verdict::unsure(format!("{UNCOMPILED}({}).", broken.error)))
}

/// Whether one of `sources` has a function of this name.
pub(in crate::marking) fn has_function(sources: &[Source], name: &str) -> bool {
    sources.iter().any(|(_, outline)| {
        outline.functions.iter().any(|function| function.name == name)
            || outline.names.iter().any(|other| other == name)
    })
}

/// Whether `sources` have all of these functions.
pub(in crate::marking) fn functions(sources: &[Source], names: &[String]) -> Verdict {
    let missing: Vec<&str> =
        names.iter().map(String::as_str).filter(|name| !has_function(sources, name)).collect();
    if missing.is_empty() {
        return Verdict::pass();
    }
    uncompiled(sources).unwrap_or_else(|| {
        Verdict::fail(format!("It has no function named {}.", missing.join(" or ")))
    })
}

/// Whether a comment in or under the function `name` gives bad inputs to test with.
pub(in crate::marking) fn cases(sources: &[Source], name: &str, rules: &Rules) -> Verdict {
    let (mut is_defined, mut inside, mut elsewhere) = (None, String::new(), String::new());
    for (file, outline) in sources {
        let function = outline.functions.iter().find(|function| function.name == name);
        is_defined = is_defined.or(function.map(|it| it.place(file)));
        for comment in &outline.comments {
            let is_inside =
                function.is_some_and(|it| (it.lines.0..it.lines.1).contains(&comment.line));
            let text = comment.text.trim_matches(['"', '\'']).to_lowercase();
            // Any docstring describes its inputs, so it counts only from where it speaks of testing.
            let start = match outline.functions.iter().any(|it| it.has_docstring(&text)) {
                true => TRIAL_WORDS[..3].iter().filter_map(|word| text.find(word)).min(),
                false => Some(0),
            };
            *(if is_inside { &mut inside } else { &mut elsewhere }) +=
                &format!("{}\n", &text[start.unwrap_or(text.len())..]);
        }
    }
    let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let prose = Vec::from_iter(inside.lines().filter(|line| !is_code(line))).join("\n");
    let (examples, is_a_list) = (bad_examples(&prose, rules), has_any(&prose, &TRIAL_WORDS));
    let quoted = |text: &str| Vec::from_iter(text.split_whitespace().take(60)).join(" ");
    if (examples >= 1 && is_a_list)
        || (examples >= 2 && has_any(&prose, &FAULT_WORDS))
        || examples >= 3
    {
        Verdict::pass()
    } else if !inside.trim().is_empty() {
        // Cases may be told in sentences, and in any language.
        Verdict::unsure(format!(
            "The comments in {name} may or may not be inputs to test with: {}",
            quoted(&inside)
        ))
    } else if let Some(unread) = uncompiled(sources).filter(|_| is_defined.is_none()) {
        unread
    } else if let Some(at) = elsewhere.find("test") {
        Verdict::unsure(format!(
            "There may be inputs to test with, but not in or under {name}: {}",
            quoted(&elsewhere[at..])
        ))
    } else {
        let name = is_defined.unwrap_or(name.into());
        Verdict::fail(format!("No comment in or under {name} gives bad inputs to test with."))
    }
}

/// Whether a line of a comment is code that was put aside.
fn is_code(line: &str) -> bool {
    let line = line.trim_start_matches(['#', ' ']);
    let opens_a_block =
        ["if ", "elif ", "while "].iter().any(|it| line.starts_with(it)) && line.contains(':');
    opens_a_block || ["print(", "input(", " = "].iter().any(|it| line.contains(it))
}

/// How many different things in `text` could be typed, and would be no move.
fn bad_examples(text: &str, rules: &Rules) -> usize {
    let words = text.split(|c: char| c.is_whitespace() || ",;:()[]#=>".contains(c));
    let is_bad = |word: &&str| match word.trim_matches(['"', '\'', '.']).parse::<f64>() {
        Ok(number) => number.fract() != 0.0 || !rules.allows(LARGEST_START, number as i64),
        Err(_) => {
            word.starts_with(['"', '\''])
                || ["abc", "hello", "letters", "empty", "blank"].contains(word)
        }
    };
    words.filter(is_bad).collect::<BTreeSet<_>>().len()
}

/// Whether the files open with a comment, and their functions have docstrings, as far as `check` asks.
pub(in crate::marking) fn docstrings(sources: &[Source], check: &Docstrings) -> Verdict {
    let mut unsure = None;
    for (file, outline) in sources {
        let is_header = |comment: &Comment| {
            let is_for_python = comment.text.starts_with("#!")
                || (comment.line <= 2 && declares_encoding(&comment.text));
            !is_for_python
                && comment.text.contains(char::is_alphabetic)
                && outline.first_code_line.is_none_or(|line| comment.line < line)
        };
        if check.file_header && !outline.comments.iter().any(is_header) {
            return uncompiled(&[(file, outline)])
                .filter(|_| outline.first_code_line.is_none_or(|line| line == 1))
                .unwrap_or_else(|| Verdict::fail(format!("{file} does not open with a comment.")));
        }
        for function in outline.functions.iter().filter(|_| check.every_function) {
            let (Function { docstring, takes, gives, .. }, place) =
                (function, function.place(file));
            let Some(docstring) = docstring.as_ref().filter(|text| !text.trim().is_empty()) else {
                return Verdict::fail(format!("{place} has no docstring."));
            };
            if check.summary && !has_summary(docstring, &check.headings) {
                return Verdict::fail(format!(
                    "The docstring of {place} does not start with a summary of what it does."
                ));
            }
            for heading in check.headings.iter().filter(|heading| !has_heading(docstring, heading))
            {
                let why = format!("The docstring of {place} lacks \"{heading}\"");
                let lower = heading.to_lowercase();
                if (lower.starts_with("param") && *takes == 0)
                    || (lower.starts_with("return") && !gives)
                {
                    unsure.get_or_insert_with(|| {
                        Verdict::unsure(format!(
                            "{why}, though it would have nothing to say there."
                        ))
                    });
                } else {
                    return Verdict::fail(why + ".");
                }
            }
        }
    }
    unsure
        .or_else(|| uncompiled(sources).filter(|_| check.every_function))
        .unwrap_or_else(Verdict::pass)
}

/// Whether a comment is no more than what tells Python or an editor how the file is encoded.
fn declares_encoding(comment: &str) -> bool {
    let words = comment.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    words.count() <= 3
        && ["coding:", "coding="].iter().any(|it| comment.replace(' ', "").contains(it))
}

/// Whether a docstring opens with words of its own. "Returns the move" does, and "Returns:" does not.
fn has_summary(docstring: &str, headings: &[String]) -> bool {
    let stem = |word: &str| word.trim_end_matches('s').to_lowercase();
    let is_heading = |word: &str| headings.iter().any(|heading| stem(heading) == stem(word));
    let first = docstring.lines().find(|line| line.contains(char::is_alphabetic)).unwrap_or("");
    let opening = first
        .split([':', '-', '–', '—', '=', '('])
        .find(|it| it.contains(char::is_alphabetic))
        .unwrap_or("");
    opening.split(|c: char| !c.is_alphabetic()).any(|word| !word.is_empty() && !is_heading(word))
}

/// Whether `heading` stands anywhere as it is spelled, or starts a line in any case or number.
fn has_heading(docstring: &str, heading: &str) -> bool {
    let stem = heading.trim_end_matches('s').to_lowercase();
    docstring.contains(heading)
        || docstring.lines().any(|line| line.trim().to_lowercase().starts_with(&stem))
}
