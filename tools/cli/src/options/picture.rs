//! The options of a picture, which `run --record` and `anim render` share.

use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use lslvm_pictures::{Framing, View};

use super::duration;

#[derive(Args)]
pub struct PictureOptions {
    /// The picture's frames a second
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = value_parser!(u16).range(1..=240))]
    pub fps: u16,
    /// Where the picture is seen from
    #[arg(long, value_enum, default_value = "corner")]
    view: ViewName,
    /// Fill the picture with an avatar, an object, a bone or AVATAR.BONE, and follow it
    #[arg(long, value_name = "NAME")]
    focus: Option<String>,
    /// Begin the picture so long after the start
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    from: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ViewName {
    Front,
    Side,
    Top,
    Corner,
}

impl PictureOptions {
    pub fn framing(&self) -> Framing {
        let view = match self.view {
            ViewName::Front => View::Front,
            ViewName::Side => View::Side,
            ViewName::Top => View::Top,
            ViewName::Corner => View::Corner,
        };
        Framing { view, focus: self.focus.clone(), tints_awake: false }
    }

    pub fn first_second(&self) -> f64 {
        self.from.unwrap_or_default().as_secs_f64()
    }
}
