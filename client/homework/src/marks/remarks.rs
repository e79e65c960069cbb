//! What a student is told of their marks, whether on a page or in plain text.

use nim_protocol::printable;

use super::advice::{crash_hint, hint, question};
use super::evidence::{Quote, quotes};
use super::reason::Reason;
use super::row::{Row, is_partial};
use crate::marking::{Exchange, Mark, Outcome, Points, UNCOMPILED, UNPLAYED};

/// What stands under the part of a game that shows a fault.
pub(super) const HERE: &str = "It went wrong here.";
const BLOCKED: &str = "The problem above kept this from being checked. Fix that first.";

/// What is said of one check, or of several with the same cause. Any part may be empty.
pub(super) struct Remark<'a> {
    checks: Vec<&'a str>,
    outcome: Outcome,
    /// The points that the teacher gave for those checks, if they decided them.
    given: Option<Points>,
    out_of: u32,
    pub(super) question: &'static str,
    pub(super) comment: &'a str,
    pub(super) why: &'a str,
    /// The lines of the student's code that `why` names.
    pub(super) quotes: Vec<Quote>,
    pub(super) hint: &'static str,
    pub(super) transcript: &'a [Exchange],
    /// The place in `transcript` at which it went wrong, if the referee saw that it did.
    pub(super) fault: Option<usize>,
}

/// All that there is to say to the student of `row`, with each cause once: what went wrong or is
/// undecided, and then any remarks on what passed.
pub(super) fn remarks(row: &Row) -> [Vec<Remark<'_>>; 2] {
    let mut remarks: Vec<Remark> = Vec::new();
    for mark in failures_first(row) {
        let remark = Remark::on(mark, row);
        if remark.why.is_empty() && remark.comment.is_empty() && mark.decision.points.is_none() {
            continue;
        }
        match remarks.iter_mut().find(|it| it.says_the_same_as(&remark)) {
            Some(same) => {
                same.checks.push(&mark.check);
                same.question = "";
                same.given = same.given.zip(remark.given).map(|(a, b)| [a, b].into_iter().sum());
                same.out_of += remark.out_of;
            }
            None => remarks.push(remark),
        }
    }
    let (right, wrong) = remarks.into_iter().partition(|it| it.outcome == Outcome::Pass);
    [wrong, right]
}

impl<'a> Remark<'a> {
    /// On one of the marks in `row`.
    pub(super) fn on(mark: &'a Mark, row: &Row) -> Self {
        let Mark { check, out_of, verdict, decision } = mark;
        let why = if is_blocked(mark, row) { BLOCKED } else { &verdict.why };
        // A teacher's points may rest on a reason that was only a doubt.
        let is_proved = verdict.outcome != Outcome::Unsure && decision.points.is_none();
        let is_a_fault =
            !why.is_empty() && why != BLOCKED && (is_proved || verdict.outcome == Outcome::Fail);
        let cause = Reason::read(why, row.code.keys());
        let crash = crash_hint(&cause);
        Self {
            checks: vec![check],
            outcome: verdict.outcome,
            given: decision.points,
            out_of: *out_of,
            question: question(check),
            comment: &decision.comment,
            why,
            quotes: quotes(why, &row.code),
            hint: if is_a_fault { hint(check, &cause) } else { crash.unwrap_or_default() },
            transcript: &verdict.transcript,
            fault: verdict.fault.filter(|_| is_proved || crash.is_some()),
        }
    }

    /// Its checks, and how they came out.
    pub(super) fn heading(&self) -> String {
        let outcome = match (self.given, self.outcome) {
            (Some(points), _) => &format!("your teacher gave {points} of {}", self.out_of),
            (None, Outcome::Fail) => "failed",
            (None, Outcome::Unsure) => "for your teacher to judge",
            (None, Outcome::Pass) => "passed, with a remark",
        };
        format!("{}: {outcome}", self.checks.join(", "))
    }

    /// All but its heading, as printable lines.
    pub(super) fn text(&self) -> String {
        let quote = |Quote { place, code }: &Quote| format!("{place} is:\n    {code}");
        let (code, run) = (Vec::from_iter(self.quotes.iter().map(quote)).join("\n"), self.run());
        let paragraphs = [
            ("", self.question),
            ("Your teacher says: ", self.comment),
            ("", self.why),
            ("", &code),
            ("What to try: ", self.hint),
            ("What your program printed, with what was typed in [ ]:\n", &run),
        ];
        let paragraphs = paragraphs.into_iter().filter(|(_, text)| !text.is_empty());
        let text = Vec::from_iter(paragraphs.map(|(opening, text)| format!("{opening}{text}")));
        Vec::from_iter(text.join("\n\n").lines().map(printable)).join("\n")
    }

    /// The game as text, with `>` beside each line of the exchange that went wrong.
    fn run(&self) -> String {
        let exchange = |Exchange { typed, printed }: &Exchange| {
            typed.as_deref().map(|line| format!("[{line}]\n")).unwrap_or_default() + printed
        };
        let text = |part: &[Exchange]| String::from_iter(part.iter().map(exchange));
        let all = text(self.transcript);
        let Some(at) = self.fault.filter(|_| !all.is_empty()) else { return all };
        let (before, so_far) = (text(&self.transcript[..at]), text(&self.transcript[..=at]));
        // An answer is on the line of its question, which the exchange before it printed.
        let first = before.matches('\n').count();
        let is_last = at + 1 == self.transcript.len();
        let count = if is_last { so_far.lines().count() } else { so_far.matches('\n').count() };
        let margin = |(number, line)| {
            let margin = if (first..count).contains(&number) { '>' } else { ' ' };
            format!("{margin} {line}")
        };
        let mut lines = Vec::from_iter(all.lines().enumerate().map(margin));
        lines.insert(count, format!("^ {HERE}"));
        lines.join("\n")
    }

    fn says_the_same_as(&self, other: &Self) -> bool {
        (self.outcome, self.given.is_some(), self.comment, self.why, self.transcript)
            == (other.outcome, other.given.is_some(), other.comment, other.why, other.transcript)
    }
}

fn failures_first(row: &Row) -> impl Iterator<Item = &Mark> {
    row.failed()
        .chain(row.partial())
        .chain(row.with(Outcome::Unsure))
        .chain(row.with(Outcome::Pass))
}

/// Whether `mark` was left to the teacher only for a cause that an earlier one gives.
fn is_blocked(mark: &Mark, row: &Row) -> bool {
    let why = &mark.verdict.why;
    let gives_the_cause = |other: &Mark| match why.strip_prefix(UNCOMPILED) {
        Some(error) => other.verdict.why.contains(error),
        None => why == UNPLAYED && other.check == "runs",
    };
    (mark.verdict.outcome == Outcome::Unsure || mark.decision.points.is_some())
        && failures_first(row).take_while(|other| other.check != mark.check).any(gives_the_cause)
}

/// The whole of a student's feedback, as printable lines.
pub(super) fn text(title: &str, row: &Row) -> String {
    let mut text = format!("Feedback for {}\n{title}\n", printable(&row.student));
    text += &format!("{} out of {}{}\n", row.points(), row.out_of(), undecided(row));
    let section = |remark: &Remark| format!("\n--- {} ---\n{}\n", remark.heading(), remark.text());
    let [wrong, right] = remarks(row).map(|remarks| String::from_iter(remarks.iter().map(section)));
    text += &format!("{wrong}\n--- Every check ---\n");
    for mark in &row.marks {
        let Mark { check, out_of, .. } = mark;
        let (result, points, question) = (result(mark), points(mark), question(check));
        text += &format!("{check}: {result}, {points} of {out_of}. {question}\n");
    }
    text += &right;
    Vec::from_iter(text.lines().map(printable)).join("\n")
}

/// The words after a student's mark, if it is not final.
pub(super) fn undecided(row: &Row) -> String {
    match row.undecided() {
        0 => String::new(),
        points => format!(", with {points} more for your teacher to decide"),
    }
}

/// How a check came out, in a word.
pub(super) fn result(mark: &Mark) -> &'static str {
    if is_partial(mark) { "partly" } else { mark.result() }
}

/// A check's points, or a question mark until they are decided.
pub(super) fn points(mark: &Mark) -> String {
    if mark.verdict.outcome == Outcome::Unsure { "?".into() } else { mark.points().to_string() }
}
