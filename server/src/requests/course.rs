//! The course and the puzzles. `nim_rules::learn` judges each attempt, in one transaction of the store.

use nim_protocol::{self as wire, Attempt, Refusal, Reply, TypedRules};
use nim_rules::learn::{self, Progress, Topic, Unfit};
use nim_rules::{Ruleset, typed};

use super::Asker;
use crate::refused::{OrRefused, Refused};
use crate::school::Practising;
use crate::store::practice;
use crate::takes::Shown;

/// The stages, with those that the asker has passed.
pub(super) async fn stages(asker: Asker) -> OrRefused<Reply> {
    let done = match asker.viewer() {
        Some(player) => asker.read(move |db| Ok(practice::stages_done(db, player)?)).await?,
        None => Vec::new(),
    };
    Ok(Reply::Course(learn::course(&done, asker.visitor.version)))
}

/// Makes an attempt, as far as the asker's terms allow it, and shows the exercise as it then stands.
pub(super) async fn practise(
    asker: Asker,
    topic: wire::Topic,
    attempt: Option<(u32, Attempt)>,
) -> OrRefused<Shown> {
    let (player, topic) = (asker.named()?, read_topic(topic)?);
    asker.visitor.require_knowing(topic.game())?;
    let terms = asker.terms().await?;
    if let Some((_, attempt)) = &attempt {
        terms.require_going()?;
        if *attempt == Attempt::Hint {
            // A peer of version 2 expects another reason here than in a game.
            let told = |reason| if asker.visitor.version < 3 { Refusal::NotNow } else { reason };
            terms.require_hints().map_err(|Refused(reason, text)| Refused(told(reason), text))?;
        }
    }
    let attempted = asker.write(move |db| {
        let (shown, answered) =
            practice::update(db, player, &topic.key(), |progress: &mut Progress| {
                let step = progress.step;
                let exercise =
                    progress.practise(topic, attempt, terms.hints, &mut rand::make_rng());
                (exercise.map(|it| (progress.takes_in(&it), it)), progress.step != step)
            })?;
        let stages_done = practice::stages_done(db, player)?.len() as u32;
        Ok(shown.map(|(takes, exercise)| (takes, Practising { exercise, answered, stages_done })))
    });
    let (takes, practising) = attempted.await?.map_err(|unfit| match unfit {
        Unfit::Illegal(why, text) => Refused::illegal(why, text),
        Unfit::OutOfPlace(text) => Refused(Refusal::NotNow, text),
    })?;
    let (mut exercise, conn) = (practising.exercise.clone(), asker.arrival.conn);
    if let Some(passed) = &mut exercise.passed {
        let stages = learn::course(&[], asker.visitor.version);
        passed.next.take_if(|next| stages.iter().all(|info| info.stage != *next));
    }
    asker.with_hub(move |hub, school| school.classes.note_practice(hub, conn, practising)).await?;
    Ok(Shown(takes, Reply::Practise(Box::new(exercise))))
}

fn read_topic(topic: wire::Topic) -> OrRefused<Topic> {
    match topic {
        wire::Topic::Stage(name) => Ok(Topic::stage(&name)?),
        wire::Topic::Puzzles(game) => {
            let read = typed::read(&TypedRules { game, ..TypedRules::default() })?;
            Ok(Topic::Puzzles(Ruleset::new(read.asked())?.preset.game))
        }
        _ => Err(Refused::unknown_request()),
    }
}
