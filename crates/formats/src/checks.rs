//! Whether values fit what they are said to measure, whatever format they came from.
//!
//! Whether a skin conductance can be analysed is for the analysis to say.

use frisson_signal::{Channel, ChannelKind, Recording, Signal, Unit, stats};

use crate::{error::quoted, passes};

/// Some values from all over a signal, gaps included: all, or at least about this many.
fn sample(signal: &Signal, count: usize) -> impl Iterator<Item = f64> {
    let len = signal.samples.len();
    (0..len).step_by((len / count) | 1).map(|index| signal.samples.slice(index..index + 1)[0])
}

/// Enough of a signal to show its usual values.
pub(crate) fn spread(signal: &Signal) -> impl Iterator<Item = f64> {
    sample(signal, 1000)
}

/// A note on a channel that is in its standard unit.
pub(crate) fn oddity(Channel { name, kind, signal }: &Channel) -> Option<String> {
    let reason = match (kind, &signal.unit) {
        (ChannelKind::Eda, _) => clipping(signal),
        (ChannelKind::Temperature, Unit::Celsius) => implausible_temperature(signal),
        (ChannelKind::Acceleration, Unit::G) => implausible_acceleration(signal),
        _ => None,
    };
    Some(format!("{} {}.", quoted(name), reason?))
}

fn clipping(signal: &Signal) -> Option<String> {
    let values: Vec<f64> = sample(signal, 10_000).collect();
    let ceiling = passes::highest(&values, f64::MIN);
    let clipped = passes::count(&values, |value| value == ceiling) as f64;
    let share = clipped / passes::count(&values, f64::is_finite) as f64;
    let clipped_s = signal.rate.seconds(signal.samples.len()) * clipped / values.len() as f64;
    ((0.01..1.0).contains(&share) && clipped_s >= 5.0).then(|| {
        format!("looks clipped: {:.0}% of it is at its highest value, {ceiling:.4}", 100.0 * share)
    })
}

fn implausible_temperature(signal: &Signal) -> Option<String> {
    let outside_in = |piece: &[f64]| passes::count(piece, |celsius| celsius.abs() > 60.0);
    let outside: usize = signal.samples.pieces().map(|piece| outside_in(&piece)).sum();
    (outside > 0).then(|| format!("has {outside} samples beyond 60 degC, which are not from skin"))
}

fn implausible_acceleration(signal: &Signal) -> Option<String> {
    let median = stats::median(spread(signal).map(f64::abs))?;
    (median > 3.0).then(|| format!("has a median size of {median:.1} g, so its unit may be wrong"))
}

/// Finds the unit of an accelerometer from gravity, and of a thermometer from the warmth of skin.
/// Nothing similar is known of skin conductance, whose unit is never guessed.
pub(crate) fn find_missing_units(recording: &mut Recording) {
    if recording.channels.iter().all(|channel| channel.signal.unit != Unit::Unknown) {
        return;
    }
    let gravity = gravity(recording);
    for channel in &mut recording.channels {
        let signal = &mut channel.signal;
        if signal.unit != Unit::Unknown {
            continue;
        }
        signal.unit = match channel.kind {
            ChannelKind::Acceleration => match gravity {
                Some(0.8..1.25) => Unit::G,
                Some(8.0..12.0) => Unit::MetresPerSecondSquared,
                Some(800.0..1250.0) => Unit::MilliG,
                _ => continue,
            },
            ChannelKind::Temperature => match stats::median(spread(signal)) {
                Some(15.0..45.0) => Unit::Celsius,
                Some(60.0..110.0) => Unit::Fahrenheit,
                _ => continue,
            },
            _ => continue,
        };
        let (name, unit) = (quoted(&channel.name), &signal.unit);
        recording.notes.push(format!("{name} has no unit; its values show it to be in {unit}."));
    }
}

/// The usual length of the acceleration vector, where there is just one.
fn gravity(recording: &Recording) -> Option<f64> {
    let axes: Vec<&Channel> = recording.channels_of(ChannelKind::Acceleration).collect();
    let [x, y, z] = axes[..] else { return None };
    let vectors = spread(&x.signal).zip(spread(&y.signal)).zip(spread(&z.signal));
    stats::median(vectors.map(|((x, y), z)| (x * x + y * y + z * z).sqrt()))
}
