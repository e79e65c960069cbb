//! A connection that a task of its own keeps alive, and may mend.

use std::time::Duration;

use nim_protocol::{ClientMessage, CloseReason, ServerMessage};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::address::Address;
use super::connection::{Connection, Identity};
use crate::failure::Failure;

const RECONNECT_PATIENCE: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const CLOSE_PATIENCE: Duration = Duration::from_millis(250);
/// While this many messages wait to be read, no more are taken in, and no ping is answered.
pub(crate) const MOST_UNREAD: usize = 1_024;
/// The way on from a game whose server went away.
pub(crate) const RESUME: &str = "nim-client resume goes on with your game";
const KEEPS_NOTHING: &str = "has shut down, and keeps no games; start it again to play a new one";

/// What happened on the network.
pub(crate) enum NetEvent {
    Message(ServerMessage),
    /// The link dropped. What is sent until it is back is lost.
    Lost,
    /// There is a new connection, which is in no seat yet.
    Back,
    /// There will be no more connections.
    Failed(Failure),
}

/// A connection whose pings are answered whatever its owner is doing.
pub(crate) struct LiveConnection {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    events: mpsc::Receiver<NetEvent>,
    task: JoinHandle<()>,
}

impl LiveConnection {
    /// Takes over an open connection, until it drops.
    pub(crate) fn new(connection: Connection) -> Self {
        Self::start(connection, None)
    }

    /// Takes over an open connection, and opens it again whenever it drops. If it has to give up,
    /// it says how the user can go on once the server is back: the `way_on`.
    pub(crate) fn reconnecting(connection: Connection, way_on: &'static str) -> Self {
        Self::start(connection, Some(way_on))
    }

    fn start(connection: Connection, way_on: Option<&'static str>) -> Self {
        let (outgoing, to_send) = mpsc::unbounded_channel();
        let (reporter, events) = mpsc::channel(MOST_UNREAD);
        let task = tokio::spawn(async move {
            if let Some(failure) = maintain(connection, way_on, to_send, &reporter).await {
                // If the game has ended meanwhile, there is nobody to tell.
                let _ = reporter.send(NetEvent::Failed(failure)).await;
            }
        });
        Self { outgoing, events, task }
    }

    /// Sends a message, if the link is up.
    pub(crate) fn send(&self, message: ClientMessage) {
        // A connection that is gone for good says so in an event.
        let _ = self.outgoing.send(message);
    }

    /// The next event. Cancelling it loses nothing.
    pub(crate) async fn next(&mut self) -> NetEvent {
        self.events.recv().await.unwrap_or_else(|| {
            NetEvent::Failed(Failure::unfinished("The connection has ended; connect again."))
        })
    }

    /// Sends what is left to send, and hangs up.
    pub(crate) async fn close(self) {
        drop(self.outgoing);
        let _ = timeout(CLOSE_PATIENCE, self.task).await;
    }
}

/// Returns why it gave up, or `None` if it was closed.
async fn maintain(
    mut connection: Connection,
    way_on: Option<&'static str>,
    mut to_send: mpsc::UnboundedReceiver<ClientMessage>,
    reporter: &mpsc::Sender<NetEvent>,
) -> Option<Failure> {
    // With a name, coming back would make a new player of one who was deleted meanwhile.
    let (expects, had_player) = (Some(connection.server.id), connection.name.is_some());
    let identity = &Identity { expects, name: None, ..connection.identity.clone() };
    loop {
        if let Some((state, takes)) = connection.class.take() {
            let takes = (!takes.is_empty()).then_some(ServerMessage::Takes(takes));
            for message in takes.into_iter().chain([ServerMessage::Class(state)]) {
                reporter.send(NetEvent::Message(message)).await.ok()?;
            }
        }
        let step = tokio::select! {
            message = to_send.recv() => match message {
                Some(message) => connection.send(&message).await,
                None => break,
            },
            received = connection.receive() => match received {
                Ok(message) => Ok(reporter.send(NetEvent::Message(message)).await.ok()?),
                Err(error) => Err(error),
            },
        };
        match step {
            Ok(()) => continue,
            Err(failure) if way_on.is_none() => return Some(failure),
            Err(Failure::Closed(CloseReason::ShuttingDown, _)) if !connection.server.stores => {
                return Some(connection.address().complaint(KEEPS_NOTHING));
            }
            Err(failure) if failure.is_temporary() => reporter.send(NetEvent::Lost).await.ok()?,
            Err(Failure::Closed(CloseReason::Removed, text)) if !connection.is_signed_in => {
                return Some(player_gone(&connection, &text));
            }
            Err(failure) if connection.is_signed_in => {
                // A player who is removed, or whose code is renewed, is signed out there and then.
                // Before version 3 the reason does not say so.
                return Some(match Connection::open(connection.address(), identity).await {
                    Err(Failure::SignedOut(_)) => {
                        Failure::SignedOut(format!("{failure} This client has signed out."))
                    }
                    _ => failure,
                });
            }
            Err(failure) => return Some(failure),
        }
        let address = connection.address().clone();
        drop(connection);
        connection = tokio::select! {
            mended = redial(&address, identity, RECONNECT_PATIENCE, way_on?) => match mended {
                Ok(connection) if had_player && connection.name.is_none() => {
                    return Some(player_gone(&connection, "This server no longer has your player."));
                }
                Ok(connection) => connection,
                Err(failure) => return Some(failure),
            },
            () = async { while to_send.recv().await.is_some() {} } => return None,
        };
        reporter.send(NetEvent::Back).await.ok()?;
    }
    connection.close().await;
    None
}

/// Forgets a player whom the server has deleted, and says so after `why`.
fn player_gone(connection: &Connection, why: &str) -> Failure {
    let told = || Failure::SignedOut(format!("{why} Playing again makes a new player."));
    connection.forget_player().err().unwrap_or_else(told)
}

/// Tries to connect, ever less often, until `patience` runs out.
pub(crate) async fn redial(
    address: &Address,
    identity: &Identity,
    patience: Duration,
    way_on: &str,
) -> Result<Connection, Failure> {
    let deadline = Instant::now() + patience;
    let (mut pause, mut suspicion) = (FIRST_PAUSE, None);
    while Instant::now() < deadline {
        // The spread keeps a whole class from knocking at the same instant.
        sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
        match Connection::open(address, identity).await {
            Err(failure) if failure.is_temporary() => {
                pause = LONGEST_PAUSE.min(pause * 2);
                suspicion = matches!(failure, Failure::KeyChanged { .. }).then_some(failure);
            }
            opened => return opened,
        }
    }
    Err(suspicion.unwrap_or_else(|| {
        address.complaint(&format!("is out of reach; when it is back, {way_on}"))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn after_two_minutes_the_client_gives_up_and_names_resume() {
        // Bound but not listening, so that every attempt is refused.
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = Address::Ip(socket.local_addr().unwrap());
        let started = Instant::now();
        let Err(Failure::Unfinished(sentence)) =
            redial(&address, &Identity::default(), RECONNECT_PATIENCE, RESUME).await
        else {
            panic!("it should have given up");
        };
        assert!(sentence.contains("nim-client resume"), "{sentence}");
        assert!((120..127).contains(&started.elapsed().as_secs()));
    }
}
