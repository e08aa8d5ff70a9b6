//! `lslvm anim info`.

use std::io::{self, Write};
use std::path::Path;

use lslvm_animation::{AnimFile, Bvh, Format, HandPose, JointKeys, Timing};
use lslvm_scene::wording::Printable;
use serde::Serialize;
use serde_json::{Value, json};

use super::Input;
use crate::failure::Failure;
use crate::output::json::{self, short};

/// The text has this field beside the hand pose's number.
const HAND_POSE_NAME: &str = "hand_pose_name";

#[derive(Serialize)]
struct Info<'a> {
    file: &'a str,
    #[serde(flatten)]
    facts: Value,
    joint_list: Vec<JointRow>,
}

#[derive(Serialize)]
struct JointRow {
    name: String,
    /// A BVH file has none until it is uploaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    priority: Option<i32>,
    rotation_keys: usize,
    position_keys: usize,
}

pub fn info(path: &Path, as_json: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let input = Input::open(path)?;
    let info = match input.0.format {
        Format::Bvh => Info::of_bvh(&input.0.name, &input.bvh(&input.bytes()?)?),
        Format::Anim => Info::of_anim(&input.0.name, &input.uploaded(&Default::default())?),
    };
    Ok(if as_json { json::line(out, &info) } else { info.write(out) }?)
}

impl<'a> Info<'a> {
    fn of_bvh(file: &'a str, bvh: &Bvh) -> Self {
        let facts = json!({
            "joints": bvh.joints.len(),
            "duration": short(bvh.duration()),
            "frames": bvh.frames,
            "frame_time": short(bvh.frame_time),
        });
        let rows = bvh.joints.iter().map(|joint| JointRow {
            name: joint.name.clone(),
            priority: None,
            rotation_keys: if joint.has_rotation() { bvh.frames } else { 0 },
            position_keys: if joint.has_position() { bvh.frames } else { 0 },
        });
        Self { file, facts, joint_list: rows.collect() }
    }

    fn of_anim(file: &'a str, anim: &AnimFile) -> Self {
        let Timing { duration, loops, loop_in, loop_out, ease_in, ease_out } = anim.timing;
        let facts = json!({
            "joints": anim.joints.len(),
            "duration": short(duration),
            "priority": anim.priority,
            "loop": loops,
            "loop_in": short(loop_in),
            "loop_out": short(loop_out),
            "ease_in": short(ease_in),
            "ease_out": short(ease_out),
            "rotation_keys": anim.key_counts().0,
            "position_keys": anim.key_counts().1,
            "emote": anim.emote,
            "hand_pose": anim.hand_pose,
            HAND_POSE_NAME: HandPose(anim.hand_pose).name(),
            "constraints": anim.constraint_count,
        });
        let row = |joint: &JointKeys| JointRow {
            name: joint.name.clone(),
            priority: Some(if joint.priority == -1 { anim.priority } else { joint.priority }),
            rotation_keys: joint.rotations.len(),
            position_keys: joint.positions.len(),
        };
        Self { file, facts, joint_list: anim.joints.iter().map(row).collect() }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", Printable(self.file))?;
        for (name, value) in self.facts.as_object().into_iter().flatten() {
            let text = match (name.as_str(), self.facts[HAND_POSE_NAME].as_str()) {
                (HAND_POSE_NAME, _) => continue,
                ("hand_pose", Some(pose)) => format!("{value} ({pose})"),
                _ => value.to_string(),
            };
            writeln!(out, "  {:<14} {}", name.replace('_', " "), Printable(&text))?;
        }
        writeln!(out, "\n  priority  rotations  positions  joint")?;
        for JointRow { name, priority, rotation_keys, position_keys } in &self.joint_list {
            let priority = priority.map_or("-".into(), |priority| priority.to_string());
            let name = Printable(name);
            writeln!(out, "  {priority:>8}  {rotation_keys:>9}  {position_keys:>9}  {name}")?;
        }
        Ok(())
    }
}
