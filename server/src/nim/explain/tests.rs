use nim_protocol::{GameKind, Last, ServerCodec, ServerMessage, Setup};
use tokio_util::codec::Encoder;

use super::*;
use crate::nim::solver::tests::many_rulesets;

fn solution(game: GameKind, take: Option<&str>, last: Option<Last>, piles: &[u32]) -> Solution {
    let take = take.map(|take| take.parse().unwrap());
    let setup =
        Setup { game: Some(game), piles: Some(piles.to_vec()), take, last, ..Setup::default() };
    let (rules, piles) = Ruleset::for_position(&setup).unwrap();
    solve(&rules, &piles)
}

fn text(solution: &Solution) -> String {
    let passage = |passage: &Passage| match passage {
        Passage::Text(text) => text.clone(),
        Passage::Table(lines) => lines.join("\n"),
        other => panic!("{other:?}"),
    };
    solution.explanation.iter().map(passage).collect::<Vec<_>>().join("\n")
}

#[test]
fn one_pile_is_explained_by_its_remainder() {
    let won = text(&solution(GameKind::Balls, None, None, &[16]));
    assert!(won.contains("Leave a multiple of 5: take 1 to leave 15."), "{won}");
    assert!(won.contains("15, 10, 5, 0"), "{won}");
    let lost = text(&solution(GameKind::Stones, None, None, &[13]));
    assert!(lost.contains("13 is one more than a multiple of 4"), "{lost}");
    assert!(lost.contains("13, 9, 5, 1"), "{lost}");
}

#[test]
fn several_piles_are_set_in_columns_with_the_odd_ones_marked() {
    let table =
        "        4  2  1\nA  3 =  0  1  1\nB  4 =  1  0  0\nC  5 =  1  0  1\n           ^\n";
    let text = text(&solution(GameKind::Classic, None, None, &[3, 4, 5]));
    assert!(text.contains(table), "{text}");
    assert!(text.contains("take 2 from A") && !text.contains("twist"), "{text}");
}

#[test]
fn the_twist_is_applied_only_at_the_end() {
    let early = text(&solution(GameKind::Marienbad, None, None, &[3, 4, 5]));
    assert!(early.contains("twist") && early.contains("make every column even"), "{early}");
    let late = text(&solution(GameKind::Marienbad, None, None, &[1, 1, 5]));
    assert!(late.contains("That moment is here: take 4 from C"), "{late}");
    assert!(!late.contains("make every column even"), "{late}");
}

#[test]
fn a_list_is_explained_by_its_repeating_pattern() {
    let text = text(&solution(GameKind::Balls, Some("1,3,4"), None, &[20]));
    assert!(text.contains("repeats every 7") && text.contains("remainder is 0 or 2"), "{text}");
    assert!(text.contains("Take 4 to leave 16"), "{text}");
}

#[test]
fn no_short_pattern_is_claimed_where_there_is_none() {
    let text = text(&solution(GameKind::Balls, Some("1,5000"), None, &[9000]));
    assert!(text.contains("long one") && !text.contains("repeats"), "{text}");
}

#[test]
fn a_position_is_called_lost_exactly_when_it_has_no_winning_move() {
    for rules in many_rulesets() {
        for piles in [&[1][..], &[2], &[0, 9], &[1, 1], &[1, 1, 1], &[6, 11, 30]] {
            let solution = solve(&rules, &Position(piles.into()));
            let says_win = text(&solution).starts_with("The player to move wins");
            assert_eq!(says_win, Solver::new(&rules, piles).is_winning(piles));
            assert_eq!(says_win, solution.winning);
        }
    }
}

#[test]
fn the_largest_explanations_fit_in_a_frame() {
    let odd_takes = "1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,9999";
    for take in ["any", "1-9000", odd_takes] {
        let mut piles = [10_000; 16];
        piles[0] = 9999;
        let solution = solution(GameKind::Classic, Some(take), None, &piles);
        assert!(solution.winning);
        ServerCodec::default()
            .encode(&ServerMessage::Solution(solution), &mut Default::default())
            .unwrap();
    }
}
