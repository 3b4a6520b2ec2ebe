use std::path::PathBuf;

use frisson::signal::Unit;
use frisson::study::{Feedback, Kind, Materials};
use frisson_app::studies::{self, Devices, Options};

use crate::{
    flags::{ServerFlags, one_of},
    terminal::{Outcome, conclude, report_error, report_note, say},
};

const USUAL_STORE: &str = "frisson-study.sqlite";

/// Run a published experiment in the browser, and export its data
#[derive(Debug, clap::Subcommand)]
pub enum Study {
    /// Run the stress study: Stroop and writing tasks, with the keyboard and mouse logged
    Stress {
        /// The serial port of a pressure board; give it twice for keyboard and mouse
        #[arg(long, value_name = "PORT")]
        pressure: Vec<String>,
        #[command(flatten)]
        flags: StudyFlags,
    },
    /// Run the search study: rating abstracts, with markers for an amplifier
    Search {
        /// A folder from `frisson search index` [default: a small sample]
        #[arg(long, value_name = "INDEX")]
        index: Option<PathBuf>,
        /// The weight of Dirichlet smoothing [default: the protocol's, 2000]
        #[arg(long)]
        mu: Option<f64>,
        /// Re-rank the results to come by this model from `frisson relevance train`
        #[arg(long, value_name = "FILE", requires = "stream")]
        model: Option<PathBuf>,
        /// The Lab Streaming Layer stream with the model's channels; once for each amplifier
        #[arg(long, value_name = "NAME", requires = "model")]
        stream: Vec<String>,
        /// Unit of its skin conductance, if it states none: uS, nS, mS, S, kOhm or Ohm
        #[arg(long, requires = "stream", value_parser = str::parse::<Unit>)]
        unit: Option<Unit>,
        #[command(flatten)]
        flags: StudyFlags,
    },
    /// Print a study's default protocol, to save and edit
    Protocol {
        /// Which study
        #[arg(value_parser = one_of::<Kind>())]
        study: Kind,
    },
    /// Write a study's data as tables for the analysis commands, with a report
    Export {
        /// The file that keeps the study
        #[arg(long, value_name = "FILE", default_value = USUAL_STORE)]
        store: PathBuf,
        /// The folder for the tables and the report
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct StudyFlags {
    /// Durations, stimuli and wording, as from `frisson study protocol` [default: the paper's]
    #[arg(long, value_name = "FILE")]
    protocol: Option<PathBuf>,
    /// The file that keeps the study
    #[arg(long, value_name = "FILE", default_value = USUAL_STORE)]
    store: PathBuf,
    /// With a participant's code, it decides all that is random for them
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// The serial port of a trigger box, for pulses and markers
    #[arg(long, value_name = "PORT")]
    trigger: Option<String>,
    /// Publish pulses and markers on Lab Streaming Layer, which the local network can see
    #[arg(long)]
    lsl: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl Study {
    pub fn run(self) -> Outcome {
        match self {
            Self::Stress { pressure, flags } => {
                let materials = Materials::load(Kind::Stress, flags.protocol.as_deref())?;
                flags.serve(materials, None, Devices { pressure, ..Devices::default() })
            }
            Self::Search { index, mu, model, stream, unit, flags } => {
                let mut materials = Materials::load(Kind::Search, flags.protocol.as_deref())?;
                mu.map(|mu| materials.protocol.set_mu(mu)).transpose()?;
                materials.feedback = model.as_deref().map(Feedback::load).transpose()?;
                flags.serve(
                    materials,
                    index,
                    Devices { streams: stream, unit, ..Devices::default() },
                )
            }
            Self::Protocol { study } => {
                say(study.default_protocol().trim_end());
                Ok(())
            }
            Self::Export { store, out } => {
                let (results, report) = studies::export(&store, &out)?;
                conclude(&results, Some(&report))
            }
        }
    }
}

impl StudyFlags {
    fn serve(self, materials: Materials, index: Option<PathBuf>, inputs: Devices) -> Outcome {
        let Self { store, seed, trigger, lsl, server, .. } = self;
        let kept = format!("the study is kept in {}; press Ctrl-C to stop", store.display());
        let (listener, devices) = (server.listen()?, Devices { trigger, lsl, ..inputs });
        let study = studies::Study::open(Options { materials, store, seed, index, devices })?;
        if study.has_new_protocol()? {
            report_note("this protocol is not the last participant's; it applies to new ones only");
        }
        server.announce(&listener, &kept);
        Ok(study.serve(listener, |message| report_error(message))?)
    }
}
