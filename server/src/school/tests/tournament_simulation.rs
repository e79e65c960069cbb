//! A tournament among players who drop, dawdle and take breaks, on a server that crashes and
//! whose store fails. The stored standings are recounted from the stored games after every event.

use std::time::Duration;

use nim_protocol::ClientMessage::{self, Ask, Claim, Leave, Move, Resign, Resume};
use nim_protocol::{
    Control, GameKind, Phase, Request, RoomCode, SeatToken, ServerMessage, Setup, Side, Snapshot,
    Wish,
};
use nim_rules::{Dice, Solver, dice_for};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::game::{Ending, Game, Record};
use crate::hub::{ConnId, Event};
use crate::school::games;
use crate::simulation::Rig;

const SEEDS: u64 = 40;
const STEPS: usize = 2_500;
const ORGANISER: i64 = 100;

#[derive(Default)]
struct Actor {
    conn: Option<ConnId>,
    token: Option<SeatToken>,
    game: Option<Snapshot>,
}

struct Simulation {
    rig: Rig,
    dice: Dice,
    code: RoomCode,
    /// Two for each of the first players, as a phone and a laptop would be.
    actors: [(i64, Actor); 7],
    /// Sockets that their clients have given up on, but the hub has not.
    stale: Vec<ConnId>,
    /// How many stored games the standings have been checked against.
    checked: usize,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let (mut rig, mut dice) = (Rig::new(seed), dice_for(seed, 1, 1));
        let game = [GameKind::Stones, GameKind::Classic].choose(&mut dice).copied();
        let (organiser, setup) = (rig.connect(ORGANISER), Setup { game, ..Setup::default() });
        rig.send(
            organiser,
            Ask { id: 0, request: Request::NewTournament { setup, seconds: 300, class: None } },
        );
        let code = *rig.committed.tournaments.keys().next().unwrap();
        rig.send(
            organiser,
            Ask { id: 0, request: Request::Organise { code, control: Control::Start } },
        );
        rig.disconnect(organiser);
        rig.commits_at_once = false;
        let actors = [1, 1, 2, 3, 4, 5, 6].map(|player| (player, Actor::default()));
        Self { rig, dice, code, actors, stale: Vec::new(), checked: 0 }
    }

    fn enter(&self, on_break: Option<bool>) -> ClientMessage {
        Ask { id: 0, request: Request::Enter { code: self.code, bot: None, on_break } }
    }

    fn step(&mut self) {
        let who = self.dice.random_range(0..self.actors.len());
        match (self.dice.random_range(0..1000), self.actors[who].1.conn) {
            (..4, _) => {
                self.rig.restart(self.dice.random());
                self.stale.clear();
                self.actors.iter_mut().for_each(|(_, actor)| actor.conn = None);
            }
            (..10, _) if self.rig.committing.is_some() => self.rig.event(Event::StoreFailed("")),
            (..300, _) => self.rig.commit(),
            (..303, _) => self.rig.wait(Duration::from_secs(21)),
            (..400, _) => self.rig.wait(Duration::from_millis(700)),
            (..420, _) if !self.stale.is_empty() => {
                let conn = self.stale.swap_remove(self.dice.random_range(0..self.stale.len()));
                if self.dice.random() {
                    self.rig.send(conn, self.enter(None));
                }
                self.rig.disconnect(conn);
            }
            (..430, Some(conn)) => {
                self.actors[who].1.conn = None;
                self.stale.push(conn);
            }
            (..600, None) => {
                let (player, Actor { token, .. }) = self.actors[who];
                let conn = self.rig.connect(player);
                self.actors[who].1 = Actor { conn: Some(conn), token, game: None };
                let resumes = token.is_some() && self.dice.random();
                self.rig.send(conn, if resumes { Resume { token } } else { self.enter(None) });
            }
            (_, None) => {}
            (_, Some(conn)) => {
                let request = self.request(who);
                self.rig.send(conn, request);
            }
        }
    }

    fn request(&mut self, who: usize) -> ClientMessage {
        match (self.dice.random_range(0..200), &self.actors[who].1.game) {
            (0, _) => Leave,
            (1, _) => self.enter(Some(true)),
            (2, Some(view)) => Resign { game: view.game },
            (3..6, Some(view)) => Claim { game: view.game },
            (6.., Some(view)) => {
                let pile = Some(self.dice.random_range(0..view.piles.len() as u8));
                Move {
                    game: view.game,
                    turn: view.turn,
                    wish: Wish { pile, count: self.dice.random_range(1..=3) },
                }
            }
            _ => self.enter(Some(false)),
        }
    }

    /// No player is told of a point that a crash could take away.
    fn deliver(&mut self) {
        for (conn, mail) in std::mem::take(&mut self.rig.mail) {
            let Some((player, actor)) =
                self.actors.iter_mut().find(|(_, actor)| actor.conn == Some(conn))
            else {
                continue;
            };
            for message in mail {
                match message {
                    ServerMessage::Entry(entry) => {
                        let entrants = &self.rig.committed.tournaments[&self.code].entrants;
                        let stored =
                            entrants.iter().find(|one| one.key.player.0 == *player).unwrap();
                        assert!(
                            entry.you.points <= stored.points && entry.you.games <= stored.games
                        );
                    }
                    ServerMessage::Snapshot(view) => {
                        (actor.token, actor.game) = (view.token, Some(*view))
                    }
                    ServerMessage::Moved { turn, .. } => {
                        let view = actor.game.as_mut().expect("a move without a game");
                        assert_eq!(std::mem::replace(&mut view.turn, turn + 1), turn);
                    }
                    ServerMessage::Ended { .. } | ServerMessage::Cancelled => actor.game = None,
                    ServerMessage::Closing { .. } => actor.conn = None,
                    _ => {}
                }
            }
        }
    }

    fn check_store(&mut self) {
        let stored = &self.rig.committed.tournaments[&self.code];
        let counted: u32 = stored.entrants.iter().map(|entrant| entrant.points).sum();
        assert_eq!(counted as usize, self.rig.finished.len(), "a point lost or doubled");
        if std::mem::replace(&mut self.checked, self.rig.finished.len()) == self.checked {
            return;
        }
        let games: Vec<Game> =
            self.rig.finished.iter().map(|record| Game::restore(record.clone()).unwrap()).collect();
        for entrant in &stored.entrants {
            let own =
                || games.iter().filter_map(|game| Some((game, game.header.side_of(entrant.key)?)));
            let won = own().filter(|(game, side)| game.outcome().unwrap().winner == *side).count();
            let kept = own().map(|(game, side)| games::chances(game, side).kept).sum();
            assert_eq!(
                (entrant.points, entrant.games, entrant.chances.kept),
                (won as u32, own().count() as u32, kept)
            );
        }
        for game in games.iter().filter(|game| game.header.round == 1) {
            let (header, rules) = (&game.header, &game.header.rules);
            assert!(
                Solver::new(rules, &header.start).is_winning(&header.start)
                    && header.start.finishing_moves(rules).is_empty()
            );
            let is_second = |Record { header: other, .. }: &&Record| {
                (other.round, &other.start, other.code) == (2, &header.start, header.code)
                    && other.seats[Side::First].key() == header.seats[Side::Second].key()
            };
            let seconds =
                self.rig.finished.iter().chain(self.rig.live.values()).filter(is_second).count();
            let may_be_called_off = stored.settings.seconds_left == 0 && seconds == 0;
            assert!(seconds == usize::from(!game.was_no_show()) || may_be_called_off);
        }
    }

    fn check_hub(&self) {
        let hub = &self.rig.hub;
        if hub.is_settled() {
            assert_eq!(self.rig.school.tournaments.stored(), self.rig.committed.tournaments);
        }
        hub.assert_sound();
        for table in hub.all_tables() {
            assert!(table.game.outcome().is_none() || table.game.header.round == 1);
            assert!(table.seated().into_iter().all(|conn| self.rig.school.tournaments.has(conn)));
        }
        assert!(self.rig.committed.tournaments[&self.code].entrants.len() <= 6);
    }

    fn check_that_it_ends(&mut self) {
        self.rig.commits_at_once = true;
        self.rig.commit();
        for conn in
            self.actors.iter().filter_map(|(_, actor)| actor.conn).chain(self.stale.drain(..))
        {
            self.rig.disconnect(conn);
        }
        [300, 21].into_iter().for_each(|seconds| self.rig.wait(Duration::from_secs(seconds)));
        self.check_store();
        assert_eq!(self.rig.committed.tournaments[&self.code].settings.phase, Phase::Finished);
        assert!(
            self.rig.hub.all_tables().is_empty()
                && self.rig.hub.wake_at().is_none()
                && self.rig.live.is_empty()
        );
    }
}

#[test]
fn no_point_is_lost_or_doubled() {
    let mut finished = Vec::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut simulation = Simulation::new(seed);
        for _ in 0..STEPS {
            simulation.step();
            simulation.deliver();
            simulation.check_store();
            simulation.check_hub();
        }
        simulation.check_that_it_ends();
        finished.append(&mut simulation.rig.finished);
    }
    for (ending, round) in [Ending::PlayedOut, Ending::Resigned, Ending::OutOfTime]
        .into_iter()
        .flat_map(|it| [(it, 1), (it, 2)])
    {
        let is_such = |record: &&Record| {
            (record.outcome.unwrap().ending, record.header.round) == (ending, round)
        };
        assert!(
            finished.iter().filter(is_such).count() >= 10,
            "too few {ending:?} in game {round}"
        );
    }
}
