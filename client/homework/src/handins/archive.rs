//! Lists a zip within limits. It is never unpacked, so no entry's name is used as a path here.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::{Arc, Mutex};

use zip::ZipArchive;
use zip::result::ZipError;

use super::blob::{Blob, Storage};
use super::folder::{DEEPEST, Folder, MOST_ENTRIES, Unlisted, is_ignored};
use super::names::Kind;

pub(super) const MB: u64 = 1 << 20;
/// Videos count towards the first limit, and only what is to be run towards the second.
const MOST_BYTES: u64 = 8192 * MB;
const MOST_PYTHON: u64 = 512 * MB;
/// A zip in a zip is copied to a temporary file, since it is read from its end.
pub(super) const LARGEST_INNER: u64 = 1024 * MB;
const MOST_NESTED: usize = 4;

impl From<ZipError> for Unlisted {
    fn from(error: ZipError) -> Self {
        Self::Broken(error.to_string())
    }
}

/// Lists the zip `blob`, which is inside `nesting` others, as if it were the folder `real`.
pub(super) fn list(blob: &Blob, real: &Path, nesting: usize) -> Result<Folder, Unlisted> {
    let past = |limit: String| Err(Unlisted::PastLimit(format!("it is past the limit of {limit}")));
    let file = match &blob.storage {
        _ if nesting >= MOST_NESTED => {
            return past(format!("{MOST_NESTED} zips inside one another"));
        }
        Storage::Disk(path) => File::open(path)?,
        Storage::Zip(..) if blob.size > LARGEST_INNER => {
            return past(format!("{} MB for a zip in a zip", LARGEST_INNER / MB));
        }
        Storage::Zip(..) => {
            let mut file = tempfile::tempfile()?;
            blob.copy_to(&mut file)?;
            file
        }
    };
    let zip = ZipArchive::new(BufReader::new(file))?;
    let directory = zip.metadata();
    if directory.len() > MOST_ENTRIES {
        return Err(Unlisted::too_many());
    }
    let archive = Arc::new(Mutex::new(zip));
    let mut top = Folder { real: real.into(), ..Folder::default() };
    let mut bytes = 0_u64;
    for index in 0..directory.len() {
        let entry = directory.entry(index)?;
        // Many tools write UTF-8 without saying so.
        let name = str::from_utf8(entry.name_raw()).map(Into::into).or_else(|_| entry.name())?;
        let steps = steps(&name);
        bytes = bytes.saturating_add(entry.size());
        if bytes > MOST_BYTES {
            return past(format!("{} MB when unpacked", MOST_BYTES / MB));
        } else if steps.len() > DEEPEST + 1 {
            return past(format!("{DEEPEST} folders inside one another"));
        }
        let file = (!entry.is_dir() && !name.ends_with('\\')).then(|| Blob {
            shown: blob.shown.join(steps.join("/")),
            size: entry.size(),
            storage: Storage::Zip(archive.clone(), index),
        });
        insert(&mut top, &steps, file, entry.is_symlink());
    }
    top.tidy();

    let mut python = top.parts().0;
    python.retain(|part| Kind::of(&part.name).is_python());
    if python.iter().map(|part| part.blob.size).sum::<u64>() > MOST_PYTHON {
        return past(format!("{} MB of Python when unpacked", MOST_PYTHON / MB));
    }
    match python.iter().find(|part| part.blob.is_understated()) {
        Some(part) => past(format!("{} bytes that it declares for {}", part.blob.size, part.name)),
        None => Ok(top),
    }
}

/// The folders and the file in a path from outside, with nothing that could lead anywhere else.
pub(super) fn steps(path: &str) -> Vec<String> {
    let is_drive = |step: &str| step.len() == 2 && step.ends_with(':');
    path.split(['/', '\\'])
        .filter(|step| !matches!(*step, "" | "." | "..") && !is_drive(step))
        .map(|step| step.replace([':', '\0'], "_"))
        .collect()
}

fn insert(mut folder: &mut Folder, steps: &[String], mut file: Option<Blob>, is_link: bool) {
    for (index, step) in steps.iter().enumerate() {
        folder.is_repository |= step == ".git";
        if is_ignored(step) {
            return;
        } else if let Some(blob) = file.take_if(|_| index + 1 == steps.len()) {
            if is_link {
                folder.trouble = Some(format!("{step} is a link"));
            } else {
                folder.files.insert(step.clone(), blob);
            }
            return;
        }
        let real = folder.real.join(step);
        folder = folder.folders.entry(step.clone()).or_insert(Folder { real, ..Folder::default() });
    }
}
