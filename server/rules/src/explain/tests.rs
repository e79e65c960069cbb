use nim_protocol::{Figure, GameKind, Passage, Reply, ServerCodec, ServerMessage, Setup};
use tokio_util::codec::Encoder;

use super::*;
use crate::Asked;
use crate::solver::tests::{many_rulesets, own_rule_starts, searched};

fn advice(game: GameKind, take: Option<&str>, piles: &[u32]) -> Advice {
    let take = take.map(|take| take.parse().unwrap());
    let setup = Setup { game: Some(game), piles: Some(piles.to_vec()), take, ..Setup::default() };
    let (rules, piles) = Ruleset::for_position(&setup).unwrap();
    advise(&rules, &piles)
}

fn drawn(picture: &Picture) -> String {
    let Passage::Table(lines) = picture.to_passage(true) else { panic!() };
    lines.join("\n")
}

#[test]
fn one_pile_falls_into_groups_and_the_remainder_stands_out() {
    let won = advice(GameKind::Balls, None, &[16]);
    assert_eq!(won.answer, "Take 1 to leave 15.");
    assert_eq!(
        drawn(&won.picture),
        "[OOOOO] [OOOOO] [OOOOO] O\n                        ^ 1 left over"
    );
    let lost = advice(GameKind::Stones, None, &[9]);
    assert_eq!(drawn(&lost.picture), "O | [OOOO] [OOOO]\n                  nothing left over");
    assert!(lost.why.starts_with("9 is one more than a multiple of 4."), "{lost:?}");
    assert!(
        drawn(&advice(GameKind::Balls, None, &[9_999]).picture)
            .starts_with("[OOOOO] x 1999  OOOO\n")
    );
}

#[test]
fn several_piles_fall_into_bundles_that_the_move_pairs_off() {
    let advice = advice(GameKind::Classic, None, &[3, 4, 5]);
    let before = [
        "        4     2    1",
        "A  3         [OO] [O]",
        "B  4  [OOOO]",
        "C  5  [OOOO]      [O]",
        "             ^^^^ no partner",
    ];
    assert_eq!(drawn(&advice.picture), before.join("\n"));
    assert!(advice.picture.described.ends_with("C splits into 4 and 1. Without a partner: 2."));
    assert_eq!(advice.answer, "Take 2 from pile A.");
    assert!(drawn(&advice.after.unwrap()).ends_with("every bundle has a partner"));
}

#[test]
fn two_piles_the_twist_and_a_list_have_pictures_of_their_own() {
    let picture = |game, take, piles: &[u32]| drawn(&advice(game, take, piles).picture);
    assert_eq!(picture(GameKind::Classic, None, &[2, 0, 5]), "A  OO\nC  OO OOO  <- 3 more");
    assert_eq!(
        picture(GameKind::Marienbad, None, &[1, 1, 5]),
        "A  O  <- single 1\nB  O  <- single 2\nC  OOOOO"
    );
    assert!(
        picture(GameKind::Balls, Some("1,3,4"), &[10])
            .starts_with("0* 1 2* 3 4 5 [6] [7*] 8 [9*] 10\n")
    );
    let early = advice(GameKind::Marienbad, None, &[3, 4, 5]);
    assert!(
        matches!(early.picture.figure, Figure::Bundles { .. })
            && early.why.contains("Only the end")
    );
}

#[test]
fn a_repeat_is_claimed_only_where_there_is_one() {
    assert!(advice(GameKind::Balls, Some("1,3,4"), &[20]).caption.ends_with("repeat every 7."));
    assert!(!advice(GameKind::Balls, Some("1,5000"), &[9000]).caption.contains("repeat"));
}

#[test]
fn a_ladder_reaches_as_far_down_as_a_board_and_a_long_game_is_not_near_its_end() {
    let Figure::Ladder { rungs, .. } =
        advice(GameKind::Balls, Some("1,3,4"), &[101]).picture.figure
    else {
        panic!()
    };
    assert!(rungs.iter().any(|rung| rung.size == 70 && rung.starred));
    let caption = advice(GameKind::Marienbad, Some("1,3,4"), &[7, 9, 11]).caption;
    assert!(caption.ends_with("an odd number of 1s.") && !caption.contains("the end"), "{caption}");
}

/// Whether a reader who goes by the picture alone would say that the player to move can win.
fn looks_won(Picture { piles, figure, .. }: &Picture, last: Last) -> bool {
    match figure {
        Figure::Groups { left_over, .. } => *left_over > 0,
        Figure::Ladder { rungs, .. } => rungs.iter().any(|rung| rung.in_reach && rung.starred),
        Figure::Twins { shared } => piles.iter().any(|size| size > shared),
        Figure::Singles { singles } => singles.len() % 2 == 0 || piles.iter().any(|&size| size > 1),
        Figure::Bundles { rows, unpaired, .. } => {
            let only_ones = last == Last::Loses && rows.iter().flatten().all(|&size| size == 1);
            unpaired.is_empty() == only_ones
        }
        Figure::Rows { spare, .. } => *spare > 0,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_picture_agrees_with_the_solver_and_no_word_is_a_code() {
    let positions = (1..12).map(|size| vec![size]);
    let positions = positions
        .chain((1..125).step_by(3).map(|n| vec![n % 5, n / 5 % 5, n / 25 * 2 + n % 2 * 5]));
    for (rules, piles) in
        many_rulesets().flat_map(|rules| positions.clone().map(move |piles| (rules.clone(), piles)))
    {
        let piles = Position::of(piles);
        let is_won = Solver::new(&rules, &piles).is_winning(&piles);
        let advice = advise(&rules, &piles);
        assert_eq!(looks_won(&advice.picture, rules.last), is_won, "{advice:?}");
        assert!(advice.after.iter().all(|after| !looks_won(after, rules.last)), "{advice:?}");
        assert_eq!(
            advice.answer.contains("no winning move") || advice.answer.contains("lost"),
            !is_won
        );
        if let (Figure::Bundles { rows, unpaired, .. }, Some(best)) =
            (&advice.picture.figure, advice.moves.first())
            && advice.caption.contains("Change a pile")
        {
            assert!(rows[usize::from(best.pile)].contains(&unpaired[0]), "{advice:?}");
            let has_a_way_to_go = rows.iter().filter(|row| row.first() > Some(&1)).count() > 1;
            assert!(
                rules.last == Last::Wins || has_a_way_to_go,
                "pairing off would lose: {advice:?}"
            );
        }
        let words = [advice.nudge, advice.caption, advice.answer, advice.why].join(" ");
        let is_code = |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_digit();
        assert!(!words.as_bytes().windows(2).any(is_code) && !words.contains("binary"), "{words}");
    }
}

#[test]
fn where_piles_have_their_own_rules_the_picture_shows_the_move_that_is_advised() {
    for (rules, start) in own_rule_starts().into_iter().step_by(2).take(6) {
        for (piles, moves) in
            searched(&rules, &start).into_iter().filter(|it| !it.0.is_over(&rules))
        {
            let advice = advise(&rules, &piles);
            assert_eq!(looks_won(&advice.picture, rules.last), !moves.is_empty(), "{advice:?}");
            assert!(advice.after.iter().all(|after| !looks_won(after, rules.last)), "{advice:?}");
            if let Figure::Rows { rows, spare } = &advice.picture.figure {
                assert_eq!(rows.iter().sum::<u32>() + spare, piles[0]);
                assert_eq!(advice.moves.first().map_or(0, |play| play.count), *spare);
            }
        }
    }
}

fn medley(piles: &[u32], take: &str) -> Advice {
    let setup = Setup { piles: Some(piles.into()), ..Setup::default() };
    let typed: nim_protocol::TypedTake = take.parse().unwrap();
    let (rules, piles) = Ruleset::for_position(Asked(&setup, &typed.pile_rules)).unwrap();
    advise(&rules, &piles)
}

#[test]
fn halves_and_fibonacci_fall_into_rows_and_a_medley_shows_what_each_pile_counts_as() {
    let halves = advice(GameKind::Halves, None, &[10]);
    assert_eq!(drawn(&halves.picture), "   1  O\n   2  OO\n   4  OOOO\n   3  OOO  <- the last row");
    assert!(halves.why.contains("The row of 4 is more than half"), "{}", halves.why);
    let fibonacci = advice(GameKind::Fibonacci, None, &[20]);
    assert_eq!(fibonacci.answer, "Take 2 to leave 18.");
    assert_eq!(fibonacci.picture.described, "20 is 13 + 5 + 2, and you may take up to 19.");
    let medley = medley(&[5, 6], "1,3,4/half");
    let scales = "A  size      0 1 2 3 4 5\n   counts as 0 1 0 1 2 3\nB  size      0 1 2 3 4 5 6\n   counts as 0 1 0 1 2 0 3\n";
    assert!(drawn(&medley.picture).starts_with(scales), "{}", drawn(&medley.picture));
    let example = "From 5, pile A can get to what counts as 0, 1 or 2, so it counts as 3.";
    assert!(medley.caption.contains(example), "{}", medley.caption);
    assert_eq!(medley.moves, []);
}

#[test]
fn the_largest_explanations_fit_in_a_frame() {
    let odd_takes = "1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,9999";
    let piles: Vec<u32> =
        (0..16).map(|pile| if pile == 0 { 8190 } else { 8191 - 62 * (pile % 2) * pile }).collect();
    let usual = ["any", "1-9000", odd_takes].map(|it| advice(GameKind::Classic, Some(it), &piles));
    let own = [GameKind::Halves, GameKind::Fibonacci].map(|game| advice(game, None, &[10_000]));
    let mixed = medley(&piles[..6], &format!("any/half/1-9000/{odd_takes}/{odd_takes}/half"));
    for advice in usual.into_iter().chain(own).chain([mixed]) {
        assert!(!advice.moves.is_empty());
        let solution = Solution {
            winning: true,
            moves: advice.moves.clone(),
            explanation: advice.whole(true),
        };
        let reply = ServerMessage::Reply { id: 1, reply: Reply::Hint(Box::new(advice)) };
        for message in [ServerMessage::Solution(solution), reply] {
            ServerCodec::default().encode(&message, &mut Default::default()).unwrap();
        }
    }
}

#[test]
fn a_bundle_spoils_a_position_exactly_when_its_mover_can_win() {
    let bundles = |last, take: &str, piles: &[u32]| {
        let rules = Ruleset::with(take.parse().unwrap(), last);
        let piles = &Position::of(piles);
        let Reply::Bundles { counts_as, rows, spoiling } = bundles_of(&rules, piles) else {
            panic!()
        };
        assert_eq!(!spoiling.is_empty(), Solver::new(&rules, piles).is_winning(piles));
        (counts_as, rows, spoiling)
    };
    let rows = vec![vec![2, 1], vec![4], vec![4, 1]];
    assert_eq!(bundles(Last::Wins, "any", &[3, 4, 5]), (vec![3, 4, 5], rows, vec![2]));
    assert_eq!(bundles(Last::Wins, "1,3,4", &[7, 9, 11]).0, [0, 0, 2]);
    assert_eq!(bundles(Last::Loses, "any", &[1, 1, 0]).2, [1]);
    assert_eq!(bundles(Last::Loses, "any", &[1, 1, 1]).2, [0; 0]);
    assert_eq!(bundles(Last::Wins, "1-3", &[0, 0]).2, [0; 0]);
}
