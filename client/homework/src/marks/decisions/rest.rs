//! The row that settles all that is undecided for one student.

use super::students::key;
use crate::marking::{Decision, Mark, Outcome, Points};
use crate::marks::row::Row;

/// What such a row has for its check. An item of the sheet with this name comes first.
pub(super) const NAME: &str = "rest";

/// A sentence to follow another, if such a row would save the teacher work on `row`.
pub(in crate::marks) fn offer(row: &Row) -> Option<String> {
    let is_free = row.marks.iter().all(|mark| key(&mark.check) != NAME);
    (is_free && row.with(Outcome::Unsure).count() > 1).then(|| {
        format!(
            " One row in --decisions settles them all: the check \"{NAME}\", with 0 to {} points.",
            row.undecided()
        )
    })
}

/// Shares the points of `decision` among the unsure `marks`, and gives the first its comment.
/// If the points are too many, it decides nothing, and gives the most that would do.
pub(super) fn settle(decision: &Decision, marks: &mut [Mark]) -> Result<(), u32> {
    let is_open = |mark: &Mark| mark.verdict.outcome == Outcome::Unsure;
    let first = marks.iter().position(is_open).unwrap_or(0);
    if let Some(Mark { decision: Decision { comment, .. }, .. }) = marks.get_mut(first) {
        *comment = format!("{comment}\n{}", decision.comment).trim().into();
    }
    let Some(points) = decision.points else { return Ok(()) };
    let open = Vec::from_iter(marks.iter_mut().filter(|mark| is_open(mark)));
    let worths = Vec::from_iter(open.iter().map(|mark| mark.out_of));
    let most: u32 = worths.iter().sum();
    if points > most.into() {
        return Err(most);
    }
    for (mark, share) in open.into_iter().zip(shares(points, &worths)) {
        let comment = std::mem::take(&mut mark.decision.comment);
        mark.decide(Decision { points: Some(share), comment, is_outdated: decision.is_outdated });
    }
    Ok(())
}

/// `points` in proportion to `worths`. They add up exactly, and have no more decimal places than it.
fn shares(points: Points, worths: &[u32]) -> Vec<Points> {
    let text = points.to_string();
    let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let mut units: u64 = text.replace('.', "").parse().unwrap_or_default();
    let mut left: u64 = worths.iter().copied().map(u64::from).sum();
    let share = |&worth: &u32| {
        let share = units.saturating_mul(worth.into()).checked_div(left).unwrap_or(0);
        (units, left) = (units - share, left - u64::from(worth));
        Points::parse(&format!("{share}e-{places}")).unwrap_or_default()
    };
    worths.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_and_none_is_more_than_its_check_is_worth() {
        let worths = [15, 0, 20, 1, 7, 0];
        for text in (0..=430).map(|tenths| format!("{tenths}e-1")).chain(["42.9999".into()]) {
            let points = Points::parse(&text).unwrap();
            let shares = shares(points, &worths);
            assert!(shares.iter().zip(worths).all(|(it, worth)| *it <= worth.into()), "{text}");
            assert_eq!(shares.into_iter().sum::<Points>(), points);
        }
        assert_eq!(shares(10.into(), &[10, 10, 10]), [3, 3, 4].map(Points::from));
    }
}
