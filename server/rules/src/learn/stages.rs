//! The course, as data. A stage's name is stored with each learner's progress, and never changes.

use nim_protocol::GameKind::{self, *};
use nim_protocol::{Last, Setup};

use crate::{Position, Ruleset};

/// What a round of a stage asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A whole game against perfect play.
    Game,
    /// The same, after choosing who starts.
    ChooseThenPlay,
    /// Every size up to the start's from which the player to move loses.
    MarkLosing,
    /// One winning move.
    OneMove,
}

/// When a stage draws the bundles unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bundles {
    Never,
    AfterAMiss,
    Always,
}

/// One idea, for the learner to find before it is told.
pub struct Stage {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) goal: &'static str,
    pub(super) nudge: &'static str,
    /// Told once the stage is passed.
    pub(super) idea: &'static str,
    pub(super) form: Form,
    pub(super) bundles: Bundles,
    /// Which pieces.
    game: GameKind,
    last: Last,
    /// What a move takes, and the piles. The first is where a newcomer begins.
    pub(super) starts: &'static [(&'static str, &'static [u32])],
    /// How many different starts must be won in a row, with no hint.
    pub(super) needed: u32,
    pub(super) ready_for: Option<GameKind>,
}

impl Stage {
    /// The rules and the piles of one of its starts.
    pub(super) fn start(&self, number: usize) -> (Ruleset, Position) {
        let (take, piles) = self.starts[number];
        let setup = Setup {
            game: Some(self.game),
            take: take.parse().ok(),
            last: Some(self.last),
            ..Setup::default()
        };
        super::position(setup, piles.into())
    }
}

#[rustfmt::skip]
pub(super) static STAGES: &[Stage] = &[
    Stage {
        name: "six", title: "Six stones",
        goal: "You and the computer take turns. Take the last stone to win.",
        nudge: "Try 1, 2, 3 and 4 stones in your head. Which of them would you hate to get? Plan so that the computer gets it.",
        idea: "Leave 4. The computer cannot take them all, and whatever it takes, you take the rest. Leaving 8 lets you leave 4 next.",
        form: Form::Game, bundles: Bundles::Never, game: Stones, last: Last::Wins, needed: 4, ready_for: None,
        starts: &[("1-3", &[6]), ("1-3", &[5]), ("1-3", &[7]), ("1-3", &[9]), ("1-3", &[10])],
    },
    Stage {
        name: "first-or-second", title: "First or second?",
        goal: "Choose who starts. Then win.",
        nudge: "Whoever gets 4 loses. Who is going to get it, if you both play well?",
        idea: "With 4, 8 or 12, let your opponent start. With any other number, start, and leave one of those.",
        form: Form::ChooseThenPlay, bundles: Bundles::Never, game: Stones, last: Last::Wins, needed: 3, ready_for: None,
        starts: &[("1-3", &[8]), ("1-3", &[7]), ("1-3", &[12]), ("1-3", &[11])],
    },
    Stage {
        name: "losing-numbers", title: "The numbers that lose",
        goal: "Mark each number that you would not want on your turn.",
        nudge: "Start at 1 and count up. A number loses if every move from it leaves a number that wins.",
        idea: "Add 1 to the most that a move can take. The losing numbers are that number's times table, since two moves can always add up to it.",
        form: Form::MarkLosing, bundles: Bundles::Never, game: Stones, last: Last::Wins, needed: 2, ready_for: Some(Protons),
        starts: &[("1-3", &[15]), ("1-2", &[14]), ("1-4", &[16]), ("1-5", &[18])],
    },
    Stage {
        name: "twenty-one", title: "Twenty-one balls",
        goal: "Now a move takes up to 4. Take the last ball.",
        nudge: "Which numbers lose, when a move takes 1 to 4?",
        idea: "See the pile as groups of 5, and take what is left over. Then finish each group that your opponent starts.",
        form: Form::Game, bundles: Bundles::Never, game: Balls, last: Last::Wins, needed: 2, ready_for: Some(Balls),
        starts: &[("1-4", &[21]), ("1-4", &[17]), ("1-4", &[18]), ("1-4", &[19]), ("1-4", &[23])],
    },
    Stage {
        name: "last-loses", title: "The last one loses",
        goal: "Now the last stone is poison. Leave it to the computer.",
        nudge: "You win by leaving exactly 1. Which number could you leave before that, to be sure of it?",
        idea: "Set the last stone aside, and play for the rest as before. So leave 1, 5, 9 or 13.",
        form: Form::Game, bundles: Bundles::Never, game: Stones, last: Last::Loses, needed: 3, ready_for: Some(Stones),
        starts: &[("1-3", &[7]), ("1-3", &[8]), ("1-3", &[10]), ("1-3", &[11]), ("1-3", &[12]), ("1-3", &[14])],
    },
    Stage {
        name: "two-piles", title: "Two piles",
        goal: "A move takes from one pile only. Choose who starts, and win.",
        nudge: "Try the smallest case in your head: one stone in each pile. Who wins? And with two in each?",
        idea: "Make the piles the same, and then copy each move in the other pile. If they start the same, go second.",
        form: Form::ChooseThenPlay, bundles: Bundles::Never, game: Classic, last: Last::Wins, needed: 3, ready_for: None,
        starts: &[("any", &[3, 3]), ("any", &[2, 5]), ("any", &[5, 5]), ("any", &[6, 4])],
    },
    Stage {
        name: "one-two-three", title: "One, two, three",
        goal: "Three piles now. Choose who starts, and win.",
        nudge: "From piles of 1, 2 and 3, try each move in your head. Can the other player always leave two piles the same?",
        idea: "Piles of 1, 2 and 3 lose: after any move, the other player can leave two piles the same. So leave 1, 2 and 3 when you can.",
        form: Form::ChooseThenPlay, bundles: Bundles::Never, game: Classic, last: Last::Wins, needed: 4, ready_for: None,
        starts: &[("any", &[1, 2, 3]), ("any", &[1, 2, 6]), ("any", &[3, 1, 2]), ("any", &[5, 3, 2]), ("any", &[1, 4, 3])],
    },
    Stage {
        name: "bundles", title: "Bundles",
        goal: "Copying worked because everything had a partner. Now each pile is split into bundles of 4, 2 and 1, and two of a size are partners. Leave every bundle with one.",
        nudge: "Start with the biggest bundle that has no partner. Only a pile with a bundle of that size can put it right.",
        idea: "That is the whole secret: when every bundle has a partner, whoever moves loses. It is why equal piles lose, and 1, 2, 3 too. Any move breaks a pair, and you can always mend it.",
        form: Form::OneMove, bundles: Bundles::Always, game: Classic, last: Last::Wins, needed: 5, ready_for: None,
        starts: &[("any", &[3, 4, 5]), ("any", &[1, 4, 7]), ("any", &[2, 5, 6]), ("any", &[6, 3, 2]), ("any", &[7, 2, 4]), ("any", &[1, 3, 6]), ("any", &[5, 4, 3, 1]), ("any", &[2, 7, 1, 2])],
    },
    Stage {
        name: "in-your-head", title: "In your head",
        goal: "Split the piles yourself: 7 is 4, 2 and 1, and 6 is 4 and 2. Then leave every bundle with a partner.",
        nudge: "Cover one pile, and see which bundles of the others have no partner. If those are a 4 and a 1, the covered pile must become 5. If it is too small for that, cover another.",
        idea: "Split, pair, and mend what is unpaired. A short way: cover one pile, add up the unpaired bundles of the others, and leave that many in it. With 2, 4 and 7, cover the 7: 2 and 4 make 6, so take 1.",
        form: Form::OneMove, bundles: Bundles::AfterAMiss, game: Nimatron, last: Last::Wins, needed: 5, ready_for: None,
        starts: &[("any", &[2, 4, 7]), ("any", &[1, 5, 6]), ("any", &[3, 6, 1]), ("any", &[4, 3, 6]), ("any", &[2, 2, 5, 6]), ("any", &[7, 1, 3, 2]), ("any", &[1, 4, 6, 1]), ("any", &[5, 3, 2, 1])],
    },
    Stage {
        name: "any-piles", title: "Any piles",
        goal: "Win whole games, with four piles.",
        nudge: "Pair off the bundles on every turn. Two piles that are the same pair off by themselves, so you can ignore them.",
        idea: "Pair off the bundles on every turn, and nobody can beat you. The Nimatron pays a coin for that.",
        form: Form::Game, bundles: Bundles::AfterAMiss, game: Nimatron, last: Last::Wins, needed: 2, ready_for: Some(Nimatron),
        starts: &[("any", &[1, 3, 4, 5]), ("any", &[2, 3, 6, 4]), ("any", &[7, 1, 2, 6]), ("any", &[5, 5, 3, 6]), ("any", &[4, 7, 2, 3])],
    },
    Stage {
        name: "marienbad", title: "Marienbad's twist",
        goal: "The last match loses. Leave it to the computer.",
        nudge: "Play as before while two piles are bigger than 1. When only piles of 1 are left, how many do you want there to be?",
        idea: "Pair off the bundles as usual, until your move would leave only piles of 1. Then leave an odd number of them.",
        form: Form::Game, bundles: Bundles::Never, game: Marienbad, last: Last::Loses, needed: 4, ready_for: Some(Marienbad),
        starts: &[("any", &[1, 1, 4]), ("any", &[1, 1, 1, 5]), ("any", &[3, 5]), ("any", &[1, 2, 5]), ("any", &[1, 3, 5, 7])],
    },
    Stage {
        name: "strange-takes", title: "A strange list",
        goal: "A move takes 1, 3 or 4, but never 2. Take the last ball.",
        nudge: "Count up from 0, as you did before. Leaving 0 wins. Would you like to leave 1? And 2?",
        idea: "Leave 0, 2, 7, 9, 14 or 16: the pattern repeats every 7. Counting up from the end solves any game like this one.",
        form: Form::Game, bundles: Bundles::Never, game: Balls, last: Last::Wins, needed: 4, ready_for: None,
        starts: &[("1,3,4", &[6]), ("1,3,4", &[8]), ("1,3,4", &[11]), ("1,3,4", &[12]), ("1,3,4", &[13]), ("1,3,4", &[15]), ("1,3,4", &[19])],
    },
];
