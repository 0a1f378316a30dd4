//! The Markdown tables and the chart.

use std::fmt::{self, Write};
use std::time::Duration;

use crate::cases::{Case, EMPTY};
use crate::job::Figures;

pub struct Row<'a> {
    pub case: &'a Case,
    pub scale: usize,
    pub figures: Figures,
}

impl Row<'_> {
    fn ratio(&self) -> f64 {
        self.figures.time.div_duration_f64(self.figures.baseline)
    }

    fn outcome(&self) -> &'static str {
        let fast = self.case.max_ratio.map(|max| self.ratio() <= max);
        let small = self.case.max_mib.zip(self.figures.peak_kib).map(|(max, kib)| kib < max * 1024);
        match (fast, small) {
            (Some(false), _) | (_, Some(false)) => "**missed**",
            (None, None) => "",
            _ => "met",
        }
    }
}

pub fn print_header() {
    println!(
        "| Case | Size | Median | Against | Its median | Ratio | Peak memory | Runs | Target | Result |"
    );
    println!("|---|--:|--:|---|--:|--:|--:|--:|---|---|");
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { case, scale, figures } = self;
        let targets = [
            case.max_ratio.map(|max| format!("{max}x")),
            case.max_mib.map(|max| format!("{max} MiB")),
        ];
        let cells = [
            case.name.clone(),
            format!("{scale}x"),
            milliseconds(figures.time),
            case.baseline.into(),
            milliseconds(figures.baseline),
            format!("{:.2}x", self.ratio()),
            figures.peak_kib.map(|kib| mebibytes(kib * 1024)).unwrap_or_default(),
            figures.rounds.to_string(),
            targets.into_iter().flatten().collect::<Vec<_>>().join(", "),
            self.outcome().into(),
        ];
        write!(f, "| {} |", cells.join(" | "))
    }
}

/// Each binary with its size limit in KiB, if it has one.
pub fn size_limits() -> impl Iterator<Item = (&'static str, Option<u64>)> {
    let rows = include_str!("size-limits.txt").lines().filter(|line| !line.starts_with('#'));
    rows.filter_map(|line| line.split_once(' ')).map(|(name, kib)| (name, kib.trim().parse().ok()))
}

pub fn print_sizes() {
    println!("\n| Binary | Size | Target | Result |\n|---|--:|--:|---|");
    for (name, max_kib) in size_limits() {
        let Ok(about) = hook_gates_tests::binary(name).metadata() else { continue };
        let (target, outcome) = match max_kib.map(|kib| kib * 1024) {
            Some(max) => (mebibytes(max), if about.len() <= max { "met" } else { "**missed**" }),
            None => (String::new(), ""),
        };
        println!("| {name} | {} | {target} | {outcome} |", mebibytes(about.len()));
    }
}

/// A bar for each row of the usual size that has a target against the empty program.
pub fn chart(rows: &[Row]) -> String {
    const LEFT: f64 = 250.0;
    const WIDTH: f64 = 420.0;
    const ROW: usize = 22;
    let bars: Vec<(&Row, f64)> = rows
        .iter()
        .filter(|row| row.scale == 1 && row.case.baseline == EMPTY)
        .filter_map(|row| Some((row, row.case.max_ratio?)))
        .collect();
    let longest = bars.iter().map(|(row, target)| row.ratio().max(*target)).fold(1.0, f64::max);
    let x = |ratio: f64| LEFT + WIDTH * ratio / longest;
    let bottom = 60 + ROW * bars.len();

    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 {height}" font-family="sans-serif" font-size="12" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">Time of one hook, as a multiple of an empty program's</text>
<text x="12" y="43" fill="#57606a">Medians of whole processes. The dashed line is the empty program; each tick is a target.</text>
"##,
        height = bottom + 12
    );
    for (index, (row, target)) in bars.into_iter().enumerate() {
        let (top, ratio) = (60 + ROW * index, row.ratio());
        let colour = if ratio <= target { "#4c8bc9" } else { "#d9822b" };
        let _ = writeln!(
            svg,
            r##"<text x="{label}" y="{line}" text-anchor="end">{name}</text><rect x="{LEFT}" y="{top}" width="{width:.1}" height="15" fill="{colour}"/><path d="M{tick:.1} {top}v15" stroke="#24292f" stroke-width="2"/><text x="728" y="{line}" text-anchor="end">{ratio:.2}x</text>"##,
            label = LEFT - 8.0,
            line = top + 12,
            name = row.case.name,
            width = x(ratio) - LEFT,
            tick = x(target),
        );
    }
    svg + &format!(
        "<path d=\"M{:.1} 54V{bottom}\" stroke=\"#24292f\" stroke-dasharray=\"3\"/>\n</svg>\n",
        x(1.0)
    )
}

fn milliseconds(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1000.0)
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}
