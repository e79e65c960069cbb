//! Processor time, latency and medians.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::games::Tally;

/// What one stretch of play came to.
#[derive(Clone, Copy)]
pub struct Window {
    pub cpu_us_per_move: f64,
    pub moves_per_second: f64,
    pub p50_us: f64,
    pub p99_us: f64,
}

/// The user and system time of all of a process's threads, to the nanosecond.
pub fn cpu_time(pid: Pid) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero())).expect("Linux");
    let nanos = threads.filter_map(|thread| {
        let counters = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        counters.split(' ').next()?.parse::<u64>().ok()
    });
    Duration::from_nanos(nanos.sum())
}

/// Watches the games, and the server `pid`, for `length`.
pub async fn window(tally: &Tally, pid: Pid, length: Duration) -> Window {
    tally.latencies.borrow_mut().clear();
    let (started, cpu_before) = (Instant::now(), cpu_time(pid));
    tokio::time::sleep(length).await;
    let (elapsed, cpu) = (started.elapsed(), cpu_time(pid).saturating_sub(cpu_before));
    let mut latencies = tally.latencies.borrow_mut();
    let moves = latencies.len();
    let mut percentile = |percent: usize| match moves {
        0 => f64::NAN,
        _ => latencies.select_nth_unstable(moves * percent / 100).1.as_secs_f64() * 1e6,
    };
    Window {
        cpu_us_per_move: cpu.as_secs_f64() * 1e6 / moves as f64,
        moves_per_second: moves as f64 / elapsed.as_secs_f64(),
        p50_us: percentile(50),
        p99_us: percentile(99),
    }
}

/// The middle value.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// `value` to two decimal places.
pub fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// How many milliseconds `work` takes.
pub fn millis<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = work();
    let elapsed = started.elapsed();
    drop(result);
    elapsed.as_secs_f64() * 1e3
}
