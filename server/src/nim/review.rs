//! Replays a finished game and marks the moves that threw a win away.

use nim_protocol::{Advice, Move, ReviewedMove, Side};

use super::{Position, Ruleset, Solver, explain};

/// What a page may weigh, leaving room in the frame for the game's details.
const PAGE_BYTES: usize = 12 * 1024;
const BYTES_PER_MOVE: usize = 12;

/// How the advantage changed hands in a game.
pub(crate) struct Course {
    /// The turns on which a won position was made a lost one.
    pub(crate) mistakes: Vec<u32>,
    /// Who could force a win after the last move.
    pub(crate) favourite: Side,
}

impl Course {
    /// Follows the legal `moves` from `start`.
    pub(crate) fn of(rules: &Ruleset, start: &Position, moves: &[Move]) -> Self {
        let (solver, mut piles) = (Solver::new(rules, start), start.clone());
        let favourite = if solver.is_winning(start) { Side::First } else { Side::Second };
        let mut course = Self { mistakes: Vec::new(), favourite };
        for (turn, &play) in (1..).zip(moves) {
            piles.remove(play);
            if course.favourite == Side::on_turn(turn) && solver.is_winning(&piles) {
                course.mistakes.push(turn);
                course.favourite = course.favourite.other();
            }
        }
        course
    }
}

/// The advice before each of these `turns`, for as many of them as fit a page.
pub(crate) fn advice_on(
    rules: &Ruleset,
    start: &Position,
    moves: &[Move],
    turns: &[u32],
) -> Vec<(u32, Advice)> {
    let mut bytes = 0;
    let advised = turns.iter().map(|&turn| {
        let mut piles = start.clone();
        moves[..turn as usize - 1].iter().for_each(|&play| piles.remove(play));
        (turn, explain::advise(rules, &piles))
    });
    // Its JSON is the longer of its two encodings.
    let fits = |advice: &(u32, Advice)| {
        bytes += serde_json::to_vec(advice).map_or(PAGE_BYTES, |json| json.len());
        bytes <= PAGE_BYTES
    };
    advised.take_while(fits).collect()
}

/// As many of the legal `moves` as fit a page, after skipping `from` of them.
pub(crate) fn page(
    rules: &Ruleset,
    start: &Position,
    moves: &[Move],
    from: usize,
) -> Vec<ReviewedMove> {
    let solver = Solver::new(rules, start);
    let mut piles = start.clone();
    moves.iter().take(from).for_each(|&play| piles.remove(play));
    let mut page = Vec::new();
    let mut bytes = 0;
    for &play in moves.iter().skip(from) {
        let left = piles.after(play);
        let opponent_wins = solver.is_winning(&left);
        let best = opponent_wins.then(|| solver.winning_moves(&piles).first().copied()).flatten();
        let better = best.map(|best| (best, explain::reason(rules, &solver, &piles, best)));
        bytes += BYTES_PER_MOVE + better.as_ref().map_or(0, |(_, why)| why.len());
        if bytes > PAGE_BYTES {
            break;
        }
        page.push(ReviewedMove { play, better });
        piles = left;
    }
    page
}

#[cfg(test)]
mod tests {
    use nim_protocol::{GameKind, Setup};

    use super::*;

    #[test]
    fn only_a_move_from_won_to_lost_is_a_mistake() {
        let setup = Setup { game: Some(GameKind::Balls), ..Setup::default() };
        let rules = Ruleset::for_game(&setup).unwrap();
        let moves = [2, 4, 3, 4, 3].map(|count| Move { pile: 0, count });
        let reasons = |from| -> Vec<_> {
            page(&rules, &Position(vec![16]), &moves, from)
                .into_iter()
                .map(|m| m.better.map(|b| b.1))
                .collect()
        };
        let first = Some("take 1 to leave 15, a multiple of 5".to_string());
        let fourth = Some("take 2 to leave 5, a multiple of 5".to_string());
        assert_eq!(reasons(0), [first, None, None, fourth.clone(), None]);
        assert_eq!(reasons(3), [fourth, None]);
        let course = Course::of(&rules, &Position(vec![16]), &moves);
        assert_eq!((course.mistakes, course.favourite), (vec![1, 4], Side::First));
    }
}
