//! `functions`, `cases` and `docstrings`: what the source itself must have.

use std::collections::BTreeSet;

use crate::marking::playable::{Comment, Function, Outline};
use crate::marking::sheet::{Docstrings, Rules};
use crate::marking::verdict::{UNCOMPILED, Verdict};

/// A file's name, and what Python found in it.
pub(in crate::marking) type Source<'a> = (&'a str, &'a Outline);

/// Words by which a comment says that it lists things to try.
const TRIAL_WORDS: [&str; 6] = ["test", "case", "try", "tried", "example", "e.g"];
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
    let (mut is_defined, mut inside, mut elsewhere) = (false, String::new(), String::new());
    for (_, outline) in sources {
        let function = outline.functions.iter().find(|function| function.name == name);
        is_defined |= function.is_some();
        for comment in &outline.comments {
            let is_inside =
                function.is_some_and(|it| (it.lines.0..it.lines.1).contains(&comment.line));
            let text = comment.text.trim_matches(['"', '\'']).to_lowercase();
            // Any docstring describes its inputs, so a string counts only from where it speaks of testing.
            let start = if text.starts_with('#') { Some(0) } else { text.find("test") };
            *(if is_inside { &mut inside } else { &mut elsewhere }) +=
                &format!("{}\n", &text[start.unwrap_or(text.len())..]);
        }
    }
    let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let (examples, is_a_list) = (bad_examples(&inside, rules), has_any(&inside, &TRIAL_WORDS));
    if examples >= 3
        || (examples >= 1 && is_a_list)
        || (examples >= 2 && has_any(&inside, &FAULT_WORDS))
    {
        Verdict::pass()
    } else if examples >= 1 || inside.contains("test") {
        Verdict::unsure(format!(
            "The comments in {name} may or may not be inputs to test with: {}",
            inside.split_whitespace().take(60).collect::<Vec<_>>().join(" ")
        ))
    } else if let Some(unread) = uncompiled(sources).filter(|_| !is_defined) {
        unread
    } else if elsewhere.contains("test") && bad_examples(&elsewhere, rules) >= 1 {
        Verdict::unsure(format!(
            "There seem to be inputs to test with, but not in or under {name}."
        ))
    } else {
        Verdict::fail(format!("No comment in or under {name} gives bad inputs to test with."))
    }
}

/// How many different things in `text` could be typed, and would be no move.
fn bad_examples(text: &str, rules: &Rules) -> usize {
    let words = text.split(|c: char| c.is_whitespace() || ",;:()[]#=>".contains(c));
    let is_bad = |word: &&str| match word.trim_matches(['"', '\'', '.']).parse::<f64>() {
        Ok(number) => rules.take.iter().all(|&count| count as f64 != number),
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
                || (comment.line <= 2 && comment.text.contains("coding"));
            !is_for_python
                && comment.text.contains(char::is_alphabetic)
                && outline.first_code_line.is_none_or(|line| comment.line < line)
        };
        if check.file_header && !outline.comments.iter().any(is_header) {
            return uncompiled(&[(file, outline)])
                .filter(|_| outline.first_code_line.is_none_or(|line| line == 1))
                .unwrap_or_else(|| Verdict::fail(format!("{file} does not open with a comment.")));
        }
        for Function { name, docstring, takes, gives, .. } in
            outline.functions.iter().filter(|_| check.every_function)
        {
            let Some(docstring) = docstring.as_ref().filter(|text| !text.trim().is_empty()) else {
                return Verdict::fail(format!("{name} in {file} has no docstring."));
            };
            for heading in check.headings.iter().filter(|heading| !has_heading(docstring, heading))
            {
                let why = format!("The docstring of {name} in {file} lacks \"{heading}\"");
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

/// Whether `heading` stands anywhere as it is spelled, or starts a line in any case or number.
fn has_heading(docstring: &str, heading: &str) -> bool {
    let stem = heading.trim_end_matches('s').to_lowercase();
    docstring.contains(heading)
        || docstring.lines().any(|line| line.trim().to_lowercase().starts_with(&stem))
}
