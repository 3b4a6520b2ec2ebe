//! Numbering, naming and dropping a recording's tags.

use frisson_formats::Source;
use serde::{Deserialize, Serialize};

use super::timeline::Timeline;

/// The name that drops a tag.
const DROP: &str = "-";
/// Tags this close on two devices worn together mark one moment.
const SAME_MOMENT_S: f64 = 5.0;

/// How tags are read. A manifest's `tags` and `drop_tags` columns do the same for one recording.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tagging {
    /// A name for every tag that is kept, in order; `-` drops one more.
    pub names: Vec<String>,
    /// Tags to drop first, by their number in the recording, from 1.
    pub drop: Vec<usize>,
}

/// A tag on a timeline.
#[derive(Debug, Clone, PartialEq)]
pub struct Tag {
    pub time_s: f64,
    pub name: String,
}

impl Tagging {
    /// A timeline's tags in order, or why its tag count does not fit.
    pub(crate) fn tags(&self, timeline: &Timeline, sources: &[Source]) -> Result<Vec<Tag>, String> {
        let mut tags: Vec<Tag> = Vec::new();
        let mut own_names = Vec::new();
        for member in timeline.members() {
            let source = &sources[member.index];
            let own = self.of(source)?;
            let count = member.outline.events.len();
            if let Some(missing) = own.drop.iter().find(|number| !(1..=count).contains(number)) {
                return Err(format!(
                    "{} has {count} tags, so tag {missing} cannot be dropped",
                    source.name
                ));
            }
            let earlier = tags.len();
            for (number, event) in (1..).zip(&member.outline.events) {
                let time_s = member.offset_s + event.onset_s;
                let twin =
                    tags[..earlier].iter().any(|tag| (tag.time_s - time_s).abs() < SAME_MOMENT_S);
                if !twin && !own.drop.contains(&number) {
                    tags.push(Tag { time_s, name: event.label.clone() });
                }
            }
            if own_names.is_empty() {
                own_names = own.names;
            }
        }
        tags.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        if own_names.is_empty() {
            return Ok(tags);
        }
        if own_names.len() != tags.len() {
            return Err(misfit(timeline, sources, &tags, own_names.len()));
        }
        let named = tags.into_iter().zip(own_names).map(|(tag, name)| Tag { name, ..tag });
        Ok(named.filter(|tag| tag.name != DROP).collect())
    }

    /// The number of tags that most sittings have, of those with at least the `needed` number.
    pub(super) fn commonest_count<'a>(
        &self,
        sittings: impl Iterator<Item = Timeline<'a>>,
        sources: &[Source],
        needed: usize,
    ) -> usize {
        let counts = sittings.filter_map(|sitting| Some(self.tags(&sitting, sources).ok()?.len()));
        let mut counts: Vec<usize> = counts.filter(|count| *count >= needed).collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        counts.chunk_by(PartialEq::eq).max_by_key(|same| same.len()).map_or(needed, |same| same[0])
    }

    /// Whether any of these recordings' tags are given names.
    pub(crate) fn names_any<'a>(&self, mut sources: impl Iterator<Item = &'a Source>) -> bool {
        !self.names.is_empty() || sources.any(|source| !list(source, "tags").is_empty())
    }

    fn of(&self, source: &Source) -> Result<Self, String> {
        let number = |text: &String| {
            text.parse().map_err(|_| {
                format!("{}: drop_tags holds `{text}`, not a tag's number", source.name)
            })
        };
        let names = list(source, "tags");
        let drop = list(source, "drop_tags").iter().map(number).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            names: if names.is_empty() { self.names.clone() } else { names },
            drop: if drop.is_empty() { self.drop.clone() } else { drop },
        })
    }
}

/// Says that a timeline has the wrong number of tags, and shows them so that the odd one is found.
pub fn misfit(timeline: &Timeline, sources: &[Source], tags: &[Tag], expected: usize) -> String {
    let times: Vec<String> = tags.iter().take(30).map(|tag| format!("{:.0}", tag.time_s)).collect();
    let at = if tags.is_empty() { String::new() } else { format!(" (at {} s)", times.join(", ")) };
    format!(
        "{} has {} tags{at} where {expected} are expected, so its phases were not guessed; \
         give it its own `tags` or `drop_tags` in the manifest, or its own rows of intervals",
        timeline.name(sources),
        tags.len(),
    )
}

fn list(source: &Source, column: &str) -> Vec<String> {
    let items = source.column(column).unwrap_or_default().split([';', ',']).map(str::trim);
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
