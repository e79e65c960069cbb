//! Keeps the web page's types the same as the messages.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{ClientMessage, ServerMessage};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../server/page/protocol.d.ts");
const HEADER: &str =
    "// Generated from the protocol crate: NIM_UPDATE=1 cargo test -p nim-protocol\n\n";

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_named = T::output_path().is_some();
        if is_named && self.by_name.insert(T::ident(&self.config), T::decl(&self.config)).is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

/// The declaration on one line, without the doc comments.
fn compact(declaration: &str) -> String {
    let code = declaration.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    format!("export {}\n", code.collect::<String>())
}

#[test]
fn the_pages_types_are_up_to_date() {
    let config = Config::new().with_large_int("number");
    let mut found = Declarations { config, by_name: BTreeMap::new() };
    found.visit::<ClientMessage>();
    found.visit::<ServerMessage>();
    let text = found.by_name.values().fold(HEADER.to_string(), |text, next| text + &compact(next));
    if std::env::var_os("NIM_UPDATE").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    let kept = std::fs::read_to_string(FILE).unwrap();
    assert!(kept.lines().eq(text.lines()), "stale; run NIM_UPDATE=1 cargo test -p nim-protocol");
}
