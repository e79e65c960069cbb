//! The scripts behind the workflows, with stand-ins for `cargo` and GitHub's `gh`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use nim_tests::{Finished, Process, User, client_binary, server_binary, workspace};

fn install(user: &User, name: &str, script: &str) {
    let file = user.write(name, &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

fn run(user: &User, script: &str, arguments: &[&str]) -> Finished {
    let path = format!("{}/bin:{}", user.home().display(), std::env::var("PATH").unwrap());
    let mut python = Command::new("python3");
    python.arg("-B").arg(workspace().join(".ci").join(script)).args(arguments);
    Process::start(python.current_dir(user.home()).env("PATH", path).env("CI", "true")).finish()
}

#[test]
fn the_readmes_commands_must_finish_a_game_and_pass_without_what_only_ci_has() {
    let user = User::new("runner");
    let cargo = |play: &str, test: &str| {
        let script = format!("case $* in run) {play};; 'test --workspace') {test};; esac");
        install(&user, "bin/cargo", &script);
        run(&user, "readme.py", &[])
    };
    let client = format!("exec '{}'", client_binary().display());
    cargo(&client, "echo tested with CI=$CI.").exits(0).prints(" wins").prints("tested with CI=.");
    cargo(&client, "exit 101").exits(101);
    cargo("echo hello", "true").exits(1).notes("did not finish a game");
}

#[test]
fn an_archive_is_attached_only_to_its_own_tag_and_after_both_programs_have_played() {
    let user = User::new("runner");
    install(&user, "bin/gh", "echo gh $*; [ $2 != view ]");
    install(&user, "broken", "exit 1");
    let (archive, broken) = ("nim-1.2.3-linux.tar", user.home().join("broken"));
    let attach = |tag: &str, client: &Path, server: &Path| {
        let folder = tempfile::tempdir().unwrap();
        symlink(client, folder.path().join("nim-client")).unwrap();
        symlink(server, folder.path().join("nim-server")).unwrap();
        let mut tar = Command::new("tar");
        tar.arg("-chf").arg(user.home().join(archive)).arg("-C").arg(folder.path()).arg(".");
        assert!(tar.status().unwrap().success());
        run(&user, "attach.py", &[tag, archive])
    };
    attach("v1.2.3", client_binary(), server_binary())
        .exits(0)
        .prints("gh release create v1.2.3 --draft")
        .prints("gh release upload v1.2.3 nim-1.2.3-linux.tar");
    for (tag, client, server, cause) in [
        ("v1.2", &*broken, &*broken, "is not of the version"),
        ("v1.2.3", &broken, &broken, "did not finish a game"),
        ("v1.2.3", client_binary(), &broken, "did not start"),
    ] {
        assert!(!attach(tag, client, server).exits(1).notes(cause).out.contains("gh release"));
    }
}
