//! The files that a browser gets. Only what is built into the program is ever served.
//!
//! The page's modules go out as one script and its styles as one sheet, because on a slow link
//! each round of requests costs more than all of their bytes.

use std::io::Write;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use hyper::body::Bytes;
use include_dir::{Dir, include_dir};

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

pub(super) static ICON: Served =
    LazyLock::new(|| File::new("image/svg+xml; charset=utf-8", source("icon.svg")));
pub(super) static STYLES: Served =
    LazyLock::new(|| File::new("text/css; charset=utf-8", &styles()));
pub(super) static SCRIPT: Served =
    LazyLock::new(|| File::new("text/javascript; charset=utf-8", &script()));

/// A file that is made when it is first asked for.
pub(super) type Served = LazyLock<File>;

/// One file, in both of its encodings.
pub(super) struct File {
    pub(super) content_type: &'static str,
    pub(super) plain: Bytes,
    pub(super) gzipped: Bytes,
}

impl File {
    fn new(content_type: &'static str, text: &str) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let gzipped = encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish());
        Self {
            content_type,
            plain: text.to_string().into(),
            gzipped: gzipped.expect("writing to memory cannot fail").into(),
        }
    }
}

/// The page itself, which finds its files under `path`. It is small enough to make each time.
pub(super) fn index(path: &str) -> File {
    File::new(
        "text/html; charset=utf-8",
        &source("index.html").replace("=\"/", &format!("=\"{path}/")),
    )
}

fn source(path: &str) -> &'static str {
    let text = SOURCES.get_file(path).and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| panic!("the page has no file {path}"))
}

/// The sheets that `page.css` imports, in its order.
fn styles() -> String {
    let imports = source("page.css").lines().filter_map(|line| line.split('"').nth(1));
    imports.map(source).collect()
}

fn script() -> String {
    let mut script = String::new();
    add_module("main.js".into(), &mut Vec::new(), &mut script);
    script
}

/// Appends a module after all that it imports, without its imports and comments. The modules
/// then share one scope, so the linter has each import on one line and under its own name.
fn add_module(path: String, added: &mut Vec<String>, script: &mut String) {
    if added.contains(&path) {
        return;
    }
    added.push(path.clone());
    for line in source(&path).lines().map(str::trim) {
        if let Some(import) = line.strip_prefix("import ").and_then(|rest| rest.split('"').nth(1)) {
            add_module(resolve(&path, import), added, script);
        } else if !is_comment(line) {
            script.extend([line, "\n"]);
        }
    }
}

/// Whether a trimmed line is nothing but a comment, or a part of one.
fn is_comment(line: &str) -> bool {
    let is_block = line.starts_with("/**") || line.starts_with('*');
    line.starts_with("//")
        || (is_block && line.split_once("*/").is_none_or(|(_, code)| code.is_empty()))
}

/// The path of what the module at `importer` calls `relative`.
fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|&part| part != ".") {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}
