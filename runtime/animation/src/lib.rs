//! Animation, as Second Life's viewer uploads and plays it. Internal to lslvm: nothing here is a
//! stable interface. It knows nothing of scripts.
//!
//! ```text
//! text ─▶ Bvh ─ rig ─▶ SourceMotion ─ reduce ─▶ AnimFile ─▶ Clip ─ Crowd ─▶ Pose
//!                                  bytes ◀──┘
//! ```
//!
//! A [`Library`] takes files down that road on other threads. The avatar's axes are X forward, Y
//! left and Z up, in metres.
#![forbid(unsafe_code)]

mod anim_file;
mod blend;
mod built_in;
mod bvh;
mod clip;
mod error;
mod extra_joints;
mod hand_pose;
mod keys;
mod layers;
mod loading;
mod motion;
mod playback;
mod pose;
mod reduce;
mod refusals;
mod retarget;
mod sampling;
mod saved;
mod seam;
mod skeleton;
mod stance;
mod upload;
mod volume;

pub use anim_file::{AnimFile, JointKeys, Timing};
pub use built_in::BuiltIn;
pub use bvh::Bvh;
pub use clip::Clip;
pub use error::{Error, Place};
pub use hand_pose::HandPose;
pub use keys::Key;
pub use layers::{Plane, Surroundings};
pub use loading::{ClipId, Format, Library, Notice, Pool, Recipe, Source, Status, decode};
pub use motion::{Deviation, Reading, SourceMotion, UpAxis};
pub use playback::{ActorId, Crowd, Merging};
pub use pose::{Frame, Pose, angle_between};
pub use reduce::Reducer;
pub use saved::Saved;
pub use seam::Seam;
pub use skeleton::{BONE_COUNT, Bone, Lod};
pub use stance::Stance;
pub use upload::{Choices, Upload};

/// Is told what share of a task is done, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f32);
