//! A keyframed motion: reading one from a script's lists, and stepping through it.

use super::prelude::*;

/// A frame must last longer than this many seconds.
const SHORTEST_FRAME: f32 = 0.1;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Keyframes {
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

/// Each is relative to the one before: the move in the region's axes, the turn in the object's.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Keyframe {
    change: Placement,
    length: u64,
}

pub(super) enum Request {
    Play(Keyframes),
    /// One of `KFM_CMD_*`.
    Command(i32),
}

impl Request {
    pub fn read(mut items: &[Value], options: &[Value]) -> Result<Self, &'static str> {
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
            frames.push(Keyframe::read(&mut items, data)?);
        }
        if frames.is_empty() {
            return Ok(Self::Command(KFM_CMD_STOP));
        }
        let (backwards, start) = (mode == KFM_REVERSE, Placement::default());
        Ok(Self::Play(Keyframes {
            frames,
            mode,
            playing: true,
            backwards,
            done: 0,
            elapsed: 0,
            start,
        }))
    }
}

impl Keyframe {
    fn read(items: &mut &[Value], data: i32) -> Result<Self, &'static str> {
        fn next<'a, T: FromValue<'a>>(items: &mut &'a [Value]) -> Option<T> {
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
        Ok(Self { change, length: WorldTime::from_seconds(seconds).frame_number() })
    }
}

impl Keyframes {
    pub fn is_sound(&self) -> bool {
        self.done < self.frames.len() && self.elapsed < u64::MAX / 2
    }

    /// After a stop, playing starts from the beginning, wherever the object then is.
    pub fn obey(&mut self, command: i32) {
        self.playing = command == KFM_CMD_PLAY;
        if command == KFM_CMD_STOP {
            (self.done, self.elapsed, self.backwards) = (0, 0, self.mode == KFM_REVERSE);
        }
    }

    /// Where an object at `here` is one frame later.
    pub fn step(&mut self, here: Placement) -> Placement {
        if self.elapsed == 0 {
            self.start = here;
        }
        let index = if self.backwards { self.frames.len() - 1 - self.done } else { self.done };
        let Keyframe { change: Placement { mut position, mut rotation }, length } =
            self.frames[index];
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
