//! Turns a Jupyter notebook into the Python files that it stands for.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::archive::steps;

/// Magics that run the Python after them.
const RUN_PYTHON: [&str; 3] = ["time", "capture", "prun"];

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Text,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

/// The text of each file by its name: the cells as `name`, and whatever `%%writefile` writes.
pub(super) fn convert(name: &str, json: &str) -> serde_json::Result<BTreeMap<String, String>> {
    let (mut files, mut script) = (BTreeMap::<String, String>::new(), String::new());
    for cell in serde_json::from_str::<Notebook>(json)?.cells {
        let source = match cell.source {
            Text::Whole(text) => text,
            Text::Lines(lines) => lines.concat(),
        };
        let (first, body) = source.trim_start().split_once('\n').unwrap_or((source.trim(), ""));
        let magic: Option<Vec<&str>> =
            first.strip_prefix("%%").map(|it| it.split_whitespace().collect());
        match magic.as_deref() {
            _ if cell.cell_type != "code" => script += &as_comments(&source),
            None => script += &without_magics(&source),
            Some(["writefile" | "file", flags @ .., path]) => {
                let name = steps(path.trim_matches(['"', '\''])).pop();
                let text = files.entry(name.unwrap_or_else(|| "written".into())).or_default();
                if !matches!(flags, ["-a" | "--append"]) {
                    text.clear();
                }
                text.extend(body.lines().flat_map(|line| [line, "\n"]));
            }
            Some([magic, ..]) if RUN_PYTHON.contains(magic) => script += &without_magics(body),
            Some(_) => script += &as_comments(&source),
        }
        script.push('\n');
    }
    let has_code = script.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if has_code || !files.keys().any(|name| name.ends_with(".py")) {
        files.entry(name.into()).or_insert(script);
    }
    Ok(files)
}

fn as_comments(text: &str) -> String {
    text.lines().map(|line| format!("# {line}\n")).collect()
}

fn without_magics(cell: &str) -> String {
    let (mut python, mut in_string) = (String::new(), false);
    for line in cell.lines() {
        let code = line.trim_start();
        let indent = &line[..line.len() - code.len()];
        // A line of Python may begin with "% 5" or "!= 0".
        let is_magic = code.strip_prefix('%').is_some_and(|it| it.starts_with(char::is_alphabetic))
            || code.starts_with('!') && !code.starts_with("!=");
        python += &match code.strip_prefix("%time ") {
            _ if in_string || !is_magic => format!("{line}\n"),
            Some(statement) => format!("{indent}{}\n", statement.trim_start()),
            None if indent.is_empty() => format!("# {code}\n"),
            None => format!("{indent}pass  # {code}\n"),
        };
        in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
    }
    python
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_ipython_would_take_for_a_magic_is_changed() {
        let python = "x = (7\n  % 5\n  != 0)\ns = '''\n!!! You win\n%d\n'''\n";
        assert_eq!(without_magics(python), python);
        assert_eq!(
            without_magics("!pip install x\nif x:\n  %cd y\n%time main()"),
            "# !pip install x\nif x:\n  pass  # %cd y\nmain()\n"
        );
    }
}
