//! Builds both programs, once: Cargo does not build another package's binaries for a test.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

static BUILT: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--workspace",
        "--bins",
        "--message-format=json-render-diagnostics",
    ]);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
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
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in the workspace")
}

/// The path of `nim-server`.
pub fn server_binary() -> &'static Path {
    named("nim-server")
}

/// The path of `nim-client`.
pub fn client_binary() -> &'static Path {
    named("nim-client")
}

fn named(name: &str) -> &'static Path {
    BUILT
        .iter()
        .find(|path| path.file_stem().is_some_and(|stem| stem == name))
        .expect("it was built")
}
