//! Which of an input's fields hold what.

use frisson_eda::{grid::Sampling, live::Sensors};
use frisson_formats::{ReadOptions, eda_candidate};
use frisson_signal::{Channel, ChannelKind, Rate, Recording, Signal, Unit};

/// What an input says of a field.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub kind: ChannelKind,
    pub unit: Unit,
}

/// The places of the fields that are analysed.
#[derive(Debug, Clone)]
pub struct Layout {
    pub sensors: Sensors,
    eda: usize,
    temperature: Option<usize>,
    acceleration: Option<[usize; 3]>,
}

/// What those fields hold in one sample.
#[derive(Debug, Clone, Copy)]
pub struct Values {
    pub eda: f64,
    pub temperature: Option<f64>,
    pub acceleration: Option<[f64; 3]>,
}

impl Layout {
    /// A field that the sample lacks is NaN.
    pub fn pick(&self, fields: &[f64]) -> Values {
        let field = |place: usize| fields.get(place).copied().unwrap_or(f64::NAN);
        let acceleration = self.acceleration.map(|axes| axes.map(field));
        Values { eda: field(self.eda), temperature: self.temperature.map(field), acceleration }
    }

    /// Chooses among `candidates`, each with its place, as a file's channels are chosen among.
    pub fn new(
        candidates: &[(usize, Field)],
        rate: Rate,
        options: &ReadOptions,
    ) -> Result<Self, String> {
        let (eda, field) = choose_eda(candidates, rate, options)?;
        let unit = options.unit.as_ref().unwrap_or(&field.unit);
        if unit.standard() != Some(Unit::Microsiemens) {
            return Err(
                "states no unit of conductance; give --unit (uS, nS, S, kOhm or Ohm)".into()
            );
        }
        let of = |kind, standard| {
            let fits =
                move |it: &Field| it.kind == kind && it.unit.standard().as_ref() == Some(standard);
            Vec::from_iter(candidates.iter().filter(|(_, field)| fits(field)))
        };
        let sampling = |unit: &Unit| Sampling { rate, unit: unit.clone(), offset_s: 0.0 };
        let thermometer = of(ChannelKind::Temperature, &Unit::Celsius).first().copied();
        let axes = of(ChannelKind::Acceleration, &Unit::G).first_chunk::<3>().copied();
        let sensors = Sensors {
            eda: sampling(unit),
            temperature: thermometer.map(|(_, field)| sampling(&field.unit)),
            acceleration: axes.map(|[(_, field), ..]| sampling(&field.unit)),
        };
        let acceleration = axes.map(|axes| axes.map(|(place, _)| *place));
        Ok(Self {
            sensors,
            eda: *eda,
            temperature: thermometer.map(|(place, _)| *place),
            acceleration,
        })
    }
}

fn choose_eda<'a>(
    candidates: &'a [(usize, Field)],
    rate: Rate,
    options: &ReadOptions,
) -> Result<&'a (usize, Field), String> {
    if let ([only], None) = (candidates, &options.channel) {
        return Ok(only);
    }
    let channel = |(_, Field { name, kind, unit }): &(usize, Field)| Channel {
        name: name.clone(),
        kind: *kind,
        signal: Signal::new(Vec::<f64>::new(), rate, unit.clone()),
    };
    let recording =
        Recording { channels: candidates.iter().map(channel).collect(), ..Recording::default() };
    let chosen =
        eda_candidate(&recording, options).and_then(|it| recording.channels.element_offset(it));
    chosen.map(|index| &candidates[index]).ok_or_else(|| {
        let names = Vec::from_iter(candidates.iter().map(|(_, field)| field.name.as_str()));
        format!(
            "has the channels `{}`; name its skin conductance with --channel",
            names.join("`, `")
        )
    })
}
