//! A connection that mends itself, kept alive by a task of its own.

use std::time::Duration;

use nim_protocol::{ClientMessage, ServerMessage};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::connection::Broken;
use super::{Address, Caller, Connection};
use crate::failure::Failure;

const RECONNECT_PATIENCE: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const CLOSE_PATIENCE: Duration = Duration::from_millis(250);
const NEWS_QUEUE: usize = 256;

/// What happened on the line.
pub(crate) enum News {
    Message(ServerMessage),
    /// The link dropped. What is sent until it is back is lost.
    Lost,
    /// There is a new connection, which is in no seat yet.
    Back,
    /// The line is dead.
    Failed(Failure),
}

/// The game's end of the line.
pub(crate) struct Line {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    news: mpsc::Receiver<News>,
    task: JoinHandle<()>,
}

impl Line {
    /// Takes over a connection that `caller` opened.
    pub(crate) fn new(connection: Connection, caller: Caller) -> Self {
        let (outgoing, to_send) = mpsc::unbounded_channel();
        let (reporter, news) = mpsc::channel(NEWS_QUEUE);
        let caller = Caller { expects: Some(connection.server.id), ..caller };
        let task = tokio::spawn(async move {
            if let Some(failure) = maintain(connection, &caller, to_send, &reporter).await {
                // If the game has ended meanwhile, there is nobody to tell.
                let _ = reporter.send(News::Failed(failure)).await;
            }
        });
        Self { outgoing, news, task }
    }

    /// Sends a message, if the link is up.
    pub(crate) fn send(&self, message: ClientMessage) {
        // A dead line says so through its news.
        let _ = self.outgoing.send(message);
    }

    /// The next news. Cancelling it loses nothing.
    pub(crate) async fn next(&mut self) -> News {
        self.news.recv().await.unwrap_or_else(|| News::Failed(Failure::confused()))
    }

    /// Sends what is left to send, and hangs up.
    pub(crate) async fn close(self) {
        drop(self.outgoing);
        let _ = timeout(CLOSE_PATIENCE, self.task).await;
    }
}

/// Returns why the line died, or `None` if it was closed.
async fn maintain(
    mut connection: Connection,
    caller: &Caller,
    mut to_send: mpsc::UnboundedReceiver<ClientMessage>,
    reporter: &mpsc::Sender<News>,
) -> Option<Failure> {
    loop {
        let step = tokio::select! {
            message = to_send.recv() => match message {
                Some(message) => connection.send(&message).await,
                None => break,
            },
            received = connection.receive() => match received {
                Ok(message) => Ok(reporter.send(News::Message(message)).await.ok()?),
                Err(broken) => Err(broken),
            },
        };
        match step {
            Ok(()) => continue,
            Err(Broken::ForGood(failure)) => return Some(failure),
            Err(Broken::ForNow(_)) => reporter.send(News::Lost).await.ok()?,
        }
        let address = connection.address().clone();
        drop(connection);
        connection = tokio::select! {
            mended = redial(&address, caller, RECONNECT_PATIENCE) => match mended {
                Ok(connection) => connection,
                Err(failure) => return Some(failure),
            },
            () = async { while to_send.recv().await.is_some() {} } => return None,
        };
        reporter.send(News::Back).await.ok()?;
    }
    connection.close().await;
    None
}

/// Tries to connect, ever less often, until `patience` runs out.
pub(crate) async fn redial(
    address: &Address,
    caller: &Caller,
    patience: Duration,
) -> Result<Connection, Failure> {
    let deadline = Instant::now() + patience;
    let mut pause = FIRST_PAUSE;
    while Instant::now() < deadline {
        // The spread keeps a whole class from knocking at the same instant.
        sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
        match Connection::open(address, caller).await {
            Ok(connection) => return Ok(connection),
            Err(Broken::ForGood(failure)) => return Err(failure),
            Err(Broken::ForNow(_)) => pause = LONGEST_PAUSE.min(pause * 2),
        }
    }
    Err(Failure::Unfinished(format!(
        "The server at {address} is out of reach; when it is back, nim-client resume goes on with your game."
    )))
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
            redial(&address, &Caller::default(), RECONNECT_PATIENCE).await
        else {
            panic!("it should have given up");
        };
        assert!(sentence.contains("nim-client resume"), "{sentence}");
        assert!((120..127).contains(&started.elapsed().as_secs()));
    }
}
