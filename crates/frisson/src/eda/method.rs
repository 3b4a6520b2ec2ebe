use frisson_eda::{Analysis, Screening, Settings, analyze_screened, artifacts::Model};
use frisson_formats::{Source, choose_eda};
use frisson_signal::{Rate, Recording};

use super::page::is_simulated;
use crate::{
    Error,
    artifacts::{Labels, Truth},
};

/// How each recording is analysed.
#[derive(Debug, Clone)]
pub struct Method {
    /// The settings of the analysis.
    pub settings: Settings,
    /// The artifact detector.
    pub model: Model,
    /// People's labels, whose majority overrides the detector.
    pub labels: Labels,
}

impl Method {
    /// Some settings with their recipe's own detector.
    pub fn new(settings: Settings) -> Self {
        Self {
            model: Model::for_recipe(settings.recipe).clone(),
            settings,
            labels: Labels::default(),
        }
    }

    /// Matches its labels with the recordings to come, and returns a note on any that it cannot.
    pub fn prepare(&mut self, sources: &[Source]) -> Result<Vec<String>, Error> {
        self.settings.check()?;
        let notes;
        (self.labels, notes) = self.labels.among(sources)?;
        Ok(notes)
    }

    /// Reads and analyses a recording.
    pub fn analyze(&self, source: &Source) -> Result<Analysis, Error> {
        let mut recording = source.read()?;
        let screened = self.screen_with_rate(source, &recording)?;
        // Acceleration alone takes more memory than all that follows.
        recording.channels.clear();
        self.complete(source, &recording, screened)
    }

    /// Analyses a recording that was read from `source`.
    pub fn analyze_recording(
        &self,
        source: &Source,
        recording: &Recording,
    ) -> Result<Analysis, Error> {
        self.complete(source, recording, self.screen_with_rate(source, recording)?)
    }

    /// The first step of [`analyze_recording`](Self::analyze_recording) alone.
    pub fn screen(&self, source: &Source, recording: &Recording) -> Result<Screening, Error> {
        Ok(self.screen_with_rate(source, recording)?.0)
    }

    fn screen_with_rate(
        &self,
        source: &Source,
        recording: &Recording,
    ) -> Result<(Screening, Rate), Error> {
        let signal = &choose_eda(&source.path, recording, &source.options)?.signal;
        let labels = self.labels.votes(&source.name, signal.end_s())?.settle(Truth::Majority);
        let screening =
            Screening::new(recording, signal, self.settings.recipe, &self.model, &labels);
        Ok((screening.map_err(within(source))?, signal.rate))
    }

    fn complete(
        &self,
        source: &Source,
        recording: &Recording,
        (screening, rate): (Screening, Rate),
    ) -> Result<Analysis, Error> {
        let mut analysis =
            analyze_screened(recording, screening, rate, &self.settings, &self.model)
                .map_err(within(source))?;
        if is_simulated(source) {
            analysis.notes.push("This recording is simulated.".to_owned());
        }
        Ok(analysis)
    }
}

fn within(source: &Source) -> impl Fn(frisson_eda::Error) -> Error {
    |cause| Error::Recording { path: source.path.clone(), cause }
}

impl Default for Method {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}
