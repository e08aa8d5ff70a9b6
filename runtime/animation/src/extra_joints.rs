//! The joints that a file may name besides bones. They are kept in files, and not played.

use crate::Bone;
use crate::volume::Volume;

const ATTACHMENT_POINTS: &str = "Chest,Skull,Left Shoulder,Right Shoulder,Left Hand,Right Hand,Left Foot,\
    Right Foot,Spine,Pelvis,Mouth,Chin,Left Ear,Right Ear,Left Eyeball,Right Eyeball,Nose,R Upper Arm,R Forearm,\
    L Upper Arm,L Forearm,Right Hip,R Upper Leg,R Lower Leg,Left Hip,L Upper Leg,L Lower Leg,Stomach,Left Pec,\
    Right Pec,Center 2,Top Right,Top,Top Left,Center,Bottom Left,Bottom,Bottom Right,Neck,Avatar Center,\
    Left Ring Finger,Right Ring Finger,Tail Base,Tail Tip,Left Wing,Right Wing,Jaw,Alt Left Ear,Alt Right Ear,\
    Alt Left Eye,Alt Right Eye,Tongue,Groin,Left Hind Foot,Right Hind Foot";

/// The bone that carries the collision volume of this name.
pub(crate) fn volume_bone(name: &str) -> Option<Bone> {
    Some(Volume::named(name)?.bone)
}

/// A name may have `_` for each space.
pub(crate) fn attachment_point(name: &str) -> Option<&'static str> {
    ATTACHMENT_POINTS.split(',').find(|&point| point == name || point.replace(' ', "_") == name)
}
