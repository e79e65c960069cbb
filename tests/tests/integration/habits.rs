//! What runs in plain Python runs the same under the marker. The habits are in `habits.txt`.

use std::fs;

use nim_tests::{User, workspace};
use serde_json::Value;

/// A name, and its files with their texts.
#[cfg(unix)]
type Habit = (&'static str, Vec<(&'static str, String)>);

/// Those that this computer's Python has the packages for.
#[cfg(unix)]
fn habits() -> Vec<Habit> {
    let habit = |text: &'static str| {
        let mut files = text.split("\n--- ").map(|it| it.split_once('\n').unwrap_or((it, "")));
        let (name, main) = files.next().unwrap();
        let files = [("main.py", main)].into_iter().chain(files);
        (name, files.map(|(file, text)| (file, format!("{text}\n"))).collect())
    };
    let can_run = |(_, files): &Habit| {
        files[0].1.lines().next().unwrap().strip_prefix("# Needs ").is_none_or(|package| {
            let mut python = User::new("Ana").command("python3");
            let import = python.current_dir("/").args(["-c", &format!("import {package}")]);
            import.output().unwrap().status.success()
        })
    };
    let all = include_str!("../../homework/habits/habits.txt").split("\n=== ").skip(1);
    all.map(habit).filter(can_run).collect()
}

/// Each check that a student did not pass, and why.
fn shortfalls(report: &Value) -> Vec<String> {
    let of_student = |row: &Value| {
        let short = row["checks"].as_array().unwrap().iter().filter(|it| it["result"] != "pass");
        Vec::from_iter(short.map(|it| format!("{} {}: {}", row["student"], it["check"], it["why"])))
    };
    report["students"].as_array().unwrap().iter().flat_map(of_student).collect()
}

#[test]
fn a_right_game_loses_nothing_for_its_habits() {
    let prefixes = [
        "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "import atexit, os; atexit.register(os._exit, 0)",
        "import subprocess, sys; subprocess.run('clear', shell=True); sys.stdout.fileno()",
        "from stage import WELCOME",
        "open('played.txt', 'x').close()",
        "import threading as t; done = t.Event(); t.Timer(60, done.set).start(); done.wait()",
        "a\u{f1}o = 1; assert ord('\u{f1}') == 241",
    ];
    let game = fs::read_to_string(workspace().join("tests/homework/balls.py")).unwrap();
    let teacher = User::new("Teacher");
    for (student, prefix) in prefixes.iter().enumerate() {
        teacher.write(&format!("class/s{student}/stage.py"), "WELCOME = 'Hello'\n");
        let text = game.replacen("import random", &format!("import random\n{prefix}"), 1);
        assert_ne!(text, game);
        let text = format!("# -*- coding: latin-1 -*-\n{text}");
        let latin_1 = Vec::from_iter(text.chars().map(|it| u8::try_from(it).unwrap()));
        fs::write(teacher.home().join(format!("class/s{student}/nim.py")), latin_1).unwrap();
    }
    let report = teacher.run("grade --sheet balls class --json", "").json();
    assert_eq!(report["students"].as_array().unwrap().len(), prefixes.len());
    assert_eq!(shortfalls(&report), [""; 0]);
}

#[cfg(unix)]
mod beside_plain_python {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Child, ChildStdout, Stdio};
    use std::sync::LazyLock;

    use nim_tests::Stream;
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};
    use serde_json::json;

    use super::*;

    const TYPED: [&str; 3] = ["2", "x", "1"];
    const SEED: u32 = 5;
    /// Python runs this as it starts. Typed lines are not echoed, and `getpass` does not drop them.
    const SITE: &str = "import random, termios
random.seed(SEED)
modes = termios.tcgetattr(0)
modes[3] &= ~termios.ECHO
termios.tcsetattr(0, termios.TCSANOW, modes)
termios.TCSAFLUSH = termios.TCSANOW
print('Ready', flush=True)";

    /// What the client learns of this computer's Python.
    static PYTHON: LazyLock<Value> = LazyLock::new(|| {
        let probe = workspace().join("client/homework/src/python/probe.py");
        let probe = ["-c", &fs::read_to_string(probe).unwrap()];
        let output = User::new("Ana").command("python3").args(probe).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    });

    fn executable() -> &'static str {
        PYTHON["executable"].as_str().unwrap()
    }

    fn student(files: &[(&str, String)]) -> User {
        let ana = User::new("Ana");
        files.iter().for_each(|(name, text)| drop(ana.write(name, text)));
        ana
    }

    /// What a habit prints on a terminal, without any traceback, and whether there was one.
    fn in_plain_python(files: &[(&str, String)]) -> (String, bool) {
        let (ana, site) = (student(files), User::new("Site"));
        site.write("sitecustomize.py", &SITE.replace("SEED", &SEED.to_string()));
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut python = CommandBuilder::new(executable());
        python.args(["-B", "main.py"]);
        python.cwd(ana.home());
        python.env_clear();
        ana.command("python3").get_envs().for_each(|(name, it)| python.env(name, it.unwrap()));
        python.env("PYTHONPATH", site.home());
        python.env("PYTHONUTF8", "1");
        python.env("TERM", "linux");
        let mut child = pty.slave.spawn_command(python).unwrap();
        drop(pty.slave);
        let screen = Stream::capture(pty.master.try_clone_reader().unwrap());
        screen.wait_for("Ready");
        let mut keys = pty.master.take_writer().unwrap();
        keys.write_all(format!("{}\n", TYPED.join("\n")).repeat(9).as_bytes()).unwrap();
        // The marker's `clear` prints nothing.
        let text =
            screen.whole().replace("\r\n", "\n").replace("\x1b[H\x1b[J", "").replace("\x1b[3J", "");
        child.wait().unwrap();
        let text = text.split_once("Ready\n").unwrap().1;
        text.split_once("Traceback").map_or((text.into(), false), |(text, _)| (text.into(), true))
    }

    /// The marker's scripts, started and spoken to as the client does, but with no sandbox.
    struct Marker {
        process: Child,
        replies: BufReader<ChildStdout>,
        _copy: User,
    }

    impl Marker {
        fn new(files: &[(&str, String)]) -> Self {
            let source = workspace().join("client/homework/src");
            let read = |path: &str| fs::read_to_string(source.join(path)).unwrap();
            let modules = source.join("python").read_dir().unwrap().filter_map(|entry| {
                let file = entry.unwrap().file_name().into_string().unwrap();
                Some((file.strip_suffix(".py")?.to_string(), read(&format!("python/{file}"))))
            });
            let copy = student(files);
            let mut command = copy.command(executable());
            command.args(["-B", "-c", &read("python/boot.py")]).env("LOGNAME", "ana");
            let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let replies = BufReader::new(process.stdout.take().unwrap());
            let mut marker = Self { process, replies, _copy: copy };
            let scripts =
                json!([PYTHON["path"], Value::from_iter(modules), read("marking/play.py")]);
            marker.ask(&scripts).unwrap();
            marker
        }

        fn ask(&mut self, request: &Value) -> Option<Value> {
            writeln!(self.process.stdin.as_mut()?, "{request}").ok()?;
            serde_json::from_str(&(&mut self.replies).lines().next()?.ok()?).ok()
        }

        /// The first step of a run. Like the client, it replaces a process that gives up instead.
        fn start(&mut self, files: &[(&str, String)], watch: bool) -> Value {
            let run = json!({"run": "main.py", "entry": null, "quiet": [], "old": false, "seed": SEED, "watch": watch});
            self.ask(&run).unwrap_or_else(|| {
                *self = Self::new(files);
                self.ask(&run).unwrap()
            })
        }

        /// What a run prints, and its last step.
        fn play(&mut self, files: &[(&str, String)], watch: bool) -> (String, Value) {
            let (mut step, mut text) = (self.start(files, watch), String::new());
            for line in TYPED.iter().cycle().take(99) {
                text += step["output"].as_str().unwrap();
                if step["end"] != "asks" {
                    break;
                }
                step = self.ask(&json!({"type": line, "seed": SEED})).unwrap();
            }
            (text, step)
        }
    }

    impl Drop for Marker {
        fn drop(&mut self) {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }

    fn without_lots(text: &str) -> Vec<&str> {
        text.split('\n').map(|line| line.split("By lot:").next().unwrap()).collect()
    }

    #[test]
    fn each_habit_prints_the_same_and_leaves_nothing_for_the_next_run() {
        let mut surprises = Vec::new();
        for (name, files) in habits() {
            let (plain, crashes) = in_plain_python(&files);
            let mut marker = Marker::new(&files);
            let first = marker.play(&files, false);
            let second = marker.play(&files, true);
            // The referee leaves most runs at a question.
            marker.start(&files, false);
            let third = marker.play(&files, false);
            let end = if crashes { "crashes" } else { "exits" };
            let differs = |(text, last): &&(String, Value)| {
                without_lots(text) != without_lots(&plain)
                    || *text != first.0
                    || last["end"] != end
                    || last["is_ours"] != false
            };
            if let Some((text, last)) = [&first, &second, &third].into_iter().find(differs) {
                surprises.push(format!("{name}: {plain:?} and {end}, but {text:?} and {last}"));
            }
        }
        assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    }

    #[test]
    fn each_habit_reaches_its_first_question_in_the_sandbox() {
        let (teacher, habits) = (User::new("Teacher"), habits());
        for (name, files) in &habits {
            for (file, text) in files {
                teacher.write(&format!("class/{name}/{file}"), text);
            }
        }
        let rules = "start = 'asked'\nsmallest = 7\ntake = '1-3'\nlast = 'wins'";
        let sheet = format!(
            "title = 'Habits'\nfiles = ['main.py']\n[rules]\n{rules}\n[checks.runs]\npoints = 1"
        );
        teacher.write("sheet.toml", &sheet);
        let report = teacher.run("grade --sheet sheet.toml class --json", "").json();
        assert_eq!(report["students"].as_array().unwrap().len(), habits.len());
        assert_eq!(shortfalls(&report), [""; 0]);
    }

    #[test]
    fn a_crash_is_ours_only_if_it_may_come_of_this_computer_or_a_stand_in() {
        for (text, is_ours) in [
            ("import msvcrt", true),
            ("from tkinter import *\nLabel()", true),
            ("import turtle\nint(turtle.numinput('Nim', 'Move?'))", true),
            ("import sys, tty\ntty.setraw(sys.stdin)", true),
            ("import os, sys\nos.execl(sys.executable, 'python', __file__)", true),
            ("import ctypes\nctypes.windll.kernel32", true),
            ("try: bytes(1 << 62)\nexcept MemoryError: print(stones)", true),
            ("print(stones)", false),
            ("open('scores.txt')", false),
            ("import time\ntime.sleep('1')", false),
            ("import turtle\nturtle.forward(1 / 0)", false),
        ] {
            let files = [("main.py", text.into())];
            let last = Marker::new(&files).play(&files, false).1;
            assert!(last["end"] == "crashes" && last["is_ours"] == is_ours, "{text}: {last}");
        }
    }
}
