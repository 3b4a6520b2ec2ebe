//! Shimmer exports from Consensys and ShimmerCapture: a table with a row of units.

use std::path::Path;

use frisson_signal::{ChannelKind, Recording, Unit};

use crate::{
    Error, ReadOptions,
    format::{Format, Probe},
    table::{Table, layout::Role, row::Row, signals},
};

pub(super) struct Shimmer;

impl Format for Shimmer {
    fn name(&self) -> &'static str {
        "shimmer"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let cells = || probe.rows().iter().take(5).flat_map(Row::cells).map(str::to_lowercase);
        cells().any(|cell| cell.contains("timestamp"))
            && cells().any(|cell| cell == "cal" || cell.ends_with("_cal"))
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let table = Table::of_signals(path, options)?;
        let mut layout = table.layout(options)?;
        // Every column starts with the name that the user gave the device, which may be "GSR".
        let is_calibrated = |unit: &Unit| unit.standard() == Some(Unit::Microsiemens);
        if layout.columns.iter().any(|column| is_calibrated(&column.unit)) {
            for column in layout.columns.iter_mut().filter(|column| !is_calibrated(&column.unit)) {
                if column.role == Role::Channel(ChannelKind::Eda) {
                    column.role = Role::Channel(ChannelKind::Other);
                }
            }
        }
        signals::read(table, &layout, options)
    }
}
