//! Rebuilds the server when a file is added to the page, which is built into it.

fn main() {
    println!("cargo::rerun-if-changed=page");
}
