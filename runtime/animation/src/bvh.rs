//! BVH as any program writes it, in the file's own names, units and axes.

use glam::{Quat, Vec3};

use crate::{Error, Frame, Place, Progress};

const MAX_JOINTS: usize = 1024;
/// Progress is reported after so many rows.
const ROWS_PER_REPORT: usize = 64;

pub struct Bvh {
    /// Parents first. End sites are left out.
    pub joints: Vec<Joint>,
    pub frames: usize,
    pub frame_time: f32,
    /// What to warn of, if some characters may be wrong.
    pub doubt: Option<&'static str>,
    /// Every channel's value, frame after frame.
    values: Vec<f32>,
}

pub struct Joint {
    pub name: String,
    pub(crate) line: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) offset: Vec3,
    pub(crate) channels: Vec<Channel>,
    first_column: usize,
}

/// What a column of the motion sets. Each holds its axis: 0 for X, 1 for Y and 2 for Z.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Channel {
    Position(usize),
    Rotation(usize),
}

impl Joint {
    pub fn has_rotation(&self) -> bool {
        self.channels.iter().any(|channel| matches!(channel, Channel::Rotation(_)))
    }

    pub fn has_position(&self) -> bool {
        self.channels.iter().any(|channel| matches!(channel, Channel::Position(_)))
    }
}

impl Bvh {
    pub fn read(bytes: &[u8], progress: Progress<'_>) -> Result<Self, Error> {
        let lslvm_text::Decoded { text, doubt } = lslvm_text::decode(bytes);
        let mut words = Words { rest: &text, line: 1 };
        let joints = read_hierarchy(&mut words)?;
        let width: usize = joints.iter().map(|joint| joint.channels.len()).sum();
        if width == 0 {
            return Err(words.error("no joint has any channels"));
        }
        words.expect("Frames")?;
        let frames = words.parse("the number of frames", |&count: &usize| count > 0)?;
        words.expect("Frame")?;
        words.expect("Time")?;
        let frame_time =
            words.parse("a frame's seconds, above 0", |it: &f32| it.is_normal() && *it > 0.0)?;
        words.rest_of_line();

        // The count is not trusted with an allocation: only rows that are there take room.
        let mut values = Vec::new();
        for row in 0..frames {
            words.skip_space();
            if words.rest.is_empty() {
                return Err(
                    words.error(format_args!("the file ends after {row} of its {frames} frames"))
                );
            }
            read_row(words.rest_of_line(), width, &mut values)
                .map_err(|cause| words.error(cause))?;
            if row % ROWS_PER_REPORT == 0 {
                progress(row as f32 / frames as f32);
            }
        }
        Ok(Self { joints, frames, frame_time, doubt, values })
    }

    /// The length in seconds as an upload counts it, which is without the first frame.
    pub fn duration(&self) -> f32 {
        self.frames.saturating_sub(2).max(1) as f32 * self.frame_time
    }

    /// Every joint in the file's own space; `None` if there is no such frame.
    pub fn world(&self, frame: usize) -> Option<Vec<Frame>> {
        (frame < self.frames).then(|| {
            let mut frames: Vec<Frame> = Vec::with_capacity(self.joints.len());
            for joint in &self.joints {
                let parent = joint.parent.map_or(Frame::default(), |parent| frames[parent]);
                frames.push(parent.compose(self.local(
                    joint,
                    joint.channels.iter().copied(),
                    frame,
                )));
            }
            frames
        })
    }

    /// A joint relative to its parent, if its numbers are taken for these channels.
    pub(crate) fn local(
        &self,
        joint: &Joint,
        channels: impl Iterator<Item = Channel>,
        frame: usize,
    ) -> Frame {
        let row = &self.values[frame * (self.values.len() / self.frames)..][joint.first_column..];
        let mut local = Frame { position: joint.offset, rotation: Quat::IDENTITY };
        for (channel, &value) in channels.zip(row) {
            match channel {
                Channel::Position(axis) => local.position[axis] = value,
                Channel::Rotation(axis) => {
                    local.rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians());
                }
            }
        }
        local
    }

    /// For each joint, how many levels of joints are below it.
    pub(crate) fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.joints.len()];
        for (index, joint) in self.joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                depths[parent] = depths[parent].max(depths[index] + 1);
            }
        }
        depths
    }
}

/// Numbers are refused past this, so that no sum of them overflows.
fn is_sane(number: &f32) -> bool {
    number.abs() < 1e12
}

/// Numbers past `width` are ignored.
fn read_row(line: &str, width: usize, values: &mut Vec<f32>) -> Result<(), String> {
    let mut numbers = line.split_ascii_whitespace();
    for column in 0..width {
        let word = numbers
            .next()
            .ok_or_else(|| format!("the row has {column} numbers, and needs {width}"))?;
        values.push(
            word.parse()
                .ok()
                .filter(is_sane)
                .ok_or_else(|| format!("{} is not a number", shown(word)))?,
        );
    }
    Ok(())
}

/// Reads up to and including `MOTION`.
fn read_hierarchy(words: &mut Words<'_>) -> Result<Vec<Joint>, Error> {
    words.expect("HIERARCHY")?;
    // The blocks that are open: a joint's, or `None` for an end site's.
    let (mut joints, mut open, mut columns) = (Vec::<Joint>::new(), Vec::<Option<usize>>::new(), 0);
    loop {
        let (word, inside) = (words.next(), open.last().copied());
        match (word.to_ascii_uppercase().as_str(), inside) {
            ("ROOT", None) | ("JOINT", Some(Some(_))) => {
                if joints.len() == MAX_JOINTS {
                    return Err(
                        words.error(format_args!("there are more than {MAX_JOINTS} joints"))
                    );
                }
                let (line, name, parent) = (words.line, words.name()?, inside.flatten());
                words.expect("{")?;
                open.push(Some(joints.len()));
                joints.push(Joint {
                    name,
                    line,
                    parent,
                    offset: Vec3::ZERO,
                    channels: Vec::new(),
                    first_column: 0,
                });
            }
            ("END", Some(Some(_))) => {
                words.name()?;
                words.expect("{")?;
                open.push(None);
            }
            ("OFFSET", Some(joint)) => {
                let mut number = || words.parse("a number of the offset", is_sane);
                let offset = Vec3::new(number()?, number()?, number()?);
                if let Some(joint) = joint {
                    joints[joint].offset = offset;
                }
            }
            ("CHANNELS", Some(Some(joint))) if joints[joint].channels.is_empty() => {
                let count =
                    words.parse("a count of channels, from 0 to 6", |&count: &usize| count <= 6)?;
                joints[joint].channels =
                    (0..count).map(|_| words.channel()).collect::<Result<_, _>>()?;
                joints[joint].first_column = columns;
                columns += count;
            }
            ("}", Some(_)) => _ = open.pop(),
            ("MOTION", None) if !joints.is_empty() => return Ok(joints),
            (_, None) if joints.is_empty() => return Err(words.unexpected(word, "`ROOT`")),
            (_, None) => return Err(words.unexpected(word, "`MOTION`")),
            (_, Some(None)) => return Err(words.unexpected(word, "`OFFSET` or `}`")),
            _ => {
                return Err(
                    words.unexpected(word, "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`")
                );
            }
        }
    }
}

struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    fn skip_space(&mut self) {
        let trimmed = self.rest.trim_start();
        let space = &self.rest[..self.rest.len() - trimmed.len()];
        // The end of the file counts as part of its last line.
        if !trimmed.is_empty() {
            self.line += space.matches(['\n', '\r']).count() - space.matches("\r\n").count();
        }
        self.rest = trimmed;
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// A brace is a word by itself, and a colon only ends one. Empty at the end of the file.
    fn next(&mut self) -> &'a str {
        self.skip_space();
        if self.rest.starts_with(':') {
            self.rest = &self.rest[1..];
            self.skip_space();
        }
        if self.rest.starts_with(['{', '}']) {
            let brace;
            (brace, self.rest) = self.rest.split_at(1);
            return brace;
        }
        self.take_until(|letter| letter.is_whitespace() || "{}:".contains(letter))
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.take_until(|letter| letter == '\n' || letter == '\r')
    }

    /// Reads a joint's name, which may hold spaces and colons.
    fn name(&mut self) -> Result<String, Error> {
        let name = self.take_until(|letter| "\n\r{".contains(letter)).trim();
        if name.is_empty() { Err(self.error("a name is missing")) } else { Ok(name.into()) }
    }

    fn expect(&mut self, keyword: &str) -> Result<(), Error> {
        let word = self.next();
        if word.eq_ignore_ascii_case(keyword) {
            Ok(())
        } else {
            Err(self.unexpected(word, &format!("`{keyword}`")))
        }
    }

    fn parse<T: std::str::FromStr>(
        &mut self,
        what: &str,
        fits: impl Fn(&T) -> bool,
    ) -> Result<T, Error> {
        let word = self.next();
        word.parse().ok().filter(fits).ok_or_else(|| self.unexpected(word, what))
    }

    fn channel(&mut self) -> Result<Channel, Error> {
        let word = self.next();
        match word.to_ascii_lowercase().as_bytes() {
            [axis @ b'x'..=b'z', kind @ ..] if kind == b"position" => {
                Ok(Channel::Position((axis - b'x').into()))
            }
            [axis @ b'x'..=b'z', kind @ ..] if kind == b"rotation" => {
                Ok(Channel::Rotation((axis - b'x').into()))
            }
            _ => Err(self.unexpected(word, "a channel such as `Xrotation`")),
        }
    }

    fn unexpected(&self, word: &str, wanted: &str) -> Error {
        let found = if self.rest.is_empty() && word.is_empty() {
            "the end of the file".into()
        } else {
            shown(word)
        };
        self.error(format_args!("expected {wanted}, found {found}"))
    }

    fn error(&self, cause: impl ToString) -> Error {
        Place::Line(self.line).error(cause)
    }
}

fn shown(word: &str) -> String {
    format!("`{}`", word[..word.floor_char_boundary(40)].escape_debug())
}
