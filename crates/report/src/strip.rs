//! A recording's states over time, as a small bar.

use frisson_eda::state::{Seconds, Stretch};
use maud::{Markup, html};

use crate::words::STATES;

const HEIGHT: f64 = 20.0;

/// Draws stretches that run from second zero. Each column stacks the shares of its states.
pub fn strip(stretches: &[Stretch], count: usize) -> Markup {
    let columns = columns(stretches, count);
    // Each state covers those stacked under it too, and is then painted over by them.
    let outline = |states: usize| {
        let share = |column: &Seconds| STATES[..states].iter().map(|&s| column.share(s)).sum();
        let tops: Vec<u8> = columns.iter().map(share).map(|share: f64| top(share)).collect();
        let steps = tops.chunk_by(PartialEq::eq).map(|run| format!("V{}h{}", run[0], run.len()));
        format!("M0 {HEIGHT}{}V{HEIGHT}z", steps.collect::<String>())
    };
    html! {
        svg.strip viewBox={ "0 0 " (count) " " (HEIGHT) } preserveAspectRatio="none" role="img"
            aria-label="Clean, repaired and excluded time" {
            @for (index, &state) in STATES.iter().enumerate().rev() {
                @if stretches.iter().any(|stretch| stretch.state == state) {
                    path class=(state) d=(outline(index + 1)) {}
                }
            }
        }
    }
}

fn top(share: f64) -> u8 {
    (HEIGHT * (1.0 - share)).round() as u8
}

fn columns(stretches: &[Stretch], count: usize) -> Vec<Seconds> {
    let mut columns = vec![Seconds::default(); count];
    let width_s = stretches.last().map_or(0.0, |last| last.span_s.end) / count as f64;
    for Stretch { span_s, state } in stretches {
        let touched = (span_s.start / width_s) as usize..(span_s.end / width_s).ceil() as usize;
        for (index, column) in columns.iter_mut().enumerate().take(touched.end).skip(touched.start)
        {
            let start_s = index as f64 * width_s;
            column[*state] += span_s.end.min(start_s + width_s) - span_s.start.max(start_s);
        }
    }
    columns
}

#[cfg(test)]
mod tests {
    use frisson_eda::state::State;

    use super::*;

    #[test]
    fn a_column_is_shared_by_the_states_in_it() {
        let stretches = [
            Stretch { span_s: 0.0..605.0, state: State::Clean },
            Stretch { span_s: 605.0..1200.0, state: State::OffSkin },
        ];
        let svg = strip(&stretches, 120).into_string();
        assert!(svg.contains(r#"class="clean" d="M0 20V0h60V10h1V20h59V20z""#), "{svg}");
        assert!(svg.contains(r#"class="off_skin" d="M0 20V0h120V20z""#), "{svg}");
    }
}
