//! What each path leads to.

use std::sync::LazyLock;

use matchit::Router;

use super::page::{self, Served};

/// The paths that get the page, which reads the rest of its address itself.
const SCREENS: [&str; 24] = [
    "",
    "/play",
    "/match",
    "/host",
    "/together",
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
    "/privacy",
    "/class",
    "/class/{code}",
    "/class/{code}/join",
    "/class/{code}/screen",
    "/class/{code}/slips",
    "/tournament",
    "/tournament/{code}",
];

static ROUTES: LazyLock<Router<Route>> = LazyLock::new(|| {
    let screens = SCREENS.map(|path| (path, Route::Screen));
    let others = [
        ("/main.js", Route::File(&page::SCRIPT)),
        ("/page.css", Route::File(&page::STYLES)),
        ("/icon.svg", Route::File(&page::ICON)),
        ("/ws", Route::Socket),
        ("/healthz", Route::Health),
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
    Health,
    Screen,
    File(&'static Served),
}

/// Where `path` leads, in any letter case, and with any punctuation that a sentence left on it.
/// A proxy may or may not have taken the `sub_path` off it.
pub(super) fn find(path: &str, sub_path: &str) -> Option<Route> {
    let path = path.trim_end_matches(|c: char| c.is_ascii_punctuation()).to_ascii_lowercase();
    // nginx doubles the slash if `proxy_pass` ends in one and its `location` does not.
    let path = path.replacen("//", "/", 1);
    let within = path.strip_prefix(&sub_path.to_ascii_lowercase());
    within
        .into_iter()
        .chain([&*path])
        .find_map(|path| ROUTES.at(path).ok())
        .map(|found| *found.value)
}
