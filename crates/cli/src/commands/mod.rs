//! One module for each command.

mod artifacts;
mod completions;
mod demo;
mod desk;
mod eda;
mod events;
mod info;
mod live;
mod relevance;
mod review;
mod search;
mod stress;
mod study;

use crate::terminal::Outcome;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Eda(Box<eda::Eda>),
    Demo(demo::Demo),
    Review(review::Review),
    Info(info::Show),
    #[command(subcommand)]
    Artifacts(artifacts::Artifacts),
    Events(Box<events::Analyze>),
    #[command(subcommand)]
    Relevance(Box<relevance::Relevance>),
    #[command(subcommand)]
    Desk(desk::Desk),
    #[command(subcommand)]
    Stress(stress::Stress),
    #[command(subcommand)]
    Search(search::Search),
    #[command(subcommand)]
    Study(study::Study),
    #[command(subcommand)]
    Live(Box<live::Live>),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Eda(command) => command.run(),
            Self::Demo(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Artifacts(command) => command.run(),
            Self::Events(command) => command.run(),
            Self::Relevance(command) => command.run(),
            Self::Desk(command) => command.run(),
            Self::Stress(command) => command.run(),
            Self::Search(command) => command.run(),
            Self::Study(command) => command.run(),
            Self::Live(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
