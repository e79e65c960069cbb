//! The manual holds together.

use std::fs;
use std::path::{Path, PathBuf};

use nim_tests::{files_in, workspace};

/// Each link's file, and the heading in it or nothing.
fn links_of(page: &Path) -> Vec<(PathBuf, String)> {
    let text = fs::read_to_string(page).unwrap();
    let targets = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
    let link = |target: &str| {
        let (file, heading) = target.split_once('#').unwrap_or((target, ""));
        let file = if file.is_empty() { page.into() } else { page.with_file_name(file) };
        (file, heading.to_string())
    };
    targets.map(link).collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let mut headings = text.lines().filter(|line| line.starts_with('#'));
    headings.any(|heading| {
        let words = heading.replace(|c: char| !c.is_alphanumeric() && c != ' ' && c != '-', "");
        words.trim().replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_leads_somewhere_and_the_readme_leads_to_every_page() {
    let readme = workspace().join("README.md");
    let mut pages = files_in(&workspace().join("docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(workspace().join("ARCHITECTURE.md"));
    let listed = links_of(&readme);
    for page in &pages {
        assert!(listed.iter().any(|(file, _)| file == page), "{} is not listed", page.display());
    }
    for page in pages.iter().chain([&readme]) {
        for (file, heading) in links_of(page) {
            let is_there = file.exists() && (heading.is_empty() || has_heading(&file, &heading));
            assert!(is_there, "{} links to {}#{heading}", page.display(), file.display());
        }
    }
}
