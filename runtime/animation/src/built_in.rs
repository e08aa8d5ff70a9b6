//! The animations that every viewer has. Their names, keys and timing are Second Life's. The
//! common ones have a simple motion of our own, and the others have none.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{EulerRot, Quat, Vec3};
use uuid::Uuid;

use crate::keys::{Key, Keyed, Rounding};
use crate::{AnimFile, Clip, JointKeys, Timing};

/// Keys in each turn of a swing.
const KEYS_PER_CYCLE: usize = 12;

pub struct BuiltIn {
    pub name: &'static str,
    pub key: u128,
    /// A facial expression that only viewers know of, and that no list of animations shows.
    pub is_emote: bool,
    priority: i32,
    timing: Timing,
    clip: OnceLock<Arc<Clip>>,
}

static ALL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let row = |row: &'static str| {
        let fields: Vec<_> = row.split('\t').collect();
        let number = |index: usize| fields[index].parse::<f32>().unwrap_or_default();
        // One whose timing is not known plays until it is stopped.
        let (duration, loops) = (number(3), fields[4] != "0");
        BuiltIn {
            name: fields[0],
            key: Uuid::try_parse(fields[1]).expect("a test reads the table").as_u128(),
            is_emote: fields[3] == "-" && fields[0].starts_with("express_"),
            priority: number(2) as i32,
            timing: Timing {
                duration,
                loops,
                loop_in: 0.0,
                loop_out: duration,
                ease_in: number(5),
                ease_out: number(6),
            },
            clip: OnceLock::new(),
        }
    };
    include_str!("../data/built_in.tsv").lines().skip(1).map(row).collect()
});

impl BuiltIn {
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// Finds one by its name, ignoring letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|known| known.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn with_clip(clip: &Arc<Clip>) -> Option<&'static Self> {
        ALL.iter().find(|known| known.clip.get().is_some_and(|own| Arc::ptr_eq(own, clip)))
    }

    pub fn clip(&self) -> &Arc<Clip> {
        self.clip.get_or_init(|| {
            let file = AnimFile {
                priority: self.priority,
                ..AnimFile::of(self.timing, joints(self.name))
            };
            Arc::new(Clip::new(&file))
        })
    }
}

/// Reads a motion from `data/motions.txt`, which describes its own format.
fn joints(name: &str) -> Vec<JointKeys> {
    let is_it = |line: &&str| {
        line.strip_suffix(':').is_some_and(|names| names.split(' ').any(|it| it == name))
    };
    let lines = include_str!("../data/motions.txt").lines().skip_while(|line| !is_it(line)).skip(1);
    let mut all: Vec<JointKeys> = Vec::new();
    for line in lines.take_while(|line| !line.is_empty()) {
        let words: Vec<_> = line.split_whitespace().collect();
        let new = match words[..] {
            ["like", other] => joints(other),
            ["shift", ..] => {
                vec![joint("mPelvis", Vec::new(), Swing::read(&words).keys(|metres| metres))]
            }
            _ => Swing::read(&words).on_each_side(words[0]),
        };
        for mut new in new {
            if let Some(old) =
                all.iter().position(|old| old.name == new.name).map(|at| all.remove(at))
            {
                new.rotations =
                    if new.rotations.is_empty() { old.rotations } else { new.rotations };
                new.positions =
                    if new.positions.is_empty() { old.positions } else { new.positions };
            }
            all.push(new);
        }
    }
    all
}

fn joint(name: &str, rotations: Vec<Key>, positions: Vec<Key>) -> JointKeys {
    JointKeys { name: name.into(), priority: -1, rotations, positions }
}

/// `middle + reach * sin(turns)`.
#[derive(Clone, Copy)]
struct Swing {
    middle: Vec3,
    reach: Vec3,
    cycles: f32,
    /// In turns.
    phase: f32,
    /// How many turns later the right side does the same.
    lag: f32,
}

impl Swing {
    fn read(words: &[&str]) -> Self {
        let number = |at: usize| {
            words.get(at).map_or(0.0, |word| word.parse().expect("a test reads every motion"))
        };
        let vector = |at| Vec3::new(number(at), number(at + 1), number(at + 2));
        Self {
            middle: vector(1),
            reach: vector(4),
            cycles: number(7),
            phase: number(8),
            lag: number(9),
        }
    }

    fn on_each_side(self, bone: &str) -> Vec<JointKeys> {
        let turn = |degrees: Vec3| {
            let [x, y, z] = degrees.to_array().map(f32::to_radians);
            Quat::from_euler(EulerRot::YXZ, y, x, z)
        };
        let Some(stem) = bone.strip_suffix('*') else {
            return vec![joint(bone, self.keys(turn), Vec::new())];
        };
        let right = Self { phase: self.phase - self.lag, ..self }
            .keys(|it| turn(it * Vec3::new(-1.0, 1.0, -1.0)));
        [("Left", self.keys(turn)), ("Right", right)]
            .map(|(side, keys)| joint(&[stem, side].concat(), keys, Vec::new()))
            .into()
    }

    fn keys<T: Keyed>(self, value: impl Fn(Vec3) -> T) -> Vec<Key> {
        let last = (self.cycles * KEYS_PER_CYCLE as f32) as usize;
        let key = |index: usize| {
            let share = index as f32 / last.max(1) as f32;
            let swing = self.reach * libm::sinf((share * self.cycles + self.phase) * TAU);
            Key::new(share, value(self.middle + swing), Rounding::Nearest)
        };
        (0..=last).map(key).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bone;

    #[test]
    fn every_motion_belongs_to_a_built_in_and_names_only_bones() {
        let headings =
            include_str!("../data/motions.txt").lines().filter_map(|line| line.strip_suffix(':'));
        for name in
            headings.filter(|line| !line.starts_with('#')).flat_map(|names| names.split(' '))
        {
            assert!(BuiltIn::named(name).unwrap().clip().has_motion(), "{name}");
            assert!(joints(name).iter().all(|joint| Bone::named(&joint.name).is_some()), "{name}");
        }
        assert_eq!(
            (ALL.len(), BuiltIn::named("BACKFLIP").unwrap().clip().has_motion()),
            (139, false)
        );
    }
}
