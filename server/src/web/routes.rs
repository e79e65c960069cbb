//! What each path leads to.

use std::sync::LazyLock;

use matchit::Router;

use super::page::{self, Served};

/// The paths that get the page, which reads the rest of its address itself.
const SCREENS: [&str; 22] = [
    "",
    "/play",
    "/match",
    "/host",
    "/join",
    "/join/{code}",
    "/watch",
    "/watch/{code}",
    "/review/{game}",
    "/learn",
    "/learn/{stage}",
    "/puzzles",
    "/games",
    "/leaderboard",
    "/sign-in",
    "/class",
    "/class/{code}",
    "/class/{code}/join",
    "/class/{code}/screen",
    "/class/{code}/slips",
    "/tournament",
    "/tournament/{code}",
];

static ROUTES: LazyLock<Router<Route>> = LazyLock::new(|| {
    let screens = SCREENS.map(|path| (path, Route::File(&page::INDEX)));
    let others = [
        ("/main.js", Route::File(&page::SCRIPT)),
        ("/page.css", Route::File(&page::STYLES)),
        ("/icon.svg", Route::File(&page::ICON)),
        ("/ws", Route::Socket),
    ];
    let mut router = Router::new();
    for (path, route) in screens.into_iter().chain(others) {
        router.insert(path, route).expect("no two built-in routes overlap");
    }
    router
});

/// The end of a path.
#[derive(Clone, Copy)]
pub(super) enum Route {
    Socket,
    File(&'static Served),
}

/// Where `path` leads, in any letter case, and with any punctuation that a sentence left on it.
pub(super) fn find(path: &str) -> Option<Route> {
    let path = path.trim_end_matches(|c: char| c.is_ascii_punctuation()).to_ascii_lowercase();
    ROUTES.at(&path).ok().map(|found| *found.value)
}
