//! The prompt in a real pseudo-terminal.

use std::io::Write;

use nim_tests::{Server, Stream, User, client_binary};
use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

const PROMPT: &str = "How many stones would you like to remove?";
const ROWS: u16 = 100;
const COLUMNS: u16 = 120;

struct Terminal {
    pty: PtyPair,
    client: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Stream,
    modes_before: String,
}

fn render(output: &str) -> String {
    let mut screen = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
    screen.process(output.as_bytes());
    screen.screen().contents().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

impl Terminal {
    fn start(user: &User, arguments: &str) -> Self {
        Self::with_columns(COLUMNS, user, arguments)
    }

    fn with_columns(cols: u16, user: &User, arguments: &str) -> Self {
        let pty = native_pty_system()
            .openpty(PtySize { rows: ROWS, cols, ..PtySize::default() })
            .unwrap();
        let mut command = CommandBuilder::new(client_binary());
        command.args(shlex::split(arguments).unwrap());
        command.env_clear();
        command.env("TERM", "xterm");
        user.command("").get_envs().for_each(|(name, value)| command.env(name, value.unwrap()));
        Self {
            modes_before: format!("{:?}", pty.master.get_termios().unwrap()),
            client: pty.slave.spawn_command(command).unwrap(),
            keys: pty.master.take_writer().unwrap(),
            output: Stream::capture(pty.master.try_clone_reader().unwrap()),
            pty,
        }
    }

    fn press(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until the screen ends with `text`, and returns the screen.
    #[track_caller]
    fn ends_with(&self, text: &str) -> String {
        render(&self.output.wait_until(text, |output| render(output).ends_with(text)))
    }

    #[track_caller]
    fn exits(mut self, code: u32) {
        assert_eq!(self.client.wait().unwrap().exit_code(), code);
        assert_eq!(format!("{:?}", self.pty.master.get_termios().unwrap()), self.modes_before);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.client.try_wait(), Ok(None)) {
            let _ = self.client.kill();
        }
    }
}

#[test]
fn a_line_can_be_edited_and_recalled_and_a_terminal_is_asked_to_play_again() {
    let ana = User::new("Ana");
    let mut terminal = Terminal::start(&ana, "--piles 3 --first me");
    terminal.ends_with(&format!("-- Turn 1 --\nOOO\n\n{PROMPT}"));
    terminal.press("x9\x7f2\x1b[D\x7f\r");
    assert!(
        terminal
            .ends_with("Play again? [y/n]")
            .contains(&format!("{PROMPT} 2\nPlayer removes 2\n\nGame Over!\nPlayer wins\n"))
    );
    terminal.press("y\n");
    terminal.ends_with(PROMPT);
    terminal.press("\x1b[A\x1b[A\r");
    terminal.ends_with("Score: Player 2, Computer 0\nPlay again? [y/n]");
    terminal.press("n\r");
    terminal.exits(0);
}

#[test]
fn a_notice_does_not_tear_a_line_and_an_early_move_is_not_saved() {
    let server = Server::start("--grace 1");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    let (mut host, code) = ana.host("--piles 9 --first me");
    let mut terminal = Terminal::start(&ben, &format!("join {code}"));
    terminal.ends_with("Waiting for Ana...");
    terminal.press("3\r");
    terminal.ends_with("It is not your turn, so that move was not played.");
    terminal.press("say hel");
    terminal.ends_with("\nsay hel");
    host.write("say hi\n1\n");
    let screen = terminal.ends_with(&format!(
        "<Ana> hi\nAna removes 1\n\n-- Turn 2 --\nOOOOOOOO\n\n{PROMPT} say hel"
    ));
    assert_eq!(screen.matches("say hel").count(), 1);
    terminal.press("lo\r");
    host.err.wait_for("<Ben> hello");

    host.kill();
    terminal.ends_with(&format!("Type claim to take the win, or keep waiting.\n{PROMPT}"));
    terminal.press("claim\r");
    assert!(!terminal.ends_with("Ben wins (Ana left)\nAna has left.").contains("Ben removes"));
    terminal.exits(0);
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let ana = User::new("Ana");
    for (keys, code) in [("2\x03", 1), ("\x04", 1), ("quit\r", 0)] {
        let mut terminal = Terminal::start(&ana, "");
        terminal.ends_with(PROMPT);
        terminal.press(keys);
        terminal.exits(code);
    }
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let terminal = Terminal::start(&ana, "resume");
        terminal.ends_with(PROMPT);
        kill_process(Pid::from_raw(terminal.client.process_id().unwrap() as i32).unwrap(), signal)
            .unwrap();
        terminal.exits(1);
    }
    Terminal::start(&ana, "balls --piles 3").exits(2);

    let server = Server::start("--no-store");
    let ben = server.user("Ben");
    let terminal = Terminal::start(&ben, "");
    terminal.ends_with(PROMPT);
    server.process.signal(Signal::TERM);
    terminal.exits(1);
}

#[test]
fn editing_text_in_any_script_does_not_crash_the_client() {
    let ana = User::new("Ana");
    let mut terminal = Terminal::start(&ana, "");
    terminal.ends_with(PROMPT);
    // Ctrl-W, Ctrl-Left, Delete and Backspace, around characters of several bytes.
    terminal.press("say 李小龙 é\x17\x17\x1b[3~\x1b[1;5D\x17e\u{301}\x7f\x1b[3~\r");
    terminal.press("quit\r");
    terminal.exits(0);
}

#[test]
fn the_piles_come_before_the_prompt_even_on_a_terminal_of_no_size() {
    let ana = User::new("Ana");
    let terminal = Terminal::with_columns(0, &ana, "--piles 9 --first me");
    let output = terminal.output.wait_for(PROMPT);
    assert!(output[..output.find(PROMPT).unwrap()].contains("OOOOOOOOO"));
    assert!(!output.contains("\x1b[41A"), "each column was taken for a row");
}
