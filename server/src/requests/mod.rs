//! The edge between the wire and the core: one table that says, for each message, who may send
//! it, what it costs, and who answers it. The files beside it answer those that the hub does not.

mod account;
mod asker;
mod course;
mod positions;
mod rationing;
mod records;
mod summary;
mod version_1;

use std::mem::take;
use std::pin::Pin;

use nim_protocol::{
    ClientMessage, First, GameId, GameKind, PileRule, Refusal, Reply, Request, SeatToken, Secret,
    ServerMessage, Setup, VERSION,
};
use nim_rules::{Asked, Level, Ruleset};

pub(crate) use self::asker::Asker;
pub(crate) use self::rationing::{Rationed, limit_behind};
use crate::game::{Player, PlayerId, SeatKey};
use crate::hub::{Action, Command, NewGame, Opponent, Question};
use crate::names;
use crate::refused::{OrRefused, Refused};
use crate::school::SchoolAsk;
use crate::takes::Shown;

/// Who sits beside a pupil, since no game may hold a name from their class.
const FRIEND: &str = "Friend";
/// More than any game has, so that too many are still refused as that.
const MOST_PILE_RULES_KEPT: usize = 17;

/// Who is at the other end of a connection, and what they have been granted.
#[derive(Clone, Debug)]
pub(crate) struct Visitor {
    /// `None` for someone who has never given a name.
    pub(crate) player: Option<Player>,
    /// What names their device.
    pub(crate) secret: Secret,
    /// Whether they came through a door that is open for one room alone.
    pub(crate) guest: bool,
    pub(crate) may_chat: bool,
    /// The version of the protocol that was agreed.
    pub(crate) version: u16,
    /// What they have said of the piles in their next message.
    pub(crate) pile_rules: Vec<PileRule>,
}

/// Who may send a message.
enum Who {
    Anyone,
    NotGuests,
    Chatters,
}

/// Which allowance a message draws on, beside the one for all messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    Plain,
    /// It tries a code, which may be a guess.
    Guess,
    /// It makes the server look something up.
    Lookup,
    /// It makes the server work out a position.
    Thought,
}

/// Who answers a message.
pub(crate) enum Work {
    Nobody,
    Hub(Command),
    /// Classes and tournaments.
    School(Box<SchoolAsk>),
    /// The connection's own task, beside the hub, so that no move waits for it.
    Beside(Box<dyn FnOnce(Asker) -> Answers + Send>),
    /// The connection, which has the answer already.
    Answer(Box<ServerMessage>),
}

/// What a connection is to be sent, once it has been worked out.
type Answers = Pin<Box<dyn Future<Output = Vec<ServerMessage>> + Send>>;

/// One row of the table.
type Row = (Who, Cost, OrRefused<Work>);

/// What `message` costs `visitor`, and what is to be done about it.
pub(crate) fn admit(message: ClientMessage, visitor: &mut Visitor) -> (Cost, Work) {
    let (id, (who, cost, work)) = match message {
        ClientMessage::Pong => return (Cost::Plain, Work::Nobody),
        ClientMessage::PileRules(rules) if visitor.version >= 3 => {
            visitor.pile_rules = rules.iter().take(MOST_PILE_RULES_KEPT).cloned().collect();
            return (Cost::Plain, Work::Nobody);
        }
        ClientMessage::Ask { id, request } if visitor.version > VERSION => {
            (Some(id), row_for_ask(id, request, take(&mut visitor.pile_rules), visitor))
        }
        message => (None, row_for(message, take(&mut visitor.pile_rules), visitor)),
    };
    let work = visitor.counts_as(who).and(work).unwrap_or_else(|refused| match (id, cost) {
        (Some(id), _) => reply(id, refused.into()),
        (None, Cost::Plain | Cost::Guess) => Work::Hub(Command::Refuse(refused)),
        (None, Cost::Lookup | Cost::Thought) => Work::Answer(Box::new(refused.into())),
    });
    (cost, work)
}

/// The same for a message of a later version. It is skipped, or refused if it has an `id`.
pub(crate) fn unknown(id: Option<u32>, visitor: &mut Visitor) -> (Cost, Work) {
    visitor.pile_rules.clear();
    (Cost::Plain, id.map_or(Work::Nobody, |id| reply(id, Refused::unknown_request().into())))
}

// The wire's enums force a last arm. With this lint, a new message cannot fall into it.
#[deny(clippy::wildcard_enum_match_arm)]
#[rustfmt::skip]
fn row_for(message: ClientMessage, pile_rules: Vec<PileRule>, visitor: &Visitor) -> Row {
    use {ClientMessage as M, Cost::*, Who::*};
    let hub = |command: Command| Ok(Work::Hub(command));
    let act = |game: Option<GameId>, action: Action| hub(Command::AtTable(game, action));
    let start = |token, setup: &Setup, opponent: OrRefused<Opponent>, bot| {
        let (opponent, seat, rules) = (opponent?, visitor.seat(token)?, Ruleset::for_game(Asked(setup, &pile_rules))?);
        visitor.require_knowing(rules.preset.game)?;
        hub(Command::Start(Box::new(NewGame { seat, rules, first: setup.first, opponent, bot })))
    };
    let play_from = |token, setup: &Setup| {
        let (seat, rules) = (visitor.seat(token)?, Ruleset::for_playing_on(Asked(setup, &pile_rules))?);
        let opponent = Opponent::Computer { level: Some(Level::Perfect), seed: None, is_retry: true };
        hub(Command::Start(Box::new(NewGame { seat, rules, first: Some(First::Me), opponent, bot: false })))
    };
    let computer = |level: Option<_>, seed| {
        Ok(Opponent::Computer { level: level.map(Level::try_from).transpose()?, seed, is_retry: false })
    };
    let join = |token, code| hub(Command::Join(visitor.seat(token)?, code));
    let resume = |token| {
        let player = visitor.player_id().map_err(|_| Refused::nothing_to_resume())?;
        hub(Command::Resume { player, token, from_store: !visitor.guest })
    };
    // Version 1 cannot say that it is a bot.
    let may_be_bot = visitor.version == VERSION;
    let has_3 = visitor.version >= 3;

    match message {
        M::Move { game, turn, wish }     => (Anyone,    Plain,   act(Some(game), Action::Move { turn, wish })),
        M::Resign { game }               => (Anyone,    Plain,   act(Some(game), Action::Resign)),
        M::Claim { game }                => (Anyone,    Plain,   act(Some(game), Action::Claim)),
        M::Rematch { game }              => (Anyone,    Plain,   act(Some(game), Action::Rematch)),
        M::Decline { game }              => (Anyone,    Plain,   act(Some(game), Action::Decline)),
        M::Say { text }                  => (Chatters,  Plain,   act(None, Action::Say(text))),
        M::Hint                          => (Anyone,    Thought, act(None, Action::Hint)),

        M::Play { token, setup, level, seed, bot }
                                         => (NotGuests, Plain,   start(token, &setup, computer(level, seed.map(|n| n.0)), bot)),
        M::Host { token, setup, bot }    => (NotGuests, Plain,   start(token, &setup, Ok(Opponent::Invited), bot)),
        M::Match { token, setup }        => (NotGuests, Plain,   start(token, &setup, Ok(Opponent::Anyone), may_be_bot)),
        M::BotMatch { token, setup } if visitor.version > VERSION
                                         => (NotGuests, Plain,   start(token, &setup, Ok(Opponent::Anyone), true)),
        M::Together { token, setup, name, with } if has_3
                                         => (NotGuests, Plain,   start(token, &setup, visitor.companion(name, &with), false)),
        M::PlayFrom { token, setup } if has_3
                                         => (NotGuests, Plain,   play_from(token, &setup)),
        M::Join { token, code }          => (Anyone,    Guess,   join(token, code)),
        M::Resume { token }              => (Anyone,    Lookup,  resume(token)),
        M::Watch { code: None }          => (Anyone,    Plain,   hub(Command::Watch(None))),
        M::Watch { code }                => (Anyone,    Guess,   hub(Command::Watch(code))),
        M::FindRoom { code }             => (Anyone,    Guess,   hub(Command::FindRoom(code))),
        M::Lobby                         => (Anyone,    Lookup,  hub(Command::Lobby)),
        M::Leave                         => (Anyone,    Plain,   hub(Command::Leave)),

        M::History { before }            => (Anyone,    Lookup,  beside(move |a| version_1::history(a, before))),
        M::Review { game, from }         => (Anyone,    Lookup,  beside(move |a| version_1::review(a, game, from))),
        M::Leaderboard { from }          => (NotGuests, Lookup,  beside(move |a| version_1::leaderboard(a, from))),
        M::Solve { setup }               => (NotGuests, Thought, beside(move |a| version_1::solve(a, setup, pile_rules))),
        M::Exam { setup, from }          => (NotGuests, Thought, beside(move |a| positions::exam(a, setup, from))),
        M::Judge { setup, level, answers }
                                         => (NotGuests, Lookup,  beside(move |a| positions::judge(a, setup, level, answers))),

        M::Hello { .. } | M::Identify { .. } | M::Ask { .. } | M::BotMatch { .. }
        | M::Pong | M::PileRules(_) | M::Together { .. } | M::PlayFrom { .. } | _
                                         => (Anyone,    Plain,   Err(Refused::unexpected("That message is out of place here."))),
    }
}

#[deny(clippy::wildcard_enum_match_arm)]
#[rustfmt::skip]
fn row_for_ask(id: u32, request: Request, pile_rules: Vec<PileRule>, visitor: &Visitor) -> Row {
    use {Cost::*, Request as R, Who::*};
    let hub = |question: Question| Ok(Work::Hub(Command::Ask(id, question)));
    let school = |request: Request| Ok(Work::School(Box::new(SchoolAsk { id, request, pile_rules: pile_rules.clone() })));
    let join = |token, code| hub(Question::Join(visitor.seat(token)?, code));
    let has_3 = visitor.version >= 3;

    match request {
        R::Join { token, code }          => (Anyone,    Guess,   join(token, code)),
        R::Code { code }                 => (Anyone,    Guess,   hub(Question::Code(code))),
        R::Table                         => (Anyone,    Lookup,  hub(Question::Table)),
        R::Hint                          => (Anyone,    Thought, hub(Question::Hint)),
        R::Offers if has_3               => (Anyone,    Lookup,  hub(Question::Offers)),
        R::Seats                         => (Anyone,    Lookup,  beside(move |a| account::seats(a, id))),

        R::Games                         => (Anyone,    Lookup,  Ok(reply(id, positions::games(visitor)))),
        R::Rules(typed)                  => (Anyone,    Lookup,  ask(id, move |a| positions::read_rules(a, typed))),
        R::Solve(setup)                  => (NotGuests, Thought, ask(id, move |a| positions::solve(a, setup, pile_rules))),
        R::Bundles { rules, piles, pile_rules } if has_3
                                         => (Anyone,    Lookup,  ask(id, move |a| positions::bundles(a, rules, piles, pile_rules))),
        R::Course                        => (NotGuests, Lookup,  ask(id, course::stages)),
        R::Practise { topic, attempt }   => (NotGuests, Lookup,  ask(id, move |a| course::practise(a, topic, attempt))),

        R::MyGames { before }            => (Anyone,    Lookup,  ask(id, move |a| records::my_games(a, before))),
        R::Summary { game }              => (Anyone,    Lookup,  ask(id, move |a| records::summary(a, game))),
        R::Review { game, from }         => (Anyone,    Lookup,  ask(id, move |a| records::review(a, game, from))),
        R::Standings { from, bulk }      => (NotGuests, Lookup,  ask(id, move |a| records::standings(a, from, bulk))),
        R::Mistakes { code, pupil }      => (NotGuests, Thought, ask(id, move |a| records::mistakes(a, code, pupil))),

        R::Rename { name }               => (Anyone,    Thought, ask(id, move |a| account::rename(a, name))),
        R::SignInCode                    => (NotGuests, Lookup,  ask(id, account::sign_in_code)),
        R::SignIn { code, secret }       => (NotGuests, Guess,   ask(id, move |a| rationing::sign_in(a, code, secret))),
        R::SignOut                       => (NotGuests, Lookup,  ask(id, account::sign_out)),
        R::DeletePlayer if has_3         => (NotGuests, Thought, ask(id, account::delete_player)),
        R::PublicUrl                     => (Anyone,    Lookup,  ask(id, account::public_url)),
        R::Invitation { origin, code }   => (Anyone,    Thought, ask(id, move |a| account::invitation(a, origin, code))),

        R::NewClass { .. }               => (NotGuests, Thought, school(request)),
        R::Classes                       => (NotGuests, Lookup,  school(request)),
        R::Class { .. }                  => (Anyone,    Guess,   school(request)),
        R::Enrol { .. }                  => (NotGuests, Guess,   school(request)),
        R::Teach { .. }                  => (NotGuests, Thought, school(request)),
        R::Tiles { .. }                  => (NotGuests, Lookup,  school(request)),
        R::Report { .. }                 => (NotGuests, Lookup,  school(request)),
        R::ReadRoster { more: true, .. } if has_3
                                         => (NotGuests, Lookup,  school(request)),
        R::ReadRoster { .. } if has_3    => (NotGuests, Thought, school(request)),
        R::Underway { .. } if has_3      => (NotGuests, Lookup,  school(request)),
        R::Vote { .. }                   => (NotGuests, Lookup,  school(request)),
        R::NewTournament { .. }          => (NotGuests, Thought, school(request)),
        R::Tournaments                   => (NotGuests, Lookup,  school(request)),
        R::Tournament { .. }             => (NotGuests, Guess,   school(request)),
        R::Enter { .. }                  => (NotGuests, Guess,   school(request)),
        R::Organise { .. }               => (NotGuests, Lookup,  school(request)),

        R::Bundles { .. } | R::ReadRoster { .. } | R::Offers | R::Underway { .. } | R::DeletePlayer | _
                                         => (Anyone,    Lookup,  Err(Refused::unknown_request())),
    }
}

/// Has `answer` work out the messages, or else the refusal, that the connection is sent.
fn beside<
    Messages: IntoIterator<Item = ServerMessage>,
    Answering: Future<Output = OrRefused<Messages>> + Send,
>(
    answer: impl FnOnce(Asker) -> Answering + Send + 'static,
) -> OrRefused<Work> {
    let answers =
        async move |asker| answer(asker).await.map_or_else(|why| vec![why.into()], Vec::from_iter);
    Ok(Work::Beside(Box::new(|asker| Box::pin(answers(asker)))))
}

/// The same for the reply to the `Ask` with this `id`.
fn ask<Answer: Into<Shown>, Answering: Future<Output = OrRefused<Answer>> + Send>(
    id: u32,
    answer: impl FnOnce(Asker) -> Answering + Send + 'static,
) -> OrRefused<Work> {
    beside(move |asker| async move {
        let shown = answer(asker).await.map_or_else(|why| Reply::from(why).into(), Into::into);
        Ok(shown.into_messages(id))
    })
}

fn reply(id: u32, reply: Reply) -> Work {
    Work::Answer(Box::new(ServerMessage::Reply { id, reply }))
}

impl Visitor {
    /// Takes note of an answer to them: one who has deleted their player is nobody from then on.
    pub(crate) fn hear(&mut self, answer: &ServerMessage) {
        if matches!(answer, ServerMessage::Reply { reply: Reply::DeletePlayer, .. }) {
            self.player = None;
        }
    }

    fn counts_as(&self, who: Who) -> OrRefused {
        match who {
            Who::NotGuests if self.guest => Err(Refused::new(
                Refusal::OneRoomOnly,
                "This server is open for one room only; join it by its code, or start nim-server.",
            )),
            Who::Chatters if !self.may_chat => {
                Err(Refused::new(Refusal::ChatOff, "Chat is turned off on this server."))
            }
            Who::Anyone | Who::NotGuests | Who::Chatters => Ok(()),
        }
    }

    fn require_knowing(&self, game: GameKind) -> OrRefused {
        Refused::unless_new_enough(self.version, game.since_version())
    }

    fn companion(&self, own: Option<String>, with: &str) -> OrRefused<Opponent> {
        if self.player.as_ref().is_some_and(|player| player.private_name.is_some()) {
            return Ok(Opponent::Companion { name: FRIEND.into(), asker: None });
        }
        let read = |name: &str| -> OrRefused<String> {
            let name = names::read(name)?;
            Ok(if names::is_reserved(&name) { names::numbered(&name, 2) } else { name })
        };
        Ok(Opponent::Companion { name: read(with)?, asker: own.as_deref().map(read).transpose()? })
    }

    fn player_id(&self) -> OrRefused<PlayerId> {
        self.player.as_ref().map(|player| player.id).ok_or_else(Refused::nameless)
    }

    fn seat(&self, token: SeatToken) -> OrRefused<SeatKey> {
        self.player_id().map(|player| SeatKey { player, token })
    }
}
