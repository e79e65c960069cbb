//! Opens a store, or refuses it without changing it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nim_protocol::ServerId;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::files::{self, Files};
use super::locks::{self, GameLocks};
use super::writer::{Ownership, Writer};
use super::{Result, StoreError, erasing, live, schema, shelf};
use crate::game::Game;
use crate::key::Key;
use crate::os;
use crate::settings::Storage;

const FILE_NAME: &str = "nim.sqlite";
/// The file that whoever serves the folder keeps locked.
pub(crate) const LOCK_NAME: &str = "lock";
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// How long to wait for another process that shares the store.
pub(super) const SHARING_PATIENCE: Duration = Duration::from_secs(5);
/// How long to wait for a server that is still exiting.
const EXIT_PATIENCE: Duration = Duration::from_millis(500);
/// Every page is checked only in a store small enough for that to be quick:
/// quick for a server's start, and far quicker for a client's.
const LARGEST_CHECKED_OWN: u64 = 64 << 20;
const LARGEST_CHECKED_SHARED: u64 = 4 << 20;

/// A store that is fit for use.
pub(crate) struct Opened {
    pub(crate) writer: Writer,
    pub(crate) id: ServerId,
    pub(crate) key: Key,
    /// The games to take up at once. A shared store's wait for `resume`.
    pub(crate) unfinished: Vec<Game>,
}

/// The database file, if `storage` has one.
pub(crate) fn file_of(storage: &Storage) -> Option<PathBuf> {
    match storage {
        Storage::Own(folder) | Storage::Shared(folder) => Some(folder.join(FILE_NAME)),
        Storage::None => None,
    }
}

/// The write-ahead log beside a database file.
pub(super) fn wal_of(file: &Path) -> PathBuf {
    file.with_file_name(format!("{FILE_NAME}-wal"))
}

/// Opens or creates the store that `storage` names.
pub(crate) fn open(storage: &Storage) -> Result<Opened> {
    let (folder, shared) = match storage {
        Storage::Own(folder) => (folder, false),
        Storage::Shared(folder) => (folder, true),
        Storage::None => {
            let mut db = Connection::open_in_memory()?;
            let (id, key) = make_ready(&mut db, 0)?;
            return Ok(Opened {
                writer: Writer::new(db, Ownership::InMemory, None),
                id,
                key,
                unfinished: Vec::new(),
            });
        }
    };
    if folder.is_file() {
        return Err(StoreError::Unusable("its folder is a file; name the folder itself".into()));
    }
    os::create_private_folder(folder)?;
    let lock = match shared {
        true => lock_folder(folder, SHARING_PATIENCE)?.ok_or(StoreError::Locked)?,
        false => lock_folder(folder, EXIT_PATIENCE)?.ok_or(StoreError::Held)?,
    };
    let file = folder.join(FILE_NAME);
    files::take_up_rescued(&file)?;
    let size = check_file(&file)?;
    let had_wal = wal_of(&file).exists();

    let mut db = writable(&file)?;
    // Closing would otherwise copy the log into a file that we are about to refuse.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_wal)?;
    let version = schema::version(&db)?;
    schema::check_whole(&db, version)?;
    if size <= if shared { LARGEST_CHECKED_SHARED } else { LARGEST_CHECKED_OWN } {
        let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(StoreError::damaged("its pages do not add up"));
        }
    }
    let mut unfinished = if shared { live::Found::default() } else { live::newest(&db)? };

    if version == 1 {
        // It is about to hold a key. SQLite gives a new log the mode of its database.
        os::make_private(&file);
        os::make_private(&wal_of(&file));
    }
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;")?;
    let is_upgrade = version < 3;
    // Older formats left deleted rows, and stale copies of others, in the file's unused bytes.
    if is_upgrade && let Err(error) = db.execute_batch("VACUUM") {
        tracing::warn!(%error, "what earlier versions deleted stays in the store's file; VACUUM it while the server is stopped");
    }
    let (id, key) = make_ready(&mut db, version)?;
    // Only now, since a key that clients have seen must outlast a power cut.
    db.execute_batch("PRAGMA synchronous = NORMAL")?;
    // A server that was killed may have left what it deleted in the log.
    erasing::add_unswept(&db, (is_upgrade || !shared).into())?;
    let ownership = if shared {
        Ownership::Shared(GameLocks::new(folder.join("running"))?)
    } else {
        // Rebuilding the file may have given the rows other numbers.
        if shelf::put_leftovers(&db)? || is_upgrade {
            unfinished = live::newest(&db)?;
        }
        Ownership::Exclusive { _lock: lock }
    };
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    let mut writer = Writer::new(db, ownership, Some(Files::note(file)?));
    writer.set_hurried(false);
    writer.fit_logs_to_disk()?;
    unfinished.log_damage();
    writer.damaged = unfinished.damaged.iter().map(|(row, _)| *row).collect();
    Ok(Opened { writer, id, key, unfinished: unfinished.games })
}

/// What every writing connection needs, in memory or on a disk, for a store of format `version`.
fn make_ready(db: &mut Connection, version: usize) -> Result<(ServerId, Key)> {
    schema::migrate(db, version)?;
    erasing::count_deletions(db)?;
    Ok((schema::server_id(db)?, schema::server_key(db)?))
}

/// A connection to a file that exists, unless this user may only read it.
pub(crate) fn writable(file: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(file, flags)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(StoreError::Forbidden("the file is read-only to this user".into()));
    }
    db.busy_timeout(SHARING_PATIENCE)?;
    // On macOS a plain sync leaves the bytes in the drive's cache, free to land in any order.
    db.execute_batch("PRAGMA fullfsync = ON")?;
    Ok(db)
}

/// A connection beside the writer, for checkpoints that no move should wait for.
pub(super) fn second(file: &Path) -> Result<Connection> {
    let db = writable(file)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    schema::server_id(&db)?;
    Ok(db)
}

/// A connection that only reads, for queries beside the writer.
pub(crate) fn reader(file: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(file, flags)?;
    db.busy_timeout(SHARING_PATIENCE)?;
    // The first read opens the log, which must not be left until files may have run out.
    schema::server_id(&db)?;
    Ok(db)
}

fn lock_folder(folder: &Path, patience: Duration) -> Result<Option<File>> {
    let deadline = Instant::now() + patience;
    loop {
        match locks::try_lock(&folder.join(LOCK_NAME))? {
            None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(5)),
            lock => return Ok(lock),
        }
    }
}

/// The size of the file, made if need be, unless SQLite would tidy away the evidence of its damage.
fn check_file(file: &Path) -> Result<u64> {
    if !file.try_exists()? {
        if fs::metadata(wal_of(file)).is_ok_and(|log| log.len() > 0) {
            return Err(StoreError::damaged("only its log is left"));
        }
        create(file)?;
    }
    match &header_of(file)?[..] {
        [] => Err(StoreError::damaged("it is empty")),
        header if header.starts_with(SQLITE_MAGIC) => Ok(fs::metadata(file)?.len()),
        _ => Err(StoreError::damaged("it is not a database")),
    }
}

/// Whether `file` is a copy of a store, and one that no server has used since.
pub(crate) fn is_unused_copy(file: &Path) -> bool {
    header_of(file).is_ok_and(|header| {
        // At 18 is a 2 once the file has had a log, and at 68 the application's id.
        header.get(68..72) == Some(&schema::APPLICATION_ID.to_be_bytes()) && header[18] == 1
    })
}

fn header_of(file: &Path) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    File::open(file)?.take(100).read_to_end(&mut header).map(|_| header)
}

/// Makes a store in one step, so that an empty file can only be damage.
fn create(file: &Path) -> Result<()> {
    let draft = file.with_extension("new");
    let handle = File::create(&draft)?;
    os::make_private(&draft);
    let mut db =
        Connection::open_with_flags(&draft, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
    db.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;")?;
    schema::migrate(&mut db, 0)?;
    schema::server_key(&db)?;
    drop(db);
    handle.sync_all()?;
    Ok(fs::rename(draft, file)?)
}
