//! The players whom this client has signed in as: for each server, a stack over its own secret.
//!
//! Each has a folder with all that is kept for that player, so that signing out leaves nothing.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use nim_protocol::{Secret, ServerId};

use super::{DataFolder, SignIn, files};
use crate::failure::Failure;

const FILE: &str = "sign-in.json";

impl DataFolder {
    /// Makes `secret` the one that later commands use on `server`.
    pub(crate) fn sign_in(
        &self,
        server: ServerId,
        address: String,
        secret: Secret,
    ) -> Result<(), Failure> {
        let keep = || {
            let root = self.path("sign-ins").ok_or(ErrorKind::NotFound)?;
            let place = self.places().first().map_or(0, |(place, _)| place.saturating_add(1));
            // The second part keeps a client that outlives a sign-in out of the next one's folder.
            let folder = root.join(format!("{place}-{:08x}", rand::random::<u32>()));
            let sign_in = SignIn { server, address, secret, folder };
            files::replace(&sign_in.folder.join(FILE), &serde_json::to_string(&sign_in)?)?
                .sync_all()
        };
        keep().map_err(|error: io::Error| {
            Failure::Unfinished(format!(
                "Cannot keep the sign-in ({error}); name another folder with NIM_HOME, and use nim-client sign-in CODE."
            ))
        })
    }

    /// The sign-in that is in force on each server, the latest first.
    pub(crate) fn sign_ins(&self) -> Vec<SignIn> {
        let mut tops: Vec<SignIn> = Vec::new();
        for sign_in in self.places().iter().filter_map(|(_, folder)| SignIn::read(folder)) {
            if tops.iter().all(|top| top.server != sign_in.server) {
                tops.push(sign_in);
            }
        }
        tops
    }

    /// The sign-in that is in force on `server`.
    pub(crate) fn sign_in_on(&self, server: ServerId) -> Option<SignIn> {
        self.sign_ins().into_iter().find(|sign_in| sign_in.server == server)
    }

    /// Each sign-in's place and folder, the latest first.
    fn places(&self) -> Vec<(u64, PathBuf)> {
        let folders = self.path("sign-ins").map(|root| files::newest_first(&root));
        let place = |folder: PathBuf| {
            Some((folder.file_name()?.to_str()?.split('-').next()?.parse().ok()?, folder))
        };
        let mut places: Vec<_> =
            folders.into_iter().flatten().filter_map(|(_, folder)| place(folder)).collect();
        places.sort_unstable_by(|a, b| b.cmp(a));
        places
    }
}

impl SignIn {
    fn read(folder: &Path) -> Option<Self> {
        let read = serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()?;
        Some(Self { folder: folder.into(), ..read })
    }

    /// Deletes all that is kept for this player.
    pub(crate) fn forget(&self) -> Result<(), Failure> {
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Failure::Unfinished(format!(
                "Cannot delete {} ({error}); delete it to finish signing out.",
                self.folder.display()
            ))),
            _ => Ok(()),
        }
    }
}
