//! What the client keeps between runs: servers' keys, secrets, sign-ins, seats, the last server, and a guest's reviews.

mod bookmarks;
mod files;
mod keys;
mod reviews;
mod sign_ins;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use nim_protocol::{Secret, ServerId};
use nim_server::Storage;
use serde::{Deserialize, Serialize};

pub(crate) use self::bookmarks::Bookmark;
pub(crate) use self::reviews::KeptReview;
use crate::failure::Failure;
use crate::{console, os};

/// Where a game was played, as it is written in the data folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ServerLocation {
    /// On the server inside the client.
    Private,
    /// On the server inside the client, open to guests on this port.
    Hosted { port: u16 },
    /// On any other.
    Remote { address: String, id: String, one_room: bool },
}

impl ServerLocation {
    /// The server's id, unless it is the one inside the client.
    pub(crate) fn server(&self) -> Option<ServerId> {
        let Self::Remote { id, .. } = self else { return None };
        id.parse().ok()
    }
}

/// One player on one server.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SignIn {
    pub(crate) server: ServerId,
    /// Where the server was at the time.
    pub(crate) address: String,
    secret: Secret,
    #[serde(skip)]
    folder: PathBuf,
}

/// What this process has learnt of servers, so that a reconnection never depends on the disk.
#[derive(Default)]
struct Met {
    keys: HashMap<ServerId, String>,
    plain: HashSet<ServerId>,
}

/// A secret, with the sign-in that it is from unless it is the client's own.
type Pass = (Secret, Option<SignIn>);

/// The data folder. Without one the client still plays, and keeps nothing.
#[derive(Clone, Default)]
pub(crate) struct DataFolder {
    folder: Option<PathBuf>,
    /// The secrets in use, so that a reconnection never depends on the disk.
    secrets: Arc<Mutex<HashMap<ServerId, Pass>>>,
    met: Arc<Mutex<Met>>,
}

impl DataFolder {
    /// `NIM_HOME`, or else the platform's data folder.
    pub(crate) fn find() -> Self {
        let named = std::env::var_os("NIM_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let platform = || {
            directories::ProjectDirs::from("", "", "nim").map(|dirs| dirs.data_local_dir().into())
        };
        named.or_else(platform).map(Self::at).unwrap_or_default()
    }

    /// The data folder at this path.
    pub(crate) fn at(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// Where the server inside the client keeps its games.
    pub(crate) fn private_storage(&self) -> Storage {
        let Some(folder) = &self.folder else { return Storage::None };
        let private = folder.join("private");
        match os::create_private_folder(&private) {
            Ok(()) => Storage::Shared(private),
            Err(error) => {
                let folder = folder.display();
                console::notice(&format!(
                    "Cannot use {folder} ({error}), so nothing will be kept; NIM_HOME can name another folder."
                ));
                Storage::None
            }
        }
    }

    /// Has the next connection look again at who is signed in.
    pub(crate) fn reread(&self) {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The sign-in that this process has used on `server`, whatever others have done since.
    fn sign_in_used(&self, server: ServerId) -> Option<SignIn> {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner).get(&server)?.1.clone()
    }

    /// The secret in force on `server`. If there is none, the one `offered` is kept first,
    /// so that a link which drops in mid-handshake never leaves a player behind.
    pub(crate) fn secret_for(
        &self,
        server: ServerId,
        offered: Secret,
        notices: &mut Vec<String>,
    ) -> Result<Pass, Failure> {
        let mut secrets = self.secrets.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pass) = secrets.get(&server) {
            return Ok(pass.clone());
        } else if let Some(sign_in) = self.sign_in_on(server) {
            return Ok(secrets.entry(server).or_insert((sign_in.secret, Some(sign_in))).clone());
        }
        let secret = match self.path("secrets").map(|folder| folder.join(server.to_string())) {
            None => offered,
            Some(path) => match files::read_or_create(&path, &offered.to_string()) {
                Ok(text) => text.trim().parse().map_err(|_| damaged_secret(&path))?,
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    return Err(damaged_secret(&path));
                }
                Err(error) => {
                    let path = path.display();
                    notices.push(format!(
                        "Cannot keep your secret in {path} ({error}), so you play as someone new."
                    ));
                    offered
                }
            },
        };
        secrets.insert(server, (secret, None));
        Ok((secret, None))
    }

    /// Deletes the secret, the seats and the reviews of the player whom this process has been on
    /// `server`, which is at `location`.
    pub(crate) fn forget_player(
        &self,
        server: ServerId,
        location: &ServerLocation,
    ) -> Result<(), Failure> {
        let used = self.secrets.lock().unwrap_or_else(PoisonError::into_inner).remove(&server);
        let (secret, path) = match (used, self.path("secrets")) {
            (Some((_, Some(sign_in))), _) => return sign_in.forget(),
            (Some((secret, None)), Some(folder)) => (secret, folder.join(server.to_string())),
            _ => return Ok(()),
        };
        // Another client may have become a new player there already.
        if fs::read_to_string(&path).is_ok_and(|kept| kept.trim() != secret.to_string()) {
            return Ok(());
        }
        let mut theirs = [self.own_seats_at(location), self.own_reviews_from(server)].concat();
        theirs.push(path);
        theirs.iter().try_for_each(|path| files::delete(path).map(drop))
    }

    /// Where the latest game was played.
    pub(crate) fn last_location(&self) -> Option<ServerLocation> {
        serde_json::from_slice(&fs::read(self.path("last-server.json")?).ok()?).ok()
    }

    /// Notes where a game is being played. `--server` can always stand in for the note.
    pub(crate) fn set_last_location(&self, location: &ServerLocation) {
        if self.last_location().as_ref() != Some(location)
            && let (Some(path), Ok(json)) =
                (self.path("last-server.json"), serde_json::to_string(location))
        {
            let _ = files::replace(&path, &json);
        }
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join("client").join(name))
    }
}

fn damaged_secret(path: &std::path::Path) -> Failure {
    Failure::Unfinished(format!(
        "The secret in {} is damaged; restore it, or delete it to start as a new player.",
        path.display()
    ))
}
