//! Finds and zeroes the bytes of a database file that belong to no row.
//!
//! Older formats were written without `secure_delete`, or with only its fast kind. They have deleted
//! rows in free pages, and stale copies wherever pages were rebalanced. SQLite's only cure is
//! `VACUUM`, which stops every write while it copies the whole store. The layout is that of
//! SQLite's "Database File Format". Only bytes that SQLite never reads are changed, so a write
//! that a power cut tears does no harm.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::{Result, StoreError};

const FILE_HEADER_BYTES: usize = 100;
/// Any page in use outside a tree begins with a page's number. With fewer pages than this, its
/// first byte cannot be taken for a tree's.
const MOST_PAGES: u64 = 2 << 24;
/// The page at this offset holds only locks, and Windows refuses to read it.
const LOCKS_AT: u64 = 1 << 30;

/// How a file was laid out at a moment when its log was empty.
pub(super) struct Layout {
    page_bytes: usize,
    /// For each page's number, of which the first is 1.
    is_free: Vec<bool>,
    /// How much of each page that lists the free ones is taken by that list.
    lists: HashMap<usize, usize>,
}

impl Layout {
    /// Reads it. Nobody may write meanwhile.
    pub(super) fn read(file: &File) -> Result<Self> {
        let mut header = [0; FILE_HEADER_BYTES];
        at(file, 0)?.read_exact(&mut header)?;
        let page_bytes = number(&header[16..18]);
        let count = file.metadata()?.len() / page_bytes.max(1) as u64;
        // Reserved bytes and the maps of `auto_vacuum` can only be another program's doing.
        if page_bytes < 512 || count >= MOST_PAGES || header[20] != 0 || header[52..56] != [0; 4] {
            return Err(StoreError::Unusable("its pages are laid out in an unknown way".into()));
        }
        let is_free = vec![false; count as usize + 1];
        let mut layout = Self { page_bytes, is_free, lists: HashMap::new() };
        let damage = || StoreError::damaged("its free pages do not add up");
        let (mut list, mut found, mut page) = (number(&header[32..36]), 0, vec![0; page_bytes]);
        while list != 0 {
            at(file, layout.offset_of(list))?.read_exact(&mut page)?;
            let end = number(&page[4..8]).saturating_mul(4).saturating_add(8);
            for free in page.get(8..end).ok_or_else(damage)?.chunks(4).map(number).chain([list]) {
                let is_free = layout.is_free.get_mut(free).filter(|seen| free > 1 && !**seen);
                *is_free.ok_or_else(damage)? = true;
                found += 1;
            }
            layout.lists.insert(list, end);
            list = number(&page[..4]);
        }
        if found == number(&header[36..40]) { Ok(layout) } else { Err(damage()) }
    }

    /// The pages that may have anything to zero, as far as `goes_on` lets it look.
    /// Others may write meanwhile.
    pub(super) fn search(&self, file: &File, goes_on: impl Fn() -> bool) -> Result<Vec<usize>> {
        let (mut found, mut page) = (Vec::new(), vec![0; self.page_bytes]);
        let zeroes = page.clone();
        let numbers = (1..self.is_free.len()).filter(|&number| self.offset_of(number) != LOCKS_AT);
        for number in numbers.take_while(|_| goes_on()) {
            at(file, self.offset_of(number))?.read_exact(&mut page)?;
            let is_blank = |range: Range<usize>| page[range.clone()] == zeroes[range];
            // A page that makes no sense may have been read while it was being written.
            if !self.unused(number, &page).is_some_and(|unused| unused.into_iter().all(is_blank)) {
                found.push(number);
            }
        }
        Ok(found)
    }

    /// Zeroes what is unused in these pages. Nobody may have written since the layout was read.
    pub(super) fn zero(&self, file: &File, numbers: &[usize]) -> Result<()> {
        let mut page = vec![0; self.page_bytes];
        for &number in numbers.iter().filter(|&&number| number < self.is_free.len()) {
            at(file, self.offset_of(number))?.read_exact(&mut page)?;
            if let Some(unused) = self.unused(number, &page) {
                unused.into_iter().for_each(|range| page[range].fill(0));
                at(file, self.offset_of(number))?.write_all(&page)?;
            }
        }
        Ok(())
    }

    fn offset_of(&self, number: usize) -> u64 {
        (number as u64 - 1) * self.page_bytes as u64
    }

    /// The parts of a page that hold nothing, unless it makes no sense.
    fn unused(&self, number: usize, page: &[u8]) -> Option<Vec<Range<usize>>> {
        if self.is_free[number] {
            let rest = self.lists.get(&number).copied().unwrap_or(0)..page.len();
            return Some(vec![rest]);
        }
        unused_in_tree(page, if number == 1 { FILE_HEADER_BYTES } else { 0 })
    }
}

/// The gap between a page's pointers and its cells, and the free blocks among those cells.
fn unused_in_tree(page: &[u8], header: usize) -> Option<Vec<Range<usize>>> {
    let short = |at: usize| page.get(at..at + 2).map(number);
    let pointers = match page[header] {
        2 | 5 => header + 12,
        10 | 13 => header + 8,
        // The rest of a long row.
        _ => return Some(Vec::new()),
    };
    let gap = pointers + 2 * short(header + 3)?..short(header + 5)?;
    let mut unused = vec![page.get(gap.clone()).map(|_| gap.clone())?];
    let (mut block, mut reached) = (short(header + 1)?, gap.end);
    while block != 0 {
        let end = block + short(block + 2)?;
        page.get(block + 4..end).filter(|_| block >= reached)?;
        unused.push(block + 4..end);
        (block, reached) = (short(block)?, end);
    }
    let mut cells = page[pointers..gap.start].chunks(2).map(number);
    cells.all(|cell| !unused.iter().any(|range| range.contains(&cell))).then_some(unused)
}

fn number(big_endian: &[u8]) -> usize {
    big_endian.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn at(mut file: &File, offset: u64) -> Result<&File> {
    file.seek(SeekFrom::Start(offset))?;
    Ok(file)
}
