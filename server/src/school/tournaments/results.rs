//! A pairing is two games from one start. What each result adds up to, and what follows it.

use std::time::Duration;

use nim_protocol::{Pair, Phase, Side};

use super::{CutShort, EntrantId, Timer, Tournaments};
use crate::game::{Game, Header};
use crate::hub::{Hub, TableId};
use crate::school::{Classes, games};

/// How long the first game's result is shown.
const INTERLUDE: Duration = Duration::from_secs(3);
/// Time to read a result and one's rank before the next pairing.
const REST: Duration = Duration::from_secs(2);

impl Tournaments {
    /// Counts a game that has just ended, if it is a tournament's, and plans the second or closes the table.
    pub(super) fn follow_result(
        &mut self,
        hub: &mut Hub,
        classes: &Classes,
        table: TableId,
        game: &Game,
    ) {
        let Some((outcome, pair)) = game.outcome().zip(self.pair_in(&game.header)) else { return };
        let (was_no_show, is_first_game) = (game.was_no_show(), game.header.round == 1);
        let free_from = hub.now() + REST;
        for side in Side::BOTH {
            let (has_won, chances) = (side == outcome.winner, games::chances(game, side));
            self.change_entrant(hub, pair[side], |entrant| {
                let stored = &mut entrant.stored;
                stored.games += 1;
                stored.points += u32::from(has_won);
                stored.chances.had = stored.chances.had.saturating_add(chances.had);
                stored.chances.kept = stored.chances.kept.saturating_add(chances.kept);
                let opponent = Some(pair[side.other()].place);
                let is_repeat = std::mem::replace(&mut stored.last_opponent, opponent) == opponent;
                if is_first_game {
                    entrant.meetings = if is_repeat { entrant.meetings + 1 } else { 1 };
                }
                let why = if has_won { CutShort::OpponentAbsent } else { CutShort::Absent };
                entrant.cut_short = was_no_show.then_some(why);
                stored.on_break |= entrant.cut_short == Some(CutShort::Absent);
                entrant.free_from = free_from;
            });
        }
        if is_first_game && !was_no_show {
            // In the commit of the first game's result, so that no crash can come between them.
            hub.plan_return_game(table);
            self.timers.insert((hub.now() + INTERLUDE, Timer::SecondGame(table)));
            self.tell_seats(hub, classes, game.header.keys());
        } else {
            hub.close_table(table);
        }
    }

    /// Begins a pairing's second game, unless it has been called off.
    pub(super) fn begin_second_game(&self, hub: &mut Hub, classes: &Classes, id: TableId) {
        hub.set_up_return_game(id);
        let Some(table) = hub.table(id) else { return };
        let seats: Vec<_> = table.game.header.keys().collect();
        self.tell_seats(hub, classes, seats);
        hub.begin(id, Pair::default());
    }

    /// Calls off a game that has come back from the store, if its tournament is no longer running.
    pub(super) fn close_if_stale(&self, hub: &mut Hub, id: TableId) {
        let Some(header) = hub.table(id).map(|table| &table.game.header) else { return };
        let tournament = self.pair_in(header).and_then(|pair| self.by_code.get(&pair.0[0].code));
        if header.is_arranged() && tournament.is_none_or(|it| it.settings.phase != Phase::Running) {
            hub.close_table(id);
        }
    }

    /// The entrants in a game, if it is a tournament's.
    fn pair_in(&self, header: &Header) -> Option<Pair<EntrantId>> {
        let entrant_on = |side: Side| self.by_seat.get(&header.seats[side].key()?).copied();
        header.is_arranged().then_some(Pair([entrant_on(Side::First)?, entrant_on(Side::Second)?]))
    }
}
