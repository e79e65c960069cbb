//! `functions`: what the student's functions are given and return, as seen in the watched games.

use std::collections::BTreeSet;

use super::source::{self, Source};
use super::unreadable;
use crate::marking::game::Game;
use crate::marking::playable::{Call, Function};
use crate::marking::reading::Turn;
use crate::marking::referee::{Match, WATCHED_GAMES};
use crate::marking::rules::Rules;
use crate::marking::sheet::{Argument, Functions, Returned};
use crate::marking::verdict::{Outcome, Verdict};
use crate::marking::ways::Ways;

const RETURNS_NOTHING: &str = "No function returns anything for the computer's move.";

/// Whether `sources` have the functions that `check` asks for, and they do as it says in `ways`.
pub(in crate::marking) fn functions(
    sources: &[Source],
    ways: &Ways,
    rules: &Rules,
    check: &Functions,
) -> Verdict {
    let named = source::functions(sources, &check.names);
    if named.outcome != Outcome::Pass {
        return named;
    }
    let mut verdicts = vec![named];
    for name in check.described() {
        let found = sources.iter().find_map(|(file, outline)| {
            Some((file, outline.functions.iter().rfind(|function| function.name == *name)?))
        });
        let helper = Helper {
            name,
            shown: found.map_or(name.clone(), |(file, function)| function.place(file)),
            takes: check.takes.get(name).map(Vec::as_slice),
            returns: check.returns.get(name).copied(),
        };
        verdicts.push(match found.and_then(|(_, function)| helper.misfit(function)) {
            Some(why) => Verdict::fail(why),
            None => ways.judge(|played| helper.in_games(played, rules)),
        });
    }
    if check.computer_returns {
        let returns_nothing = |(_, outline): &Source| {
            outline.error.is_empty() && outline.functions.iter().all(|it| !it.gives)
        };
        verdicts.push(match sources.iter().all(returns_nothing) {
            true => Verdict::fail(RETURNS_NOTHING),
            false => ways.judge(|played| has_function_for_move(played, rules)),
        });
    }
    Verdict::worst(verdicts).unwrap_or_else(Verdict::pass)
}

/// A function that the sheet describes.
struct Helper<'a> {
    name: &'a str,
    /// Its name, with its file and line.
    shown: String,
    takes: Option<&'a [Argument]>,
    returns: Option<Returned>,
}

/// One call, with the turn and the game that it was made in.
type Sighting<'a> = (&'a Game, Turn<'a>, &'a Call);

impl Helper<'_> {
    /// What its `def` alone shows to be wrong.
    fn misfit(&self, function: &Function) -> Option<String> {
        let Self { shown, takes, returns, .. } = self;
        if function.is_empty {
            Some(format!("{shown} does nothing."))
        } else if takes.is_some_and(|it| !(function.needs..=function.takes).contains(&it.len())) {
            Some(format!("{shown} should take {}.", self.wanted()))
        } else {
            (returns.is_some() && !function.gives).then(|| format!("{shown} returns nothing."))
        }
    }

    fn wanted(&self) -> String {
        let words = self.takes.into_iter().flatten().map(|argument| match argument {
            Argument::Pile => "the pile",
            Argument::Turn => "the turn",
        });
        let words = Vec::from_iter(words).join(" and then ");
        if words.is_empty() { "nothing".into() } else { words }
    }

    fn in_games(&self, played: &Match, rules: &Rules) -> Verdict {
        let Self { name, shown, .. } = self;
        let Some(reading) = &played.reading else { return unreadable(played) };
        if !played.is_watched {
            return too_slow_to_watch();
        } else if !calls(played, name) {
            return Verdict::unsure(format!("The game never calls {shown}, so it was not tried."));
        }
        let mut sightings: Vec<Sighting> = Vec::new();
        for (game, turns) in played.followed(rules).into_iter().take(WATCHED_GAMES as usize) {
            let is_clear = |turn: &Turn| turn.adds_up && !turn.refused && !turn.step.is_broken();
            for turn in turns.into_iter().take_while(is_clear) {
                // It may be called more than once for a move, or call itself to ask again.
                let mut calls = turn.step.calls.iter().filter(|call| call.name == *name);
                let is_the_move = |call: &&Call| {
                    let verdict = self
                        .returns
                        .and_then(|part| self.returned(&(game, turn, call), part, rules));
                    !call.asked && verdict.is_some_and(|it| it.outcome == Outcome::Pass)
                };
                let call = calls.clone().find(is_the_move).or(calls.next_back());
                sightings.extend(call.map(|call| (game, turn, call)));
            }
        }
        let findings = [
            self.takes.map(|takes| {
                Vec::from_iter(sightings.iter().map(|it| self.given(it, takes, rules)))
            }),
            self.returns
                .map(|part| sightings.iter().map(|it| self.returned(it, part, rules)).collect()),
        ];
        let verdicts = findings.into_iter().flatten().map(|findings| {
            let findings = Vec::from_iter(findings.into_iter().flatten());
            let faults = findings.iter().filter(|it| it.outcome != Outcome::Pass).count();
            // A slip in a few turns is another check's, and a misread pile is nobody's.
            let is_rare = 4 * faults <= findings.len();
            let is_plain = 2 * faults > findings.len() && reading.keeps_start;
            match Verdict::worst(findings) {
                None => Verdict::unsure(format!(
                    "What {shown} takes and returns is no number that could be followed."
                )),
                Some(_) if is_rare => Verdict::pass(),
                Some(fault) if is_plain => fault,
                Some(fault) => fault.doubted(""),
            }
        });
        Verdict::worst(verdicts).unwrap_or_else(Verdict::pass)
    }

    /// Whether one call was given what it `takes`, if that can be told.
    fn given(
        &self,
        (game, turn, call): &Sighting,
        takes: &[Argument],
        rules: &Rules,
    ) -> Option<Verdict> {
        let given: Vec<i64> =
            call.given.get(..takes.len())?.iter().copied().collect::<Option<_>>()?;
        let piles = if call.asked { [turn.pile; 2] } else { [turn.before, turn.after] };
        let piles = [piles[0]?, piles[1]?].map(|pile| game.turned(rules, pile));
        // How the turns are numbered is for `header` to judge.
        let fits = |(value, argument): (&i64, &Argument)| {
            *argument == Argument::Turn || piles.contains(value)
        };
        let why = format!(
            "{} should take {}, but with a pile of {} it was given {}.",
            self.shown,
            self.wanted(),
            piles[1],
            Vec::from_iter(given.iter().map(i64::to_string)).join(" and then ")
        );
        Some(match given.iter().zip(takes).all(fits) {
            true => Verdict::pass(),
            false => Verdict::fail(why).shown_at(game, turn.step),
        })
    }

    /// Whether one call returned this `part` of its move, if that can be told.
    fn returned(
        &self,
        (game, turn, call): &Sighting,
        part: Returned,
        rules: &Rules,
    ) -> Option<Verdict> {
        let (pile, taken) =
            if call.asked { turn.pile.zip(turn.typed)? } else { turn.computer_move(rules)? };
        let (wanted, words) = match part {
            Returned::Taken => (taken, "how many to remove"),
            Returned::Left => (game.turned(rules, pile - taken), "how many are left"),
        };
        let got = match call.returned.as_deref() {
            Some(&[number]) if number == wanted => return Some(Verdict::pass()),
            Some(&[number]) => number.to_string(),
            Some(_) => return None,
            // A function may end the game instead of returning.
            None => turn.goes_on.then(|| "nothing".into())?,
        };
        let why = format!(
            "{} should return {words}, but for {taken} taken from {pile} it returned {got}.",
            self.shown
        );
        Some(Verdict::fail(why).shown_at(game, turn.step))
    }
}

/// Whether a function of this name was called in the games that were watched.
pub(in crate::marking) fn calls(played: &Match, function: &str) -> bool {
    let steps = played.games.iter().flat_map(|game| &game.steps);
    steps.flat_map(|step| &step.calls).any(|call| call.name == function)
}

/// Whether some function returns what the computer takes or leaves.
fn has_function_for_move(played: &Match, rules: &Rules) -> Verdict {
    if played.reading.is_some() && !played.is_watched {
        return too_slow_to_watch();
    }
    let followed = played.followed(rules);
    let watched = followed.iter().take(WATCHED_GAMES as usize).flat_map(|(_, turns)| turns);
    let sat_out = |turn: &&Turn| {
        turn.before.is_some_and(|pile| {
            pile <= rules.goal() || (turn.typed.is_none() && turn.after == Some(pile))
        })
    };
    let idle: Vec<&Turn> = watched.clone().filter(sat_out).collect();
    // Not the last move of a game, on which a function may exit instead of returning.
    let moved: Vec<&Turn> =
        watched.filter(|turn| turn.goes_on && turn.computer_move(rules).is_some()).collect();
    if moved.len() < 4 {
        return unreadable(played);
    }
    let returned = |turn: &Turn, name: &str| {
        turn.step.calls.iter().rfind(|call| call.name == name && !call.asked)?.returned.clone()
    };
    let names: BTreeSet<&str> = moved
        .iter()
        .flat_map(|turn| &turn.step.calls)
        .filter(|call| call.returned.is_some() && !call.asked)
        .map(|call| call.name.as_str())
        .collect();
    let gives = |name: &str, wanted: &dyn Fn(&Turn) -> [Option<i64>; 2]| {
        let fitting = moved.iter().filter(|turn| {
            returned(turn, name)
                .is_some_and(|numbers| wanted(turn).iter().flatten().any(|it| numbers.contains(it)))
        });
        4 * fitting.count() >= 3 * moved.len()
    };
    let players_own = |turn: &Turn| [turn.before, turn.typed];
    let computers = |turn: &Turn| [turn.after, turn.computer_move(rules).map(|(_, taken)| taken)];
    if names.iter().any(|name| gives(name, &computers)) {
        return Verdict::pass();
    }
    let serves_the_player = |name: &str| {
        gives(name, &players_own) || idle.iter().any(|turn| returned(turn, name).is_some())
    };
    match names.into_iter().find(|name| !serves_the_player(name)) {
        Some(name) => Verdict::unsure(format!(
            "{name} returns something on the computer's turn, but not what it takes or leaves."
        )),
        None => Verdict::fail(RETURNS_NOTHING).resting_on(played.example()),
    }
}

/// The verdict on what only the functions that were called could show.
pub(in crate::marking) fn too_slow_to_watch() -> Verdict {
    Verdict::unsure("It runs too long for its calls to be followed.")
}
