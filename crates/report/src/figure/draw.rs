use maud::{Markup, html};

use super::{
    Figure, GREY, Layer, Mark, PALETTE, Point,
    axis::Scale,
    svg::{self, CHARACTER_WIDTH, rounded},
};
use crate::text;

const LEFT: f64 = 62.0;
const RIGHT: f64 = 18.0;
const TITLE_HEIGHT: f64 = 34.0;
const LEGEND_ROW: f64 = 18.0;
const LONGEST_NAME: usize = 32;
/// Tells lines apart once the colours run out.
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];

/// A figure with its layout worked out.
pub struct Drawing<'a> {
    figure: &'a Figure,
    /// Each name, and where its entry in the legend is.
    names: Vec<(&'a str, Point)>,
    x: Scale,
    y: Scale,
    top: f64,
    bottom: f64,
    slanted_ticks: bool,
}

impl<'a> Drawing<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let (width, height) = figure.size;
        let names = lay_out_legend(figure);
        let legend_end = names.last().filter(|_| names.len() > 1).map(|(_, (_, y))| y + LEGEND_ROW);
        let top = legend_end.unwrap_or(TITLE_HEIGHT);
        let bottom = top + height - TITLE_HEIGHT - 46.0;
        let points = || figure.layers.iter().flat_map(|layer| &layer.points);
        let baseline = figure.layers.iter().any(|layer| layer.mark == Mark::Bars).then_some(0.0);
        let length = width - LEFT - RIGHT;
        let x = figure.x.fit(points().map(|point| point.0), length);
        let y = figure.y.fit(points().map(|point| point.1).chain(baseline), bottom - top);
        let slanted_ticks = (x.longest_tick() * x.ticks.len()) as f64 * CHARACTER_WIDTH > length;
        Self { figure, names, x, y, top, bottom, slanted_ticks }
    }

    pub fn render(&self) -> Markup {
        let slant = if self.slanted_ticks { 5.5 * self.x.longest_tick() as f64 } else { 0.0 };
        let height = self.bottom + 46.0 + slant;
        let content = html! {
            (self.axes(height))
            @for (index, layer) in self.figure.layers.iter().enumerate() { (self.layer(index, layer)) }
            @if self.names.len() > 1 { (self.legend()) }
        };
        svg::drawing(&self.figure.title, (self.figure.size.0, height), content)
    }

    fn right(&self) -> f64 {
        self.figure.size.0 - RIGHT
    }

    fn place(&self, (x, y): Point) -> Point {
        let across = LEFT + self.x.position(x) * (self.right() - LEFT);
        (rounded(across), rounded(self.bottom - self.y.position(y) * (self.bottom - self.top)))
    }

    fn axes(&self, height: f64) -> Markup {
        let middle = ((LEFT + self.right()) / 2.0, (self.top + self.bottom) / 2.0);
        html! {
            @for (value, label) in &self.y.ticks {
                @let y = self.place((0.0, *value)).1;
                path.grid d={ "M" (LEFT) " " (y) "H" (self.right()) } stroke="#e4e3df" {}
                text x=(LEFT - 8.0) y=(rounded(y + 4.0)) text-anchor="end" { (label) }
            }
            @for (value, label) in &self.x.ticks {
                @let (x, y) = (self.place((*value, 0.0)).0, self.bottom + 18.0);
                path d={ "M" (x) " " (self.bottom) "v4" } stroke=(GREY) {}
                @if self.slanted_ticks {
                    text transform={ "translate(" (x) " " (y) ") rotate(-60)" } text-anchor="end" { (label) }
                } @else {
                    text x=(x) y=(y) text-anchor="middle" { (label) }
                }
            }
            text x=(middle.0) y=(height - 7.0) text-anchor="middle" { (self.figure.x.label) }
            text transform={ "translate(12 " (middle.1) ") rotate(-90)" } text-anchor="middle" {
                (self.figure.y.label)
            }
        }
    }

    fn legend(&self) -> Markup {
        html! { @for (name, (x, y)) in &self.names {
            @let (colour, dashes) = self.style(name);
            path d={ "M" (x) " " (y - 4.0) "h16" } stroke=(colour) stroke-width="4" stroke-dasharray=(dashes) {}
            text x=(x + 21.0) y=(y) { (text::shortened(name, LONGEST_NAME)) }
        } }
    }

    fn style(&self, name: &str) -> (&'static str, &'static str) {
        match self.names.iter().position(|(known, _)| *known == name) {
            Some(at) => (PALETTE[at % PALETTE.len()], DASHES[at / PALETTE.len() % DASHES.len()]),
            None => (GREY, DASHES[0]),
        }
    }

    fn layer(&self, index: usize, layer: &Layer) -> Markup {
        let (colour, dashes) = self.style(&layer.name);
        let faint = layer.name.is_empty();
        let opacity = faint.then_some("0.5");
        let present = || layer.points.iter().copied().filter(is_finite);
        let stroke = |path: String, width: f64, dashes: &str| {
            html! { path d=(path) fill="none" stroke=(colour) stroke-width=(width) opacity=[opacity]
            stroke-dasharray=(dashes) stroke-linejoin="round" {} }
        };
        match layer.mark {
            Mark::Line => {
                let runs = layer.points.split(|point| !is_finite(point));
                stroke(self.path(runs), if faint { 1.0 } else { 2.0 }, dashes)
            }
            Mark::Guide => stroke(self.path([layer.points.as_slice()]), 1.5, "5 4"),
            Mark::Rule => {
                let upright = |&(x, _): &Point| {
                    format!("M{} {}V{}", self.place((x, 0.0)).0, self.top, self.bottom)
                };
                stroke(layer.points.iter().map(upright).collect(), 1.5, "5 4")
            }
            Mark::Intervals => {
                let whole = layer.points.chunks(2).filter(|ends| ends.iter().all(is_finite));
                stroke(self.path(whole), 2.0, DASHES[0])
            }
            Mark::Band => {
                let outline: Vec<Point> = present().collect();
                html! { path d=(self.path([outline.as_slice()])) fill=(colour) fill-opacity="0.18" {} }
            }
            Mark::Points => html! { g fill=(colour) fill-opacity=[opacity] {
                @for (x, y) in present().map(|point| self.place(point)) {
                    circle cx=(x) cy=(y) r=(if faint { 2.5 } else { 4.0 }) {}
                }
            } },
            Mark::Bars => {
                html! { g fill=(colour) { @for top in present() { (self.bar(index, top)) } } }
            }
        }
    }

    fn path<'p>(&self, runs: impl IntoIterator<Item = &'p [Point]>) -> String {
        let mut path = String::new();
        for run in runs {
            let mut placed: Vec<Point> = run.iter().map(|point| self.place(*point)).collect();
            placed.dedup();
            for (index, (x, y)) in placed.into_iter().enumerate() {
                path += &format!("{}{x} {y}", if index == 0 { 'M' } else { 'L' });
            }
        }
        path
    }

    fn bar(&self, layer: usize, (category, value): Point) -> Markup {
        let sets = |layers: &[Layer]| layers.iter().filter(|set| set.mark == Mark::Bars).count();
        let width = 0.7 / sets(&self.figure.layers) as f64;
        let start = category - 0.35 + width * sets(&self.figure.layers[..layer]) as f64;
        let (left, base) = self.place((start, 0.0));
        let (right, top) = self.place((start + 0.94 * width, value));
        html! { path d=(format!("M{left} {base}V{top}H{right}V{base}z")) { title { (text::number(value)) } } }
    }
}

fn is_finite((x, y): &Point) -> bool {
    x.is_finite() && y.is_finite()
}

/// The distinct names, flowing in rows under the title.
fn lay_out_legend(figure: &Figure) -> Vec<(&str, Point)> {
    let mut names: Vec<(&str, Point)> = Vec::new();
    let (mut x, mut y) = (LEFT, TITLE_HEIGHT + 2.0);
    for name in figure.layers.iter().map(|layer| layer.name.as_str()) {
        if name.is_empty() || names.iter().any(|(known, _)| *known == name) {
            continue;
        }
        let width = 34.0 + CHARACTER_WIDTH * name.chars().count().min(LONGEST_NAME) as f64;
        if x + width > figure.size.0 {
            (x, y) = (LEFT, y + LEGEND_ROW);
        }
        names.push((name, (x, y)));
        x += width;
    }
    names
}
