use std::{path::PathBuf, slice};

use frisson::{
    Error,
    formats::discover,
    info::Info,
    report::text::{self, counted},
};

use crate::{
    flags::ReadFlags,
    terminal::{Bar, Outcome, report_error, report_note, say},
};

/// Show what a recording holds, or list the recordings in a folder
#[derive(Debug, clap::Args)]
pub struct Show {
    /// A recording, a folder to search, or a manifest
    path: PathBuf,
    /// Print a JSON object for each recording
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Show {
    pub fn run(self) -> Outcome {
        let paths = slice::from_ref(&self.path);
        let mut found = discover(paths, &self.reading.into())?;
        // A list of recordings has no use for the rest of an EEG cap.
        let all_channels = self.json || found.sources.len() == 1;
        found.sources.iter_mut().for_each(|source| source.options.all_channels = all_channels);
        let (mut infos, mut failures) = (Vec::new(), Vec::new());
        match &found.sources[..] {
            [] => return Err(Error::no_recordings(paths, &found.skipped).into()),
            [only] => infos.push(Info::of(only)?),
            several => {
                for outcome in Info::of_each(several, &Bar::default())? {
                    outcome.map_or_else(|error| failures.push(error), |info| infos.push(info));
                }
            }
        }
        if self.json {
            infos.iter().try_for_each(|info| serde_json::to_string_pretty(info).map(say))?;
        } else if found.sources.len() == 1 {
            describe(&infos[0]);
        } else {
            list(&infos);
        }
        for (path, reason) in &found.skipped {
            report_note(format_args!("passed over {}, which {reason}", path.display()));
        }
        failures.iter().for_each(report_error);
        match failures.len() {
            0 => Ok(()),
            count => Err(format!("{} could not be read", counted(count, "recording")).into()),
        }
    }
}

fn describe(info: &Info) {
    say(format_args!("Format    {}", info.format));
    say(format_args!("Start     {}", info.start.as_deref().unwrap_or("not stated")));
    say(format_args!("Duration  {}", text::duration(info.duration_s)));
    say(format_args!("Events    {}", info.events));
    say(format_args!("EDA       {}\n", printable(info.eda.as_deref().unwrap_or("none"))));
    say(text::table(&info.channel_table()));
    let notes = info.notes.iter().map(|note| format!("Note: {note}"));
    let problem = info.problem.iter().map(|why| format!("Not ready for `frisson eda`: {why}"));
    say_below(notes.chain(problem));
}

fn list(infos: &[Info]) {
    say(text::table(&Info::overview(infos)));
    let problem = |info: &Info| Some(format!("{}: {}", info.recording, info.problem.as_ref()?));
    say_below(infos.iter().filter_map(problem));
}

/// Prints some lines after an empty one.
fn say_below(lines: impl Iterator<Item = String>) {
    for (index, line) in lines.enumerate() {
        say(format_args!("{}{}", if index == 0 { "\n" } else { "" }, printable(&line)));
    }
}

/// A file's own text, with nothing in it that a terminal would act on.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
