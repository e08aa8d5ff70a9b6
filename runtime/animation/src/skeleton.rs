//! Second Life's skeleton, with the Bento bones. At rest it stands in a T, with no rotations.

use std::ops::{BitAnd, BitOrAssign, Sub};
use std::sync::LazyLock;

use glam::Vec3;

pub const BONE_COUNT: usize = 133;

/// A parent's number is lower than its child's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bone(u8);

struct BoneInfo {
    name: &'static str,
    aliases: &'static str,
    parent: Option<Bone>,
    offset: Vec3,
    level: Lod,
}

static BONES: LazyLock<Vec<BoneInfo>> = LazyLock::new(|| {
    let mut bones: Vec<BoneInfo> = Vec::new();
    for row in include_str!("../data/skeleton.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let number = |index: usize| fields[index].parse::<f32>().expect("a test reads the table");
        bones.push(BoneInfo {
            name: fields[0],
            parent: bones
                .iter()
                .position(|bone| bone.name == fields[1])
                .map(|index| Bone(index as u8)),
            offset: Vec3::new(number(2), number(3), number(4)),
            level: Lod(number(5) as u8),
            aliases: fields[6],
        });
    }
    bones
});

impl Bone {
    pub const PELVIS: Self = Self(0);

    /// Parents first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..BONE_COUNT as u8).map(Self)
    }

    /// By its name or an alias, in exact case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|bone| bone.names().any(|known| known == name))
    }

    pub fn name(self) -> &'static str {
        BONES[self.index()].name
    }

    /// Its name, and then its aliases.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let aliases = BONES[self.index()].aliases.split(' ').filter(|&alias| alias != "-");
        [self.name()].into_iter().chain(aliases)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn parent(self) -> Option<Self> {
        BONES[self.index()].parent
    }

    /// Where it is at rest, relative to its parent, or for the pelvis to the ground.
    pub fn offset(self) -> Vec3 {
        BONES[self.index()].offset
    }

    /// The lowest level of detail at which it moves.
    pub fn level(self) -> Lod {
        BONES[self.index()].level
    }
}

/// A level of detail. Each adds bones to the one before.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Lod(u8);

impl Lod {
    /// The classic bones, and Bento's spine.
    pub const BODY: Self = Self(1);
    pub const FULL: Self = Self(4);

    pub fn new(level: i32) -> Option<Self> {
        u8::try_from(level).ok().map(Self).filter(|&level| level <= Self::FULL)
    }

    pub(crate) fn bones(self) -> BoneSet {
        Bone::all().filter(|bone| bone.level() <= self).collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct BoneSet([u64; BONE_COUNT.div_ceil(64)]);

impl BoneSet {
    pub const ALL: Self = Self([u64::MAX; BONE_COUNT.div_ceil(64)]);

    #[inline]
    pub fn contains(&self, bone: Bone) -> bool {
        self.0[bone.index() / 64] >> (bone.index() % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, bone: Bone) {
        self.0[bone.index() / 64] |= 1 << (bone.index() % 64);
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    fn combine(self, other: Self, words: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| words(self.0[index], other.0[index])))
    }
}

impl FromIterator<Bone> for BoneSet {
    fn from_iter<T: IntoIterator<Item = Bone>>(bones: T) -> Self {
        let mut set = Self::default();
        bones.into_iter().for_each(|bone| set.insert(bone));
        set
    }
}

impl BitAnd for BoneSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for BoneSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl BitOrAssign for BoneSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = self.combine(other, |a, b| a | b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_one_tree_whose_levels_nest() {
        assert_eq!(
            (BONES.len(), Bone::named("hip"), Bone::named("Hip")),
            (BONE_COUNT, Some(Bone::PELVIS), None)
        );
        assert!(
            Bone::all()
                .skip(1)
                .all(|bone| bone.parent().is_some_and(|it| it.level() <= bone.level()))
        );
        // The 26 classic bones with the spine's 4; wings, tail, hind limbs and groin; hands; face.
        let counts = [0, 1, 2, 3, 4]
            .map(|level| Bone::all().filter(|bone| bone.level() == Lod(level)).count());
        assert_eq!(counts, [1, 29, 27, 30, 46]);
    }
}
