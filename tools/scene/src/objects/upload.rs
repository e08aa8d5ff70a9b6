//! How an animation file is uploaded, as the command line and `prim.toml` both say it.
//!
//! The command's help shows the comments on the fields and the variants.

use std::ops::RangeInclusive;

use lslvm_animation::{Choices, HandPose, Reading, Recipe, Reducer, Stance, UpAxis};
use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Upload"))]
pub struct UploadOptions {
    /// How keys are chosen [default: viewer; an .anim keeps its own]
    #[cfg_attr(feature = "clap", arg(long, value_enum))]
    pub reducer: Option<ReducerName>,
    /// For `step`: a frame that turns less than this goes [default: 3.5]
    #[cfg_attr(feature = "clap", arg(long, value_name = "DEGREES"))]
    pub step: Option<f32>,
    /// For `bounded`: how far the body may stray [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "MM"))]
    pub tolerance: Option<f32>,
    /// Resample to this many frames a second first
    #[cfg_attr(feature = "clap", arg(long, value_name = "FPS"))]
    pub rate: Option<f32>,
    /// From 0 to 6 [default: 2]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub priority: Option<i32>,
    /// Loop until it is stopped
    #[cfg_attr(feature = "clap", arg(long = "loop", value_name = "BOOL", num_args = 0..=1))]
    #[cfg_attr(feature = "clap", arg(require_equals = true, default_missing_value = "true"))]
    pub loops: Option<bool>,
    /// Where the loop starts; turns looping on [default: 0]
    #[cfg_attr(feature = "clap", arg(long, value_name = "PERCENT"))]
    pub loop_in: Option<f32>,
    /// Where the loop ends; turns looping on [default: 100]
    #[cfg_attr(feature = "clap", arg(long, value_name = "PERCENT"))]
    pub loop_out: Option<f32>,
    /// [default: 0.3]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS"))]
    pub ease_in: Option<f32>,
    /// [default: 0.3]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS"))]
    pub ease_out: Option<f32>,
    /// A name such as `fist` or `point-right`, or a number from 0 to 13 [default: relaxed]
    #[cfg_attr(feature = "clap", arg(long, value_name = "POSE"))]
    pub hand_pose: Option<HandPose>,
    /// The file's unit [default: an inch; for a foreign rig, what fits its legs to the avatar's]
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES"))]
    pub scale: Option<f32>,
    /// The file's up axis [default: y; for a foreign rig, towards its head]
    #[cfg_attr(feature = "clap", arg(long, value_enum))]
    pub up: Option<Axis>,
    /// Whether frame 0 is only for reference [default: true; false for a foreign rig but CMU's]
    #[cfg_attr(feature = "clap", arg(long, value_name = "BOOL"))]
    pub reference_frame: Option<bool>,
    /// Turn the motion so that it starts by facing forward
    #[cfg_attr(feature = "clap", arg(long))]
    pub face_forward: bool,
    /// Turn the motion to the left, or if negative to the right
    #[cfg_attr(feature = "clap", arg(long, value_name = "DEGREES", allow_negative_numbers = true))]
    pub turn: Option<f32>,
    /// Raise or lower the motion so that its lowest point is on the floor
    #[cfg_attr(feature = "clap", arg(long))]
    pub ground: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum ReducerName {
    /// As Second Life's viewer does it
    Viewer,
    /// The rule of thumb: drop a frame that turns by less than a set angle
    Step,
    /// Keep the whole body within a tolerance
    Bounded,
    /// Keep every frame
    None,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    Y,
    Z,
}

/// Reads a hand pose's name or its number.
pub(super) fn hand_pose<'de, D: Deserializer<'de>>(input: D) -> Result<Option<HandPose>, D::Error> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(name) => name,
        toml::Value::Integer(number) => number.to_string(),
        _ => String::new(),
    };
    text.parse().map(Some).map_err(de::Error::custom)
}

impl UploadOptions {
    /// An error names the option that is out of its range.
    pub fn recipe(&self) -> Result<Recipe, String> {
        let ranges: [(_, _, RangeInclusive<f32>); 10] = [
            ("step", self.step, 0.0..=180.0),
            ("tolerance", self.tolerance, 0.001..=10_000.0),
            ("rate", self.rate, 0.1..=1000.0),
            ("priority", self.priority.map(|priority| priority as f32), 0.0..=6.0),
            ("loop in", self.loop_in, 0.0..=100.0),
            ("loop out", self.loop_out, self.loop_in.unwrap_or(0.0)..=100.0),
            ("ease in", self.ease_in, 0.0..=10.0),
            ("ease out", self.ease_out, 0.0..=10.0),
            ("scale", self.scale, 1e-6..=1000.0),
            ("turn", self.turn, -360.0..=360.0),
        ];
        for (name, value, range) in ranges {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                return Err(format!(
                    "the {name} is {value}, and must be from {} to {}",
                    range.start(),
                    range.end()
                ));
            }
        }
        let implied =
            self.tolerance.map(|_| ReducerName::Bounded).or(self.step.map(|_| ReducerName::Step));
        let reducer = self.reducer.or(implied).map(|name| match name {
            ReducerName::Viewer => Reducer::Viewer,
            ReducerName::Step => Reducer::Step { degrees: self.step.unwrap_or(3.5) },
            ReducerName::Bounded => Reducer::Bounded { millimetres: self.tolerance.unwrap_or(1.0) },
            ReducerName::None => Reducer::None,
        });
        let Self {
            rate,
            priority,
            loops,
            loop_in,
            loop_out,
            ease_in,
            ease_out,
            hand_pose,
            scale,
            reference_frame,
            ..
        } = *self;
        let up = self.up.map(|axis| if axis == Axis::Y { UpAxis::Y } else { UpAxis::Z });
        let choices = Choices { priority, loops, loop_in, loop_out, ease_in, ease_out, hand_pose };
        let turn = self.turn.unwrap_or(0.0);
        let stance = Stance { faces_forward: self.face_forward, turn, is_grounded: self.ground };
        Ok(Recipe {
            reading: Reading { scale, up, reference_frame, stance },
            rate,
            reducer,
            choices,
        })
    }
}
