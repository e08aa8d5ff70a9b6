//! What a scene does with skeletons, and expects of them.

use std::time::Duration;

use glam::{EulerRot, Vec3};
use lslvm_animation::{Bone, Merging};
use lslvm_world::{AvatarId, GazeTarget, Key, Refusal, WorldTime};

use super::{Player, Stop, World};
use crate::Problem;
use crate::language::step::{AnimationCondition, JointValue, Playback, Sight};
use crate::wording::grouped;

impl Player<'_> {
    /// Bones move while nothing else happens, so this looks at every frame.
    pub(super) fn check_animation(
        &mut self,
        condition: &AnimationCondition,
        time: Duration,
    ) -> Result<(), Stop> {
        self.settle()?;
        let deadline = self.world.now().after(time.into());
        let mut first = None;
        while let Some(finding) = self.world.unmet_animation(condition)? {
            let first = first.get_or_insert_with(|| finding.clone());
            if self.world.now() >= deadline {
                let earlier = first.split_once(", but it is ").filter(|_| *first != finding);
                let help = earlier.map(|(_, was)| format!("at first it was {was}"));
                return Err(self.unmet(Problem::new(&finding).help(help), ""));
            }
            self.wait(WorldTime::FRAME)?;
        }
        Ok(())
    }
}

impl World {
    /// Changes how a skeleton plays. With no name it changes every avatar that is there now.
    pub(super) fn animate(
        &mut self,
        who: Option<&str>,
        playback: &Playback,
    ) -> Result<(), Refusal> {
        let actors = match who {
            Some(name) => vec![(self.regions.focus, self.actor(name)?)],
            None => {
                self.require_owner();
                let avatars =
                    self.names.avatars.iter().filter_map(|name| self.regions.avatar(name));
                avatars
                    .map(|(region, avatar)| (region, self.regions.all[region][avatar].actor))
                    .collect()
            }
        };
        let now = self.now().seconds();
        for (region, actor) in actors {
            let crowd = self.regions.all[region].crowd();
            let old = crowd.merging(actor);
            let merging = Merging {
                max_start_time: playback.max_start_time.unwrap_or(old.max_start_time),
                max_drift: playback.max_drift.unwrap_or(old.max_drift),
                clock_fidelity: playback.clock_fidelity.unwrap_or(old.clock_fidelity),
            };
            crowd.set_merging(actor, merging, now);
            if let Some(factor) = playback.time_factor {
                crowd.set_speed(actor, factor, now);
            }
            if let Some(lod) = playback.lod {
                crowd.set_lod(actor, lod, now);
            }
        }
        Ok(())
    }

    /// Turns the gaze of an avatar in the region in focus.
    pub(super) fn look(&mut self, avatar: AvatarId, sight: &Sight) -> Result<(), Refusal> {
        let target = match sight {
            Sight::Point(point) => Some(GazeTarget::Point(*point)),
            Sight::Named(name) => Some(GazeTarget::Thing(Key::parse(&self.key_of(name)?))),
            Sight::Nothing => None,
        };
        self.region_mut().look_at(avatar, target);
        Ok(())
    }

    /// Says how things are, if they are not as they should be.
    fn unmet_animation(
        &mut self,
        condition: &AnimationCondition,
    ) -> Result<Option<String>, Refusal> {
        Ok(match *condition {
            AnimationCondition::Playing { ref who, ref name, wanted } => {
                let actor = self.actor(who)?;
                let playing: Vec<_> = self.region().playing(actor).collect();
                let not = if wanted { "" } else { "not " };
                (playing.iter().any(|it| name.matches(it)) != wanted).then(|| {
                    format!("expected {who} {not}to be playing {name}, but the list is {playing:?}")
                })
            }
            AnimationCondition::Joint { ref who, bone, ref value, tolerance } => {
                self.unmet_joint(who, bone, value, tolerance)?
            }
            AnimationCondition::Evaluators { ref name, count } => {
                let actual = self.region_mut().evaluators_of(name);
                (actual != count).then(|| {
                    format!("expected the count of evaluators to be {count}, but it is {actual}")
                })
            }
            AnimationCondition::MemoryBelow(limit) => {
                let actual: u64 = self
                    .region_mut()
                    .library()
                    .listing()
                    .iter()
                    .map(|&(_, bytes)| bytes as u64)
                    .sum();
                (actual >= limit).then(|| {
                    format!(
                        "expected below {} bytes, but it is {}",
                        grouped(limit),
                        grouped(actual)
                    )
                })
            }
        })
    }

    fn unmet_joint(
        &mut self,
        who: &str,
        bone: Bone,
        wanted: &JointValue,
        tolerance: f32,
    ) -> Result<Option<String>, Refusal> {
        let actor = self.actor(who)?;
        let apart = |wanted: Vec3, actual: Vec3| (wanted.distance(actual), " m", 3, actual);
        let mut target = String::new();
        let (gap, unit, decimals, actual) = match *wanted {
            JointValue::Rotation(wanted) => {
                let actual = self.region_mut().pose(actor).local(bone).rotation.normalize();
                let angles = Vec3::from(actual.to_euler(EulerRot::XYZ)).map(f32::to_degrees);
                (lslvm_animation::angle_between(wanted, actual).to_degrees(), "°", 1, angles)
            }
            JointValue::Position(wanted) => {
                apart(wanted, self.region_mut().pose(actor).in_model_space()[bone.index()].position)
            }
            JointValue::At(wanted) => apart(wanted, self.joint_in_region(who, bone)?),
            JointValue::Near(ref other, other_bone) => {
                let wanted = self.joint_in_region(other, other_bone)?;
                target = format!(" of {other}'s {} at {}", other_bone.name(), written(wanted, 3));
                apart(wanted, self.joint_in_region(who, bone)?)
            }
        };
        let is = format!("{}, which is {gap:.decimals$}{unit} off", written(actual, decimals));
        let name = bone.name();
        Ok((gap > tolerance).then(|| {
            format!("expected {name} to be within {tolerance}{unit}{target}, but it is {is}")
        }))
    }

    /// It refuses a skeleton that is not in the region in focus.
    fn joint_in_region(&mut self, who: &str, bone: Bone) -> Result<Vec3, Refusal> {
        let (actor, now) = (self.actor(who)?, self.now().seconds());
        if !self.region().performers().any(|performer| performer.actor == actor) {
            return Err(Refusal(format!("{who} is not in {}", self.region().name())));
        }
        Ok(self.region_mut().bones(actor, now)[bone.index()].position)
    }
}

fn written(vector: Vec3, decimals: usize) -> String {
    // Adding zero turns -0 into 0.
    let Vec3 { x, y, z } = vector + 0.0;
    format!("<{x:.decimals$}, {y:.decimals$}, {z:.decimals$}>")
}
