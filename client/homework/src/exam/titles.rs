//! What people read as each program's name. Scripts get its command or its path.

use crate::programs::Program;

/// A name for each of `programs`: the student and the file, with as much more as tells it apart.
pub(super) fn titles(programs: &[Program]) -> Vec<String> {
    let choices = Vec::from_iter(programs.iter().map(choices));
    let is_unique = |title: &&String| choices.iter().filter(|it| it.contains(title)).count() == 1;
    let title = |(program, own): (&Program, &Vec<String>)| {
        own.iter().find(is_unique).cloned().unwrap_or_else(|| program.label())
    };
    programs.iter().zip(&choices).map(title).collect()
}

fn choices(program: &Program) -> Vec<String> {
    let Some(homework) = program.homework() else { return Vec::new() };
    let title = if homework.has_python() { homework.title() } else { homework.student().into() };
    let with_id = homework.likeness().1.map(|id| format!("{title}, id {id}"));
    [title].into_iter().chain(with_id).collect()
}
