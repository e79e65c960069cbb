//! Builds both programs, once: Cargo does not build another package's binaries for a test.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

static BUILT: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    if let Some(folder) = std::env::var_os("NIM_PROGRAMS") {
        // An unpacked archive; or under Wine, where there is no Cargo to ask, the cross build.
        let folder = std::path::absolute(folder).expect("a path");
        let path = |name| folder.join(name).with_extension(std::env::consts::EXE_EXTENSION);
        return ["nim-client", "nim-server"].map(path).into();
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(
        "build --quiet --workspace --bins --message-format=json-render-diagnostics".split(' '),
    );
    // Cargo set these for the test. Seeing them, ring would be built again, with all that depends on it.
    for (name, _) in std::env::vars_os() {
        let is_set = |start| name.to_string_lossy().starts_with(start);
        if ["CARGO_MANIFEST_", "CARGO_PKG_"].into_iter().any(is_set) {
            cargo.env_remove(name);
        }
    }
    // Examples bring in the tests' features, so that Cargo reuses the libraries that it built for those.
    cargo.arg(if cfg!(debug_assertions) { "--examples" } else { "--release" });
    let output =
        cargo.current_dir(workspace()).stderr(Stdio::inherit()).output().expect("cargo runs");
    assert!(output.status.success(), "the programs do not build");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .filter_map(|message| message.ok()?["executable"].as_str().map(PathBuf::from))
        .collect()
});

/// The top folder of the checkout.
pub fn workspace() -> &'static Path {
    // Under Wine, the path that was built in lacks its drive.
    static PACKAGE: LazyLock<PathBuf> =
        LazyLock::new(|| std::path::absolute(env!("CARGO_MANIFEST_DIR")).expect("a path"));
    PACKAGE.parent().expect("the package is in the workspace")
}

/// The path of `nim-server`.
pub fn server_binary() -> &'static Path {
    named("nim-server")
}

/// The path of `nim-client`.
pub fn client_binary() -> &'static Path {
    named("nim-client")
}

/// The path of a program of a past release, counted from 1, under the folder that `NIM_RELEASES` names.
pub fn released_binary(release: u32, name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("NIM_RELEASES").unwrap_or_default();
    let path = Path::new(&folder).join(release.to_string()).join(name);
    let is_built = is_available(
        "NIM_RELEASES",
        Command::new(path.canonicalize().unwrap_or_default()).arg("--version"),
    );
    path.canonicalize().ok().filter(|_| is_built)
}

/// Whether `probe` succeeds. If not, it says that a test is skipped for want of `what`,
/// except in CI, where that fails the test.
pub fn is_available(what: &str, probe: &mut Command) -> bool {
    let works = probe.output().is_ok_and(|output| output.status.success());
    if !works {
        assert!(std::env::var_os("CI").is_none(), "CI needs {what}");
        // Straight to the stream, since the test runner hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "skipped: no {what} here");
    }
    works
}

fn named(name: &str) -> &'static Path {
    BUILT
        .iter()
        .find(|path| path.file_stem().is_some_and(|stem| stem == name))
        .expect("it was built")
}
