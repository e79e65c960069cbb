//! A page for each student, which needs no other file and runs no script.

use nim_protocol::printable;

use super::advice::question;
use super::evidence::Quote;
use super::remarks::{HERE, Remark, points, remarks, result, undecided};
use super::row::Row;
use crate::handins::PAGE_OPENING;
use crate::marking::{Exchange, Mark};

const STYLE: &str = include_str!("page.css");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/// The page for the student of `row`.
pub(super) fn page(title: &str, row: &Row) -> String {
    let (student, title) = (escape(&row.student), escape(title));
    let id = row.id.as_deref().map(|id| format!(" ({})", escape(id))).unwrap_or_default();
    let (points, out_of) = (row.points(), row.out_of());
    let undecided = undecided(row);
    let table: String = row.marks.iter().map(table_row).collect();
    let [wrong, right] = remarks(row).map(|remarks| String::from_iter(remarks.iter().map(section)));
    format!(
        r#"{PAGE_OPENING}<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback for {student}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1><bdi>{student}</bdi>{id}</h1>
<p>{title}</p>
<p class="mark"><strong>{points} out of {out_of}</strong>{undecided}</p>
{wrong}<h2>Every check</h2>
<table>
<tr><th>Check</th><th>Result</th><th>Points</th></tr>
{table}</table>
{right}</body>
</html>
"#
    )
}

fn table_row(mark: &Mark) -> String {
    let (name, out_of, result) = (escape(&mark.check), mark.out_of, result(mark));
    let (points, question) = (points(mark), question(&mark.check));
    format!(
        "<tr class=\"{result}\"><td>{name} <small>{question}</small></td><td>{result}</td><td>{points} of {out_of}</td></tr>\n"
    )
}

fn section(remark: &Remark) -> String {
    let exchange = |(at, Exchange { typed, printed }): (usize, &Exchange)| {
        let typed = typed.as_deref().map(|line| format!("<kbd>{}</kbd>\n", escape(line)));
        let text = typed.unwrap_or_default() + &escape(printed);
        if remark.fault != Some(at) || text.is_empty() {
            return text;
        }
        // The next question stays with its answer.
        let is_last = at + 1 == remark.transcript.len();
        let (wrong, next) = text.rsplit_once('\n').filter(|_| !is_last).unwrap_or((&text, ""));
        format!("<mark>{}</mark>\n<strong>↑ {HERE}</strong>\n{next}", wrong.trim_end())
    };
    let run = match remark.transcript.iter().enumerate().map(exchange).collect::<String>() {
        run if run.is_empty() => run,
        run => format!(
            "<p>What your program printed, with what was typed in boxes:</p>\n<pre>\n{run}</pre>\n"
        ),
    };
    let paragraph = |opening: &str, text: &str, closing: &str| match text {
        "" => String::new(),
        _ => format!("<p>{opening}{}{closing}</p>\n", escape(text).replace('\n', "<br>\n")),
    };
    let quote = |Quote { place, code }: &Quote| {
        paragraph(&format!("{} is: <code>", escape(place)), code, "</code>")
    };
    let parts = [
        paragraph("<em>", remark.question, "</em>"),
        paragraph("<strong>Your teacher says:</strong> ", remark.comment, ""),
        paragraph("", remark.why, ""),
        remark.quotes.iter().map(quote).collect(),
        paragraph("<strong>What to try:</strong> ", remark.hint, ""),
    ];
    format!("<h2>{}</h2>\n{}{run}", escape(&remark.heading()), parts.concat())
}

/// Text from outside, with its line ends but no other control character.
fn escape(text: &str) -> String {
    let text = text.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
