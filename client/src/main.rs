//! The `nim-client` program.

fn main() -> std::process::ExitCode {
    nim_client::run()
}
