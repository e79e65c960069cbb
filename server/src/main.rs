//! The `nim-server` program.

fn main() -> std::process::ExitCode {
    nim_server::run()
}
