//! A file on a disk or in a zip, which is read only when it is needed.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

/// A file that has not been read.
#[derive(Clone)]
pub(super) struct Blob {
    /// Its path as the teacher sees it.
    pub(super) shown: PathBuf,
    pub(super) size: u64,
    pub(super) storage: Storage,
}

/// Where a file's bytes are.
#[derive(Clone)]
pub(super) enum Storage {
    /// A path with no link in it.
    Disk(PathBuf),
    /// An open zip, which its entries share, and the number of one.
    Zip(Arc<Mutex<ZipArchive<BufReader<File>>>>, usize),
}

/// A file, under the name that it has in a student's copy.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) blob: Blob,
}

impl Blob {
    /// The plain file that `path` leads to.
    pub(super) fn on_disk(path: &Path) -> Option<Self> {
        let size = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
        Some(Self { shown: path.into(), size, storage: Storage::Disk(path.canonicalize().ok()?) })
    }

    /// Writes out its bytes, and never more than its `size`.
    pub(super) fn copy_to(&self, to: &mut impl Write) -> io::Result<()> {
        match &self.storage {
            Storage::Disk(path) => io::copy(&mut File::open(path)?.take(self.size), to).map(drop),
            Storage::Zip(zip, index) => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                io::copy(&mut zip.by_index(*index)?, to).map(drop)
            }
        }
    }

    /// Its bytes.
    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes).map(|()| bytes)
    }

    /// Whether it is a link that leads out of the folder whose real path this is.
    pub(super) fn is_outside(&self, folder: &Path) -> bool {
        matches!(&self.storage, Storage::Disk(path) if !path.starts_with(folder))
    }

    /// A path that is the same however the file was reached.
    pub(super) fn origin(&self) -> &Path {
        if let Storage::Disk(real) = &self.storage { real } else { &self.shown }
    }

    /// Whether it is in a zip that holds more of it than it declares. The library stops at such
    /// an entry too, but with the kind of error that a bad checksum has.
    pub(super) fn is_understated(&self) -> bool {
        let Storage::Zip(zip, index) = &self.storage else { return false };
        let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
        let Ok(entry) = zip.by_index_raw(*index) else { return false };
        let bytes: Box<dyn Read> = match entry.compression() {
            _ if entry.encrypted() => return false,
            CompressionMethod::Stored => Box::new(entry),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(entry)),
            _ => return false,
        };
        let mut bytes = bytes.take(self.size.saturating_add(1));
        io::copy(&mut bytes, &mut io::sink()).is_ok_and(|count| count > self.size)
    }
}
