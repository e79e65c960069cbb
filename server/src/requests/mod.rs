//! The edge between the wire and the core: for each message, who may send it,
//! what it costs, and who answers it.

use nim_protocol::{
    self as wire, Attempt, ClientMessage, GameId, MAX_ANSWERS, Refusal, Reply, Request, RoomCode,
    SeatToken, Secret, ServerMessage, Setup, TypedRules, VERSION, clean_name,
};
use nim_rules::learn::Topic;
use nim_rules::{Level, Position, Ruleset, typed};

use crate::game::{Player, PlayerId, SeatKey, reward};
use crate::hub::{Action, Command, NewGame, NewTournament, Opponent, Question};
use crate::lookup::Lookup;
use crate::queries::{Reading, Reasoning};
use crate::refused::{OrRefused, Refused};
use crate::sign_in::SignInCode;

/// Far longer than any address that people type, and short enough for a small QR code.
const MOST_ORIGIN_BYTES: usize = 300;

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

/// Who deals with a message.
pub(crate) enum Work {
    Nobody,
    Hub(Command),
    Reason(Option<PlayerId>, Box<Reasoning>),
    Read(Reading),
    /// The connection, with the id of the `Ask`.
    Errand(u32, Box<Errand>),
    /// The connection, which has the answer already.
    Answer(Box<ServerMessage>),
}

/// An `Ask` that needs the store, or a thread beside the hub.
pub(crate) enum Errand {
    Look(Lookup),
    Seats(PlayerId),
    Rename(PlayerId, String),
    Invitation(String, RoomCode),
    PublicUrl,
    Solve(Option<PlayerId>, Ruleset, Position),
    Bundles(Ruleset, Position),
    SignInCode(Secret),
    SignIn { code: SignInCode, secret: Secret, already: Option<PlayerId> },
    SignOut(Secret),
    Practise(PlayerId, Topic, Option<(u32, Attempt)>),
}

/// What `message` costs `visitor`, and what is to be done about it.
// The wire's enums force a last arm. With this lint, a new message cannot fall into it.
#[deny(clippy::wildcard_enum_match_arm)]
pub(crate) fn admit(message: ClientMessage, visitor: &Visitor) -> (Cost, Work) {
    use {
        ClientMessage as M,
        Cost::{Guess, Lookup, Plain, Thought},
        Who::*,
    };
    let hub = |command: Command| Ok(Work::Hub(command));
    let act = |game: Option<GameId>, action: Action| hub(Command::AtTable(game, action));
    let reason = |task: OrRefused<Reasoning>| {
        task.map(|task| Work::Reason(visitor.player_id().ok(), Box::new(task)))
    };
    let read = |question: Reading| Ok(Work::Read(question));
    let start = |token, setup: &Setup, opponent, bot| {
        let (seat, rules) = (visitor.seat(token)?, Ruleset::for_game(setup)?);
        let game = NewGame { seat, rules, first: setup.first, opponent, bot };
        Ok(Work::Hub(Command::Start(Box::new(game))))
    };
    let player = visitor.player_id().ok();
    let mut asked_as = None;

    let (who, cost, work) = match message {
        M::Pong => (Anyone, Plain, Ok(Work::Nobody)),
        M::Move { game, turn, wish } => {
            (Anyone, Plain, act(Some(game), Action::Move { turn, wish }))
        }
        M::Resign { game } => (Anyone, Plain, act(Some(game), Action::Resign)),
        M::Claim { game } => (Anyone, Plain, act(Some(game), Action::Claim)),
        M::Rematch { game } => (Anyone, Plain, act(Some(game), Action::Rematch)),
        M::Decline { game } => (Anyone, Plain, act(Some(game), Action::Decline)),
        M::Hint => (Anyone, Thought, act(None, Action::Hint)),
        M::Say { text } => (Chatters, Plain, act(None, Action::Say(text))),
        M::Play { token, setup, level, seed, bot } => {
            let level = level.map(Level::try_from).transpose().map_err(Refused::from);
            let opponent = level.map(|level| Opponent::Computer { level, seed: seed.map(|n| n.0) });
            (NotGuests, Plain, opponent.and_then(|them| start(token, &setup, them, bot)))
        }
        M::Match { token, setup } => {
            // Version 1 cannot say that it is a bot.
            (NotGuests, Plain, start(token, &setup, Opponent::Anyone, visitor.version == VERSION))
        }
        M::BotMatch { token, setup } if visitor.version > VERSION => {
            (NotGuests, Plain, start(token, &setup, Opponent::Anyone, true))
        }
        M::Host { token, setup, bot } => {
            (NotGuests, Plain, start(token, &setup, Opponent::Invited, bot))
        }
        M::Join { token, code } => {
            (Anyone, Guess, visitor.seat(token).and_then(|seat| hub(Command::Join(seat, code))))
        }
        M::Resume { token } => {
            let resume =
                |player| hub(Command::Resume { player, token, from_store: !visitor.guest });
            (Anyone, Lookup, player.ok_or_else(Refused::nothing_to_resume).and_then(resume))
        }
        M::Watch { code } => (Anyone, code.map_or(Plain, |_| Guess), hub(Command::Watch(code))),
        M::FindRoom { code } => (Anyone, Guess, hub(Command::FindRoom(code))),
        M::Lobby => (Anyone, Lookup, hub(Command::Lobby)),
        M::Leave => (Anyone, Plain, hub(Command::Leave)),
        M::History { before } => (Anyone, Lookup, read(Reading::History { player, before })),
        M::Review { game, from } => (Anyone, Lookup, read(Reading::Review { player, game, from })),
        M::Leaderboard { from } => (NotGuests, Lookup, read(Reading::Leaderboard { player, from })),
        M::Solve { setup } => (NotGuests, Thought, reason(Reasoning::solve(&setup))),
        M::Exam { setup, from } => (NotGuests, Thought, reason(Reasoning::exam(&setup, from))),
        M::Judge { setup, level, answers } if answers.len() <= MAX_ANSWERS => {
            (NotGuests, Lookup, reason(Reasoning::judge(&setup, level, answers)))
        }
        M::Judge { .. } => (NotGuests, Lookup, Err(unexpected("That asks for too much at once."))),
        M::Ask { id, request } if visitor.version > VERSION => {
            asked_as = Some(id);
            admit_ask(id, request, visitor)
        }
        M::Hello { .. } | M::Identify { .. } | M::Ask { .. } | M::BotMatch { .. } | _ => {
            (Anyone, Plain, Err(unexpected("That message is out of place here.")))
        }
    };
    let work = visitor.counts_as(who).and(work).unwrap_or_else(|refused| match (asked_as, cost) {
        (Some(id), _) => reply(id, refused.into()),
        (None, Plain | Guess) => Work::Hub(Command::Refuse(refused)),
        (None, Lookup | Thought) => Work::Answer(Box::new(refused.into())),
    });
    (cost, work)
}

#[deny(clippy::wildcard_enum_match_arm)]
fn admit_ask(id: u32, request: Request, visitor: &Visitor) -> (Who, Cost, OrRefused<Work>) {
    use Who::*;
    let errand = |errand: Errand| Work::Errand(id, Box::new(errand));
    let look = |lookup: Lookup| errand(Errand::Look(lookup));
    let hub = |question: Question| Work::Hub(Command::Ask(id, question));
    let (named, player) = (visitor.player_id(), visitor.player_id().ok());
    let (who, work) = match request {
        Request::Games => (Anyone, Ok(reply(id, Reply::Games(nim_rules::games())))),
        Request::Rules(typed) => (Anyone, read_rules(&typed).map(|rules| reply(id, rules))),
        Request::Seats => (Anyone, named.map(|player| errand(Errand::Seats(player)))),
        Request::Rename { .. } if player.is_some_and(PlayerId::is_pupil) => (
            Anyone,
            Err(Refused::new(Refusal::NotTeacher, "Only your teacher can change your name.")),
        ),
        Request::Rename { name } => {
            let name = read_name(&name);
            let work = named.and_then(|player| Ok(errand(Errand::Rename(player, name?))));
            return (Anyone, Cost::Thought, work);
        }
        Request::PublicUrl => (Anyone, Ok(errand(Errand::PublicUrl))),
        Request::Table => (Anyone, Ok(hub(Question::Table))),
        Request::Invitation { origin, code } if origin.len() <= MOST_ORIGIN_BYTES => {
            return (Anyone, Cost::Thought, Ok(errand(Errand::Invitation(origin, code))));
        }
        Request::Invitation { .. } => (Anyone, Err(unexpected("That address is too long."))),
        Request::MyGames { before } => {
            (Anyone, named.map(|player| look(Lookup::MyGames { player, before })))
        }
        Request::Standings { from, bulk } => {
            (NotGuests, Ok(look(Lookup::Standings { player, from, bulk })))
        }
        Request::Summary { game } => (Anyone, Ok(look(Lookup::Summary { player, game }))),
        Request::Review { game, from } => (Anyone, Ok(look(Lookup::Review { player, game, from }))),
        Request::Join { token, code } => {
            let join = |seat| hub(Question::Join(seat, code));
            return (Anyone, Cost::Guess, visitor.seat(token).map(join));
        }
        Request::Hint => {
            return (Anyone, Cost::Thought, Ok(hub(Question::Hint)));
        }
        Request::Solve(setup) => {
            let solve = |(rules, piles)| errand(Errand::Solve(player, rules, piles));
            return (
                NotGuests,
                Cost::Thought,
                Ruleset::for_position(&setup).map(solve).map_err(Refused::from),
            );
        }
        Request::Course => (NotGuests, Ok(look(Lookup::Course { player }))),
        Request::Practise { topic, attempt } => {
            let practise =
                |player| Ok(errand(Errand::Practise(player, read_topic(topic)?, attempt)));
            (NotGuests, named.and_then(practise))
        }
        Request::SignInCode => {
            (NotGuests, named.map(|_| errand(Errand::SignInCode(visitor.secret))))
        }
        Request::SignIn { code, secret } => {
            let unreadable = || {
                Refused::new(
                    Refusal::BadText,
                    "A sign-in code is twelve letters, like BCDF-GHJK-MNPQ.",
                )
            };
            let sign_in = |code| errand(Errand::SignIn { code, secret, already: player });
            return (
                NotGuests,
                Cost::Guess,
                SignInCode::read(&code).map(sign_in).ok_or_else(unreadable),
            );
        }
        Request::SignOut => (NotGuests, Ok(errand(Errand::SignOut(visitor.secret)))),
        Request::NewClass { name } => {
            return (NotGuests, Cost::Thought, Ok(hub(Question::NewClass(name))));
        }
        Request::Classes => (NotGuests, Ok(hub(Question::Classes))),
        Request::Class { code } => return (Anyone, Cost::Guess, Ok(hub(Question::Class(code)))),
        Request::Enrol { code, name, secret } => {
            return (NotGuests, Cost::Guess, Ok(hub(Question::Enrol(code, name, secret))));
        }
        Request::Teach { code, order } => {
            return (NotGuests, Cost::Thought, Ok(hub(Question::Teach(code, Box::new(order)))));
        }
        Request::Tiles { code, since } => (NotGuests, Ok(hub(Question::Tiles(code, since)))),
        Request::Report { code, from } => (NotGuests, Ok(hub(Question::Report(code, from)))),
        Request::Mistakes { code, pupil } => {
            let mistakes = |teacher| {
                look(Lookup::Mistakes { teacher, class: code, pupil: PlayerId::of_pupil(pupil) })
            };
            return (NotGuests, Cost::Thought, named.map(mistakes));
        }
        Request::Vote { number, wish } => (NotGuests, Ok(hub(Question::Vote(number, wish)))),
        Request::Code { code } => return (Anyone, Cost::Guess, Ok(hub(Question::Code(code)))),
        Request::NewTournament { setup, seconds, class } => {
            let asked = NewTournament::new(&setup, seconds, class).map(Box::new);
            return (NotGuests, Cost::Thought, asked.map(Question::NewTournament).map(hub));
        }
        Request::Tournaments => (NotGuests, Ok(hub(Question::Tournaments))),
        Request::Tournament { code, from } => {
            return (NotGuests, Cost::Guess, Ok(hub(Question::Tournament(code, from))));
        }
        Request::Enter { code, bot, on_break } => {
            let bot = bot.as_deref().map(read_name).transpose();
            return (
                NotGuests,
                Cost::Guess,
                bot.map(|bot| hub(Question::Enter { code, bot, on_break })),
            );
        }
        Request::Organise { code, control } => {
            (NotGuests, Ok(hub(Question::Organise(code, control))))
        }
        Request::Bundles { rules, piles } if visitor.version >= 3 => {
            let read = Ruleset::for_picture(rules, piles).map_err(Refused::from);
            (Anyone, read.map(|(rules, piles)| errand(Errand::Bundles(rules, piles))))
        }
        Request::Bundles { .. } | _ => (Anyone, Err(Refused::unknown_request())),
    };
    (who, Cost::Lookup, work)
}

/// The same for a message of a later version. It is skipped, or refused if it has an `id`.
pub(crate) fn unknown(id: Option<u32>) -> (Cost, Work) {
    (Cost::Plain, id.map_or(Work::Nobody, |id| reply(id, Refused::unknown_request().into())))
}

fn read_name(name: &str) -> OrRefused<String> {
    clean_name(name)
        .map_err(|why| Refused(Refusal::NameNeeded, format!("That name will not do: {why}.")))
}

fn read_topic(topic: wire::Topic) -> OrRefused<Topic> {
    match topic {
        wire::Topic::Stage(name) => Ok(Topic::stage(&name)?),
        wire::Topic::Puzzles(game) => {
            let (setup, _) = typed::read(&TypedRules { game, ..TypedRules::default() })?;
            Ok(Topic::Puzzles(Ruleset::new(&setup)?.preset.game))
        }
        _ => Err(Refused::unknown_request()),
    }
}

fn read_rules(words: &TypedRules) -> OrRefused<Reply> {
    let (setup, level) = typed::read(words)?;
    let rules = Ruleset::for_game(&setup)?;
    let played_at = level.map_or(Ok(rules.preset.level), Level::try_from)?;
    let coin =
        reward::is_for_coin(&rules, setup.first.unwrap_or(rules.preset.first), played_at, false);
    Ok(Reply::Rules { setup, level, rules: Box::new(rules.to_wire()), coin })
}

fn reply(id: u32, reply: Reply) -> Work {
    Work::Answer(Box::new(ServerMessage::Reply { id, reply }))
}

fn unexpected(text: &str) -> Refused {
    Refused::new(Refusal::Unexpected, text)
}

impl Visitor {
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

    fn player_id(&self) -> OrRefused<PlayerId> {
        self.player.as_ref().map(|player| player.id).ok_or_else(Refused::nameless)
    }

    fn seat(&self, token: SeatToken) -> OrRefused<SeatKey> {
        self.player_id().map(|player| SeatKey { player, token })
    }
}
