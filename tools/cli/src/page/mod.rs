//! `--report`: one HTML page that needs no other file. `maud` escapes all that is put in it.

mod charts;
mod flames;
mod footage;
mod run;
mod stage;
mod timeline;

use std::path::{Path, PathBuf};

use lslvm_scene::wording::Printable;
use lslvm_scene::{Contents, Error, Output, Project};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::failure::Failure;
pub use charts::Bar;
pub use flames::Flame;

/// The page can fetch nothing.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Each comes after those that it imports.
const MODULES: [&str; 13] = [
    include_str!("script/maths.js"),
    include_str!("script/dom.js"),
    include_str!("script/clock.js"),
    include_str!("script/camera.js"),
    include_str!("script/footage.js"),
    include_str!("script/shaders.js"),
    include_str!("script/renderer.js"),
    include_str!("script/gestures.js"),
    include_str!("script/stage.js"),
    include_str!("script/charts.js"),
    include_str!("script/timeline.js"),
    include_str!("script/transport.js"),
    include_str!("script/main.js"),
];

pub struct Page {
    output: Output,
    title: String,
    /// They come before the runs.
    summaries: Vec<Markup>,
    runs: Vec<Markup>,
}

impl Page {
    pub fn new(
        project: &Project,
        path: &Path,
        inputs: &[PathBuf],
        title: String,
    ) -> Result<Self, Error> {
        let output = Output::new(project, path, Contents::Report(DOCTYPE.0), inputs)?;
        Ok(Self { output, title, summaries: Vec::new(), runs: Vec::new() })
    }

    /// Text that is laid out in columns.
    pub fn add_summary(&mut self, text: &str) {
        self.summaries.push(html! { pre { (Printable(text)) } });
    }

    pub fn add_bars(&mut self, heading: &str, bars: &[Bar]) {
        self.summaries.push(html! { h2 { (Printable(heading)) } (charts::bars(bars)) });
    }

    pub fn add_flames(&mut self, root: &Flame) {
        self.summaries.push(flames::flames(root));
    }

    pub fn write(self) -> Result<(), Failure> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (Printable(&self.title)) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (Printable(&self.title)) }
                    @for part in self.summaries.iter().chain(&self.runs) { (part) }
                    @if !self.runs.is_empty() { script type="module" { (PreEscaped(script())) } }
                }
            }
        };
        Ok(self.output.write(page.into_string().as_bytes())?)
    }
}

/// The modules as one. They share a scope then, so they need no imports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
