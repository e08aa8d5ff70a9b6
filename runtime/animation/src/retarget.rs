//! Carries the motion of a foreign rig over to Second Life's skeleton.
//!
//! Each bone takes the direction that its counterpart has in the world. So joints with no
//! counterpart still count, and the two rigs need not rest in the same pose.

use std::collections::BTreeMap;

use glam::{Mat3, Quat, Vec3};

use crate::motion::{INCH, Track};
use crate::{Bone, Bvh, Error, Place, Reading, SourceMotion, UpAxis};

/// The bones whose rest direction is matched, each with the child that it points at.
const LIMBS: [(&str, &str); 4] =
    [("mShoulder", "mElbow"), ("mElbow", "mWrist"), ("mHip", "mKnee"), ("mKnee", "mAnkle")];

/// Metres above the floor. Even the hips of someone who lies on it are higher.
const LOWEST_HIPS: f32 = 0.07;

/// The only foreign rig whose files start with a frame that is not motion.
const HAS_REFERENCE_FRAME: &str = "CMU";

/// A file's joints, by the bones that they stand for.
struct Rig {
    name: &'static str,
    joints: BTreeMap<Bone, usize>,
    /// Where each of the file's joints is with no rotations.
    rest: Vec<Vec3>,
}

pub(crate) fn motion(bvh: &Bvh, reading: Reading) -> Result<SourceMotion, Error> {
    let rig = Rig::of(bvh)?;
    let axes = rig.axes(reading.up);
    let scale = reading.scale.or_else(|| rig.scale()).unwrap_or(INCH);
    let has_reference =
        reading.reference_frame.unwrap_or(rig.name == HAS_REFERENCE_FRAME) && bvh.frames > 1;
    let (corrections, depths) = (rig.corrections(axes), bvh.depths());

    // The skeleton's own rest is the reference, so that whatever departs from it is uploaded.
    let track = |(&bone, &joint): (&Bone, &usize)| Track {
        name: bone.name().into(),
        bone: Some(bone),
        depth: depths[joint],
        is_forced: false,
        rotations: vec![Quat::IDENTITY],
        positions: Vec::from_iter((bone == Bone::PELVIS).then_some(Vec3::ZERO)),
    };
    let mut tracks: Vec<_> = rig.joints.iter().map(track).collect();
    let mut origin = None;
    for (frame, world) in (0..).map_while(|frame| bvh.world(frame)).enumerate() {
        let hips = axes * world[rig.joints[&Bone::PELVIS]].position * scale;
        // Without a frame to say where the hips stand, the file's floor is taken to be at zero,
        // unless the hips themselves are there.
        let origin = *origin.get_or_insert(if has_reference || hips.z < LOWEST_HIPS {
            hips
        } else {
            hips.with_z(Bone::PELVIS.offset().z)
        });
        if frame == 0 && has_reference {
            continue;
        }
        tracks[0].positions.push(hips - origin);
        let turn = |bone: Bone| {
            axes * world[rig.joints[&bone]].rotation * axes.conjugate() * corrections[&bone]
        };
        for (track, &bone) in tracks.iter_mut().zip(rig.joints.keys()) {
            let local = (rig.parent(bone).map_or(Quat::IDENTITY, turn).conjugate() * turn(bone))
                .normalize();
            track.push_rotation(local);
        }
    }
    let unknown = bvh
        .joints
        .iter()
        .enumerate()
        .filter(|(index, _)| rig.joints.values().all(|known| known != index));
    let unknown_joints = unknown.map(|(_, joint)| joint.name.clone()).collect();
    let frame_time = bvh.frame_time;
    Ok(SourceMotion { rig: rig.name, frame_time, unknown_joints, tracks, original: None })
}

impl Rig {
    /// The rig that has the most of the file's names. A prefix such as `mixamorig:` is ignored.
    /// Fingers do not count: CMU has one by Mixamo's name.
    fn of(bvh: &Bvh) -> Result<Self, Error> {
        let mut rows =
            include_str!("../data/rigs.tsv").lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let (names, rows) = (rows.next().unwrap_or_default(), rows.collect::<Vec<_>>());
        let find = |name: &str| {
            bvh.joints.iter().position(|joint| {
                joint.name.rsplit(':').next().is_some_and(|bare| bare.eq_ignore_ascii_case(name))
            })
        };
        let joints_of = |column: usize| -> BTreeMap<_, _> {
            let mirror = |name: &str| name.replace("Left", "Right").replace(".L", ".R");
            let pairs = rows.iter().flat_map(|row| {
                [[row[0], row[column]].map(String::from), [row[0], row[column]].map(mirror)]
            });
            pairs.filter_map(|[bone, joint]| Some((Bone::named(&bone)?, find(&joint)?))).collect()
        };
        let candidates = (1..names.len()).map(|column| (names[column], joints_of(column)));
        let best =
            candidates.filter(|(_, it)| it.contains_key(&Bone::PELVIS)).max_by_key(|(_, it)| {
                it.keys().filter(|bone| !bone.name().starts_with("mHand")).count()
            });
        let (name, joints) = best.ok_or_else(|| {
            let (root, known) = (&bvh.joints[0], names[1..].join(", "));
            let cause = format!(
                "the root is `{}`, not `hip`, and the rig is none of {known}",
                root.name.escape_debug()
            );
            Place::Line(root.line).error(cause)
        })?;
        let mut rest: Vec<Vec3> = Vec::new();
        for joint in &bvh.joints {
            rest.push(joint.parent.map_or(Vec3::ZERO, |parent| rest[parent] + joint.offset));
        }
        Ok(Self { name, joints, rest })
    }

    /// The nearest ancestor that the rig has.
    fn parent(&self, bone: Bone) -> Option<Bone> {
        std::iter::successors(bone.parent(), |it| it.parent())
            .find(|it| self.joints.contains_key(it))
    }

    /// From one bone to another in the file's rest pose, if it has both.
    fn span(&self, from: &str, to: &str) -> Option<Vec3> {
        let place = |name| Some(self.rest[*self.joints.get(&Bone::named(name)?)?]);
        Some(place(to)? - place(from)?).filter(|span| span.try_normalize().is_some())
    }

    /// Turns the file's axes into the avatar's. Up is towards the head, and left from hip to hip.
    fn axes(&self, up: Option<UpAxis>) -> Quat {
        let nearest_axis =
            |it: Vec3| Vec3::AXES[it.abs().max_position()] * it[it.abs().max_position()].signum();
        let up = match up {
            Some(UpAxis::Y) => Vec3::Y,
            Some(UpAxis::Z) => Vec3::Z,
            None => self.span("mPelvis", "mHead").map_or(Vec3::Y, nearest_axis),
        };
        let across =
            self.span("mHipRight", "mHipLeft").map(nearest_axis).filter(|left| left.dot(up) == 0.0);
        let left = across.unwrap_or(if up.x == 0.0 { Vec3::X } else { Vec3::Z });
        Quat::from_mat3(&Mat3::from_cols(left.cross(up), left, up)).conjugate()
    }

    /// The scale at which the legs are as long as the avatar's, so that the feet do not slide.
    fn scale(&self) -> Option<f32> {
        let theirs = self.span("mHipLeft", "mKneeLeft")?.length()
            + self.span("mKneeLeft", "mAnkleLeft")?.length();
        let length = |name| Some(Bone::named(name)?.offset().length());
        Some((length("mKneeLeft")? + length("mAnkleLeft")?) / theirs)
    }

    /// For each bone, the turn from the avatar's rest to the file's. What is no limb follows its parent.
    fn corrections(&self, axes: Quat) -> BTreeMap<Bone, Quat> {
        let of_limb = |bone: Bone| {
            let (child, side) = LIMBS
                .iter()
                .find_map(|(limb, child)| Some((child, bone.name().strip_prefix(limb)?)))?;
            let child = format!("{child}{side}");
            let theirs = (axes * self.span(bone.name(), &child)?).normalize();
            Some(Quat::from_rotation_arc(Bone::named(&child)?.offset().normalize(), theirs))
        };
        let mut corrections = BTreeMap::new();
        for &bone in self.joints.keys() {
            let inherited = self.parent(bone).map_or(Quat::IDENTITY, |parent| corrections[&parent]);
            corrections.insert(bone, of_limb(bone).unwrap_or(inherited));
        }
        corrections
    }
}
