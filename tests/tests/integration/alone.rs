//! Each game against the computer.

use nim_tests::{Server, User};

use crate::{TAKES_ONE, removals};

const TRANSCRIPT: &str = "\
-- Turn 1 --
OOOOOOOOOOOOO

Computer removes 3

-- Turn 2 --
OOOOOOOOOO

How many stones would you like to remove? 4
Invalid input
How many stones would you like to remove? 3
Player removes 3

-- Turn 3 --
OOOOOOO

Computer removes 1

-- Turn 4 --
OOOOOO

How many stones would you like to remove? 3
Player removes 3

-- Turn 5 --
OOO

Computer removes 2

Game Over!
Computer wins
";

/// The seed also pins the computer's choices, which must mean the same in every release.
#[test]
fn stones_prints_its_transcript_on_a_private_server_and_on_a_real_one() {
    let server = Server::start("");
    for user in [User::new("Ana"), server.user("Ana")] {
        let game = user.run("--piles 13 --level random --seed 8", "4\n3\n3\n").exits(0);
        assert_eq!(game.notes("Take 1 to 3 stones").notes("nim-client review").out, TRANSCRIPT);
    }
}

#[test]
fn each_game_plays_to_its_end_in_its_own_words() {
    let server = Server::start("");
    let ana = server.user("Ana");
    for (game, prompt, first) in [
        ("stones", "How many stones would you like to remove? ", "Computer"),
        ("balls", "How many balls would you like to remove? ", "Player"),
        ("protons", "How many protons would you like to remove? ", "Player"),
        ("classic", "Which pile, and how many stones (like B2)? ", "Player"),
        ("marienbad", "Which pile, and how many matches (like B2)? ", "Computer"),
        ("nimatron", "Which pile, and how many lamps (like B2)? ", "Player"),
    ] {
        let out = ana
            .run(&format!("{game} {TAKES_ONE}"), "")
            .exits(0)
            .prints(prompt)
            .prints("\nGame Over!\n")
            .out;
        assert!(
            out.lines().find(|line| line.contains(" removes ")).unwrap().starts_with(first),
            "{out}"
        );
        let last_mover = out
            .lines()
            .rfind(|line| line.contains(" removes "))
            .unwrap()
            .split(' ')
            .next()
            .unwrap();
        assert!(out.ends_with(&format!("{last_mover} wins\n")), "{out}");
    }
}

#[test]
fn several_piles_are_lettered_and_an_emptied_one_keeps_its_row() {
    let ana = User::new("Ana");
    let start = "-- Turn 1 --\nA  OOO    (3)\nB  OOOO   (4)\nC  OOOOO  (5)\n\n\
                 Which pile, and how many stones (like B2)? a3\nPlayer removes 3 from A\n\n-- Turn 2 --\nA         (0)\n";
    assert!(ana.run("--piles 3,4,5", "a3\nquit\n").exits(0).out.starts_with(start));
    ana.run("classic --numbers", "quit\n").prints("A  3 stones\n");
    ana.run("--piles 13 --numbers", "quit\n").prints("-- Turn 1 --\n13 stones\n");
}

#[test]
fn balls_asks_until_the_server_accepts_a_start() {
    let asked = "How many balls would you like to start with? ";
    let refused: String = ["14", "10001", "many", "B20"]
        .map(|start| format!("{asked}{start}\nInvalid input\n"))
        .concat();
    let start = format!(
        "{refused}{asked}16\n\n-- Turn 1 --\nOOOOOOOOOOOOOOOO  (16)\n\nHow many balls would you like to remove? 1\nPlayer removes 1\n"
    );
    let game = User::new("Ana")
        .run("balls --games 2", "14\n10001\nmany\nB20\n16\n1\nresign\n15\nresign\n")
        .exits(0);
    assert!(game.out.starts_with(&start), "{}", game.out);
    game.prints(&format!("resigned)\n\n{asked}15\n\n-- Turn 1 --"))
        .notes("Final score: Player 0, Computer 2");
}

#[test]
fn the_balls_computer_leaves_a_multiple_of_five_whenever_it_can() {
    let server = Server::start("");
    // From 16 and 151 the player's first move is the right one, and the computer has to guess.
    for start in [15, 16, 150, 151] {
        let game =
            server.user("Ana").run("balls", format!("{start}\n{}", "1\n".repeat(80))).exits(0);
        let mut left: u32 = start;
        for (turn, count) in removals(&game.out).into_iter().enumerate() {
            let could = !left.is_multiple_of(5);
            left -= count.parse::<u32>().unwrap();
            assert!(turn % 2 == 0 || !could || left.is_multiple_of(5), "{}", game.out);
        }
        assert_eq!(left, 0);
    }
}

#[test]
fn taking_more_than_there_are_or_the_losing_piece_is_refused() {
    let ana = User::new("Ana");
    for (size, count) in [(3, 4), (2, 3), (1, 2)] {
        let game = ana.run(
            &format!("--piles {size} --take 1-4 --last wins --first me"),
            format!("{count}\n{size}\n"),
        );
        game.exits(0)
            .prints(&format!("? {count}\nInvalid input\n"))
            .prints("Player wins")
            .notes(&format!("only {size} stone"));
    }
    ana.run("--piles 3 --first me", "3\n2\n")
        .exits(0)
        .notes("Nobody may take the last")
        .prints("Player wins");
}

#[test]
fn a_seed_repeats_a_whole_series_and_another_seed_does_not() {
    let ana = User::new("Ana");
    let series = |seed| {
        ana.run(
            &format!("nimatron --level strong --first random --games 4 --seed {seed} {TAKES_ONE}"),
            "",
        )
        .exits(0)
        .out
    };
    assert_eq!(series(5), series(5));
    assert_ne!(series(5), series(6));
}

#[test]
fn perfect_answers_on_sixteen_piles_of_ten_thousand() {
    let piles = ["10000"; 16].join(",");
    let game = User::new("Ana").run(&format!("--piles {piles}"), "p4321\nquit\n").exits(0);
    assert_eq!(removals(&game.out)[1].split(' ').next(), Some("4321"));
    assert!(game.out.lines().count() < 70 && game.out.lines().all(|line| line.len() < 80));
}

#[test]
fn colour_is_only_there_when_asked_for_and_changes_no_text() {
    let ana = User::new("Ana");
    let game = |color| ana.run(&format!("--seed 1 --color {color}"), "x\nquit\n").out;
    let coloured = game("always");
    assert!(coloured.contains('\x1b'));
    let mut parts = coloured.split('\x1b');
    let plain = parts.next().unwrap().to_string()
        + &parts.map(|part| part.split_once('m').unwrap().1).collect::<String>();
    assert_eq!((&plain, &plain), (&game("auto"), &game("never")));
}

#[test]
fn a_player_who_lets_the_clock_run_is_warned_and_loses() {
    let ana = User::new("Ana");
    ana.start("--clock 1+0")
        .finish()
        .exits(0)
        .notes("Clock: Player 0:01")
        .notes("time is short")
        .prints("Computer wins (Player ran out of time)");
}

#[test]
fn a_data_folder_that_cannot_be_made_does_not_stop_a_game() {
    let ana = User::new("Ana");
    let mut command = ana.command(nim_tests::client_binary());
    command.env("NIM_HOME", ana.write("a-file", "").join("nim"));
    nim_tests::Process::start(&mut command)
        .finish_with("quit\n")
        .exits(0)
        .notes("nothing will be kept");
}
