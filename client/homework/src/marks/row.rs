//! One student's marks.

use serde_json::{Value, json};

use crate::handins::Handin;
use crate::marking::{Outcome, Sheet, Verdict};

/// One check of one student.
pub(super) struct Check {
    pub(super) name: &'static str,
    pub(super) out_of: u32,
    pub(super) verdict: Verdict,
}

/// A student, and each check of the sheet.
pub(super) struct Row {
    pub(super) student: String,
    pub(super) id: Option<String>,
    pub(super) checks: Vec<Check>,
}

impl Check {
    /// The points that it earned.
    pub(super) fn points(&self) -> u32 {
        if self.verdict.outcome == Outcome::Pass { self.out_of } else { 0 }
    }

    /// Its outcome in a word.
    pub(super) fn result(&self) -> &'static str {
        match self.verdict.outcome {
            Outcome::Pass => "pass",
            Outcome::Fail => "fail",
            Outcome::Unsure => "unsure",
        }
    }
}

impl Row {
    /// Pairs `verdicts` with the sheet's checks.
    pub(super) fn new(handin: &Handin, sheet: &Sheet, verdicts: Vec<Verdict>) -> Self {
        let check = |((name, out_of), verdict)| Check { name, out_of, verdict };
        let checks = sheet.points().into_iter().zip(verdicts).map(check).collect();
        Self { student: handin.student.clone(), id: handin.id.clone(), checks }
    }

    /// Frees what only a feedback page needs.
    pub(super) fn forget_transcripts(&mut self) {
        self.checks.iter_mut().for_each(|check| check.verdict.transcript = Vec::new());
    }

    /// The checks that had this outcome.
    pub(super) fn with(&self, outcome: Outcome) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.verdict.outcome == outcome)
    }

    /// The points earned.
    pub(super) fn points(&self) -> u32 {
        self.checks.iter().map(Check::points).sum()
    }

    /// The points that are neither given nor taken.
    pub(super) fn undecided(&self) -> u32 {
        self.with(Outcome::Unsure).map(|check| check.out_of).sum()
    }

    /// All the points on the sheet.
    pub(super) fn out_of(&self) -> u32 {
        self.checks.iter().map(|check| check.out_of).sum()
    }

    /// Its entry in `--json`.
    pub(super) fn to_json(&self) -> Value {
        let check = |check: &Check| {
            json!({
                "check": check.name,
                "result": check.result(),
                "points": check.points(),
                "out_of": check.out_of,
                "why": check.verdict.why,
            })
        };
        json!({
            "student": self.student,
            "id": self.id,
            "points": self.points(),
            "undecided": self.undecided(),
            "out_of": self.out_of(),
            "checks": self.checks.iter().map(check).collect::<Vec<_>>(),
        })
    }
}
