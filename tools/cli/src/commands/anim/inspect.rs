//! `lslvm anim info` and `lslvm anim pose`.

use std::io::Write;
use std::path::Path;

use glam::Vec3;
use lslvm_animation::{Bone, Clip, Format, Pose, Timing};
use lslvm_scene::Problem;
use lslvm_scene::wording::Printable;
use serde_json::{Map, Value, json};

use super::Input;
use super::options::PoseOptions;
use crate::failure::Failure;
use crate::output::json::{self, short};

pub fn info(path: &Path, as_json: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::open(path)?;
    let facts = match input.0.format {
        Format::Bvh => {
            let bvh = input.bvh()?;
            json!({
                "file": input.0.name,
                "joints": bvh.joints.len(),
                "duration": short(bvh.duration()),
                "frames": bvh.frames,
                "frame_time": short(bvh.frame_time),
            })
        }
        Format::Anim => {
            let file = input.uploaded(&Default::default())?;
            let Timing { duration, loops, loop_in, loop_out, ease_in, ease_out } = file.timing;
            json!({
                "file": input.0.name,
                "joints": file.joints.len(),
                "duration": short(duration),
                "priority": file.priority,
                "loop": loops,
                "loop_in": short(loop_in),
                "loop_out": short(loop_out),
                "ease_in": short(ease_in),
                "ease_out": short(ease_out),
                "rotation_keys": file.key_counts().0,
                "position_keys": file.key_counts().1,
                "emote": file.emote,
                "hand_pose": file.hand_pose,
                "constraints": file.constraint_count,
            })
        }
    };
    if as_json {
        return Ok(json::line(out, &facts)?);
    }
    writeln!(out, "{}", Printable(&input.0.name))?;
    let mut rows = facts.as_object().into_iter().flatten().skip(1);
    Ok(rows.try_for_each(|(name, value)| {
        writeln!(out, "  {:<14} {}", name.replace('_', " "), Printable(&value.to_string()))
    })?)
}

pub fn pose(options: &PoseOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::open(&options.file)?;
    let entry =
        |name: &str, position: Vec3| (name.to_owned(), json!(position.to_array().map(short)));
    let joints: Map<_, _> = match (input.0.format, options.frame, options.time) {
        (Format::Bvh, frame, None) => {
            let (bvh, frame) = (input.bvh()?, frame.unwrap_or(0));
            let missing = format!("there is no frame {frame}: the last is {}", bvh.frames - 1);
            let world = bvh.world(frame).ok_or_else(|| Failure::unusable(Problem::new(missing)))?;
            bvh.joints
                .iter()
                .zip(world)
                .map(|(joint, frame)| entry(&joint.name, frame.position))
                .collect()
        }
        (_, None, time) => {
            let mut pose = Pose::default();
            Clip::new(&input.uploaded(&options.upload)?)
                .sample(time.unwrap_or_default().as_secs_f32(), &mut pose);
            Bone::all()
                .zip(pose.in_model_space())
                .map(|(bone, frame)| entry(bone.name(), frame.position))
                .collect()
        }
        (_, Some(_), _) => {
            let help = Some("`--time` takes a moment, such as 500ms".into());
            return Err(Failure::unusable(Problem::new("an .anim has no frames").help(help)));
        }
    };
    if options.json {
        return Ok(json::line(out, &json!({ "joints": joints }))?);
    }
    let lines: Vec<_> = joints
        .into_iter()
        .map(|(name, place)| format!("  {}: {place}", Value::from(name)))
        .collect();
    Ok(writeln!(out, "{{\"joints\": {{\n{}\n}}}}", Printable(&lines.join(",\n")))?)
}
