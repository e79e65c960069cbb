//! The figures as tables.

use serde_json::Value;

/// The columns that name a row, which stand first.
const LABELS: [&str; 3] = ["what", "server", "connections"];

/// Prints `rows` under `title`, with a new heading wherever their keys change.
pub fn print(title: &str, rows: &[Value]) {
    println!("\n{title}");
    let keys = |row: &Value| {
        let mut keys: Vec<String> =
            row.as_object().into_iter().flat_map(|row| row.keys().cloned()).collect();
        keys.sort_by_key(|key| {
            LABELS.iter().position(|label| label == key).unwrap_or(LABELS.len())
        });
        keys
    };
    for group in rows.chunk_by(|a, b| keys(a) == keys(b)) {
        let mut lines = vec![keys(&group[0])];
        lines.extend(group.iter().map(|row| {
            keys(row).iter().map(|key| row[key].to_string().replace('"', "")).collect()
        }));
        let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
        for line in &lines {
            let cells: Vec<String> = line
                .iter()
                .enumerate()
                .map(|(column, cell)| format!("{cell:>0$}", width(column)))
                .collect();
            println!("  {}", cells.join("  "));
        }
    }
}
