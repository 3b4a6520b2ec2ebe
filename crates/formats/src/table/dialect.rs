//! What parts the cells of a text table.

use std::collections::HashMap;

use super::number::is_number;
use crate::text;

/// Stands for the separator of a table with one column. No text holds it.
pub(super) const NONE: u8 = 0x1f;

/// The separator that gives the most lines the same number of cells.
///
/// The comma comes last among equals, because it may be a decimal mark.
pub(crate) fn separator(head: &str) -> u8 {
    let lines: Vec<&str> =
        text::lines(head).filter(|line| !line.starts_with('#')).take(200).collect();
    let stated = lines.first().and_then(|line| line.trim_matches('"').strip_prefix("sep="));
    if let Some(&[separator]) = stated.map(str::as_bytes)
        && agreement(&lines[1..], separator) > 0
    {
        return separator;
    }
    let scored =
        [b',', b'|', b';', b'\t'].map(|separator| (agreement(&lines, separator), separator));
    let (agreeing, best) = scored.into_iter().max_by_key(|(lines, _)| *lines).unwrap_or((0, NONE));
    let is_spaced = |line: &&&str| {
        line.split_ascii_whitespace().nth(1).is_some()
            && line.split_ascii_whitespace().all(|cell| is_number(cell.trim_matches('"')))
    };
    let spaced = lines.iter().filter(is_spaced).count();
    if spaced > agreeing && 2 * spaced >= lines.len() {
        b' '
    } else if agreeing == 0 || best == b',' && is_one_column_of_decimal_commas(&lines) {
        NONE
    } else {
        best
    }
}

fn agreement(lines: &[&str], separator: u8) -> usize {
    let mut lines_by_count = HashMap::new();
    for line in lines {
        let unquoted = line.split('"').step_by(2);
        let count = unquoted.flat_map(str::bytes).filter(|byte| *byte == separator).count();
        *lines_by_count.entry(count).or_insert(0) += usize::from(count > 0);
    }
    lines_by_count.into_values().max().unwrap_or(0)
}

/// Lines such as `1,25` are two columns unless a line has no comma, or one is like `1,05`.
fn is_one_column_of_decimal_commas(lines: &[&str]) -> bool {
    let with_comma = || lines.iter().filter(|line| line.contains(','));
    with_comma()
        .all(|line| is_number(line.trim()) && !line.contains('.') && line.matches(',').count() == 1)
        && (with_comma().count() < lines.len()
            || with_comma().any(|line| line.contains(",0") && !line.ends_with(",0")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_are_found() {
        for (head, expected) in [
            ("time,eda\n0,1\n1,2\n", b','),
            ("Study 1, pilot\ntime;eda\n0;1,5\n1;2,5\n", b';'),
            ("recording,notes\na.csv,x;y\nb.csv,x;z\n", b','),
            ("0,25\t1,5\r0,5\t1,6\r", b'\t'),
            ("# time eda\n0.0  1.5\n0.25  1.6\n", b' '),
            ("sep=\t\ntime,eda\n0,1\n", b','),
            ("eda\n1,25\n1,5\n", NONE),
            ("recording\nmy file.csv\n", NONE),
        ] {
            assert_eq!(separator(head), expected, "{head}");
        }
    }
}
