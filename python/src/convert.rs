//! Values on their way between Python and the library.

use frisson::{
    VERSION,
    formats::{DateOrder, DecimalMark, ReadOptions},
    signal::{Rate, parse_time_zone},
    table::{Table, Values},
};
use numpy::IntoPyArray;
use pyo3::{
    prelude::*,
    types::{IntoPyDict, PyDict, PyList},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::errors::{bad_setting, exception};

/// A table as a data frame, typed as `pandas.read_csv` would type its file.
pub fn frame(py: Python<'_>, table: Table) -> PyResult<Bound<'_, PyAny>> {
    let columns = PyDict::new(py);
    for column in table.into_columns() {
        let cells = match column.values {
            Values::Number(cells) => cells.into_pyarray(py).into_any(),
            Values::Integer(cells) => match cells.iter().copied().collect::<Option<Vec<i64>>>() {
                Some(whole) => whole.into_pyarray(py).into_any(),
                None => {
                    Vec::from_iter(cells.iter().map(|cell| cell.map_or(f64::NAN, |n| n as f64)))
                        .into_pyarray(py)
                        .into_any()
                }
            },
            Values::Text(cells) => {
                let cells = cells.iter().map(|cell| (!cell.is_empty()).then_some(cell.as_ref()));
                PyList::new(py, cells)?.into_any()
            }
        };
        columns.set_item(column.name, cells)?;
    }
    let uncopied = [("copy", false)].into_py_dict(py)?;
    py.import("pandas")?.getattr("DataFrame")?.call((columns,), Some(&uncopied))
}

/// Some tables as a dictionary of data frames, by name.
pub fn frames(
    py: Python<'_>,
    tables: impl IntoIterator<Item = Table>,
) -> PyResult<Bound<'_, PyDict>> {
    let frames = PyDict::new(py);
    for table in tables {
        frames.set_item(table.name, frame(py, table)?)?;
    }
    Ok(frames)
}

/// Settings from their JSON.
pub fn parse<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    from_value(serde_json::from_str(json).map_err(bad_setting)?)
}

/// A choice, such as a recipe, by its name.
pub fn named<T: DeserializeOwned>(name: &str) -> PyResult<T> {
    from_value(name.into())
}

/// Plain data as MessagePack.
pub fn pickle(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data serialises")
}

/// The data that some version of frisson pickled.
pub fn unpickle<T: DeserializeOwned>(version: &str, bytes: &[u8]) -> PyResult<T> {
    rmp_serde::from_slice(bytes).map_err(|_| {
        let what = format!("this result of frisson {version} does not load in {VERSION}");
        exception("ReadError", format!("{what}; run the analysis again"))
    })
}

/// Some defaults, with the fields that a JSON object gives in their place.
pub fn overlay<T: Serialize + DeserializeOwned>(defaults: &T, json: &str) -> PyResult<T> {
    let mut fields: Map<String, Value> = from_value(serde_json::json!(defaults))?;
    fields.extend(parse::<Map<String, Value>>(json)?);
    from_value(Value::Object(fields))
}

/// Going through a value keeps positions in the JSON, which no user wrote, out of the message.
fn from_value<T: DeserializeOwned>(value: Value) -> PyResult<T> {
    serde_json::from_value(value).map_err(bad_setting)
}

/// Reading options from the JSON of `frisson.Reading`.
pub fn reading(json: &str) -> PyResult<ReadOptions> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Reading {
        rate: Option<Rate>,
        unit: Option<String>,
        channel: Option<String>,
        timezone: Option<String>,
        date_order: Option<DateOrder>,
        decimal: Option<DecimalMark>,
    }
    let Reading { rate, unit, channel, timezone, date_order, decimal } = parse(json)?;
    Ok(ReadOptions {
        rate,
        unit: unit.map(|unit| unit.parse()).transpose().map_err(bad_setting)?,
        channel,
        time_zone: timezone.as_deref().map(parse_time_zone).transpose().map_err(bad_setting)?,
        date_order,
        decimal,
        ..ReadOptions::default()
    })
}
