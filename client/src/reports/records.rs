//! `history`, `review` and `leaderboard`.

use std::time::{SystemTime, UNIX_EPOCH};

use nim_protocol::{
    ClientMessage, Ending, GameId, HistoryEntry, Review, ServerMessage, Side, Standing, printable,
};
use serde_json::{Value, json};

use super::table::table;
use crate::command::{Command, Invocation};
use crate::console::Screen;
use crate::draw::{self, HEADING, WARNING, paint};
use crate::failure::Failure;
use crate::home::Place;
use crate::net::{Caller, Site};

const ROWS_ON_A_SCREEN: u32 = 50;
const ROWS_IN_JSON: u32 = 10_000;
/// No game has more moves than pieces.
const MOST_MOVES: usize = 160_000;

/// Lists the player's finished games, newest first.
pub(crate) async fn history(invocation: &Invocation) -> Result<(), Failure> {
    let mut site = open(invocation).await?;
    let (games, more) = rows(invocation, async |before| {
        match site.connection.ask(&ClientMessage::History { before }).await? {
            ServerMessage::History { games, next } => Ok((games, next)),
            _ => Err(Failure::confused()),
        }
    })
    .await?;
    let row = |game: &HistoryEntry| {
        let players = game.players.0.join(" v ");
        [
            game.id.to_string(),
            age(game.ended_at),
            game.game.to_string(),
            players,
            draw::result(&game.players, game.outcome),
        ]
    };
    super::print(
        invocation,
        || json!({"games": games.iter().map(entry_json).collect::<Value>(), "more": more}),
        || match games.is_empty() {
            true => vec!["You have no finished games here yet.".into()],
            false => table(["Id", "When", "Game", "Players", "Result"], games.iter().map(row)),
        },
    )
}

/// Shows the standings.
pub(crate) async fn leaderboard(invocation: &Invocation) -> Result<(), Failure> {
    let mut site = open(invocation).await?;
    let (players, more) = rows(invocation, async |from: Option<u32>| {
        match site.connection.ask(&ClientMessage::Leaderboard { from: from.unwrap_or(0) }).await? {
            ServerMessage::Leaderboard { players, next } => Ok((players, next)),
            _ => Err(Failure::confused()),
        }
    })
    .await?;
    let to_json = |row: &Standing| json!({"name": row.name, "wins": row.wins, "losses": row.losses, "coins": row.coins});
    let to_row = |(rank, row): (u32, &Standing)| {
        [
            rank.to_string(),
            row.name.clone(),
            row.wins.to_string(),
            row.losses.to_string(),
            row.coins.to_string(),
        ]
    };
    super::print(
        invocation,
        || json!({"players": players.iter().map(to_json).collect::<Value>(), "more": more}),
        || match players.is_empty() {
            true => vec!["Nobody has finished a ranked game here yet.".into()],
            false => {
                table(["#", "Name", "Wins", "Losses", "Coins"], (1..).zip(&players).map(to_row))
            }
        },
    )
}

/// Goes through one game, move by move.
pub(crate) async fn review(game: Option<GameId>, invocation: &Invocation) -> Result<(), Failure> {
    let mut site = open(invocation).await?;
    let mut page = async |game, from| match site
        .connection
        .ask(&ClientMessage::Review { game, from })
        .await?
    {
        ServerMessage::Review(page) => Ok(*page),
        _ => Err(Failure::confused()),
    };
    let mut review = page(game, 0).await?;
    while let Some(from) = review.next.filter(|_| review.moves.len() < MOST_MOVES) {
        let more = page(Some(review.entry.id), from).await?;
        review.next = more.next.filter(|_| !more.moves.is_empty());
        review.moves.extend(more.moves);
    }
    super::print(invocation, || review_json(&review), || review_lines(&review))
}

/// The named server, or the one last played on, or the private one.
async fn open(invocation: &Invocation) -> Result<Site, Failure> {
    let caller = Caller { home: invocation.home.clone(), name: None, expects: None };
    if invocation.server.is_some() {
        return Site::open(invocation.server.as_ref(), caller).await;
    }
    let screen = Screen::default();
    let mut remote = None;
    if let Some(Place::Remote { address, id, one_room }) = invocation.home.last_place()
        && let Ok(address) = address.parse()
    {
        if one_room && matches!(invocation.command, Command::Leaderboard) {
            screen.notice(&format!(
                "You last played in a private room at {address}, which has no leaderboard."
            ));
        } else {
            remote =
                Site::open(Some(&address), Caller { expects: id.parse().ok(), ..caller.clone() })
                    .await
                    .ok();
            if remote.is_none() {
                screen
                    .notice(&format!("The server that you last played on, at {address}, is gone."));
            }
        }
    }
    let site = match remote {
        Some(site) => site,
        None => Site::open(None, caller).await?,
    };
    screen.notice(&format!("From {}.", site.title()));
    Ok(site)
}

/// As many rows as were asked for, page by page, and whether there are more.
async fn rows<Row, Cursor>(
    invocation: &Invocation,
    mut page: impl AsyncFnMut(Option<Cursor>) -> Result<(Vec<Row>, Option<Cursor>), Failure>,
) -> Result<(Vec<Row>, bool), Failure> {
    let wanted =
        invocation.rows.unwrap_or(if invocation.json { ROWS_IN_JSON } else { ROWS_ON_A_SCREEN })
            as usize;
    let (mut rows, mut next) = page(None).await?;
    while next.is_some() && rows.len() < wanted {
        let (more, after) = page(next).await?;
        next = after.filter(|_| !more.is_empty());
        rows.extend(more);
    }
    let more = next.is_some() || rows.len() > wanted;
    if more {
        Screen::default()
            .notice(&format!("These are the first {wanted} rows; --rows asks for more."));
    }
    rows.truncate(wanted);
    Ok((rows, more))
}

fn entry_json(entry: &HistoryEntry) -> Value {
    json!({
        "id": entry.id,
        "game": entry.game.to_string(),
        "players": entry.players.0,
        "winner": entry.players[entry.outcome.winner],
        "ending": match entry.outcome.ending {
            Ending::Resigned => "resigned",
            Ending::OutOfTime => "out of time",
            Ending::Left => "left",
            _ => "played out",
        },
        "coin": entry.outcome.coin,
        "ended_at": entry.ended_at,
    })
}

fn review_json(review: &Review) -> Value {
    let moves = (1..).zip(&review.moves).map(|(turn, reviewed)| {
        json!({
            "player": review.entry.players[Side::on_turn(turn)],
            "move": reviewed.play.to_string(),
            "mistake": reviewed.better.is_some(),
            "better": reviewed.better.as_ref().map(|(better, _)| better.to_string()),
            "why": reviewed.better.as_ref().map(|(_, why)| why),
        })
    });
    let mut document = entry_json(&review.entry);
    document["start"] = review.start.clone().into();
    document["moves"] = moves.collect();
    document
}

fn review_lines(review: &Review) -> Vec<String> {
    let Review { entry, rules, .. } = review;
    let sizes = |piles: &[u32]| piles.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let width = sizes(&review.start).len();
    let mut lines = vec![
        paint(
            HEADING,
            &format!(
                "{}: {}, {} (game {})",
                entry.game,
                entry.players.0.join(" v "),
                age(entry.ended_at),
                entry.id
            ),
        ),
        printable(&rules.summary),
        String::new(),
    ];
    let mut piles = review.start.clone();
    for (turn, reviewed) in (1..).zip(&review.moves) {
        let (player, removal) =
            (&entry.players[Side::on_turn(turn)], draw::removal(reviewed.play, piles.len()));
        lines
            .push(printable(&format!("{turn:>3}.  {:<width$}  {player} {removal}", sizes(&piles))));
        if let Some((_, why)) = &reviewed.better {
            let indent = " ".repeat(width + 8);
            lines.push(format!(
                "{indent}{} Better: {}.",
                paint(WARNING, "Mistake: that gave the win away."),
                printable(why)
            ));
        }
        if let Some(size) = piles.get_mut(usize::from(reviewed.play.pile)) {
            *size = size.saturating_sub(reviewed.play.count);
        }
    }
    lines.extend([String::new(), paint(HEADING, &draw::result(&entry.players, entry.outcome))]);
    if entry.outcome.ending == Ending::PlayedOut
        && review.moves.iter().all(|reviewed| reviewed.better.is_none())
    {
        let loser = printable(&entry.players[entry.outcome.winner.other()]);
        lines.push(format!("Nobody let a win go: the start was already lost for {loser}."));
    }
    lines
}

fn age(ended_at: u64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
    match now.saturating_sub(ended_at) / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2_880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1_440),
    }
}
