//! `prim.toml`: what a folder's files cannot say about its prim. `docs/objects.md` lists the keys.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{EulerRot, Quat, Vec3};
use lslvm_animation::HandPose;
use lslvm_compiler::builtins::constants::{
    PERM_COPY, PERM_MODIFY, PERM_MOVE, PERM_TRANSFER, STATUS_PHANTOM, STATUS_PHYSICS,
};
use lslvm_compiler::ir::Verified;
use lslvm_compiler::{Value, Vector};
use lslvm_vm::{MAX_LIMIT, Profile};
use lslvm_world::Masks;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::kinds::{ItemKind, usual_name};
use super::upload::{Axis, ReducerName, UploadOptions, hand_pose};
use crate::files::in_any_case;
use crate::wording::grouped;
use crate::{BackendName, Error, MemoryChoice, Problem, ProfileName, Project, SourceFile, typed};

pub const PRIM_TOML: &str = "prim.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PrimToml {
    pub name: Option<String>,
    pub description: String,
    pub position: Option<Triple>,
    /// Degrees, as in the viewer's build window.
    rotation: Option<Triple>,
    pub size: Option<Triple>,
    pub shape: Shape,
    physical: bool,
    phantom: bool,
    pub animesh: Option<bool>,
    permissions: Option<Vec<Permission>>,
    next_permissions: Option<Vec<Permission>>,
    /// Patterns for more inventory, from anywhere in the project.
    #[serde(deserialize_with = "patterns")]
    pub files: Vec<Spanned<String>>,
    /// Patterns for the files and sub-folders that are left out.
    #[serde(deserialize_with = "patterns")]
    pub exclude: Vec<Spanned<String>>,
    /// Paths, by the name that each has in the inventory.
    pub objects: BTreeMap<String, Spanned<PathBuf>>,
    pub items: BTreeMap<Spanned<String>, ItemSettings>,
    #[serde(skip)]
    pub file: Option<SourceFile>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ItemSettings {
    pub(super) file: Option<Spanned<String>>,
    pub(super) kind: Option<ItemKind>,
    pub description: String,
    permissions: Option<Vec<Permission>>,
    next_permissions: Option<Vec<Permission>>,
    pub backend: Option<BackendName>,
    pub memory: Option<ProfileName>,
    pub memory_limit: Option<Bytes>,
    pub measured: Option<Bytes>,
    pub running: Option<bool>,
    pub extensions: bool,
    past: Option<bool>,
    reducer: Option<ReducerName>,
    step: Option<f32>,
    tolerance: Option<f32>,
    rate: Option<f32>,
    priority: Option<i32>,
    r#loop: Option<bool>,
    loop_in: Option<f32>,
    loop_out: Option<f32>,
    ease_in: Option<f32>,
    ease_out: Option<f32>,
    #[serde(deserialize_with = "hand_pose")]
    hand_pose: Option<HandPose>,
    scale: Option<f32>,
    up: Option<Axis>,
    reference_frame: Option<bool>,
    face_forward: bool,
    turn: Option<f32>,
    ground: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Permission {
    Copy,
    Modify,
    Transfer,
}

/// One pattern, or an array of them.
enum Patterns {
    One(String),
    Many(Vec<Spanned<String>>),
}

fn patterns<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Spanned<String>>, D::Error> {
    let written = Spanned::<Patterns>::deserialize(input)?;
    let span = written.span();
    Ok(match written.into_inner() {
        Patterns::One(pattern) => vec![Spanned::new(span, pattern)],
        Patterns::Many(patterns) => patterns,
    })
}

// An untagged enum would lose the places of the array's items.
impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(PatternsVisitor)
    }
}

struct PatternsVisitor;

impl<'de> Visitor<'de> for PatternsVisitor {
    type Value = Patterns;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a pattern in quotes, or an array of them")
    }

    fn visit_str<E: de::Error>(self, pattern: &str) -> Result<Patterns, E> {
        Ok(Patterns::One(pattern.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Patterns, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Patterns::Many)
    }
}

/// Each has the number of its `PRIM_TYPE_*`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Box,
    Cylinder,
    Prism,
    Sphere,
    Torus,
    Tube,
    Ring,
}

/// Three finite numbers, written as an array or as LSL writes a vector.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Triple(pub Vec3);

impl TryFrom<toml::Value> for Triple {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let stray = value.as_str().and_then(typed::stray_character);
        let numbers = match value.as_str().map(typed::value) {
            Some(Some(Value::Vector(Vector(numbers)))) => Some(numbers),
            _ => value.try_into::<Vec<f32>>().ok().and_then(|numbers| numbers.try_into().ok()),
        };
        let vector = numbers.map(Vec3::from_array).filter(|vector| vector.length().is_finite());
        let usual = "expected three numbers, as in [1, 0, 0.5] or \"<1, 0, 0.5>\"";
        vector.map(Self).ok_or_else(|| stray.unwrap_or(usual.into()))
    }
}

/// An amount of memory that a script could be given.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Bytes(pub u32);

impl TryFrom<toml::Value> for Bytes {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let bytes = value.try_into().ok().filter(|bytes| (1..=MAX_LIMIT).contains(bytes));
        bytes.map(Self).ok_or_else(|| {
            format!("expected a whole number of bytes from 1 to {MAX_LIMIT}, without quotes")
        })
    }
}

impl PrimToml {
    /// A folder that has no such file gets the defaults.
    pub fn read(project: &Project, folder: &Path) -> Result<Self, Error> {
        let path = in_any_case(&*project.files, folder, PRIM_TOML.as_ref());
        let Some(path) = path.filter(|path| !project.files.is_special(path)) else {
            return Ok(Self::default());
        };
        let (parsed, file) = project.read_toml(&path)?;
        Ok(Self { file: Some(file), ..parsed })
    }

    /// The settings of the item that a file in its folder is.
    pub fn item(&self, project: &Project, path: &Path) -> Option<&ItemSettings> {
        let files = &*project.files;
        let is_that_file = |file: &Spanned<String>| {
            let named = path.with_file_name(typed::path(file.get_ref()));
            files.real_path(&named).ok() == files.real_path(path).ok()
        };
        self.items.get(&*usual_name(files, path)).filter(|item| item.file.iter().all(is_that_file))
    }

    /// A mistake at these bytes of the file.
    pub fn mistake(&self, bytes: Range<usize>, problem: Problem) -> Error {
        Error::Mistake(problem.at(self.file.as_ref().map(|file| file.place(bytes))))
    }

    /// The `STATUS_*` bits that it asks for.
    pub fn status(&self) -> i32 {
        (i32::from(self.physical) * STATUS_PHYSICS) | (i32::from(self.phantom) * STATUS_PHANTOM)
    }

    pub fn rotation(&self) -> Quat {
        let [x, y, z] =
            self.rotation.map_or([0.0; 3], |angles| angles.0.to_array().map(f32::to_radians));
        Quat::from_euler(EulerRot::XYZ, x, y, z)
    }

    pub fn masks(&self) -> Masks {
        masks(&self.permissions, &self.next_permissions)
    }
}

impl ItemSettings {
    /// As with the command's options, a limit beside a profile does not apply to the other profile.
    pub fn limit_under(&self, profile: Profile, options: MemoryChoice) -> u32 {
        let applies = self.memory.is_none_or(|own| Profile::from(own) == profile);
        let own = self.memory_limit.filter(|_| applies);
        own.map_or(options.limit_under(profile), |Bytes(limit)| limit)
    }

    /// Gives a script the profile and the limit that it does not state itself.
    pub(super) fn fall_back_on(&mut self, profile: Profile, limit: u32) {
        let name = if profile == Profile::Lso { ProfileName::Lso } else { ProfileName::Mono };
        if *self.memory.get_or_insert(name) == name {
            self.memory_limit.get_or_insert(Bytes(limit));
        }
    }

    /// The profile that it names, or that its back end has.
    pub fn own_profile(&self) -> Option<Profile> {
        let of_backend = |name: BackendName| MemoryChoice::default().profile_on(name.into(), None);
        self.memory.map(Into::into).or(self.backend.map(of_backend))
    }

    /// What to warn of, if its reading from Second Life is too far from the model to be this script's.
    pub fn doubt_about(&self, module: &Verified) -> Option<String> {
        let (reading, estimate) = (u64::from(self.measured?.0), module.footprint.mono_estimate);
        (reading.abs_diff(estimate) > estimate / 4).then(|| {
            let (reading, estimate) = (grouped(reading), grouped(estimate));
            format!("`measured` is {reading}, and the estimate {estimate}; is the reading still this script's?")
        })
    }

    /// The module, with this item's reading from Second Life if it has one.
    pub fn applied_to(&self, module: Verified) -> Verified {
        match self.measured {
            Some(Bytes(reading)) => module.measured(reading),
            None => module,
        }
    }

    pub fn upload(&self) -> UploadOptions {
        let Self {
            reducer, step, tolerance, rate, priority, r#loop: loops, loop_in, loop_out, ..
        } = *self;
        let Self { ease_in, ease_out, scale, up, reference_frame, .. } = *self;
        let Self { hand_pose, face_forward, turn, ground, .. } = *self;
        UploadOptions {
            reducer,
            step,
            tolerance,
            rate,
            priority,
            loops,
            loop_in,
            loop_out,
            ease_in,
            ease_out,
            hand_pose,
            scale,
            up,
            reference_frame,
            face_forward,
            turn,
            ground,
        }
    }

    /// Refuses what is out of range, or is for another kind of item than these files are.
    pub fn check(&self, is: impl Fn(ItemKind) -> bool) -> Result<(), String> {
        let for_script = self.backend.is_some()
            || self.memory.is_some()
            || self.memory_limit.is_some()
            || self.measured.is_some()
            || self.running.is_some()
            || self.extensions;
        if for_script && !is(ItemKind::Script) {
            return Err("it has a script's settings, and is no script".into());
        }
        if self.upload() != UploadOptions::default() && !is(ItemKind::Animation) {
            return Err("it has an animation's settings, and is no animation".into());
        }
        if self.past.is_some() && !is(ItemKind::Object) {
            return Err("it has an object's setting, and is no object".into());
        }
        self.upload().recipe().map(drop)
    }

    /// Whether an object has run before it is rezzed.
    pub(super) fn has_past(&self) -> bool {
        self.past.unwrap_or(true)
    }

    pub fn masks(&self) -> Masks {
        masks(&self.permissions, &self.next_permissions)
    }
}

/// What is not listed is allowed in full.
fn masks(owner: &Option<Vec<Permission>>, next: &Option<Vec<Permission>>) -> Masks {
    let bit = |permission: &Permission| match permission {
        Permission::Copy => PERM_COPY,
        Permission::Modify => PERM_MODIFY,
        Permission::Transfer => PERM_TRANSFER,
    };
    let mask = |listed: &Vec<_>| listed.iter().map(bit).fold(PERM_MOVE, |all, bit| all | bit);
    let full = Masks::default();
    Masks {
        owner: owner.as_ref().map_or(full.owner, mask),
        next: next.as_ref().map_or(full.next, mask),
    }
}
