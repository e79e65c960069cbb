//! `--csv` and `--separator`: a report as a file, if one is named.

use std::path::PathBuf;

use clap::Args;

use crate::failure::Failure;

/// Where a report goes, and what stands between its cells.
#[derive(Args, Default)]
pub(super) struct CsvFlags {
    #[arg(from_global)]
    pub(super) csv: Option<PathBuf>,
    #[arg(from_global)]
    pub(super) separator: Option<u8>,
}

impl CsvFlags {
    /// What stands between cells.
    pub(super) fn separator(&self) -> u8 {
        self.separator.unwrap_or(b',')
    }

    /// Refuses a file that cannot be written, and leaves any earlier report in it.
    pub(super) fn prepare(&self) -> Result<(), Failure> {
        self.csv.as_deref().map_or(Ok(()), nim_homework::check_writable).map_err(Failure::Usage)
    }

    /// Replaces the file with `rows`, or says in a sentence why not.
    pub(super) fn write(
        &self,
        rows: impl IntoIterator<Item: IntoIterator<Item = String>>,
    ) -> Result<(), String> {
        let Some(path) = &self.csv else { return Ok(()) };
        nim_homework::save_csv(path, self.separator(), rows)
    }
}

/// Reads the value of `--separator`.
pub(super) fn separator(typed: &str) -> Result<u8, &'static str> {
    // Windows' cmd passes single quotes on.
    match typed.trim_matches('\'').to_lowercase().as_bytes() {
        &[sign @ (b',' | b';' | b'|' | b'\t')] => Ok(sign),
        b"tab" | b"\\t" => Ok(b'\t'),
        _ => Err("write ',', ';', '|' or tab"),
    }
}
