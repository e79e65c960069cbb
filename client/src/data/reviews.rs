//! Reviews of games in other people's rooms, whose servers go when their hosts do.

use std::fs;
use std::path::{Path, PathBuf};

use nim_protocol::{GameId, Review, ServerId, Summary, Takes};
use serde::{Deserialize, Serialize};

use super::{DataFolder, files};

const MOST_KEPT: usize = 20;

/// A whole review, and where it came from.
#[derive(Serialize, Deserialize)]
pub(crate) struct KeptReview {
    pub(crate) server: ServerId,
    pub(crate) review: Review,
    /// What may be taken before each move and after the last, if the piles have rules of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) takes: Vec<Takes>,
    /// A server of version 1 has none.
    pub(crate) summary: Option<Summary>,
}

impl DataFolder {
    /// Keeps a review, if it can, and drops the oldest beyond the limit.
    pub(crate) fn keep_review(&self, kept: &KeptReview) -> Option<()> {
        let folder = match self.sign_in_used(kept.server) {
            Some(sign_in) => sign_in.folder.exists().then(|| sign_in.folder.join("reviews")),
            None => self.path("reviews"),
        }?;
        for (_, old) in files::newest_first(&folder).iter().skip(MOST_KEPT - 1) {
            let _ = fs::remove_file(old);
        }
        let path = folder.join(format!("{}.json", kept.review.entry.id));
        files::replace(&path, &serde_json::to_string(kept).ok()?).ok().map(drop)
    }

    /// The review that is kept of `game`.
    pub(crate) fn kept_review(&self, game: GameId) -> Option<KeptReview> {
        read(&self.reviews_shown()?.join(format!("{game}.json")))
    }

    /// Each review that is kept, newest first.
    pub(crate) fn kept_reviews(&self) -> impl Iterator<Item = KeptReview> {
        let files =
            self.reviews_shown().map(|folder| files::newest_first(&folder)).unwrap_or_default();
        files.into_iter().filter_map(|(_, path)| read(&path))
    }

    /// The files of the reviews that the client's own player has from `server`.
    pub(super) fn own_reviews_from(&self, server: ServerId) -> Vec<PathBuf> {
        let files = self.path("reviews").map(|folder| files::newest_first(&folder));
        let paths = files.into_iter().flatten().map(|(_, path)| path);
        paths.filter(|path| read(path).is_some_and(|kept| kept.server == server)).collect()
    }

    /// The reviews of whoever this client is on the server that it last played on.
    fn reviews_shown(&self) -> Option<PathBuf> {
        let sign_in = self.last_location().and_then(|last| self.sign_in_on(last.server()?));
        sign_in.map(|sign_in| sign_in.folder.join("reviews")).or_else(|| self.path("reviews"))
    }
}

fn read(path: &Path) -> Option<KeptReview> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
