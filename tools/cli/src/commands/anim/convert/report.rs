//! What `lslvm anim convert` says of one file, as text and as JSON.

use std::io::{self, Write};

use lslvm_animation::{AnimFile, Clip, Seam, SourceMotion};
use lslvm_scene::wording::{Printable, grouped};
use serde::Serialize;

/// The report names this many of the joints that are dropped for one reason. The JSON has them all.
const MOST_NAMED: usize = 24;

#[derive(Serialize)]
pub struct Report {
    pub file: String,
    #[serde(flatten)]
    pub keys: Keys,
    /// Only for a BVH file.
    #[serde(flatten)]
    pub stance: Option<StanceFields>,
    /// Only for a clip that loops.
    pub seam: Option<SeamFields>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Keys {
    Reduced(Reduction),
    /// Those of an `.anim` that no option reduces.
    Unchanged {
        joints: usize,
        keys: usize,
        bytes: usize,
    },
}

#[derive(Serialize)]
pub struct Reduction {
    pub rig: &'static str,
    pub duration: f32,
    #[serde(flatten)]
    pub chosen: Row,
    /// The joints that are left out because they do not move.
    pub still_joints: Vec<String>,
    pub unknown_joints: Vec<String>,
    pub rates: Vec<Row>,
}

/// One upload, against the file as it is.
#[derive(Serialize)]
pub struct Row {
    pub fps: f32,
    pub frames: usize,
    pub joints: usize,
    pub source_keys: usize,
    pub keys: usize,
    pub bytes: usize,
    pub fits: bool,
    pub worst_degrees: f32,
    pub worst_joint: &'static str,
    pub worst_at: f32,
    pub worst_mm: f32,
}

#[derive(Serialize)]
pub struct StanceFields {
    heading_degrees: f32,
    clearance_mm: f32,
}

#[derive(Serialize)]
pub struct SeamFields {
    degrees: f32,
    joint: &'static str,
    mm: f32,
}

impl Report {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}: ", Printable(&self.file))?;
        match &self.keys {
            Keys::Reduced(reduction) => reduction.write_summary(out)?,
            Keys::Unchanged { joints, keys, bytes } => {
                writeln!(out, "not reduced; {joints} joints, {keys} keys, {bytes} bytes")?;
            }
        }
        if let Some(stance) = &self.stance {
            stance.write(out)?;
        }
        if let Some(SeamFields { degrees, joint, mm }) = self.seam {
            writeln!(out, "  loop seam    {degrees:.2}° ({joint}); {mm:.1} mm on the body")?;
        }
        match &self.keys {
            Keys::Reduced(reduction) => reduction.write_rates(out),
            Keys::Unchanged { .. } => Ok(()),
        }
    }
}

impl Keys {
    pub fn unchanged(file: &AnimFile) -> Self {
        let (rotations, positions) = file.key_counts();
        let (joints, bytes) = (file.joints.len(), file.to_bytes().len());
        Self::Unchanged { joints, keys: rotations + positions, bytes }
    }
}

impl StanceFields {
    pub fn of(motion: &SourceMotion) -> Self {
        // Adding zero takes the sign off a negative zero.
        Self { heading_degrees: motion.heading() + 0.0, clearance_mm: motion.clearance() * 1000.0 }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = match self.heading_degrees.round() {
            0.0 => "forward".into(),
            left @ 0.0.. => format!("{left}° to the left"),
            right => format!("{}° to the right", -right),
        };
        let height = match self.clearance_mm.round() {
            0.0 => "on".into(),
            above @ 0.0.. => format!("{above} mm above"),
            below => format!("{} mm below", -below),
        };
        writeln!(out, "  stance       starts facing {heading}; at its lowest {height} the floor")
    }
}

impl SeamFields {
    pub fn of(file: &AnimFile) -> Option<Self> {
        let Seam { degrees, joint, millimetres } = Seam::of(&Clip::new(file))?;
        Some(Self { degrees, joint: joint.name(), mm: millimetres })
    }
}

impl Reduction {
    fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let Row { fps, frames, joints, source_keys, keys, bytes, .. } = self.chosen;
        let Row { worst_degrees, worst_joint, worst_at, worst_mm, .. } = self.chosen;
        writeln!(
            out,
            "{} rig, {:.2} s, {frames} {} at {fps} fps",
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
            [("not moving", &self.still_joints), ("not mapped", &self.unknown_joints)]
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
        )
    }

    fn write_rates(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n     fps  frames  joints    keys    bytes   worst error")?;
        for Row { fps, frames, joints, keys, bytes, fits, worst_degrees, worst_mm, .. } in
            &self.rates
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

fn count(number: usize) -> String {
    grouped(number as u64)
}
