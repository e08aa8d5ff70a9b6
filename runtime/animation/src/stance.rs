//! Which way a motion faces and how high it stands. Motion capture does both as the studio had it.

use glam::{Quat, Vec3};

use crate::{Bone, Lod, Pose, SourceMotion};

/// Changes to the pelvis, which are the same at every frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    /// Turns the motion so that its hips start by facing forward.
    pub faces_forward: bool,
    /// Degrees to the left, after that.
    pub turn: f32,
    /// Raises or lowers the motion so that its lowest point is on the floor.
    pub is_grounded: bool,
}

impl SourceMotion {
    /// How many degrees to the left of forward the hips face in the first frame that plays.
    pub fn heading(&self) -> f32 {
        // The line from hip to hip stays level when the body bows or lies on its back.
        let left = self.pose_at(1).local(Bone::PELVIS).rotation * Vec3::Y;
        libm::atan2f(-left.x, left.y).to_degrees()
    }

    /// Metres from the floor up to the lowest that a heel or a joint of the body ever comes.
    pub fn clearance(&self) -> f32 {
        let lowest_at = |frame| lowest_point(&self.pose_at(frame));
        let floor = lowest_point(&Pose::default());
        (1..=self.frames()).map(lowest_at).fold(f32::INFINITY, f32::min) - floor
    }

    fn pose_at(&self, frame: usize) -> Pose {
        let mut pose = Pose::default();
        self.set_pose(frame, &mut pose);
        pose
    }

    /// The pelvis must be the first track, as it is for any BVH file.
    pub(crate) fn take_stance(&mut self, stance: Stance) {
        let degrees = stance.turn - if stance.faces_forward { self.heading() } else { 0.0 };
        if degrees != 0.0 {
            let (turn, pelvis) = (Quat::from_rotation_z(degrees.to_radians()), &mut self.tracks[0]);
            pelvis.rotations.iter_mut().skip(1).for_each(|rotation| *rotation = turn * *rotation);
            pelvis.positions.iter_mut().skip(1).for_each(|position| *position = turn * *position);
        }
        if stance.is_grounded {
            let (clearance, pelvis) = (self.clearance(), &mut self.tracks[0]);
            pelvis.positions.resize(pelvis.rotations.len(), Vec3::ZERO);
            pelvis.positions.iter_mut().skip(1).for_each(|position| position.z -= clearance);
        }
    }
}

fn lowest_point(pose: &Pose) -> f32 {
    let frames = pose.in_model_space();
    let body = Bone::all().filter(|bone| bone.level() <= Lod::BODY);
    let height = |bone: Bone| {
        let own = frames[bone.index()].position.z;
        // The heel has no joint. It is under the ankle, level with the ball of the foot.
        let ankle = bone.parent().filter(|_| bone.name().starts_with("mFoot"));
        ankle.map(|ankle| frames[ankle.index()]).map_or(own, |ankle| {
            own.min((ankle.position + ankle.rotation * Vec3::Z * bone.offset().z).z)
        })
    };
    body.map(height).fold(f32::INFINITY, f32::min)
}
