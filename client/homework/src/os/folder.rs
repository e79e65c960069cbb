//! Deleting a folder that someone else's program has had the run of.

use std::fs;
use std::path::Path;

use super::system::unlock_folder;

/// Deletes `root`, however deep it is and whatever is locked in it. Links are not followed.
pub(crate) fn remove_folder(root: &Path) {
    let _ = unlock_folder(root);
    let mut folders = vec![root.to_path_buf()];
    while let Some(folder) = folders.pop() {
        let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        for entry in entries.iter().filter(|entry| entry.file_type().is_ok_and(|is| is.is_dir())) {
            // Moved to the top, so that no path gets too long and no recursion too deep.
            let moved = root.join(rand::random::<u64>().to_string());
            if unlock_folder(&entry.path()).and_then(|()| fs::rename(entry.path(), &moved)).is_ok()
            {
                folders.push(moved);
            }
        }
    }
    let _ = fs::remove_dir_all(root);
}
