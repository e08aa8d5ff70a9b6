//! A collision that has started and has not ended.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::event::Detected;
use crate::model::time::WorldTime;

#[derive(Serialize, Deserialize)]
pub(crate) struct Collision {
    pub began: WorldTime,
    /// The other, as it last was, since it may be gone at the end. It is `None` for the ground.
    pub other: Option<Detected>,
    pub place: Vec3,
    /// The serial numbers of the scripts that were asleep as it began, and so hear none of it.
    pub deaf: Vec<u32>,
}
