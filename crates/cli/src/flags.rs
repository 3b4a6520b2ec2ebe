//! Flags that several commands share.

use std::{error::Error, path::PathBuf, str::FromStr};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use frisson::{
    Results,
    artifacts::Classifier,
    formats::{DateOrder, DecimalMark, ReadOptions},
    output,
    signal::{Rate, Unit, parse_time_zone},
    table::Format,
};
use frisson_app::Listener;
use jiff::tz::TimeZone;
use strum::VariantNames;

use crate::terminal::{Outcome, conclude, report_note, say};

/// Parses one of an enum's names, which `--help` then lists.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err: Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

/// Parses one of the `allowed` classifiers, or the word `all` for those of `all`.
pub(crate) fn classifiers(
    allowed: &[Classifier],
    all: impl Into<Vec<Classifier>>,
) -> impl TypedValueParser<Value = Vec<Classifier>> {
    let (names, all) = (allowed.iter().map(<&str>::from), all.into());
    PossibleValuesParser::new(names.chain(["all"]))
        .map(move |name| name.parse().map_or(all.clone(), |one| vec![one]))
}

/// Where a command's results go.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct OutFlags {
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The format of the tables
    #[arg(long, default_value_t, value_parser = one_of::<Format>())]
    format: Format,
}

impl OutFlags {
    /// Describes `--out` for a command whose result is one table.
    pub(crate) fn for_one_table(out: clap::Arg) -> clap::Arg {
        out.value_name("PATH").help("The folder for the results, or a .csv or .parquet file")
    }

    /// Writes the results, and says what came of the job.
    pub(crate) fn deliver(&self, results: &Results) -> Outcome {
        conclude(results, Some(&results.write(&self.out, self.format)?))
    }
}

/// Where a trained model goes.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct ModelOutFlag {
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl ModelOutFlag {
    /// Writes the model, and says what came of its training.
    pub(crate) fn deliver(&self, json: String, results: &Results) -> Outcome {
        output::write_file(&self.out, json)?;
        conclude(results, Some(&self.out))
    }
}

/// What a file may not say for itself.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Reading", about = None, long_about = None)]
pub struct ReadFlags {
    /// Sampling rate of a table that has no time column
    #[arg(long, value_name = "HZ", value_parser = parse_rate)]
    rate: Option<Rate>,
    /// Unit of the skin conductance channel: uS, nS, mS, S, kOhm or Ohm
    #[arg(long, value_parser = str::parse::<Unit>)]
    unit: Option<Unit>,
    /// Name of the skin conductance channel, as `frisson info` shows it
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// The wearer's time zone, such as Europe/Zurich or +01:00
    #[arg(long, value_name = "ZONE", value_parser = parse_time_zone, allow_hyphen_values = true)]
    timezone: Option<TimeZone>,
    /// How to read a date such as 03/04/2024, where the file does not settle it
    #[arg(long, value_name = "ORDER", value_parser = one_of::<DateOrder>())]
    date_order: Option<DateOrder>,
    /// The decimal mark in a number such as 1,234, where the file does not settle it
    #[arg(long, value_name = "MARK", value_parser = one_of::<DecimalMark>())]
    decimal: Option<DecimalMark>,
}

impl From<ReadFlags> for ReadOptions {
    fn from(flags: ReadFlags) -> Self {
        let ReadFlags { rate, unit, channel, timezone, date_order, decimal } = flags;
        Self { rate, unit, channel, time_zone: timezone, date_order, decimal, ..Self::default() }
    }
}

fn parse_rate(text: &str) -> Result<Rate, Box<dyn Error + Send + Sync>> {
    let hz = text.to_lowercase().trim_end_matches("hz").trim().parse();
    Ok(Rate::new(hz.map_err(|_| "give a number of hertz, such as 4")?)?)
}

/// How a command that serves pages is reached.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct ServerFlags {
    /// The port to listen on, or 0 for any [default: 8731 if it is free]
    #[arg(long, value_name = "N")]
    pub(crate) port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

impl ServerFlags {
    pub(crate) fn listen(&self) -> Result<Listener, frisson_app::Error> {
        Listener::bind(self.port)
    }

    /// Prints the address and a note, and opens a browser.
    pub(crate) fn announce(&self, listener: &Listener, note: &str) {
        say(listener.url());
        report_note(note);
        self.open_browser(listener);
    }

    pub(crate) fn open_browser(&self, listener: &Listener) {
        if !self.no_open && open::that_detached(listener.single_use_url()).is_err() {
            report_note("no browser could be opened; go to the address above");
        }
    }
}
