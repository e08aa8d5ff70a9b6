//! Scenes: stories in plain lines. `docs/scenes.md` is their manual.
//!
//! `grammar` reads a line into a [`Step`], through a `cursor`. The [`Player`] carries steps out in
//! its [`Regions`]: `acting` has the actions, `watcher` matches happenings to expectations, and `checks`
//! and `animation` test the state of things.

mod acting;
mod animation;
mod checks;
mod cursor;
mod grammar;
mod journal;
mod player;
mod regions;
mod saving;
mod step;
mod watcher;

use std::path::Path;
use std::time::Duration;

use cursor::Cursor;
pub use grammar::Cast;
use grammar::Parser;
pub use journal::{Entry, Journal, Sample};
pub use player::Player;
pub use regions::Regions;
use step::{NewObject, Order, Setup, Step};

use crate::failure::Failure;
use crate::output::Problem;
use crate::paths::{extension, stem};
use crate::source_file::SourceFile;

/// How long a line waits for what it needs, unless it says.
const PATIENCE: Duration = Duration::from_secs(10);

const MAX_STEPS: usize = 500_000;

/// Mistakes past this many are not shown.
const SHOWN_MISTAKES: usize = 20;

pub struct Scene {
    /// `None` for the scene that is only an object from the command line.
    file: Option<SourceFile>,
    steps: Vec<Step>,
}

pub fn is_scene(path: &Path) -> bool {
    extension(path) == "scene" && !path.is_dir()
}

impl Scene {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut scene = Self::parse(SourceFile::read(path)?, folder, Cast::default())?;
        // The first avatar owns the objects, even those that are named before it.
        let first =
            scene.steps.iter().position(|it| matches!(it.order, Order::Set(Setup::Avatar(..))));
        first.inspect(|&first| scene.steps[..=first].rotate_right(1));
        Ok(scene)
    }

    /// The scene in a file, or one of the object that is there.
    pub fn at(path: &Path) -> Result<Self, Failure> {
        if is_scene(path) { Self::read(path) } else { Ok(Self::of_object(path)) }
    }

    /// A script or a folder, and nothing else.
    pub fn of_object(path: &Path) -> Self {
        let object = NewObject { name: stem(path), path: path.into(), ..NewObject::default() };
        let step = Step {
            line: 0,
            range: 0..0,
            text: String::new(),
            order: Order::Set(Setup::Object(object)),
        };
        Self { file: None, steps: vec![step] }
    }

    /// Reports every line that has a mistake. `cast` has the names that are known beforehand.
    pub fn parse(file: SourceFile, folder: &Path, mut cast: Cast) -> Result<Self, Failure> {
        refuse_if_too_long(&file)?;
        let (mut steps, mut mistakes) = (Vec::new(), Vec::new());
        for (number, (start, line)) in (1..).zip(lines(&file)) {
            let parse = |is_thorough| {
                let mut parser =
                    Parser { cursor: Cursor::new(line), cast: &cast, folder, is_thorough };
                (parser.line(), parser.cursor.offset())
            };
            let parsed = match parse(false) {
                (Err(_), _) => parse(true),
                parsed => parsed,
            };
            match parsed {
                (Ok(None), _) => {}
                (Ok(Some(order)), end) => {
                    cast.learn(&order);
                    let text = line[..end].trim_start();
                    let range = start + end - text.len()..start + end;
                    steps.push(Step { line: number, range, text: text.into(), order });
                }
                (Err(mistake), _) => {
                    cast.learn_despite_mistake(line);
                    let range = start + mistake.range.start..start + mistake.range.end;
                    mistakes
                        .push(Problem::new(mistake.message).help(mistake.help).at(&file, range));
                    if mistakes.len() == SHOWN_MISTAKES {
                        break;
                    }
                }
            }
        }
        if !mistakes.is_empty() {
            return Err(Failure::unusable(mistakes.join("\n\n")));
        }
        Ok(Self { file: Some(file), steps })
    }

    /// Whether it gives the scripts anything to react to.
    pub fn has_effect(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.order, Order::Do(_) | Order::Set(Setup::Object(_))))
    }

    fn describe(&self, step: &Step, problem: &Problem) -> String {
        self.file
            .as_ref()
            .map_or_else(|| problem.to_string(), |file| problem.at(file, step.range.clone()))
    }
}

/// Each after the offset of its start.
fn lines(file: &SourceFile) -> impl Iterator<Item = (usize, &str)> {
    file.source
        .text()
        .split('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

/// Counting is far quicker than parsing.
fn refuse_if_too_long(file: &SourceFile) -> Result<(), Failure> {
    let mut steps = lines(file).filter(|(_, line)| Cursor::new(line).rest().is_some());
    steps.nth(MAX_STEPS).map_or(Ok(()), |(start, _)| {
        let problem = Problem::new(format_args!(
            "a scene has {MAX_STEPS} lines at most, not counting comments"
        ));
        Err(Failure::unusable(problem.at(file, start..start)))
    })
}

/// Where the last word of an unfinished line starts, and the words that it could become.
pub fn complete(line: &str, cast: &Cast) -> (usize, Vec<String>) {
    let start = Cursor::new(line).last_word_start();
    let mut parser = Parser {
        cursor: Cursor::new(&line[..start]),
        cast,
        folder: Path::new(""),
        is_thorough: true,
    };
    _ = parser.line();
    // What was tried before a mistake does not belong at the end.
    let mut words = if parser.cursor.peek().is_none() { parser.cursor.tried } else { Vec::new() };
    let typed = line[start..].trim_start_matches('"');
    words.retain(|word| word.trim_start_matches('"').starts_with(typed));
    words.sort();
    words.dedup();
    (start, words.into_iter().map(|word| word + " ").collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_offers_what_the_grammar_takes_next() {
        fn names<T: FromIterator<String>>(names: &[&str]) -> T {
            names.iter().map(|&name| name.to_owned()).collect()
        }
        let cast = Cast {
            avatars: names(&["ann"]),
            objects: names(&["door", "dog"]),
            buttons: names(&["Sit down", "Stand"]),
            scripts: names(&["door.lock"]),
        };
        let offers = |line| complete(line, &cast).1.concat();
        assert_eq!(offers("a"), "animate ann avatar ");
        assert_eq!(offers("ann t"), "takes touches types ");
        assert_eq!(offers("ann touches do"), "dog door ");
        assert_eq!(offers("ann touches door "), "at face link ");
        assert_eq!(offers("expect door."), "door.lock ");
        assert_eq!(offers("stub llGetUn"), "llGetUnixTime ");
        assert_eq!(offers("ann dances do"), "");
        assert_eq!(
            complete("ann presses \"Sit d", &cast),
            (12, names::<Vec<_>>(&["\"Sit down\" "]))
        );
    }
}
