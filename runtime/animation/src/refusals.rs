//! Why the viewer would refuse a BVH file that [`Bvh`] reads. The viewer goes by lines, and looks
//! in each for one keyword in exact case.

use crate::anim_file::MAX_DURATION;
use crate::{Bone, Bvh, Error, Place};

const BRACE: &str = "`{` must have a line of its own, after the joint's";
const END_SITE: &str = "`End Site` must be written in just that letter case";

/// The lines of an end site after its first: the braces and the offset.
const END_SITE_LINES: usize = 3;

impl Bvh {
    /// Each cause once, at its first line. `bytes` are those that this was read from.
    pub fn viewer_refusals(&self, bytes: &[u8]) -> Vec<Error> {
        let root = &self.joints[0];
        if Bone::named(&root.name) != Some(Bone::PELVIS) {
            let cause = format!("the root is `{}`, and must be `hip`", root.name.escape_debug());
            return vec![Place::Line(root.line).error(cause)];
        }
        let mut refusals = Vec::new();
        if bytes.contains(&0) {
            refusals.push(Place::Whole.error("it must be saved as UTF-8 or ASCII, not UTF-16"));
        }
        let text = lslvm_text::decode(bytes).text.replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !line.is_empty());
        let mut layout = Layout { lines, number: 1, refusals };
        if let Err(cause) = layout.hierarchy().and_then(|()| layout.motion(self.frames)) {
            layout.refuse(&cause);
        }
        let (mut refusals, seconds) = (layout.refusals, self.duration());
        if seconds > MAX_DURATION {
            let cause = format!("it lasts {seconds} s by its `Frame Time`, and 60 s is the most");
            refusals.push(Place::Whole.error(cause));
        }
        refusals
    }
}

/// A method's error is a cause after which the lines cannot be followed any further.
struct Layout<Lines> {
    lines: Lines,
    /// The number of the line that was read last.
    number: usize,
    refusals: Vec<Error>,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Layout<Lines> {
    fn hierarchy(&mut self) -> Result<(), String> {
        self.line_with("HIERARCHY")?;
        loop {
            let line = self.line()?;
            if line.contains('}') {
                continue;
            } else if line.contains("MOTION") {
                return Ok(());
            } else if line.contains("ROOT") || line.contains("JOINT") {
                self.joint(line)?;
            } else if line.to_ascii_lowercase().contains("end site") {
                if !line.contains("End Site") {
                    self.refuse(END_SITE);
                }
                self.lines.nth(END_SITE_LINES - 1);
            } else {
                return Err(misplaced("`JOINT`, `End Site`, `}` or `MOTION`"));
            }
        }
    }

    fn joint(&mut self, first_line: &str) -> Result<(), String> {
        if first_line.contains('{') {
            self.refuse(BRACE);
        } else {
            self.line_with("{")?;
        }
        self.line_with("OFFSET")?;
        let channels = self.line_with("CHANNELS")?;
        let is_rotation = |word: &&str| ["Xrotation", "Yrotation", "Zrotation"].contains(word);
        if channels.split_whitespace().filter(is_rotation).count() < 3 {
            self.refuse(
                "a joint must have `Xrotation`, `Yrotation` and `Zrotation`, in that letter case",
            );
        }
        Ok(())
    }

    fn motion(&mut self, frames: usize) -> Result<(), String> {
        for keyword in ["Frames:", "Frame Time:"] {
            if !self.line_with(keyword)?.starts_with(keyword) {
                self.refuse(&format!("`{keyword}` must not be indented"));
            }
        }
        for _ in 0..frames {
            if self.line()?.split_ascii_whitespace().any(|word| word.parse::<f32>().is_err()) {
                self.refuse("a row must hold nothing but numbers");
            }
        }
        Ok(())
    }

    fn line(&mut self) -> Result<&'a str, String> {
        loop {
            let line;
            (self.number, line) =
                self.lines.next().ok_or("each item must have a line of its own")?;
            if !line.trim().is_empty() {
                return Ok(line);
            }
            self.refuse("a blank line must hold no spaces or tabs");
        }
    }

    fn line_with(&mut self, keyword: &str) -> Result<&'a str, String> {
        let line = self.line()?;
        if line.contains(keyword) { Ok(line) } else { Err(misplaced(&format!("`{keyword}`"))) }
    }

    fn refuse(&mut self, cause: &str) {
        if self.refusals.iter().all(|known| known.cause != cause) {
            self.refusals.push(Place::Line(self.number).error(cause));
        }
    }
}

fn misplaced(wanted: &str) -> String {
    format!("{wanted} must come here, written just so and on a line of its own")
}
