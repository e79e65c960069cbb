//! The prompt in a real pseudo-terminal.

use std::io::Write;
use std::process::Command;

use nim_tests::{Lan, Server, Stream, User, client_binary};
use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

const PROMPT: &str = "How many stones would you like to remove?";
const ROWS: u16 = 100;
const COLUMNS: u16 = 120;

pub struct Terminal {
    pty: PtyPair,
    client: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    pub output: Stream,
    modes_before: String,
}

fn render(output: &str, size: PtySize) -> String {
    let columns = if size.cols == 0 { COLUMNS } else { size.cols };
    let mut screen =
        vt100::Parser::new(size.rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
    screen.process(output.as_bytes());
    screen.screen().contents().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

impl Terminal {
    fn start(user: &User, arguments: &str) -> Self {
        Self::with_columns(COLUMNS, user, arguments)
    }

    fn with_columns(cols: u16, user: &User, arguments: &str) -> Self {
        Self::open((ROWS, cols), "xterm", user, arguments)
    }

    fn open(size: (u16, u16), kind: &str, user: &User, arguments: &str) -> Self {
        Self::running(&user.command(client_binary()), size, kind, arguments)
    }

    pub fn running(
        client: &Command,
        (rows, cols): (u16, u16),
        kind: &str,
        arguments: &str,
    ) -> Self {
        let pty =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(client.get_program());
        command.args(client.get_args());
        command.args(shlex::split(arguments).unwrap());
        command.env_clear();
        command.env("TERM", kind);
        client.get_envs().for_each(|(name, value)| command.env(name, value.unwrap()));
        Self {
            modes_before: format!("{:?}", pty.master.get_termios().unwrap()),
            client: pty.slave.spawn_command(command).unwrap(),
            keys: pty.master.take_writer().unwrap(),
            output: Stream::capture(pty.master.try_clone_reader().unwrap()),
            pty,
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until the program takes keys as they are. Nothing announces that, so it looks.
    #[cfg(target_os = "linux")]
    pub fn wait_until_raw(&self) {
        let deadline = std::time::Instant::now() + nim_tests::PATIENCE;
        while format!("{:?}", self.pty.master.get_termios().unwrap()) == self.modes_before {
            assert!(std::time::Instant::now() < deadline, "it never read a key");
            std::thread::yield_now();
        }
    }

    /// Waits until the screen ends with `text`, and returns the screen.
    #[track_caller]
    fn ends_with(&self, text: &str) -> String {
        let size = self.pty.master.get_size().unwrap();
        render(&self.output.wait_until(text, |output| render(output, size).ends_with(text)), size)
    }

    #[track_caller]
    pub fn exits(mut self, code: u32) {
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

#[test]
fn a_line_that_wraps_is_shown_once_whatever_its_length_and_script() {
    let ana = User::new("Ana");
    let mut terminal = Terminal::with_columns(50, &ana, "--piles 9 --first me");
    terminal.ends_with(PROMPT);
    let size = terminal.pty.master.get_size().unwrap();
    let unwrapped = |output: &str| render(output, size).replace('\n', "");
    let mut expected = String::from("-- Turn 1 --OOOOOOOOO");
    // The first fills its row exactly, and in the last a wide character straddles the edge.
    for text in ["wxyz".into(), "0123456789".repeat(12), format!("x{}", "李".repeat(40))] {
        for (keys, shown) in [
            (format!("ay {text}"), format!("{PROMPT} ay {text}")),
            ("\x01s".into(), format!("{PROMPT} say {text}")),
            ("\r".into(), format!("{PROMPT} say {text}<Player> {text}{PROMPT}")),
        ] {
            terminal.press(&keys);
            let screen = format!("{expected}{shown}");
            terminal.output.wait_until(&screen, |output| unwrapped(output).ends_with(&screen));
        }
        expected += &format!("{PROMPT} say {text}<Player> {text}");
    }
}

#[test]
fn each_editing_key_does_what_it_does_in_a_shell() {
    let ana = User::new("Ana");
    let mut terminal = Terminal::start(&ana, "");
    terminal.ends_with(PROMPT);
    for (keys, said) in [
        ("say aXb\x02\x02\x04\x05\x04\r", "ab"),
        ("junk say c\x1b[H\x1bf\x15\x1b[Fd\r\n", "cd"),
        ("say e f\x17g\x1bOD\x1bOD\x0b\n", "e"),
        ("say 李龙\x1b[D小\r", "李小龙"),
        ("say draft\x1b[A\x1b[A\x1b[B\x1b[B\r", "draft"),
        ("say \x1b[200~pasted\x1b[201~\r", "pasted"),
    ] {
        terminal.press(keys);
        assert!(!terminal.ends_with(&format!("<Player> {said}\n{PROMPT}")).contains("Invalid"));
    }
}

#[test]
fn a_resized_terminal_wraps_at_its_new_width() {
    let ana = User::new("Ana");
    let mut terminal = Terminal::with_columns(50, &ana, "--piles 9 --first me");
    terminal.ends_with(PROMPT);
    terminal.pty.master.resize(PtySize { rows: ROWS, cols: 100, ..PtySize::default() }).unwrap();
    terminal.press("say past the fiftieth column");
    terminal.ends_with("column");
    terminal.press("!");
    terminal.ends_with(&format!("OOOOOOOOO\n\n{PROMPT} say past the fiftieth column!"));
}

#[test]
fn a_dumb_terminal_gets_no_escapes() {
    let ana = User::new("Ana");
    let mut terminal = Terminal::open((ROWS, COLUMNS), "dumb", &ana, "--piles 3 --first me");
    terminal.ends_with(PROMPT);
    terminal.press("2\r");
    assert!(!terminal.output.wait_for("Play again?").contains('\x1b'));
}

#[test]
fn closing_the_terminal_ends_the_client_even_if_it_is_sent_no_signal() {
    let ana = User::new("Ana");
    let PtyPair { master, slave } = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(client_binary());
    command.set_controlling_tty(false);
    command.env_clear();
    command.env("NIM_HOME", ana.home());
    let mut client = slave.spawn_command(command).unwrap();
    let mut screen = std::io::BufReader::new(master.try_clone_reader().unwrap());
    std::io::BufRead::skip_until(&mut screen, b'?').unwrap();
    drop((screen, master, slave));
    assert_eq!(client.wait().unwrap().exit_code(), 1);
}

#[test]
fn a_rooms_code_link_and_qr_code_all_fit_80_by_24() {
    let Some(lan) = Lan::create() else { return };
    let ana = User::new("Ana").at(lan.machines[0]);
    let addresses = "PATH=$PATH:/usr/sbin:/sbin; for n in 1 2 3; do ip addr add 192.168.10$n.200/24 dev lan; done";
    assert!(ana.command("sh").args(["-ec", addresses]).status().unwrap().success());
    let mut terminal = Terminal::open((24, 80), "xterm", &ana, "host");
    let code = terminal.output.after("Room code: ");
    terminal.output.wait_for("█");
    terminal.press("x");
    let screen = terminal.ends_with("\nx");
    assert!(screen.starts_with(&format!("Room code: {code}\n")), "{screen}");
    for way in
        [format!("join {code} or"), format!("join {code} --server"), format!("/join/{code}\n")]
    {
        assert!(screen.contains(&way), "{screen}");
    }
    assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_brings_the_line_back() {
    let ana = User::new("Ana");
    let mut shell = ana.command("sh");
    shell.env("NIM", client_binary());
    let script = r#"-mc '"$NIM" --piles 3 --first me; echo paused; read line; fg >/dev/null'"#;
    let mut terminal = Terminal::running(&shell, (ROWS, COLUMNS), "xterm", script);
    terminal.ends_with(PROMPT);
    terminal.press("2\x1a");
    terminal.ends_with("paused");
    assert_eq!(format!("{:?}", terminal.pty.master.get_termios().unwrap()), terminal.modes_before);
    terminal.press("\r");
    terminal.ends_with(&format!("{PROMPT} 2"));
    terminal.press("\r");
    terminal.ends_with("Player wins\nPlay again? [y/n]");
}
