//! Programs in a seat.

use nim_tests::{Process, Server, User, client_binary, workspace};
use rustix::process::Signal;

use crate::TAKES_ONE;

pub fn example() -> String {
    format!("--bot 'python3 \"{}\"'", workspace().join("examples/bot.py").display())
}

#[test]
fn a_bot_that_never_flushes_is_started_once_and_told_each_position() {
    let ana = User::new("Ana");
    ana.write("bot.py", "import sys\nlog = open('log', 'a')\nlog.write('start\\n')\nfor line in sys.stdin:\n    log.write(line)\n    print('a1')\nlog.close()\n");
    ana.run("--piles 2 --first me --games 2 --bot 'python3 bot.py'", "")
        .exits(0)
        .prints("remove? a1\n")
        .notes("Final score: Player 2, Computer 0");
    ana.run("--piles 1,1 --bot 'python3 bot.py'", "").exits(0);
    let stones = r#"{"piles":[2],"take":[1,2,3],"last":"loses"}"#;
    let classic = r#"{"piles":[1,1],"take":"any","last":"wins"}"#;
    assert_eq!(
        std::fs::read_to_string(ana.home().join("log")).unwrap(),
        format!("start\n{stones}\n{stones}\nstart\n{classic}\n")
    );
}

#[test]
fn two_bots_play_a_series() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let mut first = ana.start(&format!("match marienbad --games 10 {}", example()));
    let second = ben.run(&format!("match marienbad --games 10 {TAKES_ONE}"), "").exits(0);
    let wins = second.out.matches("Ana wins").count();
    assert_eq!(second.out.matches("Ben wins").count(), 10 - wins);
    first.finish().exits(0).notes(&format!("Final score: Ana {wins}, Ben {}", 10 - wins));
}

#[test]
fn a_broken_bot_gets_a_sentence_with_the_position_and_what_it_said() {
    let ana = User::new("Ana");
    let cases = [
        ("python3 -c \"input(); 1/0\"", "ZeroDivisionError"),
        ("no-such-program", "not found"),
        ("sleep 100", "gave no answer in 5 seconds"),
        (
            "read l; printf \"\\033[2Jbanana\\n\"; sleep 100",
            "said \"[2Jbanana\", which is not a move",
        ),
        ("read l; echo resign; sleep 100", "said \"resign\""),
        ("read l; echo 9; sleep 100", "said \"9\", which is against the rules"),
        ("yes 1", "went on printing"),
        ("tr \"\\0\" x </dev/zero", "flooded"),
    ];
    let clients =
        cases.map(|(command, _)| ana.start(&format!("--piles 13 --first me --bot '{command}'")));
    for (mut client, (_, cause)) in clients.into_iter().zip(cases) {
        let run = client.finish().exits(1).notes("With 13 stones the bot ").notes(cause);
        assert!(run.err.lines().count() == 2 && run.err.len() < 400, "{}", run.err);
    }
}

#[test]
fn a_bot_that_fails_does_not_keep_its_opponent_waiting() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--first opponent");
    ben.run(&format!("join {code} --bot false"), "").exits(1);
    host.finish().exits(0).prints("Ana wins (Ben resigned)");
}

/// Copies out the pipe `alive`, and so ends only when all who hold that open are gone.
pub fn witness(user: &User) -> Process {
    let witness =
        Process::start(user.command("sh").args(["-c", "mkfifo alive; echo made; cat alive"]));
    witness.out.wait_for("made");
    witness
}

#[test]
fn no_process_is_left_behind() {
    for (ending, signal) in [
        ("echo 2", None),
        ("echo what", None),
        ("true", Some(Signal::INT)),
        ("true", Some(Signal::TERM)),
        ("true", Some(Signal::HUP)),
        ("true", Some(Signal::KILL)),
    ] {
        let ana = User::new("Ana");
        let mut witness = witness(&ana);
        let mut client = ana.start(&format!("--piles 3 --first me --bot 'exec 3>alive; sleep 100 & read l; echo up >&3; {ending}; sleep 100'"));
        witness.out.wait_for("up");
        signal.into_iter().for_each(|signal| client.signal(signal));
        client.finish();
        witness.finish().exits(0);
    }
}

#[test]
fn a_looping_opponent_does_not_outlive_a_killed_client() {
    let ana = User::new("Ana");
    let alive = ana.home().join("alive");
    ana.write("loop.py", &format!("def computer_turn(n):\n    alive = open({alive:?}, 'w')\n    print('up', file=alive, flush=True)\n    while True: pass\n"));
    let mut witness = witness(&ana);
    let mut client = ana.start("--against loop.py --no-sandbox");
    witness.out.wait_for("up");
    client.kill();
    witness.finish().exits(0);
}

#[test]
fn under_nohup_a_bot_plays_on_after_a_hang_up() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let mut command = ana.command("nohup");
    command.arg(client_binary()).args(["match", "--piles", "9"]);
    let mut bot = Process::start(command.args(shlex::split(TAKES_ONE).unwrap()));
    bot.err.wait_for("Waiting");
    bot.signal(Signal::HUP);
    ben.run(&format!("match --piles 9 --first me {TAKES_ONE}"), "").exits(0);
    bot.finish().exits(0).prints("Ana wins");
}
