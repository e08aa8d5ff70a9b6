//! A flame graph, drawn downwards as boxes within boxes.

use lslvm_scene::wording::{Printable, grouped};
use maud::{Markup, html};

/// A call that has less than this share of all the fuel would be under a pixel wide.
const LEAST_SHARE: f64 = 0.001;

/// One stack of calls. Its fuel includes that of its callees.
pub struct Flame {
    pub name: String,
    pub fuel: u64,
    pub callees: Vec<Flame>,
}

pub fn flames(root: &Flame) -> Markup {
    html! { .flames { (flame(root, root.fuel, root.fuel)) } }
}

fn flame(Flame { name, fuel, callees }: &Flame, callers_fuel: u64, total: u64) -> Markup {
    let share = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
    let hue = name.bytes().fold(0, |hue, byte| (hue * 31 + u32::from(byte)) % 50);
    let title = format!(
        "{}: {} fuel, {:.1}%",
        Printable(name),
        grouped(*fuel),
        100.0 * share(*fuel, total)
    );
    html! {
        .flame style=(format!("width: {:.3}%; --hue: {hue}", 100.0 * share(*fuel, callers_fuel))) {
            span title=(title) { (Printable(name)) }
            @for callee in callees.iter().filter(|callee| share(callee.fuel, total) >= LEAST_SHARE) {
                (flame(callee, *fuel, total))
            }
        }
    }
}
