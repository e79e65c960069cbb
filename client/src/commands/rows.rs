//! `--rows`: a long list, fetched page by page.

use clap::Args;

use crate::console;
use crate::failure::Failure;
use crate::net::Connection;
use crate::net::question::{Page, Question};

const ROWS_ON_A_SCREEN: u32 = 50;
const ROWS_IN_JSON: u32 = 10_000;

/// The flags that say how much of a list is wanted.
#[derive(Args)]
pub(super) struct RowFlags {
    #[arg(from_global)]
    rows: Option<u32>,
    #[arg(from_global)]
    pub(super) json: bool,
}

impl RowFlags {
    /// As many rows as were asked for, and whether there are more.
    pub(super) async fn fetch<Row: 'static, Cursor: 'static>(
        &self,
        mut connection: Connection,
        question: impl Fn(Option<Cursor>) -> Question<Page<Row, Cursor>>,
    ) -> Result<(Vec<Row>, bool), Failure> {
        let usual = if self.json { ROWS_IN_JSON } else { ROWS_ON_A_SCREEN };
        let (wanted, mut rows, mut next) = (self.rows.unwrap_or(usual) as usize, Vec::new(), None);
        loop {
            let (page, after) = connection.ask(question(next)).await?;
            next = after.filter(|_| !page.is_empty());
            rows.extend(page);
            if next.is_none() || rows.len() >= wanted {
                break;
            }
        }
        let more = next.is_some() || rows.len() > wanted;
        if more {
            console::notice(&format!("These are the first {wanted} rows; --rows asks for more."));
        }
        rows.truncate(wanted);
        Ok((rows, more))
    }
}
