//! The lines about skeletons and their clips.

use std::ops::RangeInclusive;

use glam::{EulerRot, Quat, Vec3};
use lslvm_animation::{Bone, Lod};
use lslvm_compiler::Value;
use lslvm_world::Pattern;

use super::Parser;
use crate::language::cursor::Parsed;
use crate::language::step::{AnimationCondition, JointValue, Playback, Setup};

/// How near a joint must be, unless the line says.
const USUAL_DEGREES: f32 = 1.0;
const USUAL_METRES: f32 = 0.01;
/// Joints are inside the flesh, so those of two bodies that touch are still apart.
const USUAL_GAP: f32 = 0.1;

impl Parser<'_> {
    pub(super) fn animate(&mut self) -> Parsed<Setup> {
        let who = match self.try_avatar().or_else(|| self.try_object()) {
            Some(name) => Some(name),
            None => self.cursor.require("everyone").map(|()| None)?,
        };
        let mut playback = Playback::default();
        loop {
            if let Some(factor) = self.number_after("time_factor", 0.1..=2.0)? {
                playback.time_factor = Some(factor);
            } else if self.cursor.take("lod") {
                playback.lod = Some(
                    self.cursor
                        .converted("a level from 0 to 4", |it| Lod::new(it.parse().ok()?))?,
                );
            } else if let Some(seconds) = self.number_after("max_start_time", 0.0..=60.0)? {
                playback.max_start_time = Some(seconds);
            } else if let Some(seconds) = self.number_after("max_drift", 0.0..=60.0)? {
                playback.max_drift = Some(seconds);
            } else if let Some(share) = self.number_after("clock_fidelity", 0.0..=1.0)? {
                playback.clock_fidelity = Some(share);
            } else if playback == Playback::default() {
                return Err(self.cursor.unexpected());
            } else {
                return Ok(Setup::Animate(who, playback));
            }
        }
    }

    /// What can follow an avatar's name or an object's. With `wanted` false, what can follow `not`.
    pub(super) fn try_performance(
        &mut self,
        who: &str,
        wanted: bool,
    ) -> Parsed<Option<AnimationCondition>> {
        let who = who.to_owned();
        if let Some(name) = self.after("playing", |cursor| cursor.text())? {
            return Ok(Some(AnimationCondition::Playing { who, name: Pattern(name), wanted }));
        }
        if !(wanted && self.cursor.take("joint")) {
            return Ok(None);
        }
        let bone = self.bone()?;
        let (value, usual) = if self.cursor.take("rotation") {
            self.cursor.require("is")?;
            let turn =
                self.cursor.literal("degrees such as <90, 0, 0>, or a rotation", rotation)?;
            (JointValue::Rotation(turn), USUAL_DEGREES)
        } else if self.cursor.take("position") {
            self.cursor.require("is")?;
            (JointValue::Position(self.cursor.vector()?), USUAL_METRES)
        } else if self.cursor.take("at") {
            (JointValue::At(self.cursor.vector()?), USUAL_METRES)
        } else {
            self.cursor.require("near")?;
            let other = self.try_avatar().or_else(|| self.try_object());
            let other = other.ok_or_else(|| self.cursor.unexpected())?;
            self.cursor.require("joint")?;
            (JointValue::Near(other, self.bone()?), USUAL_GAP)
        };
        let tolerance =
            self.number_after("+-", 0.0..=360.0)?.map_or(usual, |tolerance| tolerance as f32);
        Ok(Some(AnimationCondition::Joint { who, bone, value, tolerance }))
    }

    fn bone(&mut self) -> Parsed<Bone> {
        let names = Bone::all().flat_map(|bone| bone.names().map(move |name| (name, bone)));
        let bone = self.cursor.choose_named("a bone such as mElbowLeft", names);
        bone.ok_or_else(|| self.cursor.unexpected())
    }

    /// What follows `expect clip` and `expect clips`.
    pub(super) fn try_clips(&mut self) -> Parsed<Option<AnimationCondition>> {
        Ok(if let Some(name) = self.after("clip", |cursor| cursor.text())? {
            self.cursor.require("evaluators")?;
            Some(AnimationCondition::Evaluators { name, count: self.cursor.number("a count")? })
        } else if self.cursor.take("clips") {
            self.cursor.require("memory")?;
            self.cursor.require("below")?;
            Some(AnimationCondition::MemoryBelow(self.cursor.number("a number of bytes")?))
        } else {
            None
        })
    }

    fn number_after(&mut self, keyword: &str, range: RangeInclusive<f64>) -> Parsed<Option<f64>> {
        let what = format!("a number from {} to {}", range.start(), range.end());
        let is_given = if keyword == "+-" {
            self.cursor.take_sign(keyword)
        } else {
            self.cursor.take(keyword)
        };
        let number = |text: &str| text.parse().ok().filter(|number| range.contains(number));
        is_given.then(|| self.cursor.converted(&what, number)).transpose()
    }
}

/// A vector is degrees, as `llEuler2Rot` takes radians.
fn rotation(value: Value) -> Option<Quat> {
    let rotation = match value {
        Value::Vector(degrees) => {
            let Vec3 { x, y, z } = Vec3::from_array(degrees.0.map(f32::to_radians));
            Quat::from_euler(EulerRot::XYZ, x, y, z)
        }
        Value::Rotation(rotation) => Quat::from_array(rotation.0).normalize(),
        _ => return None,
    };
    Some(rotation).filter(|rotation| rotation.is_finite())
}
