//! The scene language: stories in plain lines. `docs/scenes.md` is its manual.
//!
//! `outline` finds a file's blocks, and `expansion` writes its includes and loops out. For each line,
//! `substitution` fills its variables in, and `grammar` reads it into a [`Step`] through a `cursor`.
//! A line whose variables are not known yet stays `pending`, and is read again when it is played.
//! Last, `plausibility` holds each filter against the scene's `cast`.
//!
//! A step is plain data, in which avatars and objects go by name. The player finds what the names
//! stand for when it reaches the step.

pub(crate) mod cast;
mod completion;
mod cursor;
mod expansion;
pub(crate) mod filter;
mod grammar;
mod known_names;
mod needs;
mod outline;
pub(crate) mod pending;
mod plausibility;
pub(crate) mod step;
mod substitution;
pub(crate) mod trail;
pub(crate) mod variables;

use std::path::{Path, PathBuf};
use std::time::Duration;

use cast::Cast;
pub use completion::complete;
use cursor::Cursor;
use expansion::Expander;
pub(crate) use grammar::OWNER;
use grammar::{Role, role_of};
pub use known_names::KnownNames;
pub(crate) use needs::Needs;
pub use step::Test;
use step::{NewObject, Setup, Statement, Step};
use trail::Trail;

use crate::files::{is_scene, stem};
use crate::{Error, Project, SourceFile, Warning};

/// How long a line waits for what it needs, unless it says.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

pub struct Scene {
    pub(crate) steps: Vec<Step>,
    /// About the encodings of its files, and its filters.
    pub(crate) warnings: Vec<Warning>,
    /// The files whose lines it plays, beside its own.
    pub included: Vec<PathBuf>,
    pub(crate) cast: Cast,
}

impl Scene {
    /// Reads a scene that starts in a world where `names` are known.
    pub fn read(project: &Project, path: &Path, names: KnownNames) -> Result<Self, Error> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut scene = Self::parse(project, project.read_text(path)?, folder, names)?;
        put_first_avatar_first(&mut scene.steps);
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
        let step = Step { trail: Trail::default(), text: String::new(), statement };
        Self {
            steps: vec![step],
            warnings: Vec::new(),
            included: Vec::new(),
            cast: Cast::default(),
        }
    }

    /// Reports every line that has a mistake. The scene's paths are relative to `folder`.
    pub fn parse(
        project: &Project,
        file: SourceFile,
        folder: &Path,
        names: KnownNames,
    ) -> Result<Self, Error> {
        let mut scene = Expander::expand(project, file, folder, names.clone())?;
        scene.cast = Cast::of(&scene, &names);
        scene.warnings.extend(plausibility::settle_filters(&mut scene.steps, &scene.cast)?);
        Ok(scene)
    }

    /// How many blocks are open after a line, if `depth` were before it.
    pub fn depth_after(line: &str, depth: usize) -> usize {
        match role_of(line) {
            Role::Opens => depth + 1,
            Role::Ends => depth.saturating_sub(1),
            Role::Plain => depth,
        }
    }

    /// The names that a line after these could use. They may have mistakes, and leave blocks open.
    pub fn names_after(project: &Project, lines: SourceFile, folder: &Path) -> KnownNames {
        Expander::names_in(project, lines, folder)
    }

    /// The files that a scene's own lines include, even if it has mistakes.
    pub fn files_included_by(project: &Project, path: &Path) -> Vec<PathBuf> {
        let Ok(file) = project.read_text(path) else { return Vec::new() };
        let included = file.source.text().lines().filter_map(|line| {
            let mut cursor = line.contains("include").then(|| Cursor::new(line))?;
            Some(path.parent()?.join(cursor.take("include").then(|| cursor.path(""))?.ok()?.0))
        });
        included.collect()
    }

    /// Whether it gives the scripts anything to react to.
    pub fn has_effect(&self) -> bool {
        self.steps.iter().any(|step| {
            let outline = step.statement.outline();
            matches!(
                outline,
                None | Some(Statement::Action(_) | Statement::Setup(Setup::Object(_)))
            )
        })
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// A named test counts as one line.
    pub fn line_count(&self) -> usize {
        self.steps.len()
    }

    pub fn is_test(&self, line: usize) -> bool {
        matches!(self.steps[line].statement, Statement::Test(_))
    }

    /// Whether it has only actions that take no time.
    pub fn is_instant(&self) -> bool {
        self.steps.iter().all(
            |step| matches!(&step.statement, Statement::Action(action) if !action.takes_time()),
        )
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.steps.iter().filter_map(|step| match &step.statement {
            Statement::Test(test) => Some(test),
            _ => None,
        })
    }

    /// Whether it has no tests, or has lines after the last that are played for their own sake.
    pub fn ends_outside_tests(&self) -> bool {
        !matches!(self.steps.last(), Some(Step { statement: Statement::Test(_), .. }))
    }

    /// Drops the tests that are not `wanted`, and the lines that no other test needs.
    pub fn keep_tests(&mut self, wanted: impl Fn(&Test) -> bool) {
        self.steps
            .retain(|step| !matches!(&step.statement, Statement::Test(test) if !wanted(test)));
        let last = self.steps.iter().rposition(|step| matches!(step.statement, Statement::Test(_)));
        self.steps.truncate(last.map_or(0, |last| last + 1));
    }

    /// If its one test is its last line, makes that test's lines its own. It then ends in their world.
    pub fn unwrap_only_test(&mut self) {
        if self.tests().count() == 1
            && let Some(Step { statement: Statement::Test(test), .. }) = self.steps.last_mut()
        {
            let steps = std::mem::take(&mut test.steps);
            self.steps.pop();
            self.steps.extend(steps);
        }
    }

    /// Its steps, and then after each test that test's.
    pub(crate) fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(|step| {
            let inner = match &step.statement {
                Statement::Test(test) => &test.steps[..],
                _ => &[],
            };
            [step].into_iter().chain(inner)
        })
    }
}

/// The first avatar owns the objects, even those that are named before it.
fn put_first_avatar_first(steps: &mut [Step]) {
    let is_avatar = |step: &Step| matches!(step.statement, Statement::Setup(Setup::Avatar(_)));
    match steps.iter().position(is_avatar) {
        Some(first) => steps[..=first].rotate_right(1),
        None => {
            for step in steps {
                if let Statement::Test(test) = &mut step.statement {
                    put_first_avatar_first(&mut test.steps);
                }
            }
        }
    }
}
