//! `lslvm anim list`.

use std::io::Write;

use lslvm_animation::{Format, Library, Notice};
use serde_json::json;

use super::options::ListOptions;
use super::{Input, recipe};
use crate::clip_loading::Waiting;
use crate::failure::Failure;
use crate::output::json;
use crate::output::text::Printable;
use crate::paths::{files_under, stem};

const PACKAGE: &str = "listed";

pub fn list(options: &ListOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut library, recipe) = (Library::default(), recipe(&options.upload)?);
    let mut clips = Vec::new();
    for path in files_under(&options.paths, "`.bvh` or `.anim`", |path| Format::of(path).is_some())?
    {
        clips.push(library.register(&stem(&path), Input::open(&path)?.0, recipe));
    }
    library.load(PACKAGE, &clips);
    let (waiting, mut failures) = (Waiting::new(PACKAGE, true), Vec::new());
    while waiting.goes_on(&mut library) {
        for notice in library.publish(usize::MAX) {
            if let Notice::Failed(clip, error) = notice {
                failures.push(Failure::bad_clip(&library.source(clip).name, &error));
            }
        }
    }
    drop(waiting);

    let listing = library.listing();
    let total: usize = listing.iter().map(|(_, bytes)| bytes).sum();
    if options.json {
        listing.iter().try_for_each(|(name, bytes)| {
            json::line(out, &json!({ "name": name, "bytes": bytes }))
        })?;
        json::line(out, &json!({ "total_bytes": total }))?;
    } else {
        // Each line is rounded up, so the lines can add up to more than the total.
        listing.iter().try_for_each(|(name, bytes)| {
            writeln!(out, "{} kB - {}", bytes.div_ceil(1024), Printable(name))
        })?;
        writeln!(out, "Total Memory for animation - {} kB", total.div_ceil(1024))?;
    }
    out.flush()?;
    failures.into_iter().reduce(Failure::and).map_or(Ok(()), Err)
}
