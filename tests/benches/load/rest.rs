//! A server with nothing to do, and a client that has just been started.

use std::time::Duration;

use nim_tests::{Lan, Process, Server, User, server_binary};
use serde_json::{Value, json};

use crate::measure::{cpu_time, median, millis, rounded};

const IDLE: Duration = Duration::from_secs(10);
const STARTS: usize = 21;

/// The processor time of an idle server, and the time to the client's first prompt.
pub fn measure() -> Vec<Value> {
    let on_loopback = Server::start("");
    on_loopback.user("Ana").run("", "").exits(1);
    let mut idlers = vec![("idle server, with an unfinished game", &on_loopback.process)];
    let operator = Lan::create().map(|lan| (User::new("operator").at(lan.machines[0]), lan));
    let announced = operator
        .as_ref()
        .map(|(operator, _)| Process::start(&mut operator.command(server_binary())));
    idlers.extend(announced.iter().map(|server| ("idle server, announced on a LAN", server)));

    std::thread::sleep(Duration::from_secs(4));
    let before: Vec<Duration> = idlers.iter().map(|(_, server)| cpu_time(server.pid())).collect();
    std::thread::sleep(IDLE);
    let idle_row = |((what, server), before): (&(&str, &Process), Duration)| {
        let used = cpu_time(server.pid()).saturating_sub(before);
        json!({"what": what, "cpu_ms_in_10_s": rounded(used.as_secs_f64() * 1e3)})
    };
    let mut rows: Vec<Value> = idlers.iter().zip(before).map(idle_row).collect();

    let first_prompt = |user: &User| {
        let mut client = None;
        let time = millis(|| client.insert(user.start("")).out.wait_for("remove? "));
        client.map(|mut client| client.finish_with("quit\n").exits(0));
        time
    };
    let regular = User::new("Ana");
    let newcomers = median((0..STARTS).map(|_| first_prompt(&User::new("Ana"))));
    rows.push(json!({"what": "first prompt, first run ever", "ms": rounded(newcomers)}));
    rows.push(json!({"what": "first prompt, later runs", "ms": rounded(median((0..STARTS).map(|_| first_prompt(&regular))))}));
    rows
}
