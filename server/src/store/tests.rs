use nim_protocol::{Ending, GameId, Move, Outcome, Pair, SeatToken, Secret, Setup, Side};

use super::open::open;
use super::*;
use crate::game::{Header, LoggedMove, Occupant, PlayerId, Record, SeatKey, Venue};
use crate::hub::ConnId;
use crate::nim::Terms;

const ONE: Move = Move { pile: 0, count: 1 };

fn header(number: u8, players: [i64; 2]) -> Header {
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
        terms: Terms::for_game(&setup).unwrap(),
        venue: Venue::Room,
        code: "KXQMB".parse().ok(),
        round: 2,
        score: Pair([0, 1]),
        seats: Pair([seat(0), seat(1)]),
        start: vec![10_000],
        hinted: false,
    }
}

fn logged(number: u8, turn: u32, play: Move) -> Write {
    Write::Move(LoggedMove { game: GameId([number; 8]), turn, play, clocks: Some(Pair([turn, 7])) })
}

fn finish(header: Header) -> Write {
    let outcome = Some(Outcome { winner: Side::First, ending: Ending::Resigned, coin: false });
    Write::Finish(Box::new(Record { header, moves: vec![ONE], clocks: None, outcome }))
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
    assert_eq!((&game.header, game.piles(), game.turn()), (&header(1, [1, 2]), &[701][..], 9_001));
    assert_eq!(game.clocks(Duration::ZERO), Some(Pair([9_000, 7])));
}

#[test]
fn a_game_with_a_missing_or_illegal_move_is_damage() {
    for bad in [logged(1, 2, ONE), logged(1, 1, Move { pile: 3, count: 1 })] {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::Own(folder.path().into());
        open(&storage)
            .unwrap()
            .writer
            .commit(&[Write::Save(Box::new(header(1, [1, 2]))), bad])
            .unwrap();
        assert!(matches!(open(&storage), Err(StoreError::Damaged(_))));
    }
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
    let rows: Vec<_> = records::standings(&writer.db, 0)
        .unwrap()
        .0
        .into_iter()
        .map(|row| (row.name, row.wins, row.losses))
        .collect();
    assert_eq!(rows, [("Ana".into(), 1, 0), ("Ben".into(), 0, 1)]);
    assert_eq!(records::history(&writer.db, PlayerId(2), None).unwrap().0.len(), 2);
}

#[test]
fn history_pages_hold_each_game_once_newest_first() {
    let mut writer = open(&Storage::None).unwrap().writer;
    writer
        .commit(&(0..128).map(|number| finish(header(number, [1, 1]))).collect::<Vec<_>>())
        .unwrap();
    let (first, next) = records::history(&writer.db, PlayerId(1), None).unwrap();
    let (second, end) = records::history(&writer.db, PlayerId(1), next).unwrap();
    assert!(first.iter().chain(&second).map(|entry| entry.id.0[0]).eq((0..128).rev()));
    assert_eq!(end, None);
}

#[test]
fn a_name_is_made_unique_and_stays_with_its_secret() {
    let db = open(&Storage::None).unwrap().writer.db;
    let enrol = |secret, name| players::enrol(&db, Secret([secret; 16]), name).unwrap().name;
    assert_eq!(
        [enrol(1, "Ana"), enrol(2, "ANA"), enrol(3, "Ana"), enrol(4, "computer")],
        ["Ana", "ANA 2", "Ana 3", "computer 2"]
    );
    let recognise = |secret, name| {
        players::recognise(&db, Secret([secret; 16]), name).unwrap().map(|player| player.name)
    };
    assert_eq!(recognise(2, Some("ANA")).unwrap(), "ANA 2");
    assert_eq!(recognise(2, Some("Ben")).unwrap(), "Ben");
    assert_eq!(recognise(2, None).unwrap(), "Ben");
    assert_eq!(recognise(9, Some("Ana")), None);
}

#[test]
fn a_shared_store_lends_each_game_to_one_server_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Shared(folder.path().into());
    let (mut first, mut second) = (open(&storage).unwrap().writer, open(&storage).unwrap().writer);
    first.commit(&[Write::Save(Box::new(header(1, [1, 2]))), logged(1, 1, ONE)]).unwrap();
    let mut turn_for = |player| {
        second
            .load(Load { conn: ConnId(1), player: PlayerId(player), token: None })
            .unwrap()
            .map(|game| game.turn())
    };
    assert_eq!(turn_for(2), Err(Refusal::PlayedElsewhere));
    drop(first);
    assert_eq!(turn_for(3), Err(Refusal::NoSuchGame));
    assert_eq!(turn_for(2), Ok(2));
}
