//! A student's program, to be started and typed at. `play.py` is the other end.

use serde::Deserialize;
use serde_json::json;

use super::lines::{self, Line};
use crate::python::{Lost, Python, Runner};
use crate::submission::Submission;

const SCRIPT: &str = include_str!("play.py");
/// What a step is taken to have cost when its process had to be ended.
const OVERRUN_SECONDS: f64 = 2.0;
const MOST_PAUSES_A_STEP: u32 = 3;

/// How a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum End {
    Asks,
    Exits,
    Crashes,
    Spins,
    Stalls,
    Floods,
}

/// A function that returned without having asked anything.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Call {
    pub(super) name: String,
    /// The whole numbers in what it returned, unless that was `None`.
    pub(super) returned: Option<Vec<i64>>,
}

/// All that a program did after it was started or typed at, until it asked again or ended.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Step {
    #[serde(skip)]
    pub(super) typed: Option<String>,
    pub(super) output: String,
    #[serde(skip)]
    pub(super) lines: Vec<Line>,
    pub(super) end: End,
    pub(super) error: String,
    /// The first whole number that the program drew by lot.
    pub(super) draw: Option<i64>,
    pub(super) calls: Vec<Call>,
    cpu_seconds: f64,
}

impl Step {
    /// The shape of the question that it ended on.
    pub(super) fn question(&self) -> Option<&str> {
        (self.end == End::Asks).then(|| self.lines.last().map_or("", |line| &line.shape))
    }

    /// The shapes of all its lines.
    pub(super) fn shapes(&self) -> Vec<&str> {
        self.lines.iter().map(|line| line.shape.as_str()).collect()
    }

    /// Whether it crashed or had to be stopped.
    pub(super) fn is_broken(&self) -> bool {
        !matches!(self.end, End::Asks | End::Exits)
    }

    /// How it ended, to follow "it".
    pub(super) fn ending(&self) -> String {
        match self.end {
            End::Asks => "asked again".into(),
            End::Exits => "ended".into(),
            End::Crashes => format!("crashed ({})", self.error),
            End::Spins => "ran on without end".into(),
            End::Stalls => "waited for something other than the keyboard".into(),
            End::Floods => "printed without end".into(),
        }
    }
}

/// What Python finds in a file without running it.
#[derive(Debug, Default, Deserialize)]
pub(super) struct Outline {
    /// Why the file does not compile, which leaves only its first comments known.
    pub(super) error: String,
    pub(super) comments: Vec<Comment>,
    pub(super) first_code_line: Option<u32>,
    pub(super) functions: Vec<Function>,
    /// Names that are imported, or given to a lambda or another function.
    pub(super) names: Vec<String>,
}

/// A comment, or a string that stands alone.
#[derive(Debug, Deserialize)]
pub(super) struct Comment {
    pub(super) line: u32,
    pub(super) text: String,
}

/// A `def`.
#[derive(Debug, Deserialize)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) docstring: Option<String>,
    /// Its first line, and that of the next statement at the top level.
    pub(super) lines: (u32, u32),
    /// Whether it has parameters.
    pub(super) takes: bool,
    /// Whether it returns a value.
    pub(super) gives: bool,
}

/// Which code to start.
#[derive(Clone, Debug, Default)]
pub(super) struct Target {
    pub(super) file: String,
    /// The function to call, for a file that does not start its own game.
    pub(super) entry: Option<String>,
    /// The modules whose own games are skipped when they are imported.
    pub(super) quiet: Vec<String>,
    /// Whether to supply Python 2's `raw_input`.
    pub(super) is_old: bool,
    /// The shape of a question that only waits for Enter, and so does not end a step.
    pub(super) pause: Option<String>,
}

/// One submission's process, which is started again whenever it has had to be ended.
pub(super) struct Program {
    runner: Runner,
    pause: Option<String>,
    /// The processor time that all steps have taken.
    pub(super) cpu_seconds: f64,
    /// How many steps have had to be cut off.
    pub(super) overruns: u32,
}

impl Program {
    /// Nothing is started until it is needed.
    pub(super) fn new(submission: &Submission, python: &Python) -> std::io::Result<Self> {
        Ok(Self {
            runner: python.runner(SCRIPT, submission)?,
            pause: None,
            cpu_seconds: 0.0,
            overruns: 0,
        })
    }

    /// Starts afresh. With `watch`, steps list the functions that were called.
    pub(super) async fn start(&mut self, target: &Target, seed: u32, watch: bool) -> Step {
        let Target { file, entry, quiet, is_old, pause } = target;
        self.pause.clone_from(pause);
        let run = json!({"run": file, "entry": entry, "quiet": quiet, "old": is_old, "seed": seed, "watch": watch});
        let was_running = self.runner.is_running();
        let mut reply = self.runner.ask(&run).await;
        if was_running && reply.is_err() {
            // The run before may have refused to be wound up.
            reply = self.runner.ask(&run).await;
        }
        let step = self.digest(reply, None);
        self.past_pauses(step, seed).await
    }

    /// Answers the question that it has asked. `seed` decides all that it then draws by lot.
    pub(super) async fn answer(&mut self, text: &str, seed: u32) -> Step {
        let reply = self.runner.ask(&json!({"type": text, "seed": seed})).await;
        let step = self.digest(reply, Some(text.into()));
        self.past_pauses(step, seed).await
    }

    /// Describes a file's source.
    pub(super) async fn outline(&mut self, file: &str) -> Outline {
        let unread = |_| Outline {
            error: format!("{file} is more than Python can read"),
            ..Outline::default()
        };
        self.runner.ask(&json!({"outline": file})).await.unwrap_or_else(unread)
    }

    async fn past_pauses(&mut self, mut step: Step, seed: u32) -> Step {
        for pause in 1..=MOST_PAUSES_A_STEP {
            if self.pause.is_none() || step.question() != self.pause.as_deref() {
                break;
            }
            let reply =
                self.runner.ask(&json!({"type": "", "seed": seed.wrapping_add(pause << 28)})).await;
            let more = self.digest(reply, step.typed);
            let output = format!("{}\n{}", step.output, more.output);
            step.calls.extend(more.calls);
            step = Step { lines: lines::split(&output), output, calls: step.calls, ..more };
        }
        step
    }

    fn digest(&mut self, reply: Result<Step, Lost>, typed: Option<String>) -> Step {
        let mut step = reply.unwrap_or_else(|lost| Step {
            end: match lost {
                Lost::Exited => End::Exits,
                Lost::OutOfTime => End::Spins,
                Lost::Failed(_) => End::Crashes,
            },
            error: lost.to_string(),
            typed: None,
            output: String::new(),
            lines: Vec::new(),
            draw: None,
            calls: Vec::new(),
            cpu_seconds: 0.0,
        });
        if matches!(step.end, End::Spins | End::Stalls | End::Floods) {
            self.runner.stop();
            step.cpu_seconds = OVERRUN_SECONDS;
            self.overruns += 1;
        }
        self.cpu_seconds += step.cpu_seconds;
        Step { lines: lines::split(&step.output), typed, ..step }
    }
}
