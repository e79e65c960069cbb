//! What each path leads to. Only files that are built into the program are ever served.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use matchit::Router;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

/// The paths that get the page, which reads the rest of its address itself.
const SCREENS: [&str; 5] = ["", "/join", "/watch", "/join/{code}", "/watch/{code}"];

static ROUTES: LazyLock<Router<Route>> = LazyLock::new(|| {
    let screens = SCREENS.iter().zip(std::iter::repeat(PAGE.get_file("index.html")));
    let screens = screens.filter_map(|(path, page)| Some((path.to_string(), Route::File(page?))));
    let files = PAGE.files().map(|file| (format!("/{}", file.path().display()), Route::File(file)));
    let mut router = Router::new();
    for (path, route) in screens.chain(files).chain([("/ws".into(), Route::Socket)]) {
        router.insert(path, route).expect("no two built-in routes overlap");
    }
    router
});

/// The end of a path.
#[derive(Clone, Copy)]
pub(super) enum Route {
    Socket,
    File(&'static File<'static>),
}

/// Where `path` leads, with or without a last slash.
pub(super) fn find(path: &str) -> Option<Route> {
    ROUTES.at(path.trim_end_matches('/')).ok().map(|found| *found.value)
}

/// The media type of a built-in file.
pub(super) fn content_type(file: &File<'_>) -> &'static str {
    match file.path().extension().and_then(|ending| ending.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml; charset=utf-8",
        _ => "application/octet-stream",
    }
}
