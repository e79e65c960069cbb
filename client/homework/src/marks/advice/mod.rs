//! What each check asks, and what to try when it fails, for a student who has not seen the sheet.
//!
//! All of it holds for any sheet. So it speaks of no pile, since a game may count up, and of a
//! computer only under `legal` and `strategy`, or after a reason that does.

use super::reason::{CRASHED, Reason};

/// Words of the referee's in a reason, and what to try for them. The first that fits counts.
type Causes = &'static [(&'static str, &'static str)];

/// What is said of one check.
struct Advice {
    check: &'static str,
    question: &'static str,
    causes: Causes,
    /// What to try for any other reason.
    otherwise: &'static str,
}

const CHECKS: [Advice; 10] = [
    Advice {
        check: "runs",
        question: "Does the program start, and ask something?",
        causes: &[(
            "Before it asked anything…ended",
            "If the game is in a function, call that function on the last line. Ask for each move with input().",
        )],
        otherwise: "Check the file's name, and run it yourself.",
    },
    Advice {
        check: "start",
        question: "Does the game begin as the assignment says?",
        causes: &[
            (
                "moved first",
                "Check who the assignment says moves first, and start your loop with them.",
            ),
            ("never starts with", DRAW),
            ("started with", DRAW),
            (
                "always starts with",
                "Draw the start with random each time the game begins, and take out any random.seed(), which makes every run the same.",
            ),
            (
                "refused a start",
                "Compare your test of the start with the assignment. Look for < where you need <=, and for a limit that it does not set.",
            ),
            ("played with", "Begin the game with the number that was typed, and no other."),
            ("asking again", "Ask for the start in a while loop, until the answer is allowed."),
        ],
        otherwise: "Compare how your game begins with the assignment: its first questions, the smallest and the largest start, and who moves first.",
    },
    Advice {
        check: "moves",
        question: "Does it ask again after a bad move, and play a good one?",
        causes: &[(
            "the other player",
            "Ask in a while loop until the answer is allowed, and change whose turn it is only after that loop.",
        )],
        otherwise: "Ask in a while loop until the answer is allowed, and only then play the move. Test both ends: too small, and more than is allowed on this turn.",
    },
    Advice {
        check: "legal",
        question: "Does the computer move as the rules say?",
        causes: &[
            ("never takes", DRAW),
            ("at random", "Draw a new number with random on each of the computer's turns."),
        ],
        otherwise: "Work out what is allowed on each turn before the computer chooses, above all near the end of the game.",
    },
    Advice {
        check: "strategy",
        question: "Does the computer play as well as the assignment asks?",
        causes: &[("never calls", CALL), ("no function named", NAME)],
        otherwise: "Work back on paper from the end of the game to find the winning moves, and compare them with your computer's.",
    },
    Advice {
        check: "ending",
        question: "Does the game stop at its end, and say who won?",
        causes: &[
            ("did not print", "Print the very words that the assignment gives for each winner."),
            (
                "but it printed",
                "Check in the assignment whether the last move wins or loses, and keep track of who made it.",
            ),
            ("says nothing", WINNER),
            ("says the same", WINNER),
        ],
        otherwise: "Check for the end after every move, by either side. Play one game that each side wins.",
    },
    Advice {
        check: "header",
        question: "Does each turn show its number, and draw the pieces?",
        causes: &[
            (
                "their numbers",
                "Keep a count that starts at 1, print it on each turn, and add 1 after each move.",
            ),
            (
                "never draws",
                "Multiplying a string repeats it: \"x\" * 3 is \"xxx\". Use the character that the assignment gives.",
            ),
        ],
        otherwise: "Print the turn's number and the pieces before every move, by either side, as in the assignment's example.",
    },
    Advice {
        check: "functions",
        question: "Are the required functions there, and as the assignment describes them?",
        causes: &[
            ("no function named", NAME),
            (
                "does nothing",
                "Move the code that does this job into the function, and call it from your game.",
            ),
            ("never call", CALL),
            ("returns nothing", RETURN),
            ("returns anything", RETURN),
            (
                "should return",
                "Check in the assignment what this function gives back: how many to take is not how many are left.",
            ),
            ("should take", PARAMETERS),
        ],
        otherwise: "Compare each function with the assignment: its name, its parameters in order, and what it returns.",
    },
    Advice {
        check: "cases",
        question: "Does a comment list bad inputs to test with?",
        causes: &[],
        otherwise: "Add a comment to that function with a few bad inputs, such as: # Test cases: 0, -1, \"abc\"",
    },
    Advice {
        check: "docstrings",
        question: "Is the code described as the assignment asks?",
        causes: &[
            (
                "open with a comment",
                "Put a comment that says what the file is above all its code, even the imports.",
            ),
            ("no docstring", "A docstring goes in triple quotes, on the line under def."),
            (
                "with a summary",
                "Begin the docstring with a sentence on what the function does, above any headings.",
            ),
            (
                "lacks \"",
                "Add that heading on a line of its own in the docstring, with a few words under it.",
            ),
        ],
        otherwise: "Compare your comments and docstrings with the assignment's example.",
    },
];

/// A kind of error, any words that Python's message must have, and what to try.
const ERRORS: [(&str, &str, &str); 12] = [
    (
        "SyntaxError",
        "",
        "Python cannot read this line. Look there and on the line above for a missing colon, bracket or quote.",
    ),
    ("IndentationError", "", INDENT),
    ("TabError", "", INDENT),
    ("NameError", "'raw_input'", "raw_input belongs to Python 2. Write input instead."),
    ("NameError", "", "Check the name's spelling, and that it gets a value before this line runs."),
    (
        "UnboundLocalError",
        "",
        "Give the variable a value in this function before you use it, or pass it in as a parameter.",
    ),
    (
        "ValueError",
        "invalid literal for int()",
        "int() works only on a whole number. Put it in try, and ask again under except ValueError.",
    ),
    ("ValueError", "empty range", EMPTY),
    ("IndexError", "from an empty sequence", EMPTY),
    (
        "TypeError",
        "positional argument",
        "Call the function with as many values as its def has parameters.",
    ),
    (
        "TypeError",
        "",
        "Print the values on this line. input() gives text, and a function without return gives None.",
    ),
    (
        "ModuleNotFoundError",
        "",
        "Check the name after import, and hand in every file that you import.",
    ),
];

/// What else can stop a program, under any check.
const CRASHES: Causes = &[
    (CRASHED, "Run it and type the same answers. The end of Python's message names the line."),
    (" without end", "Look for a while loop in which nothing changes what its condition tests."),
];

/// What can be wrong with the files, under any check.
const FILES: Causes = &[
    ("There is no Python", "Hand in the .py file itself."),
    (" is missing", "Hand in each file under the name that the assignment gives it."),
];

/// What can go wrong in play, under any check that has nothing of its own to say.
const PLAY: Causes = &[
    ("other than the keyboard", "Ask for each answer with input(), and wait for nothing else."),
    (
        "Before it asked anything",
        "Run that file yourself, and read what it prints. It should start a game and ask for a move.",
    ),
    (
        "did not play the next answer",
        "Use the new answer, and not the bad one. If a function asks again by calling itself, put return before that call.",
    ),
    (
        "would not let…take it.",
        "The player may take the last one. Check that your test of a move allows taking all that is left.",
    ),
    ("would not let", BOUNDS),
];

const BOUNDS: &str =
    "Try the smallest and the largest answer that is allowed. Look for < where you need <=.";
const CALL: &str = "Call this function from your game, and use what it gives back.";
const DRAW: &str =
    "Check both ends of what you draw: randint(a, b) can give b, and randrange(a, b) cannot.";
const EMPTY: &str = "random needs at least one number to draw from. Work out both ends for the last few moves of a game.";
const INDENT: &str =
    "Line up the lines of each block, with four more spaces after a colon and no tabs.";
const NAME: &str = "Spell each name after def exactly as the assignment does.";
const PARAMETERS: &str = "Give the function the assignment's parameters, in the same order, both after def and where you call it.";
const RETURN: &str = "Give the move back with return. Printing it is not the same.";
const WINNER: &str =
    "Keep track of who moved last, and after your loop print a different line for each winner.";

fn advice(check: &str) -> Option<&'static Advice> {
    CHECKS.iter().find(|advice| advice.check == check)
}

fn first_of(causes: Causes, why: &Reason) -> Option<&'static str> {
    causes.iter().find(|(words, _)| why.says(words)).map(|(_, hint)| *hint)
}

/// What the check with this name is about. It is empty for an item that is marked by hand.
pub(super) fn question(check: &str) -> &'static str {
    advice(check).map_or("", |advice| advice.question)
}

/// What to try, if `why` says that the program broke down.
pub(super) fn crash_hint(why: &Reason) -> Option<&'static str> {
    let error = ERRORS.iter().find(|(kind, words, _)| why.is_error(kind, words));
    error.map(|(.., hint)| *hint).or_else(|| first_of(CRASHES, why))
}

/// What to try when `check` has gone wrong for the reason `why`.
pub(super) fn hint(check: &str, why: &Reason) -> &'static str {
    let own = || {
        let Advice { causes, otherwise, .. } = advice(check)?;
        Some(first_of(causes, why).or_else(|| first_of(PLAY, why)).unwrap_or(otherwise))
    };
    crash_hint(why).or_else(|| first_of(FILES, why)).or_else(own).unwrap_or_default()
}

#[cfg(test)]
mod tests;
