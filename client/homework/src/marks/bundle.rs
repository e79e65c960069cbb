//! `--feedback FILE.zip`: a class's feedback, as the system that made the download takes it in bulk.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::feedback::LONGEST_NAME;
use super::page::page;
use super::remarks;
use super::row::Row;
use super::system::System;
use crate::handins::{Handin, Source, Upload, ZIP_COMMENT, is_feedback_zip};
use crate::saving;

const PAGE: &str = "feedback.html";

/// Canvas shows feedback under the name of a file that was handed in, so it must be of that kind.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// Comments above the student's file of this name.
    Code(String),
    Notebook,
    ZippedPage,
    Page,
}

/// One student's file in the zip.
struct Entry {
    name: String,
    form: Form,
    bytes: OnceLock<Vec<u8>>,
}

/// A zip that is being gathered.
pub(super) struct Bundle {
    path: PathBuf,
    /// Each student's, or a sentence on why they have none.
    entries: Vec<Result<Entry, String>>,
    advice: String,
}

impl Bundle {
    /// Names each student's file. For a download that takes nothing back, those are `pages`.
    pub(super) fn plan(
        path: &Path,
        handins: &[Handin],
        pages: Vec<String>,
    ) -> Result<Self, String> {
        let file = path.display();
        saving::check_replaceable(path)?;
        if path.metadata().is_ok_and(|it| it.len() > 0) && !is_feedback_zip(path) {
            return Err(format!(
                "{file} is not feedback from an earlier run, and would be lost; name another zip."
            ));
        }
        let (system, ids) = match System::of(handins) {
            Ok(known) => known,
            Err(why) => {
                let entries = pages.into_iter().map(|name| Ok(Entry::new(name, Form::Page)));
                let advice = format!(
                    "It will not go back into Canvas or Moodle as it stands, since {why}; hand out its pages yourself."
                );
                return Ok(Self { path: path.into(), entries: entries.collect(), advice });
            }
        };
        let entries = handins.iter().zip(ids).map(|(handin, id)| {
            id.and_then(|id| Entry::of(handin, &id)).map_err(|why| {
                let student = &handin.student;
                format!("{student} is left out of {file}: {why}. To get their page, run this again with --feedback and a folder's name.")
            })
        });
        // Only a quiz's names leave out whether the work was late.
        let is_a_quiz =
            |it: &Handin| matches!(it.source, Source::Canvas { .. }) && it.late.is_none();
        let advice = match system {
            System::Canvas if handins.iter().any(is_a_quiz) => {
                "These are a quiz's files, for which Canvas may not take it; --feedback DIR writes pages to hand out."
            }
            System::Canvas => {
                "Give it to Re-Upload Submissions, on the assignment's page in Canvas."
            }
            System::Moodle => {
                "Upload it to Moodle as multiple feedback files in a zip, after any marks."
            }
        };
        Ok(Self { path: path.into(), entries: entries.collect(), advice: advice.into() })
    }

    /// Keeps the feedback of the student at `index`.
    pub(super) fn add(&self, index: usize, title: &str, row: &Row) -> Result<(), String> {
        let Ok(entry) = &self.entries[index] else { return Ok(()) };
        let bytes = match &entry.form {
            Form::Code(name) => commented(name, title, row).into(),
            Form::Notebook => notebook(&remarks::text(title, row)).into(),
            // With no comment, since a student who hands it in again must not vanish.
            Form::ZippedPage => self.zip([(PAGE, page(title, row).as_bytes())], "")?,
            Form::Page => page(title, row).into(),
        };
        entry.bytes.get_or_init(|| bytes);
        Ok(())
    }

    /// Writes the zip, and gives sentences on who is left out and how to upload it.
    pub(super) fn save(&self) -> Result<Vec<String>, String> {
        let entries = self.entries.iter().flatten();
        let files = Vec::from_iter(entries.filter_map(|it| Some((&*it.name, &**it.bytes.get()?))));
        let (file, count, total) = (self.path.display(), files.len(), self.entries.len());
        saving::save(&self.path, &self.zip(files, ZIP_COMMENT)?)?;
        let left_out = self.entries.iter().filter_map(|entry| entry.as_ref().err().cloned());
        let summary = format!("{file} has feedback for {count} of {total}. {}", self.advice);
        Ok(left_out.chain([summary]).collect())
    }

    fn zip<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        comment: &str,
    ) -> Result<Vec<u8>, String> {
        let pack = || -> io::Result<_> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            zip.set_comment(comment)?;
            for (name, bytes) in files {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        pack().map_err(|error| saving::cannot_write(&self.path, &error))
    }
}

impl Entry {
    fn new(name: String, form: Form) -> Self {
        Self { name, form, bytes: OnceLock::new() }
    }

    /// The file for the student whom their system knows by `id`, or a clause on why there is none.
    fn of(handin: &Handin, id: &str) -> Result<Self, &'static str> {
        if !id.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err("their id is not a number");
        }
        // Both systems find the ids by splitting at underscores, and Canvas takes the first numbers.
        let words = handin.student.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        let who: String = Vec::from_iter(words).join(" ").chars().take(LONGEST_NAME).collect();
        let who = if who.is_empty() { "student" } else { &who };
        let Source::Canvas { uploads, .. } = &handin.source else {
            return Ok(Self::new(format!("{who}_{id}_assignsubmission_file/{PAGE}"), Form::Page));
        };
        let usable = uploads.iter().filter_map(|Upload { id, name, .. }| {
            let end = name.rsplit_once('.')?.1.to_lowercase();
            let form = match &*end {
                "py" | "pyw" | "txt" => Form::Code(name.clone()),
                "ipynb" => Form::Notebook,
                "zip" => Form::ZippedPage,
                "html" | "htm" => Form::Page,
                _ => return None,
            };
            Some((end == "txt", form, id, end))
        });
        let (_, form, upload, end) =
            usable.min().ok_or("none of their files is of a kind that could carry it")?;
        Ok(Self::new(format!("{}_{id}_{upload}_feedback.{end}", who.replace(' ', "")), form))
    }
}

/// The feedback as comments, and then the code that was handed in as `name`.
fn commented(name: &str, title: &str, row: &Row) -> String {
    let stem = |name: &str| name.split('.').next().map(str::to_lowercase);
    let code = row.code.get(name).or_else(|| {
        row.code.iter().find(|(path, _)| stem(path) == stem(name)).map(|(_, code)| code)
    });
    let mut text = remarks::text(title, row);
    if code.is_some() {
        text += "\n\n--- Your code follows. Line numbers above do not count these comments. ---";
    }
    let comments = text.lines().map(|line| format!("{}\n", format!("# {line}").trim_end()));
    // Python takes a `coding:` in the first two lines for an encoding, so no title may be there.
    format!("#\n#\n{}{}", String::from_iter(comments), code.map_or("", String::as_str))
}

/// A notebook of one cell, which shows `text` as it is.
fn notebook(text: &str) -> String {
    let source = String::from_iter(text.lines().map(|line| format!("    {line}\n")));
    let cell = json!({"cell_type": "markdown", "metadata": {}, "source": source});
    json!({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).to_string()
}
