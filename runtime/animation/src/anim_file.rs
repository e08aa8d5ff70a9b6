//! Second Life's `.anim` format. What is read is written back byte for byte.
//!
//! It is little-endian, with no padding and no magic number, and a zero ends each string.

use glam::{EulerRot, Quat, Vec3};

use crate::extra_joints::volume_bone;
use crate::keys::{Key, Keyed, Rounding};
use crate::{Bone, Error, Place};

const VERSION: [u16; 2] = [1, 0];
/// The old version stores its keys as floats. It is read, and written back as the present one.
const OLD_VERSION: [u16; 2] = [0, 1];

pub(crate) const MAX_DURATION: f32 = 60.0;
pub(crate) const MAX_JOINTS: usize = 216;
const MAX_HAND_POSE: u32 = 14;
/// The viewer skips all of a file's constraints if it has more than this.
const MAX_CONSTRAINTS: i32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct AnimFile {
    pub priority: i32,
    pub timing: Timing,
    pub emote: String,
    pub hand_pose: u32,
    pub joints: Vec<JointKeys>,
    pub constraint_count: i32,
    /// The constraints' bytes, as stored.
    pub constraints: Vec<u8>,
}

/// In seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub duration: f32,
    pub loops: bool,
    pub loop_in: f32,
    pub loop_out: f32,
    pub ease_in: f32,
    pub ease_out: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JointKeys {
    pub name: String,
    /// -1 stands for the priority of the whole file.
    pub priority: i32,
    pub rotations: Vec<Key>,
    pub positions: Vec<Key>,
}

impl AnimFile {
    /// A file with priority 0, relaxed hands, and no emote or constraints.
    pub fn of(timing: Timing, joints: Vec<JointKeys>) -> Self {
        Self {
            priority: 0,
            timing,
            emote: String::new(),
            hand_pose: 1,
            joints,
            constraint_count: 0,
            constraints: Vec::new(),
        }
    }

    /// Refuses what the viewer refuses.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader { bytes, at: 0, field: 0 };
        let version = reader
            .take::<4>("the version")
            .map(|[a, b, c, d]| [[a, b], [c, d]].map(u16::from_le_bytes))?;
        if version != VERSION && version != OLD_VERSION {
            return Err(
                reader.error(format_args!("the version is {version:?}, so this is no .anim file"))
            );
        }
        let priority = reader.priority()?;
        let duration = reader.float("the duration")?;
        reader.require(
            (0.0..=MAX_DURATION).contains(&duration),
            format_args!("the duration is {duration} s, not 0 to 60"),
        )?;
        let emote = reader.string("the emote")?;
        let (loop_in, loop_out) =
            (reader.float("the loop's start")?, reader.float("the loop's end")?);
        let loops = reader.integer("the loop flag")? != 0;
        let (ease_in, ease_out) = (reader.float("the ease in")?, reader.float("the ease out")?);
        let hand_pose = reader.integer("the hand pose")? as u32;
        reader.require(
            hand_pose <= MAX_HAND_POSE,
            format_args!("there is no hand pose {hand_pose}"),
        )?;
        let count = reader.integer("the count of joints")? as u32 as usize;
        reader.require(
            (1..=MAX_JOINTS).contains(&count),
            format_args!("there are {count} joints, not 1 to {MAX_JOINTS}"),
        )?;
        let old_duration = (version == OLD_VERSION).then_some(duration);
        let joints =
            (0..count).map(|_| reader.joint(old_duration)).collect::<Result<Vec<_>, _>>()?;

        let constraint_count = reader.integer("the count of constraints")?;
        let start = reader.at;
        if (0..=MAX_CONSTRAINTS).contains(&constraint_count) {
            (0..constraint_count).try_for_each(|_| reader.constraint(&joints))?;
        } else {
            reader.at = bytes.len();
        }
        let timing = Timing { duration, loops, loop_in, loop_out, ease_in, ease_out };
        Ok(Self {
            priority,
            timing,
            emote,
            hand_pose,
            joints,
            constraint_count,
            constraints: bytes[start..reader.at].into(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Timing { duration, loops, loop_in, loop_out, ease_in, ease_out } = self.timing;
        let count = |count: usize| (count as u32).to_le_bytes();
        let mut bytes = VERSION.map(u16::to_le_bytes).concat();
        bytes.extend([self.priority.to_le_bytes(), duration.to_le_bytes()].concat());
        bytes.extend(self.emote.bytes().chain([0]));
        bytes.extend(
            [loop_in.to_le_bytes(), loop_out.to_le_bytes(), i32::from(loops).to_le_bytes()]
                .concat(),
        );
        bytes.extend([ease_in, ease_out].map(f32::to_le_bytes).concat());
        bytes.extend([self.hand_pose.to_le_bytes(), count(self.joints.len())].concat());
        for joint in &self.joints {
            bytes.extend(joint.name.bytes().chain([0]).chain(joint.priority.to_le_bytes()));
            for keys in [&joint.rotations, &joint.positions] {
                let numbers =
                    keys.iter().flat_map(|&Key { time, value: [x, y, z] }| [time, x, y, z]);
                bytes.extend(
                    count(keys.len()).into_iter().chain(numbers.flat_map(u16::to_le_bytes)),
                );
            }
        }
        bytes.extend(self.constraint_count.to_le_bytes().iter().chain(&self.constraints));
        bytes
    }

    /// How many of its constraints the viewer takes: all of them, or none if there are too many.
    pub(crate) fn played_constraints(&self) -> usize {
        let is_taken = (0..=MAX_CONSTRAINTS).contains(&self.constraint_count);
        if is_taken { self.constraint_count as usize } else { 0 }
    }

    /// How many rotation keys it has, and how many position keys.
    pub fn key_counts(&self) -> (usize, usize) {
        let add = |(rotations, positions), it: &JointKeys| {
            (rotations + it.rotations.len(), positions + it.positions.len())
        };
        self.joints.iter().fold((0, 0), add)
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Where the last field started.
    field: usize,
}

impl Reader<'_> {
    fn joint(&mut self, old_duration: Option<f32>) -> Result<JointKeys, Error> {
        let name = self.string("a joint's name")?;
        self.require(
            name != "mRoot" && name != "mScreen",
            format_args!("`{name}` cannot be animated"),
        )?;
        let turn = |degrees: Vec3| {
            let [x, y, z] = degrees.to_array().map(f32::to_radians);
            Quat::from_euler(EulerRot::XYZ, x, y, z)
        };
        let priority = self.priority()?;
        Ok(JointKeys {
            name,
            priority,
            rotations: self.keys(old_duration, turn)?,
            positions: self.keys(old_duration, |it| it)?,
        })
    }

    fn keys<T: Keyed>(
        &mut self,
        old_duration: Option<f32>,
        old_value: fn(Vec3) -> T,
    ) -> Result<Vec<Key>, Error> {
        let (count, left) = (self.integer("a count of keys")?, self.bytes.len() - self.at);
        let fits = usize::try_from(count)
            .is_ok_and(|count| count <= left / if old_duration.is_some() { 16 } else { 8 });
        self.require(
            fits,
            format_args!("{count} keys cannot be in the {left} bytes that are left"),
        )?;
        let key = |_| match old_duration {
            None => {
                let [time, x, y, z] = [(); 4].map(|()| self.take("a key").map(u16::from_le_bytes));
                Ok(Key { time: time?, value: [x?, y?, z?] })
            }
            Some(duration) => {
                let [time, x, y, z] = [(); 4].map(|()| self.float("a key's number"));
                Ok(Key::new(time? / duration, old_value(Vec3::new(x?, y?, z?)), Rounding::Nearest))
            }
        };
        (0..count).map(key).collect()
    }

    fn constraint(&mut self, joints: &[JointKeys]) -> Result<(), Error> {
        let [chain, kind] = self.take("a constraint")?;
        self.require(kind <= 1, format_args!("there is no type of constraint {kind}"))?;
        let source = self.volume()?;
        let is_animated = |bone| joints.iter().any(|joint| Bone::named(&joint.name) == Some(bone));
        let links = std::iter::successors(source, |bone| bone.parent())
            .take_while(|&bone| is_animated(bone));
        self.require(
            links.count() > chain.into(),
            "the constraint's chain runs through a joint that is not animated",
        )?;
        (0..3).try_for_each(|_| self.float("a constraint's offset").map(drop))?;
        self.volume()?;
        (0..10).try_for_each(|_| self.float("a constraint's number").map(drop))
    }

    /// The bone that carries a constraint's volume; `None` for the ground.
    fn volume(&mut self) -> Result<Option<Bone>, Error> {
        let bytes = self.take::<16>("a constraint's volume")?;
        let name =
            String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default());
        self.require(
            name == "GROUND" || volume_bone(&name).is_some(),
            format_args!("there is no volume {name:?}"),
        )?;
        Ok(volume_bone(&name))
    }

    fn priority(&mut self) -> Result<i32, Error> {
        let priority = self.integer("a priority")?;
        self.require(priority >= -1, format_args!("the priority is {priority}, below -1"))
            .map(|()| priority)
    }

    fn integer(&mut self, what: &str) -> Result<i32, Error> {
        self.take(what).map(i32::from_le_bytes)
    }

    fn float(&mut self, what: &str) -> Result<f32, Error> {
        let number = self.take(what).map(f32::from_le_bytes)?;
        self.require(number.is_finite(), format_args!("{what} is not a finite number"))
            .map(|()| number)
    }

    fn string(&mut self, what: &str) -> Result<String, Error> {
        let (rest, start) = (&self.bytes[self.at..], self.at);
        self.field = start;
        let length = rest.iter().position(|&byte| byte == 0).ok_or_else(|| self.cut_short(what))?;
        self.at += length + 1;
        Ok(String::from_utf8_lossy(&rest[..length]).into_owned())
    }

    fn take<const N: usize>(&mut self, what: &str) -> Result<[u8; N], Error> {
        self.field = self.at;
        let bytes = *self.bytes[self.at..].first_chunk().ok_or_else(|| self.cut_short(what))?;
        self.at += N;
        Ok(bytes)
    }

    fn require(&self, holds: bool, otherwise: impl ToString) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.error(otherwise)) }
    }

    fn cut_short(&self, what: &str) -> Error {
        self.error(format_args!("the file ends in {what}"))
    }

    fn error(&self, cause: impl ToString) -> Error {
        Place::Byte(self.field).error(cause)
    }
}
