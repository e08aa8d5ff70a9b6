//! What a scene does with skeletons and their clips, and expects of them.

use std::time::Duration;

use glam::EulerRot;
use lslvm_animation::{ActorId, Bone, Merging, Pose};
use lslvm_world::{Refusal, WorldTime};

use super::player::{Player, Stop};
use super::step::{AnimationCondition, JointValue, Playback};
use crate::clip_loading::Waiting;
use crate::failure::Failure;
use crate::output::{Problem, grouped};

impl Player<'_> {
    /// Loads an object's clips. The world's clock stands still meanwhile, so that a run repeats.
    /// In real time it goes on, and each clip plays from when it arrives.
    pub(super) fn load_clips(&mut self, object: &str) -> Result<(), Failure> {
        let clips =
            self.packages.get(&(self.region.number(), object.into())).cloned().unwrap_or_default();
        self.region.library().load(object, &clips);
        if self.started.is_none() && !clips.is_empty() {
            let (waiting, mut failures) =
                (Waiting::new(object, self.printer.is_some()), Vec::new());
            while waiting.goes_on(self.region.library()) {
                failures.extend(self.region.publish_clips());
            }
            drop(waiting);
            self.report_bad_clips(failures)?;
        }
        Ok(())
    }

    /// The item stays, as a name with no motion.
    pub(super) fn report_bad_clips(
        &mut self,
        files: Vec<(String, lslvm_animation::Error)>,
    ) -> Result<(), Failure> {
        for (file, error) in files {
            let problem = Problem::warning(format_args!("`{file}` will move nothing: {error}"));
            self.warn([problem.to_string()])?;
            self.bad_clips.push(Failure::bad_clip(&file, &error));
        }
        Ok(())
    }

    /// With no name, every avatar that is there now.
    pub(super) fn animate(
        &mut self,
        who: Option<&str>,
        playback: &Playback,
    ) -> Result<(), Refusal> {
        let actors = match who {
            Some(name) => vec![(self.region.focus, self.actor(name)?)],
            None => {
                self.avatar("");
                let avatars = self.avatars.iter().filter_map(|name| self.region.avatar(name));
                avatars
                    .map(|(region, avatar)| (region, self.region.all[region][avatar].actor))
                    .collect()
            }
        };
        let now = self.region.now().seconds();
        for (region, actor) in actors {
            let crowd = self.region.all[region].crowd();
            let old = crowd.merging(actor);
            let merging = Merging {
                max_start_time: playback.max_start_time.unwrap_or(old.max_start_time),
                max_drift: playback.max_drift.unwrap_or(old.max_drift),
                clock_fidelity: playback.clock_fidelity.unwrap_or(old.clock_fidelity),
            };
            crowd.set_merging(actor, merging, now);
            playback.time_factor.inspect(|&factor| crowd.set_speed(actor, factor, now));
            playback.lod.inspect(|&lod| crowd.set_lod(actor, lod, now));
        }
        Ok(())
    }

    /// Bones move while nothing else happens, so this looks at every frame.
    pub(super) fn check_animation(
        &mut self,
        condition: &AnimationCondition,
        time: Duration,
    ) -> Result<(), Stop> {
        self.settle()?;
        let (deadline, mut first) = (self.region.now().after(time.into()), None);
        while let Some(finding) = self.unmet_animation(condition)? {
            let first = first.get_or_insert_with(|| finding.clone());
            if self.region.now() >= deadline {
                let problem = Problem::new(&finding);
                let earlier = first.split_once(", but it is ").filter(|_| *first != finding);
                return Err(self.unmet(
                    problem.help(earlier.map(|(_, it)| format!("at first it was {it}"))),
                    "",
                ));
            }
            self.wait(WorldTime::FRAME, |_| false)?;
        }
        Ok(())
    }

    /// How things are, if not as they should be.
    fn unmet_animation(
        &mut self,
        condition: &AnimationCondition,
    ) -> Result<Option<String>, Refusal> {
        Ok(match *condition {
            AnimationCondition::Playing { ref who, ref name, wanted } => {
                let actor = self.actor(who)?;
                let (playing, not): (Vec<_>, _) =
                    (self.region.playing(actor).collect(), if wanted { "" } else { "not " });
                (playing.iter().any(|it| name.matches(it)) != wanted).then(|| {
                    format!("expected {who} {not}to be playing {name}, but the list is {playing:?}")
                })
            }
            AnimationCondition::Joint { ref who, bone, value, tolerance } => {
                let actor = self.actor(who)?;
                unmet_joint(self.region.pose(actor), bone, value, tolerance)
            }
            AnimationCondition::Evaluators { ref name, count } => {
                let actual = self.region.evaluators_of(name);
                (actual != count).then(|| {
                    format!("expected the count of evaluators to be {count}, but it is {actual}")
                })
            }
            AnimationCondition::MemoryBelow(limit) => {
                let actual: u64 =
                    self.region.library().listing().iter().map(|&(_, bytes)| bytes as u64).sum();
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

    fn actor(&mut self, name: &str) -> Result<ActorId, Refusal> {
        if let Ok(object) = self.object(name) {
            return self.region.actor_of(object);
        }
        let avatar = self.avatar(name);
        Ok(self.region[avatar].actor)
    }
}

fn unmet_joint(pose: &Pose, bone: Bone, wanted: JointValue, tolerance: f32) -> Option<String> {
    let (gap, unit, decimals, actual) = match wanted {
        JointValue::Rotation(wanted) => {
            let actual = pose.local(bone).rotation.normalize();
            let angles: [f32; 3] = actual.to_euler(EulerRot::XYZ).into();
            (
                lslvm_animation::angle_between(wanted, actual).to_degrees(),
                "°",
                1,
                angles.map(f32::to_degrees),
            )
        }
        JointValue::Position(wanted) => {
            let actual = pose.in_model_space()[bone.index()].position;
            (wanted.distance(actual), " m", 3, actual.to_array())
        }
    };
    let ([x, y, z], name) = (actual.map(|part| part + 0.0), bone.name());
    let is = format!(
        "<{x:.decimals$}, {y:.decimals$}, {z:.decimals$}>, which is {gap:.decimals$}{unit} off"
    );
    (gap > tolerance)
        .then(|| format!("expected {name} to be within {tolerance}{unit}, but it is {is}"))
}
