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
        ("history --yes", "delete-player"),
        ("forget", "ADDRESS"),
        ("forget 127.0.0.1:1 --server 127.0.0.1:2", "one server"),
    ] {
        let run = ana.run(arguments, "").exits(2).notes(value);
        assert!(run.out.is_empty() && run.err.lines().count() == 1, "{arguments}: {run:?}");
    }
}

/// Spellings that a release took, each with its exit code and something that it printed or noted.
/// `ROOM` is a code that nothing has, and `SERVER` is the server's address.
const SPELLINGS: &[(&str, i32, &str)] = &[
    ("", 0, "stones would you like"),
    ("--numbers --piles=9 --take 1-2 --last wins --first me --clock 60+1 stones", 0, "9 stones"),
    ("--color never play classic --level random --seed 1 --games 1 --name=Zed", 0, "Game Over"),
    ("--server SERVER --server SERVER --no-sandbox --function f --rows 1", 0, "Game Over"),
    ("--against nowhere.py", 2, "nowhere.py"),
    ("--bot true --homework a.py", 2, "play takes only one --bot or --homework"),
    ("host --bot ' '", 2, "--bot needs a command"),
    ("host balls --seed 1", 0, "--level and --seed are only used"),
    ("match --piles 1", 2, "1"),
    ("match --json", 2, "and match does not"),
    ("join ROOM --piles 3", 1, "rules are already set"),
    ("--name Zed join http://SERVER/join/ROOM", 1, "ROOM"),
    ("join https://SERVER/join/ROOM", 1, "ROOM"),
    ("watch ROOM --take any", 1, "rules are already set"),
    ("watch --homework a.py", 2, "watch takes no --bot or --homework"),
    ("resume --games 2 --level smart", 1, "--level and --seed are only used"),
    ("learn 1 --numbers --piles 3", 0, "set their own rules"),
    ("--json learn", 0, "\"stages\""),
    ("puzzle classic --games 1 --numbers", 0, "stones"),
    ("puzzle --json", 2, "and puzzle does not"),
    ("lobby --json", 0, "\"servers\""),
    ("--rows 1 history --json", 0, "\"more\":true"),
    ("history --piles 0", 2, "A start of 0"),
    ("history --separator tab", 2, "--separator is for commands that take --csv"),
    ("league --bot true --csv a.csv --separator ab", 2, "or tab"),
    ("league --bot true --decisions a.csv", 2, "--decisions is for grade --sheet"),
    ("grade --bot true --decisions a.csv", 2, "--decisions is for grade --sheet"),
    ("history --gradebook a.csv", 2, "--gradebook is for grade --sheet"),
    ("grade --bot true --gradescope a.json", 2, "--gradescope is for grade --sheet"),
    ("history --csv a.csv", 2, "--csv is for grade --sheet"),
    ("review --numbers", 0, "resigned"),
    ("leaderboard --rows 1 --json", 0, "\"players\""),
    ("solve --piles 0,3 --clock 60+0 --json", 0, "B3"),
    ("solve --print", 2, "--print is for grade --sheet"),
    ("--print grade --sheet stones --level smart", 0, "so --level is not used"),
    ("grade --sheet stones", 2, "--sheet needs a PATH"),
    ("grade --sheet stones --print --json", 2, "takes no --json"),
    ("grade --sheet stones --homework a.py", 2, "--sheet takes no --homework"),
    ("grade --bot true --feedback out", 2, "--feedback is for grade --sheet"),
    ("league", 2, "league needs programs"),
    ("league --bot true --bot false --first me", 0, "A league swaps sides"),
    ("league --bot true --sheet stones", 2, "and not for league"),
    ("--name Zed class --roster nowhere.txt new Maths", 2, "nowhere.txt"),
    ("class new Maths --color never", 0, "Class code: "),
    ("class hints ROOM off --roster a.txt", 2, "--roster is for class new"),
    ("class --json report ROOM --csv a.csv", 1, "teacher"),
    ("--minutes 0.5 tournament new classic --piles 3,4 --clock 60+0", 0, "Tournament code: "),
    ("tournament new --class ROOM", 1, "teacher"),
    ("tournament new --first me", 2, "leave out --first"),
    ("tournament start ROOM --minutes 1", 2, "are for tournament new"),
    ("tournament stop ROOM --json", 2, "and tournament does not"),
    ("tournament delete ROOM", 1, "organiser"),
    ("tournament show http://SERVER/tournament/ROOM --json --csv a.csv", 1, "ROOM"),
    ("sign-in", 0, "Sign-in code: "),
    ("sign-in abc", 2, "twelve letters"),
    ("sign-out --seed 1", 0, "Nobody is signed in"),
    ("forget SERVER", 0, "Forgot the key"),
];

#[test]
fn every_released_spelling_keeps_its_meaning() {
    let server = Server::start("");
    let ana = server.user("Ana");
    let fill = |text: &str| text.replace("SERVER", &server.address).replace("ROOM", "BCDFG");
    for &(arguments, code, words) in SPELLINGS {
        let run = ana.run(&fill(arguments), "quit\n").exits(code);
        let all = format!("{}{}", run.out, run.err);
        assert!(all.contains(&fill(words)), "{arguments}: {all}");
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
        ("forget", "--server", "--yes"),
        ("delete-player", "--yes", "--name"),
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

#[cfg(unix)]
#[test]
fn rust_log_chooses_levels_and_targets_and_the_last_line_is_written() {
    let log_under = |wish: &str| {
        let operator = User::new("operator");
        let mut command = operator.command(server_binary());
        let mut server =
            Process::start(command.args(["--listen", "127.0.0.1:0"]).env("RUST_LOG", wish));
        let ana = User::new("Ana").using(Some(&server.out.after("Listening on ")));
        ana.run("--piles 3 --first me", "2\n").exits(0);
        server.signal(rustix::process::Signal::TERM);
        let log = server.finish().exits(0).err;
        ["ignoring", "moved", "ended", "stopping"].map(|word| log.contains(word))
    };
    for (wish, expected) in [
        ("", [false, false, true, true]),
        ("WARN", [false; 4]),
        ("debug", [false, true, true, true]),
        ("nim_server::hub", [false, true, true, false]),
        ("info, nim_server::hub=off,", [false, false, false, true]),
        ("nim_server=loud,nim_server::hub=debug", [true, true, true, false]),
        ("warning", [true, false, true, true]),
        ("nim-server=debug", [true, false, true, true]),
        ("[game]=debug", [true, false, true, true]),
    ] {
        assert_eq!(log_under(wish), expected, "{wish}");
    }
}

#[cfg(unix)]
#[test]
fn a_healthy_server_logs_no_warning_with_a_store_or_without() {
    for flags in ["", "--no-store"] {
        let mut server = Server::start(flags);
        let ana = server.user("Ana");
        ana.run("--piles 3 --first me", "2\n").exits(0);
        ana.run("delete-player --yes", "").exits(0);
        server.process.signal(rustix::process::Signal::TERM);
        let log = server.process.finish().exits(0).notes("stopping").err;
        assert!(!log.contains("WARN") && !log.contains("ERROR"), "{log}");
    }
}

#[cfg(unix)]
#[test]
fn a_log_that_nobody_reads_delays_no_game_and_then_says_what_it_dropped() {
    use nim_tests::Stream;

    let operator = User::new("operator");
    let mut command = operator.command(server_binary());
    command.args([
        "--listen",
        "127.0.0.1:0",
        "--no-store",
        "--limit",
        "messages-per-second=1000000",
    ]);
    let (server, log) = Process::start_unheard(command.env("RUST_LOG", "debug"));
    let address = server.out.after("Listening on ");
    // Each move is a line, and these are more than the pipe and the queue hold.
    let game = "--piles 10000 --take 1 --first me --numbers";
    User::new("Ana").using(Some(&address)).run(game, "1\n".repeat(5_000)).exits(0);
    Stream::capture(log).wait_for("lines were dropped");
}

#[test]
fn the_debug_log_says_why_the_server_closed_a_connection() {
    let operator = User::new("operator");
    let mut command = operator.command(server_binary());
    let server = Process::start(command.args(["--listen", "127.0.0.1:0"]).env("RUST_LOG", "debug"));
    let address = server.out.after("Listening on ");
    let _silent = std::net::TcpStream::connect(&address).unwrap();
    let ana = User::new("Ana").using(Some(&address));
    let first = ana.start("--piles 4 --first me");
    first.out.wait_for("remove? ");
    let _second = ana.start("resume");
    server.err.wait_for("peer=127.0.0.1}: closed reason=SeatTaken");
    server.err.wait_for("peer=127.0.0.1}: closed: it sent nothing");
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
