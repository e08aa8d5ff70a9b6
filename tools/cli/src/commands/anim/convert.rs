//! `lslvm anim convert`: what an upload would do, at the file's frame rate and at others.

use std::io::{self, Write};
use std::slice;

use lslvm_animation::{AnimFile, Clip, Error, Format, Recipe, SourceMotion, Upload};
use lslvm_scene::wording::{Printable, grouped};
use lslvm_scene::{Contents, Output, Problem};
use serde::Serialize;

use super::options::ConvertOptions;
use super::{Input, project, recipe};
use crate::failure::Failure;
use crate::output::{self, json};

/// Frames a second. The table has those that are below the file's own.
const RATES: [f32; 8] = [5.0, 10.0, 12.0, 15.0, 20.0, 24.0, 30.0, 60.0];

/// The report names this many of the joints that are dropped for one reason. The JSON has them all.
const MOST_NAMED: usize = 24;

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    rig: &'static str,
    duration: f32,
    #[serde(flatten)]
    chosen: &'a Row,
    /// The joints that are left out because they do not move.
    still_joints: &'a [String],
    unknown_joints: &'a [String],
    rates: &'a [Row],
}

/// One upload, against the file as it is.
#[derive(Serialize)]
struct Row {
    fps: f32,
    frames: usize,
    joints: usize,
    source_keys: usize,
    keys: usize,
    bytes: usize,
    fits: bool,
    worst_degrees: f32,
    worst_joint: &'static str,
    worst_at: f32,
    worst_mm: f32,
}

pub fn convert(options: &ConvertOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::open(&options.file)?;
    if let Some(path) = options.output.as_ref().filter(|it| Format::of(it) == Some(Format::Bvh)) {
        let text =
            format!("`{}` is named as a BVH file, and `convert` writes .anim", path.display());
        return Err(Failure::unusable(Problem::new(text)));
    }
    let place =
        |path| Output::new(&project(), path, Contents::Media, slice::from_ref(&options.file));
    let output = options.output.as_deref().map(place).transpose()?;
    if input.0.format == Format::Anim {
        let file = input.uploaded(&options.upload)?;
        let (bytes, (rotations, positions)) = (save(&file, output.as_ref())?, file.key_counts());
        let (name, joints, keys) = (&input.0.name, file.joints.len(), rotations + positions);
        return Ok(match options.json {
            true => json::line(
                out,
                &serde_json::json!({ "file": name, "joints": joints, "keys": keys, "bytes": bytes }),
            ),
            false => writeln!(
                out,
                "{}: nothing to reduce; {joints} joints, {keys} keys, {bytes} bytes",
                Printable(name)
            ),
        }?);
    }
    let recipe = recipe(&options.upload)?;
    let motion = input.checked(SourceMotion::new(&input.bvh()?, recipe.reading))?;
    let (upload, chosen) = input.checked(try_rate(&motion, &recipe, recipe.rate))?;
    save(&upload.file, output.as_ref())?;

    let own_rate = 1.0 / motion.frame_time;
    let lower =
        RATES.into_iter().filter(|&rate| rate < own_rate * 0.99 && motion.frames() > 1).map(Some);
    // A rate at which nothing would move has no row.
    let rates: Vec<_> = lower
        .chain([None])
        .flat_map(|rate| try_rate(&motion, &recipe, rate))
        .map(|it| it.1)
        .collect();
    let report = Report {
        file: &input.0.name,
        rig: motion.rig,
        duration: motion.duration(),
        chosen: &chosen,
        still_joints: &upload.still_joints,
        unknown_joints: &motion.unknown_joints,
        rates: &rates,
    };
    Ok(if options.json { json::line(out, &report) } else { report.write(out) }?)
}

/// Writes the file, if there is an output, and gives its size.
fn save(file: &AnimFile, output: Option<&Output>) -> Result<usize, Failure> {
    let bytes = file.to_bytes();
    if bytes.len() > Upload::MAX_BYTES {
        let (size, most) = (grouped(bytes.len() as u64), grouped(Upload::MAX_BYTES as u64));
        output::report(Problem::warning(format_args!(
            "Second Life would refuse it: it has {size} bytes, and {most} is the most"
        )));
    }
    if let Some(output) = output {
        output.write(&bytes)?;
    }
    Ok(bytes.len())
}

fn try_rate(
    source: &SourceMotion,
    recipe: &Recipe,
    rate: Option<f32>,
) -> Result<(Upload, Row), Error> {
    let resampled = rate.map(|rate| source.resampled(rate));
    let motion = resampled.as_ref().unwrap_or(source);
    let upload = Upload::new(motion, recipe.reducer, recipe.choices, &|_| {})?;
    let (worst, bytes) =
        (source.deviation_of(&Clip::new(&upload.file)), upload.file.to_bytes().len());
    let row = Row {
        fps: rate.unwrap_or((100.0 / motion.frame_time).round() / 100.0),
        frames: motion.frames(),
        joints: upload.file.joints.len(),
        source_keys: upload.source_keys,
        keys: upload.file.key_counts().0 + upload.file.key_counts().1,
        bytes,
        fits: bytes <= Upload::MAX_BYTES,
        worst_degrees: worst.degrees,
        worst_joint: worst.joint.name(),
        worst_at: worst.seconds,
        worst_mm: worst.millimetres,
    };
    Ok((upload, row))
}

impl Report<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Row { fps, frames, joints, source_keys, keys, bytes, .. } = *self.chosen;
        let Row { worst_degrees, worst_joint, worst_at, worst_mm, .. } = *self.chosen;
        let count = |number: usize| grouped(number as u64);
        writeln!(
            out,
            "{}: {} rig, {:.2} s, {frames} {} at {fps} fps",
            Printable(self.file),
            self.rig,
            self.duration,
            if frames == 1 { "frame" } else { "frames" },
        )?;
        writeln!(
            out,
            "  joints       {joints} kept, {} dropped",
            self.still_joints.len() + self.unknown_joints.len()
        )?;
        for (reason, names) in
            [("not moving", self.still_joints), ("not mapped", self.unknown_joints)]
        {
            if !names.is_empty() {
                let (named, others) = names.split_at(names.len().min(MOST_NAMED));
                let more = if others.is_empty() {
                    String::new()
                } else {
                    format!(" and {} more", others.len())
                };
                writeln!(out, "    {reason} {}{more}", Printable(&named.join(", ")))?;
            }
        }
        writeln!(
            out,
            "  keys         {} kept, {} dropped",
            count(keys),
            count(source_keys - keys)
        )?;
        writeln!(out, "  size         {} bytes", count(bytes))?;
        writeln!(
            out,
            "  worst error  {worst_degrees:.2}° ({worst_joint} at {worst_at:.2} s); {worst_mm:.1} mm on the body"
        )?;
        writeln!(out, "\n     fps  frames  joints    keys    bytes   worst error")?;
        for Row { fps, frames, joints, keys, bytes, fits, worst_degrees, worst_mm, .. } in
            self.rates
        {
            let (keys, bytes, note) =
                (count(*keys), count(*bytes), if *fits { "" } else { "  too large" });
            writeln!(
                out,
                "  {fps:>6}  {frames:>6}  {joints:>6}  {keys:>6}  {bytes:>7}  {worst_degrees:>6.2}° {worst_mm:>6.1} mm{note}"
            )?;
        }
        Ok(())
    }
}
