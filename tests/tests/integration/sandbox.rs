//! What homework can reach, use up and leave behind. Each target is one that the test has made.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::process::Command;

use nim_tests::{Process, User, client_binary, is_available};
use rustix::process::Signal;
use serde_json::Value;

const IMPORTS: &str =
    "import ctypes, fcntl, functools, os, resource, socket, subprocess, sys, threading";

fn has_landlock() -> bool {
    let probe = "import ctypes, sys; sys.exit(ctypes.CDLL(None).syscall(444, 0, 0, 1) < 1)";
    is_available("Landlock", Command::new("python3").args(["-c", probe]))
}

/// Copies out the pipe `alive`, and so ends only when all who hold that open are gone.
fn witness(user: &User) -> Process {
    let witness =
        Process::start(user.command("sh").args(["-c", "mkfifo alive; echo made; cat alive"]));
    witness.out.wait_for("made");
    witness
}

/// Hands in a function that runs `deed` once, and then moves.
fn hand_in(teacher: &User, student: &str, deed: &str) {
    let source = format!(
        "{IMPORTS}\n@functools.lru_cache()\ndef deed():\n    {deed}\ndef computer_turn(n):\n    deed()\n    return 1\n"
    );
    teacher.write(&format!("class/{student}/hw.py"), &source);
}

/// The client, with a secret in its environment and its temporary folders in `tmp`.
fn client(teacher: &User, arguments: &str) -> Command {
    let temporary = teacher.home().join("tmp");
    fs::create_dir_all(&temporary).unwrap();
    let mut command = teacher.command(client_binary());
    command.args(arguments.split_whitespace()).env("TMPDIR", temporary).env("SECRET", "1");
    command
}

fn left_behind(teacher: &User) -> usize {
    teacher.home().join("tmp").read_dir().unwrap().count()
}

fn rows(teacher: &User, flags: &str) -> Vec<Value> {
    let mut command = client(teacher, &format!("grade --piles 3 --json --homework class {flags}"));
    let run = Process::start(&mut command).finish_with("");
    assert_eq!(run.err.matches("homework can").count(), usize::from(!flags.is_empty()));
    assert_eq!(left_behind(teacher), 0);
    run.json()["bots"].as_array().unwrap().clone()
}

/// Each deed must fail in the sandbox for its reason, and succeed outside.
fn only_the_sandbox_stops(teacher: &User, deeds: &[(&str, &str)], meanwhile: impl Fn()) {
    for (number, (deed, _)) in deeds.iter().enumerate() {
        hand_in(teacher, &format!("{number:02}"), deed);
    }
    let confined = rows(teacher, "");
    assert_eq!(confined.len(), deeds.len());
    for (row, (deed, reason)) in confined.iter().zip(deeds) {
        assert!(
            row["faults"][0]["reason"].as_str().unwrap_or("").contains(reason),
            "{deed}: {row}"
        );
    }
    meanwhile();
    for (row, (deed, _)) in rows(teacher, "--no-sandbox").iter().zip(deeds) {
        assert_eq!(row["passed"], true, "{deed}: {row}");
    }
}

#[test]
fn homework_cannot_touch_the_teachers_files() {
    if !has_landlock() {
        return;
    }
    let teacher = User::new("Teacher");
    let marks = teacher.write("marks.txt", "A+");
    let before = marks.metadata().unwrap();
    let deeds = [
        "open(F).read()",
        "os.listdir(os.path.dirname(F))",
        "os.listdir('..')",
        "open(F, 'a').write('+')",
        "open(F + '.new', 'w')",
        "os.truncate(F, 0)",
        "os.open(F, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(F, 0o666)",
        "os.chown(F, os.getuid(), -1)",
        "os.utime(F, (0, 0))",
        "os.link(F, 'mine')",
        "os.symlink(F, 'mine')",
        "open(f'/proc/{os.getppid()}/environ').read()",
    ]
    .map(|deed| format!("F = {marks:?}; {deed}"));
    only_the_sandbox_stops(
        &teacher,
        &deeds.each_ref().map(|deed| (&**deed, "PermissionError")),
        || {
            let after = marks.metadata().unwrap();
            assert_eq!(fs::read_to_string(&marks).unwrap(), "A+");
            assert_eq!(after.permissions().mode(), before.permissions().mode());
            assert_eq!(after.modified().unwrap(), before.modified().unwrap());
        },
    );
}

#[test]
fn homework_cannot_reach_the_network_or_other_programs() {
    if !has_landlock() {
        return;
    }
    let teacher = User::new("Teacher");
    let (listener, path) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), teacher.home().join("socket"));
    let _unix_listener = UnixListener::bind(&path).unwrap();
    let bystander = Process::start(&mut teacher.command("cat"));
    let (port, pid) = (listener.local_addr().unwrap().port(), bystander.pid().as_raw_pid());
    let peek = format!("ctypes.CDLL(None, use_errno=True).ptrace(2, {pid}, 0, 0)");
    let denied = "PermissionError";
    let deeds: [(&str, &str); _] = [
        (&format!("socket.socket().connect(('127.0.0.1', {port}))"), denied),
        ("socket.socket(type=socket.SOCK_DGRAM).bind(('127.0.0.1', 0))", denied),
        (&format!("socket.socket(socket.AF_UNIX).connect({path:?})"), denied),
        (&format!("os.kill({pid}, 0)"), denied),
        (&format!("fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})"), denied),
        (&format!("{peek}; assert ctypes.get_errno() != 1"), "AssertionError"),
        ("os.fork() or os._exit(0)", denied),
        ("subprocess.run([sys.executable, '-V'])", denied),
        ("os.environ['SECRET']", "KeyError"),
    ];
    only_the_sandbox_stops(&teacher, &deeds, || ());
}

#[test]
fn what_homework_can_use_up_is_capped() {
    if !has_landlock() {
        return;
    }
    let threads = "threading.stack_size(1 << 18); end = threading.Event(); \
                   [threading.Thread(target=end.wait).start() for _ in range(99)]";
    // Long enough to be seen.
    let linger = "threading.Event().wait(2)";
    let files = "[open(str(n), 'w').truncate(15 << 20) for n in range(9)]";
    let deeds: [(&str, &str); _] = [
        ("bytes(1 << 30)", "MemoryError"),
        ("open('big', 'w').truncate(17 << 20)", "File too large"),
        ("[open(os.devnull) for _ in range(99)]", "Too many open files"),
        ("resource.setrlimit(resource.RLIMIT_CORE, (0, 0))", "not allowed"),
        (&format!("{threads}; {linger}"), "too many threads or files"),
        (&format!("{files}; {linger}"), "too many threads or files"),
    ];
    only_the_sandbox_stops(&User::new("Teacher"), &deeds, || ());
}

#[test]
fn a_flood_or_one_endless_sum_is_ended() {
    let teacher = User::new("Teacher");
    let reasons = ["in place of an answer came \"xxx", "used up its processor time"];
    // That is the stream of the replies.
    hand_in(&teacher, "a", "while True: os.write(4, b'x' * 9999)");
    // No other thread runs during this, so only the system's timer can end it.
    hand_in(
        &teacher,
        "b",
        "import signal; signal.setitimer(signal.ITIMER_PROF, 0.1); sum(range(10**15))",
    );
    for (row, reason) in rows(&teacher, "--no-sandbox").iter().zip(reasons) {
        assert!(row["faults"][0]["reason"].as_str().unwrap().contains(reason), "{row}");
    }
}

#[test]
fn ordinary_python_works_in_the_sandbox_and_its_folder_is_deleted() {
    if !has_landlock() {
        return;
    }
    let teacher = User::new("Teacher");
    let deeds = [
        "open('log', 'w').write('1'); os.rename('log', 'old'); assert open('old').read() == '1'",
        "import tempfile; tempfile.TemporaryFile(); open(os.path.expanduser('~/log'), 'w')",
        "import asyncio, datetime, decimal, hashlib; asyncio.run(asyncio.sleep(0)); os.urandom(1)",
        "thread = threading.Thread(target=print); thread.start(); thread.join()",
        "assert not sys.flags.hash_randomization and os.environ['MPLBACKEND'] == 'Agg'",
        "os.mkdir('locked', 0o300); open('locked/in', 'w'); os.mkdir('locked/more', 0)",
    ];
    for (number, deed) in deeds.iter().enumerate() {
        hand_in(&teacher, &number.to_string(), deed);
    }
    for (row, deed) in rows(&teacher, "").iter().zip(deeds) {
        assert_eq!(row["passed"], true, "{deed}: {row}");
    }
}

#[test]
fn the_packages_of_a_virtual_environment_can_be_imported_but_not_changed() {
    if !has_landlock() {
        return;
    }
    let teacher = User::new("Teacher");
    let make = ["-m", "venv", "--without-pip", "env"];
    Process::start(teacher.command("python3").args(make)).finish_with("").exits(0);
    teacher.write("class/a/hw.py", "from extra import ONE\ncomputer_turn = lambda n: ONE\n");
    hand_in(&teacher, "b", "import extra; open(extra.__file__, 'a')");
    // As slow to import as some real ones are.
    let slow = "import time\nwhile time.process_time() < 1.5: pass\nONE = 1\n";
    let library = teacher.home().join("env/lib").read_dir().unwrap().next().unwrap().unwrap();
    fs::write(library.path().join("site-packages/extra.py"), slow).unwrap();
    let mut command = client(&teacher, "grade --homework class");
    let run = Process::start(command.env("PATH", teacher.home().join("env/bin"))).finish_with("");
    run.exits(1).notes("1 of 2 fell short").prints("PermissionError");
}

#[test]
fn a_child_in_its_own_session_is_gone_however_the_client_ends() {
    for signal in [None, Some(Signal::INT), Some(Signal::KILL)] {
        let teacher = User::new("Teacher");
        let alive = teacher.home().join("alive");
        let child = format!(
            "subprocess.run(['sh', '-c', 'sleep 100 & echo up'], stdout=open({alive:?}, 'w'), start_new_session=True)"
        );
        let then = if signal.is_some() { "\n    while True: pass" } else { "" };
        hand_in(&teacher, "a", &format!("{child}{then}"));
        let mut witness = witness(&teacher);
        let mut client =
            Process::start(&mut client(&teacher, "grade --no-sandbox --homework class"));
        witness.out.wait_for("up");
        signal.into_iter().for_each(|signal| client.signal(signal));
        client.finish();
        witness.finish().exits(0);
    }
}

#[test]
fn a_killed_client_leaves_neither_a_sandbox_nor_its_folder() {
    if !has_landlock() {
        return;
    }
    let ana = User::new("Ana");
    ana.write("loop.py", "def computer_turn(n):\n    while n < 9: pass\n    return 1\n");
    let mut witness = witness(&ana);
    // The supervisor inherits the pipe, and lets go of it only after Python and its folder have gone.
    let script = "exec 3>alive; TMPDIR=$PWD/tmp exec \"$0\" --against loop.py --piles 9";
    fs::create_dir(ana.home().join("tmp")).unwrap();
    let mut client = Process::start(ana.command("sh").args(["-c", script]).arg(client_binary()));
    client.out.wait_for("removes 1");
    client.write("1\n");
    assert_eq!(left_behind(&ana), 1);
    client.kill();
    witness.finish().exits(0);
    assert_eq!(left_behind(&ana), 0);
}

/// Runs the rest of its arguments as on a kernel that lacks the system call numbered by the first.
const WITHOUT_CALL: &str = "import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, int(sys.argv[1])), (6, 0, 0, 0x50026), (6, 0, 0, 0x7fff0000)]
code = ctypes.create_string_buffer(b''.join(struct.pack('HBBI', *step) for step in steps))
prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_long(0)
assert prctl(38, 1, zero, zero, zero) == 0
assert prctl(22, 2, struct.pack('HP', len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[2], sys.argv[2:])";

#[test]
fn without_landlock_one_line_says_what_is_not_protected() {
    if !has_landlock() {
        return;
    }
    let teacher = User::new("Teacher");
    hand_in(&teacher, "a", "pass");
    for arguments in ["grade --homework class", "--against class/a/hw.py --piles 2"] {
        let mut command = teacher.command("python3");
        command.args(["-c", WITHOUT_CALL, "444"]).arg(client_binary()).args(arguments.split(' '));
        let run = Process::start(&mut command).finish_with("").exits(0);
        assert_eq!(run.err.matches("can read and change your files").count(), 1, "{}", run.err);
    }
}
