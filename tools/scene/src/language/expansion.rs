//! Turns a scene's lines into steps: follows its includes, unrolls its loops and sets its tests apart.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::cast::Cast;
use super::cursor::{Cursor, Mistake, Parsed};
use super::grammar::{Parser, Role};
use super::outline::{self, Line, Outline};
use super::pending::{self, ReadLine};
use super::step::{Statement, Step, Structure, Test};
use super::substitution::Scope;
use super::trail::{Passage, Trail};
use super::variables::Variable;
use super::{KnownNames, OWNER, Scene};
use crate::files::{or_here, tidy, with_suggestion};
use crate::{Error, Problem, Project, SourceFile, Warning, typed};

/// With every include and loop written out.
const MAX_LINES: usize = 500_000;
const MAX_BYTES: usize = 64 << 20;

/// Of blocks and includes together.
const MAX_DEPTH: usize = 32;

/// Mistakes past this many are not shown.
const SHOWN_MISTAKES: usize = 20;

pub(super) struct Expander<'a> {
    project: &'a Project,
    names: KnownNames,
    steps: Vec<Step>,
    mistakes: Vec<Problem>,
    warnings: Vec<Warning>,
    /// What has been used of [`MAX_LINES`] and [`MAX_BYTES`].
    lines: usize,
    bytes: usize,
    /// Set once there is no point in reading on.
    has_given_up: bool,
    through: Option<Arc<Passage>>,
    depth: usize,
    /// The files that have been read, by the path that named them.
    outlines: HashMap<PathBuf, Rc<Outline>>,
    /// The real paths of the files whose lines are being played.
    including: Vec<PathBuf>,
    is_in_test: bool,
    test_names: HashSet<String>,
}

/// A line that is being expanded.
#[derive(Clone, Copy)]
struct Here<'a> {
    outline: &'a Outline,
    folder: &'a Path,
    index: usize,
}

impl<'a> Here<'a> {
    fn line(self) -> &'a Line {
        &self.outline.lines[self.index]
    }

    fn text(self) -> &'a str {
        self.outline.text(self.line())
    }

    /// The indexes of the lines in the block that it opens.
    fn body(self) -> Range<usize> {
        self.index + 1..self.line().end.unwrap_or(self.index + 1)
    }

    fn mistake(self, message: impl Into<String>, help: Option<&str>) -> Mistake {
        let range = Cursor::new(self.text()).take_rest();
        Mistake { range, message: message.into(), help: help.map(str::to_owned) }
    }
}

impl<'a> Expander<'a> {
    /// Reports every line that has a mistake. The file's paths are relative to `folder`.
    pub fn expand(
        project: &'a Project,
        file: SourceFile,
        folder: &Path,
        names: KnownNames,
    ) -> Result<Scene, Error> {
        outline::refuse_if_longer(&file, MAX_LINES).map_err(Error::Mistake)?;
        let expander = Self::through(project, file, folder, names);
        Error::if_any(expander.mistakes.into_iter().map(Error::Mistake))?;
        let included = expander.outlines.into_keys().collect();
        Ok(Scene {
            steps: expander.steps,
            warnings: expander.warnings,
            included,
            cast: Cast::default(),
        })
    }

    /// The names that a file's lines give, whatever mistakes they have.
    pub fn names_in(project: &'a Project, file: SourceFile, folder: &Path) -> KnownNames {
        match outline::refuse_if_longer(&file, MAX_LINES) {
            Ok(()) => Self::through(project, file, folder, KnownNames::default()).names,
            Err(_) => KnownNames::default(),
        }
    }

    fn through(project: &'a Project, file: SourceFile, folder: &Path, names: KnownNames) -> Self {
        let mut expander = Self {
            project,
            names,
            steps: Vec::new(),
            mistakes: Vec::new(),
            warnings: Vec::from_iter(project.encoding_warning(&file)),
            lines: 0,
            bytes: 0,
            has_given_up: false,
            through: None,
            depth: 0,
            outlines: HashMap::new(),
            including: Vec::from_iter(project.files.real_path(file.path().as_ref())),
            is_in_test: false,
            test_names: HashSet::new(),
        };
        let outline = Outline::of(file);
        expander.expand_lines(&outline, folder, 0..outline.lines.len());
        expander
    }

    fn expand_lines(&mut self, outline: &Outline, folder: &Path, indexes: Range<usize>) {
        let mut index = indexes.start;
        while index < indexes.end && !self.has_given_up {
            let here = Here { outline, folder, index };
            index = here.line().end.unwrap_or(index) + 1;
            if let Some(index) = here.line().end {
                self.require_bare_end(Here { index, ..here });
            }
            let Err(mistake) = self.expand_line(here) else { continue };
            self.report(here, mistake);
            self.names.learn_despite_mistake(here.text());
            // The block may give names that later lines use, and have mistakes of its own.
            if self.depth < MAX_DEPTH {
                self.depth += 1;
                self.expand_lines(outline, folder, here.body());
                self.depth -= 1;
            }
        }
    }

    /// `end test` closes its block, so that it is the only mistake.
    fn require_bare_end(&mut self, here: Here<'_>) {
        if let Some(word) = Cursor::new(here.text()).peek_second() {
            let help = "write `end` alone, for any kind of block".to_owned();
            self.report(here, word.mistake(format!("unexpected `{}`", word.text), Some(help)));
        }
    }

    fn expand_line(&mut self, here: Here<'_>) -> Parsed<()> {
        self.spend(here, 1, here.text().len())?;
        let read = match here.line().role {
            Role::Opens => self.read_header(here)?,
            Role::Plain | Role::Ends => pending::read_ahead(here.text(), &self.names, here.folder)?,
        };
        let Statement::Structure(structure) = read.statement else { return self.add(here, read) };
        match structure {
            Structure::Include(path) => self.include(here, &path),
            Structure::End => {
                Err(here
                    .mistake("this ends no block", Some("`repeat`, `for` and `test` start one")))
            }
            _ if here.line().end.is_none() => {
                Err(here.mistake("this block has no `end`", Some("it must end in the same file")))
            }
            Structure::Repeat(count, name) => {
                self.unroll(here, count, name, |expander, turn, name| {
                    expander
                        .names
                        .variables
                        .insert(name.into(), Variable::Source((turn + 1).to_string()));
                    Ok(())
                })
            }
            Structure::For(name, values) => {
                self.unroll(here, values.len(), Some(name), |expander, turn, name| {
                    expander.bind(here, name, values[turn].clone())
                })
            }
            Structure::Test(name) => self.test(here, name, read.text),
        }
    }

    /// A `for` line's values are filled in turn by turn. In a test's name, an avatar's or an
    /// object's name stands for itself.
    fn read_header(&self, here: Here<'_>) -> Parsed<ReadLine> {
        let (line, names) = (here.text(), &self.names);
        let is_for = Cursor::new(line).take("for");
        let scope = Scope::ahead(names).by_name();
        let filled = scope.fill(line, if is_for { 0 } else { line.len() })?;
        if let Some(hole) = filled.first_stand_in() {
            return Err(pending::unknown_yet(hole));
        }
        let cursor = Cursor::new(&filled.text);
        let mut parser =
            Parser { cursor, names, folder: here.folder, pieces: &[], is_thorough: true };
        let statement = parser.line().map_err(|mistake| filled.as_written(mistake))?;
        Ok(ReadLine { statement, text: filled.text[..parser.cursor.offset()].trim_start().into() })
    }

    fn add(&mut self, here: Here<'_>, ReadLine { statement, text }: ReadLine) -> Parsed<()> {
        self.spend(here, 0, text.len().saturating_sub(here.text().len()))?;
        match statement.outline() {
            Some(_) => self.names.learn(&statement),
            None => self.names.learn_despite_mistake(&text),
        }
        self.steps.push(Step { trail: self.trail(here), text, statement });
        Ok(())
    }

    /// Gives a loop's variable the value in these bytes of its line, as `let` would.
    fn bind(&mut self, here: Here<'_>, name: &str, value: Range<usize>) -> Parsed<()> {
        let line = format!("let {name} = {}", &here.text()[value.clone()]);
        let read = pending::read_ahead(&line, &self.names, here.folder)
            .map_err(|mistake| Mistake { range: value, ..mistake })?;
        match read.statement {
            Statement::Let(..) => {
                self.spend(here, 0, read.text.len())?;
                self.names.learn(&read.statement);
                Ok(())
            }
            _ => self.add(here, read),
        }
    }

    /// `bind` is given each turn's index, and the name of the loop's variable if it has one.
    fn unroll(
        &mut self,
        here: Here<'_>,
        turns: usize,
        name: Option<String>,
        bind: impl Fn(&mut Self, usize, &str) -> Parsed<()>,
    ) -> Parsed<()> {
        let hidden = name.as_ref().and_then(|name| self.names.variables.get(name)).cloned();
        let (mistakes_before, lines_before) = (self.mistakes.len(), self.lines);
        for turn in 0..turns {
            name.iter().try_for_each(|name| bind(self, turn, name))?;
            self.pass_through(here, format!("in turn {} of the loop at", turn + 1), |expander| {
                expander.expand_lines(here.outline, here.folder, here.body())
            })?;
            // A mistake would only be repeated.
            if self.mistakes.len() > mistakes_before {
                break;
            }
            // Even an empty loop counts, by its `end`. One that is far too long is refused at once.
            self.spend(here, usize::from(self.lines == lines_before + turn), 0)?;
            let least_to_come = (self.lines - lines_before).saturating_mul(turns - 1);
            if turn == 0 && least_to_come > MAX_LINES {
                self.spend(here, least_to_come, 0)?;
            }
        }
        match (name, hidden) {
            (Some(name), Some(hidden)) => _ = self.names.variables.insert(name, hidden),
            (Some(name), None) => _ = self.names.variables.remove(&name),
            (None, _) => {}
        }
        Ok(())
    }

    fn test(&mut self, here: Here<'_>, name: String, text: String) -> Parsed<()> {
        if self.is_in_test {
            return Err(
                here.mistake("a test cannot be inside another", Some("is an `end` missing?"))
            );
        }
        if !self.test_names.insert(name.clone()) {
            let help = "in a loop, put its variable in the name, as in \"case ${n}\"";
            return Err(here.mistake(format!("there is a test {name:?} already"), Some(help)));
        }
        let (outer_names, outer_steps) = (self.names.clone(), std::mem::take(&mut self.steps));
        // The set-up's objects have an owner, whom a test's own avatar must not displace.
        if self.names.avatars.is_empty() && !self.names.objects.is_empty() {
            self.names.avatars.insert(OWNER.into());
        }
        (self.is_in_test, self.depth) = (true, self.depth + 1);
        self.expand_lines(here.outline, here.folder, here.body());
        (self.is_in_test, self.depth) = (false, self.depth - 1);
        self.names = outer_names;
        let steps = std::mem::replace(&mut self.steps, outer_steps);
        self.add(here, ReadLine { statement: Statement::Test(Test { name, steps }), text })
    }

    fn include(&mut self, here: Here<'_>, path: &Path) -> Parsed<()> {
        let files = &*self.project.files;
        let path = tidy(files, path);
        let outline = self.outline_of(&path).map_err(|problem| Mistake {
            help: problem.help,
            ..here.mistake(problem.message, None)
        })?;
        let real = files.real_path(&path).unwrap_or(path.clone());
        if self.including.contains(&real) {
            return Err(here.mistake(format!("`{}` would include itself", path.display()), None));
        }
        self.including.push(real);
        let folder = path.parent().unwrap_or(Path::new(""));
        let passed = self.pass_through(here, "included from".into(), |expander| {
            expander.expand_lines(&outline, folder, 0..outline.lines.len())
        });
        self.including.pop();
        passed
    }

    fn outline_of(&mut self, path: &Path) -> Result<Rc<Outline>, Problem> {
        if let Some(known) = self.outlines.get(path) {
            return Ok(known.clone());
        }
        let files = &*self.project.files;
        if files.is_special(path) {
            return Err(Problem::new(format_args!("`{}` is a pipe or a device", path.display())));
        }
        let file = self.project.read_text(path).map_err(|error| {
            let problem = with_suggestion(files, &error);
            let near = typed::respelt(path, |folder| files.names_in(or_here(folder)).ok());
            let help = problem
                .help
                .clone()
                .or(near.map(|near| format!("did you mean `{}`?", near.display())));
            problem.help(help)
        })?;
        outline::refuse_if_longer(&file, MAX_LINES)?;
        self.warnings.extend(self.project.encoding_warning(&file));
        Ok(self.outlines.entry(path.into()).or_insert(Outline::of(file).into()).clone())
    }

    /// Expands lines that are reached by way of this one.
    fn pass_through(
        &mut self,
        here: Here<'_>,
        how: String,
        expand: impl FnOnce(&mut Self),
    ) -> Parsed<()> {
        if self.depth >= MAX_DEPTH {
            self.has_given_up = true;
            return Err(
                here.mistake(format!("blocks and includes nest {MAX_DEPTH} deep at most"), None)
            );
        }
        let passage = Passage { how, line: self.trail(here) };
        let outer = self.through.replace(passage.into());
        self.depth += 1;
        expand(self);
        (self.through, self.depth) = (outer, self.depth - 1);
        Ok(())
    }

    fn spend(&mut self, here: Here<'_>, lines: usize, bytes: usize) -> Parsed<()> {
        (self.lines, self.bytes) = (self.lines.saturating_add(lines), self.bytes + bytes);
        let limit = match (self.lines > MAX_LINES, self.bytes > MAX_BYTES) {
            (false, false) => return Ok(()),
            (true, _) => format!("{MAX_LINES} lines"),
            (_, true) => format!("{MAX_BYTES} bytes"),
        };
        self.has_given_up = true;
        let message =
            format!("a scene has {limit} at most, with its loops and includes written out");
        Err(here.mistake(message, None))
    }

    fn trail(&self, here: Here<'_>) -> Trail {
        let place = here.outline.place(here.line(), Cursor::new(here.text()).take_rest());
        Trail { place: Some(place), through: self.through.clone() }
    }

    fn report(&mut self, here: Here<'_>, Mistake { range, message, help }: Mistake) {
        let place = here.outline.place(here.line(), range);
        let trail = Trail { place: Some(place), through: self.through.clone() };
        self.mistakes.push(trail.locate(Problem::new(message).help(help)));
        self.has_given_up |= self.mistakes.len() == SHOWN_MISTAKES;
    }
}
