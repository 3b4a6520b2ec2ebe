//! What a manifest says of each recording.

use frisson_stress::{Condition, Sample};
use serde::{Deserialize, Serialize};

use crate::{
    desk::Recorded,
    formats::{Error, Source, desk::DeskSource},
};

/// What the manifest's columns mean.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Labelling {
    /// The column whose values are held out in turn.
    pub by: String,
    /// The names of the stressed and the neutral condition, where they are not the usual ones.
    /// Recordings of any other condition but `baseline` are then left out.
    pub classes: Option<[String; 2]>,
}

impl Default for Labelling {
    fn default() -> Self {
        Self { by: "participant".into(), classes: None }
    }
}

impl Labelling {
    /// Drops the sources with no label in use, and returns their names.
    pub(super) fn keep_labelled(
        &self,
        sources: &mut Vec<DeskSource>,
    ) -> Result<Vec<String>, Error> {
        let mut unlabelled = Vec::new();
        for desk in std::mem::take(sources) {
            match self.condition(&desk.source)? {
                Some(_) => self.people(&desk.source).map(|_| sources.push(desk))?,
                None => unlabelled.push(desk.source.name),
            }
        }
        if sources.is_empty() {
            let [stress, neutral] =
                self.classes.clone().unwrap_or(["stress".into(), "neutral".into()]);
            return Err(Error::invalid(format!(
                "no recording has a condition; give a manifest with the columns `recording`, \
                 `participant` and `condition` ({neutral} or {stress})"
            )));
        }
        Ok(unlabelled)
    }

    pub(super) fn samples(&self, recordings: Vec<Recorded>) -> Result<Vec<Sample>, Error> {
        let mut samples = Vec::new();
        for Recorded { source, blocks } in recordings {
            let Some(condition) = self.condition(&source)? else { continue };
            let [participant, group] = self.people(&source)?;
            samples.extend(blocks.into_iter().map(|(block, _)| Sample {
                recording: source.name.clone(),
                participant: participant.clone(),
                group: group.clone(),
                condition,
                is_simulated: source.column("simulated") == Some("1"),
                block,
            }));
        }
        Ok(samples)
    }

    fn condition(&self, source: &Source) -> Result<Option<Condition>, Error> {
        let Some(name) = source.column("condition") else { return Ok(None) };
        match &self.classes {
            Some([stress, _]) if name.eq_ignore_ascii_case(stress) => Ok(Some(Condition::Stress)),
            Some([_, neutral]) if name.eq_ignore_ascii_case(neutral) => {
                Ok(Some(Condition::Neutral))
            }
            Some(_) => Ok(name.parse().ok().filter(|&usual| usual == Condition::Baseline)),
            None => name.parse().map(Some).map_err(|_| {
                Error::invalid(format!(
                    "the condition of {} is `{name}`; use neutral, stress or baseline, or name \
                     your two with --classes STRESSED,NEUTRAL",
                    source.name
                ))
            }),
        }
    }

    /// The participant, and the group to hold out.
    fn people(&self, source: &Source) -> Result<[String; 2], Error> {
        let cell = |column: &str| {
            let missing = || {
                Error::invalid(format!(
                    "{} has no `{column}`; add or fill in that column",
                    source.name
                ))
            };
            source.column(column).map(str::to_owned).ok_or_else(missing)
        };
        Ok([cell("participant")?, cell(&self.by)?])
    }
}
