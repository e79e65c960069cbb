//! One connection's life: handshake, pacing, heartbeat, and its outbox.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use nim_protocol::{ClientMessage, CloseReason, ServerMessage};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::outbox::Call;
use super::pace::Pace;
use super::{Arrival, Link, LinkError, Pass, Services, handshake};
use crate::driver::{Input, Recipient};
use crate::hub::Visitor;
use crate::limits::Limits;
use crate::queries::is_query;

const BEAT: Duration = Duration::from_secs(2);
/// A link is pinged once it has been quiet in either direction for this many beats...
const BEATS_BEFORE_PING: u8 = 2;
/// ...and closed after this many without a message. Counting beats rather than
/// seconds means that a server waking from sleep blames nobody for the silence.
const BEATS_BEFORE_CLOSE: u8 = 6;
const WRITE_PATIENCE: Duration = Duration::from_secs(10);
const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);
const GUESS_RETRY: Duration = Duration::from_millis(250);

/// How a connection ends.
pub(super) enum Farewell {
    /// There is nobody to tell.
    Gone,
    /// The hub has said all that it had to.
    Dismissed,
    Say(Box<ServerMessage>),
}

impl Farewell {
    /// A close for `reason`, explained by `text`.
    pub(super) fn because(reason: CloseReason, text: impl Into<String>) -> Self {
        Self::Say(Box::new(ServerMessage::Closing { reason, text: text.into() }))
    }
}

impl From<LinkError> for Farewell {
    fn from(error: LinkError) -> Self {
        match error {
            LinkError::Closed => Self::Gone,
            LinkError::Malformed(why) => {
                Self::because(CloseReason::Malformed, format!("Closed because {why}."))
            }
        }
    }
}

/// A request that must wait, or be answered beside the hub. Nothing more is read meanwhile.
type Slow<'a> = Pin<Box<dyn Future<Output = Option<ServerMessage>> + Send + 'a>>;

/// Talks with one client until either end has had enough.
pub(crate) async fn converse(
    link: &mut impl Link,
    arrival: Arrival,
    pass: &mut Pass,
    services: &Services,
) {
    // The rare steps are boxed, so that a connection's task is only as large as its main loop.
    let farewell = match Box::pin(arrive(link, arrival, pass, services)).await {
        Ok(visitor) => {
            // A private server lifts the rate for its owner, not for the LAN.
            let pace = Pace::new(
                if arrival.guest { Limits::default() } else { services.limits }.message_rate(),
            );
            let mut connection = Connection { arrival, visitor, services, pace };
            let Err(farewell) = connection.exchange(link).await;
            // The hub is gone only while the server stops.
            let _ = services.hub.send(Input::Gone(arrival.conn)).await;
            farewell
        }
        Err(farewell) => farewell,
    };
    Box::pin(depart(link, farewell)).await;
}

async fn arrive(
    link: &mut impl Link,
    arrival: Arrival,
    pass: &mut Pass,
    services: &Services,
) -> Result<Visitor, Farewell> {
    let visitor = tokio::select! {
        shaken = timeout_at(arrival.deadline, handshake::shake(link, arrival, services)) => {
            shaken.map_err(|_| Farewell::because(CloseReason::TimedOut, "The handshake took too long."))??
        }
        () = pass.evicted() => return Err(Farewell::Gone),
    };
    if !pass.establish() {
        let text = "Too many connections come from your address; close some and try again.";
        return Err(Farewell::because(CloseReason::Full, text));
    }
    let name = visitor.player.as_ref().map(|player| player.name.clone());
    tracing::info!(name, "connected");
    link.outbox().queue(&ServerMessage::Identified { name });
    flush(link).await?;

    let recipient = Recipient { outbox: Arc::clone(link.outbox()), address: arrival.address };
    let joined = Input::Joined(arrival.conn, visitor.clone(), recipient);
    services.hub.send(joined).await.map_err(|_| Farewell::Dismissed)?;
    Ok(visitor)
}

async fn depart(link: &mut impl Link, farewell: Farewell) {
    match farewell {
        Farewell::Gone => return tracing::debug!("disconnected"),
        Farewell::Dismissed => tracing::debug!("closed"),
        Farewell::Say(message) => {
            match *message {
                ServerMessage::Closing { reason, .. } => tracing::info!(?reason, "closed"),
                _ => tracing::info!("closed: no protocol version in common"),
            }
            link.outbox().queue(&message);
        }
    }
    let part = async {
        if link.flush().await.is_ok() {
            link.close().await;
        }
    };
    let _ = timeout(FAREWELL_PATIENCE, part).await;
}

async fn flush(link: &mut impl Link) -> Result<(), Farewell> {
    let stuck =
        |_| Farewell::because(CloseReason::NotReading, "Closed because you stopped reading.");
    Ok(timeout(WRITE_PATIENCE, link.flush()).await.map_err(stuck)??)
}

struct Connection<'a> {
    arrival: Arrival,
    visitor: Visitor,
    services: &'a Services,
    pace: Pace,
}

impl<'a> Connection<'a> {
    async fn exchange(
        &mut self,
        link: &mut impl Link,
    ) -> Result<std::convert::Infallible, Farewell> {
        let outbox = Arc::clone(link.outbox());
        let mut beat = pin!(sleep(BEAT));
        let (mut beats_unheard, mut beats_unspoken) = (0, 0);
        let mut slow: Option<Slow<'a>> = None;
        loop {
            // The outbox comes first, so nothing is read from a client that does not read.
            tokio::select! {
                biased;
                call = outbox.call() => match call {
                    Call::Flush => Box::pin(flush(link)).await?,
                    Call::Close => return Err(Farewell::Dismissed),
                },
                () = &mut beat => {
                    beat.as_mut().reset(Instant::now() + BEAT);
                    // A client is not silent just because we have stopped listening.
                    beats_unheard += u8::from(slow.is_none());
                    beats_unspoken = if outbox.take_spoken() { 1 } else { beats_unspoken + 1 };
                    if beats_unheard >= BEATS_BEFORE_CLOSE {
                        return Err(Farewell::because(CloseReason::TimedOut, "Closed because the link fell silent."));
                    } else if beats_unheard.max(beats_unspoken) >= BEATS_BEFORE_PING {
                        outbox.queue(&ServerMessage::Ping);
                    }
                }
                answer = async { slow.as_mut()?.await }, if slow.is_some() => {
                    slow = None;
                    answer.map(|answer| outbox.queue(&answer));
                }
                request = link.receive(), if slow.is_none() => {
                    beats_unheard = 0;
                    slow = self.dispatch(request?);
                }
            }
        }
    }

    /// Passes a request on at once if it may and can, and otherwise returns the rest of the job.
    fn dispatch(&mut self, request: ClientMessage) -> Option<Slow<'a>> {
        use ClientMessage::{FindRoom, Join, Pong, Watch};
        let (services, arrival) = (self.services, self.arrival);
        let wait = self.pace.charge(&request, services.gate.now());
        let guess = matches!(request, Join { .. } | FindRoom { .. } | Watch { code: Some(_) });
        if wait.is_zero() && !guess && !is_query(&request) {
            if request == Pong {
                return None;
            } else if let Ok(slot) = services.hub.try_reserve() {
                slot.send(Input::Request(arrival.conn, request));
                return None;
            }
        }
        let visitor = self.visitor.clone();
        Some(Box::pin(async move {
            if !wait.is_zero() {
                sleep(wait).await;
            }
            while guess && !services.gate.allow_guess(arrival.address) {
                sleep(GUESS_RETRY).await;
            }
            if is_query(&request) {
                return Some(services.queries.answer(&visitor, request).await);
            }
            if request != Pong {
                // If the hub is gone, the outbox says so.
                let _ = services.hub.send(Input::Request(arrival.conn, request)).await;
            }
            None
        }))
    }
}
