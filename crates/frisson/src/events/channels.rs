//! Which of a recording's channels are cut.

use frisson_events::{ChannelChoice, Input, is_named};
use frisson_formats::{Source, choose_eda};
use frisson_signal::{Channel, ChannelKind, Recording};

use crate::Error;

/// What every recording's skin conductance is called, whatever its name in the file.
const EDA: &str = "eda";

/// Those of the wanted channels that a recording has.
pub(super) fn chosen<'a>(
    source: &Source,
    recording: &'a Recording,
    wanted: &'a [ChannelChoice],
) -> Result<Vec<Input<'a>>, Error> {
    let input = |name, channel: &'a Channel| Input {
        name,
        signal: &channel.signal,
        treatment: channel.kind.into(),
    };
    let conductance = || {
        let has_any = recording.channels_of(ChannelKind::Eda).next().is_some();
        let chosen = (has_any || source.options.channel.is_some())
            .then(|| choose_eda(&source.path, recording, &source.options));
        let treatment = ChannelKind::Eda.into();
        Ok::<_, Error>(chosen.transpose()?.map(|eda| Input { treatment, ..input(EDA, eda) }))
    };
    let named = |name: &str| recording.channels.iter().find(|it| is_named(&it.name, name));

    let mut inputs = Vec::new();
    if wanted.is_empty() {
        // `x_raw` beside `x` is the same muscle over again.
        let is_own = |it: &&Channel| it.name.strip_suffix("_raw").and_then(named).is_none();
        let muscles = recording.channels_of(ChannelKind::Emg).filter(is_own);
        inputs.extend(conductance()?.into_iter().chain(muscles.map(|it| input(&it.name, it))));
    }
    for ChannelChoice { name, treatment } in wanted {
        let found = if is_named(name, EDA) {
            conductance()?
        } else {
            named(name).map(|channel| input(name, channel))
        };
        inputs.extend(found.map(|it| Input { treatment: treatment.unwrap_or(it.treatment), ..it }));
    }
    if inputs.is_empty() {
        let names: Vec<&str> = recording.channels.iter().map(|it| it.name.as_str()).collect();
        let cause = frisson_events::Error::Unsuited(format!(
            "it has none of the channels to analyse; name some of its own with --channels: {}",
            names.join(", ")
        ));
        return Err(Error::Trials { path: source.path.clone(), cause });
    }
    Ok(inputs)
}
