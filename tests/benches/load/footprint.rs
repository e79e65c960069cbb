//! The time and the memory of one command of the client, with all the processes that it starts.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, Instant};

use nim_tests::{User, client_binary};
use serde_json::{Value, json};

use crate::measure::rounded;

const SAMPLE_EVERY: Duration = Duration::from_millis(50);

/// Runs the client with `arguments`, and returns its JSON and a row of what it took.
pub fn run_client(user: &User, what: &str, arguments: &str) -> (Value, Value) {
    let report = user.home().join("report.json");
    let mut command = user.command(client_binary());
    command.args(arguments.split(' ')).arg("--json");
    command.stdout(File::create(&report).unwrap()).stderr(Stdio::null());

    let started = Instant::now();
    let mut client = command.spawn().unwrap();
    let mut peaks = [0; 3];
    while client.try_wait().unwrap().is_none() {
        let family = Vec::from_iter(with_descendants(client.id()).into_iter().map(kilobytes));
        let [shared, resident] = [0, 1].map(|kind| family.iter().map(|it| it[kind]).sum());
        for (peak, now) in peaks.iter_mut().zip([family[0][0], shared, resident]) {
            *peak = now.max(*peak);
        }
        std::thread::sleep(SAMPLE_EVERY);
    }
    let [own, shared, resident] = peaks.map(|peak| rounded(peak as f64 / 1024.0));
    let row = json!({
        "what": what,
        "seconds": rounded(started.elapsed().as_secs_f64()),
        "client_peak_mb": own,
        "with_children_peak_mb": shared,
        "summed_resident_peak_mb": resident,
    });
    (serde_json::from_slice(&fs::read(report).unwrap()).unwrap(), row)
}

/// A process's memory, with each page that it shares divided among the sharers, and then counted
/// whole. Both are 0 once it is gone.
fn kilobytes(pid: u32) -> [u64; 2] {
    let counters = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    ["Pss:", "Rss:"].map(|name| {
        let line = counters.lines().find_map(|line| line.strip_prefix(name));
        line.and_then(|line| line.trim().trim_end_matches(" kB").parse().ok()).unwrap_or(0)
    })
}

fn with_descendants(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    let descendants = children.split_whitespace().flat_map(str::parse).flat_map(with_descendants);
    [pid].into_iter().chain(descendants).collect()
}
