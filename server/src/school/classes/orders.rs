//! What a teacher does: makes a class, and steers it.

use std::collections::BTreeSet;

use nim_protocol::{
    Destination, Direction, GameKind, Order, Refusal, Reply, RoomCode, Switch, Switches,
    TypedRules, VERSION, printable,
};
use nim_rules::learn::Topic;
use nim_rules::{Position, Ruleset, typed};
use rand::RngExt;

use super::Classes;
use super::stored::{Change, Poll, Settings, StoredClass};
use crate::game::PlayerId;
use crate::hub::{Hub, Table, TableId};
use crate::limits::Limit;
use crate::refused::{OrRefused, Refused};

/// As many as fit a frame with the longest names.
const MOST_CLASSES_PER_TEACHER: usize = 80;
const MOST_CLASS_NAME_CHARS: usize = 48;
/// A position for a whole class must be legible on a projector, and leave room for the tiles in a frame.
const MOST_POLL_PILES: usize = 6;
const MOST_POLL_PILE: u32 = 100;
const MOST_RULE_BYTES: usize = 100;

impl Classes {
    /// Makes a class, with `teacher` as its teacher.
    pub(in crate::school) fn create(
        &mut self,
        hub: &mut Hub,
        teacher: PlayerId,
        name: &str,
    ) -> OrRefused<Reply> {
        let name = printable(name).split_whitespace().collect::<Vec<_>>().join(" ");
        if self.of_pupil.contains_key(&teacher) {
            return Err(Refused::new(
                Refusal::NotNow,
                "A pupil cannot make a class; sign out first.",
            ));
        } else if !(1..=MOST_CLASS_NAME_CHARS).contains(&name.chars().count()) {
            let text = format!("A class's name has 1 to {MOST_CLASS_NAME_CHARS} characters.");
            return Err(Refused(Refusal::BadText, text));
        } else if let Some((_, text)) = self.limit_on(teacher) {
            return Err(Refused(Refusal::OverLimit, text));
        }
        let code = hub.fresh_code();
        let switches = Switches { paused: false, hints: true, chat: true, open: true };
        let settings = Settings { code, name, teacher, switches, direction: None, poll: None };
        self.store(hub, Change::Settings(settings.clone()));
        self.insert(hub, StoredClass { settings, pupils: Default::default() });
        Ok(Reply::NewClass { code })
    }

    /// The limit that keeps `teacher` from making another class, with what they are told.
    pub(in crate::school) fn limit_on(&self, teacher: PlayerId) -> Option<(Limit, String)> {
        let taught = self.by_code.values().filter(|class| class.settings.teacher == teacher);
        if taught.count() >= MOST_CLASSES_PER_TEACHER {
            let text =
                format!("You have {MOST_CLASSES_PER_TEACHER} classes here; delete one first.");
            Some((Limit::ClassesPerTeacher, text))
        } else if self.by_code.len() >= self.most as usize {
            Some((Limit::Classes, "This server has as many classes as it allows.".into()))
        } else {
            None
        }
    }

    /// How many classes there are, and how many pupils.
    pub(in crate::school) fn sizes(&self) -> [usize; 2] {
        [self.by_code.len(), self.of_pupil.len()]
    }

    /// Carries out an order of the class's teacher, and returns anything that they should be told.
    pub(in crate::school) fn obey(
        &mut self,
        hub: &mut Hub,
        code: RoomCode,
        order: Order,
    ) -> OrRefused<String> {
        let mut settings = self.class(code)?.settings.clone();
        let switches = &mut settings.switches;
        match order {
            Order::Set(Switch::Paused, on) => switches.paused = on,
            Order::Set(Switch::Hints, on) => switches.hints = on,
            Order::Set(Switch::Chat, on) => switches.chat = on,
            Order::Set(Switch::Open, on) => switches.open = on,
            Order::Send(None) => settings.direction = None,
            Order::Send(Some(to)) => {
                let words = describe(&to)?;
                return self.send(hub, code, to, words, &BTreeSet::new()).map(|()| String::new());
            }
            Order::Pose(words) => {
                let (rules, piles) = self.read_poll(&words)?;
                settings.poll =
                    Some(Poll { number: self.dice.random(), rules, piles, revealed: false });
            }
            Order::Reveal => settings.poll.iter_mut().for_each(|poll| poll.revealed = true),
            Order::EndPoll => settings.poll = None,
            Order::Add(list) => return self.add_pupils(hub, code, &list),
            Order::Rename(pupil, name) => return self.rename_pupil(hub, code, pupil, &name),
            Order::Renew(pupil) => return self.renew_sign_in(hub, code, pupil),
            _ => return Err(Refused::unknown_request()),
        }
        self.change_settings(hub, settings);
        Ok(String::new())
    }

    /// Sends a class `to` a place, and calls off the games that this would lose, but for those `spared`.
    pub(in crate::school) fn send(
        &mut self,
        hub: &mut Hub,
        code: RoomCode,
        to: Destination,
        words: String,
        spared: &BTreeSet<TableId>,
    ) -> OrRefused {
        let mut settings = self.class(code)?.settings.clone();
        let at_stake = self.games_at_stake(hub, code);
        settings.direction = Some(Direction { number: self.dice.random(), words, to });
        (settings.switches.paused, settings.poll) = (false, None);
        // In this order, a screen has moved on before it hears that its game is off.
        self.change_settings(hub, settings);
        at_stake.difference(spared).for_each(|&id| hub.close_table(id));
        Ok(())
    }

    /// For a class's teacher: how many games `send` would call off, and whether it would end a question.
    pub(in crate::school) fn at_stake(
        &self,
        hub: &Hub,
        viewer: Option<PlayerId>,
        code: RoomCode,
    ) -> OrRefused<(u32, bool)> {
        let has_poll = self.taught_by(code, viewer)?.settings.poll.is_some();
        Ok((self.games_at_stake(hub, code).len() as u32, has_poll))
    }

    /// Stops sending a class `to` a place, if that is where it was last sent.
    pub(in crate::school) fn withdraw_direction(
        &mut self,
        hub: &mut Hub,
        code: RoomCode,
        to: &Destination,
    ) {
        let Ok(mut settings) = self.class(code).map(|class| class.settings.clone()) else { return };
        if settings.direction.take().is_some_and(|direction| direction.to == *to) {
            self.change_settings(hub, settings);
        }
    }

    fn change_settings(&mut self, hub: &mut Hub, settings: Settings) {
        let code = settings.code;
        self.store(hub, Change::Settings(settings.clone()));
        let Some(class) = self.by_code.get_mut(&code) else { return };
        let was_halted = class.is_halted();
        class.settings = settings;
        let pupils: Vec<PlayerId> = class.pupils.keys().copied().collect();
        if was_halted != class.is_halted() {
            // Nobody seems stuck for the time that a halt took.
            for &conn in pupils.iter().flat_map(|&pupil| hub.conns_of(pupil)) {
                self.exercises.entry(conn).and_modify(|(_, since)| *since = hub.now());
            }
        }
        self.tell_state(hub, &pupils);
        hub.set_members(self.by_code[&code].members());
    }

    /// The games within a class that a pupil would lose by being sent away.
    fn games_at_stake(&self, hub: &Hub, code: RoomCode) -> BTreeSet<TableId> {
        let pupils = self.by_code.get(&code).into_iter().flat_map(|class| class.pupils.keys());
        let seats = pupils.flat_map(|&pupil| hub.seats_of(pupil));
        let is_at_stake = |Table { game, .. }: &Table| {
            let header = &game.header;
            (game.is_in_play() || header.is_arranged())
                && (header.keys().count() == 2 || header.rules.clock.is_some())
                && header.keys().all(|key| self.of_pupil.get(&key.player) == Some(&code))
        };
        seats.map(|(_, id)| id).filter(|&id| hub.table(id).is_some_and(is_at_stake)).collect()
    }

    fn read_poll(&mut self, words: &TypedRules) -> OrRefused<(Ruleset, Position)> {
        let mut read = typed::read(words)?;
        read.setup.clock = None;
        let (rules, piles) = Ruleset::for_question(read.asked(), &mut self.dice)?;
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

/// The oldest version of the protocol in which a pupil can go `to` a place. A tournament says that itself.
pub(super) fn since_version(to: &Destination) -> u16 {
    let game = match to {
        Destination::Stage(name) => Topic::stage(name).map(Topic::game),
        Destination::Computer(words) | Destination::Classmate(words) => {
            typed::read(words).and_then(|read| Ok(Ruleset::new(read.asked())?.preset.game))
        }
        _ => return VERSION,
    };
    game.map_or(VERSION, GameKind::since_version)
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
            Ruleset::for_game(typed::read(words)?.asked())?.preset.game
        ))
    };
    match to {
        Destination::Stage(name) if name.len() <= MOST_RULE_BYTES => {
            Ok(format!("Do the stage \"{}\"", Topic::stage(name)?.title()))
        }
        Destination::Computer(words) => game(words, "the computer"),
        Destination::Classmate(words) => game(words, "a classmate"),
        _ => Err(Refused::unknown_request()),
    }
}
