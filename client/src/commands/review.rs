//! `review`: one game move by move, printed as its pages come.

use clap::Args;
use nim_protocol::{Ending, GameId, Passage, Review as Page, Side, Summary, Takes, printable};
use serde_json::json;

use super::flags::WithFlags;
use super::history;
use super::report::escape_unprintable;
use super::servers::{self, Rooms};
use super::user::User;
use crate::console;
use crate::data::{KeptReview, ServerLocation};
use crate::draw::{self, HEADING, WARNING, paint};
use crate::failure::Failure;
use crate::game::{self, Board};
use crate::net::Address;

/// A mistake is noted under its move, but not so far in that no room is left.
const DEEPEST_INDENT: usize = 24;

/// Its arguments.
#[derive(Args)]
#[command(flags = "numbers json")]
pub(crate) struct Review {
    /// The game's id in history [default: your latest game]
    id: Option<GameId>,
    #[arg(from_global)]
    numbers: bool,
    #[arg(from_global)]
    json: bool,
}

impl Review {
    /// Goes through the game, from a kept copy if there is one.
    pub(super) async fn run(self, user: &User) -> Result<(), Failure> {
        let (mut progress, kept) = (None, kept(self.id, user));
        // A copy is kept of a game whose server has gone.
        let server = user.server.as_ref().filter(|_| kept.is_none());
        let mut print = |page: Page, takes: Vec<Takes>, summary: Option<&Summary>| {
            let progress =
                progress.get_or_insert_with(|| Progress::at_start(&page, &takes, server));
            console::print(&if self.json {
                progress.json(&page)
            } else {
                progress.text(&page, summary, self.numbers)
            })
        };
        if let Some(kept) = kept {
            console::notice("From the copy that was kept when that game ended.");
            return print(kept.review, kept.takes, kept.summary.as_ref());
        }
        let mut connection = servers::open_usual(user.as_known(), Rooms::Count, user).await?;
        game::each_page_of_review(&mut connection, self.id, print).await.map(drop)
    }
}

/// The kept review of `game`, or of the latest game if that was in someone's room.
fn kept(game: Option<GameId>, User { data, server, .. }: &User) -> Option<KeptReview> {
    match (game, data.last_location()) {
        (Some(game), _) => data.kept_review(game),
        (None, Some(ServerLocation::Remote { address, id, one_room: true }))
            if server.as_ref().is_none_or(|server| server.to_string() == address) =>
        {
            data.kept_reviews().find(|kept| kept.server.to_string() == id)
        }
        (None, _) => None,
    }
}

/// How far the pages so far have got.
struct Progress {
    /// Its takes stay those of the start.
    board: Board,
    /// What plays on from a turn, once that is added.
    retry: String,
    turn: u32,
    flawless: bool,
}

impl Progress {
    fn at_start(page: &Page, takes: &[Takes], server: Option<&Address>) -> Self {
        let board = Board::new(page.rules.game, &page.start, takes.first());
        let server = server.map(|server| format!(" --server {server}"));
        let retry =
            format!("nim-client play{} --from {}:", server.unwrap_or_default(), page.entry.id);
        Self { board, retry, turn: 0, flawless: true }
    }

    /// The command stands alone, to be copied whole.
    fn how_to_retry(&self, turn: u32, indent: usize) -> [String; 2] {
        ["Try it again:".into(), format!("  {}{turn}", self.retry)]
            .map(|line: String| format!("{:indent$}{line}", ""))
    }

    /// This page's stretch of the one JSON document.
    fn json(&mut self, page: &Page) -> String {
        let mut document = history::entry_json(&page.entry);
        (document["start"], document["moves"]) = (json!(page.start), json!([]));
        if !self.board.takes.now.is_empty() {
            document["takes"] = json!(self.board.takes.listed());
        }
        let document = document.to_string();
        // The keys are sorted, so `moves` comes before any text of a player's.
        let (head, tail) = document.split_once("[]").unwrap_or_default();
        let mut text = if self.turn == 0 { format!("{head}[") } else { String::new() };
        for reviewed in &page.moves {
            self.turn += 1;
            let entry = json!({
                "player": page.entry.players[Side::on_turn(self.turn)],
                "move": reviewed.play.to_string(),
                "mistake": reviewed.better.is_some(),
                "better": reviewed.better.as_ref().map(|(better, _)| better.to_string()),
                "why": reviewed.better.as_ref().map(|(_, why)| why),
            });
            text += &format!("{}{entry}", if self.turn > 1 { "," } else { "" });
        }
        match page.next {
            Some(_) => escape_unprintable(&text),
            None => escape_unprintable(&format!("{text}]{tail}")) + "\n",
        }
    }

    /// This page's lines. With `numbers`, pictures are described.
    fn text(&mut self, page: &Page, summary: Option<&Summary>, numbers: bool) -> String {
        let (entry, width) = (&page.entry, draw::sizes(&page.start, " ").len());
        let mut lines = Vec::new();
        if self.turn == 0 {
            let (players, age) = (entry.players.0.join(" v "), history::age(entry.ended_at));
            let heading = format!("{}: {players}, {age} (game {})", entry.game, entry.id);
            lines.push(paint(HEADING, &heading));
            let each = self.board.each_rule().map(|rules| format!(" Take from {rules}."));
            lines
                .extend(draw::paragraph(&(page.rules.summary.clone() + &each.unwrap_or_default())));
            lines.push(String::new());
        }
        for reviewed in &page.moves {
            self.turn += 1;
            let (turn, before) = (self.turn, draw::sizes(&self.board.piles, " "));
            let (player, removal) =
                (&entry.players[Side::on_turn(turn)], self.board.apply(reviewed.play));
            lines.push(printable(&format!("{turn:>3}.  {before:<width$}  {player} {removal}")));
            if let Some((_, why)) = &reviewed.better {
                self.flawless = false;
                let indent = DEEPEST_INDENT.min(width + 8);
                let mistake = paint(WARNING, "Mistake: that gave the win away.");
                lines.push(format!("{:indent$}{mistake}", ""));
                lines.extend(draw::indented(&format!("Better: {why}."), indent));
                lines.extend(self.how_to_retry(turn, indent));
                let pictured =
                    summary.and_then(|summary| summary.mistakes.iter().find(|(at, _)| *at == turn));
                if let Some((_, advice)) = pictured {
                    let passages = [
                        Passage::Text(advice.caption.clone()),
                        advice.picture.to_passage(!numbers),
                    ];
                    lines.extend(
                        [vec![String::new()], draw::explanation(&passages), vec![String::new()]]
                            .concat(),
                    );
                }
            }
        }
        if page.next.is_none() {
            let result = draw::result(&entry.players, entry.outcome);
            lines.extend([String::new(), paint(HEADING, &result)]);
            if let Some(summary) = summary {
                lines.extend(draw::paragraph(&summary.why));
                let unplayed = summary.mistakes.iter().find(|(turn, _)| *turn > self.turn);
                lines
                    .extend(unplayed.into_iter().flat_map(|(turn, _)| self.how_to_retry(*turn, 0)));
            } else if entry.outcome.ending == Ending::PlayedOut && self.flawless {
                let loser = printable(&entry.players[entry.outcome.winner.other()]);
                lines.push(format!("Nobody let a win go: the start was already lost for {loser}."));
            }
        }
        lines.join("\n") + "\n"
    }
}
