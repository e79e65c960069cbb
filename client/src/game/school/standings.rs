//! A tournament's standings, as text.

use nim_protocol::{Phase, Placing, Status, Tournament, TournamentInfo};

use crate::console::columns::table;
use crate::draw::{self, HEADING, paint};

/// The tournament's title and how far it has got, and then its rows, as printable lines.
pub(crate) fn lines(Tournament { info, standings, you, .. }: &Tournament) -> Vec<String> {
    let mut lines =
        vec![paint(HEADING, &format!("Tournament {}: {}", info.code, info.title)), progress(info)];
    let below = you.iter().filter(|you| standings.iter().all(|row| row.name != you.name));
    let rows = standings.iter().chain(below).map(|row| cells(row, info.phase));
    match standings.is_empty() {
        true => lines.push("Nobody has entered.".into()),
        false => lines.extend(table(["Rank", "Name", "Points", "Games", "Chances kept", ""], rows)),
    }
    if standings.len() < info.players as usize {
        lines.push(format!("nim-client tournament show {} lists all {}.", info.code, info.players));
    }
    lines
}

/// "Rank 2 of 9, with 3 points from 4 games."
pub(crate) fn rank(Placing { rank, points, games, .. }: &Placing, players: u32) -> String {
    let count =
        |count: u32, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    format!(
        "Rank {rank} of {players}, with {} from {}.",
        count(*points, "point"),
        count(*games, "game")
    )
}

/// How far a tournament has got, as a sentence.
pub(crate) fn progress(info: &TournamentInfo) -> String {
    let left = draw::clock(info.seconds_left.saturating_mul(1000));
    match info.phase {
        Phase::Waiting => "It has not started.".into(),
        Phase::Running if info.paused => format!("It is paused with its class, with {left} left."),
        Phase::Running if info.seconds_left == 0 => "Its last games are being finished.".into(),
        Phase::Running => format!("Time left: {left}."),
        Phase::Finished => "Final standings:".into(),
    }
}

fn cells(row: &Placing, phase: Phase) -> [String; 6] {
    let status = match row.status {
        _ if phase == Phase::Finished => None,
        Status::Playing => Some("playing"),
        Status::OnBreak => Some("on a break"),
        Status::Away => Some("away"),
        _ => None,
    };
    // In a column of its own, where no name can pass for it.
    let notes: Vec<&str> = row.bot.then_some("bot").into_iter().chain(status).collect();
    let [rank, points, games] = [row.rank, row.points, row.games].map(|count| count.to_string());
    [
        rank,
        row.name.clone(),
        points,
        games,
        format!("{} of {}", row.kept, row.chances),
        notes.join(", "),
    ]
}
