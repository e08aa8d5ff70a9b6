//! `lslvm anim convert`: what an upload would do, at the file's frame rate and at others.

mod outputs;
mod report;

use std::io::Write;
use std::path::Path;

use lslvm_animation::{
    AnimFile, Bvh, Choices, Clip, Error, Format, Reading, Recipe, SourceMotion, Upload,
};
use lslvm_scene::wording::grouped;
use lslvm_scene::{Output, Problem};
use report::{Keys, Reduction, Report, Row, SeamFields, StanceFields};

use super::options::ConvertOptions;
use super::{Input, recipe};
use crate::failure::{self, Failure};
use crate::output::{self, json};

/// Frames a second. The table has those that are below the file's own.
const RATES: [f32; 8] = [5.0, 10.0, 12.0, 15.0, 20.0, 24.0, 30.0, 60.0];

pub fn convert(options: &ConvertOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let recipe = recipe(&options.upload)?;
    let outputs = match &options.output {
        Some(named) => outputs::outputs(&options.files, named)?,
        None => Vec::new(),
    };
    let mut is_first = true;
    failure::for_each(&Vec::from_iter(options.files.iter().enumerate()), |&(index, path)| {
        let report = convert_file(path, &recipe, outputs.get(index))?;
        for warning in &report.warnings {
            output::report(Problem::warning(format_args!("`{}`: {warning}", report.file)));
        }
        if options.json {
            json::line(out, &report)?;
        } else {
            if !std::mem::take(&mut is_first) {
                writeln!(out)?;
            }
            report.write(out)?;
        }
        // The next file's warnings must not overtake this report.
        Ok(out.flush()?)
    })
}

fn convert_file(path: &Path, recipe: &Recipe, output: Option<&Output>) -> Result<Report, Failure> {
    let input = Input::open(path)?;
    let bytes = input.bytes()?;
    let (mut warnings, mut stance) = (Vec::new(), None);
    let (file, keys) = match input.0.format {
        Format::Bvh => {
            let bvh = input.bvh(&bytes)?;
            let motion = input.checked(SourceMotion::new(&bvh, recipe.reading))?;
            warnings = viewer_warnings(&bvh, &bytes, recipe.choices);
            stance = Some(StanceFields::of(&motion));
            input.checked(reduce(motion, recipe))?
        }
        Format::Anim => {
            if recipe.reading != Reading::default() {
                warnings.push(
                    "only a BVH file is scaled, turned or grounded, or has a reference frame"
                        .into(),
                );
            }
            let mut file = input.checked(AnimFile::read(&bytes))?;
            if recipe.reduces(&file) {
                input.checked(reduce(SourceMotion::of_anim(file), recipe))?
            } else {
                recipe.choices.apply(&mut file);
                let keys = Keys::unchanged(&file);
                (file, keys)
            }
        }
    };
    let bytes = file.to_bytes();
    if bytes.len() > Upload::MAX_BYTES {
        let (size, most) = (grouped(bytes.len() as u64), grouped(Upload::MAX_BYTES as u64));
        warnings.push(format!(
            "Second Life would refuse it: it has {size} bytes, and {most} is the most"
        ));
    }
    if let Some(output) = output {
        output.write(&bytes)?;
    }
    Ok(Report { file: input.0.name, keys, stance, seam: SeamFields::of(&file), warnings })
}

/// What would stop the BVH file itself at the viewer's upload dialog. The `.anim` has none of it.
fn viewer_warnings(bvh: &Bvh, bytes: &[u8], choices: Choices) -> Vec<String> {
    let mut causes: Vec<_> = bvh.viewer_refusals(bytes).iter().map(Error::to_string).collect();
    let top = Choices::TOP_DIALOG_PRIORITY;
    if let Some(priority) = choices.priority.filter(|&priority| priority > top) {
        causes.push(format!("the priority is {priority}, and the upload dialog stops at {top}"));
    }
    let warning = |cause| format!("the viewer would refuse the BVH file: {cause}");
    causes.into_iter().map(warning).collect()
}

fn reduce(motion: SourceMotion, recipe: &Recipe) -> Result<(AnimFile, Keys), Error> {
    let (upload, chosen) = try_rate(&motion, recipe, recipe.rate)?;
    let own_rate = 1.0 / motion.frame_time;
    let lower =
        RATES.into_iter().filter(|&rate| rate < own_rate * 0.99 && motion.frames() > 1).map(Some);
    // A rate at which nothing would move has no row.
    let tried = lower.chain([None]).flat_map(|rate| try_rate(&motion, recipe, rate));
    let reduction = Reduction {
        rig: motion.rig,
        duration: upload.file.timing.duration,
        chosen,
        rates: tried.map(|(_, row)| row).collect(),
        still_joints: upload.still_joints,
        unknown_joints: motion.unknown_joints,
    };
    Ok((upload.file, Keys::Reduced(reduction)))
}

fn try_rate(
    source: &SourceMotion,
    recipe: &Recipe,
    rate: Option<f32>,
) -> Result<(Upload, Row), Error> {
    let resampled = rate.map(|rate| source.resampled(rate));
    let motion = resampled.as_ref().unwrap_or(source);
    let upload = Upload::new(motion, recipe.reducer_for(motion), recipe.choices, &|_| {})?;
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
