//! Stands between the referee and a program: presses Enter at its pauses, and counts its time.

use super::lines;
use super::playable::{End, Outline, Playable, Step, Target};

/// The time that one submission's games may take, and the most with its failures played again.
const MOST_SECONDS: f64 = 18.0;
const MOST_WITH_WITNESSES: f64 = 23.0;
/// The least that a step is taken to have cost when it ran on without end.
const SPIN_SECONDS: f64 = 2.0;
/// What the referee's own work on a step, and on each of its lines and bytes, is taken to cost.
const STEP_SECONDS: f64 = 1e-4;
const LINE_SECONDS: f64 = 2e-5;
const BYTE_SECONDS: f64 = 1e-6;
const MOST_PAUSES_A_STEP: u32 = 3;

/// A program as the referee meets it.
pub(super) struct Harness<P> {
    program: P,
    counts_up: bool,
    pause: Option<String>,
    limit: f64,
    /// The time that all steps have worked or waited, to which a busy machine does not add.
    pub(super) seconds: f64,
    /// How many steps have had to be cut off.
    pub(super) overruns: u32,
    /// How many steps have been refused for lack of time.
    pub(super) abandoned: u32,
}

impl<P: Playable> Harness<P> {
    /// Around `program`, which has used no time, and whose game `counts_up` or down.
    pub(super) fn new(program: P, counts_up: bool) -> Self {
        let (pause, seconds, overruns, abandoned) = Default::default();
        Self { program, counts_up, pause, limit: MOST_SECONDS, seconds, overruns, abandoned }
    }

    /// [`Playable::start`], as far as the first question that is no pause.
    pub(super) async fn start(&mut self, target: &Target, seed: u32, watch: bool) -> Step {
        self.pause.clone_from(&target.pause);
        let step = match self.abandon() {
            Some(step) => step,
            None => self.program.start(target, seed, watch).await,
        };
        Step { target: Some(target.clone()), seed, ..self.past_pauses(step, seed).await }
    }

    /// [`Playable::answer`], as far as the next such question.
    pub(super) async fn answer(&mut self, text: &str, seed: u32) -> Step {
        let step = match self.abandon() {
            Some(step) => step,
            None => self.program.answer(text, seed).await,
        };
        Step { typed: Some(text.into()), seed, ..self.past_pauses(step, seed).await }
    }

    /// [`Playable::outline`].
    pub(super) async fn outline(&mut self, file: &str) -> Outline {
        self.program.outline(file).await
    }

    /// [`Playable::forget`], with the time that is kept back for playing failures again.
    pub(super) fn forget(&mut self) {
        self.limit = MOST_WITH_WITNESSES;
        self.program.forget();
    }

    /// Whether no more will be played.
    pub(super) fn is_out_of_time(&self) -> bool {
        self.seconds > self.limit
    }

    fn abandon(&mut self) -> Option<Step> {
        self.abandoned += u32::from(self.is_out_of_time());
        self.is_out_of_time().then(|| Step::new(String::new(), End::Abandoned))
    }

    async fn past_pauses(&mut self, mut step: Step, seed: u32) -> Step {
        let mut pauses = 1..=MOST_PAUSES_A_STEP;
        loop {
            step.lines = lines::split(&step.output, self.counts_up);
            self.seconds += STEP_SECONDS + LINE_SECONDS * step.lines.len() as f64;
            self.seconds += BYTE_SECONDS * step.output.len() as f64;
            // One that the system had to end has reported nothing.
            self.seconds +=
                step.seconds.max(if step.end == End::Spins { SPIN_SECONDS } else { 0.0 });
            self.overruns += u32::from(step.is_overrun());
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
