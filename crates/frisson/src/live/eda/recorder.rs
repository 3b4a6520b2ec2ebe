//! Keeping what arrives, as a table that `frisson eda` reads.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use frisson_eda::{grid::Sampling, live::Sensors};
use frisson_signal::ClockTime;

use super::Piece;
use crate::{Error, desk::create_file, eda::folders};

/// A file that grows by a row a sample. A missing sample is a row with empty cells.
#[derive(Debug)]
pub(super) struct Recorder {
    pub path: PathBuf,
    file: BufWriter<File>,
    sensors: Sensors,
    start: ClockTime,
    rows: usize,
}

impl Recorder {
    /// Makes a new file, and never opens an old one.
    pub fn create(
        folder: &Path,
        participant: &str,
        sensors: &Sensors,
        start: ClockTime,
    ) -> Result<Self, Error> {
        let stem = format!("{participant} {}", start.wall_clock().strftime("%F_%H-%M-%S"));
        let path_of = |name: &str| folder.join(format!("{name}.csv"));
        let path = path_of(&folders::first_free(&stem, |name| !path_of(name).exists()));

        // One table has one timeline.
        let timing = |it: &Sampling| (it.rate, it.offset_s);
        let alongside =
            |it: &Option<Sampling>| it.clone().filter(|it| timing(it) == timing(&sensors.eda));
        let (temperature, acceleration) =
            (alongside(&sensors.temperature), alongside(&sensors.acceleration));
        let header = ["time,eda_uS"]
            .into_iter()
            .chain(temperature.as_ref().map(|_| ",temperature_degC"))
            .chain(acceleration.as_ref().map(|_| ",acc_x_g,acc_y_g,acc_z_g"));
        let mut file = BufWriter::new(create_file(&path)?);
        writeln!(file, "{}", String::from_iter(header)).map_err(Error::io(&path))?;
        let sensors = Sensors { eda: sensors.eda.clone(), temperature, acceleration };
        Ok(Self { path, file, sensors, start, rows: 0 })
    }

    /// Hands a piece to the system at once, so that a killed process loses none of it.
    pub fn write(&mut self, piece: &Piece) -> Result<(), Error> {
        self.write_rows(piece).map_err(|cause| Error::io(&self.path)(cause))
    }

    fn write_rows(&mut self, piece: &Piece) -> io::Result<()> {
        let Sensors { eda, temperature, acceleration } = &self.sensors;
        let mut columns = vec![(eda, &piece.eda)];
        columns.extend(temperature.iter().zip([&piece.temperature]));
        columns.extend(acceleration.iter().cycle().zip(&piece.acceleration));
        for row in 0..piece.eda.len() {
            let drift_s = piece.drift_s.get(row).unwrap_or(&0.0);
            let time = self.start.after(eda.offset_s + eda.rate.seconds(self.rows + row) + drift_s);
            write!(self.file, "{}", time.ok_or(io::ErrorKind::InvalidData)?)?;
            for (sampling, values) in &columns {
                match values.get(row).map(|value| sampling.unit.to_standard(*value)) {
                    Some(value) if value.is_finite() => write!(self.file, ",{value}")?,
                    _ => write!(self.file, ",")?,
                }
            }
            writeln!(self.file)?;
        }
        self.rows += piece.eda.len();
        self.file.flush()
    }
}
