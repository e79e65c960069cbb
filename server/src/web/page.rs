//! The files that a browser gets. Only what is built into the program is ever served.
//!
//! The page's modules go out as one script and its styles as one sheet, because on a slow link
//! each round of requests costs more than all of their bytes. Both are committed in `page/bundle`,
//! so that building the server takes only Rust.

use std::io::Write;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use hyper::body::Bytes;

const INDEX: &str = include_str!("../../page/index.html");

pub(super) static ICON: Served = LazyLock::new(|| {
    File::new("image/svg+xml; charset=utf-8", include_str!("../../page/icon.svg"))
});
pub(super) static STYLES: Served = LazyLock::new(|| {
    File::new("text/css; charset=utf-8", include_str!("../../page/bundle/page.css"))
});
pub(super) static SCRIPT: Served = LazyLock::new(|| {
    File::new("text/javascript; charset=utf-8", include_str!("../../page/bundle/main.js"))
});

/// A file that is compressed when it is first asked for.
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
    File::new("text/html; charset=utf-8", &INDEX.replace("=\"/", &format!("=\"{path}/")))
}
