//! Programs in a seat.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use nim_tests::{PATIENCE, Process, Server, User, workspace};
#[cfg(unix)]
use rustix::process::Signal;

use crate::TAKES_ONE;

pub fn example() -> String {
    format!("--bot 'python3 \"{}\"'", workspace().join("examples/bot.py").display())
}

/// Saves a program that runs `source`, which may end in `linger()`, and returns the flag for it.
pub fn python(user: &User, name: &str, source: &str) -> String {
    let head = "import os, subprocess, sys, time\nlinger = lambda: time.sleep(100)";
    user.write(name, &format!("{head}\n{source}\n"));
    format!("--bot 'python3 {name}'")
}

#[test]
fn a_bot_that_never_flushes_is_started_once_and_told_each_position() {
    let ana = User::new("Ana");
    ana.write("bot.py", "import sys\nlog = open('log', 'a', newline='')\nlog.write('start\\n')\nfor line in sys.stdin:\n    log.write(line)\n    print('a1')\nlog.close()\n");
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
        ("input(); 1/0", "ZeroDivisionError"),
        ("linger()", "gave no answer in 5 seconds"),
        ("input(); print('\\033[2Jbanana'); linger()", "said \"[2Jbanana\", which is not a move"),
        ("input(); print('resign'); linger()", "said \"resign\""),
        ("input(); print(9); linger()", "said \"9\", which is against the rules"),
        ("while True: os.write(1, b'1\\n' * 99)", "went on printing"),
        ("while True: os.write(1, b'x' * 99)", "flooded"),
    ];
    let bots = (0..)
        .zip(cases)
        .map(|(n, (source, cause))| (python(&ana, &format!("{n}.py"), source), cause));
    for (bot, cause) in bots.chain([("--bot no-such-program".into(), "no-such-program")]) {
        let run = ana.start(&format!("--piles 13 --first me {bot}")).finish();
        let run = run.exits(1).notes("With 13 stones the bot ").notes(cause);
        assert!(run.err.lines().count() == 2 && run.err.len() < 400, "{}", run.err);
    }
}

#[test]
fn a_bots_line_reaches_the_shell_as_it_was_typed() {
    let ana = User::new("Ana");
    ana.write(
        "my bots/é & co.py",
        "import sys\ninput()\nassert sys.argv[1:] == ['a \"b', '']\nprint(2)\n",
    );
    let line = r#""python3" "my bots/é & co.py" "a \"b" """#;
    ana.run(&format!("--piles 3 --first me --bot '{line}'"), "").exits(0).prints("Player wins");
}

#[test]
fn a_bot_that_fails_does_not_keep_its_opponent_waiting() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--first opponent");
    ben.run(&format!("join {code} --bot false"), "").exits(1);
    host.finish().exits(0).prints("Ana wins (Ben resigned)");
}

/// Listens for a program that will call, and hold the line for as long as it lives.
struct Witness(TcpListener);

impl Witness {
    /// Also returns the Python that calls.
    fn new() -> (Self, String) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let call = format!("import socket; line = socket.create_connection(('127.0.0.1', {port}))");
        (Self(listener), call)
    }

    /// Has `end` bring the caller's end about, once it has called.
    fn sees_it_go(self, end: impl FnOnce()) {
        let (sender, calls) = std::sync::mpsc::channel::<TcpStream>();
        std::thread::spawn(move || sender.send(self.0.accept().unwrap().0));
        let mut line = calls.recv_timeout(PATIENCE).expect("it calls");
        end();
        line.set_read_timeout(Some(PATIENCE)).unwrap();
        let last = line.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(last, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{last:?}");
    }
}

/// Runs a bot that starts a child and does `last` when it is asked, and checks that the child goes.
/// The bot waits in a room meanwhile, where no time limit can end it. `end` gets the room's code.
fn leaves_no_child(server: &Server, last: &str, end: impl FnOnce(&mut Process, &str)) {
    let (ana, (witness, call)) = (server.user("Ana"), Witness::new());
    python(&ana, "child.py", &format!("{call}\nprint(flush=True)\nlinger()"));
    let start = "subprocess.Popen([sys.executable, 'child.py'], stdout=-1).stdout.readline()";
    let bot = python(&ana, "bot.py", &format!("{start}\ninput()\n{last}\nlinger()"));
    let (mut client, code) = ana.host(&format!("--piles 3 --first me {bot}"));
    witness.sees_it_go(|| end(&mut client, &code));
}

#[test]
fn a_bots_child_goes_when_the_game_ends_the_bot_fails_or_the_client_is_killed() {
    let server = Server::start("");
    for last in ["print(2)", "print('what')", "sys.exit()"] {
        leaves_no_child(&server, last, |_, code| {
            server.user("Ben").run(&format!("join {code}"), "").exits(0);
        });
    }
    leaves_no_child(&server, "", |client, _| client.kill());
}

#[cfg(unix)]
#[test]
fn a_bots_child_goes_at_a_signal() {
    let server = Server::start("");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        leaves_no_child(&server, "", |client, _| client.signal(signal));
    }
}

#[test]
fn a_looping_opponent_does_not_outlive_a_killed_client() {
    let (ana, (witness, call)) = (User::new("Ana"), Witness::new());
    ana.write("loop.py", &format!("def computer_turn(n):\n    {call}\n    while True: pass\n"));
    let mut client = ana.start("--against loop.py --no-sandbox");
    witness.sees_it_go(|| client.kill());
}

#[cfg(unix)]
#[test]
fn under_nohup_a_bot_plays_on_after_a_hang_up() {
    let server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let mut command = ana.command("nohup");
    command.arg(nim_tests::client_binary()).args(["match", "--piles", "9"]);
    let mut bot = Process::start(command.args(shlex::split(TAKES_ONE).unwrap()));
    bot.err.wait_for("Waiting");
    bot.signal(Signal::HUP);
    ben.run(&format!("match --piles 9 --first me {TAKES_ONE}"), "").exits(0);
    bot.finish().exits(0).prints("Ana wins");
}
