//! `lslvm anim pose`.

use std::io::Write;

use glam::Vec3;
use lslvm_animation::{Bone, Clip, Format, Pose};
use lslvm_scene::Problem;
use lslvm_scene::wording::Printable;
use serde_json::{Map, Value, json};

use super::Input;
use super::options::PoseOptions;
use crate::failure::Failure;
use crate::output::json::{self, short};

pub fn pose(options: &PoseOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::open(&options.file)?;
    let entry =
        |name: &str, position: Vec3| (name.to_owned(), json!(position.to_array().map(short)));
    let joints: Map<_, _> = match (input.0.format, options.frame, options.time) {
        (Format::Bvh, frame, None) => {
            let (bvh, frame) = (input.bvh(&input.bytes()?)?, frame.unwrap_or(0));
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
