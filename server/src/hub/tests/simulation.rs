//! Random clients, drops, repeats, restarts and expiring clocks, with every
//! invariant checked after every event. A failure replays from its seed.

use std::collections::BTreeSet;
use std::time::Duration;

use nim_protocol::ClientMessage::{self, *};
use nim_protocol::{
    GameId, GameKind, RoomCode, SeatToken, ServerMessage, Setup, Side, Snapshot, Wish,
};
use nim_rules::{Dice, dice_for};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::after;
use crate::game::{Ending, Venue};
use crate::hub::{ConnId, Event};
use crate::simulation::Rig;

const SEEDS: u64 = 150;
const STEPS: usize = 1_000;

struct Actor {
    player: i64,
    conn: Option<ConnId>,
    token: SeatToken,
    game: Option<Snapshot>,
    last_request: Option<ClientMessage>,
}

struct Simulation {
    rig: Rig,
    dice: Dice,
    actors: Vec<Actor>,
    /// Sockets that their clients have given up on, but the hub has not.
    stale: Vec<ConnId>,
    codes: Vec<RoomCode>,
    ends_heard: BTreeSet<(ConnId, GameId)>,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        // Two actors share each of the first players, as two terminals would.
        let actor = |player| Actor {
            player,
            conn: None,
            token: SeatToken([0; 8]),
            game: None,
            last_request: None,
        };
        let mut rig = Rig::new(seed);
        rig.commits_at_once = false;
        Self {
            rig,
            dice: dice_for(seed, 1, 1),
            actors: [1, 1, 2, 2, 3, 4].map(actor).into(),
            stale: Vec::new(),
            codes: Vec::new(),
            ends_heard: BTreeSet::new(),
        }
    }

    fn step(&mut self) {
        let who = self.dice.random_range(0..self.actors.len());
        match (self.dice.random_range(0..1000), self.actors[who].conn) {
            (..3, _) => {
                self.rig.restart(self.dice.random());
                self.stale.clear();
                self.actors.iter_mut().for_each(|actor| actor.conn = None);
            }
            (..10, _) if self.rig.committing.is_some() => self.rig.event(Event::StoreFailed("")),
            (..300, _) => self.rig.commit(),
            (..340, _) => self.rig.wait(Duration::from_millis(
                *[300, 2_000, 70_000, 70_000, 400_000].choose(&mut self.dice).unwrap(),
            )),
            (..360, _) if !self.stale.is_empty() => {
                let conn = self.stale.swap_remove(self.dice.random_range(0..self.stale.len()));
                if let Some(request) =
                    self.actors[who].last_request.clone().filter(|_| self.dice.random())
                {
                    self.rig.send(conn, request);
                }
                self.rig.event(Event::Disconnected(conn));
            }
            (..390, Some(conn)) => {
                self.actors[who].conn = None;
                self.stale.push(conn);
            }
            (_, None) => {
                let conn = self.rig.connect(self.actors[who].player);
                self.actors[who].conn = Some(conn);
                self.actors[who].game = None;
                let token = Some(self.actors[who].token).filter(|_| self.dice.random_ratio(4, 5));
                self.rig.send(conn, Resume { token });
            }
            (_, Some(conn)) => {
                let request = self.request(who);
                self.actors[who].last_request = Some(request.clone());
                self.rig.send(conn, request);
            }
        }
    }

    fn request(&mut self, who: usize) -> ClientMessage {
        let (actor, dice) = (&mut self.actors[who], &mut self.dice);
        let roll = dice.random_range(0..100);
        match (&actor.game, &actor.last_request) {
            (_, Some(repeat)) if roll < 8 => return repeat.clone(),
            (Some(view), _) if view.outcome.is_none() && view.you.is_some() => {
                let (game, turn) = (view.game, view.turn);
                let pile = Some(dice.random_range(0..view.piles.len() as u8));
                match roll {
                    ..85 => {
                        return Move {
                            game,
                            turn,
                            wish: Wish { pile, count: dice.random_range(1..=3) },
                        };
                    }
                    85..93 => return Claim { game },
                    93 => return Resign { game },
                    94..96 => return Hint,
                    _ => {}
                }
            }
            (Some(view), _) if roll < 50 => return Rematch { game: view.game },
            (Some(view), _) if roll < 55 => return Decline { game: view.game },
            _ => {}
        }
        let token = SeatToken(dice.random());
        let game = [GameKind::Stones, GameKind::Classic, GameKind::Medley].choose(dice).copied();
        let setup = Setup {
            game,
            clock: "4+1".parse().ok().filter(|_| dice.random_ratio(1, 4)),
            ..Setup::default()
        };
        match (dice.random_range(0..11), self.codes.last().copied()) {
            (0, _) => Play { token, setup, level: None, seed: None, bot: false },
            (1, _) => Host { token, setup, bot: false },
            (2..5, Some(code)) => Join { token, code },
            (5, code) => Watch { code: code.filter(|_| dice.random()) },
            (6, _) => Leave,
            (7, _) => Together { token, setup, name: None, with: "Friend".into() },
            _ => Match { token, setup },
        }
    }

    /// Whatever anyone is told is already in the store, so all see one history and no restart undoes it.
    fn deliver(&mut self) {
        for (conn, mail) in std::mem::take(&mut self.rig.mail) {
            let Some(actor) = self.actors.iter_mut().find(|actor| actor.conn == Some(conn)) else {
                continue;
            };
            for message in mail {
                match message {
                    ServerMessage::Snapshot(view) => {
                        let Some(record) = self.rig.record(view.game) else {
                            // Begun and called off within one commit.
                            assert_eq!(view.turn, 1);
                            actor.game = None;
                            continue;
                        };
                        let moves = &record.moves[..view.turn as usize - 1];
                        assert_eq!(
                            moves
                                .iter()
                                .fold(view.start.clone(), |piles, &play| after(&piles, play)),
                            view.piles
                        );
                        assert!(
                            view.outcome.is_none()
                                || view.outcome == record.outcome.map(Into::into)
                        );
                        // A guest who has not moved may have gone, and been replaced, within one commit.
                        let may_be_replaced = |side: Side| {
                            record.header.venue == Venue::Room { guest: Some(side) }
                                && view.turn <= side as u32 + 1
                        };
                        if let Some(side) = view.you.filter(|&side| !may_be_replaced(side)) {
                            assert_eq!(
                                record.header.seats[side].key().unwrap().player.0,
                                actor.player
                            );
                        }
                        actor.token = view.token.unwrap_or(actor.token);
                        actor.game = Some(*view);
                    }
                    ServerMessage::Moved { turn, play, .. } => {
                        let view = actor.game.as_mut().expect("a move without a game");
                        assert_eq!(turn, view.turn, "a move lost or doubled");
                        assert_eq!(
                            self.rig.record(view.game).unwrap().moves[turn as usize - 1],
                            play
                        );
                        (view.turn, view.piles) = (turn + 1, after(&view.piles, play));
                    }
                    ServerMessage::Ended { outcome, .. } => {
                        let view = actor.game.as_mut().expect("an end without a game");
                        assert_eq!(
                            self.rig.record(view.game).unwrap().outcome.map(Into::into),
                            Some(outcome)
                        );
                        assert!(self.ends_heard.insert((conn, view.game)), "a game ended twice");
                        view.outcome = Some(outcome);
                    }
                    ServerMessage::Waiting { token, code, .. } => {
                        (actor.token, actor.game) = (token.unwrap_or(actor.token), None);
                        self.codes.extend(code);
                    }
                    ServerMessage::Cancelled => actor.game = None,
                    ServerMessage::Closing { .. } => actor.conn = None,
                    _ => {}
                }
            }
        }
    }

    fn check_nothing_leaks(&mut self) {
        self.rig.commits_at_once = true;
        self.rig.commit();
        for conn in self.actors.iter().filter_map(|actor| actor.conn).chain(self.stale.drain(..)) {
            self.rig.event(Event::Disconnected(conn));
        }
        self.rig.wait(Duration::from_secs(31 * 86_400));
        let hub = &self.rig.hub;
        assert!(
            hub.sessions.is_empty()
                && hub.players.is_empty()
                && hub.tables.is_empty()
                && hub.seats.is_empty()
                && hub.lobby.is_empty()
        );
        assert!(
            self.rig.hub.wake_at().is_none() && hub.ledger.is_settled() && self.rig.live.is_empty()
        );
    }
}

#[test]
fn every_invariant_holds_after_every_event() {
    let mut finished = Vec::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut simulation = Simulation::new(seed);
        for _ in 0..STEPS {
            simulation.step();
            simulation.deliver();
            simulation.rig.hub.assert_sound();
        }
        simulation.check_nothing_leaks();
        finished.append(&mut simulation.rig.finished);
    }
    // The run proves little unless it reaches every ending, and rematches.
    for ending in [Ending::PlayedOut, Ending::Resigned, Ending::OutOfTime, Ending::Left] {
        let count =
            finished.iter().filter(|record| record.outcome.unwrap().ending == ending).count();
        assert!(count >= 20, "{ending:?} only {count} times");
    }
    let at_one_device = finished.iter().filter(|record| record.header.venue == Venue::Together);
    assert!(at_one_device.filter(|record| record.header.round > 1).count() >= 5);
    assert!(
        finished
            .iter()
            .any(|record| record.header.round > 1 && record.header.score[Side::Second] > 0)
    );
}
