//! Stands between the referee and a program: presses Enter at its pauses, and counts its time.

use super::lines;
use super::playable::{Outline, Playable, Step, Target};

/// What a step is taken to have cost when it had to be cut off.
const OVERRUN_SECONDS: f64 = 2.0;
const MOST_PAUSES_A_STEP: u32 = 3;

/// A program as the referee meets it.
pub(super) struct Harness<P> {
    program: P,
    pause: Option<String>,
    /// The processor time that all steps have taken.
    pub(super) cpu_seconds: f64,
    /// How many steps have had to be cut off.
    pub(super) overruns: u32,
}

impl<P: Playable> Harness<P> {
    /// Around `program`, which has used no time.
    pub(super) fn new(program: P) -> Self {
        Self { program, pause: None, cpu_seconds: 0.0, overruns: 0 }
    }

    /// [`Playable::start`], as far as the first question that is no pause.
    pub(super) async fn start(&mut self, target: &Target, seed: u32, watch: bool) -> Step {
        self.pause.clone_from(&target.pause);
        let step = self.program.start(target, seed, watch).await;
        self.past_pauses(step, seed).await
    }

    /// [`Playable::answer`], as far as the next such question.
    pub(super) async fn answer(&mut self, text: &str, seed: u32) -> Step {
        let step = self.program.answer(text, seed).await;
        Step { typed: Some(text.into()), ..self.past_pauses(step, seed).await }
    }

    /// [`Playable::outline`].
    pub(super) async fn outline(&mut self, file: &str) -> Outline {
        self.program.outline(file).await
    }

    async fn past_pauses(&mut self, mut step: Step, seed: u32) -> Step {
        let mut pauses = 1..=MOST_PAUSES_A_STEP;
        loop {
            self.cpu_seconds += if step.is_overrun() { OVERRUN_SECONDS } else { step.cpu_seconds };
            self.overruns += u32::from(step.is_overrun());
            step.lines = lines::split(&step.output);
            let is_paused = self.pause.is_some() && step.question() == self.pause.as_deref();
            let Some(pause) = pauses.next().filter(|_| is_paused) else { return step };
            let mut more = self.program.answer("", seed.wrapping_add(pause << 28)).await;
            step.calls.append(&mut more.calls);
            step = Step {
                output: format!("{}\n{}", step.output, more.output),
                calls: step.calls,
                ..more
            };
        }
    }
}
