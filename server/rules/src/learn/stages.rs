//! The course, as data. A stage's name is stored with each learner's progress, and never changes.

use nim_protocol::GameKind::{self, *};
use nim_protocol::{Last, Setup, TypedTake};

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

/// When a stage draws the bundles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bundles {
    /// Not even in a hint.
    NotYetTaught,
    InHints,
    AfterAMiss,
    /// And after a miss.
    InLessons,
    Always,
}

/// A round that comes with its explanation, and does not count.
pub(super) struct Lesson {
    take: &'static str,
    piles: &'static [u32],
    pub(super) words: &'static str,
}

/// Lessons are numbered from here, apart from the starts, whose numbers are stored.
pub(super) const FIRST_LESSON: usize = 100;

/// One idea, for the learner to find before it is told.
pub struct Stage {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    /// In it, `{example}` stands for how a pile of the round splits into bundles.
    pub(super) goal: &'static str,
    pub(super) nudge: &'static str,
    /// Told once the stage is passed.
    pub(super) idea: &'static str,
    pub(super) form: Form,
    pub(super) bundles: Bundles,
    /// Which pieces.
    pub(super) game: GameKind,
    last: Last,
    /// What a newcomer is led through first.
    lessons: &'static [Lesson],
    /// What a move takes, and the piles. The first is where a newcomer begins.
    pub(super) starts: &'static [(&'static str, &'static [u32])],
    /// How many different starts must be won in a row, with no hint.
    pub(super) needed: u32,
    /// A game that the learner can then be sure to win.
    pub(super) ready_for: Option<GameKind>,
}

impl Stage {
    /// The lesson that a round of this number is, if it is one.
    pub(super) fn lesson(&self, number: usize) -> Option<&Lesson> {
        self.lessons.get(number.checked_sub(FIRST_LESSON)?)
    }

    /// The rules and the piles of one of its starts or lessons.
    pub(super) fn start(&self, number: usize) -> (Ruleset, Position) {
        let (take, piles) = self
            .lesson(number)
            .map_or_else(|| self.starts[number], |lesson| (lesson.take, lesson.piles));
        let TypedTake { take, pile_rules, .. } = take.parse().unwrap_or_default();
        let setup =
            Setup { game: Some(self.game), take, last: Some(self.last), ..Setup::default() };
        super::position(setup, piles.into(), &pile_rules)
    }
}

#[rustfmt::skip]
pub(super) static STAGES: &[Stage] = &[
    Stage {
        name: "six", title: "Six stones",
        goal: "You and the computer take turns. On your turn, take 1, 2 or 3 stones. Whoever takes the very last stone wins.",
        nudge: "Imagine it is your turn, with 3 stones left. Can you win? What if there are 4? Find the number that you would hate to get, and leave it to the computer.",
        idea: "Leave 4. The computer cannot take them all, and whatever it takes, you take the rest. With a bigger pile, leave 8 first. Then you can leave 4 next time.",
        form: Form::Game, bundles: Bundles::NotYetTaught, game: Stones, last: Last::Wins, needed: 4, ready_for: None,
        lessons: &[],
        starts: &[("1-3", &[6]), ("1-3", &[5]), ("1-3", &[7]), ("1-3", &[9]), ("1-3", &[10])],
    },
    Stage {
        name: "first-or-second", title: "First or second?",
        goal: "Sometimes it is better to let the computer start. Choose who goes first, and then take the last stone.",
        nudge: "Whoever gets 4 stones loses. If you start, can you leave 4 or 8? If you cannot, let the computer start.",
        idea: "With 4, 8 or 12 stones, let the other player start. With any other number, start, and leave them 4, 8 or 12.",
        form: Form::ChooseThenPlay, bundles: Bundles::NotYetTaught, game: Stones, last: Last::Wins, needed: 3, ready_for: None,
        lessons: &[],
        starts: &[("1-3", &[8]), ("1-3", &[7]), ("1-3", &[12]), ("1-3", &[11])],
    },
    Stage {
        name: "losing-numbers", title: "The numbers that lose",
        goal: "It is your turn, and the computer never slips. With how many stones would you lose? Pick all those numbers. Look out: how many you may take changes each round.",
        nudge: "Start at 1 and count up. A number wins if you can take it all, or leave a losing number. If you can do neither, it loses.",
        idea: "Add 1 to the most that you may take. The losing numbers are that number's times table. If you may take 1 to 4, they are 5, 10, 15 and so on.",
        form: Form::MarkLosing, bundles: Bundles::NotYetTaught, game: Stones, last: Last::Wins, needed: 2, ready_for: None,
        lessons: &[
            Lesson { take: "1-3", piles: &[9], words: "It is your turn: with how many stones would you lose? With 1, 2 or 3, you take them all and win. With 4, the computer gets the last one, so 4 loses. From 5, 6 or 7 you can leave it 4, so they win. Pick 4. Does 8 or 9 lose too?" },
            Lesson { take: "1-2", piles: &[10], words: "A new rule: you may take only 1 or 2. Now 3 loses: if you take 1, the computer takes 2, and if you take 2, it takes 1. From 4 or 5 you can leave it 3, so they win. Keep counting up, and pick all the numbers that lose." },
        ],
        starts: &[("1-3", &[15]), ("1-2", &[14]), ("1-4", &[16]), ("1-5", &[18])],
    },
    Stage {
        name: "twenty-one", title: "Twenty-one balls",
        goal: "Now you may take 1, 2, 3 or 4 balls. Whoever takes the last ball wins.",
        nudge: "You may take up to 4. So which times table has the losing numbers? Leave one of them to the computer.",
        idea: "Think of the pile as groups of 5, and take what is left over. Then, whatever the other player takes from a group, take the rest of that group.",
        form: Form::Game, bundles: Bundles::NotYetTaught, game: Balls, last: Last::Wins, needed: 2, ready_for: Some(Balls),
        lessons: &[],
        starts: &[("1-4", &[21]), ("1-4", &[17]), ("1-4", &[18]), ("1-4", &[19]), ("1-4", &[23])],
    },
    Stage {
        name: "last-loses", title: "The last one loses",
        goal: "A new rule: whoever is left with the last stone loses. Make the computer get it.",
        nudge: "You win by leaving exactly 1. Which number could you leave before that, so that you can always leave 1 next?",
        idea: "Pretend that the last stone is not there, and play as you did before. So leave 1, 5, 9 or 13.",
        form: Form::Game, bundles: Bundles::NotYetTaught, game: Stones, last: Last::Loses, needed: 3, ready_for: None,
        lessons: &[],
        starts: &[("1-3", &[7]), ("1-3", &[8]), ("1-3", &[10]), ("1-3", &[11]), ("1-3", &[12]), ("1-3", &[14])],
    },
    Stage {
        name: "two-piles", title: "Two piles",
        goal: "Now there are two piles, and the last stone wins again. Take as many as you like, but from one pile only. First choose who starts.",
        nudge: "Imagine one stone in each pile. Who wins, the first player or the second? What about two in each?",
        idea: "Make the two piles the same. Then copy: whatever the other player takes from one pile, take from the other. If they are the same at the start, go second.",
        form: Form::ChooseThenPlay, bundles: Bundles::NotYetTaught, game: Classic, last: Last::Wins, needed: 3, ready_for: None,
        lessons: &[],
        starts: &[("any", &[3, 3]), ("any", &[2, 5]), ("any", &[5, 5]), ("any", &[6, 4])],
    },
    Stage {
        name: "one-two-three", title: "One, two, three",
        goal: "Now there are three piles. You know that two piles the same are bad to get. Three small piles can be just as bad. Choose who starts, and take the last stone.",
        nudge: "Imagine piles of 1, 2 and 3, and try each move. Can the other player always leave you two piles the same?",
        idea: "Whoever gets piles of 1, 2 and 3 loses: after any move, the other player can leave two piles the same. So leave 1, 2 and 3 when you can.",
        form: Form::ChooseThenPlay, bundles: Bundles::NotYetTaught, game: Classic, last: Last::Wins, needed: 4, ready_for: None,
        lessons: &[],
        starts: &[("any", &[1, 2, 3]), ("any", &[1, 2, 6]), ("any", &[3, 1, 2]), ("any", &[5, 3, 2]), ("any", &[1, 4, 3])],
    },
    Stage {
        name: "bundles", title: "Bundles",
        goal: "Each pile is split into bundles of 4, 2 and 1. Two bundles of the same size are partners. Make one move, so that no bundle is left without a partner.",
        nudge: "Find the biggest bundle that has no partner, and take from its pile. Which bundles must be left in that pile, to be partners for the other piles?",
        idea: "That is the whole secret: give every bundle a partner, and you will win. Any move by the other player breaks a pair, and you can always pair them up again.",
        form: Form::OneMove, bundles: Bundles::Always, game: Classic, last: Last::Wins, needed: 5, ready_for: None,
        lessons: &[
            Lesson { take: "any", piles: &[6, 2, 5], words: "Each pile is split into bundles of 4, 2 and 1. Two bundles of the same size are partners. Your goal is to leave every bundle a partner. Only the 1 in pile C has none, so take it away." },
            Lesson { take: "any", piles: &[1, 2, 4], words: "When you take from a pile, the rest of it splits into new bundles. Here nothing has a partner. Take 1 from pile C: the 3 that are left make a 2 and a 1, which are partners for B and A." },
            Lesson { take: "any", piles: &[3, 5, 7], words: "Partners come in twos. So when there are three bundles of one size, one of them has no partner. Find a move that gives every bundle a partner." },
        ],
        starts: &[("any", &[3, 4, 5]), ("any", &[1, 4, 7]), ("any", &[2, 5, 6]), ("any", &[6, 3, 2]), ("any", &[7, 2, 4]), ("any", &[1, 3, 6]), ("any", &[5, 4, 3, 1]), ("any", &[2, 7, 1, 2])],
    },
    Stage {
        name: "in-your-head", title: "In your head",
        goal: "Now split each pile into bundles of 4, 2 and 1 in your head. Here, {example}. Make one move that gives every bundle a partner.",
        nudge: "Cover one pile with your hand. Add up the bundles in the other piles that have no partner. Leave that many in the covered pile. If it has too few, cover another pile.",
        idea: "You can do it with no picture. The quick way: cover one pile, add up the other bundles that have no partner, and leave that many in the covered pile.",
        form: Form::OneMove, bundles: Bundles::AfterAMiss, game: Nimatron, last: Last::Wins, needed: 5, ready_for: Some(Classic),
        lessons: &[],
        starts: &[("any", &[2, 4, 7]), ("any", &[1, 5, 6]), ("any", &[3, 6, 1]), ("any", &[4, 3, 6]), ("any", &[2, 2, 5, 6]), ("any", &[7, 1, 3, 2]), ("any", &[1, 4, 6, 1]), ("any", &[5, 3, 2, 1])],
    },
    Stage {
        name: "any-piles", title: "Any piles",
        goal: "Now play whole games, with four piles. On every turn, give every bundle a partner. The last lamp wins.",
        nudge: "Split each pile into 4s, 2s and 1s, and look for a bundle with no partner. Two piles that are the same are partners already, so you can skip them.",
        idea: "Give every bundle a partner on every turn, and even a perfect computer cannot stop you. Beat the Nimatron that way, and it pays you a coin.",
        form: Form::Game, bundles: Bundles::AfterAMiss, game: Nimatron, last: Last::Wins, needed: 2, ready_for: Some(Nimatron),
        lessons: &[],
        starts: &[("any", &[1, 3, 4, 5]), ("any", &[2, 3, 6, 4]), ("any", &[7, 1, 2, 6]), ("any", &[5, 5, 3, 6]), ("any", &[4, 7, 2, 3])],
    },
    Stage {
        name: "marienbad", title: "Marienbad's twist",
        goal: "This time, whoever is left with the last match loses. Play as before, but take care near the end.",
        nudge: "While two or more piles are bigger than 1, give every bundle a partner. At the end there are only piles of 1. Do you want to leave two of those, or three?",
        idea: "Give every bundle a partner as usual, until your move would leave only piles of 1. Then leave an odd number of those piles, such as one or three.",
        form: Form::Game, bundles: Bundles::InHints, game: Marienbad, last: Last::Loses, needed: 4, ready_for: Some(Marienbad),
        lessons: &[],
        starts: &[("any", &[1, 1, 4]), ("any", &[1, 1, 1, 5]), ("any", &[3, 5]), ("any", &[1, 2, 5]), ("any", &[1, 3, 5, 7])],
    },
    Stage {
        name: "strange-takes", title: "A strange list",
        goal: "This stage ends part one. You may take 1, 3 or 4 balls, but never 2. Whoever takes the last ball wins.",
        nudge: "Find the losing numbers by counting up. With 1 ball, you win. With 2, you must take 1, so you lose. What about 3, 4, 5, 6 and 7?",
        idea: "Leave 2, 7, 9, 14 or 16: the pattern repeats every 7. You can find the losing numbers of any game like this one by counting up from 1.",
        form: Form::Game, bundles: Bundles::InHints, game: Balls, last: Last::Wins, needed: 4, ready_for: None,
        lessons: &[],
        starts: &[("1,3,4", &[6]), ("1,3,4", &[8]), ("1,3,4", &[11]), ("1,3,4", &[12]), ("1,3,4", &[13]), ("1,3,4", &[15]), ("1,3,4", &[19])],
    },
    Stage {
        name: "halves", title: "Up to half",
        goal: "Part two has new games, with new secrets. Here you may take up to half of the slices. Whoever is left with the last slice loses.",
        nudge: "Whoever is left a pile of 1 loses. So does whoever is left a pile of 3: they may take only 1, and then they are left the last. Can you leave a pile of 3? If not, which bigger pile is just too big to get down to 3 from?",
        idea: "Leave 1, 3, 7, 15, 31 or 63. Each is double the one before, and one more. So nobody can get from one of them to the next: that would take more than half.",
        form: Form::Game, bundles: Bundles::InHints, game: Halves, last: Last::Loses, needed: 3, ready_for: Some(Halves),
        lessons: &[],
        starts: &[("", &[6]), ("", &[10]), ("", &[12]), ("", &[13]), ("", &[18]), ("", &[22])],
    },
    Stage {
        name: "fibonacci", title: "Twice as many",
        goal: "The first move takes any number of shells, but not all. After that, a move takes up to twice as many as were just taken. The last shell wins.",
        nudge: "Split the pile into numbers from 1, 2, 3, 5, 8 and 13, always using the biggest that fits. Which part can you take, so that the computer cannot take the next?",
        idea: "Split the pile into numbers from 1, 2, 3, 5, 8, 13 and 21, biggest first, and take the smallest part. The next part is always more than twice as big, so the other player can never take it whole.",
        form: Form::Game, bundles: Bundles::InHints, game: Fibonacci, last: Last::Wins, needed: 2, ready_for: Some(Fibonacci),
        lessons: &[
            Lesson { take: "", piles: &[7], words: "A move takes up to twice what was just taken, and the last shell wins. The secret is in 1, 2, 3, 5, 8, 13: each is the two before it added up. 7 is 5 + 2. Take the 2, and the computer may take only up to 4 of the 5." },
            Lesson { take: "", piles: &[12], words: "Always use the biggest of 1, 2, 3, 5, 8, 13 that fits: 12 is 8 + 3 + 1. If you took 4, the computer could take all 8. So take only the smallest part. On each turn, split what is left again, and take its smallest part." },
        ],
        starts: &[("", &[11]), ("", &[9]), ("", &[14]), ("", &[15]), ("", &[17])],
    },
    Stage {
        name: "medley", title: "Every pile is a number",
        goal: "This is the last stage. Each pile has its own rule, and counts as a number. Make one move, so that the bundles of those numbers all have partners.",
        nudge: "If you may take 1 to 3, a pile counts as what is left over from groups of 4. If you may take any number, it counts as its size. For any other rule, work up from empty, which counts as 0: see what the sizes one move away count as, and find the smallest number that is missing.",
        idea: "Under any rule, a pile counts as a number: the smallest one that is missing from what the sizes one move away count as. Then it plays just like an ordinary pile of that size. Medley draws new rules every time, so it is the game to play against someone else who knows all this.",
        form: Form::OneMove, bundles: Bundles::InLessons, game: Medley, last: Last::Wins, needed: 4, ready_for: Some(Medley),
        lessons: &[
            Lesson { take: "1-3/any", piles: &[6, 5], words: "Make the two piles count as the same. From A you may take 1 to 3, so groups of 4 do not matter: 6 counts as 2. From B you may take any number, so 5 counts as 5." },
            Lesson { take: "1,3,4/any", piles: &[4, 3], words: "Make the piles count as the same again. From 4, pile A can get to sizes 3, 1 and 0, which count as 1, 1 and 0. The smallest number missing from those is 2, so 4 counts as 2. That way works for any rule." },
            Lesson { take: "half/1-2/any", piles: &[6, 4, 1], words: "Give every bundle a partner: with three piles, split what each counts as into bundles. Where you take up to half, the sizes from 1 up count as 1, 0, 1, 2, 0, 3." },
        ],
        starts: &[("1-2/any", &[7, 5]), ("1-3/1-4", &[7, 9]), ("1-3/1-4/any", &[6, 8, 4]), ("1,3,4/1-2/any", &[5, 4, 5]), ("half/1-3/1-4", &[6, 5, 5]), ("1-4/1,3,4/any", &[9, 4, 3])],
    },
];
