//! Gathers the files and folders that a download's system has named, a student at a time.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::blob::Blob;
use super::folder::Folder;
use super::names::{Kind, is_required};
use super::tag::{Tag, read_receipt};
use super::{Handin, Search, Source, Upload, archive};

const LARGEST_RECEIPT: u64 = 1 << 20;

impl Handin {
    /// The student whom `tag` names, with no files yet.
    pub(super) fn of_tag(tag: &Tag, place: PathBuf) -> Self {
        let is_guess = matches!(tag.source, Source::MoodleGroup { guessed_from: Some(_) });
        Self {
            id: tag.id.clone(),
            source: tag.source.clone(),
            notes: Vec::from_iter(is_guess.then(|| "It is taken for a group, by its name.".into())),
            ..Self::new(&tag.student, place)
        }
    }

    /// Adds the file that is called `download` in `class`, in place of any of its original name.
    fn add_tagged(&mut self, tag: &Tag, download: &str, blob: &Blob, class: &Folder) {
        let name = archive::steps(&tag.original).pop().unwrap_or_else(|| "file".into());
        if let Source::Canvas { uploads, .. } = &mut self.source {
            if let Some(old) = uploads.iter().find(|it| it.name == name) {
                self.notes
                    .push(format!("{} is passed over for the later {download}.", old.download));
            } else if let Some(old) = uploads.iter().find(|it| Some(it.id) == tag.upload) {
                self.notes.push(format!(
                    "{} and {download} count as one student's, since they begin as Canvas's names do.",
                    old.download
                ));
            }
            uploads.retain(|it| it.name != name);
            uploads.extend(tag.upload.map(|id| Upload {
                id,
                name: name.clone(),
                download: download.into(),
            }));
        }
        self.own.retain(|part| part.name != name);
        self.add(name, blob, class);
    }
}

impl Search<'_> {
    /// The students whom the download's system has named in `class`.
    pub(super) fn tagged(&self, class: &Folder) -> Vec<Handin> {
        let named = |(name, blob)| Some((Tag::of_file(String::as_str(name))?, name, blob));
        let (mut files, doubtful): (Vec<_>, Vec<_>) =
            class.files.iter().filter_map(named).partition(|(tag, ..)| tag.rival.is_none());
        let certain = Vec::from_iter(files.iter().map(|(tag, ..)| tag));
        let settled = doubtful.into_iter().map(|(tag, name, it)| (tag.settled(&certain), name, it));
        files.extend(Vec::from_iter(settled));
        files.sort_by_key(|(tag, ..)| {
            (tag.attempt.clone(), tag.count, tag.upload, Kind::of(&tag.original))
        });
        let handed_in = files.iter().filter(|(tag, ..)| !tag.original.is_empty());
        let latest: BTreeMap<_, _> =
            handed_in.map(|(tag, ..)| (&tag.owner, &tag.attempt)).collect();

        let mut found = BTreeMap::new();
        let start = |tag: &Tag| Handin::of_tag(tag, class.real.join(&tag.owner));
        for (tag, name, blob) in &files {
            let handin = found.entry(tag.owner.clone()).or_insert_with(|| start(tag));
            handin.late = handin.late.max(tag.late);
            if let Some(rival) = &tag.rival {
                handin.is_id_guessed = true;
                let [id, other] = [tag, rival].map(|it| it.id.clone().unwrap_or_default());
                handin
                    .notes
                    .push(format!("The id in {name} is taken to be {id}, but may be {other}."));
            }
            if tag.original.is_empty() {
                let is_safe = blob.size <= LARGEST_RECEIPT && !blob.is_outside(&class.real);
                let receipt = is_safe.then(|| blob.read().ok()).flatten().unwrap_or_default();
                if let Some((student, id)) = read_receipt(&encoding_rs::UTF_8.decode(&receipt).0) {
                    (handin.student, handin.id) = (student.into(), Some(id.into()));
                }
            } else if latest.get(&tag.owner) == Some(&&tag.attempt)
                || is_required(&tag.original, self.task.files())
            {
                handin.add_tagged(tag, name, blob, class);
            } else {
                handin.notes.push(format!("{name} is passed over for a later attempt."));
            }
        }
        for (name, folder) in &class.folders {
            let Some(tag) = Tag::of_folder(name) else { continue };
            let handin = found.entry(tag.owner.clone()).or_insert_with(|| start(&tag));
            let (parts, trouble) = folder.parts();
            handin.own.extend(parts);
            handin.trouble = handin.trouble.take().or(trouble);
        }
        let mut found: Vec<Handin> = found.into_values().collect();
        spread_groups(&mut found);
        found
    }
}

/// An assignment in Moodle is handed in by groups or by people, and never by both.
fn spread_groups(download: &mut [Handin]) {
    let groups = download.iter().filter_map(|it| match &it.source {
        Source::MoodleGroup { guessed_from } => Some((guessed_from.clone(), it.student.clone())),
        _ => None,
    });
    // One that is certain comes first.
    let Some((guessed_from, name)) = groups.min() else { return };
    for handin in download {
        if let Source::Moodle { may_be_group: true, .. } = handin.source {
            handin.notes.push(format!("It is taken for a group, since {name} is named as one."));
        } else if !matches!(handin.source, Source::MoodleGroup { .. }) {
            continue;
        }
        handin.source = Source::MoodleGroup { guessed_from: guessed_from.clone() };
    }
}
