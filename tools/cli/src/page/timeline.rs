//! The part of a page that lists what happened.

use lslvm_scene::World;
use lslvm_scene::wording::{Printable, grouped};
use lslvm_world::{Happening, HappeningKind, Origin};
use maud::{Markup, PreEscaped, html};

use crate::output::{problems, text};
use crate::recording::{Entry, Journal};

/// Texts can be most of a page. So each row is a part of its own, which can use the memory that
/// the entries before it have freed.
pub fn add_timeline(parts: &mut Vec<Markup>, journal: &mut Journal, world: &World) {
    parts.push(html! {
        (PreEscaped(r#"<div class="happenings">"#))
        p.filters {
            select name="kind" aria-label="kind" autocomplete="off" { option value="" { "every kind" } }
            select name="script" aria-label="script" autocomplete="off" { option value="" { "every script" } }
            input type="search" aria-label="text" placeholder="text" autocomplete="off";
            output {}
        }
        (PreEscaped(r#"<div class="scroller"><table class="timeline">"#))
    });
    let ending = html! {
        (PreEscaped("</table></div></div>"))
        @if journal.entries.is_empty() { p { "Nothing happened." } }
        @if journal.left_out > 0 { p { "And " (grouped(journal.left_out)) " more." } }
    };
    for entry in journal.entries.drain(..) {
        let mut row = row(&entry, world);
        row.0.shrink_to_fit();
        parts.push(row);
    }
    parts.push(ending);
}

fn row(entry: &Entry, world: &World) -> Markup {
    let (seconds, kind, script, text) = match entry {
        Entry::Action { seconds, text } => (*seconds, "action", None, Printable(text).to_string()),
        Entry::Happening(happening @ Happening { time, origin, kind }) => {
            let text = match kind {
                HappeningKind::Fault(fault) => {
                    let report = problems::fault(world.scripts().sources(), &origin.script, fault);
                    anstream::adapter::strip_str(&report).to_string()
                }
                _ => text::happening(happening).to_string(),
            };
            (time.seconds(), kind.name(), script_of(origin), text)
        }
    };
    html! {
        tr class=(kind) data-seconds=(seconds) data-script=[script] {
            td { button type="button" disabled { (format!("{seconds:.2} s")) } }
            td { (kind) }
            td { (text) }
        }
    }
}

fn script_of(Origin { object, script, .. }: &Origin) -> Option<String> {
    (!script.is_empty()).then(|| format!("{}.{}", Printable(object), Printable(script)))
}
