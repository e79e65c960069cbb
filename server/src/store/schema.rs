//! The tables, and the path from each version of them to the next.

use nim_protocol::ServerId;
use rusqlite::{Connection, TransactionBehavior};

use super::{Result, StoreError};
use crate::key::Key;

/// Marks the file as ours: "Nim!" in ASCII.
pub(super) const APPLICATION_ID: u32 = 0x4e69_6d21;

/// Entry `n` takes a store from version `n` to `n + 1`. Only ever append.
const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE server (id TEXT NOT NULL) STRICT;
    INSERT INTO server VALUES (lower(hex(randomblob(16))));

    CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        secret_hash BLOB NOT NULL UNIQUE,
        asked_name TEXT NOT NULL,
        name TEXT NOT NULL,
        name_key TEXT NOT NULL UNIQUE,
        wins INTEGER NOT NULL DEFAULT 0,
        losses INTEGER NOT NULL DEFAULT 0,
        coins INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX standings ON players (wins DESC, coins DESC, losses) WHERE wins + losses > 0;

    CREATE TABLE live (
        id TEXT NOT NULL UNIQUE,
        header TEXT NOT NULL,
        first_millis INTEGER,
        second_millis INTEGER,
        moves BLOB NOT NULL DEFAULT x''
    ) STRICT;
    CREATE TABLE log (seq INTEGER PRIMARY KEY, moves BLOB NOT NULL) STRICT;

    CREATE TABLE games (
        seq INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        header TEXT NOT NULL,
        outcome TEXT NOT NULL,
        ended_at INTEGER NOT NULL,
        first_millis INTEGER,
        second_millis INTEGER,
        moves BLOB NOT NULL
    ) STRICT;
    CREATE TABLE played (
        player INTEGER NOT NULL,
        game INTEGER NOT NULL,
        token TEXT NOT NULL,
        PRIMARY KEY (player, game, token)
    ) STRICT, WITHOUT ROWID;
",
    "
    ALTER TABLE server ADD COLUMN key BLOB;

    ALTER TABLE live ADD COLUMN active_at INTEGER NOT NULL DEFAULT 0;
    UPDATE live SET active_at = unixepoch();

    CREATE TABLE shelved (
        id TEXT NOT NULL UNIQUE,
        header TEXT NOT NULL,
        first_millis INTEGER,
        second_millis INTEGER,
        moves BLOB NOT NULL,
        active_at INTEGER NOT NULL,
        first_player INTEGER AS (header ->> '$.seats[0].person.player') STORED,
        second_player INTEGER AS (header ->> '$.seats[1].person.player') STORED,
        code TEXT AS (header ->> '$.code') STORED
    ) STRICT;
    CREATE INDEX shelved_by_date ON shelved (active_at);
    CREATE INDEX shelved_by_first ON shelved (first_player) WHERE first_player IS NOT NULL;
    CREATE INDEX shelved_by_second ON shelved (second_player) WHERE second_player IS NOT NULL;
    CREATE INDEX shelved_by_code ON shelved (code) WHERE code IS NOT NULL;

    CREATE TABLE practice (
        player INTEGER NOT NULL,
        topic TEXT NOT NULL,
        done INTEGER NOT NULL,
        streak INTEGER NOT NULL,
        best INTEGER NOT NULL,
        step INTEGER NOT NULL,
        round TEXT,
        PRIMARY KEY (player, topic)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE devices (
        secret_hash BLOB PRIMARY KEY,
        player INTEGER NOT NULL,
        sealed_code BLOB
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX devices_by_player ON devices (player);
    INSERT INTO devices SELECT secret_hash, id, NULL FROM players;

    ALTER TABLE players ADD COLUMN class TEXT;
    ALTER TABLE players ADD COLUMN code_hash BLOB;
    CREATE UNIQUE INDEX players_by_code ON players (code_hash) WHERE code_hash IS NOT NULL;
    ALTER TABLE players ADD COLUMN rating INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN deviation INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN volatility INTEGER NOT NULL DEFAULT 0;
    DROP INDEX standings;
    CREATE INDEX standings ON players (class, rating DESC, coins DESC, wins DESC, losses) WHERE wins + losses > 0;

    CREATE TABLE classes (
        code TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        teacher INTEGER NOT NULL,
        paused INTEGER NOT NULL,
        hints INTEGER NOT NULL,
        chat INTEGER NOT NULL,
        open INTEGER NOT NULL,
        direction TEXT,
        poll TEXT
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE pupils (
        player INTEGER PRIMARY KEY,
        sign_in TEXT NOT NULL,
        chances INTEGER NOT NULL,
        kept INTEGER NOT NULL,
        poll INTEGER,
        answer_pile INTEGER,
        answer_count INTEGER
    ) STRICT;

    CREATE TABLE tournaments (
        code TEXT PRIMARY KEY,
        number INTEGER NOT NULL,
        organiser INTEGER NOT NULL,
        class TEXT,
        rules TEXT NOT NULL,
        seconds INTEGER NOT NULL,
        seconds_left INTEGER NOT NULL,
        phase TEXT NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE entrants (
        tournament TEXT NOT NULL,
        place INTEGER NOT NULL,
        player INTEGER NOT NULL,
        token TEXT NOT NULL,
        asked_name TEXT NOT NULL,
        name TEXT NOT NULL,
        bot INTEGER NOT NULL,
        on_break INTEGER NOT NULL,
        points INTEGER NOT NULL,
        games INTEGER NOT NULL,
        chances INTEGER NOT NULL,
        kept INTEGER NOT NULL,
        last_opponent INTEGER,
        PRIMARY KEY (tournament, place)
    ) STRICT, WITHOUT ROWID;
",
    "
    ALTER TABLE players ADD COLUMN rated_on INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN settled_until INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN settled INTEGER AS (settled_until > 0);
    UPDATE players SET rated_on = unixepoch() / 86400 WHERE rating > 0;
    -- As Rating::settled_until works it out.
    UPDATE players SET settled_until = rated_on + CAST(
        (110e6 * 110e6 - 1.0 * deviation * deviation) / (173.7178 * 173.7178 * volatility * volatility * 0.21436) AS INTEGER
    ) WHERE rating > 0 AND deviation <= 110e6 AND volatility > 0;
    CREATE INDEX players_by_settled_until ON players (settled_until) WHERE settled_until > 0;
    DROP INDEX standings;
    CREATE INDEX standings ON players (class, settled DESC, rating DESC, coins DESC, wins DESC, losses) WHERE wins + losses > 0;

    ALTER TABLE server ADD COLUMN dated_from INTEGER NOT NULL DEFAULT 0;
    UPDATE server SET dated_from = unixepoch() / 86400;
    ALTER TABLE server ADD COLUMN last_removed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN seen_on INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN name_is_fixed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN renewed_code BLOB;
    ALTER TABLE classes ADD COLUMN used_on INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tournaments ADD COLUMN used_on INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE stale_names (player INTEGER PRIMARY KEY, done_to INTEGER NOT NULL) STRICT;
    CREATE TABLE orders (id INTEGER PRIMARY KEY, request TEXT, reply TEXT) STRICT;
",
];

/// The version that this program writes.
pub(crate) const NEWEST: usize = MIGRATIONS.len();

/// The store's version, if this program can open it.
pub(crate) fn version(db: &Connection) -> Result<usize> {
    let pragma = |name: &str| db.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
    let (application, version) = (pragma("application_id")?, pragma("user_version")?);
    if version as usize > MIGRATIONS.len() {
        Err(StoreError::Newer(version))
    } else if application == APPLICATION_ID && version > 0 {
        Ok(version as usize)
    } else {
        Err(StoreError::damaged("it is not a Nim store"))
    }
}

/// Refuses a store that lacks any table or index of its `version`.
pub(super) fn check_whole(db: &Connection, version: usize) -> Result<()> {
    let names = |db: &Connection| -> rusqlite::Result<Vec<String>> {
        db.prepare("SELECT name FROM sqlite_schema")?.query_map([], |row| row.get(0))?.collect()
    };
    let model = Connection::open_in_memory()?;
    model.execute_batch(&MIGRATIONS[..version].concat())?;
    let present = names(db)?;
    match names(&model)?.into_iter().find(|name| !present.contains(name)) {
        Some(missing) => Err(StoreError::damaged(format!("its {missing} table is missing"))),
        None => Ok(()),
    }
}

/// Brings the store from version `from` to the newest, all or nothing.
pub(super) fn migrate(db: &mut Connection, from: usize) -> Result<()> {
    if from < MIGRATIONS.len() {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for migration in &MIGRATIONS[from..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()?;
    }
    Ok(())
}

/// The id under which clients keep their secrets for this store.
pub(super) fn server_id(db: &Connection) -> Result<ServerId> {
    let id: String = db.query_row("SELECT id FROM server", [], |row| row.get(0))?;
    id.parse().map_err(StoreError::damaged)
}

/// The server's key, which is made if there is none yet.
pub(super) fn server_key(db: &Connection) -> Result<Key> {
    let read =
        || db.query_row("SELECT key FROM server", [], |row| row.get::<_, Option<Vec<u8>>>(0));
    if read()?.is_none() {
        let key = Key::generate()
            .map_err(|error| StoreError::Unusable(format!("no key can be made ({error})")))?;
        // Of two programs that share the store, the first wins.
        db.execute("UPDATE server SET key = ?1 WHERE key IS NULL", [key])?;
    }
    Key::read(read()?.unwrap_or_default())
        .map_err(|_| StoreError::damaged("its key cannot be read"))
}

#[cfg(test)]
mod tests {
    use nim_protocol::Secret;

    use super::*;
    use crate::game::PlayerId;
    use crate::store::{devices, players, standings};

    #[test]
    fn a_settled_rating_of_format_2_stays_settled_as_if_its_player_had_just_played() {
        let mut db = Connection::open_in_memory().unwrap();
        db.execute_batch(&MIGRATIONS[..2].concat()).unwrap();
        db.execute_batch(
            "INSERT INTO players VALUES (1, x'01', '', 'New', 'new', 1, 0, 0, NULL, NULL, 1662e6, 290e6, 6e4),
                                        (2, x'02', '', 'Old', 'old', 8, 2, 0, NULL, NULL, 1600e6, 70e6, 6e4)",
        )
        .unwrap();
        migrate(&mut db, 2).unwrap();
        let (rows, _) = standings::page(&db, None, 0, 9).unwrap();
        assert_eq!(
            rows.iter().map(|row| row.rating.unwrap().to_string()).collect::<Vec<_>>(),
            ["1600", "1662?"]
        );
        let stored =
            db.query_row("SELECT settled_until FROM players WHERE id = 2", [], |row| row.get(0));
        assert_eq!(
            standings::ratings(&db).unwrap()[&PlayerId(2)].settled_until(),
            Some(stored.unwrap())
        );
    }

    #[test]
    fn a_player_of_format_1_keeps_their_record_and_can_add_a_device() {
        let (mut db, old, new) =
            (Connection::open_in_memory().unwrap(), Secret([1; 16]), Secret([2; 16]));
        db.execute_batch(MIGRATIONS[0]).unwrap();
        let sql = "INSERT INTO players VALUES (7, ?1, 'Ana', 'Ana', 'ana', 3, 2, 1)";
        db.execute(sql, [devices::hash(&old.0)]).unwrap();
        migrate(&mut db, 1).unwrap();

        let code = devices::code_of(&db, old).unwrap().unwrap();
        devices::sign_in(&db, code, new, None).unwrap();
        for secret in [old, new] {
            assert_eq!(players::recognise(&db, secret, None).unwrap().unwrap().id, PlayerId(7));
        }
        let (rank, row) = standings::of(&db, PlayerId(7)).unwrap().unwrap();
        assert_eq!((rank, row.name.as_str(), row.wins, row.losses, row.coins), (1, "Ana", 3, 2, 1));
    }
}
