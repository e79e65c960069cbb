//! One student's marks.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::marking::{Mark, Outcome, Points};

/// A student, and each check of the sheet.
pub(super) struct Row {
    pub(super) student: String,
    pub(super) id: Option<String>,
    /// Whether the work was late, if the download says.
    pub(super) late: Option<bool>,
    /// What was assumed or passed over in finding their files.
    pub(super) notes: Vec<String>,
    pub(super) marks: Vec<Mark>,
    /// Their Python by its path, for feedback to quote.
    pub(super) code: BTreeMap<String, String>,
}

/// Whether the teacher gave `mark` some of its points but not all, which only a script is told is a failure.
pub(super) fn is_partial(mark: &Mark) -> bool {
    mark.verdict.outcome == Outcome::Fail && mark.points() > Points::default()
}

impl Row {
    /// Frees what only feedback needs.
    pub(super) fn forget_evidence(&mut self) {
        self.code.clear();
        self.marks.iter_mut().for_each(|mark| mark.verdict.transcript = Vec::new());
    }

    /// The checks that had this outcome.
    pub(super) fn with(&self, outcome: Outcome) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(move |mark| mark.verdict.outcome == outcome)
    }

    /// The checks that failed, and earned nothing.
    pub(super) fn failed(&self) -> impl Iterator<Item = &Mark> {
        self.with(Outcome::Fail).filter(|mark| !is_partial(mark))
    }

    /// The checks that got part marks.
    pub(super) fn partial(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| is_partial(mark))
    }

    /// Each of the teacher's comments on one line, after the name of its check.
    pub(super) fn comments(&self) -> impl Iterator<Item = String> {
        let commented = self.marks.iter().filter(|mark| !mark.decision.comment.is_empty());
        commented
            .map(|mark| format!("{}: {}", mark.check, mark.decision.comment.replace('\n', " ")))
    }

    /// The points earned.
    pub(super) fn points(&self) -> Points {
        self.marks.iter().map(Mark::points).sum()
    }

    /// The points that are neither given nor taken.
    pub(super) fn undecided(&self) -> u32 {
        self.with(Outcome::Unsure).map(|mark| mark.out_of).sum()
    }

    /// All the points on the sheet.
    pub(super) fn out_of(&self) -> u32 {
        self.marks.iter().map(|mark| mark.out_of).sum()
    }

    /// Its entry in `--json`.
    pub(super) fn to_json(&self) -> Value {
        let check = |mark: &Mark| {
            let mut check = json!({
                "check": mark.check,
                "result": mark.result(),
                "points": mark.points(),
                "out_of": mark.out_of,
                "why": mark.verdict.why,
            });
            if mark.decision.points.is_some() {
                check["decided"] = true.into();
                check["files_changed"] = mark.decision.is_outdated.into();
            }
            if !mark.decision.comment.is_empty() {
                check["comment"] = mark.decision.comment.as_str().into();
            }
            check
        };
        json!({
            "student": self.student,
            "id": self.id,
            "late": self.late,
            "notes": self.notes,
            "points": self.points(),
            "undecided": self.undecided(),
            "out_of": self.out_of(),
            "checks": self.marks.iter().map(check).collect::<Vec<_>>(),
        })
    }
}
