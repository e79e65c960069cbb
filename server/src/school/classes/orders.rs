//! What a teacher does: makes a class, and steers it.

use nim_protocol::{
    Destination, Direction, Order, Refusal, Reply, RoomCode, Switch, Switches, TypedRules,
    printable,
};
use nim_rules::learn::Topic;
use nim_rules::{Position, Ruleset, typed};
use rand::RngExt;

use crate::class::{Change, Poll, Settings, Stored};
use crate::game::PlayerId;
use crate::hub::table::{Table, TableId};
use crate::hub::{Event, Hub, Write};
use crate::refused::{OrRefused, Refused};

/// As many as fit a frame with the longest names.
const MOST_CLASSES_PER_TEACHER: usize = 80;
const MOST_CLASS_NAME_CHARS: usize = 48;
/// A position for a whole class must be legible on a projector, and leave room for the tiles in a frame.
const MOST_POLL_PILES: usize = 6;
const MOST_POLL_PILE: u32 = 100;
const MOST_RULE_BYTES: usize = 100;

impl Hub {
    /// Makes a class, with `teacher` as its teacher.
    pub(in crate::hub) fn new_class(&mut self, teacher: PlayerId, name: &str) -> OrRefused<Reply> {
        let name = printable(name).split_whitespace().collect::<Vec<_>>().join(" ");
        let taught =
            self.classes.by_code.values().filter(|class| class.settings.teacher == teacher);
        if self.classes.circle_of(Some(teacher)).is_some() {
            return Err(Refused::new(
                Refusal::NotNow,
                "A pupil cannot make a class; sign out first.",
            ));
        } else if !(1..=MOST_CLASS_NAME_CHARS).contains(&name.chars().count()) {
            let text = format!("A class's name has 1 to {MOST_CLASS_NAME_CHARS} characters.");
            return Err(Refused(Refusal::BadText, text));
        } else if taught.count() >= MOST_CLASSES_PER_TEACHER {
            let text =
                format!("You have {MOST_CLASSES_PER_TEACHER} classes here; delete one first.");
            return Err(Refused(Refusal::OverLimit, text));
        } else if self.classes.by_code.len() >= self.policy.classes as usize {
            return Err(Refused::new(
                Refusal::OverLimit,
                "This server has as many classes as it allows.",
            ));
        }
        let code = self.fresh_code();
        let switches = Switches { paused: false, hints: true, chat: true, open: true };
        let settings = Settings { code, name, teacher, switches, direction: None, poll: None };
        self.ledger.write(Write::Class(Box::new(Change::Settings(settings.clone()))));
        let stamp = self.fresh_stamp();
        self.classes.insert(Stored { settings, pupils: Default::default() }, stamp);
        Ok(Reply::NewClass { code })
    }

    /// Carries out an order of the class's own teacher, and returns anything that they should be told.
    pub(in crate::hub) fn teach(
        &mut self,
        teacher: PlayerId,
        code: RoomCode,
        order: Order,
    ) -> OrRefused<String> {
        let number = self.dice.random();
        let mut settings = self.classes.taught_by(code, teacher)?.settings.clone();
        let switches = &mut settings.switches;
        match order {
            Order::Set(Switch::Paused, on) => switches.paused = on,
            Order::Set(Switch::Hints, on) => switches.hints = on,
            Order::Set(Switch::Chat, on) => switches.chat = on,
            Order::Set(Switch::Open, on) => switches.open = on,
            Order::Send(None) => settings.direction = None,
            Order::Send(Some(to)) => {
                let (words, at_stake) = match to {
                    Destination::Tournament(tournament)
                        if self.is_tournament_of(tournament, code) =>
                    {
                        (
                            format!("Play in tournament {tournament}"),
                            self.games_at_stake(code, Some(tournament)),
                        )
                    }
                    _ => (describe(&to)?, self.games_at_stake(code, None)),
                };
                settings.direction = Some(Direction { number, words, to });
                (switches.paused, settings.poll) = (false, None);
                // In this order, a screen has moved on before it hears that its game is off.
                self.change_settings(settings);
                for id in at_stake {
                    self.at_table(id, Table::close_for_good);
                }
                return Ok(String::new());
            }
            Order::Pose(words) => {
                let (rules, piles) = self.read_poll(&words)?;
                settings.poll = Some(Poll { number, rules, piles, revealed: false });
            }
            Order::Reveal => settings.poll.iter_mut().for_each(|poll| poll.revealed = true),
            Order::EndPoll => settings.poll = None,
            Order::Add(list) => return self.add_pupils(code, &list),
            Order::Rename(pupil, name) => return self.rename_pupil(code, pupil, &name),
            Order::Renew(pupil) => return self.renew_sign_in(code, pupil),
            Order::Remove(pupil) => return self.remove_pupil(code, pupil),
            Order::Delete => return self.delete_class(code),
            _ => return Err(Refused::unknown_request()),
        }
        self.change_settings(settings);
        Ok(String::new())
    }

    /// Stops sending a class `to` a place, if that is where it was last sent.
    pub(in crate::hub) fn withdraw_direction(&mut self, code: RoomCode, to: &Destination) {
        let Ok(mut settings) = self.class(code).map(|class| class.settings.clone()) else { return };
        if settings.direction.take().is_some_and(|direction| direction.to == *to) {
            self.change_settings(settings);
        }
    }

    /// A stamp that JavaScript can hold exactly, with room to count up from it.
    pub(in crate::hub) fn fresh_stamp(&mut self) -> u64 {
        self.dice.random_range(1..1 << 52)
    }

    fn change_settings(&mut self, settings: Settings) {
        self.ledger.write(Write::Class(Box::new(Change::Settings(settings.clone()))));
        let Some(class) = self.classes.by_code.get_mut(&settings.code) else { return };
        let was_halted = class.is_halted();
        class.settings = settings;
        let is_halted = class.is_halted();
        let pupils: Vec<PlayerId> = class.desks.keys().copied().collect();
        let conns: Vec<_> = class.desks.values().flat_map(|desk| desk.conns.clone()).collect();
        self.tell_class_state(&pupils);
        if was_halted == is_halted {
            return;
        }
        let tables: Vec<_> = pupils.iter().flat_map(|&pupil| self.seats_of(pupil)).collect();
        for (_, id) in tables {
            self.at_table(id, Table::heed_class);
        }
        for conn in conns {
            let Some(session) = self.sessions.get_mut(&conn) else { continue };
            if let Some((_, since)) = session.exercise.as_deref_mut() {
                *since = self.time.now();
            }
            if let Some(held) = session.held.take() {
                self.react(Event::Command(conn, *held));
            }
        }
    }

    /// The games within a class that a pupil would lose by being sent away, or to a `tournament`.
    fn games_at_stake(&self, code: RoomCode, tournament: Option<RoomCode>) -> Vec<TableId> {
        let pupils =
            self.classes.by_code.get(&code).into_iter().flat_map(|class| class.desks.keys());
        let seats = pupils.flat_map(|&pupil| self.seats_of(pupil));
        let is_at_stake = |table @ Table { game, .. }: &Table| {
            let held_by = self.tickets_in(&game.header).map(|tickets| tickets.0[0].code);
            let mut circles =
                game.header.keys().map(|key| self.classes.circle_of(Some(key.player)));
            table.goes_on()
                && game.header.vacancy().is_none()
                && held_by.is_none_or(|held_by| Some(held_by) != tournament)
                && (game.header.keys().count() == 2 || game.header.rules.clock.is_some())
                && circles.all(|circle| circle == Some(code))
        };
        seats.map(|(_, id)| id).filter(|&id| self.table(id).is_ok_and(is_at_stake)).collect()
    }

    /// Without piles, it is a start of the game's own.
    fn read_poll(&mut self, words: &TypedRules) -> OrRefused<(Ruleset, Position)> {
        let (mut setup, _) = typed::read(words)?;
        setup.clock = None;
        if setup.piles.is_none() {
            setup.piles = Some(Ruleset::new(&setup)?.draw_start(&mut self.dice).to_vec());
        }
        let (rules, piles) = Ruleset::for_position(&setup)?;
        let text = if piles.len() > MOST_POLL_PILES
            || piles.iter().any(|&size| size > MOST_POLL_PILE)
        {
            format!(
                "A position for the class has up to {MOST_POLL_PILES} piles of up to {MOST_POLL_PILE}."
            )
        } else if piles.is_over(&rules) {
            "There is no move to make in that position.".into()
        } else {
            return Ok((rules, piles));
        };
        Err(Refused(Refusal::BadRules, text))
    }
}

/// Checks a destination, and words it.
fn describe(to: &Destination) -> OrRefused<String> {
    let game = |words: &TypedRules, against: &str| {
        let TypedRules { game, piles, take, last, first, clock, level } = words;
        if [game, piles, take, last, first, clock, level]
            .iter()
            .any(|word| word.len() > MOST_RULE_BYTES)
        {
            return Err(Refused::new(Refusal::BadRules, "Those rules are too long."));
        }
        Ok(format!(
            "Play {} against {against}",
            Ruleset::for_game(&typed::read(words)?.0)?.preset.game
        ))
    };
    match to {
        Destination::Stage(name) if name.len() <= MOST_RULE_BYTES => {
            Ok(format!("Do the stage \"{}\"", Topic::stage(name)?.title()))
        }
        Destination::Computer(words) => game(words, "the computer"),
        Destination::Classmate(words) => game(words, "a classmate"),
        Destination::Tournament(code) => {
            Err(Refused(Refusal::NotNow, format!("This class has no tournament {code}.")))
        }
        _ => Err(Refused::unknown_request()),
    }
}
