//! Each thing that the client asks a server, with the type of its answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use nim_protocol::{
    Advice, Attempt, ClientMessage as Said, CodeKind, Control, Ending, Exercise, GameId,
    HistoryEntry, Level, Order, Outcome, PublicGame, RatedStanding, Reply, ReportRow, Request,
    Review, RoomCode, RoomState, SeatToken, Secret, Seeker, ServerMessage as Heard, Setup, Side,
    Solution, StageInfo, Summary, Topic, Tournament, Wish,
};

use crate::failure::Failure;

/// A message that the server answers with an `A`, or refuses.
pub(crate) struct Question<A> {
    pub(crate) message: Said,
    read: Reader<A>,
}

type Reader<A> = Arc<dyn Fn(Heard) -> Option<A> + Send + Sync>;

/// Some rows of a long answer, and where the rest start.
pub(crate) type Page<Row, Cursor = u32> = (Vec<Row>, Option<Cursor>);

impl<A: 'static> Question<A> {
    /// `message`, whose answer is the first that `read` makes something of.
    fn new(message: Said, read: impl Fn(Heard) -> Option<A> + Send + Sync + 'static) -> Self {
        Self { message, read: Arc::new(read) }
    }

    /// The same for a request of version 2, which gets an id of its own.
    fn request(
        request: Request,
        read: impl Fn(Reply) -> Option<A> + Send + Sync + 'static,
    ) -> Self {
        static ASKED: AtomicU32 = AtomicU32::new(0);
        let id = ASKED.fetch_add(1, Ordering::Relaxed);
        Self::new(Said::Ask { id, request }, move |heard| match heard {
            Heard::Reply { reply, .. } => read(reply),
            _ => None,
        })
    }

    /// The same question, for someone who only needs to know when it has been answered.
    pub(crate) fn unheeded(&self) -> Question<()> {
        let read = Arc::clone(&self.read);
        Question::new(self.message.clone(), move |heard| read(heard).map(drop))
    }

    /// The answer or the refusal, if `heard` is either. Unless this is a request, any refusal
    /// is taken for its own, so only one may be open at a time.
    pub(crate) fn answer(&self, heard: &Heard) -> Option<Result<A, Failure>> {
        let own_id = if let Said::Ask { id, .. } = self.message { Some(id) } else { None };
        match heard {
            Heard::Reply { id, .. } if own_id != Some(*id) => None,
            Heard::Refused { .. } if own_id.is_some() => None,
            Heard::Refused { reason, text }
            | Heard::Reply { reply: Reply::Refused { reason, text }, .. } => {
                Some(Err(Failure::Refused(*reason, text.clone())))
            }
            Heard::Reply { .. } => Some((self.read)(heard.clone()).ok_or_else(Failure::confused)),
            _ => (self.read)(heard.clone()).map(Ok),
        }
    }
}

/// A function that gives the value for what fits the pattern, and otherwise `None`.
macro_rules! pick {
    ($pattern:pat $(if $guard:expr)? => $value:expr) => {
        move |heard| match heard {
            $pattern $(if $guard)? => Some($value),
            _ => None,
        }
    };
}

/// Seats a program against the computer.
pub(crate) fn play(token: SeatToken, setup: Setup, level: Option<Level>) -> Question<()> {
    let read = pick!(Heard::Snapshot(game) if game.token == Some(token) => ());
    Question::new(Said::Play { token, setup, level, seed: None, bot: true }, read)
}

/// Has a program wait for a match, on a server of `version`.
pub(crate) fn seek(token: SeatToken, setup: Setup, version: u16) -> Question<()> {
    let message =
        if version >= 2 { Said::BotMatch { token, setup } } else { Said::Match { token, setup } };
    Question::new(message, move |heard| match heard {
        Heard::Snapshot(game) => (game.token == Some(token)).then_some(()),
        Heard::Waiting { token: seat, .. } => (seat == Some(token)).then_some(()),
        _ => None,
    })
}

/// Takes a room's free seat, which may be one that the player has left.
pub(crate) fn join(token: SeatToken, code: RoomCode) -> Question<()> {
    Question::new(Said::Join { token, code }, move |heard| match heard {
        Heard::Snapshot(game) => (game.code == Some(code)).then_some(()),
        Heard::Waiting { code: room, .. } => (room == Some(code)).then_some(()),
        _ => None,
    })
}

/// Makes a move, on a turn that is the asker's.
pub(crate) fn take(game: GameId, turn: u32, wish: Wish) -> Question<()> {
    let read = pick!(Heard::Moved { turn: played, .. } if played == turn => ());
    Question::new(Said::Move { game, turn, wish }, read)
}

/// Gives up, for `side`.
pub(crate) fn resign(game: GameId, side: Side) -> Question<()> {
    let read = pick!(Heard::Ended { outcome: Outcome { winner, ending: Ending::Resigned, .. }, .. }
        if winner != side => ());
    Question::new(Said::Resign { game }, read)
}

/// Claims the win from an opponent who is overdue.
pub(crate) fn claim(game: GameId) -> Question<()> {
    let read = pick!(Heard::Ended { outcome: Outcome { ending: Ending::Left, .. }, .. }
        | Heard::Cancelled => ());
    Question::new(Said::Claim { game }, read)
}

/// Any request, with its reply as it comes.
pub(crate) fn any(request: Request) -> Question<Reply> {
    Question::request(request, Some)
}

/// Opens a room for a program, and gives its code.
pub(crate) fn host(token: SeatToken, setup: Setup) -> Question<RoomCode> {
    let read = pick!(Heard::Waiting { token: Some(seat), code, .. } if seat == token => code?);
    Question::new(Said::Host { token, setup, bot: true }, read)
}

/// Who waits, the newest public games, and how many of those there are.
pub(crate) fn lobby() -> Question<(Vec<Seeker>, Vec<PublicGame>, u32)> {
    let read = pick!(Heard::Lobby { waiting, games, total_games } => (waiting, games, total_games));
    Question::new(Said::Lobby, read)
}

/// The state of a room. A class or a tournament counts as an open one.
pub(crate) fn room(code: RoomCode) -> Question<RoomState> {
    Question::new(Said::FindRoom { code }, pick!(Heard::Room { state } => state))
}

/// The player's finished games, newest first.
pub(crate) fn history(before: Option<u64>) -> Question<Page<HistoryEntry, u64>> {
    Question::new(Said::History { before }, pick!(Heard::History { games, next } => (games, next)))
}

/// Some moves of `game`, or of the player's latest.
pub(crate) fn review(game: Option<GameId>, from: u32) -> Question<Review> {
    Question::new(Said::Review { game, from }, pick!(Heard::Review(page) => *page))
}

/// Why `game` was won.
pub(crate) fn summary(game: GameId) -> Question<Summary> {
    Question::request(Request::Summary { game }, pick!(Reply::Summary(summary) => summary))
}

/// The standings as a server of version 1 gives them, without ratings.
pub(crate) fn leaderboard(from: u32) -> Question<Page<RatedStanding>> {
    let rated = |players: Vec<_>| players.into_iter().map(RatedStanding::from).collect();
    let read = pick!(Heard::Leaderboard { players, next } => (rated(players), next));
    Question::new(Said::Leaderboard { from }, read)
}

/// The standings.
pub(crate) fn standings(from: u32) -> Question<Page<RatedStanding>> {
    let read = pick!(Reply::Standings { players, next, .. } => (players, next));
    Question::request(Request::Standings { from, bulk: true }, read)
}

/// Who wins from the setup's piles.
pub(crate) fn solution(setup: Setup) -> Question<Solution> {
    Question::new(Said::Solve { setup }, pick!(Heard::Solution(solution) => solution))
}

/// The same, with pictures that can be described.
pub(crate) fn advice(setup: Setup) -> Question<Advice> {
    Question::request(Request::Solve(setup), pick!(Reply::Solve(advice) => *advice))
}

/// Renames the player, and gives the name as the server made it unique.
pub(crate) fn rename(name: String) -> Question<String> {
    Question::request(Request::Rename { name }, pick!(Reply::Rename { name } => name))
}

/// Where browsers find the server, if its operator has said.
pub(crate) fn public_url() -> Question<Option<String>> {
    Question::request(Request::PublicUrl, pick!(Reply::PublicUrl(url) => url))
}

/// The link that joins `code`, and the address of the page that it leads to.
pub(crate) fn link(origin: String, code: RoomCode) -> Question<(String, String)> {
    let read = pick!(Reply::Invitation { link, .. }
        => (link.clone(), link.rsplit_once("/join/")?.0.into()));
    Question::request(Request::Invitation { origin, code }, read)
}

/// The stages of the course.
pub(crate) fn course() -> Question<Vec<StageInfo>> {
    Question::request(Request::Course, pick!(Reply::Course(stages) => stages))
}

/// The exercise in `topic`, after any `attempt`.
pub(crate) fn exercise(topic: Topic, attempt: Option<(u32, Attempt)>) -> Question<Exercise> {
    Question::request(Request::Practise { topic, attempt }, pick!(Reply::Practise(next) => *next))
}

/// The player's sign-in code.
pub(crate) fn sign_in_code() -> Question<String> {
    Question::request(Request::SignInCode, pick!(Reply::SignInCode(code) => code))
}

/// Signs `secret` in. Gives the player's name, their class, and whether this is them already.
pub(crate) fn sign_in(code: String, secret: Secret) -> Question<(String, Option<String>, bool)> {
    let read = pick!(Reply::SignIn { name, class, already } => (name, class, already));
    Question::request(Request::SignIn { code, secret }, read)
}

/// Makes this connection's secret worth nothing.
pub(crate) fn sign_out() -> Question<()> {
    Question::request(Request::SignOut, pick!(Reply::SignOut => ()))
}

/// Deletes the player.
pub(crate) fn delete_player() -> Question<()> {
    Question::request(Request::DeletePlayer, pick!(Reply::DeletePlayer => ()))
}

/// The code and the name of each class that the player teaches.
pub(crate) fn classes() -> Question<Vec<(RoomCode, String)>> {
    Question::request(Request::Classes, pick!(Reply::Classes(classes) => classes))
}

/// Whether `code` is a room's, a class's or a tournament's.
pub(crate) fn kind_of(code: RoomCode) -> Question<CodeKind> {
    Question::request(Request::Code { code }, pick!(Reply::Code(kind) => kind))
}

/// Makes a class, and gives its code.
pub(crate) fn new_class(name: String) -> Question<RoomCode> {
    Question::request(Request::NewClass { name }, pick!(Reply::NewClass { code } => code))
}

/// Makes a pupil. Gives their name, their class's, and their sign-in code.
pub(crate) fn enrol(code: RoomCode, name: String, secret: Secret) -> Question<[String; 3]> {
    let read = pick!(Reply::Enrol { name, class, sign_in } => [name, class, sign_in]);
    Question::request(Request::Enrol { code, name, secret }, read)
}

/// Gives a class an order. The answer is a note for its teacher, or empty.
pub(crate) fn teach(code: RoomCode, order: Order) -> Question<String> {
    Question::request(Request::Teach { code, order }, pick!(Reply::Teach { note } => note))
}

/// A class's name, and its pupils.
pub(crate) fn report(code: RoomCode, from: u32) -> Question<(String, Page<ReportRow>)> {
    let read = pick!(Reply::Report { name, pupils, next } => (name, (pupils, next)));
    Question::request(Request::Report { code, from }, read)
}

/// Makes a tournament, and gives its code.
pub(crate) fn new_tournament(
    setup: Setup,
    seconds: u32,
    class: Option<RoomCode>,
) -> Question<RoomCode> {
    let read = pick!(Reply::NewTournament { code } => code);
    Question::request(Request::NewTournament { setup, seconds, class }, read)
}

/// A tournament, with a page of its standings or else the best of them.
pub(crate) fn tournament(code: RoomCode, from: Option<u32>) -> Question<Tournament> {
    Question::request(Request::Tournament { code, from }, pick!(Reply::Tournament(page) => *page))
}

/// Starts, stops or deletes a tournament.
pub(crate) fn organise(code: RoomCode, control: Control) -> Question<()> {
    Question::request(Request::Organise { code, control }, pick!(Reply::Organise => ()))
}
