//! What an upload makes of a motion.

use crate::anim_file::MAX_JOINTS;
use crate::keys::{Key, Keyed, Rounding};
use crate::motion::Track;
use crate::reduce::bounded::{self, Ranking};
use crate::reduce::{self, Kept};
use crate::{
    AnimFile, Clip, Error, HandPose, JointKeys, Place, Progress, Reducer, SourceMotion, Timing,
};

/// What the viewer's upload dialog asks. What is left out has its default there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    pub priority: Option<i32>,
    pub loops: Option<bool>,
    /// Percentages of the duration.
    pub loop_in: Option<f32>,
    pub loop_out: Option<f32>,
    /// Seconds.
    pub ease_in: Option<f32>,
    pub ease_out: Option<f32>,
    pub hand_pose: Option<HandPose>,
}

pub struct Upload {
    pub file: AnimFile,
    /// The joints that were left out because they do not move.
    pub still_joints: Vec<String>,
    /// How many keys the other joints had before they were reduced.
    pub source_keys: usize,
}

impl Choices {
    /// The upload dialog offers no higher priority, though an `.anim` may have one.
    pub const TOP_DIALOG_PRIORITY: i32 = 4;

    /// Changes whatever has been chosen. A loop point turns looping on, unless that was chosen too.
    /// Chosen eases that do not fit a clip which plays once both shrink.
    pub fn apply(&self, file: &mut AnimFile) {
        let timing = &mut file.timing;
        let point = |percent: f32| timing.duration * percent / 100.0;
        timing.loop_in = self.loop_in.map_or(timing.loop_in, point);
        timing.loop_out = self.loop_out.map_or(timing.loop_out, point);
        let has_loop_point = self.loop_in.is_some() || self.loop_out.is_some();
        timing.loops = self.loops.unwrap_or(timing.loops || has_loop_point);
        if self.ease_in.is_some() || self.ease_out.is_some() {
            let eases =
                [self.ease_in.unwrap_or(timing.ease_in), self.ease_out.unwrap_or(timing.ease_out)];
            let total = eases[0] + eases[1];
            let fits = timing.loops || total <= timing.duration;
            let shrink = if fits { 1.0 } else { timing.duration / total };
            [timing.ease_in, timing.ease_out] = eases.map(|ease| ease * shrink);
        }
        file.hand_pose = self.hand_pose.map_or(file.hand_pose, |HandPose(number)| number);
        if let Some(priority) = self.priority {
            file.priority = priority;
            file.joints.iter_mut().for_each(|joint| joint.priority = priority);
        }
    }

    fn or_the_dialogs(self) -> Self {
        Self {
            priority: self.priority.or(Some(2)),
            ease_in: self.ease_in.or(Some(0.3)),
            ease_out: self.ease_out.or(Some(0.3)),
            ..self
        }
    }
}

impl Upload {
    /// Second Life takes no larger file.
    pub const MAX_BYTES: usize = 250_000;

    pub fn new(
        motion: &SourceMotion,
        reducer: Reducer,
        choices: Choices,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let (tracks, still): (Vec<_>, Vec<_>) =
            motion.tracks.iter().partition(|track| match reducer {
                _ if track.is_forced => true,
                Reducer::Viewer | Reducer::Step { .. } => reduce::moves(track),
                Reducer::Bounded { .. } | Reducer::None => bounded::matters(track),
            });
        match tracks.len() {
            0 => {
                return Err(Place::Whole
                    .error("no joint moves from the first frame, so the upload would be empty"));
            }
            1..=MAX_JOINTS => {}
            count => {
                return Err(Place::Whole
                    .error(format_args!("{count} joints move, and {MAX_JOINTS} is the most")));
            }
        }
        let counted = tracks.iter().enumerate().map(|(done, &track)| {
            progress(done as f32 / tracks.len() as f32);
            track
        });
        let build =
            |kept: Vec<Kept>, rounding| encode(motion, tracks.iter().copied().zip(kept), rounding);
        let mut file = match reducer {
            Reducer::Viewer => build(counted.map(Kept::by_viewer).collect(), Rounding::Viewer),
            Reducer::Step { degrees } => {
                build(counted.map(|it| Kept::by_step(it, degrees)).collect(), Rounding::Viewer)
            }
            Reducer::None => build(counted.map(Kept::all).collect(), Rounding::Nearest),
            Reducer::Bounded { millimetres } => {
                let rankings: Vec<_> = counted.map(Ranking::of).collect();
                let above = |bar| {
                    build(rankings.iter().map(|it| it.above(bar)).collect(), Rounding::Nearest)
                };
                within(motion, millimetres, above)?
            }
        };
        let source_keys = if let Some(original) = &motion.original {
            choices.apply(&mut file);
            original.key_counts().0 + original.key_counts().1
        } else {
            choices.or_the_dialogs().apply(&mut file);
            tracks.iter().map(|it| motion.frames() + it.positions.len().saturating_sub(1)).sum()
        };
        Ok(Self {
            file,
            still_joints: still.iter().map(|track| track.name.clone()).collect(),
            source_keys,
        })
    }
}

/// Lowers the threshold for keeping a frame until the file plays back within the tolerance.
fn within(
    motion: &SourceMotion,
    millimetres: f32,
    above: impl Fn(f32) -> AnimFile,
) -> Result<AnimFile, Error> {
    let is_close = |file: &AnimFile| {
        motion.deviations(&Clip::new(file)).all(|it| it.millimetres <= millimetres)
    };
    bounded::bars().map(&above).find(is_close).ok_or_else(|| {
        let least = motion.deviation_of(&Clip::new(&above(0.0)));
        Place::Whole.error(format_args!(
            "{millimetres} mm cannot be met: with every key, the format's rounding gives {:.2} mm, most of all at {}",
            (least.millimetres * 100.0).ceil() / 100.0,
            least.joint.name()
        ))
    })
}

fn encode<'a>(
    motion: &SourceMotion,
    tracks: impl Iterator<Item = (&'a Track, Kept)>,
    rounding: Rounding,
) -> AnimFile {
    fn keys<T: Keyed>(
        motion: &SourceMotion,
        values: &[T],
        frames: &[usize],
        rounding: Rounding,
    ) -> Vec<Key> {
        frames
            .iter()
            .map(|&frame| Key::new(motion.share_of_time(frame), values[frame], rounding))
            .collect()
    }
    let joint = |(track, kept): (&Track, Kept)| JointKeys {
        name: track.name.clone(),
        priority: -1,
        rotations: keys(motion, &track.rotations, &kept.rotations, rounding),
        positions: keys(motion, &track.positions, &kept.positions, rounding),
    };
    let (joints, duration) = (tracks.map(joint).collect(), motion.duration());
    match &motion.original {
        Some(original) => reduce::anim::with_fewer_keys(original, joints),
        None => AnimFile::of(Timing { duration, loop_out: duration, ..Timing::default() }, joints),
    }
}
