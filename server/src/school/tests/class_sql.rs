//! Classes, pupils and sign-in codes in the real store.

use nim_protocol::{Destination, Direction, PupilRecord, Secret, Switches, TypedRules};
use nim_rules::{Ruleset, typed};
use rusqlite::Connection;

use crate::game::PlayerId;
use crate::school::Changes;
use crate::school::classes::{Change, Poll, Settings, StoredClass, StoredPupil, sql};
use crate::settings::Storage;
use crate::sign_in::SignInCode;
use crate::store::tests::{ONE, count, finish, header, shelve};
use crate::store::{Writer, devices, open, players, practice, records, standings};

const TEACHER: PlayerId = PlayerId(1);
const OUTSIDER: PlayerId = PlayerId(2);

fn save(writer: &mut Writer, changes: &[Change]) {
    let changes =
        Changes { classes: changes.to_vec(), tournaments: Vec::new(), deleted: Vec::new() };
    writer.commit_with(&[], |db| changes.save(db)).unwrap();
}

/// A teacher, an outsider, and a class of two, whose devices have the secrets 11 and 12.
fn with_class(storage: &Storage) -> (Writer, StoredClass) {
    let mut writer = open(storage).unwrap().writer;
    for (secret, name) in [(1, "Teacher"), (2, "Ana")] {
        players::enrol(&writer.db, Secret([secret; 16]), name).unwrap();
    }
    let code = "BCDFG".parse().unwrap();
    let words =
        TypedRules { piles: "3,0,5".into(), take: "1,3/half/any".into(), ..TypedRules::default() };
    let (rules, piles) = Ruleset::for_position(typed::read(&words).unwrap().asked()).unwrap();
    let to = Destination::Classmate(Box::new(TypedRules {
        clock: "60+1".into(),
        ..TypedRules::default()
    }));
    let settings = Settings {
        code,
        name: "Room 12".into(),
        teacher: TEACHER,
        switches: Switches { paused: true, hints: false, chat: true, open: false },
        direction: Some(Direction { number: 4, to, words: "Play".into() }),
        poll: Some(Poll { number: u32::MAX, rules, piles, revealed: true }),
    };
    let pupils = [(1, "Ana", *b"BBBBCCCCDDDD"), (2, "Ben", *b"FFFFGGGGHHHH")].map(
        |(number, name, sign_in)| StoredPupil {
            id: PlayerId(-number),
            class: code,
            name: name.into(),
            sign_in: SignInCode(sign_in),
            record: PupilRecord { chances: 5, kept: 4, ..PupilRecord::default() },
            coins: 0,
            answer: Some((u32::MAX, ONE)),
        },
    );
    save(&mut writer, &[Change::Settings(settings.clone())]);
    for (secret, pupil) in (11..).zip(&pupils) {
        let device = Change::Device(pupil.id, Secret([secret; 16]));
        save(&mut writer, &[Change::Pupil(pupil.clone()), device]);
    }
    (writer, StoredClass { settings, pupils: pupils.map(|pupil| (pupil.id, pupil)).into() })
}

fn player_of(db: &Connection, secret: u8) -> Option<PlayerId> {
    players::recognise(db, Secret([secret; 16]), None).unwrap().map(|player| player.id)
}

#[test]
fn a_class_comes_back_as_it_was_stored_with_what_its_games_earned() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::Own(folder.path().into());
    let (mut writer, mut class) = with_class(&storage);
    writer.commit(&[finish(header(1, [-1, 2]))]).unwrap();
    let ana = class.pupils.get_mut(&PlayerId(-1)).unwrap();
    (ana.record.games, ana.record.wins, ana.name) = (1, 1, "Ana B".into());
    save(&mut writer, &[Change::Pupil(ana.clone())]);
    drop(writer);
    assert_eq!(sql::all(&open(&storage).unwrap().writer.db).unwrap(), [class]);
}

#[test]
fn only_a_pupils_sign_in_code_can_be_read_in_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let (writer, _) = with_class(&Storage::Own(folder.path().into()));
    let (db, [first, second]) = (&writer.db, [1, 21].map(|byte| Secret([byte; 16])));
    let code = devices::code_of(db, first).unwrap().unwrap();
    assert_eq!(devices::sign_in(db, code, second, None).unwrap().unwrap().player, TEACHER);
    assert_eq!(
        [first, second].map(|secret| devices::code_of(db, secret).unwrap()),
        [Some(code); 2]
    );

    let files = std::fs::read_dir(folder.path()).unwrap();
    let bytes: Vec<u8> =
        files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    let has = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
    assert!(has(b"BBBB-CCCC-DDDD"));
    assert!(!has(&code.0) && !has(code.to_string().as_bytes()) && !has(&second.0));

    devices::sign_out(db, second).unwrap();
    assert_eq!([player_of(db, 1), player_of(db, 21)], [Some(TEACHER), None]);
}

#[test]
fn a_renewed_code_shuts_out_the_old_one_and_its_devices() {
    let (mut writer, class) = with_class(&Storage::None);
    let (old, sign_in) = (&class.pupils[&PlayerId(-1)], SignInCode(*b"JJJJKKKKMMMM"));
    let renewed = Change::Pupil(StoredPupil { sign_in, ..old.clone() });
    save(&mut writer, &[Change::SignOut(old.id), renewed]);
    let named = |code| devices::sign_in(&writer.db, code, Secret([21; 16]), None).unwrap();
    assert!(named(old.sign_in).is_none() && named(sign_in).is_some());
    assert_eq!(
        [11, 12, 21].map(|secret| player_of(&writer.db, secret)),
        [None, Some(PlayerId(-2)), Some(old.id)]
    );
}

#[test]
fn a_pupil_is_in_the_standings_of_the_class_alone() {
    let (mut writer, _) = with_class(&Storage::None);
    writer.commit(&[finish(header(1, [-2, 2]))]).unwrap();
    let sees_ben = |viewer| {
        let (rows, _) = standings::page(&writer.db, viewer, 0, records::MOST_ROWS).unwrap();
        rows.iter().any(|row| row.name == "Ben")
    };
    let viewers = [Some(PlayerId(-1)), Some(TEACHER), Some(OUTSIDER), None];
    assert_eq!(viewers.map(sees_ben), [true, false, false, false]);
}

#[test]
fn an_attempt_that_comes_after_its_pupil_was_removed_leaves_no_row() {
    let (mut writer, _) = with_class(&Storage::None);
    save(&mut writer, &[Change::RemovePupil(PlayerId(-1))]);
    for pupil in [-1, -2].map(PlayerId) {
        practice::update(&writer.db, pupil, "six", |progress| progress.done = true).unwrap();
    }
    assert_eq!(count(&writer.db, "practice"), 1);
}

#[test]
fn a_deleted_class_leaves_no_row_but_the_games_of_outsiders() {
    let (mut writer, class) = with_class(&Storage::None);
    let games =
        [finish(header(1, [-1, -2])), finish(header(2, [2, -1])), shelve(header(3, [2, -2]))];
    writer.commit(&games).unwrap();
    writer.db.execute("INSERT INTO practice VALUES (-1, 'six', 1, 0, 0, 0, NULL)", []).unwrap();
    save(&mut writer, &[Change::RemovePupil(PlayerId(-1))]);
    while crate::store::removal::scrub(&writer.db).unwrap() {}
    assert_eq!(count(&writer.db, "games"), 2, "a classmate still has the first");

    save(&mut writer, &[Change::RemovePupil(PlayerId(-2)), Change::Delete(class.settings.code)]);
    while crate::store::removal::scrub(&writer.db).unwrap() {}
    let tables =
        ["classes", "pupils", "practice", "shelved", "games", "played", "players", "devices"];
    assert_eq!(tables.map(|table| count(&writer.db, table)), [0, 0, 0, 0, 1, 1, 2, 2]);
    assert_eq!(records::history(&writer.db, OUTSIDER, 3, None, 9).unwrap().games.len(), 1);
}

#[test]
fn a_classs_standings_are_by_coins_and_wins_whatever_the_ratings() {
    let (writer, _) = with_class(&Storage::None);
    let (db, [ana, ben]) = (&writer.db, [-1, -2].map(PlayerId));
    db.execute_batch(
        "UPDATE players SET losses = 2, rating = 1200000000 WHERE id = -1;
         UPDATE players SET wins = 2, coins = 1 WHERE id = -2",
    )
    .unwrap();
    assert_eq!(standings::page(db, Some(ana), 0, 9).unwrap().0[0].name, "Ben");
    assert_eq!([ana, ben].map(|pupil| standings::of(db, pupil).unwrap().unwrap().0), [2, 1]);
}
