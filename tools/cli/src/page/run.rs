//! A run on the page: each script's memory, the motion, and what happened.

use base64::prelude::{BASE64_STANDARD, Engine};
use lslvm_pictures::Film;
use lslvm_scene::World;
use lslvm_scene::wording::{Printable, grouped};
use lslvm_world::{Happening, HappeningKind};
use maud::{Markup, PreEscaped, html};

use super::{Page, charts};
use crate::output::{problems, text};
use crate::recording::{Entry, Journal, Recording};

const MAX_STILLS: usize = 150;

/// The page's only script. The style sheet does the rest.
const SCRUB: &str = "this.parentNode.style.setProperty('--frame', this.value)";

impl Page {
    /// The recording must have been made for a page. It gives up its journal's entries.
    pub fn add_run(&mut self, heading: &str, world: &World, recording: &mut Recording) {
        let Recording { journal: Some(journal), camera: Some(camera) } = recording else { return };
        journal.sample(&world.regions);
        let film = Some(&camera.film).filter(|film| journal.has_motion || film.has_movement());
        self.runs.push(html! {
            @if !heading.is_empty() { h2 { (Printable(heading)) } }
            h3 { "Memory" }
            p.legend { span.used { "in use" } span.peak { "peak so far" } span.limit { "limit" } }
            (memory(journal, world))
            @if let Some(film) = film { h3 { "Motion" } (motion(film)) }
            h3 { "Timeline" }
        });
        self.add_timeline(journal, world);
    }

    /// Texts can be most of a page. So each row is a part of its own, which can use the memory that
    /// the entries before it have freed.
    fn add_timeline(&mut self, journal: &mut Journal, world: &World) {
        let ending = html! {
            (PreEscaped("</table>"))
            @if journal.entries.is_empty() { p { "Nothing happened." } }
            @if journal.left_out > 0 { p { "And " (grouped(journal.left_out)) " more." } }
        };
        self.runs.push(PreEscaped(r#"<table class="timeline">"#.into()));
        for entry in journal.entries.drain(..) {
            let mut row = row(&entry, world);
            row.0.shrink_to_fit();
            self.runs.push(row);
        }
        self.runs.push(ending);
    }
}

fn memory(journal: &Journal, world: &World) -> Markup {
    let mut reports: Vec<_> = world.regions.memory_reports().collect();
    reports.sort_by_key(|report| report.serial);
    let charted = reports.iter().filter_map(|it| Some((it, journal.memory.get(&it.serial)?)));
    let left_out = reports.len() - charted.clone().count();
    let stop = |origin| {
        let is_it =
            |it: &&Happening| matches!(it.kind, HappeningKind::Fault(_)) && it.origin == origin;
        world.errors().find(is_it).map(|fault| fault.time.seconds())
    };
    html! {
        .charts {
            @for (report, samples) in charted {
                figure {
                    figcaption {
                        b { (Printable(&report.origin.object)) "." (Printable(&report.origin.script)) }
                        br;
                        "peak: " (text::peak(report))
                    }
                    (charts::memory(samples, world.now().seconds(), stop(report.origin.clone())))
                }
            }
        }
        @if left_out > 0 { p { "And " (grouped(left_out as u64)) " more scripts." } }
    }
}

fn motion(film: &Film) -> Markup {
    let stills = lslvm_pictures::stills(film, MAX_STILLS);
    html! {
        .motion {
            .screen { .reel {
                @for png in &stills { img alt="" src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) }; }
            } }
            input type="range" aria-label="frame" autocomplete="off" value="0" max=(stills.len().saturating_sub(1)) oninput=(SCRUB);
        }
    }
}

fn row(entry: &Entry, world: &World) -> Markup {
    let (seconds, kind, text) = match entry {
        Entry::Action { seconds, text } => (*seconds, "action", Printable(text).to_string()),
        Entry::Happening(happening @ Happening { time, origin, kind }) => {
            let text = match kind {
                HappeningKind::Fault(fault) => {
                    let report = problems::fault(world.scripts().sources(), &origin.script, fault);
                    anstream::adapter::strip_str(&report).to_string()
                }
                _ => text::happening(happening).to_string(),
            };
            (time.seconds(), kind.name(), text)
        }
    };
    html! { tr class=(kind) { td { (format!("{seconds:.2} s")) } td { (kind) } td { (text) } } }
}
