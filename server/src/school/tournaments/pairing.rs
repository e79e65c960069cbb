//! Who plays whom, among those who are free.

/// Someone who is free.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// Their place in the order of entering, by which `last_opponent` goes too.
    pub(super) place: usize,
    /// How many are above them in the standings.
    pub(super) position: usize,
    pub(super) last_opponent: Option<usize>,
    /// Whether there is no point in their waiting for anyone but their last opponent.
    pub(super) takes_anyone: bool,
}

fn is_repeat([a, b]: [Candidate; 2]) -> bool {
    a.last_opponent == Some(b.place) || b.last_opponent == Some(a.place)
}

fn cost(pair: [Candidate; 2]) -> (bool, usize) {
    (is_repeat(pair), pair[0].position.abs_diff(pair[1].position))
}

/// Pairs the `free`, who come with the longest wait first, and gives their places. Each in turn
/// takes the nearest in the standings, so whoever was left over last time is never left over again.
pub(super) fn pair(mut free: Vec<Candidate>) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    while free.len() >= 2 {
        let chooser = free.remove(0);
        let nearest = (0..free.len()).min_by_key(|&index| cost([chooser, free[index]]));
        pairs.extend(nearest.map(|index| [chooser, free.remove(index)]));
    }
    for index in 0..pairs.len() {
        if is_repeat(pairs[index]) {
            trade_partners(&mut pairs, index);
        }
    }
    pairs.retain(|&pair| !is_repeat(pair) || pair.iter().all(|one| one.takes_anyone));
    pairs.into_iter().map(|pair| pair.map(|one| one.place)).collect()
}

/// Splits a pair that has only just played, if another pair can be split to suit.
fn trade_partners(pairs: &mut [[Candidate; 2]], repeat: usize) {
    let [a, b] = pairs[repeat];
    let others = pairs.iter().enumerate().filter(|(index, _)| *index != repeat);
    let trades =
        others.flat_map(|(index, &[c, d])| [(index, [a, c], [b, d]), (index, [a, d], [b, c])]);
    let best = trades
        .filter(|&(_, one, other)| !is_repeat(one) && !is_repeat(other))
        .min_by_key(|&(_, one, other)| cost(one).1 + cost(other).1);
    if let Some((index, one, other)) = best {
        (pairs[repeat], pairs[index]) = (one, other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each with their position and last opponent, longest wait first.
    fn paired(free: &[(usize, Option<usize>)], takes_anyone: bool) -> Vec<[usize; 2]> {
        let candidate = |(place, &(position, last_opponent))| Candidate {
            place,
            position,
            last_opponent,
            takes_anyone,
        };
        pair(free.iter().enumerate().map(candidate).collect())
    }

    #[test]
    fn neighbours_in_the_standings_meet() {
        assert_eq!(paired(&[(0, None), (9, None), (8, None), (1, None)], false), [[0, 3], [1, 2]]);
    }

    #[test]
    fn the_longest_wait_ends_however_far_away_the_others_stand() {
        assert_eq!(paired(&[(50, None), (0, None), (1, None)], false), [[0, 2]]);
    }

    #[test]
    fn the_last_two_are_not_left_with_each_other_again() {
        let free: Vec<_> = (0..6).map(|place| (place, Some(place ^ 1))).collect();
        let pairs = paired(&free, true);
        assert!(pairs.len() == 3 && pairs.iter().all(|[a, b]| a ^ 1 != *b), "{pairs:?}");
    }

    #[test]
    fn two_who_have_just_played_wait_unless_nobody_else_is_to_be_had() {
        let free = [(0, Some(1)), (1, Some(0))];
        assert_eq!((paired(&free, false), paired(&free, true)), (vec![], vec![[0, 1]]));
    }
}
