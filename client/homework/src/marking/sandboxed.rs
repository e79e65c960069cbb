//! A student's Python as something to be played. `play.py` is the other end.

use std::io;

use serde_json::{Value, json};

use super::playable::{End, Outline, Playable, Step, Target};
use crate::python::{Lost, Python, Runner};
use crate::submission::Submission;

/// One submission's process, which is started again whenever it has had to be ended.
pub(super) struct Sandboxed(Runner);

impl Sandboxed {
    /// Copies `submission`. Nothing is started until it is needed.
    pub(super) fn new(submission: &Submission, python: &Python) -> io::Result<Self> {
        python.runner(include_str!("play.py"), submission).map(Self)
    }

    async fn step(&mut self, request: &Value) -> Result<Step, Lost> {
        let step: Step = self.0.ask(request).await?;
        if step.is_overrun() {
            self.0.stop();
        }
        Ok(step)
    }
}

impl Playable for Sandboxed {
    async fn start(&mut self, target: &Target, seed: u32, watch: bool) -> Step {
        let Target { file, entry, quiet, is_old, .. } = target;
        let run = json!({"run": file, "entry": entry, "quiet": quiet, "old": is_old, "seed": seed, "watch": watch});
        let was_running = self.0.is_running();
        match self.step(&run).await {
            // The run before may have refused to be wound up, or left what cannot be undone.
            Err(_) if was_running => self.step(&run).await,
            step => step,
        }
        .unwrap_or_else(last_step)
    }

    async fn answer(&mut self, text: &str, seed: u32) -> Step {
        self.step(&json!({"type": text, "seed": seed})).await.unwrap_or_else(last_step)
    }

    async fn outline(&mut self, file: &str) -> Outline {
        let unread = |_| Outline {
            error: format!("{file} is more than Python can read"),
            ..Outline::default()
        };
        let (request, was_running) = (json!({"outline": file}), self.0.is_running());
        match self.0.ask(&request).await {
            Err(_) if was_running => self.0.ask(&request).await,
            outline => outline,
        }
        .unwrap_or_else(unread)
    }

    fn forget(&mut self) {
        self.0.stop();
    }
}

fn last_step(lost: Lost) -> Step {
    let end = match lost {
        Lost::Exited => End::Exits,
        Lost::OutOfTime => End::Spins,
        Lost::Failed(_) => End::Crashes,
    };
    Step { error: lost.to_string(), is_ours: end == End::Crashes, ..Step::new(String::new(), end) }
}
