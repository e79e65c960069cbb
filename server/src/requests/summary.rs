//! Why a finished game was won and lost, in a sentence and with the moves that decided it.

use nim_protocol::{HistoryEntry, Side, Summary};
use nim_rules::{Solver, review};

use crate::game::{Ending, Game, PlayerId, Venue};

/// The summary of `game` for `asker`, who speaks `version` of the protocol.
pub(super) fn summarise(
    entry: &HistoryEntry,
    game: &Game,
    asker: Option<PlayerId>,
    version: u16,
) -> Summary {
    let (header, winner) = (&game.header, entry.outcome.winner);
    // Two people at one device both read it.
    let asker = asker.filter(|_| header.venue != Venue::Together);
    let you = asker.and_then(|player| header.side_played_by(player));
    let name = |side: Side, as_you: &'static str| match you == Some(side) {
        true => as_you,
        false => &entry.players[side],
    };
    let (loser, loser_within) = (name(winner.other(), "You"), name(winner.other(), "you"));
    let gave_up = game.outcome().and_then(|outcome| match outcome.ending {
        Ending::PlayedOut => None,
        Ending::Resigned => Some("resigned"),
        _ if game.was_no_show() => Some("made no first move"),
        Ending::OutOfTime => Some("ran out of time"),
        Ending::Left => Some("left"),
    });
    let course = review::Course::of(&header.rules, &header.start, game.moves());
    let could_have_won = gave_up.is_some() && course.favourite != winner;
    let (rules, piles) = (&header.rules, game.piles());
    let is_losers_turn = could_have_won && game.to_move() != winner;
    let unplayed = is_losers_turn
        .then(|| Solver::new(rules, piles).winning_moves(piles).first().copied())
        .flatten();
    let decisive = course.mistakes.last().copied().filter(|_| !could_have_won);
    let why = match (gave_up, decisive) {
        (Some(how), _) if could_have_won => {
            let by = unplayed.map(|play| format!(", by taking {}", rules.taking(piles, play)));
            format!(
                "{loser} {how} in a position that could still have been won{}.",
                by.unwrap_or_default()
            )
        }
        (Some(how), Some(turn)) => format!("{loser} gave the win away on move {turn}, and {how}."),
        (Some(how), None) => format!("{loser} {how}, in a game that was lost from the start."),
        (None, Some(turn)) => format!(
            "{loser} gave the win away on move {turn}, and {} never gave it back.",
            name(winner, "you")
        ),
        (None, None) => {
            format!("Nobody let a win go: the start was already lost for {loser_within}.")
        }
    };
    let mut turns = course.mistakes;
    turns.sort_by_key(|&turn| (Some(turn) != decisive, Some(Side::on_turn(turn)) != you));
    if unplayed.is_some() && version >= 3 {
        turns.insert(0, game.turn());
    }
    Summary { you, why, mistakes: review::advice_on(rules, &header.start, game.moves(), &turns) }
}

#[cfg(test)]
mod tests {
    use nim_protocol::{Move, Pair, Setup};
    use nim_rules::{Position, Ruleset};

    use super::*;
    use crate::game::{Header, Outcome, Record};
    use crate::store::tests::header;

    /// A game of `stones` from 11 that the second player wins, as its winner is told of it.
    fn summary(counts: &[u32], ending: Ending, version: u16) -> (String, Vec<u32>) {
        let header = Header {
            rules: Ruleset::for_game(&Setup::default()).unwrap(),
            start: Position::new(vec![11]).unwrap(),
            venue: Venue::Arranged { rated: false },
            ..header(1, [1, 2])
        };
        let outcome = Outcome { winner: Side::Second, ending, coin: false };
        let entry = HistoryEntry {
            id: header.id,
            game: header.rules.preset.game,
            players: Pair(["Ana".into(), "Ben".into()]),
            outcome: outcome.into(),
            ended_at: 0,
        };
        let moves = counts.iter().map(|&count| Move { pile: 0, count }).collect();
        let game = Game::restore(Record { header, moves, clocks: None, outcome: Some(outcome) });
        let summary = summarise(&entry, &game.unwrap(), Some(PlayerId(2)), version);
        (summary.why, summary.mistakes.into_iter().map(|(turn, _)| turn).collect())
    }

    #[test]
    fn the_first_mistake_is_the_one_that_the_sentence_names() {
        let (why, turns) = summary(&[1, 2, 1, 2, 1, 3], Ending::PlayedOut, 3);
        assert!(why.starts_with("Ana gave the win away on move 3,"), "{why}");
        assert_eq!(turns, [3, 2, 1]);
    }

    #[test]
    fn a_game_that_was_given_up_names_the_move_that_would_have_won() {
        let (why, turns) = summary(&[1, 2], Ending::OutOfTime, 3);
        assert!(why.starts_with("Ana ran out of time") && why.ends_with("by taking 3."), "{why}");
        assert_eq!([turns, summary(&[1, 2], Ending::OutOfTime, 2).1], [vec![3, 2, 1], vec![2, 1]]);
        assert!(summary(&[], Ending::OutOfTime, 3).0.starts_with("Ana made no first move"));
    }
}
