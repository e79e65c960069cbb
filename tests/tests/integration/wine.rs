//! The Windows programs under Wine: with Linux ones, and in a console.

use std::env::var_os;
use std::path::PathBuf;
use std::process::Command;

use nim_tests::{Lan, Process, Server, User, is_available};

use crate::terminal::Terminal;
use crate::{browser, removals};

/// Someone with a Windows of their own, so that its sockets are made in their network namespace.
struct WindowsUser(User);

impl WindowsUser {
    fn new(user: User) -> Option<Self> {
        // All but the registry is shared with the installation in `WINEPREFIX`.
        let script = r#"test -e "$NIM_WINDOWS/nim-client.exe"; mkdir wine; cd wine
            ln -s "$WINEPREFIX/drive_c" "$WINEPREFIX/dosdevices" .
            cp "$WINEPREFIX"/*.reg "$WINEPREFIX/.update-timestamp" ."#;
        let mut setup = Command::new("sh");
        is_available("Wine with NIM_WINDOWS", setup.args(["-ec", script]).current_dir(user.home()))
            .then_some(Self(user))
    }

    fn command(&self, program: &str) -> Command {
        let (mut command, home) = (self.0.command("setarch"), self.0.home());
        // Why Wine needs fixed addresses is told in `.ci/windows`.
        command.args(["--addr-no-randomize", "wine"]);
        let path = format!("{}:{}", home.display(), std::env::var("PATH").unwrap());
        command.arg(PathBuf::from(var_os("NIM_WINDOWS").unwrap()).join(program));
        command.env("WINEPREFIX", home.join("wine")).env("WINEDEBUG", "-all").env("PATH", path);
        command.env("NIM_HOME", format!("Z:{}", home.display())).env("LC_ALL", "C.UTF-8");
        command
    }

    fn double_click(&self, program: &str) -> Terminal {
        Terminal::running(&self.command(program), (50, 120), "xterm", "")
    }
}

#[test]
fn a_windows_client_plays_a_linux_one_on_a_linux_server() {
    let server = Server::start("");
    let Some(ana) = WindowsUser::new(server.user("Añá")) else { return };
    let ben = server.user("Ben");
    let (mut host, code) = ben.host("--piles 5 --first me");
    let mut guest = Process::start(ana.command("nim-client.exe").args(["join", &code]));
    host.write("1\n");
    for game in [guest.finish_with("3\r\n"), host.finish()] {
        assert!(!game.err.contains("not private"), "{}", game.err);
        assert_eq!(removals(&game.exits(0).prints("Añá wins").out), ["1", "3"]);
    }
}

#[test]
fn a_double_clicked_client_goes_on_with_its_game_and_keeps_its_window() {
    let Some(ana) = WindowsUser::new(User::new("Ana")) else { return };
    let mut unfinished = ana.command("nim-client.exe");
    Process::start(unfinished.arg("protons")).finish_with("").exits(1);
    let mut window = ana.double_click("nim-client.exe");
    window.output.wait_for("protons");
    // Wine's console passes escape sequences on as if they were letters, so a prompt is ragged.
    window.output.wait_for("remove?");
    window.press("resign\r");
    window.output.wait_for("[y/n]");
    window.press("n\r");
    assert!(window.output.wait_for("Press Enter").contains("Computer wins"));
    window.press("\r");
    window.exits(0);
}

#[test]
fn from_a_shell_ctrl_c_keeps_the_seat_and_nothing_waits_for_enter() {
    let Some(ana) = WindowsUser::new(User::new("Ana")) else { return };
    for arguments in ["classic", "resume"] {
        let command = ana.command("nim-client.exe");
        let mut window = Terminal::running(&command, (50, 120), "xterm", arguments);
        window.output.wait_for("OOOOO");
        window.press("\x03");
        window.exits(1);
    }
}

#[test]
fn a_double_clicked_server_opens_its_page_names_the_firewall_and_keeps_an_error_in_view() {
    let Some(lan) = Lan::create() else { return };
    let Some(teacher) = WindowsUser::new(User::new("Teacher").at(lan.machines[0])) else { return };
    let browser = browser::install(&teacher.0);
    let mut window = teacher.double_click("nim-server.exe");
    assert_eq!(browser.out.after("opened "), "http://127.0.0.1:6460/");
    window.output.wait_for("firewall");
    let ana = User::new("Ana").at(lan.machines[1]);
    ana.run("--server 10.77.0.1 --piles 3 --first me", "2\n").exits(0).prints("Player wins");

    let mut second = teacher.double_click("nim-server.exe");
    assert!(second.output.wait_for("Press Enter").contains("running already"));
    browser.out.wait_for_times("opened http://127.0.0.1:6460/", 2);
    second.wait_until_raw();
    second.press("\r");
    second.exits(1);
    window.press("\x03");
    window.exits(0);
}
