//! What the prompt takes, and input that never ends or ends too soon.

use nim_tests::{Server, User};
#[cfg(unix)]
use rustix::process::Signal;

use crate::removals;

const PROMPT: &str = "How many stones would you like to remove? ";

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let long = "7".repeat(100_000);
    let cases: [(&[u8], &str); 15] = [
        (b"", "Enter alone must not repeat a move or pick a default"),
        (b"abc", "letters where a number is due"),
        (b"2abc", "a parser that stops at the first letter would take 2"),
        (b"2.5", "and one that truncates would too"),
        (b"-1", "would add a stone, or wrap around"),
        (b"0", "would pass the turn"),
        (b"1 2", "must be neither 1 nor 12"),
        (b"99999999999999999999", "overflows 64 bits"),
        (b"4294967297", "wraps to 1 in 32 bits"),
        (b"\xff\xfe2", "reading it as a string fails, which must not look like the end of input"),
        (b"4", "one more than the rules allow"),
        (b"B1", "a pile that this game does not have"),
        (b"1\0", "C would stop at the zero byte"),
        (b"\x1b[2J1", "its echo must not clear the screen"),
        (long.as_bytes(), "longer than any buffer, and must count as one line"),
    ];
    let server = Server::start("");
    let ana = server.user("Ana");
    for (line, why) in cases {
        let game = ana.run("--piles 3 --first me", [line, b"\n2\n"].concat()).exits(0);
        let rest =
            format!("\nInvalid input\n{PROMPT}2\nPlayer removes 2\n\nGame Over!\nPlayer wins\n");
        assert!(
            game.out.ends_with(&rest) && game.out.matches(PROMPT).count() == 2,
            "{why}:\n{}",
            game.out
        );
        assert!(
            game.err.lines().filter(|line| !line.contains("first meeting")).count() == 2
                && !game.out.contains(['\x1b', '\0']),
            "{why}:\n{}",
            game.err
        );
    }
}

#[test]
fn every_spelling_of_a_move_is_played() {
    let ana = User::new("Ana");
    let threes = ["\u{feff}3\n", " 3 \n", "03\n", "+3\n", "３\n", "3\r\n", "a3\n", "3"];
    let game = ana
        .run(&format!("--piles 4 --first me --games {}", threes.len()), threes.concat())
        .exits(0);
    assert_eq!(removals(&game.out), vec!["3"; threes.len()]);

    let from_b = ["B3\n", "b 3\n", "b,3\n", "3b\n", "3 from B\n"];
    let game = ana.run("--piles 1,3 --last loses --games 5", from_b.concat()).exits(0);
    assert_eq!(removals(&game.out), ["3 from B"; 5]);
}

#[test]
fn a_bare_number_needs_a_pile_only_while_there_are_several() {
    let game = User::new("Ana")
        .run("--piles 1,4 --take 1", "1\na1\n1\n1\n")
        .exits(0)
        .notes("Say which pile");
    assert_eq!(removals(&game.out), ["1 from A", "1 from B", "1 from B", "1 from B", "1 from B"]);
    assert_eq!(game.out.matches("Invalid input").count(), 1);
}

#[test]
fn a_command_is_done_and_the_prompt_comes_again() {
    let game = User::new("Ana")
        .run("--piles 3 --first me", "help\n?\nrules\nhint\nsay hello\n2\n")
        .exits(0);
    assert!(game.out.matches(PROMPT).count() == 6 && !game.out.contains("Invalid"), "{}", game.out);
    assert_eq!(game.err.matches("Take 1 to 3 stones").count(), 2);
    game.notes("give up this game").notes("Take 2").notes("<Player> hello");
}

#[test]
fn resign_goes_on_to_the_next_game_and_quit_does_not() {
    let game = User::new("Ana").run("--games 5", "resign\nquit\n").exits(0);
    assert_eq!(game.out.matches("Computer wins (Player resigned)").count(), 2);
}

#[test]
fn the_end_of_input_or_ctrl_c_keeps_the_seat() {
    let ana = User::new("Ana");
    ana.run("--piles 6 --take 1 --first me", "1\n").exits(1).notes("nim-client resume");
    let mut resumed = ana.start("resume");
    resumed.out.wait_for(PROMPT);
    #[cfg(unix)]
    {
        resumed.signal(Signal::INT);
        resumed.finish().exits(1).notes("nim-client resume");
    }
    resumed.kill();
    assert!(
        ana.run("resume", "1\n1\n")
            .exits(0)
            .prints("Player wins")
            .out
            .starts_with("-- Turn 3 --\nOOOO\n")
    );
    ana.run("resume", "").exits(1).notes("no unfinished game");
}

#[cfg(unix)]
fn pipeline(script: &str) -> nim_tests::Finished {
    use nim_tests::{Process, client_binary};

    let ana = User::new("Ana");
    Process::start(ana.command("sh").args(["-c", script]).env("NIM", client_binary())).finish()
}

#[cfg(unix)]
#[test]
fn endless_input_is_given_up_on() {
    pipeline("yes | \"$NIM\" >/dev/null").exits(1).notes("without a move");
    pipeline("\"$NIM\" </dev/zero").exits(1).notes("input ended");
}

#[cfg(unix)]
#[test]
fn a_closed_output_ends_the_client_quietly() {
    let run = pipeline("yes 1 | (\"$NIM\" --piles 10000 --take 1; echo code $? >&2) | head -n 1");
    assert!(run.err.lines().count() == 2 && run.err.ends_with("code 0\n"), "{}", run.err);
}

#[cfg(unix)]
#[test]
fn a_line_is_left_unread_until_it_is_asked_for() {
    pipeline("printf '2\\nrest\\n' | (\"$NIM\" --piles 3 --first me; cat)")
        .exits(0)
        .prints("Player wins\nrest\n");
}

#[test]
fn the_client_exits_at_its_prompt_when_a_server_goes_for_good() {
    let mut server = Server::start("--no-store");
    let ana = server.user("Ana");
    let mut playing = ana.start("");
    playing.out.wait_for(PROMPT);
    server.restart();
    playing.finish().exits(1).notes("no longer the server that had your game");
}

#[cfg(unix)]
#[test]
fn the_client_exits_at_its_prompt_when_a_server_without_a_store_is_stopped() {
    let server = Server::start("--no-store");
    let ana = server.user("Ana");
    let mut playing = ana.start("");
    playing.out.wait_for(PROMPT);
    server.process.signal(Signal::TERM);
    playing.finish().exits(1).notes("has shut down");
}
