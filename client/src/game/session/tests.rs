//! Sessions against the real hub, in virtual time.

use std::collections::VecDeque;

use nim_homework::{BotError, BotMove};
use nim_protocol::{First, SeatToken, Setup, Take, TimeControl, Wish};
use nim_server::simulation::{ConnId, Rig};
use rand::RngExt;

use super::*;

const TYPIST: MovesFrom = MovesFrom::Terminal;
const SCRIPT: MovesFrom = MovesFrom::Pipe;
const ANA: usize = 0;
const BEN: usize = 1;

/// A session, its end of the network, and all that it has shown.
struct Screen {
    session: Session,
    conn: Option<ConnId>,
    unsent: VecDeque<ClientMessage>,
    unread: VecDeque<ServerMessage>,
    printed: Vec<String>,
    notices: Vec<String>,
    prompt: Option<String>,
    asked: bool,
    exit: Option<Exit>,
}

struct World {
    rig: Rig,
    now: Duration,
    clients: Vec<Screen>,
}

fn piles(sizes: &[u32], first: First) -> Setup {
    Setup { piles: Some(sizes.into()), first: Some(first), ..Setup::default() }
}

fn computer(setup: Setup) -> ClientMessage {
    ClientMessage::Play { token: SeatToken([1; 8]), setup, level: None, seed: None, bot: false }
}

fn seek(setup: Setup) -> ClientMessage {
    ClientMessage::Match { token: SeatToken([2; 8]), setup }
}

fn take(count: u32) -> Event {
    let wish = Wish { pile: None, count };
    Event::BotMoved(Ok(BotMove { said: count.to_string(), wish }))
}

impl Screen {
    fn moves(&self) -> Vec<&str> {
        self.printed.iter().map(String::as_str).filter(|line| line.contains(" removes ")).collect()
    }

    fn times_told(&self, text: &str) -> usize {
        self.notices.iter().filter(|notice| notice.contains(text)).count()
    }

    fn result(&self) -> Option<&Result<(), Failure>> {
        self.exit.as_ref().map(|exit| &exit.result)
    }
}

impl World {
    fn new(seed: u64) -> Self {
        Self { rig: Rig::new(seed), now: Duration::ZERO, clients: Vec::new() }
    }

    /// A room that `ANA` has opened and `BEN` has joined.
    fn room(seed: u64, setup: Setup, player: MovesFrom, games: Option<u32>) -> Self {
        let mut world = Self::new(seed);
        let token = SeatToken([3; 8]);
        world.add(ClientMessage::Host { token, setup, bot: false }, player, games);
        world.join(player, games);
        world
    }

    fn join(&mut self, player: MovesFrom, games: Option<u32>) -> usize {
        let code = self.clients[ANA].printed[0].trim_start_matches("Room code: ").parse().unwrap();
        self.add(ClientMessage::Join { token: SeatToken([4; 8]), code }, player, games)
    }

    fn add(&mut self, opening: ClientMessage, player: MovesFrom, games: Option<u32>) -> usize {
        let (who, serves_guest) =
            (self.clients.len(), matches!(opening, ClientMessage::Host { .. }));
        let plan = Plan {
            ahead: None,
            opening,
            moves_from: player,
            games,
            numbers: true,
            serves_guest,
            resumable: true,
            version: nim_protocol::NEWEST_VERSION,
            server: String::new(),
            seed: 0,
        };
        self.clients.push(Screen {
            session: Session::new(plan),
            conn: Some(self.rig.connect(who as i64)),
            unsent: VecDeque::new(),
            unread: VecDeque::new(),
            printed: Vec::new(),
            notices: Vec::new(),
            prompt: None,
            asked: false,
            exit: None,
        });
        self.event(who, Event::Start);
        self.settle();
        who
    }

    fn event(&mut self, who: usize, event: Event) {
        let client = &mut self.clients[who];
        if client.exit.is_some() {
            return;
        }
        for effect in client.session.handle(self.now, event) {
            match effect {
                Effect::Send(message) if client.conn.is_some() => client.unsent.push_back(message),
                Effect::Print(line) => {
                    client.prompt = None;
                    client.printed.push(anstream::adapter::strip_str(&line).to_string());
                }
                Effect::Notice(text) => client.notices.push(text),
                Effect::Prompt(prompt) => client.prompt = Some(prompt),
                Effect::ClosePrompt(_) => client.prompt = None,
                Effect::AskBot(..) => assert!(!std::mem::replace(&mut client.asked, true)),
                Effect::Exit(exit) => client.exit = Some(exit),
                _ => {}
            }
        }
    }

    /// Enters a line, which goes no further than the client's own socket.
    fn enter(&mut self, who: usize, line: &str) {
        self.clients[who].prompt = None;
        self.event(who, Event::Typed(Typed::Line(line.into())));
    }

    fn say(&mut self, who: usize, line: &str) {
        self.enter(who, line);
        self.settle();
    }

    fn pass_one_to_hub(&mut self, who: usize) -> Option<()> {
        let client = &mut self.clients[who];
        self.rig.send(client.conn?, client.unsent.pop_front()?);
        Some(())
    }

    fn pass_one_to_client(&mut self, who: usize) -> Option<()> {
        let client = &mut self.clients[who];
        client.unread.extend(self.rig.take(client.conn?));
        let message = client.unread.pop_front()?;
        self.event(who, Event::Net(NetEvent::Message(message)));
        Some(())
    }

    fn settle(&mut self) {
        while (0..self.clients.len())
            .any(|who| self.pass_one_to_hub(who).or_else(|| self.pass_one_to_client(who)).is_some())
        {
        }
    }

    fn lose_link(&mut self, who: usize) -> Option<ConnId> {
        let client = &mut self.clients[who];
        let conn = client.conn.take()?;
        client.unsent.clear();
        client.unread.clear();
        self.event(who, Event::Net(NetEvent::Lost));
        Some(conn)
    }

    fn cut(&mut self, who: usize) {
        if let Some(conn) = self.lose_link(who) {
            self.rig.disconnect(conn);
        }
    }

    fn mend(&mut self, who: usize) {
        if self.clients[who].conn.is_none() && self.clients[who].exit.is_none() {
            self.clients[who].conn = Some(self.rig.connect(who as i64));
            self.event(who, Event::Net(NetEvent::Back));
        }
    }

    fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.rig.wait(Duration::from_secs(seconds));
        for who in 0..self.clients.len() {
            if self.clients[who].session.deadline().is_some_and(|at| at <= self.now) {
                self.event(who, Event::Tick);
            }
        }
        self.settle();
    }
}

#[test]
fn a_move_is_played_once_wherever_the_link_drops() {
    for (cut_first, reaches_hub) in [(true, false), (false, false), (false, true)] {
        let mut world = World::room(0, piles(&[9], First::Me), SCRIPT, None);
        if cut_first {
            world.cut(ANA);
        }
        world.enter(ANA, "2");
        if reaches_hub {
            world.pass_one_to_hub(ANA).unwrap();
        }
        world.cut(ANA);
        assert_eq!(world.clients[ANA].prompt, None);
        world.mend(ANA);
        world.settle();
        world.say(BEN, "1");
        for client in &world.clients {
            assert_eq!(client.moves(), ["P0 removes 2", "P1 removes 1"]);
        }
        assert!(world.clients[ANA].prompt.is_some());
    }
}

#[test]
fn moves_that_were_missed_are_shown_each_with_its_own_limit() {
    let setup = Setup { game: Some(GameKind::Fibonacci), ..piles(&[30], First::Me) };
    let mut world = World::room(0, setup, SCRIPT, None);
    world.enter(ANA, "4");
    world.pass_one_to_hub(ANA).unwrap();
    world.cut(ANA);
    world.settle();
    world.say(BEN, "3");
    world.mend(ANA);
    world.settle();
    for client in &world.clients {
        let limits: Vec<_> = client.printed.iter().filter(|it| it.starts_with("Take")).collect();
        assert_eq!(limits, ["Take 1 to 29.", "Take 1 to 8.", "Take 1 to 6."]);
    }
}

#[test]
fn a_rematch_needs_both_and_a_host_stays_until_its_guest_has_gone() {
    let mut world = World::room(0, piles(&[2], First::Me), TYPIST, None);
    world.say(ANA, "1");
    world.say(ANA, "y");
    assert_eq!(world.clients[BEN].times_told("P0 would like a rematch"), 1);
    world.say(BEN, "y");
    world.cut(ANA);
    world.say(BEN, "1");
    world.mend(ANA);
    world.settle();
    assert_eq!(world.clients[ANA].times_told("Score: P0 1, P1 1"), 1);

    world.cut(BEN);
    world.say(ANA, "n");
    world.wait(19);
    assert_eq!(world.clients[ANA].result(), None);
    world.wait(1);
    assert_eq!(world.clients[ANA].result(), Some(&Ok(())));
}

#[test]
fn the_warning_comes_once_with_ten_seconds_left() {
    let mut world = World::new(0);
    let clock = Some(TimeControl { seconds: 60, increment: 0 });
    world.add(computer(Setup { clock, ..piles(&[9], First::Me) }), SCRIPT, None);
    for (seconds, warnings) in [(49, 0), (1, 1), (9, 1), (1, 1)] {
        assert_eq!(world.clients[ANA].result(), None);
        world.wait(seconds);
        assert_eq!(world.clients[ANA].times_told("short, with 10 seconds left"), warnings);
    }
    assert_eq!(
        world.clients[ANA].printed.last().unwrap(),
        "Computer wins (Player ran out of time)"
    );
}

#[test]
fn a_script_claims_the_win_at_once_and_a_person_when_they_choose() {
    for player in [SCRIPT, TYPIST] {
        let mut world = World::room(0, piles(&[9], First::Opponent), player, Some(1));
        world.say(BEN, "1");
        world.cut(BEN);
        world.wait(60);
        if player == TYPIST {
            assert_eq!(world.clients[ANA].times_told("Type claim"), 1);
            assert_eq!(world.clients[ANA].result(), None);
            world.say(ANA, "claim");
        }
        assert_eq!(world.clients[ANA].printed.last().unwrap(), "P0 wins (P1 left)");
    }
}

#[test]
fn a_cancelled_match_waits_for_the_next_opponent() {
    let mut world = World::new(0);
    world.add(seek(piles(&[9], First::Me)), SCRIPT, None);
    world.add(seek(piles(&[9], First::Opponent)), SCRIPT, None);
    world.cut(BEN);
    world.settle();
    assert_eq!(world.clients[ANA].prompt, None);
    let cleo = world.add(seek(piles(&[9], First::Opponent)), SCRIPT, None);
    world.say(ANA, "3");
    assert_eq!(world.clients[ANA].times_told("cancelled"), 1);
    assert_eq!(world.clients[cleo].moves(), ["P0 removes 3"]);
}

#[test]
fn those_who_wait_for_different_games_are_told_of_each_other() {
    let mut world = World::new(0);
    for game in [GameKind::Stones, GameKind::Balls] {
        world.add(seek(Setup { game: Some(game), ..Setup::default() }), SCRIPT, None);
    }
    let offer =
        "P1 waits to play balls: nim-client match balls --take 1-4 --last wins --clock 300+2";
    assert_eq!(world.clients[ANA].times_told(offer), 1);
    assert_eq!(world.clients[BEN].times_told("P0 waits to play stones: nim-client match"), 1);
}

#[test]
fn a_newcomer_in_the_guests_seat_is_named() {
    let mut world = World::room(0, piles(&[9], First::Me), TYPIST, None);
    world.say(ANA, "1");
    world.cut(BEN);
    world.wait(60);
    let cleo = world.join(TYPIST, None);
    world.say(cleo, "2");
    assert_eq!(world.clients[ANA].times_told("P2 has sat down in place of P1"), 1);
    assert_eq!(world.clients[ANA].times_told("is back"), 0);
    for who in [ANA, cleo] {
        assert_eq!(world.clients[who].moves(), ["P0 removes 1", "P2 removes 2"]);
    }
}

#[test]
fn every_move_that_is_advised_is_accepted() {
    for (sizes, mistake) in
        [(&[2][..], "x"), (&[2], "help"), (&[1, 1, 5], ""), (&[1, 2, 2], "help")]
    {
        let setup = Setup { take: Some(Take::List(vec![1, 3])), ..piles(sizes, First::Me) };
        let mut world = World::room(0, setup, TYPIST, None);
        for turn in 0..if sizes.len() == 1 { 1 } else { sizes.iter().sum::<u32>() as usize } {
            world.say(turn % 2, mistake);
            let notices = world.clients[turn % 2].notices.concat();
            let advice = notices.rsplit("such as ").next().unwrap().split([',', '.']).next();
            world.say(turn % 2, advice.unwrap());
            assert_eq!(world.clients[ANA].moves().len(), turn + 1, "{notices}");
        }
    }
}

#[test]
fn the_start_is_asked_for_in_the_games_own_range() {
    let mut world = World::new(0);
    world.add(computer(Setup { game: Some(GameKind::Balls), ..Setup::default() }), SCRIPT, None);
    world.say(ANA, "many");
    assert_eq!(world.clients[ANA].notices, ["Type a whole number from 15 to 10000."]);
    world.enter(ANA, "20");
    world.cut(ANA);
    world.mend(ANA);
    world.settle();
    assert!(world.clients[ANA].printed.contains(&"20 balls".into()));
}

#[test]
fn a_program_that_fails_resigns_and_an_answer_that_comes_too_late_is_dropped() {
    let crash = BotError::fatal("", "crashed".into());
    for (answer, cause) in
        [(take(7), "said \"7\", which is against"), (Event::BotMoved(Err(crash)), "crashed")]
    {
        let mut world = World::room(0, piles(&[9], First::Me), MovesFrom::Bot, Some(1));
        world.event(ANA, answer);
        world.settle();
        assert_eq!(world.clients[BEN].printed.last().unwrap(), "P1 wins (P0 resigned)");
        let failure = world.clients[ANA].result().unwrap().clone().unwrap_err().to_string();
        assert!(failure.starts_with(&format!("With 9 stones the bot {cause}")), "{failure}");
    }

    let mut world = World::new(0);
    let clock = Some(TimeControl { seconds: 1, increment: 0 });
    world.add(computer(Setup { clock, ..piles(&[9], First::Me) }), MovesFrom::Bot, Some(2));
    world.wait(1);
    world.clients[ANA].asked = false;
    world.event(ANA, take(1));
    world.settle();
    assert!(world.clients[ANA].asked && world.clients[ANA].moves().is_empty());
}

#[test]
fn leaving_keeps_the_seat_only_if_there_is_a_game_to_go_back_to() {
    let mut world = World::new(0);
    world.add(computer(piles(&[9], First::Me)), SCRIPT, None);
    world.add(seek(Setup::default()), SCRIPT, None);
    world.add(ClientMessage::Resume { token: Some(SeatToken([9; 8])) }, SCRIPT, None);
    for (who, seat) in [Seat::Held, Seat::None, Seat::NeverFound].into_iter().enumerate() {
        world.event(who, Event::Typed(Typed::Interrupt));
        assert_eq!(world.clients[who].exit.as_ref().unwrap().seat, seat);
    }
}

#[test]
fn random_drops_and_restarts_leave_each_move_in_the_transcript_once() {
    let play = |seed: u64, mishaps: bool| {
        let player = if seed.is_multiple_of(2) { SCRIPT } else { MovesFrom::Bot };
        let mut world = World::room(seed, piles(&[22], First::Me), player, Some(3));
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..20_000 {
            let who = dice.random_range(ANA..=BEN);
            let count = who as u32 + 1;
            // A restart forgets a finished game's table, and with it the rematch.
            let in_play =
                |client: &Screen| client.moves().len() % 14 < 11 && client.session.is_playing();
            match dice.random_range(0..100) {
                0..4 if mishaps => world.cut(who),
                4 if mishaps && world.clients.iter().all(in_play) => {
                    world.lose_link(ANA);
                    world.lose_link(BEN);
                    world.rig.restart(dice.random());
                }
                0..20 => world.mend(who),
                20..45 => drop(world.pass_one_to_hub(who)),
                45..80 => drop(world.pass_one_to_client(who)),
                _ if std::mem::take(&mut world.clients[who].asked) => world.event(who, take(count)),
                _ if player == SCRIPT && world.clients[who].prompt.is_some() => {
                    world.enter(who, &count.to_string())
                }
                _ => {}
            }
            if world.clients.iter().all(|client| client.session.series.played == 3) {
                break;
            }
        }
        // The host's first line has the room's code.
        [world.clients[ANA].printed[1..].to_vec(), world.clients[BEN].printed.clone()]
    };
    let expected = play(0, false);
    for transcript in &expected {
        assert_eq!(transcript.iter().filter(|line| line.contains(" removes ")).count(), 3 * 14);
    }
    for seed in 0..60 {
        assert_eq!(play(seed, true), expected, "seed {seed}");
    }
}

#[test]
fn chat_that_may_not_have_arrived_is_never_passed_over_in_silence() {
    let mut world = World::room(0, piles(&[9], First::Me), TYPIST, None);
    world.say(BEN, "say this arrives");
    world.cut(BEN);
    world.say(ANA, "say anybody there?");
    assert_eq!(world.clients[ANA].times_told("not sent"), 1);
    world.mend(BEN);
    world.settle();
    assert_eq!(world.clients[BEN].times_told("may not have got through"), 0);
    world.enter(BEN, "say this does not");
    world.cut(BEN);
    assert_eq!(world.clients[BEN].times_told("may not have got through"), 1);
}

#[test]
fn help_answers_the_question_at_hand_and_a_new_guest_is_not_promised_the_seat() {
    let mut world = World::room(0, piles(&[2], First::Me), TYPIST, None);
    world.event(BEN, Event::Typed(Typed::Interrupt));
    let farewell = world.clients[BEN].result().unwrap().clone().unwrap_err();
    assert!(farewell.to_string().contains("unless someone else joins first"));

    let mut world = World::room(0, piles(&[2], First::Me), TYPIST, None);
    world.say(ANA, "1");
    world.say(ANA, "help");
    assert_eq!(world.clients[ANA].notices.last().unwrap(), "Type y to play again, or n to stop.");
}

#[test]
fn a_hint_comes_in_steps_at_a_terminal_and_whole_to_a_script() {
    let steps = ["What is left over?", "2 groups of 4, with 2 left over", "Take 2 to leave 9."];
    let told =
        |world: &World| steps.map(|step| world.clients[ANA].notices.join(" ").contains(step));
    let mut world = World::new(1);
    world.add(computer(piles(&[11], First::Me)), TYPIST, None);
    for expected in [[true, false, false], [true, true, false], [true, true, true]] {
        world.say(ANA, "hint");
        assert_eq!(told(&world), expected);
    }
    let mut world = World::new(1);
    world.add(computer(piles(&[11], First::Me)), SCRIPT, None);
    world.say(ANA, "hint");
    assert_eq!(told(&world), [false, true, true]);
}

#[test]
fn a_person_is_warned_before_a_hint_costs_the_coin() {
    let mut world = World::new(1);
    world.add(computer(Setup { game: Some(GameKind::Nimatron), ..Setup::default() }), TYPIST, None);
    let told = |world: &World| {
        ["earns no coin", "for a picture"].map(|text| world.clients[ANA].times_told(text))
    };
    for expected in [[1, 0], [1, 1]] {
        world.say(ANA, "hint");
        assert_eq!(told(&world), expected);
    }
}

#[test]
fn nobody_is_warned_of_a_coin_that_is_not_at_stake_or_warned_twice() {
    let nimatron = Setup { game: Some(GameKind::Nimatron), ..Setup::default() };
    for (piles, warnings) in [(Some(vec![1, 2]), 0), (None, 1)] {
        let mut world = World::new(1);
        world.add(computer(Setup { piles, ..nimatron.clone() }), TYPIST, None);
        world.say(ANA, "hint");
        world.cut(ANA);
        world.mend(ANA);
        world.settle();
        world.say(ANA, "hint");
        assert_eq!(world.clients[ANA].times_told("earns no coin"), warnings);
    }
}

#[test]
fn a_server_of_version_2_is_asked_whether_a_coin_is_at_stake() {
    let mut world = World::new(1);
    world.add(computer(Setup { game: Some(GameKind::Nimatron), ..Setup::default() }), TYPIST, None);
    world.clients[ANA].session.plan.version = 2;
    world.say(ANA, "resign");
    world.enter(ANA, "y");
    world.pass_one_to_hub(ANA).unwrap();
    let heard = world.rig.take(world.clients[ANA].conn.unwrap()).into_iter();
    world.clients[ANA].unread.extend(heard.filter(|message| message.since_version() <= 2));
    world.settle();
    world.say(ANA, "hint");
    assert_eq!(world.clients[ANA].times_told("earns no coin"), 1);
}

/// A tournament in which `ANA` and `BEN` have just been paired, and a way to stop it.
fn paired() -> (World, impl Fn(&mut World)) {
    use nim_protocol::{Control, Reply as Answer, Request};
    let ask = |request| ClientMessage::Ask { id: 0, request };
    let mut world = World::new(0);
    let organiser = world.rig.connect(9);
    let setup = Setup { piles: Some(vec![4]), take: Some(Take::UpTo(1)), ..Setup::default() };
    let made =
        world.rig.ask(organiser, ask(Request::NewTournament { setup, seconds: 600, class: None }));
    let [ServerMessage::Reply { reply: Answer::NewTournament { code }, .. }] = made[..] else {
        panic!("{made:?}")
    };
    for _ in [ANA, BEN] {
        world.add(crate::game::school::enter(code, None, Some(false)), TYPIST, None);
    }
    let order = move |control| ask(Request::Organise { code, control });
    world.rig.send(organiser, order(Control::Start));
    world.wait(1);
    (world, move |world: &mut World| world.rig.send(organiser, order(Control::Stop)))
}

#[test]
fn a_tournament_is_played_through_a_drop_and_a_break_to_its_standings() {
    let (mut world, stop) = paired();
    world.say(BEN, "break");
    assert_eq!(world.clients[BEN].times_told("Your break begins when"), 1);

    world.say(ANA, "resign");
    world.cut(BEN);
    world.wait(3);
    world.mend(BEN);
    world.settle();
    assert_eq!(world.clients[BEN].times_told("Game 2 of 2 against P0"), 1);
    world.cut(BEN);
    world.say(ANA, "resign");
    world.mend(BEN);
    world.wait(5);
    for told in ["ended while you were away", "Rank 1 of 2, with 2 points", "Type back to play on"]
    {
        assert_eq!(world.clients[BEN].times_told(told), 1, "{told}");
    }
    assert!(world.clients.iter().all(|client| client.prompt.is_none()));

    world.say(BEN, "back");
    world.wait(1);
    assert_eq!(world.clients[ANA].times_told("Game 1 of 2 against P1"), 2);
    stop(&mut world);
    world.settle();
    for client in &world.clients {
        assert_eq!(client.result(), Some(&Ok(())));
        assert!(
            client.printed.last().unwrap().starts_with("2     P0    0       2"),
            "{:?}",
            client.printed
        );
    }
}

#[test]
fn someone_who_never_turns_up_for_a_pairing_is_not_said_to_have_run_out_of_time() {
    let (mut world, _) = paired();
    world.wait(20);
    assert!(world.clients[ANA].printed.last().unwrap().ends_with("made no first move)"));
}

#[test]
fn in_a_pause_a_typed_resign_is_answered_and_quit_leaves_the_game_unfinished() {
    let mut world = World::new(0);
    world.add(computer(piles(&[9], First::Me)), TYPIST, None);
    world.say(ANA, "٢");
    assert!(world.clients[ANA].printed.iter().any(|line| line.contains("Player removes 2")));
    let switches = nim_protocol::Switches { paused: true, hints: true, chat: true, open: true };
    let (code, name) = ("BCDFG".parse().unwrap(), "Room 12".into());
    let state = nim_protocol::ClassState { code, name, switches, direction: None, poll: None };
    world.clients[ANA].unread.extend([ServerMessage::Class(Box::new(state))]);
    world.wait(1);
    world.say(ANA, "resign");
    assert_eq!(world.clients[ANA].times_told("wait for your teacher"), 1);
    world.say(ANA, "quit");
    let left = format!("{:?}", world.clients[ANA].result());
    assert!(left.contains("Left in the middle of the game"), "{left}");
}
