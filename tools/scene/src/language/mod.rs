//! The scene language: stories in plain lines. `docs/scenes.md` is its manual.
//!
//! `grammar` reads a line into a [`Step`], through a `cursor`. A step is plain data, in which avatars
//! and objects go by name. The player finds what the names stand for when it reaches the step.

mod completion;
mod cursor;
mod grammar;
mod known_names;
pub(crate) mod step;

use std::path::Path;
use std::time::Duration;

pub use completion::complete;
use cursor::Cursor;
pub(crate) use grammar::OWNER;
use grammar::Parser;
pub use known_names::KnownNames;
use step::{NewObject, Setup, Statement, Step};

use crate::files::{is_scene, stem, with_suggestion};
use crate::{Error, Files, Place, Problem, Project, SourceFile};

/// How long a line waits for what it needs, unless it says.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

const MAX_STEPS: usize = 500_000;

/// Mistakes past this many are not shown.
const SHOWN_MISTAKES: usize = 20;

pub struct Scene {
    /// `None` for a scene that only places an object, and was never text.
    pub(crate) file: Option<SourceFile>,
    pub(crate) steps: Vec<Step>,
}

impl Scene {
    /// Reads a scene that starts in a world where `names` are known.
    pub fn read(project: &Project, path: &Path, names: KnownNames) -> Result<Self, Error> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut scene = Self::parse(project.read_text(path)?, folder, names)?;
        // The first avatar owns the objects, even those that are named before it.
        let is_avatar = |step: &Step| matches!(step.statement, Statement::Setup(Setup::Avatar(..)));
        if let Some(first) = scene.steps.iter().position(is_avatar) {
            scene.steps[..=first].rotate_right(1);
        }
        Ok(scene)
    }

    /// The scene in a file, or else one that places the object which is at `path`.
    pub fn at(project: &Project, path: &Path) -> Result<Self, Error> {
        if is_scene(path) && !project.files.is_folder(path) {
            Self::read(project, path, KnownNames::default())
        } else {
            Ok(Self::of_object(&stem(&*project.files, path), path))
        }
    }

    /// One that places a script, a folder or a saved object, and does nothing else.
    pub fn of_object(name: &str, path: &Path) -> Self {
        let object = NewObject { name: name.into(), path: path.into(), ..NewObject::default() };
        let statement = Statement::Setup(Setup::Object(object));
        Self {
            file: None,
            steps: vec![Step { line: 0, range: 0..0, text: String::new(), statement }],
        }
    }

    /// Reports every line that has a mistake. The scene's paths are relative to `folder`.
    pub fn parse(file: SourceFile, folder: &Path, mut names: KnownNames) -> Result<Self, Error> {
        refuse_if_too_long(&file)?;
        let mut steps = Vec::new();
        let mut mistakes = Vec::new();
        for (number, (start, line)) in (1..).zip(lines(&file)) {
            let parse = |is_thorough| {
                let mut parser =
                    Parser { cursor: Cursor::new(line), names: &names, folder, is_thorough };
                parser.line().map(|statement| (statement, parser.cursor.offset()))
            };
            // Only a mistake's suggestions are worth the slow, thorough reading.
            match parse(false).or_else(|_| parse(true)) {
                Ok((None, _)) => {}
                Ok((Some(statement), end)) => {
                    names.learn(&statement);
                    let text = line[..end].trim_start();
                    let range = start + end - text.len()..start + end;
                    steps.push(Step { line: number, range, text: text.into(), statement });
                }
                Err(mistake) => {
                    names.learn_despite_mistake(line);
                    let place = file.place(start + mistake.range.start..start + mistake.range.end);
                    let problem = Problem::new(mistake.message).help(mistake.help).at(place);
                    mistakes.push(Error::Mistake(problem));
                    if mistakes.len() == SHOWN_MISTAKES {
                        break;
                    }
                }
            }
        }
        Error::if_any(mistakes)?;
        Ok(Self { file: Some(file), steps })
    }

    /// Whether it gives the scripts anything to react to.
    pub fn has_effect(&self) -> bool {
        self.steps.iter().any(|step| {
            matches!(step.statement, Statement::Action(_) | Statement::Setup(Setup::Object(_)))
        })
    }

    /// A file that cannot be read is a mistake in the line that names it.
    pub(crate) fn locate(&self, files: &dyn Files, step: &Step, error: Error) -> Error {
        match (&error, self.place_of(step)) {
            (Error::Unreadable { .. }, Some(place)) => {
                Error::Mistake(with_suggestion(files, &error).at(place))
            }
            _ => error,
        }
    }

    pub(crate) fn place_of(&self, step: &Step) -> Option<Place> {
        self.file.as_ref().map(|file| file.place(step.range.clone()))
    }
}

/// Each line, after the offset of its start.
fn lines(file: &SourceFile) -> impl Iterator<Item = (usize, &str)> {
    file.source
        .text()
        .split('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

/// Counting is far quicker than parsing.
fn refuse_if_too_long(file: &SourceFile) -> Result<(), Error> {
    let mut steps = lines(file).filter(|(_, line)| Cursor::new(line).rest().is_some());
    let Some((start, _)) = steps.nth(MAX_STEPS) else { return Ok(()) };
    let message = format!("a scene has {MAX_STEPS} lines at most, not counting comments");
    Err(Error::Mistake(Problem::new(message).at(file.place(start..start))))
}
