//! The load: two-person games, each with one move under way at a time.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use nim_protocol::{ClientMessage, First, GameId, ServerMessage, Setup, Wish};
use nim_tests::{Raw, random_token};
use tokio::task::LocalSet;
use tokio::time::MissedTickBehavior;

use crate::peer::Peer;

const SEATED_AT_ONCE: usize = 64;
/// Seating thousands takes longer than the server lets the first of them be silent.
const KEEP_ALIVE: Duration = Duration::from_secs(4);

/// How the games are played. Every move takes one piece.
#[derive(Clone, Copy)]
pub struct Style {
    piles: &'static [u32],
    /// The time between one game's moves; `None` answers at once.
    pub pace: Option<Duration>,
}

pub const FLAT_OUT: Style = Style { piles: &[10_000; 16], pace: None };
pub const PACED: Style = Style { pace: Some(Duration::from_millis(100)), ..FLAT_OUT };
pub const SHORT: Style = Style { piles: &[4; 3], pace: None };

struct Game {
    /// The first mover, and the second.
    players: [Peer; 2],
    /// `None` on the relay.
    id: Option<GameId>,
    piles: &'static [u32],
    moves: u32,
}

impl Game {
    async fn seat(
        address: &str,
        number: usize,
        on_relay: bool,
        piles: &'static [u32],
    ) -> io::Result<Self> {
        if on_relay {
            return Ok(Self {
                players: [Peer::connect(address).await?, Peer::connect(address).await?],
                id: None,
                piles,
                moves: 0,
            });
        }
        let mut host = Peer::enter(address, format!("Host {number}")).await?;
        let mut guest = Peer::enter(address, format!("Guest {number}")).await?;
        let setup = Setup {
            piles: Some(piles.into()),
            first: Some(First::Me),
            clock: "300+2".parse().ok(),
            ..Setup::default()
        };
        host.send(&ClientMessage::Host { token: random_token(), setup, bot: true }).await?;
        let code =
            host.wait_for(|message| {
                if let ServerMessage::Waiting { code, .. } = message { *code } else { None }
            })
            .await?;
        guest.send(&ClientMessage::Join { token: random_token(), code }).await?;
        host.new_game().await?;
        Ok(Self { id: Some(guest.new_game().await?), players: [host, guest], piles, moves: 0 })
    }

    /// Plays one move, and returns how long the opponent took to see it.
    async fn play(&mut self) -> io::Result<Duration> {
        let (turn, pile) = (self.moves + 1, Some((self.moves as usize % self.piles.len()) as u8));
        let game = self.id.unwrap_or(GameId([0; 8]));
        let frame = Raw::frame(&ClientMessage::Move { game, turn, wish: Wish { pile, count: 1 } });
        let relayed = self.id.is_none().then_some(&frame[..]);
        let [first, second] = &mut self.players;
        let (mover, opponent) = if turn % 2 == 1 { (first, second) } else { (second, first) };
        let sent = Instant::now();
        mover.write(&frame).await?;
        opponent.see(turn, relayed).await?;
        let latency = sent.elapsed();
        mover.see(turn, relayed).await?;

        self.moves = turn;
        if self.id.is_some() && turn == self.piles.iter().sum::<u32>() {
            mover.send(&ClientMessage::Rematch { game }).await?;
            opponent.send(&ClientMessage::Rematch { game }).await?;
            mover.new_game().await?;
            (self.id, self.moves) = (Some(opponent.new_game().await?), 0);
            self.players.reverse();
        }
        Ok(latency)
    }
}

/// What the games have seen.
#[derive(Default)]
pub struct Tally {
    pub latencies: RefCell<Vec<Duration>>,
    pub errors: Cell<u32>,
    stopping: Cell<bool>,
}

impl Tally {
    fn fail(&self, error: &io::Error) {
        if self.errors.replace(self.errors.get() + 1) == 0 {
            eprintln!("a game failed: {error}");
        }
    }
}

/// Games that are seated and ready to play.
pub struct Games {
    games: Vec<Game>,
    style: Style,
    pub tally: Rc<Tally>,
}

impl Games {
    /// Seats two connections a game, and plays `opening_moves` in each.
    pub async fn seat(
        address: &str,
        connections: usize,
        on_relay: bool,
        style: Style,
        opening_moves: u32,
    ) -> Self {
        let tally = Rc::<Tally>::default();
        let seating = stream::iter(0..connections / 2).map(|number| async move {
            let mut game = Game::seat(address, number, on_relay, style.piles).await?;
            for _ in 0..opening_moves {
                game.play().await?;
            }
            Ok(game)
        });
        // The relay pairs by order of arrival, so its games come one at a time.
        let mut seating = seating.buffer_unordered(if on_relay { 1 } else { SEATED_AT_ONCE });
        let (mut games, mut woken) = (Vec::<Game>::new(), Instant::now());
        while let Some(seated) = seating.next().await {
            games.extend(seated.inspect_err(|error| tally.fail(error)));
            if !on_relay && woken.elapsed() > KEEP_ALIVE {
                woken = Instant::now();
                for player in games.iter_mut().flat_map(|game| &mut game.players) {
                    let _ = player.send(&ClientMessage::Pong).await;
                }
            }
        }
        Self { games, style, tally }
    }

    /// Plays every game for as long as `observer` runs. A game that hangs is an error.
    pub async fn play_during<T>(self, observer: impl Future<Output = T>) -> T {
        let (tasks, count) = (LocalSet::new(), self.games.len() as u32);
        let running = Rc::new(Cell::new(count));
        for (number, mut game) in (0..).zip(self.games) {
            let (tally, running) = (Rc::clone(&self.tally), Rc::clone(&running));
            let mut ticks = self.style.pace.map(|pace| {
                let mut ticks = tokio::time::interval_at(
                    tokio::time::Instant::now() + pace * number / count,
                    pace,
                );
                ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
                ticks
            });
            tasks.spawn_local(async move {
                while !tally.stopping.get() {
                    if let Some(ticks) = &mut ticks {
                        ticks.tick().await;
                    }
                    match game.play().await {
                        Ok(latency) => tally.latencies.borrow_mut().push(latency),
                        Err(error) => {
                            tally.fail(&error);
                            break;
                        }
                    }
                }
                running.set(running.get() - 1);
            });
        }
        let observed = tasks.run_until(observer).await;
        self.tally.stopping.set(true);
        let _ = tokio::time::timeout(Duration::from_secs(10), tasks).await;
        (0..running.get()).for_each(|_| self.tally.fail(&io::ErrorKind::TimedOut.into()));
        observed
    }
}
