//! All that the referee needs of a student's program, and what it is told in return.

use serde::Deserialize;

use super::lines::Line;

/// A program that can be played. It reports, and judges nothing.
pub(super) trait Playable {
    /// Starts afresh, drawing lots from `seed`. With `watch`, steps list the functions that were called.
    async fn start(&mut self, target: &Target, seed: u32, watch: bool) -> Step;

    /// Answers the question that it has asked. `seed` decides all that it then draws by lot.
    async fn answer(&mut self, text: &str, seed: u32) -> Step;

    /// Describes a file's source.
    async fn outline(&mut self, file: &str) -> Outline;

    /// Has the next start be in a new process.
    fn forget(&mut self);
}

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
    /// It was never run, since the submission had used up its time.
    #[serde(skip)]
    Abandoned,
}

/// A function that returned.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Call {
    pub(super) name: String,
    /// Each of its arguments, where that is a whole number.
    pub(super) given: Vec<Option<i64>>,
    /// The whole numbers in what it returned, unless that was `None`.
    pub(super) returned: Option<Vec<i64>>,
    /// Whether it asked something first.
    pub(super) asked: bool,
}

/// All that a program did after it was started or typed at, until it asked again or ended.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Step {
    #[serde(skip)]
    pub(super) typed: Option<String>,
    /// What was started, if this is a run's first step.
    #[serde(skip)]
    pub(super) target: Option<Target>,
    #[serde(skip)]
    pub(super) seed: u32,
    pub(super) output: String,
    #[serde(skip)]
    pub(super) lines: Vec<Line>,
    pub(super) end: End,
    pub(super) error: String,
    /// Whether the harness or the sandbox raised that error.
    #[serde(default)]
    pub(super) is_ours: bool,
    /// The first whole number that the program drew by lot.
    pub(super) draw: Option<i64>,
    pub(super) calls: Vec<Call>,
    /// The lines of code that led to its question.
    #[serde(default)]
    pub(super) asked_at: Vec<Option<u32>>,
    /// For how long it worked or waited.
    pub(super) seconds: f64,
}

impl Step {
    /// One in which nothing happened but `output` and `end`.
    pub(super) fn new(output: String, end: End) -> Self {
        let (typed, target, seed, lines, error, is_ours, draw, calls, asked_at, seconds) =
            Default::default();
        Self {
            typed,
            target,
            seed,
            output,
            lines,
            end,
            error,
            is_ours,
            draw,
            calls,
            asked_at,
            seconds,
        }
    }

    /// Whether it had to be cut off.
    pub(super) fn is_overrun(&self) -> bool {
        matches!(self.end, End::Spins | End::Stalls | End::Floods)
    }

    /// The shape of the question that it ended on.
    pub(super) fn question(&self) -> Option<&str> {
        (self.end == End::Asks).then(|| self.lines.last().map_or("", |line| &line.shape))
    }

    /// Its last line.
    pub(super) fn prompt(&self) -> &str {
        self.lines.last().map_or("", |line| &line.text)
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
            End::Abandoned => "was too slow to be played any further".into(),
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
    /// How many parameters it has, and how many of them have no default.
    pub(super) takes: usize,
    pub(super) needs: usize,
    /// Whether its body does nothing.
    pub(super) is_empty: bool,
    /// Whether it returns a value.
    pub(super) gives: bool,
}

impl Function {
    /// Whether `text`, in small letters, opens as its docstring does.
    pub(super) fn has_docstring(&self, text: &str) -> bool {
        let first = self.docstring.as_ref().and_then(|it| it.lines().next());
        first.is_some_and(|line| text.contains(&line.to_lowercase()))
    }

    /// Its name and where it is in `file`, in the words by which feedback finds a line to show.
    pub(super) fn place(&self, file: &str) -> String {
        let file = file.rsplit('/').next().unwrap_or(file);
        format!("{} in {file} line {}", self.name, self.lines.0)
    }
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
