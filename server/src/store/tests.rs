use nim_protocol::{GameId, Move, Pair, Refusal, SeatToken, Secret, Setup, Side};
use nim_rules::{Position, Ruleset};

use super::*;
use crate::game::{
    Ending, Header, LoggedMove, Occupant, Outcome, PlayerId, Record, SeatKey, Venue, reward,
};
use crate::hub::Wanted;

pub(crate) const ONE: Move = Move { pile: 0, count: 1 };

impl Writer {
    pub(crate) fn commit(&mut self, writes: &[Write]) -> Result<()> {
        self.commit_with(writes, |_| Ok(()))
    }
}

pub(crate) fn header(number: u8, players: [i64; 2]) -> Header {
    let setup = Setup {
        piles: Some(vec![10_000]),
        take: "1,300".parse().ok(),
        clock: "60+1".parse().ok(),
        ..Setup::default()
    };
    let seat = |side: u8| Occupant::Person {
        key: SeatKey {
            player: PlayerId(players[usize::from(side)]),
            token: SeatToken([number, side, 0, 0, 0, 0, 0, 0]),
        },
        name: "'); DROP TABLE games; --".into(),
    };
    Header {
        id: GameId([number; 8]),
        rules: Ruleset::for_game(&setup).unwrap(),
        venue: Venue::Room { guest: Some(Side::Second) },
        code: "KXQMB".parse().ok(),
        round: 2,
        score: Pair([0, 1]),
        seats: Pair([seat(0), seat(1)]),
        start: Position::new(vec![10_000]).unwrap(),
        hinted: false,
        hinted_turns: vec![3],
    }
}

fn logged(number: u8, turn: u32, play: Move) -> Write {
    Write::Move(LoggedMove { game: GameId([number; 8]), turn, play, clocks: Some(Pair([turn, 7])) })
}

pub(crate) fn finish(header: Header) -> Write {
    let outcome = Outcome { winner: Side::First, ending: Ending::Resigned, coin: false };
    let credits = reward::credits(&header, outcome);
    Write::Finish(
        Box::new(Record { header, moves: vec![ONE], clocks: None, outcome: Some(outcome) }),
        credits,
    )
}

pub(crate) fn shelve(header: Header) -> Write {
    Write::Shelve(Box::new(Record {
        header,
        moves: vec![ONE],
        clocks: Some(Pair([5, 6])),
        outcome: None,
    }))
}

pub(crate) fn count(db: &Connection, table: &str) -> u32 {
    db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}

#[test]
fn moves_come_back_whether_folded_logged_or_written_twice() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Own(folder.path().into());
    let big = Move { pile: 0, count: 300 };
    let mut writer = open(&storage).unwrap().writer;
    writer.commit(&[Write::Save(Box::new(header(1, [1, 2]))), logged(1, 1, big)]).unwrap();
    for turn in 2..=9_000 {
        writer.commit(&[logged(1, turn, ONE)]).unwrap();
        writer.tidy(turn == 5_000).unwrap();
    }
    writer.commit(&[logged(1, 9_000, ONE)]).unwrap();
    let log_rows: u32 =
        writer.db.query_row("SELECT count(*) FROM log", [], |row| row.get(0)).unwrap();
    assert_eq!(log_rows, 9_001 - 8_192);
    drop(writer);

    let [game] = &open(&storage).unwrap().unfinished[..] else { panic!("one game") };
    assert_eq!(
        (&game.header, &game.piles()[..], game.turn()),
        (&header(1, [1, 2]), &[701][..], 9_001)
    );
    assert_eq!(game.clocks(Duration::ZERO), Some(Pair([9_000, 7])));
}

#[test]
fn a_damaged_game_stops_no_start_and_no_fold_and_goes_when_its_time_is_up() {
    let damage = |sql: &str| (logged(1, 1, ONE), format!("UPDATE live SET {sql} WHERE rowid = 2"));
    for (write, sql) in [
        (logged(1, 2, ONE), String::new()),
        (logged(1, 1, Move { pile: 3, count: 1 }), String::new()),
        damage("header = '{'"),
        damage("header = json_set(header, '$.seats[0].person.player', 'Ana')"),
        damage("moves = x'01'"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::Own(folder.path().into());
        let mut writer = open(&storage).unwrap().writer;
        let [sound, newest] = [2, 1].map(|number| Write::Save(Box::new(header(number, [1, 2]))));
        writer.commit(&[sound, newest, write, logged(2, 1, ONE)]).unwrap();
        writer.db.execute_batch(&format!("{sql}; INSERT INTO log (moves) VALUES (x'01')")).unwrap();
        drop(writer);

        let Opened { writer, unfinished, .. } = open(&storage).unwrap();
        assert_eq!(Vec::from_iter(unfinished.iter().map(|game| game.turn())), [2], "{sql}");
        writer.db.execute_batch("UPDATE live SET active_at = active_at - 31 * 86400").unwrap();
        writer.keep_up(true).unwrap();
        drop(writer);

        let writer = open(&storage).unwrap().writer;
        writer.keep_up(false).unwrap();
        assert_eq!(["live", "shelved", "log"].map(|table| count(&writer.db, table)), [1, 0, 0]);
    }
}

/// Adds rows of many lengths out of order, makes them grow and shrink, and lets half expire.
fn churn(writer: &mut Writer) {
    writer.commit(&[Write::Save(Box::new(header(1, [1, 2])))]).unwrap();
    writer.db.execute_batch(
        "WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 2000)
         INSERT INTO shelved (rowid, id, header, moves, active_at)
         SELECT n * 1237 % 2003, printf('%.*c', 1 + n * n % 97, 'i') || iif(n % 2, 'Expired', 'Kept') || n,
             json_set(header, '$.code', printf('%.*c', 1 + n % 53, 'c') || iif(n % 2, 'Expired', 'Kept')),
             zeroblob(n * n % 701), iif(n % 2, 0, unixepoch()) FROM counter, live;
         UPDATE shelved SET moves = zeroblob(rowid * rowid % 1501) WHERE rowid % 3 = 0;
         UPDATE shelved SET moves = CAST(printf('%.*c', 9000, 'm') || id AS BLOB) WHERE rowid % 50 = 0;",
    ).unwrap();
    while writer.keep_up(false).unwrap() {}
    writer.checkpoint().unwrap();
}

fn holds_expired(storage: &Storage) -> bool {
    let bytes = std::fs::read(file_of(storage).unwrap()).unwrap();
    bytes.windows(7).any(|found| found == b"Expired")
}

/// Older versions of SQLite do leave some.
#[test]
fn rebalancing_leaves_no_stale_copy_of_a_row() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Own(folder.path().into());
    let mut writer = open(&storage).unwrap().writer;
    churn(&mut writer);
    assert!(!holds_expired(&storage));
}

#[test]
fn a_result_counts_once_and_a_game_against_oneself_not_at_all() {
    let mut writer = open(&Storage::None).unwrap().writer;
    for (secret, name) in [(1, "Ana"), (2, "Ben")] {
        players::enrol(&writer.db, Secret([secret; 16]), name).unwrap();
    }
    writer
        .commit(&[finish(header(1, [1, 2])), finish(header(1, [1, 2])), finish(header(2, [2, 2]))])
        .unwrap();
    let rows: Vec<_> = standings::page(&writer.db, None, 0, records::MOST_ROWS)
        .unwrap()
        .0
        .into_iter()
        .map(|row| (row.name, row.wins, row.losses))
        .collect();
    assert_eq!(rows, [("Ana".into(), 1, 0), ("Ben".into(), 0, 1)]);
    assert_eq!(
        records::history(&writer.db, PlayerId(2), 3, None, records::MOST_ROWS).unwrap().games.len(),
        2
    );
}

#[test]
fn history_pages_hold_each_game_once_newest_first() {
    let mut writer = open(&Storage::None).unwrap().writer;
    writer
        .commit(&(0..128).map(|number| finish(header(number, [1, 1]))).collect::<Vec<_>>())
        .unwrap();
    let first = records::history(&writer.db, PlayerId(1), 3, None, records::MOST_ROWS).unwrap();
    let second =
        records::history(&writer.db, PlayerId(1), 3, first.next, records::MOST_ROWS).unwrap();
    assert!(
        first.games.iter().chain(&second.games).map(|(entry, _)| entry.id.0[0]).eq((0..128).rev())
    );
    assert_eq!(second.next, None);
}

#[test]
fn a_name_is_made_unique_and_stays_with_its_secret() {
    let db = &open(&Storage::None).unwrap().writer.db;
    let enrol = |secret, name| players::enrol(db, Secret([secret; 16]), name).unwrap().name;
    assert_eq!(
        [enrol(1, "Ana"), enrol(2, "ANA"), enrol(3, "Ana"), enrol(4, "computer")],
        ["Ana", "ANA 2", "Ana 3", "computer 2"]
    );
    let recognise = |secret, name| {
        players::recognise(db, Secret([secret; 16]), name).unwrap().map(|player| player.name)
    };
    assert_eq!(recognise(2, Some("ANA")).unwrap(), "ANA 2");
    assert_eq!(recognise(2, Some("Ben")).unwrap(), "Ben");
    assert_eq!(recognise(2, None).unwrap(), "Ben");
    assert_eq!(recognise(9, Some("Ana")), None);

    assert_eq!(recognise(3, Some("Ana")).unwrap(), "Ana 3");
    assert_eq!(recognise(1, Some("Cleo")).unwrap(), "Cleo");
    assert_eq!(recognise(3, None).unwrap(), "Ana 3");
    assert_eq!(recognise(3, Some("Ana")).unwrap(), "Ana");

    // As format 1 let it be stored.
    let twin = "Ana\u{180e}";
    db.execute(
        "UPDATE players SET asked_name = ?1, name = ?1, name_key = lower(?1) WHERE id = 2",
        [twin],
    )
    .unwrap();
    assert_eq!(recognise(2, None).unwrap(), format!("{twin} 2"));
}

#[test]
fn a_shared_store_lends_each_game_to_one_server_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Shared(folder.path().into());
    let (mut first, mut second) = (open(&storage).unwrap().writer, open(&storage).unwrap().writer);
    first.commit(&[Write::Save(Box::new(header(1, [1, 2]))), logged(1, 1, ONE)]).unwrap();
    let mut turn_for = |player| {
        let found = second.load(Wanted::Seat(PlayerId(player), None));
        found.map(|game| game.map(|game| game.turn())).map_err(|refused| refused.0)
    };
    assert_eq!(turn_for(2), Err(Refusal::PlayedElsewhere));
    drop(first);
    assert_eq!(turn_for(3), Ok(None));
    assert_eq!(turn_for(2), Ok(Some(2)));
    assert_eq!(turn_for(2), Ok(None), "the hub has it already");
}

#[test]
fn a_shelved_game_is_found_once_by_its_seat_or_its_code_until_its_date() {
    let mut writer = open(&Storage::None).unwrap().writer;
    let token = header(1, [1, 2]).seats[Side::Second].key().map(|key| key.token);
    let code = "KXQMB".parse().unwrap();
    for wanted in
        [Wanted::Seat(PlayerId(2), token), Wanted::Seat(PlayerId(1), None), Wanted::Room(code)]
    {
        writer.commit(&[shelve(header(1, [1, 2]))]).unwrap();
        assert!(writer.load(Wanted::Seat(PlayerId(3), token)).unwrap().is_none());
        assert!(writer.load(Wanted::Seat(PlayerId(1), token)).unwrap().is_none());
        let game = writer.load(wanted).unwrap().unwrap();
        assert_eq!((game.turn(), game.clocks(Duration::ZERO)), (2, Some(Pair([5, 6]))));
        assert!(writer.load(wanted).unwrap().is_none());
    }
    for (days, left) in [(29, 1), (31, 0)] {
        writer.commit(&[shelve(header(1, [1, 2]))]).unwrap();
        writer
            .db
            .execute("UPDATE shelved SET active_at = active_at - ?1", [days * 86_400])
            .unwrap();
        assert_eq!(shelf::count_of(&writer.db, PlayerId(1)).unwrap(), left);
        writer.keep_up(true).unwrap();
        assert_eq!(count(&writer.db, "shelved"), left);
    }
}

#[test]
fn a_server_starts_with_only_its_newest_games_and_a_restart_renews_no_date() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Own(folder.path().into());
    let mut writer = open(&storage).unwrap().writer;
    let saves = [1, 2].map(|number| Write::Save(Box::new(header(number, [number.into(), 9]))));
    writer.commit(&saves).unwrap();
    writer.commit(&[logged(1, 1, ONE)]).unwrap();
    writer.db.execute_batch(
        "WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 2500)
         INSERT INTO live (id, header, active_at) SELECT printf('%016x', n), header, active_at FROM counter, live WHERE live.rowid = 2;
         UPDATE live SET active_at = active_at - 31 * 86400 WHERE rowid > 2492;",
    ).unwrap();
    drop(writer);

    let mut opened = open(&storage).unwrap();
    assert_eq!(opened.unfinished.len(), crate::hub::MOST_DESERTED - 10);
    opened.writer.keep_up(false).unwrap();
    assert_eq!(count(&opened.writer.db, "shelved"), 502);
    assert_eq!(opened.writer.load(Wanted::Seat(PlayerId(1), None)).unwrap().unwrap().turn(), 2);
}

#[test]
fn a_game_that_its_named_game_would_now_refuse_still_opens() {
    let mut writer = open(&Storage::None).unwrap().writer;
    let setup = Setup { game: "balls".parse().ok(), piles: Some(vec![6]), ..Setup::default() };
    assert!(Ruleset::for_game(&setup).is_err());
    let (rules, start) = (Ruleset::new(&setup).unwrap(), Position::new(vec![6]).unwrap());
    writer.commit(&[finish(Header { rules, start, ..header(1, [1, 2]) })]).unwrap();
    assert_eq!(**records::by_id(&writer.db, GameId([1; 8])).unwrap().unwrap().1.piles(), [5]);
}

#[test]
fn a_rated_game_stays_rated_and_its_ratings_are_stored_once_and_rank_first() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Own(folder.path().into());
    let mut writer = open(&storage).unwrap().writer;
    for (secret, name) in [(1, "Ana"), (2, "Ben"), (3, "Cleo")] {
        players::enrol(&writer.db, Secret([secret; 16]), name).unwrap();
    }
    let rated = |number| Header { venue: Venue::Match { rated: true }, ..header(number, [2, 3]) };
    let mut ratings = crate::game::Ratings::new();
    let Write::Finish(record, mut credits) = finish(rated(1)) else { panic!("a result") };
    crate::game::rating::rate(
        &mut ratings,
        &crate::game::Game::restore((*record).clone()).unwrap(),
        20_000,
    )
    .unwrap();
    credits.iter_mut().for_each(|credit| credit.rating = ratings.get(&credit.player).copied());
    let result = Write::Finish(record, credits);
    writer
        .commit(&[
            result.clone(),
            result,
            finish(header(2, [1, 3])),
            Write::Save(Box::new(rated(3))),
        ])
        .unwrap();
    drop(writer);

    let opened = open(&storage).unwrap();
    assert_eq!(
        (&standings::ratings(&opened.writer.db).unwrap(), &opened.unfinished[0].header),
        (&ratings, &rated(3))
    );
    let rank = |id| standings::of(&opened.writer.db, PlayerId(id)).unwrap().unwrap().0;
    assert_eq!([1, 2, 3].map(rank), [3, 1, 2]);
}

#[test]
fn settled_ratings_rank_above_provisional_ones_until_absence_unsettles_them() {
    let writer = open(&Storage::None).unwrap().writer;
    let (db, million) = (&writer.db, 1_000_000);
    let today: u32 = db.query_row("SELECT unixepoch() / 86400", [], |row| row.get(0)).unwrap();
    for (secret, name, wins, rated) in [
        (1, "Unrated", 20, None),
        (2, "One win", 1, Some((1662, 290, today))),
        (3, "Regular", 8, Some((1600, 70, today))),
        (4, "Long gone", 9, Some((1650, 70, today - 400))),
    ] {
        let player = players::enrol(db, Secret([secret; 16]), name).unwrap().id;
        let rating = rated.map(|(points, deviation, day)| crate::game::Rating {
            points: points * million,
            deviation: deviation * million,
            volatility: 60_000,
            day,
        });
        standings::add(db, &crate::game::Credit { player, wins, losses: 0, coins: 0, rating })
            .unwrap();
    }
    writer.keep_up(false).unwrap();
    let (rows, _) = standings::page(db, None, 0, 9).unwrap();
    let shown = |row: &nim_protocol::RatedStanding| {
        row.rating.map_or(String::new(), |rating| rating.to_string())
    };
    assert_eq!(rows.iter().map(shown).collect::<Vec<_>>(), ["1600", "1662?", "1650?", ""]);
    assert_eq!(
        [1, 2, 3, 4].map(|id| standings::of(db, PlayerId(id)).unwrap().unwrap().0),
        [4, 2, 1, 3]
    );
}
