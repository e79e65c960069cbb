//! Both programs' command lines, signals and logs.

use nim_tests::{Process, Server, User, server_binary};
#[cfg(unix)]
use rustix::process::Signal;

#[test]
fn bad_flags_and_rules_exit_2_with_one_line_that_names_the_value() {
    let ana = User::new("Ana");
    let seventeen = ["1"; 17].join(",");
    for (arguments, value) in [
        ("--piles 0", "0"),
        ("--piles 10001", "10001"),
        ("--piles -3", "-3"),
        ("--piles 3,,4", "3,,4"),
        (&format!("--piles {seventeen}"), "17"),
        ("--piles 1", "1"),
        ("balls --piles 14", "14"),
        ("--take 2,3", "2,3"),
        ("--take 1-0", "1-0"),
        ("--last maybe", "maybe"),
        ("--first you", "you"),
        ("--level hard", "hard"),
        ("--seed -1", "-1"),
        ("--clock 0+2", "0+2"),
        ("--games 0", "0"),
        ("--server den:99999", "den:99999"),
        ("--name abcdefghijklmnopqrstuvwxy", "abcdefghijklmnopqrstuvwxy"),
        ("--frob", "--frob"),
        ("--frob 3", "--frob"),
        ("chess", "chess"),
        ("play chess", "chess"),
        ("stones balls", "balls"),
        ("join", "code"),
        ("join KX", "KX"),
        ("review 12", "12"),
        ("--json", "--json"),
        ("help chess", "chess"),
        ("join https://example.org/nim/join/KXQMB", "--server"),
        ("join http://example.org/KXQMB", "/join/"),
        ("match --against x.py", "--against"),
        ("solve", "--piles"),
        ("solve --piles 0,0", "0,0"),
        ("grade", "--bot"),
        ("grade --bot true --level strong", "strong"),
        ("grade --homework nowhere.py", "nowhere.py"),
        ("grade --bot true --csv marks.csv", "--sheet"),
        ("grade --bot true chess", "chess"),
        ("grade --bot true stones balls", "balls"),
        ("history --sheet stones", "--sheet"),
        ("history --bot true", "--bot"),
    ] {
        let run = ana.run(arguments, "").exits(2).notes(value);
        assert!(run.out.is_empty() && run.err.lines().count() == 1, "{arguments}: {run:?}");
    }
}

#[test]
fn flags_stand_before_or_after_the_command() {
    let ana = User::new("Ana");
    assert_eq!(
        ana.json("--piles 4,4 solve --last loses classic"),
        ana.json("solve classic --last loses --piles 4,4")
    );
}

#[test]
fn a_later_flag_wins_bots_add_up_and_a_flag_that_is_of_no_use_is_let_by() {
    let ana = User::new("Ana");
    let solution = ana.json("--piles 9 --name solve solve --piles=3,4,5 --level smart --games 2");
    assert_eq!(solution["moves"][0], "A2");
    let graded = ana.run("--bot true grade --bot false --json", "").exits(1).json();
    assert_eq!([&graded["bots"][0]["command"], &graded["bots"][1]["command"]], ["true", "false"]);
    ana.run("--numbers classic --rows 3", "quit\n").exits(0).prints("A  3 stones");
    ana.run("leaderboard --name X --piles 3 --numbers", "").exits(0);
}

#[test]
fn homework_takes_several_paths_with_a_game_before_or_after() {
    let ana = User::new("Ana");
    for name in ["a.py", "b.py"] {
        ana.write(name, "def computer_turn(pile):\n    return 1\n");
    }
    for arguments in ["grade protons --homework a.py b.py", "grade --homework a.py b.py protons"] {
        let graded = ana.run(&format!("{arguments} --json"), "").json();
        assert_eq!(
            [&graded["bots"][0]["command"], &graded["bots"][1]["command"]],
            ["a.py", "b.py"]
        );
        assert_eq!(graded["bots"][0]["positions"], 10);
    }
}

#[test]
fn each_command_has_help_with_its_own_flags_alone() {
    let ana = User::new("Ana");
    let overview = ana.run("help", "").exits(0).prints("leaderboard").prints("marienbad");
    assert_eq!(overview.out, ana.run("--help", "").out);
    for (command, shown, hidden) in [
        ("play", "--against", "--json"),
        ("match", "--clock", "--level"),
        ("host", "--first", "--seed"),
        ("join", "--bot", "--take"),
        ("watch", "--numbers", "--bot"),
        ("lobby", "--json", "--name"),
        ("resume", "--games", "--take"),
        ("history", "--rows", "--games"),
        ("review", "--server", "--rows"),
        ("leaderboard", "--rows", "--name"),
        ("solve", "--last", "--clock"),
        ("grade", "--function", "--against"),
        ("grade", "--feedback", "--games"),
        ("join", "--no-sandbox", "--sheet"),
        ("league", "--csv", "--server"),
        ("forget", "ADDRESS", "--server"),
    ] {
        let help = ana.run(&format!("help {command}"), "").exits(0).prints(shown).out;
        assert!(
            help.contains(&format!("nim-client {command}")) && !help.contains(hidden),
            "{help}"
        );
        assert_eq!(help, ana.run(&format!("{command} --help"), "").exits(0).out);
    }
}

#[test]
fn help_has_examples_and_version_has_a_number() {
    let ana = User::new("Ana");
    let server = |flag| Process::start(ana.command(server_binary()).arg(flag)).finish();
    for (help, version) in
        [(ana.run("--help", ""), ana.run("--version", "")), (server("--help"), server("--version"))]
    {
        help.exits(0).prints("Examples:");
        version.exits(0).prints(env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn the_server_refuses_bad_flags_and_a_busy_port() {
    let server = Server::start("");
    let run = |flags: &[&str]| {
        let operator = User::new("operator");
        Process::start(
            operator.command(server_binary()).args(["--listen", &server.address]).args(flags),
        )
        .finish()
    };
    for flags in [
        ["--listen", "nowhere"],
        ["--grace", "-5"],
        ["--max-connections", "0"],
        ["--limit", "speed=3"],
        ["--log-format", "xml"],
    ] {
        assert_eq!(run(&flags).exits(2).notes(flags[1]).err.lines().count(), 1);
    }
    run(&[]).exits(1).notes(&format!("Cannot listen on {}", server.address));
}

#[cfg(unix)]
#[test]
fn the_server_says_where_it_is_and_exits_0_on_a_signal() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start("");
        let ana = server.user("Ana");
        let playing = ana.start("");
        playing.out.wait_for("remove? ");
        server.process.signal(signal);
        let run = server
            .process
            .finish()
            .exits(0)
            .prints(&format!("--server {}", server.address))
            .prints("http://");
        assert!(run.out.starts_with("Listening on 127.0.0.1:"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn open_shows_the_page_in_a_browser_or_says_that_it_cannot() {
    let operator = User::new("operator");
    let start = |flags: &[&str]| {
        let mut command = operator.command(server_binary());
        command.args(["--listen", "127.0.0.1:0", "--no-store", "--open"]).args(flags);
        Process::start(command.env("PATH", operator.home()))
    };
    let server = start(&[]);
    server.err.wait_for("cannot start a browser");
    User::new("Ana").using(Some(&server.out.after("Listening on "))).run("", "quit\n").exits(0);

    let browser = crate::browser::install(&operator);
    let server = start(&[]);
    assert_eq!(
        browser.out.after("opened "),
        format!("http://{}/", server.out.after("Listening on "))
    );
    let _server = start(&["--public-url", "https://nim.test/play"]);
    browser.out.wait_for("opened https://nim.test/play/\n");
    start(&["--no-web"]).finish().exits(2).notes("--open");
}

#[test]
fn the_server_listens_on_ipv6_where_there_is_any() {
    if std::net::TcpListener::bind("[::1]:0").is_ok() {
        let server = Server::start("--listen [::1]:0");
        assert!(server.address.starts_with("[::1]:"));
        server.user("Ana").run("", "quit\n").exits(0);
    }
}

#[test]
fn the_log_has_a_span_for_each_connection_and_game_and_never_a_secret() {
    let operator = User::new("operator");
    let mut command = operator.command(server_binary());
    let mut server = Process::start(
        command.args(["--listen", "127.0.0.1:0", "--log-format", "json"]).env("RUST_LOG", "trace"),
    );
    let ana = User::new("A\x1b[31m\u{202e}na").using(Some(&server.out.after("Listening on ")));
    ana.run("", "quit\n").exits(0);
    server.err.wait_for("\"ended\"");
    server.kill();
    let log = server.finish().err;

    let lines: Vec<serde_json::Value> = log
        .rsplit_once('\n')
        .unwrap()
        .0
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(lines.iter().any(|line| line["span"]["name"] == "connection" && line["fields"]["name"] == "A[31mna"));
    assert!(
        lines
            .iter()
            .any(|line| line["span"]["name"] == "game" && line["fields"]["message"] == "ended")
    );
    let file =
        std::fs::read_dir(ana.home().join("client/secrets")).unwrap().next().unwrap().unwrap();
    assert!(!log.contains(&std::fs::read_to_string(file.path()).unwrap()));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o777,
        0o600
    );
}
