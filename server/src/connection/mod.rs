//! One connection's life: handshake, pacing, heartbeat, and its outbox.

mod handshake;
mod hangup;
mod pace;

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use nim_protocol::{CloseReason, ServerMessage};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::Instrument;

use self::hangup::{Hangup, depart};
use self::pace::Pace;
use crate::hub::Event;
use crate::limits::{Limit, Limits};
use crate::net::{Arrival, Call, Input, Pass, Received, Recipient, Services, Transport};
use crate::requests::{self, Asker, Cost, Visitor, Work};

const BEAT: Duration = Duration::from_secs(2);
/// A link is pinged once it has been quiet in either direction for this many beats...
const BEATS_BEFORE_PING: u8 = 2;
/// ...and closed after this many without a message. Counting beats rather than
/// seconds means that a server waking from sleep blames nobody for the silence.
const BEATS_BEFORE_CLOSE: u8 = 6;
const WRITE_PATIENCE: Duration = Duration::from_secs(10);
/// A request that must wait, or be answered beside the hub. Nothing more is read meanwhile.
type Slow<'a> = Pin<Box<dyn Future<Output = Vec<ServerMessage>> + Send + 'a>>;

/// Talks with one client until either end has had enough.
pub(crate) async fn converse(
    transport: &mut impl Transport,
    arrival: Arrival,
    pass: &mut Pass,
    services: &Arc<Services>,
) {
    // The rare steps are boxed, so that a connection's task is only as large as its main loop.
    // Passing a move on logs nothing, and is the one step that does not enter the connection's span.
    let arriving = Box::pin(arrive(transport, arrival, pass, services).instrument(arrival.span()));
    let hangup = match arriving.await {
        Ok(visitor) => {
            // A private server lifts the rate for its owner, not for the LAN.
            let pace = Pace::new(
                if arrival.guest { Limits::default() } else { services.limits }.message_rate(),
            );
            let mut connection = Connection { arrival, visitor, services, pace };
            let Err(hangup) = connection.exchange(transport).await;
            services.tell(Input::Event(Event::Disconnected(arrival.conn))).await;
            hangup
        }
        Err(hangup) => hangup,
    };
    Box::pin(depart(transport, pass, hangup).instrument(arrival.span())).await;
}

async fn arrive(
    transport: &mut impl Transport,
    arrival: Arrival,
    pass: &mut Pass,
    services: &Services,
) -> Result<Visitor, Hangup> {
    let visitor = tokio::select! {
        shaken = timeout_at(arrival.deadline, handshake::shake(transport, arrival, services)) => {
            let text = "The handshake took too long.";
            shaken.map_err(|_| Hangup::over(Limit::HandshakeSeconds, CloseReason::TimedOut, text))??
        }
        () = pass.evicted() => return Err(Hangup::Gone),
    };
    if !pass.establish() {
        let text = "Too many connections come from your address; close some and try again.";
        return Err(Hangup::because(CloseReason::Full, text));
    }
    let player = visitor.player.as_ref();
    tracing::info!(name = player.map(|player| player.name.as_str()), "connected");
    let name = player.map(|player| player.private_name.as_ref().unwrap_or(&player.name).clone());
    transport.outbox().queue(&ServerMessage::Identified { name });
    flush(transport).await?;

    let recipient = Recipient { outbox: Arc::clone(transport.outbox()), address: arrival.address };
    let connected =
        Event::Connected(arrival.conn, visitor.player.clone().map(Box::new), visitor.version);
    for input in [Input::Joined(arrival.conn, recipient), Input::Event(connected)] {
        services.hub.send(input).await.map_err(|_| Hangup::Dismissed)?;
    }
    Ok(visitor)
}

async fn flush(transport: &mut impl Transport) -> Result<(), Hangup> {
    let text = "Closed because you stopped reading.";
    let stuck = |_| Hangup::over(Limit::OutboxBytes, CloseReason::NotReading, text);
    Ok(timeout(WRITE_PATIENCE, transport.flush()).await.map_err(stuck)??)
}

struct Connection<'a> {
    arrival: Arrival,
    visitor: Visitor,
    services: &'a Arc<Services>,
    pace: Pace,
}

impl<'a> Connection<'a> {
    async fn exchange(&mut self, transport: &mut impl Transport) -> Result<Infallible, Hangup> {
        let outbox = Arc::clone(transport.outbox());
        let mut beat = pin!(sleep(BEAT));
        let (mut beats_unheard, mut beats_unspoken) = (0, 0);
        let mut slow: Option<Slow<'a>> = None;
        loop {
            // The outbox comes first, so nothing is read from a client that does not read.
            tokio::select! {
                biased;
                call = outbox.call() => match call {
                    Call::Flush => Box::pin(flush(transport)).await?,
                    Call::Close => return Err(Hangup::Dismissed),
                },
                () = &mut beat => {
                    beat.as_mut().reset(Instant::now() + BEAT);
                    // A client is not silent just because we have stopped listening.
                    beats_unheard += u8::from(slow.is_none());
                    beats_unspoken = if outbox.take_spoken() { 1 } else { beats_unspoken + 1 };
                    if beats_unheard >= BEATS_BEFORE_CLOSE {
                        return Err(Hangup::because(CloseReason::TimedOut, "Closed because the link fell silent."));
                    } else if beats_unheard.max(beats_unspoken) >= BEATS_BEFORE_PING {
                        outbox.queue(&ServerMessage::Ping);
                    }
                }
                Some(answers) = async { Some(slow.as_mut()?.await) }, if slow.is_some() => {
                    slow = None;
                    let _entered = self.arrival.span().entered();
                    for answer in &answers {
                        self.visitor.hear(answer);
                        outbox.queue(answer);
                    }
                }
                request = transport.receive(), if slow.is_none() => {
                    beats_unheard = 0;
                    slow = self.dispatch(request?);
                }
            }
        }
    }

    /// Passes a request on at once if it may and can, and otherwise returns the rest of the job.
    fn dispatch(&mut self, received: Received) -> Option<Slow<'a>> {
        let (services, arrival) = (self.services, self.arrival);
        let (cost, work) = match received {
            Received::Message(message) => requests::admit(message, &mut self.visitor),
            Received::Unknown(id) => requests::unknown(id, &mut self.visitor),
        };
        let wait = self.pace.charge(cost);
        let is_due = wait.is_zero() && cost != Cost::Guess;
        let work = match work {
            Work::Nobody if is_due => return None,
            Work::Hub(command) if is_due => match services.hub.try_reserve() {
                Ok(slot) => {
                    slot.send(Input::Event(Event::Command(arrival.conn, command)));
                    return None;
                }
                Err(_) => Work::Hub(command),
            },
            other => other,
        };
        let visitor = self.visitor.clone();
        let rest = async move {
            if !wait.is_zero() {
                services.gate.reached(arrival.address, Limit::MessagesPerSecond);
                sleep(wait).await;
            }
            if cost == Cost::Guess {
                services.gate.await_guess(arrival.address).await;
            }
            let conn = arrival.conn;
            match work {
                Work::Nobody => {}
                Work::Hub(command) => {
                    services.tell(Input::Event(Event::Command(conn, command))).await
                }
                Work::School(ask) => services.tell(Input::School(conn, ask)).await,
                Work::Beside(answer) => {
                    return answer(Asker { visitor, arrival, services: Arc::clone(services) })
                        .await;
                }
                Work::Answer(answer) => return vec![*answer],
            }
            Vec::new()
        };
        Some(Box::pin(rest.instrument(arrival.span())))
    }
}
