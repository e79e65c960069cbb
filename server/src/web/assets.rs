//! The page's files, built into the program. No other file is ever served.

/// One built-in file.
pub(super) struct Asset {
    path: &'static str,
    pub(super) content_type: &'static str,
    pub(super) text: &'static str,
}

macro_rules! assets {
    ($($content_type:literal: [$($name:literal),+],)+) => {
        &[$($(Asset {
            path: concat!("/", $name),
            content_type: concat!($content_type, "; charset=utf-8"),
            text: include_str!(concat!("../../page/", $name)),
        },)+)+]
    };
}

const ASSETS: &[Asset] = assets! {
    "text/html": ["index.html"],
    "image/svg+xml": ["icon.svg"],
    "text/css": ["base.css", "board.css", "screens.css"],
    "text/javascript": [
        "board.js", "chooser.js", "dom.js", "home.js", "link.js", "main.js",
        "memory.js", "review.js", "screen.js", "seats.js", "setup.js", "sidebar.js",
        "sitting.js", "table.js", "words.js"
    ],
};

/// The file to serve at `path`. A room's link gets the page, which reads the code itself.
pub(super) fn find(path: &str) -> Option<&'static Asset> {
    let code = path.strip_prefix("/join/").or_else(|| path.strip_prefix("/watch/"));
    let is_link =
        code.is_some_and(|code| code.trim_end_matches('/').chars().all(char::is_alphanumeric));
    let path = if path == "/" || is_link { "/index.html" } else { path };
    ASSETS.iter().find(|asset| asset.path == path)
}
