//! A keyframed motion, and stepping through it.

use glam::{Quat, Vec3};
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::STEP;
use serde::{Deserialize, Serialize};

use super::border::portable;
use super::space::{Placement, is_rotation, shortest_turn};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Keyframes {
    frames: Vec<Keyframe>,
    /// One of `KFM_FORWARD`, `KFM_LOOP`, `KFM_PING_PONG` and `KFM_REVERSE`.
    mode: i32,
    pub playing: bool,
    backwards: bool,
    /// How many keyframes have been played in this pass.
    done: usize,
    /// How many of the region's frames have passed in this keyframe.
    elapsed: u64,
    start: Placement,
}

portable!(Keyframes { frames, mode, playing, backwards, done, elapsed, start });

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Keyframe {
    /// Relative to the keyframe before: the move in the region's axes, the turn in the object's.
    pub change: Placement,
    /// How many of the region's frames it takes.
    pub length: u64,
}

portable!(Keyframe { change, length });

impl Keyframes {
    /// A motion that is about to play. There must be at least one keyframe.
    pub fn new(frames: Vec<Keyframe>, mode: i32) -> Self {
        Self {
            frames,
            mode,
            playing: true,
            backwards: mode == KFM_REVERSE,
            done: 0,
            elapsed: 0,
            start: Placement::default(),
        }
    }

    /// Carries out one of `KFM_CMD_*`. After a stop, playing starts from the first keyframe,
    /// wherever the object then is.
    pub fn obey(&mut self, command: i32) {
        self.playing = command == KFM_CMD_PLAY;
        if command == KFM_CMD_STOP {
            (self.done, self.elapsed, self.backwards) = (0, 0, self.mode == KFM_REVERSE);
        }
    }

    /// Advances by one frame, and returns the new placement of an object that was at `here`.
    pub fn step(&mut self, here: Placement) -> Placement {
        if self.elapsed == 0 {
            self.start = here;
        }
        let Keyframe { change: Placement { mut position, mut rotation }, length } = self.current();
        if self.backwards {
            (position, rotation) = (-position, rotation.conjugate());
        }
        self.elapsed += 1;
        let share = self.elapsed as f32 / length as f32;
        if self.elapsed == length {
            self.next_keyframe();
        }
        Placement {
            position: self.start.position + position * share,
            rotation: (self.start.rotation * Quat::IDENTITY.slerp(rotation, share)).normalize(),
        }
    }

    /// In radians a second, about the object's own axes.
    pub fn spin(&self) -> Vec3 {
        let Keyframe { change, length } = self.current();
        let turn = shortest_turn(change.rotation) * if self.backwards { -1.0 } else { 1.0 };
        if self.playing { turn / (length as f32 * STEP) } else { Vec3::ZERO }
    }

    pub fn is_valid(&self) -> bool {
        let Self { frames, done, elapsed, mode: _, playing: _, backwards: _, start: _ } = self;
        let is_playable =
            |Keyframe { change, length }: &Keyframe| *length > 0 && is_rotation(change.rotation);
        frames.iter().all(is_playable) && *done < frames.len() && *elapsed < self.current().length
    }

    fn current(&self) -> Keyframe {
        self.frames[if self.backwards { self.frames.len() - 1 - self.done } else { self.done }]
    }

    fn next_keyframe(&mut self) {
        (self.elapsed, self.done) = (0, (self.done + 1) % self.frames.len());
        match self.mode {
            _ if self.done > 0 => {}
            KFM_LOOP => {}
            KFM_PING_PONG => self.backwards = !self.backwards,
            _ => self.playing = false,
        }
    }
}
