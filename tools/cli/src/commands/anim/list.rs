//! `lslvm anim list`.

use std::io::Write;
use std::path::Path;

use lslvm_animation::{Format, Library, Notice};
use lslvm_scene::files::{Disk, files_under, stem};
use lslvm_scene::wording::Printable;
use lslvm_scene::{Error, wait_for_clips};
use serde_json::json;

use super::options::ListOptions;
use super::{Input, recipe};
use crate::failure::Failure;
use crate::output::{ClipProgress, json};

const PACKAGE: &str = "listed";

pub fn list(options: &ListOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let (mut library, recipe) = (Library::default(), recipe(&options.upload)?);
    let mut clips = Vec::new();
    let is_clip = |path: &Path| Format::of(path).is_some();
    for path in files_under(&Disk, &options.paths, "`.bvh` or `.anim`", is_clip)? {
        clips.push(library.register(&stem(&Disk, &path), Input::open(&path)?.0, recipe));
    }
    library.load(PACKAGE, &clips);
    let progress = ClipProgress::start();
    let mut errors = Vec::new();
    while let Some(done) = wait_for_clips(&mut library, PACKAGE) {
        progress.show(done);
        for notice in library.publish(usize::MAX) {
            if let Notice::Failed(clip, cause) = notice {
                errors.push(Error::BadClip { file: library.source(clip).name.clone(), cause });
            }
        }
    }
    drop(progress);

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
    Ok(Error::if_any(errors)?)
}
