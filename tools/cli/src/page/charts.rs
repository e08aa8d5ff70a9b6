//! Charts, as SVG and as plain boxes.

use lslvm_scene::wording::grouped;
use maud::{Markup, html};

use crate::recording::Sample;

/// The plot's own area, in a picture that has room for labels round it.
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 130.0;

pub struct Bar {
    pub label: String,
    pub value: f64,
    pub text: String,
}

pub fn bars(bars: &[Bar]) -> Markup {
    let most = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        table.bars {
            @for Bar { label, value, text } in bars {
                tr {
                    th { (label) }
                    td { div style=(format!("width: {:.2}%", 100.0 * value / most)) {} }
                    td { (text) }
                }
            }
        }
    }
}

/// A script's use and its peak against its limit, up to `end` seconds. `stop` marks a fault.
pub fn memory(samples: &[Sample], end: f64, stop: Option<f64>) -> Markup {
    let top = samples.iter().map(|it| it.peak.max(it.used).max(it.limit.into())).fold(1, u64::max);
    let x = |seconds: f64| WIDTH * seconds / end.max(1e-3);
    let y = |bytes: u64| HEIGHT * (1.0 - bytes as f64 / top as f64);
    // Memory changes in steps.
    let line = |bytes: fn(&Sample) -> u64| {
        let start = format!("M{:.1},{:.1}", x(samples[0].seconds), y(bytes(&samples[0])));
        start
            + &samples
                .iter()
                .map(|it| format!("H{:.1}V{:.1}", x(it.seconds), y(bytes(it))))
                .collect::<String>()
    };
    let mut steps = Vec::from_iter(samples.iter().map(|it| (it.seconds, it.used)));
    steps.dedup_by_key(|&mut (_, used)| used);
    html! {
        svg data-width=(WIDTH) data-steps=(serde_json::json!(steps)) viewBox=(format!("-56 -10 {} {}", WIDTH + 66.0, HEIGHT + 32.0)) role="img" aria-label="memory over time" {
            path.used d=(format!("{}V{HEIGHT}H{:.1}Z", line(|it| it.used), x(samples[0].seconds))) {}
            path.peak d=(line(|it| it.peak)) {}
            path.limit d=(line(|it| it.limit.into())) {}
            path.axis d=(format!("M0,0V{HEIGHT}H{WIDTH}")) {}
            path.cursor d=(format!("M0,0V{HEIGHT}")) {}
            @if let Some(seconds) = stop { path.stop d=(format!("M{:.1},0V{HEIGHT}", x(seconds))) {} }
            @for bytes in [0, top / 2, top] { text.right x="-6" y=(y(bytes) + 4.0) { (grouped(bytes)) } }
            text x="0" y=(HEIGHT + 16.0) { "0 s" }
            text.right x=(WIDTH) y=(HEIGHT + 16.0) { (format!("{end:.2} s")) }
        }
    }
}
