//! Shows a run as it goes, as text or as JSON.

use std::io::{self, IsTerminal, Write};

use anstyle::Style;
use lslvm_scene::fields::HappeningFields;
use lslvm_scene::wording::Printable;
use lslvm_scene::{Observer, Problem, Regions, Scripts, Warning};
use lslvm_world::{Happening, HappeningKind, WorldTime};

use super::json::{self, RunLine};
use super::text::{self, DIM};
use super::{ClipProgress, note, note_all, problems};
use crate::options::ShownKinds;

pub struct Printer<'a> {
    out: &'a mut dyn Write,
    json: bool,
    shown: ShownKinds,
    /// Whether someone is waiting for each line.
    watched: bool,
    /// Standard error has its colours stripped where they are unwanted. That is too slow for
    /// standard output, which is given none instead.
    dim: Style,
    loading: Option<ClipProgress>,
}

impl<'a> Printer<'a> {
    pub fn new(out: &'a mut dyn Write, json: bool, live: bool) -> Self {
        let dim = if super::is_coloured() { DIM } else { Style::new() };
        let watched = live || io::stdout().is_terminal();
        Self { out, json, shown: ShownKinds::default(), watched, dim, loading: None }
    }

    pub(crate) fn showing(self, shown: ShownKinds) -> Self {
        Self { shown, ..self }
    }

    /// Writes to standard error, after all that has gone to standard output.
    fn show_aside(&mut self, text: &str) -> io::Result<()> {
        self.out.flush().map(|()| note_all(text))
    }

    /// The last lines of a run: why it has ended, and each script's memory.
    pub fn close(&mut self, regions: &Regions, ending: &str) -> io::Result<()> {
        let reports: Vec<_> = regions.memory_reports().collect();
        for report in reports.iter().filter(|_| self.json && self.shown.has("memory")) {
            json::line(self.out, &RunLine::memory(regions.now(), report))?;
        }
        self.out.flush()?;
        note(format_args!("{DIM}ended at {:.2}s: {ending}{DIM:#}", regions.now().seconds()));
        if !self.json && self.shown.has("memory") {
            note_all(&text::memory(reports));
        }
        Ok(())
    }

    fn flush_if_watched(&mut self) -> io::Result<()> {
        if self.watched { self.out.flush() } else { Ok(()) }
    }
}

impl Observer for Printer<'_> {
    /// In text, what went wrong goes to standard error, and a fault is never hidden.
    fn happening(
        &mut self,
        happening: &Happening,
        region: Option<&str>,
        scripts: &Scripts,
    ) -> io::Result<()> {
        let Happening { time, origin, kind } = happening;
        let is_shown = self.shown.has(kind.name());
        match kind {
            _ if self.json && !is_shown => {}
            _ if self.json => json::line(self.out, &HappeningFields::new(happening, region))?,
            HappeningKind::Fault(fault) => {
                self.show_aside(&problems::fault(scripts.sources(), &origin.script, fault))?;
            }
            _ if !is_shown => {}
            HappeningKind::Unsimulated { function } => {
                let text = format_args!(
                    "`{function}` is unsimulated: it does nothing, and returns a default"
                );
                self.show_aside(&problems::draw(&Problem::warning(text)))?;
            }
            _ => writeln!(
                self.out,
                "{} {}",
                text::time(*time, self.dim),
                text::happening(happening)
            )?,
        }
        self.flush_if_watched()
    }

    fn action(&mut self, now: WorldTime, line: u32, action: &str) -> io::Result<()> {
        if !self.shown.has("action") {
            return Ok(());
        }
        let dim = self.dim;
        if self.json {
            json::line(self.out, &RunLine::action(now, line, action))?;
        } else {
            writeln!(self.out, "{} {dim}> {}{dim:#}", text::time(now, dim), Printable(action))?;
        }
        self.flush_if_watched()
    }

    fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        self.show_aside(&problems::warning(warning))
    }

    fn loading_clips(&mut self, done: Option<f32>) {
        match done {
            Some(done) => self.loading.get_or_insert_with(ClipProgress::start).show(done),
            None => self.loading = None,
        }
    }
}
