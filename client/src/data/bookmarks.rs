//! One file for each seat that `resume` can go back to, and beside it one that is locked while a
//! client sits there. They are two because on Windows nobody else can read a locked file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use nim_protocol::SeatToken;

use super::{DataFolder, ServerLocation, files};

/// A seat, and where it is. Losing one loses no game: `resume --server` finds it too.
pub(crate) struct Bookmark {
    pub(crate) token: SeatToken,
    pub(crate) location: ServerLocation,
    path: PathBuf,
    lock: Option<File>,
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
        // Whoever is giving up the seat keeps the old file, and its lock.
        let _ = fs::remove_file(lock_of(&path));
        let mut bookmark = Bookmark { token, location: location.clone(), path, lock: None };
        bookmark.occupy();
        Some(bookmark)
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
        let free = readable().find_map(|mut bookmark| bookmark.occupy().then_some(bookmark));
        free.or_else(|| readable().next())
    }
}

impl Bookmark {
    fn open(path: PathBuf) -> Option<Self> {
        let token = path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()?;
        let location = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        Some(Self { token, location, path, lock: None })
    }

    /// Marks the seat as occupied, unless it is already.
    fn occupy(&mut self) -> bool {
        self.lock = File::create(lock_of(&self.path)).ok().filter(|file| file.try_lock().is_ok());
        self.lock.is_some()
    }

    /// Forgets a seat that has no game to go back to, and says whether it could.
    pub(crate) fn remove(self) -> bool {
        let _ = fs::remove_file(lock_of(&self.path));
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

fn lock_of(bookmark: &Path) -> PathBuf {
    bookmark.with_extension("lock")
}
