//! Reviews of games in other people's rooms, whose servers go when their hosts do.

use std::fs;
use std::path::Path;

use nim_protocol::{GameId, Review, ServerId};
use serde::{Deserialize, Serialize};

use super::{DataFolder, files};

const MOST_KEPT: usize = 20;

#[derive(Serialize, Deserialize)]
struct Kept {
    server: ServerId,
    review: Review,
}

impl DataFolder {
    /// Keeps a whole review from `server`, if it can, and drops the oldest beyond the limit.
    pub(crate) fn keep_review(&self, server: ServerId, review: Review) -> Option<()> {
        let folder = self.path("reviews")?;
        for (_, old) in files::newest_first(&folder).iter().skip(MOST_KEPT - 1) {
            let _ = fs::remove_file(old);
        }
        let path = folder.join(format!("{}.json", review.entry.id));
        files::replace(&path, &serde_json::to_string(&Kept { server, review }).ok()?).ok().map(drop)
    }

    /// The review that is kept of `game`.
    pub(crate) fn kept_review(&self, game: GameId) -> Option<Review> {
        read(&self.path("reviews")?.join(format!("{game}.json"))).map(|kept| kept.review)
    }

    /// Each review that is kept, with its server, newest first.
    pub(crate) fn kept_reviews(&self) -> impl Iterator<Item = (ServerId, Review)> {
        let files =
            self.path("reviews").map(|folder| files::newest_first(&folder)).unwrap_or_default();
        files.into_iter().filter_map(|(_, path)| read(&path)).map(|kept| (kept.server, kept.review))
    }
}

fn read(path: &Path) -> Option<Kept> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
