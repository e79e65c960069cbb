//! A stand-in for the program that opens links.

use nim_tests::{Process, User};

/// Puts an `xdg-open` in the user's folder. What is returned prints `opened LINK` for each use.
pub fn install(user: &User) -> Process {
    let script = r#"mkfifo opened
        printf '#!/bin/sh\necho "opened $1" >"%s/opened"\n' "$PWD" >xdg-open
        chmod +x xdg-open; exec 3<>opened; echo ready; exec cat <&3"#;
    let browser = Process::start(user.command("sh").args(["-ec", script]));
    browser.out.wait_for("ready");
    browser
}
