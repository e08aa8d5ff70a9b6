//! Keyframed motion, read from a script's lists.

use super::prelude::*;
use crate::model::keyframes::{Keyframe, Keyframes};
use crate::systems::{events, motion};

/// The fewest seconds that a keyframe can last.
const SHORTEST_FRAME: f32 = 0.1;

/// What a call of `llSetKeyframedMotion` asks for.
enum Request {
    Play(Keyframes),
    /// One of `KFM_CMD_*`.
    Command(i32),
    /// No keyframes and no command.
    Empty,
}

impl Request {
    fn read(mut items: &[ItemRef<'_>], options: &[ItemRef<'_>]) -> Result<Self, &'static str> {
        let (mut mode, mut data) = (KFM_FORWARD, KFM_TRANSLATION | KFM_ROTATION);
        for option in options.chunks(2) {
            match (i32::from_value(&option[0]), item(option, 1)) {
                (Some(KFM_COMMAND), command) => return Ok(Self::Command(command)),
                (Some(KFM_MODE), value @ KFM_FORWARD..=KFM_REVERSE) => mode = value,
                (Some(KFM_MODE), _) => return Err("Unknown playback mode."),
                (Some(KFM_DATA), value) => data = value,
                _ => return Err("Unknown parameter type."),
            }
        }
        let mut frames = Vec::new();
        while !items.is_empty() {
            frames.push(read_keyframe(&mut items, data)?);
        }
        if frames.is_empty() {
            return Ok(Self::Empty);
        }
        Ok(Self::Play(Keyframes::new(frames, mode)))
    }
}

/// Takes one keyframe off the front of a list. `data` says whether it has a move, a turn or both.
fn read_keyframe(items: &mut &[ItemRef<'_>], data: i32) -> Result<Keyframe, &'static str> {
    fn next<'a, T: FromValue<'a>>(items: &mut &'a [ItemRef<'_>]) -> Option<T> {
        T::from_value(items.split_off_first()?)
    }
    let mut change = Placement::default();
    if data & KFM_TRANSLATION != 0 {
        change.position =
            next(items).ok_or("Error, expected translation vector in keyframe list.")?;
    }
    if data & KFM_ROTATION != 0 {
        change.rotation = next(items).ok_or("Error, expected rotation in keyframe list.")?;
    }
    let seconds = next(items).ok_or("Expected delta time in keyframe list.")?;
    if seconds < SHORTEST_FRAME {
        return Err("Delta times must be >0.1s");
    }
    Ok(Keyframe { change, length: WorldTime::from_seconds(seconds).frame_number() })
}

/// It does nothing to an attachment. A physical object keeps the motion, and does not play it.
fn set_keyframes(call: &mut Call<'_>, frames: &[ItemRef<'_>], options: &[ItemRef<'_>]) -> Attempt {
    let request = Request::read(frames, options).map_err(Complaint::for_owner)?;
    let is_physical = call.object().has_status(STATUS_PHYSICS);
    if !call.object().is_rezzed() || is_physical && !matches!(request, Request::Play(_)) {
        return Ok(());
    }
    let mut starts_and_ends = false;
    motion::steer(call.region, call.object, |motion| {
        let command = match request {
            Request::Play(keyframes) => {
                motion.keyframes = Some(keyframes);
                if is_physical { KFM_CMD_STOP } else { KFM_CMD_PLAY }
            }
            Request::Command(command) => command,
            // An empty motion plays in the place of the one that is kept, and the next step finds
            // that it has ended. With none kept nothing happens, so `moving_end` may ask for one.
            Request::Empty => {
                starts_and_ends = motion.keyframes.take().is_some()
                    && !std::mem::replace(&mut motion.is_moving, true);
                KFM_CMD_STOP
            }
        };
        if let Some(keyframes) = &mut motion.keyframes {
            keyframes.obey(command);
        }
    });
    if starts_and_ends {
        events::raise_in_object(call.region, call.object, &RaisedEvent::bare(Event::MOVING_START));
    }
    Ok(())
}

bindings! { call;
    llSetKeyframedMotion(frames: ListRef, options: ListRef) => set_keyframes(call, &frames, &options),
}
