//! The line to the server during practice. An attempt names its step, so it can be sent again.

use nim_protocol::{
    Attempt, ClientMessage, Exercise, Refusal, Reply, Request, ServerMessage, Topic,
};
use nim_server::Server;

use crate::console::{Console, Typed};
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::net::{Connection, NetEvent, Reconnector};

/// The server, as a learner meets it.
pub(super) struct Tutor {
    net: Reconnector,
    asked: u32,
    _embedded: Option<Server>,
}

impl Tutor {
    /// Takes over an open connection.
    pub(super) fn new(mut connection: Connection) -> Self {
        let embedded = connection.embedded.take();
        Self { net: Reconnector::new(connection), asked: 0, _embedded: embedded }
    }

    /// The exercise after `attempt`, or why the server would not take that.
    pub(super) async fn attempt(
        &mut self,
        topic: &Topic,
        attempt: Option<(u32, Attempt)>,
        console: &mut Console<'_>,
    ) -> Result<Result<Exercise, String>, Failure> {
        self.asked = self.asked.wrapping_add(1);
        let request = Request::Practise { topic: topic.clone(), attempt };
        let question = ClientMessage::Ask { id: self.asked, request };
        self.net.send(question.clone());
        loop {
            match self.net.next().await {
                NetEvent::Message(ServerMessage::Reply { id, reply }) if id == self.asked => {
                    return match reply {
                        Reply::Practise(exercise) => Ok(Ok(*exercise)),
                        Reply::Refused { reason: Refusal::StoreFailing, text } => {
                            Err(Failure::Unfinished(text))
                        }
                        Reply::Refused { text, .. } => Ok(Err(text)),
                        _ => Err(Failure::confused()),
                    };
                }
                NetEvent::Back => self.net.send(question.clone()),
                other => hear(other, console)?,
            }
        }
    }

    /// The next line that is typed, unless the learner leaves.
    pub(super) async fn read_line(
        &mut self,
        console: &mut Console<'_>,
        interrupt: &Interrupt,
    ) -> Result<Option<Vec<u8>>, Failure> {
        loop {
            tokio::select! {
                () = interrupt.received() => return Ok(None),
                event = self.net.next() => hear(event, console)?,
                typed = console.read() => {
                    return Ok(if let Typed::Line(line) = typed { Some(line) } else { None });
                }
            }
        }
    }
}

fn hear(event: NetEvent, console: &mut Console<'_>) -> Result<(), Failure> {
    match event {
        NetEvent::Lost => console.notice("The connection was lost; reconnecting..."),
        NetEvent::Message(ServerMessage::Notice { text }) => console.notice(&text),
        NetEvent::Failed(failure) => {
            let advice = "nim-client resume goes on with your game";
            return Err(Failure::Unfinished(
                failure.to_string().replace(advice, "the same command goes on from here"),
            ));
        }
        NetEvent::Message(_) | NetEvent::Back => {}
    }
    Ok(())
}
