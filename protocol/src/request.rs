//! Requests that carry an id, and their replies. Each new kind of request goes here.

use serde::{Deserialize, Serialize};

use crate::{
    Advice, Attempt, ClassScreen, CodeKind, Control, Exercise, First, GameId, GameKind,
    HistoryEntry, Last, Level, Order, PastMistake, PileRule, RatedStanding, Refusal, ReportRow,
    Review, RoomCode, Rules, SeatToken, Secret, Seeker, Setup, Side, StageInfo, Take, Tiles, Topic,
    Tournament, TournamentInfo, Wish,
};

/// What an `Ask` asks for. Each is answered by the [`Reply`] of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Request {
    /// The named games, with their own rules.
    Games,
    /// The game that these words make.
    Rules(TypedRules),
    /// The player's seats in unfinished games.
    Seats,
    /// A new name for the player, on every connection and at every table.
    Rename {
        /// The name that is wished for.
        name: String,
    },
    /// What a snapshot leaves out about the table at which the connection sits.
    Table,
    /// The link to a room, for a friend's device.
    Invitation {
        /// Where the asker found the page, such as `http://localhost:6460`.
        origin: String,
        /// The room.
        code: RoomCode,
    },
    /// A page of the player's finished games, each with the player's side.
    MyGames {
        /// The `next` of the page before; `None` for the newest games.
        before: Option<u64>,
    },
    /// A page of the standings, and the player's own place.
    Standings {
        /// How many rows to skip.
        from: u32,
        /// Whether many rows are wanted, and not the player's place, which is slow to find.
        bulk: bool,
    },
    /// Why a finished game was won.
    Summary {
        /// The game.
        game: GameId,
    },
    /// A page of a finished game's moves.
    Review {
        /// The game.
        game: GameId,
        /// How many moves to skip.
        from: u32,
    },
    /// Like the message `Join`, but it never takes a second seat beside one of the player's own.
    Join {
        /// Names the seat, if it is a new one.
        token: SeatToken,
        /// The room.
        code: RoomCode,
    },
    /// Advice on the position at hand, against the computer. It forfeits a coin.
    Hint,
    /// Advice on the setup's piles.
    Solve(Setup),
    /// The stages of the course.
    Course,
    /// The player's exercise in a topic.
    Practise {
        /// The topic.
        topic: Topic,
        /// What to do first, with the `step` of the exercise that it is meant for.
        attempt: Option<(u32, Attempt)>,
    },
    /// The player's sign-in code.
    SignInCode,
    /// Makes a fresh secret stand for the player who has this code.
    SignIn {
        /// The code, in any case and with any dashes.
        code: String,
        /// What the device will identify itself with from now on.
        secret: Secret,
    },
    /// Makes this connection's secret worth nothing.
    SignOut,
    /// Makes a class, with the player as its teacher.
    NewClass {
        /// Its name.
        name: String,
    },
    /// The classes that the player teaches.
    Classes,
    /// What anyone with a class's code may see.
    Class {
        /// The class.
        code: RoomCode,
    },
    /// Makes a new pupil.
    Enrol {
        /// The class.
        code: RoomCode,
        /// A name that nobody in it has.
        name: String,
        /// What the device will identify itself with from now on.
        secret: Secret,
    },
    /// For a teacher: does something with a class.
    Teach {
        /// The class.
        code: RoomCode,
        /// What to do.
        order: Order,
    },
    /// For a teacher: what the pupils are doing.
    Tiles {
        /// The class.
        code: RoomCode,
        /// The `next` of the reply before, or 0.
        since: u64,
    },
    /// For a teacher: a page of the report.
    Report {
        /// The class.
        code: RoomCode,
        /// How many rows to skip.
        from: u32,
    },
    /// For a teacher: a pupil's latest mistakes.
    Mistakes {
        /// The class.
        code: RoomCode,
        /// The pupil.
        pupil: u64,
    },
    /// For a pupil: answers the position that was put to the class.
    Vote {
        /// The poll.
        number: u32,
        /// The move.
        wish: Wish,
    },
    /// What a code names.
    Code {
        /// The code.
        code: RoomCode,
    },
    /// Makes a tournament, with the player as its organiser.
    NewTournament {
        /// The game. Its piles are the largest start, and it must not say who moves first.
        setup: Setup,
        /// How long players are paired.
        seconds: u32,
        /// A class of the player's, which is sent there. Nobody from outside it may enter.
        class: Option<RoomCode>,
    },
    /// The tournaments that the player has made or entered.
    Tournaments,
    /// What anyone with a tournament's code may see.
    Tournament {
        /// The tournament.
        code: RoomCode,
        /// `None` asks for the best rows. A number asks for a page of them all, in the order of
        /// entering, which no result changes: 0, or the `next` of the page before.
        from: Option<u32>,
    },
    /// Puts this connection in a tournament, until it sends `Leave` or asks for another seat.
    Enter {
        /// The tournament.
        code: RoomCode,
        /// The name of the program that plays, if one does. Each name is an entry of its own.
        bot: Option<String>,
        /// Starts or ends a break. `None` leaves that as it is.
        on_break: Option<bool>,
    },
    /// For an organiser: does something with a tournament.
    Organise {
        /// The tournament.
        code: RoomCode,
        /// What to do.
        control: Control,
    },
    /// Where browsers find this server.
    PublicUrl,
    /// From version 3: a position in bundles, so that a screen can show what a move would leave.
    Bundles {
        /// The rules. Their summary is not read.
        rules: Rules,
        /// The size of each pile. All may be empty.
        piles: Vec<u32>,
        /// Each pile's rule, if they have their own.
        pile_rules: Vec<PileRule>,
    },
    /// From version 3, for a class's teacher: whom a list would add. It changes nothing.
    ReadRoster {
        /// The class.
        code: RoomCode,
        /// Which part of the list this is, from 0. A frame may be too small for all of it.
        part: u32,
        /// That part.
        text: String,
        /// Whether another part follows.
        more: bool,
    },
    /// From version 3: who waits for a match in the asker's lobby.
    Offers,
    /// From version 3, for a class's teacher: what sending the class somewhere would end.
    Underway {
        /// The class.
        code: RoomCode,
    },
    /// From version 3: deletes the player, with the classes that they teach and the tournaments that they made.
    DeletePlayer,
}

/// What answers a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Reply {
    /// The request changed nothing.
    Refused {
        /// Why.
        reason: Refusal,
        /// The same for a person.
        text: String,
    },
    /// The default game comes first.
    Games(Vec<GameInfo>),
    /// The words make a game.
    Rules {
        /// What to send in order to play it.
        setup: Setup,
        /// The computer's level, unless it is the game's own.
        level: Option<Level>,
        /// Its rules.
        rules: Box<Rules>,
        /// Whether an unaided win against the computer would earn a coin.
        coin: bool,
    },
    /// Games against people come first, and then the latest.
    Seats(Vec<OwnSeat>),
    /// The name is changed.
    Rename {
        /// The name as the server made it unique.
        name: String,
    },
    /// The table.
    Table {
        /// Whether a win would earn a coin, as things stand.
        coin: bool,
        /// The latest lines of chat, oldest first, each with who said it.
        chat: Vec<(Side, String)>,
    },
    /// The link.
    Invitation {
        /// The address of the room's page.
        link: String,
        /// Its QR code, a row a string, with `1` for dark. Empty if no other device can reach it.
        qr_code: Vec<String>,
    },
    /// The page.
    MyGames {
        /// The games, newest first.
        games: Vec<(HistoryEntry, Side)>,
        /// How many more belong on this page, but cannot be read.
        damaged: u32,
        /// What to send as `before` for older games, if there are any.
        next: Option<u64>,
    },
    /// The page.
    Standings {
        /// The rows, best first.
        players: Vec<RatedStanding>,
        /// Where the next page starts, if there is one.
        next: Option<u32>,
        /// The player's rank, from 1, and row, once they have finished a game.
        you: Option<(u32, RatedStanding)>,
    },
    /// The summary.
    Summary(Summary),
    /// The page.
    Review(Box<Review>),
    /// Unless the player sits there already, a `Snapshot` or a `Waiting` has come before this.
    Join {
        /// The player's seat in that room, if another connection is in it.
        elsewhere: Option<Box<OwnSeat>>,
        /// What the code names. Unless it is a room, nothing was done.
        kind: CodeKind,
    },
    /// The advice.
    Hint(Box<Advice>),
    /// The advice.
    Solve(Box<Advice>),
    /// The stages, in order.
    Course(Vec<StageInfo>),
    /// The exercise as it now stands.
    Practise(Box<Exercise>),
    /// The code.
    SignInCode(String),
    /// The code names a player.
    SignIn {
        /// Their name.
        name: String,
        /// The name of their class, if they are a pupil.
        class: Option<String>,
        /// Whether the connection is that player already, in which case the secret is not used.
        already: bool,
    },
    /// It is done.
    SignOut,
    /// The class is made.
    NewClass {
        /// Its code.
        code: RoomCode,
    },
    /// Each one's code and name.
    Classes(Vec<(RoomCode, String)>),
    /// The class.
    Class(Box<ClassScreen>),
    /// The pupil is made.
    Enrol {
        /// Their name.
        name: String,
        /// The name of the class.
        class: String,
        /// Their sign-in code.
        sign_in: String,
    },
    /// It is done.
    Teach {
        /// Anything that the teacher should know, or nothing.
        note: String,
    },
    /// What has changed.
    Tiles(Box<Tiles>),
    /// The page.
    Report {
        /// The name of the class.
        name: String,
        /// The rows, by name.
        pupils: Vec<ReportRow>,
        /// Where the next page starts, if there is one.
        next: Option<u32>,
    },
    /// The newest comes first.
    Mistakes(Vec<PastMistake>),
    /// The answer is counted.
    Vote,
    /// What it names.
    Code(CodeKind),
    /// The tournament is made.
    NewTournament {
        /// Its code.
        code: RoomCode,
    },
    /// The latest few, newest first.
    Tournaments(Vec<TournamentInfo>),
    /// The tournament.
    Tournament(Box<Tournament>),
    /// An `Entry` has come before this, and a `Snapshot` too if the player is in a pairing.
    Enter,
    /// It is done.
    Organise,
    /// The address without its last slash, if the server's operator has named one.
    PublicUrl(Option<String>),
    /// From version 3: the bundles.
    Bundles {
        /// What each pile counts as.
        counts_as: Vec<u32>,
        /// Each pile's bundles, biggest first.
        rows: Vec<Vec<u32>>,
        /// The sizes of bundle that keep this from being a position to leave, biggest first: those
        /// without a partner, except near the end of a game in which the last piece loses.
        spoiling: Vec<u32>,
    },
    /// From version 3: what the list holds, or nothing until its last part.
    ReadRoster {
        /// Those who are not in the class yet, as they would be called.
        names: Vec<String>,
        /// What was left out or shortened, to show unless it is empty.
        note: String,
    },
    /// From version 3: those who have been connected longest come first.
    Offers(Vec<Offer>),
    /// From version 3: what the class is in the middle of.
    Underway {
        /// How many games would be called off.
        games: u32,
        /// Whether a question is on.
        question: bool,
        /// Its newest tournaments, latest first. Any that is running would be stopped.
        tournaments: Vec<TournamentInfo>,
    },
    /// From version 3: the player is gone, and this connection is nobody's.
    DeletePlayer,
}

/// Someone's wish for a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    /// Who waits, and for which game.
    pub seeker: Seeker,
    /// Who they ask to move first: `Me` is they themselves.
    pub first: First,
    /// Whether it is rated, if a person takes it up without choosing who moves first.
    pub rated: bool,
}

/// A named game, as it is played when no rule is changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameInfo {
    /// The game.
    pub game: GameKind,
    /// Its start and its rules in a few words, for a person.
    pub about: String,
    /// What one piece is called.
    pub piece: String,
    /// What several are called.
    pub pieces: String,
    /// The smallest that each pile starts.
    pub smallest: Vec<u32>,
    /// The largest.
    pub largest: Vec<u32>,
    /// Whether the player chooses the start, between those.
    pub asks_start: bool,
    /// How many a move may take.
    pub take: Take,
    /// What taking the last piece means.
    pub last: Last,
    /// Who moves first against the computer.
    pub first: First,
    /// The computer's level.
    pub level: Level,
    /// Whether an unaided win earns a coin.
    pub coin: bool,
}

/// A game in the words of the client's flags. What is empty is the named game's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TypedRules {
    /// Such as `balls`.
    pub game: String,
    /// Such as `3, 4, 5`.
    pub piles: String,
    /// Such as `1-4`.
    pub take: String,
    /// `wins` or `loses`.
    pub last: String,
    /// `me`, `opponent` or `random`.
    pub first: String,
    /// Such as `180+2`.
    pub clock: String,
    /// Such as `smart`.
    pub level: String,
}

/// One of the player's seats, to which `Resume` goes back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OwnSeat {
    /// Names the seat.
    pub token: SeatToken,
    /// The room, unless the opponent is the computer or is at the same device.
    pub code: Option<RoomCode>,
    /// The rules.
    pub rules: Rules,
    /// The piles now.
    pub piles: Vec<u32>,
    /// The opponent's name, unless the room still waits for one.
    pub opponent: Option<String>,
    /// Whether the player is to move.
    pub your_turn: bool,
    /// Whether another connection is in the seat.
    pub in_use: bool,
}

/// What a finished game came to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    /// The asker's side, if they played.
    pub you: Option<Side>,
    /// Why it was won, for the asker.
    pub why: String,
    /// As many mistakes as fit a frame: each one's turn, and the advice there. The one that `why` is
    /// about comes first, and then the asker's. From version 3, that may be the turn that was never played.
    pub mistakes: Vec<(u32, Advice)>,
}
