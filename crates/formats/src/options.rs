//! What the user says about the files.

use frisson_signal::{ChannelKind, Rate, Unit};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::names;

/// What the user knows and a file may not say.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadOptions {
    /// The sampling rate of a table with no time column.
    pub rate: Option<Rate>,
    /// The unit of the skin conductance channel. It replaces the file's.
    pub unit: Option<Unit>,
    /// Whether a conductance or resistance unit that the file states outranks `unit`. A search that
    /// finds several recordings sets it, as one flag cannot be meant to overrule them all.
    pub trusts_stated_unit: bool,
    /// The name of the skin conductance channel.
    pub channel: Option<String>,
    /// The wearer's time zone.
    pub time_zone: Option<TimeZone>,
    /// How to read a date such as 03/04/2024.
    pub date_order: Option<DateOrder>,
    /// How to read a number such as 1,234.
    pub decimal: Option<DecimalMark>,
    /// Whether to load every channel, or only skin conductance, acceleration, temperature and the
    /// named channel.
    pub all_channels: bool,
}

impl ReadOptions {
    /// Whether a channel is worth loading.
    pub(crate) fn keeps(&self, name: &str, kind: ChannelKind) -> bool {
        use ChannelKind::{Acceleration, Eda, Temperature};
        self.all_channels || matches!(kind, Eda | Acceleration | Temperature) || self.names(name)
    }

    /// Whether a channel answers to the name that the user gave.
    pub(crate) fn names(&self, name: &str) -> bool {
        self.channel.as_deref().is_some_and(|wanted| {
            names::alike(wanted, name) || names::alike(wanted, names::split_unit(name).0)
        })
    }
}

/// Which comes first in a date that ends with its year.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    /// 03/04/2024 is in April.
    DayFirst,
    /// 03/04/2024 is in March.
    MonthFirst,
}

/// What parts a number's whole from its fraction.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DecimalMark {
    /// 1,234 is over a thousand.
    Point,
    /// 1,234 is a little over one.
    Comma,
}
