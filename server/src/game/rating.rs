//! Glicko-2, with each game as a rating period of its own, and a deviation that grows with absence.

use std::collections::HashMap;

use nim_protocol::{self as wire, Pair, Side};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use super::{Game, PlayerId};

const UNIT: f64 = 1e6;
/// No rating falls below this, which leaves 0 to mean none in the store.
const FLOOR: f64 = 100.0;
/// A rating is provisional while its deviation is above this.
const SETTLED_DEVIATION: f64 = 110.0;
/// Glicko-2 measures volatility in units of this many points.
const SCALE: f64 = 173.7178;
/// At this rate a year away takes a deviation from 60 to 110.
const PERIODS_PER_DAY: f64 = 0.21436;

/// The rating of everyone who has one.
pub(crate) type Ratings = HashMap<PlayerId, Rating>;

/// Glicko-2's three numbers, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rating {
    pub(crate) points: i64,
    pub(crate) deviation: i64,
    pub(crate) volatility: i64,
    /// The day for which they hold, counted from 1970.
    pub(crate) day: u32,
}

impl Rating {
    /// The same on a later day, with no game in between.
    pub(crate) fn on(self, today: u32) -> Self {
        let (then, days) = (self.to_glicko(), f64::from(today.saturating_sub(self.day)));
        let grown = (then.deviation.powi(2) + days * self.variance_per_day()).sqrt();
        let deviation = grown.min(Glicko2Rating::new().deviation);
        Self::of(Glicko2Rating { deviation, ..then }, today)
    }

    /// The last day on which it is settled without another game, unless it is provisional already.
    pub(crate) fn settled_until(self) -> Option<u32> {
        let room = SETTLED_DEVIATION.powi(2) - self.to_glicko().deviation.powi(2);
        (room >= 0.0).then(|| self.day.saturating_add((room / self.variance_per_day()) as u32))
    }

    fn variance_per_day(self) -> f64 {
        (self.to_glicko().volatility * SCALE).powi(2) * PERIODS_PER_DAY
    }

    fn of(Glicko2Rating { rating, deviation, volatility }: Glicko2Rating, day: u32) -> Self {
        let [points, deviation, volatility] =
            [rating.max(FLOOR), deviation, volatility].map(|n| (n * UNIT).round() as i64);
        Self { points, deviation, volatility, day }
    }

    fn to_glicko(self) -> Glicko2Rating {
        let [rating, deviation, volatility] =
            [self.points, self.deviation, self.volatility].map(|n| n as f64 / UNIT);
        Glicko2Rating { rating, deviation, volatility }
    }

    /// The rating after these games, each with the opponent's rating and whether it was won.
    fn after(self, games: &[(Self, bool)]) -> Self {
        let result = |&(other, won): &(Self, bool)| {
            (other.to_glicko(), if won { Outcomes::WIN } else { Outcomes::LOSS })
        };
        let results: Vec<_> = games.iter().map(result).collect();
        Self::of(
            glicko2_rating_period(&self.to_glicko(), &results, &Glicko2Config::new()),
            self.day,
        )
    }
}

impl From<Rating> for wire::Rating {
    fn from(rating: Rating) -> Self {
        let Glicko2Rating { rating, deviation, .. } = rating.to_glicko();
        Self { points: rating.round() as u32, provisional: deviation > SETTLED_DEVIATION }
    }
}

/// Applies a result to `ratings` if its game is rated, and gives both sides' before and after.
pub(crate) fn rate(ratings: &mut Ratings, game: &Game, today: u32) -> Option<[Pair<Rating>; 2]> {
    let (header, winner) = (&game.header, game.outcome()?.winner);
    // Staying away from a second game is rated, or one could play only the better side.
    let never_met = game.was_no_show() && header.round == 1;
    let [first, second] = header.seats.0.each_ref().map(|seat| seat.key().map(|key| key.player));
    let players = [first?, second?];
    if !header.is_rated() || never_met || first == second {
        return None;
    }
    let newcomer = Rating::of(Glicko2Rating::new(), today);
    let before = Pair(
        players.map(|player| ratings.get(&player).map_or(newcomer, |rating| rating.on(today))),
    );
    let after =
        Side::BOTH.map(|side| before[side].after(&[(before[side.other()], side == winner)]));
    ratings.extend(players.into_iter().zip(after));
    Some([before, Pair(after)])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rating(rating: f64, deviation: f64) -> Rating {
        Rating::of(Glicko2Rating { rating, deviation, volatility: 0.06 }, 0)
    }

    #[test]
    fn the_example_in_glickmans_paper_comes_out() {
        let games = [
            (rating(1400.0, 30.0), true),
            (rating(1550.0, 100.0), false),
            (rating(1700.0, 300.0), false),
        ];
        let after = rating(1500.0, 200.0).after(&games).to_glicko();
        assert!((after.rating - 1464.06).abs() < 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn a_year_away_makes_a_rating_provisional_again() {
        let settled = rating(1600.0, 60.0);
        let last_day = settled.settled_until().unwrap();
        assert!((360..370).contains(&last_day), "{last_day}");
        let shown = |day| wire::Rating::from(settled.on(day)).to_string();
        assert_eq!([last_day, last_day + 1].map(shown), ["1600", "1600?"]);
        assert_eq!(settled.on(last_day + 1).settled_until(), None);
        assert_eq!(settled.on(u32::MAX).to_glicko().deviation, 350.0);
    }

    #[test]
    fn a_rating_settles_and_has_a_floor() {
        let shown = |rating| wire::Rating::from(rating).to_string();
        assert_eq!(shown(rating(1500.0, 350.0)), "1500?");
        assert_eq!(shown(rating(100.0, 60.0).after(&[(rating(100.0, 60.0), false)])), "100");
    }
}
