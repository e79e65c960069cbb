//! What each check asks, and what to try when it fails, for a student who has not seen the sheet.

/// Each check's name, its question, and what to try.
const CHECKS: [(&str, &str, &str); 10] = [
    (
        "runs",
        "Does the program start, and ask something?",
        "Check the file's name, and run it yourself. If the game is in a function, call that function on the last line.",
    ),
    (
        "start",
        "Does the game begin as the assignment says?",
        "Compare your start with the assignment's: the smallest and the largest pile, and who moves first.",
    ),
    (
        "moves",
        "Does it ask again after a bad move, and play a good one?",
        "Ask in a while loop until the answer is allowed, and only then change the pile. Try the smallest and the largest move too.",
    ),
    (
        "legal",
        "Does the computer move as the rules say?",
        "Print the pile before and after the computer's move, and compare them with the rules, above all when few are left.",
    ),
    (
        "strategy",
        "Does the computer play as well as the assignment asks?",
        "Work out on paper what the computer should take from each small pile, and compare that with what yours takes.",
    ),
    (
        "ending",
        "Does the game stop at its end, and say who won?",
        "Check for the end after every move, by either side. Play one game that you win and one that you lose.",
    ),
    (
        "header",
        "Does each turn show its number and the pile?",
        "Print the turn's number and the pile inside your game's loop, and compare them with the assignment's example.",
    ),
    (
        "functions",
        "Are the required functions there?",
        "Spell each name after def exactly as the assignment does, and give back a result with return, not print.",
    ),
    (
        "cases",
        "Does a comment list bad inputs to test with?",
        "Add a comment to that function with a few bad inputs, such as: # Test cases: 0, -1, \"abc\"",
    ),
    (
        "docstrings",
        "Is the code described as the assignment asks?",
        "A file's comment goes above all its code. A docstring goes in triple quotes, on the line under def.",
    ),
];

/// Words in a reason that say more of the cause than the check does, and what to try for them.
const CAUSES: [(&str, &str); 13] = [
    (
        "SyntaxError in",
        "Python cannot read this line. Look there and on the line above for a missing colon, bracket or quote.",
    ),
    ("IndentationError in", INDENT),
    ("TabError in", INDENT),
    ("'raw_input'", "raw_input belongs to Python 2. Write input instead."),
    ("(NameError", "Check the name's spelling, and that it gets a value before this line runs."),
    (
        "(UnboundLocalError",
        "Give the variable a value in this function before you use it, or pass it in as a parameter.",
    ),
    (
        "invalid literal for int()",
        "int() works only on a whole number. Put it in try, and ask again under except ValueError.",
    ),
    (
        "(TypeError",
        "Print the values on this line. input() gives text, and a function without return gives None.",
    ),
    (
        "(ModuleNotFoundError",
        "Check the name after import, and hand in every file that you import.",
    ),
    ("crashed (", "Run it and type the same answers. The end of Python's message names the line."),
    (" without end", "Look for a while loop in which nothing changes what its condition tests."),
    ("There is no Python", "Hand in the .py file itself."),
    (" is missing", "Hand in each file under the name that the assignment gives it."),
];

const INDENT: &str =
    "Line up the lines of each block, with four more spaces after a colon and no tabs.";

/// What the check with this name is about. It is empty for an item that is marked by hand.
pub(super) fn question(check: &str) -> &'static str {
    CHECKS.iter().find(|(name, ..)| *name == check).map_or("", |(_, question, _)| question)
}

/// What to try when `check` has gone wrong for the reason `why`.
pub(super) fn hint(check: &str, why: &str) -> &'static str {
    let general = || CHECKS.iter().find(|(name, ..)| *name == check).map_or("", |(.., hint)| hint);
    CAUSES.iter().find(|(words, _)| why.contains(words)).map_or_else(general, |(_, hint)| hint)
}
