//! The joints that a file may name besides bones. They are kept in files, and not played.

use crate::Bone;

/// Each collision volume, and the bone that it hangs from.
const VOLUMES: &str = "PELVIS:mPelvis BUTT:mPelvis BELLY:mTorso LEFT_HANDLE:mTorso RIGHT_HANDLE:mTorso \
    LOWER_BACK:mTorso CHEST:mChest LEFT_PEC:mChest RIGHT_PEC:mChest UPPER_BACK:mChest NECK:mNeck HEAD:mHead \
    L_CLAVICLE:mCollarLeft L_UPPER_ARM:mShoulderLeft L_LOWER_ARM:mElbowLeft L_HAND:mWristLeft \
    R_CLAVICLE:mCollarRight R_UPPER_ARM:mShoulderRight R_LOWER_ARM:mElbowRight R_HAND:mWristRight \
    L_UPPER_LEG:mHipLeft L_LOWER_LEG:mKneeLeft L_FOOT:mAnkleLeft \
    R_UPPER_LEG:mHipRight R_LOWER_LEG:mKneeRight R_FOOT:mAnkleRight";

const ATTACHMENT_POINTS: &str = "Chest,Skull,Left Shoulder,Right Shoulder,Left Hand,Right Hand,Left Foot,\
    Right Foot,Spine,Pelvis,Mouth,Chin,Left Ear,Right Ear,Left Eyeball,Right Eyeball,Nose,R Upper Arm,R Forearm,\
    L Upper Arm,L Forearm,Right Hip,R Upper Leg,R Lower Leg,Left Hip,L Upper Leg,L Lower Leg,Stomach,Left Pec,\
    Right Pec,Center 2,Top Right,Top,Top Left,Center,Bottom Left,Bottom,Bottom Right,Neck,Avatar Center,\
    Left Ring Finger,Right Ring Finger,Tail Base,Tail Tip,Left Wing,Right Wing,Jaw,Alt Left Ear,Alt Right Ear,\
    Alt Left Eye,Alt Right Eye,Tongue,Groin,Left Hind Foot,Right Hind Foot";

/// The bone that carries the collision volume of this name.
pub(crate) fn volume_bone(name: &str) -> Option<Bone> {
    let mut volumes = VOLUMES.split(' ').filter_map(|volume| volume.split_once(':'));
    Bone::named(volumes.find(|&(volume, _)| volume == name)?.1)
}

/// A name may have `_` for each space.
pub(crate) fn attachment_point(name: &str) -> Option<&'static str> {
    ATTACHMENT_POINTS.split(',').find(|&point| point == name || point.replace(' ', "_") == name)
}
