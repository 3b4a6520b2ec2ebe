//! What is settled over all of a participant's sessions.

use std::collections::BTreeMap;

use crate::{
    Flag, Reason, Session, Settings,
    session::{Spread, Track},
};

/// Flags every trial of a participant's channel on which they never respond.
pub(crate) fn flag_non_responders(sessions: &mut [Session], settings: &Settings) {
    let mut responds = BTreeMap::new();
    for Session { participant, tracks, .. } in sessions.iter() {
        for track in tracks {
            let epochs = track.measurements.iter().filter_map(|it| it.epoch.as_ref().ok());
            for responded in epochs.filter_map(|epoch| epoch.scores.responded) {
                *responds.entry((participant.clone(), track.name.clone())).or_insert(false) |=
                    responded;
            }
        }
    }
    for Session { participant, tracks, .. } in sessions {
        for Track { name, measurements, .. } in tracks {
            if responds.get(&(participant.clone(), name.clone())) == Some(&false) {
                let reason = Reason::Flagged(Flag::NonResponder);
                measurements.iter_mut().for_each(|it| it.object(reason, settings));
            }
        }
    }
}

/// For each track of each session, the deviation pooled over its participant's like tracks; `None`
/// for one that is flat itself.
pub(crate) fn deviations(sessions: &[Session]) -> Vec<Vec<Option<f64>>> {
    let key = |session: &Session, Track { name, unit, treatment, .. }: &Track| {
        (session.participant.clone(), name.clone(), unit.to_string(), *treatment as u8)
    };
    let mut pooled = BTreeMap::<_, (f64, f64)>::new();
    for session in sessions {
        for track in session.tracks.iter().filter(|track| track.spread.variance > 0.0) {
            let (squares, total_s) = pooled.entry(key(session, track)).or_default();
            let Spread { variance, seconds } = track.spread;
            (*squares, *total_s) = (*squares + variance * seconds, *total_s + seconds);
        }
    }
    let deviation = |session, track: &Track| {
        let (squares, seconds) =
            pooled.get(&key(session, track)).filter(|_| track.spread.variance > 0.0)?;
        Some((squares / seconds).sqrt())
    };
    sessions.iter().map(|it| it.tracks.iter().map(|track| deviation(it, track)).collect()).collect()
}
