//! Where on the skeleton the viewer draws what is worn. The numbers are those of its
//! `avatar_lad.xml`.

use glam::{EulerRot, Quat, Vec3};
use lslvm_animation::{Bone, Frame};
use lslvm_compiler::builtins::constants::*;

/// The bone that carries an attachment point, and the point's place on it. The screen's points and
/// the avatar's centre are on no bone.
pub(crate) fn bone_of(point: i32) -> Option<(Bone, Frame)> {
    let (bone, position) = match point {
        ATTACH_CHEST => ("mChest", [0.15, 0.0, -0.1]),
        ATTACH_HEAD => ("mHead", [0.0, 0.0, 0.15]),
        ATTACH_LSHOULDER => ("mCollarLeft", [0.0, 0.0, 0.08]),
        ATTACH_RSHOULDER => ("mCollarRight", [0.0, 0.0, 0.08]),
        ATTACH_LHAND => ("mWristLeft", [0.0, 0.08, -0.02]),
        ATTACH_RHAND => ("mWristRight", [0.0, -0.08, -0.02]),
        ATTACH_LFOOT => ("mFootLeft", [0.0; 3]),
        ATTACH_RFOOT => ("mFootRight", [0.0; 3]),
        ATTACH_BACK => ("mChest", [-0.15, 0.0, -0.1]),
        ATTACH_PELVIS => ("mPelvis", [0.0, 0.0, -0.15]),
        ATTACH_MOUTH => ("mHead", [0.12, 0.0, 0.001]),
        ATTACH_CHIN => ("mHead", [0.12, 0.0, -0.04]),
        ATTACH_LEAR => ("mHead", [0.015, 0.08, 0.017]),
        ATTACH_REAR => ("mHead", [0.015, -0.08, 0.017]),
        ATTACH_LEYE => ("mEyeLeft", [0.0; 3]),
        ATTACH_REYE => ("mEyeRight", [0.0; 3]),
        ATTACH_NOSE => ("mHead", [0.1, 0.0, 0.05]),
        ATTACH_RUARM => ("mShoulderRight", [0.01, -0.13, 0.01]),
        ATTACH_RLARM => ("mElbowRight", [0.0, -0.12, 0.0]),
        ATTACH_LUARM => ("mShoulderLeft", [0.01, 0.15, -0.01]),
        ATTACH_LLARM => ("mElbowLeft", [0.0, 0.113, 0.0]),
        ATTACH_RHIP => ("mHipRight", [0.0; 3]),
        ATTACH_RULEG => ("mHipRight", [-0.017, 0.041, -0.31]),
        ATTACH_RLLEG => ("mKneeRight", [-0.044, -0.007, -0.262]),
        ATTACH_LHIP => ("mHipLeft", [0.0; 3]),
        ATTACH_LULEG => ("mHipLeft", [-0.019, -0.034, -0.31]),
        ATTACH_LLLEG => ("mKneeLeft", [-0.044, -0.007, -0.261]),
        ATTACH_BELLY => ("mPelvis", [0.092, 0.0, 0.088]),
        ATTACH_LEFT_PEC => ("mTorso", [0.104, 0.082, 0.247]),
        ATTACH_RIGHT_PEC => ("mTorso", [0.104, -0.082, 0.247]),
        ATTACH_NECK => ("mNeck", [0.0; 3]),
        ATTACH_LHAND_RING1 => ("mHandRing1Left", [-0.006, 0.019, -0.002]),
        ATTACH_RHAND_RING1 => ("mHandRing1Right", [-0.006, -0.019, -0.002]),
        ATTACH_TAIL_BASE => ("mTail1", [0.0; 3]),
        ATTACH_TAIL_TIP => ("mTail6", [-0.025, 0.0, 0.0]),
        ATTACH_LWING => ("mWing4Left", [0.0; 3]),
        ATTACH_RWING => ("mWing4Right", [0.0; 3]),
        ATTACH_FACE_JAW => ("mFaceJaw", [0.0; 3]),
        ATTACH_FACE_LEAR => ("mFaceEar1Left", [0.0; 3]),
        ATTACH_FACE_REAR => ("mFaceEar1Right", [0.0; 3]),
        ATTACH_FACE_LEYE => ("mFaceEyeAltLeft", [0.0; 3]),
        ATTACH_FACE_REYE => ("mFaceEyeAltRight", [0.0; 3]),
        ATTACH_FACE_TONGUE => ("mFaceTongueTip", [0.0; 3]),
        ATTACH_GROIN => ("mGroin", [0.0; 3]),
        ATTACH_HIND_LFOOT => ("mHindLimb4Left", [0.0; 3]),
        ATTACH_HIND_RFOOT => ("mHindLimb4Right", [0.0; 3]),
        _ => return None,
    };
    let degrees = match point {
        ATTACH_CHEST => [0.0, 90.0, 90.0],
        ATTACH_HEAD => [0.0, 0.0, 90.0],
        ATTACH_BACK => [0.0, -90.0, 90.0],
        _ => [0.0; 3],
    };
    let [x, y, z] = degrees.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
    Some((Bone::named(bone)?, Frame { position: Vec3::from(position), rotation }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_screen_and_the_centre_have_no_bone() {
        let boneless = (ATTACH_CHEST..=ATTACH_HIND_RFOOT).filter(|&point| bone_of(point).is_none());
        assert_eq!(
            Vec::from_iter(boneless),
            [31, 32, 33, 34, 35, 36, 37, 38, ATTACH_AVATAR_CENTER]
        );
    }
}
