//! Sign-in codes and classes, from a terminal.

use nim_client::Client;
use nim_protocol::{
    ClientMessage, Destination, Order, Reply, Request, ServerMessage, Switch, TypedRules,
};
use nim_tests::{Finished, Raw, Server, User, random_token};
use serde_json::{Value, json};

/// Taking 1 keeps the win, and taking 2 gives it away.
const GAME: &str = "play stones --piles 5 --take 1-3 --last wins --first me --level perfect";
const PROMPT: &str = "like to remove? ";

fn after(run: &Finished, label: &str) -> String {
    run.out.lines().find_map(|line| line.strip_prefix(label)).expect(label).into()
}

fn own_code(user: &User) -> String {
    after(&user.run("sign-in", "").exits(0), "Sign-in code: ")
}

fn games(user: &User) -> usize {
    user.json("history")["games"].as_array().unwrap().len()
}

fn kept_sign_ins(user: &User) -> usize {
    user.home().join("client/sign-ins").read_dir().unwrap().count()
}

struct Class {
    server: Server,
    teacher: User,
    code: String,
}

impl Class {
    fn new() -> Self {
        let server = Server::start("");
        let teacher = server.user("Teacher");
        let code = after(&teacher.run("class new 'Room 12'", "").exits(0), "Class code: ");
        Self { server, teacher, code }
    }

    fn pupil(&self, name: &str) -> User {
        let user = self.server.user("login");
        user.run(&format!("join {} --name {name}", self.code), "").exits(0).prints("Room 12");
        user
    }

    fn pupils(&self) -> Value {
        self.teacher.json(&format!("class report {}", self.code))["pupils"].clone()
    }

    /// Asks as the teacher's page does, which can order what a terminal cannot.
    #[tokio::main(flavor = "current_thread")]
    async fn request(&self, request: Request) -> Reply {
        let mut page =
            Client::connect(&self.server.address, "Teacher", self.teacher.home()).await.unwrap();
        page.request(request).await.unwrap()
    }

    fn order(&self, order: Order) {
        self.request(Request::Teach { code: self.code.parse().unwrap(), order });
    }

    fn first_id(&self) -> u64 {
        match self.request(Request::Report { code: self.code.parse().unwrap(), from: 0 }) {
            Reply::Report { pupils, .. } => pupils[0].id,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_code_signs_in_elsewhere_and_signing_out_goes_back_and_leaves_nothing() {
    let mut server = Server::start("");
    let (ana, ben) = (server.user("Ana"), server.user("Ben"));
    ana.run(GAME, "resign\n").exits(0);
    ben.run("play stones --piles 14 --first me --numbers", "").exits(1);
    ben.run("sign-out", "").exits(0).prints("Nobody");
    ben.run("sign-in BCDF-GHJK-MNPQ", "").exits(1);

    let code = own_code(&ana);
    let sign_in = format!("sign-in {}", code.replace('-', "").to_lowercase());
    ben.run(&sign_in, "").exits(0).prints("Signed in as Ana");
    ben.run(&sign_in, "").exits(0).prints("already");
    ben.run(GAME, "resign\n").exits(0);
    assert_eq!((games(&ana), own_code(&ben)), (2, code));
    assert_eq!(ana.json("leaderboard")["players"][0]["name"], "Ana");
    ben.run(&format!("{GAME} --name Anna"), "").exits(1);
    assert_eq!(ana.json("leaderboard")["players"][0]["name"], "Anna");

    let ben = ben.using(None);
    ben.run("resume --numbers", "resign\n").exits(0).prints("5 stones");
    ben.run("resume", "").exits(1).notes("no unfinished game");
    ben.run("sign-out", "").exits(0).prints("Signed out");
    assert_eq!((kept_sign_ins(&ben), games(&ben)), (0, 0));
    ben.run("resume --numbers", "resign\n").exits(0).prints("14 stones");

    ben.run(&sign_in, "").exits(0);
    server.process.kill();
    ben.run("sign-out", "").exits(0).notes("could not be told");
    assert_eq!(kept_sign_ins(&ben), 0);
}

#[test]
#[cfg_attr(windows, ignore = "too slow under Wine")]
fn a_roster_makes_pupils_and_the_report_is_their_teachers_alone() {
    let server = Server::start("");
    let teacher = server.user("Teacher");
    teacher.write("table.txt", "Ana\t12\nBen\t13\n");
    teacher.run("class new X --roster table.txt", "").exits(2).notes("just the names");
    teacher.run("class new X --roster missing.txt", "").exits(2).notes("missing.txt");
    let many: String = (0..198).map(|n| format!("Zoe Longname-Smith {n}\r\n")).collect();
    teacher.write("list.txt", &format!("\u{feff}=1+1\r\n\r\n Doe, Jane \r\n{many}"));
    let made = teacher.run("--roster list.txt class new 'Room 12'", "").exits(0);
    let (code, base) = (after(&made, "Class code: "), format!("http://{}", server.address));
    assert_eq!(after(&made, "Pupils' link: "), format!("{base}/join/{code}"));
    let link = format!("{base}/class/{code}#{}", own_code(&teacher));
    assert_eq!(after(&made, "Teacher's link: "), link);

    let report = teacher.json(&format!("class report {code} --csv out.csv"));
    assert_eq!(report["name"], "Room 12");
    assert_eq!(report["pupils"].as_array().unwrap().len(), 200);
    let janes = report["pupils"][1]["sign_in"].as_str().unwrap();
    let csv = std::fs::read_to_string(teacher.home().join("out.csv")).unwrap();
    assert!(
        csv.contains("\r\n'=1+1,") && csv.contains(&format!("\"Doe, Jane\",{janes},0,0,0,0,0"))
    );

    let jane = server.user("login");
    jane.run(&format!("class report {code}"), "").exits(1);
    jane.run(&format!("join {code} --name 'doe, jane'"), "").exits(1).notes("sign-in CODE");
    jane.run(&format!("sign-in {janes}"), "").exits(0).prints("Doe, Jane, of Room 12");
    for command in [format!("class report {code}"), format!("class hints {code} off")] {
        jane.run(&command, "").exits(1).notes("not the teacher");
    }
}

#[test]
fn a_pupils_record_and_the_rule_about_hints_survive_a_kill() {
    let mut class = Class::new();
    let (ana, code) = (User::new("login"), class.code.clone());
    let join = format!("join http://{}/join/{code}", class.server.address);
    let sign_in = after(&ana.run(&format!("{join} --name Ana"), "").exits(0), "Sign-in code: ");
    let ana = ana.using(Some(&class.server.address));
    ana.run(&join, "").exits(0).prints("already, as Ana");
    ana.run(&format!("{join} --name Ben"), "").exits(1).notes("sign-out");
    ana.run(&format!("{GAME} --name Rude"), "2\n").exits(0).notes("Only your teacher");
    ana.run("play stones --piles 3 --last wins --first me", "3\n").exits(0).prints("Player wins");
    class.teacher.run(&format!("class hints {code} off"), "").exits(0);

    class.server.restart();
    let expected = json!([{"name": "Ana", "sign_in": sign_in, "games": 2, "wins": 1,
                           "chances": 2, "kept": 1, "stages_done": 0}]);
    assert_eq!(class.pupils(), expected);
    ana.run("solve --piles 5", "").exits(1).notes("hints off");
    ana.run(GAME, "hint\nresign\n").exits(0).notes("The teacher has turned hints off");
    ana.run("learn", "hint\nquit\n").exits(0).notes("The teacher has turned hints off");
    assert_eq!(ana.run("review", "").exits(1).notes("hints off").out, "");
    class.teacher.run("solve --piles 5", "").exits(0);
    class.teacher.run(&format!("class hints {code} on"), "").exits(0);
    ana.run("solve --piles 5", "").exits(0);
    ana.run("review", "").exits(0).prints("could still have been won, by taking 1.");
}

#[test]
fn an_outsider_sees_pupil_and_an_old_client_is_told_to_upgrade() {
    let class = Class::new();
    let (ana, outsider) = (class.pupil("Ana"), class.server.user("Zed"));
    let (_host, room) = ana.host("stones --first opponent");
    let guest = outsider.run(&format!("join {room}"), "resign\n").exits(0).prints("Pupil wins");
    assert!(!format!("{guest:?}{}", outsider.json("leaderboard")).contains("Ana"));

    let join = ClientMessage::Join { token: random_token(), code: class.code.parse().unwrap() };
    let answer = Raw::new_player(&class.server.address, "Old").ask(&join);
    assert!(matches!(&answer, ServerMessage::Refused { text, .. } if text.contains("upgrade")));
}

#[test]
fn a_pause_and_a_poll_hold_a_game_and_a_lesson_across_a_kill() {
    let mut class = Class::new();
    let (ana, ben) = (class.pupil("Ana"), class.pupil("Ben"));
    let mut clients = [ana.start(GAME), ben.start("learn")];
    clients[0].out.wait_for(PROMPT);
    clients[1].out.wait_for(PROMPT);

    let words = || TypedRules { piles: "1,2,5".into(), ..TypedRules::default() };
    class.order(Order::Pose(words()));
    for client in &mut clients {
        client.err.wait_for("C  OOOOO  (5)");
        client.write("answer A9\nanswer C2\n");
        client.err.wait_for("Your answer is counted.");
    }
    class.order(Order::Reveal);
    class.order(Order::Set(Switch::Paused, true));
    class.order(Order::EndPoll);
    for client in &mut clients {
        assert!(client.err.wait_for("has paused the class").contains("You answered C2."));
        client.write("1\n");
        client.out.wait_for(&format!("{PROMPT}1\n"));
    }
    class.server.restart();
    clients[0].err.wait_for("Reconnected.");
    for client in &clients {
        assert!(!client.out.wait_for(PROMPT).contains("removes"));
    }
    class.order(Order::Send(Some(Destination::Computer(Box::new(words())))));
    for client in &clients {
        client.err.wait_for("nim-client play --piles 1,2,5 --server");
        client.err.wait_for("The class goes on.");
        client.out.wait_for("Player removes 1");
    }
}

#[test]
fn a_pupil_whose_sign_in_lapses_is_signed_out_and_told() {
    let class = Class::new();
    let ana = class.pupil("Ana");
    let (tablet, laptop) = (class.server.user("tablet"), class.server.user("laptop"));
    let sign_in = format!("sign-in {}", own_code(&ana));
    tablet.run(&sign_in, "").exits(0);
    laptop.run(&sign_in, "").exits(0);
    let mut playing = ana.start(GAME);
    playing.out.wait_for(PROMPT);
    class.order(Order::Renew(class.first_id()));
    playing.err.wait_for("has signed out");
    playing.finish().exits(1).notes("renewed");
    tablet.run(&format!("{GAME} --name Ana"), "").exits(1).notes("has signed out");
    assert_eq!((kept_sign_ins(&ana), kept_sign_ins(&tablet)), (0, 0));

    let renewed = class.pupils()[0]["sign_in"].as_str().unwrap().to_string();
    laptop.run(&format!("sign-in {renewed}"), "").exits(0).prints("Signed in as Ana");
    class.order(Order::Remove(class.first_id()));
    laptop.using(None).run("learn", "").exits(1).notes("has signed out");
}

#[test]
fn the_records_name_a_pupil_only_within_the_class() {
    let class = Class::new();
    let (ana, ben, outsider) = (class.pupil("Ana"), class.pupil("Ben"), class.server.user("Zed"));
    let (_host, room) = ana.host("stones --first opponent");
    outsider.run(&format!("join {room}"), "resign\n").exits(0);
    let [inside, outside] = [&ana, &outsider].map(|user| user.json("history")["games"][0].clone());
    assert_eq!([&inside["winner"], &outside["winner"]], ["Ana", "Pupil"]);
    let review = format!("review {}", inside["id"].as_str().unwrap());
    let sees_ana = |user: &User| user.run(&review, "").exits(0).out.contains("Ana");
    assert_eq!([&ben, &class.teacher, &outsider].map(sees_ana), [true, true, false]);
}

#[test]
fn with_hints_off_a_pupil_cannot_have_a_move_judged() {
    let class = Class::new();
    let (code, secret) = (class.code.parse().unwrap(), nim_protocol::Secret([7; 16]));
    class.request(Request::Enrol { code, name: "Ana".into(), secret });
    class.order(Order::Set(Switch::Hints, false));
    let mut ana = Raw::identify(&class.server.address, secret, "Ana").unwrap();
    let (setup, level) = (Default::default(), nim_protocol::Level::Perfect);
    let answers = vec![nim_protocol::Answer { piles: vec![7], wish: nim_tests::TAKE_ONE }];
    let judge = ClientMessage::Judge { setup, level, answers };
    assert_eq!(ana.refusal(&judge), nim_protocol::Refusal::NoHintsBetweenPeople);
}

#[test]
fn a_pupil_who_joins_again_is_told_how_the_class_stands() {
    let server = Server::start("");
    let (tess, ana) = (server.user("Tess"), server.user("Ana"));
    let code = tess.start("class new Room12").out.after("Class code: ");
    ana.run(&format!("join {code}"), "").exits(0);
    tess.run(&format!("tournament new --class {code}"), "").exits(0);
    ana.run(&format!("join {code}"), "").exits(0).prints("already").notes("Your teacher says");
}
