//! Which system's download a hand-in came from, and what that system knows it by.

/// The system that named a student's files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Source {
    /// An anonymous download gives no `user`.
    Canvas { user: Option<String>, uploads: Vec<Upload> },
    /// One person's, in Moodle, unless it `may_be_group`: the id would then be no participant's.
    Moodle { participant: String, may_be_group: bool },
    /// A group's, which has no participant's id. Unless that is certain, it is `guessed_from` a name.
    MoodleGroup { guessed_from: Option<String> },
    /// Another system, or none.
    #[default]
    Other,
}

/// A file that was handed in to Canvas, and that no later one replaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Upload {
    /// Canvas's id for it.
    pub(crate) id: u64,
    /// The name that the student gave it.
    pub(crate) name: String,
    /// Its whole name in the download.
    pub(crate) download: String,
}
