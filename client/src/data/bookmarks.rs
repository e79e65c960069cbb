//! One file for each seat that `resume` can go back to, and a lock on each seat that is sat in.
//!
//! The locks are files in a folder apart: on Windows, nobody else can read a locked file, or delete
//! the folder of an open one.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use nim_protocol::SeatToken;

use super::{DataFolder, ServerLocation, files};
use crate::os;

/// A seat, and where it is. Losing one loses no game: `resume --server` finds it too.
pub(crate) struct Bookmark {
    pub(crate) token: SeatToken,
    pub(crate) location: ServerLocation,
    path: PathBuf,
    presence: Option<Presence>,
}

/// A lock that is shared, since a client that takes a seat over is in it before the other has left.
struct Presence {
    path: PathBuf,
    file: File,
}

impl Drop for Presence {
    fn drop(&mut self) {
        let _ = self.file.unlock();
        if self.file.try_lock().is_ok() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl DataFolder {
    /// Notes a seat, and marks it as occupied for as long as the bookmark lives.
    pub(crate) fn bookmark(&self, token: SeatToken, location: &ServerLocation) -> Option<Bookmark> {
        let folder = match location.server().and_then(|server| self.sign_in_used(server)) {
            Some(sign_in) => sign_in.folder.exists().then(|| sign_in.folder.join("seats")),
            None => self.path("seats"),
        };
        let path = folder?.join(format!("{token}.json"));
        files::replace(&path, &serde_json::to_string(location).ok()?).ok()?;
        let presence = self.sit(token).map(|(presence, _)| presence);
        Some(Bookmark { token, location: location.clone(), path, presence })
    }

    /// The newest seat with nobody in it, or failing that the newest of all.
    pub(crate) fn latest_bookmark(&self) -> Option<Bookmark> {
        let (own, sign_ins) = (self.path("seats")?, self.sign_ins());
        let folders = sign_ins.iter().map(|sign_in| sign_in.folder.join("seats"));
        let mut seats: Vec<_> =
            folders.chain([own.clone()]).flat_map(|folder| files::newest_first(&folder)).collect();
        seats.sort_unstable_by(|a, b| b.cmp(a));
        // The client's own seats on a server wait until whoever signed in there has signed out.
        let is_covered = |seat: &Bookmark| {
            seat.path.starts_with(&own)
                && sign_ins.iter().any(|sign_in| Some(sign_in.server) == seat.location.server())
        };
        let readable = || {
            let all = seats.iter().filter_map(|(_, path)| Bookmark::open(path.clone()));
            all.filter(|seat| !is_covered(seat))
        };
        let free = readable().find_map(|seat| {
            let (presence, _) = self.sit(seat.token).filter(|&(_, was_free)| was_free)?;
            Some(Bookmark { presence: Some(presence), ..seat })
        });
        free.or_else(|| readable().next())
    }

    /// The newest seat with nobody in it.
    pub(crate) fn free_bookmark(&self) -> Option<Bookmark> {
        self.latest_bookmark().filter(|seat| seat.presence.is_some())
    }

    /// The files of the seats that the client's own player has on the server at `location`.
    pub(super) fn own_seats_at(&self, location: &ServerLocation) -> Vec<PathBuf> {
        let files = self.path("seats").map(|folder| files::newest_first(&folder));
        let seats = files.into_iter().flatten().filter_map(|(_, path)| Bookmark::open(path));
        let there = seats.filter(|seat| seat.location.server() == location.server());
        there.map(|seat| seat.path).collect()
    }

    /// Marks a seat as occupied, and says whether it was free.
    fn sit(&self, token: SeatToken) -> Option<(Presence, bool)> {
        let folder = self.path("sitting")?;
        os::create_private_folder(&folder).ok()?;
        let path = folder.join(token.to_string());
        let file = File::options().read(true).append(true).create(true).open(&path).ok()?;
        let was_free = file.try_lock().is_ok();
        let _ = file.unlock();
        file.try_lock_shared().ok()?;
        Some((Presence { path, file }, was_free))
    }
}

impl Bookmark {
    fn open(path: PathBuf) -> Option<Self> {
        let token = path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()?;
        let location = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        Some(Self { token, location, path, presence: None })
    }

    /// Forgets a seat that has no game to go back to, and says whether it could.
    pub(crate) fn remove(self) -> bool {
        fs::remove_file(&self.path).is_ok()
    }

    /// Sends a seat that is out of reach to the back, so that it does not hide the others.
    pub(crate) fn postpone(&self) {
        let oldest = self.path.parent().and_then(|folder| files::newest_first(folder).pop());
        if let Some(before) = oldest.and_then(|(time, _)| time.checked_sub(Duration::from_secs(2)))
        {
            let file = File::options().write(true).open(&self.path);
            let _ = file.and_then(|file| file.set_modified(before));
        }
    }
}
