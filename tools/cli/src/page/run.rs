//! A run on the page: its clock, the motion, what happened, and each script's memory.

use lslvm_scene::World;
use lslvm_scene::wording::{Printable, grouped};
use lslvm_world::{Happening, HappeningKind};
use maud::{Markup, PreEscaped, html};

use super::stage::stage;
use super::timeline::add_timeline;
use super::{Page, charts};
use crate::output::text;
use crate::recording::{Journal, Recording};

/// World seconds in a real one.
const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 10.0];

impl Page {
    /// The recording must have been made for a page. It gives up its journal's entries.
    pub fn add_run(&mut self, heading: &str, world: &World, recording: &mut Recording) {
        let Recording { journal: Some(journal), camera: Some(camera) } = recording else { return };
        journal.sample(&world.regions);
        let is_played =
            camera.film.frame_count() > 0 && (journal.has_motion || camera.film.has_movement());
        let (start, mut end) = (world.epoch().seconds(), world.now().seconds());
        if is_played {
            end = end.max(camera.start + camera.film.duration());
        }
        self.runs.push(html! {
            (PreEscaped(r#"<section class="run">"#))
            @if !heading.is_empty() { h2 { (Printable(heading)) } }
            (transport(start, end, if is_played { start } else { end }))
            @if is_played { h3 { "Motion" } (stage(camera)) }
            h3 { "Timeline" }
        });
        add_timeline(&mut self.runs, journal, world);
        self.runs.push(html! {
            h3 { "Memory" }
            p.legend { span.used { "in use" } span.peak { "peak so far" } span.limit { "limit" } }
            (memory(journal, world, end))
            (PreEscaped("</section>"))
        });
    }
}

fn transport(start: f64, end: f64, shown: f64) -> Markup {
    html! {
        .transport {
            button type="button" { "Play" }
            input type="range" aria-label="time" autocomplete="off" step="any" min=(start) max=(end) value=(shown);
            span.time {}
            select aria-label="speed" autocomplete="off" {
                @for speed in SPEEDS { option value=(speed) selected[speed == 1.0] { (speed) "×" } }
            }
        }
    }
}

fn memory(journal: &Journal, world: &World, end: f64) -> Markup {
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
                        span.reading {}
                    }
                    (charts::memory(samples, end, stop(report.origin.clone())))
                }
            }
        }
        @if left_out > 0 { p { "And " (grouped(left_out as u64)) " more scripts." } }
    }
}
