//! The web page on a phone with a slow link. A Node script drives Chromium and does the measuring.

use std::process::{Command, Stdio};

use nim_tests::{client_binary, is_available, server_binary, workspace};
use serde_json::Value;

/// The time from a room's link to a playable board, and the bytes of the first screen.
pub fn measure(repeats: usize) -> Vec<Value> {
    let can_run = is_available("Node", Command::new("node").arg("--version"))
        && is_available("Chromium, or no `npm ci` in tests/browser,", script().arg("--probe"));
    if !can_run {
        return Vec::new();
    }
    let output = script()
        .args([server_binary(), client_binary()])
        .arg(repeats.to_string())
        .stderr(Stdio::inherit())
        .output()
        .expect("Node runs");
    assert!(output.status.success(), "the page could not be measured");
    serde_json::from_slice(&output.stdout).expect("the script prints rows")
}

fn script() -> Command {
    let mut node = Command::new("node");
    node.arg(workspace().join("tests/browser/page-load.js"));
    node
}
