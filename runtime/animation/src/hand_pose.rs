//! The shapes that a clip can give the hands of the classic avatar.

use std::str::FromStr;

/// In the order of their numbers.
const NAMES: [&str; 14] = [
    "spread",
    "relaxed",
    "point",
    "fist",
    "relaxed-left",
    "point-left",
    "fist-left",
    "relaxed-right",
    "point-right",
    "fist-right",
    "salute-right",
    "typing",
    "peace-right",
    "palm-right",
];

/// The number that an `.anim` stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandPose(pub u32);

impl HandPose {
    /// The viewer accepts one number more than it has poses, and that one has no name.
    pub fn name(self) -> Option<&'static str> {
        NAMES.get(self.0 as usize).copied()
    }
}

impl FromStr for HandPose {
    type Err = String;

    /// Takes a number, or a name in any case, with `_` or a space for its hyphen.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_ascii_lowercase().replace(['_', ' '], "-");
        let number = NAMES.iter().position(|&known| known == name).or(text.parse().ok());
        match number {
            Some(number) if number < NAMES.len() => Ok(Self(number as u32)),
            _ => {
                Err(format!("a hand pose is a number from 0 to 13, or one of {}", NAMES.join(", ")))
            }
        }
    }
}
