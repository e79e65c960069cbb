//! The line to the server during practice. An attempt names its step, so it can be sent again.

use nim_protocol::{Attempt, Exercise, Refusal, ServerMessage, Takes, Topic};
use nim_server::Server;

use crate::console::{Console, MOST_LINES_WITHOUT_A_MOVE, Typed, interrupt};
use crate::failure::Failure;
use crate::game::prompt::{self, Input};
use crate::game::school::Class;
use crate::net::question::{self, Question};
use crate::net::{Connection, LiveConnection, NetEvent, TakesAhead};

/// The server, as a learner meets it.
pub(super) struct Tutor {
    net: LiveConnection,
    class: Class,
    ahead: TakesAhead,
    /// What may be taken along the latest exercise.
    pub(super) takes: Vec<Takes>,
    _embedded: Option<Server>,
}

impl Tutor {
    /// Takes over an open connection.
    pub(super) fn new(mut connection: Connection, numbers: bool) -> Self {
        Self {
            class: Class::new(connection.address().to_string(), numbers),
            ahead: TakesAhead::default(),
            takes: Vec::new(),
            _embedded: connection.embedded.take(),
            net: LiveConnection::reconnecting(connection, "the same command goes on from here"),
        }
    }

    /// The exercise after `attempt`, or why the server would not take that. A pupil's attempt
    /// waits for as long as the class is halted.
    pub(super) async fn attempt(
        &mut self,
        topic: &Topic,
        attempt: Option<(u32, Attempt)>,
        console: &mut Console<'_>,
    ) -> Result<Result<Exercise, String>, Failure> {
        let mut is_repeat = false;
        loop {
            match self.ask(question::exercise(topic.clone(), attempt.clone()), console).await {
                // The refusal may have crossed with the news of a pause, or of its end.
                Err(Failure::Refused(Refusal::NotNow, _))
                    if self.class.is_halted() || (self.class.is_on() && !is_repeat) =>
                {
                    is_repeat = !self.class.is_halted();
                    self.wait_for_class(console).await?;
                }
                Err(Failure::Refused(reason, text)) if reason != Refusal::StoreFailing => {
                    return Ok(Err(text));
                }
                answer => return answer.map(Ok),
            }
        }
    }

    /// The next line that is typed at `prompt` for the exercise, unless the learner leaves.
    pub(super) async fn read_line(
        &mut self,
        prompt: &str,
        console: &mut Console<'_>,
    ) -> Result<Option<Vec<u8>>, Failure> {
        let mut lines = 0;
        loop {
            console.prompt(prompt);
            console.check()?;
            tokio::select! {
                () = interrupt::received() => return Ok(None),
                event = self.net.next() => self.hear(event, console)?,
                typed = console.read() => {
                    let Typed::Line(line) = typed else { return Ok(None) };
                    lines += 1;
                    if lines > MOST_LINES_WITHOUT_A_MOVE {
                        return Ok(None);
                    } else if !self.takes_for_class(&line, console) {
                        return Ok(Some(line));
                    }
                }
            }
        }
    }

    /// Asks again on each new connection, until there is an answer.
    async fn ask<A: 'static>(
        &mut self,
        question: Question<A>,
        console: &mut Console<'_>,
    ) -> Result<A, Failure> {
        self.net.send(question.message.clone());
        loop {
            match self.net.next().await {
                NetEvent::Message(heard) if let Some(answer) = question.answer(&heard) => {
                    let takes = self.ahead.of(&heard).unwrap_or_default();
                    return answer.inspect(|_| self.takes = takes);
                }
                NetEvent::Back => {
                    self.net.send(question.message.clone());
                    self.hear(NetEvent::Back, console)?;
                }
                other => self.hear(other, console)?,
            }
        }
    }

    async fn wait_for_class(&mut self, console: &mut Console<'_>) -> Result<(), Failure> {
        let left = || {
            Failure::unfinished("Left while the class waited; the same command goes on from here.")
        };
        while self.class.is_halted() {
            tokio::select! {
                () = interrupt::received() => return Err(left()),
                event = self.net.next() => self.hear(event, console)?,
                typed = console.read() => match typed {
                    Typed::Line(line) if self.takes_for_class(&line, console) => {}
                    _ => return Err(left()),
                }
            }
        }
        Ok(())
    }

    /// Deals with an answer to the class's question, or with what a person types in a pause.
    fn takes_for_class(&self, line: &[u8], console: &mut Console<'_>) -> bool {
        let must_wait = self.class.is_halted()
            && console.is_interactive()
            && prompt::parse(line, None) != Ok(Input::Quit);
        match self.class.answer(line) {
            Some(Ok(vote)) => self.net.send(vote),
            Some(Err(why)) => console.notice(&why),
            None if must_wait => console.notice(&self.class.why_halted()),
            None => return false,
        }
        true
    }

    fn hear(&mut self, event: NetEvent, console: &mut Console<'_>) -> Result<(), Failure> {
        match event {
            NetEvent::Lost => console.notice("The connection was lost; reconnecting..."),
            NetEvent::Message(ServerMessage::Notice { text }) => console.notice(&text),
            NetEvent::Message(message) => {
                let news = self.ahead.of(&message).and_then(|it| self.class.hear(&message, &it));
                news.iter().flatten().for_each(|line| console.notice(line));
            }
            NetEvent::Failed(failure) => return Err(Failure::Unfinished(failure.to_string())),
            NetEvent::Back => console.notice("Reconnected."),
        }
        Ok(())
    }
}
