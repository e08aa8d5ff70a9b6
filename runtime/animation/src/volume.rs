//! The collision volumes. Each hangs from a bone, and constraints name points on them.

use std::sync::LazyLock;

use glam::{EulerRot, Quat, Vec3};

use crate::{Bone, Frame, Pose};

#[derive(PartialEq)]
pub(crate) struct Volume {
    name: &'static str,
    pub bone: Bone,
    /// Relative to the bone.
    local: Frame,
    scale: Vec3,
}

static VOLUMES: LazyLock<Vec<Volume>> = LazyLock::new(|| {
    let volume = |row: &'static str| {
        let fields: Vec<_> = row.split('\t').collect();
        let number = |index: usize| fields[index].parse::<f32>().expect("a test reads the table");
        let vector = |at| Vec3::new(number(at), number(at + 1), number(at + 2));
        let [x, y, z] = vector(5).to_array().map(f32::to_radians);
        Volume {
            name: fields[0],
            bone: Bone::named(fields[1]).expect("a test reads the table"),
            local: Frame {
                position: vector(2),
                rotation: Quat::from_euler(EulerRot::ZYX, z, y, x),
            },
            scale: vector(8),
        }
    };
    include_str!("../data/volumes.tsv").lines().skip(1).map(volume).collect()
});

impl Volume {
    pub fn named(name: &str) -> Option<&'static Self> {
        VOLUMES.iter().find(|volume| volume.name == name)
    }

    /// Its centre and its rotation, in model space.
    pub fn frame(&self, pose: &Pose) -> Frame {
        pose.frame_of(self.bone).compose(self.local)
    }

    /// Where a point is in model space. The offset is in units of the volume's own size.
    pub fn point(&self, pose: &Pose, offset: Vec3) -> Vec3 {
        self.frame(pose).place(offset * self.scale)
    }
}
