//! What a server tells the room: its addresses, its screen and its name on the LAN.

use nim_tests::{Lan, Process, Stream, User, server_binary};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

#[test]
fn the_address_that_the_room_can_reach_comes_before_any_virtual_one() {
    let Some(lan) = Lan::create() else { return };
    lan.machines[0].configure(
        "add() { name=$1; shift; ip link add $name type veth peer name x$name; ip addr add \"$@\" dev $name
                 ip link set x$name up; ip link set $name up; }
         add tun0 10.8.0.2/24; add docker0 172.17.0.1/16; add office 100.64.0.7/32
         ip route add default dev tun0",
    );
    let operator = User::new("operator").at(lan.machines[0]);
    let server = Process::start(&mut operator.command(server_binary()));
    assert_eq!(server.out.after("--server "), "10.77.0.1");
    assert_eq!(server.out.after("http://"), "10.77.0.1:6460/");
}

#[test]
fn on_a_projector_the_link_and_the_qr_code_stay_in_view_while_people_play() {
    let Some(lan) = Lan::create() else { return };
    lan.machines[0].configure("for n in 1 2 3; do ip addr add 192.168.10$n.200/24 dev lan; done");
    let operator = User::new("operator").at(lan.machines[0]);
    let template = operator.command(server_binary());
    let mut command = CommandBuilder::new(template.get_program());
    command.args(template.get_args());
    command.env_clear();
    template.get_envs().for_each(|(name, value)| command.env(name, value.unwrap()));
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut server = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let output = Stream::capture(pty.master.try_clone_reader().unwrap());
    output.wait_for("█");

    let ben = User::new("Ben").at(lan.machines[1]);
    ben.run("--server 10.77.0.1 --games 9", "resign\n".repeat(9)).exits(0);
    server.kill().unwrap();
    let mut screen = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
    screen.process(output.whole().as_bytes());
    let shown = screen.screen().contents();
    assert!(
        shown.starts_with("Listening on") && shown.contains("http://10.77.0.1:6460/"),
        "{shown}"
    );
}

#[test]
fn two_copies_of_one_data_folder_are_both_found() {
    let Some(lan) = Lan::create() else { return };
    let saved = nim_tests::workspace().join("tests/stores/v1/server/nim.sqlite");
    let _servers = lan.machines.map(|machine| {
        let operator = User::new("operator").at(machine);
        std::fs::copy(&saved, operator.write("server/nim.sqlite", "")).unwrap();
        let server = Process::start(&mut operator.command(server_binary()));
        server.out.wait_for("http://");
        (server, operator)
    });
    let ben = User::new("Ben").at(lan.machines[1]);
    // Each probes for its name before it answers, which one search outlasts.
    ben.run("lobby", "").exits(0);
    ben.run("lobby", "").exits(0).prints("10.77.0.1:6460").prints("10.77.0.2:6460");
}
