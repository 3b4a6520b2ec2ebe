use frisson_devices::{
    Clock,
    lsl::{Channel, Subscription},
};
use frisson_formats::{ReadOptions, identify};
use frisson_signal::{ChannelKind, Rate};

use super::{
    GLANCE, Job, Message,
    frames::Frames,
    layout::{Field, Layout},
    now,
};
use crate::Error;

pub fn open((name, stream): (&str, &str), options: &ReadOptions) -> Result<Job, Error> {
    let refusal = |cause: String| Error::Live(format!("the stream `{stream}` {cause}"));
    let clock = Clock::start();
    let mut subscription = Subscription::open(stream, clock)?;
    let stated = subscription.rate_hz().and_then(|hz| Rate::new(hz).ok());
    let rate =
        options.rate.or(stated).ok_or_else(|| refusal("states no rate; give --rate".into()))?;
    let fields = Vec::from_iter(subscription.channels().into_iter().map(field).enumerate());
    let layout = Layout::new(&fields, rate, options).map_err(refusal)?;
    let name = name.to_owned();
    Ok(Box::new(move |outbox| {
        outbox.send(Message::Awaited(name.clone()))?;
        let mut frames = None::<Frames>;
        loop {
            for (stamp_s, values) in subscription.pull(GLANCE) {
                let frames = match &mut frames {
                    Some(frames) => frames,
                    None => {
                        outbox.send(Message::Heard(name.clone()))?;
                        let start = now().after(stamp_s - clock.now_s()).unwrap_or_else(now);
                        frames.insert(Frames::begin(&name, layout.clone(), Some(start), outbox)?)
                    }
                };
                frames.add(Some(stamp_s), values, outbox)?;
            }
            frames.iter_mut().try_for_each(|frames| frames.flush(outbox))?;
            outbox.check()?;
        }
    }))
}

/// A channel's type says what it is where its label does not.
fn field(Channel { label, unit, kind }: Channel) -> Field {
    let (kind, unit) = match identify(&label, &unit) {
        (ChannelKind::Other, unit) => (identify(&kind, "").0, unit),
        known => known,
    };
    Field { name: label, kind, unit }
}
