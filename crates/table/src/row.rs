use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{Table, Values};

/// One row of a table, which serialises as a map from column to cell. An empty cell is null.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    index: usize,
}

impl Table {
    /// Its rows, in order.
    pub fn each_row(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.rows()).map(|index| Row { table: self, index })
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.table.columns().len()))?;
        for column in self.table.columns() {
            map.serialize_key(&column.name)?;
            match &column.values {
                Values::Number(cells) => {
                    map.serialize_value(&Some(cells[self.index]).filter(|cell| !cell.is_nan()))
                }
                Values::Integer(cells) => map.serialize_value(&cells[self.index]),
                Values::Text(cells) => {
                    map.serialize_value(&Some(&cells[self.index]).filter(|cell| !cell.is_empty()))
                }
            }?;
        }
        map.end()
    }
}
