//! Replays a finished game and marks the moves that threw a win away.

use nim_protocol::{Advice, Move, ReviewedMove, Side};

use super::{Position, Ruleset, Solver, explain};

/// What a page may weigh, leaving room in the frame for the game's details.
const PAGE_BYTES: usize = 12 * 1024;
const BYTES_PER_MOVE: usize = 12;

/// How the advantage changed hands in a game.
pub struct Course {
    /// The turns on which a won position was made a lost one.
    pub mistakes: Vec<u32>,
    /// Who could force a win after the last move.
    pub favourite: Side,
}

impl Course {
    /// Follows the legal `moves` from `start`.
    pub fn of(rules: &Ruleset, start: &Position, moves: &[Move]) -> Self {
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

/// Turns that began in a won position with a losing move in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chances {
    /// How many there were.
    pub had: u32,
    /// Those after which the position was still won.
    pub kept: u32,
}

impl Chances {
    /// Among the turns for which `counts` holds.
    pub fn of(
        rules: &Ruleset,
        start: &Position,
        moves: &[Move],
        counts: impl Fn(u32) -> bool,
    ) -> Self {
        let (solver, mut piles, mut chances) =
            (Solver::new(rules, start), start.clone(), Self::default());
        for (turn, &play) in (1..).zip(moves) {
            let is_chance = counts(turn)
                && (1..piles.move_count(rules))
                    .contains(&(solver.winning_moves(&piles).len() as u32));
            piles.remove(play);
            chances.had += u32::from(is_chance);
            chances.kept += u32::from(is_chance && !solver.is_winning(&piles));
        }
        chances
    }
}

/// The latest `most` mistakes of one side, latest first, each with its turn and in words.
pub fn mistakes_in_words(
    rules: &Ruleset,
    start: &Position,
    moves: &[Move],
    side: Side,
    most: usize,
) -> Vec<(u32, String)> {
    let solver = Solver::new(rules, start);
    let turns = Course::of(rules, start, moves)
        .mistakes
        .into_iter()
        .rev()
        .filter(|&turn| Side::on_turn(turn) == side);
    let word = |turn: u32| {
        let piles = before(start, moves, turn);
        let (took, best) = (moves[turn as usize - 1], *solver.winning_moves(&piles).first()?);
        let (took, best) = (rules.taking(&piles, took), rules.taking(&piles, best));
        Some((turn, format!("With {}, took {took}; taking {best} wins.", rules.situation(&piles))))
    };
    turns.take(most).filter_map(word).collect()
}

fn before(start: &Position, moves: &[Move], turn: u32) -> Position {
    start.after_all(&moves[..turn as usize - 1])
}

/// The advice before each of these `turns`, for as many of them as fit a page.
pub fn advice_on(
    rules: &Ruleset,
    start: &Position,
    moves: &[Move],
    turns: &[u32],
) -> Vec<(u32, Advice)> {
    let mut bytes = 0;
    let advised =
        turns.iter().map(|&turn| (turn, explain::advise(rules, &before(start, moves, turn))));
    let fits = |advice: &(u32, Advice)| {
        bytes += json_bytes(advice);
        bytes <= PAGE_BYTES
    };
    advised.take_while(fits).collect()
}

/// JSON is the longer of a message's two encodings.
fn json_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(PAGE_BYTES, |json| json.len())
}

/// As many of the legal `moves` as fit a page with their takes, after skipping `from` of them.
pub fn page(rules: &Ruleset, start: &Position, moves: &[Move], from: usize) -> Vec<ReviewedMove> {
    let solver = Solver::new(rules, start);
    let mut piles = start.after_all(&moves[..from.min(moves.len())]);
    let mut page = Vec::new();
    let mut bytes = 0;
    for &play in moves.iter().skip(from) {
        let left = piles.after(play);
        let opponent_wins = solver.is_winning(&left);
        let best = opponent_wins.then(|| solver.winning_moves(&piles).first().copied()).flatten();
        let better = best.map(|best| (best, explain::reason(rules, &solver, &piles, best)));
        bytes += BYTES_PER_MOVE + better.as_ref().map_or(0, |(_, why)| why.len());
        bytes += left.takes(rules).map_or(0, |takes| json_bytes(&takes));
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
            page(&rules, &Position::of([16]), &moves, from)
                .into_iter()
                .map(|m| m.better.map(|b| b.1))
                .collect()
        };
        let first = Some("take 1 to leave 15, a multiple of 5".to_string());
        let fourth = Some("take 2 to leave 5, a multiple of 5".to_string());
        assert_eq!(reasons(0), [first, None, None, fourth.clone(), None]);
        assert_eq!(reasons(3), [fourth, None]);
        let course = Course::of(&rules, &Position::of([16]), &moves);
        assert_eq!((course.mistakes, course.favourite), (vec![1, 4], Side::First));
        let chances =
            |counts: fn(u32) -> bool| Chances::of(&rules, &Position::of([16]), &moves, counts);
        assert_eq!(chances(|turn| turn % 2 == 1), Chances { had: 2, kept: 1 });
        assert_eq!(chances(|turn| turn == 2), Chances { had: 1, kept: 1 });
    }
}
