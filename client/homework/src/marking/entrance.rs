//! What is typed before the first move, and whether any of it was a guess.

use std::collections::BTreeSet;

use super::game::{Game, first_start, start_for};
use super::harness::Harness;
use super::playable::{End, Playable, Step, Target};
use super::referee::GAMES;
use super::rules::{Rules, START, Start};

/// What is first tried on each question that the sheet does not mention. No word has one inside it.
pub(super) const NAMES: [&str; 3] = ["Zuri", "Kofi", "Ximo"];
/// What is tried next, and what else a person might have answered.
const ASSENTS: [&str; 5] = ["y", "yes", "1", "Y", "Yes"];
const OTHER_ANSWERS: [&str; 6] = ["n", "no", "N", "0", "2", "3"];
/// How many of a question's own last words are tried as answers, and in how many games each.
const WORDS_TRIED: usize = 24;
const GAMES_COMPARED: usize = 4;

/// A line that is typed before the first move.
#[derive(Clone, Debug)]
pub(super) enum Answer {
    /// The sheet's, in which [`START`] stands for the start.
    Given(String),
    /// The referee's own, to a question that the sheet does not mention.
    Tried(String),
}

impl Answer {
    /// What is typed in a game with this `start`.
    pub(super) fn line(&self, start: i64) -> String {
        let (Self::Given(line) | Self::Tried(line)) = self;
        line.replace(START, &start.to_string())
    }

    /// Whether it gives the start.
    pub(super) fn is_start(&self) -> bool {
        matches!(self, Self::Given(line) if line.contains(START))
    }
}

/// The way into a game.
#[derive(Clone, Debug, Default)]
pub(super) struct Entrance {
    pub(super) target: Target,
    pub(super) answers: Vec<Answer>,
    /// The largest start that it accepts, of those that would be tried.
    pub(super) largest: Option<i64>,
}

impl Entrance {
    /// Types the `lines` that are known, and for each `None` anything that gets past the question.
    pub(super) async fn find(
        program: &mut Harness<impl Playable>,
        target: &Target,
        rules: &Rules,
        lines: &[Option<&String>],
    ) -> Option<Self> {
        let mut entrance = Self { target: target.clone(), ..Self::default() };
        let mut names = NAMES.into_iter();
        for (index, line) in lines.iter().enumerate() {
            let tries: Vec<Answer> = match line {
                Some(line) => vec![Answer::Given(line.to_string())],
                None => {
                    let words = names.next().into_iter().chain(ASSENTS).map(String::from);
                    words.chain([(rules.smallest + 3).to_string()]).map(Answer::Tried).collect()
                }
            };
            for answer in tries {
                entrance.answers.push(answer);
                let game = Game::open(program, &entrance, first_start(rules), 0, false).await;
                let (asked, next) = (game.steps.get(index)?, game.steps.get(index + 1)?);
                if next.end == End::Asks && (line.is_some() || next.prompt() != asked.prompt()) {
                    break;
                }
                entrance.answers.pop();
            }
            entrance.answers.get(index)?;
        }
        entrance.largest = entrance.largest_accepted(program, rules).await;
        Some(entrance)
    }

    /// Which of the answers gives the start.
    pub(super) fn start_at(&self) -> Option<usize> {
        self.answers.iter().position(Answer::is_start)
    }

    /// The same without the answers after the one at `index`.
    pub(super) fn as_far_as(&self, index: usize) -> Self {
        Self { answers: self.answers[..=index].into(), ..self.clone() }
    }

    /// A sheet does not forbid a limit on the start, so games must keep within it.
    async fn largest_accepted(
        &self,
        program: &mut Harness<impl Playable>,
        rules: &Rules,
    ) -> Option<i64> {
        let mut least = first_start(rules).filter(|_| rules.start == Start::Asked)?;
        let mut most = (0..GAMES).filter_map(|number| start_for(rules, None, number)).max()?;
        // No further than the start, since a computer that searches may take long over a large one.
        let entrance = self.as_far_as(self.start_at()?);
        let accepted = Game::open(program, &entrance, Some(least), 0, false).await;
        let mut start = most;
        while least < most {
            let game = Game::open(program, &entrance, Some(start), 0, false).await;
            // A crash is no refusal, and is for the games to find.
            match game.last().question() {
                asked if asked.is_none() || asked == accepted.last().question() => least = start,
                _ => most = start - 1,
            }
            start = (least + most + 1) / 2;
        }
        Some(least)
    }

    /// Names an answer of the referee's own in place of which another gives other `games`.
    pub(super) async fn guess(
        &self,
        program: &mut Harness<impl Playable>,
        games: &[Game],
    ) -> Option<String> {
        for (index, answer) in self.answers.iter().enumerate() {
            let Answer::Tried(tried) = answer else { continue };
            let asked = games.first()?.steps.get(index)?;
            for other in other_answers(asked) {
                let mut entrance = self.clone();
                entrance.answers[index] = Answer::Tried(other.clone());
                for game in games.iter().take(GAMES_COMPARED) {
                    let mut again =
                        Game::open(program, &entrance, game.start, game.seed, false).await;
                    for step in game.play().iter().skip(1) {
                        again.answer(program, step.typed.as_deref().unwrap_or_default()).await;
                    }
                    if !gets_past(&again, index) {
                        break;
                    }
                    let name = NAMES.into_iter().find(|name| name == tried);
                    let renamed = |text: String| match name {
                        Some(name) => text.replace(&letters(name), &letters(&other)),
                        None => text,
                    };
                    if !course(game).map(renamed).eq(course(&again)) {
                        let question = asked.prompt();
                        return Some(format!(
                            "The referee had to guess \"{tried}\" for \"{question}\"; an opening in the sheet would settle that."
                        ));
                    }
                }
            }
        }
        None
    }
}

/// What a person might type at the question that `asked` ends on.
fn other_answers(asked: &Step) -> BTreeSet<String> {
    let lines = asked.lines.iter().rev();
    let words = lines.flat_map(|line| line.text.rsplit(|c: char| !c.is_alphanumeric()));
    let words = words.filter(|word| !word.is_empty() && !NAMES.contains(word)).take(WORDS_TRIED);
    let spellings = |word: &str| [word.into(), word.to_lowercase()];
    words.chain(ASSENTS).chain(OTHER_ANSWERS).flat_map(spellings).collect()
}

/// Whether the answer at `index` led anywhere, rather than ending the run or being refused.
fn gets_past(game: &Game, index: usize) -> bool {
    let [asked, next, later @ ..] = game.steps.get(index..).unwrap_or_default() else {
        return false;
    };
    let is_stuck = later.len() > 1 && later.iter().all(|step| step.output == next.output);
    // With no time left to try it, it may have.
    next.end == End::Abandoned
        || (next.end == End::Asks && next.prompt() != asked.prompt() && !is_stuck)
}

/// What each move brought, without the spaces and rules that a name's length may change.
fn course(game: &Game) -> impl Iterator<Item = String> {
    game.play().iter().skip(1).map(|step| letters(&step.output))
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
