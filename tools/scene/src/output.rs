//! The one way in which a file is written. It never replaces a source, and never leaves half a file.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_animation::Format;
use lslvm_vm::stored::Kind;

use crate::files::{extension, is_header, is_notecard, is_scene, is_script, or_here, stored};
use crate::objects::PRIM_TOML;
use crate::project::PROJECT_TOML;
use crate::{Error, Files, Problem, Project};

/// The first line of a transcript, by which an earlier one is known.
pub(crate) const TRANSCRIPT_HEADING: &str = "# lslvm transcript";

/// What is to be written.
#[derive(Clone, Copy)]
pub enum Contents {
    /// A stored file of one of these kinds. The first is the usual one.
    Stored(&'static [Kind]),
    /// Text that starts so. An earlier report is known by that, and may be replaced.
    Report(&'static str),
    /// A scene's transcript, which replaces only an earlier one.
    Transcript,
    /// A picture or a clip.
    Media,
}

/// A place that has been found fit to write to.
pub struct Output {
    files: Arc<dyn Files>,
    path: PathBuf,
}

impl Output {
    /// Call this before the work, so that a slip of the hand costs neither a file nor a long run.
    ///
    /// `inputs` are the scripts, folders, scenes or clips that the run starts from.
    pub fn new(
        project: &Project,
        path: &Path,
        contents: Contents,
        inputs: &[PathBuf],
    ) -> Result<Self, Error> {
        let files = &*project.files;
        if let Contents::Stored(kinds) = contents {
            stored::require_place_for(files, path, kinds)?;
        }
        let start = stored::start_of(files, path);
        let is_earlier_output = match contents {
            Contents::Stored(kinds) => {
                stored::marked_kind(&start).is_some_and(|kind| kinds.contains(&kind))
            }
            Contents::Report(opening) => start.starts_with(opening.as_bytes()),
            Contents::Transcript => is_transcript(files, path, &start),
            Contents::Media => false,
        };
        let holds_something_else = !start.is_empty() && !is_earlier_output;
        // A link counts by its own name, and by that of the file which it leads to.
        let names = [path.to_owned(), files.real_path(path).unwrap_or_default()];
        if let Some(kind) =
            names.iter().find_map(|name| source_kind(files, name, contents, holds_something_else))
        {
            return Err(refusal(path, &format!("it is named as {kind}")));
        }
        if matches!(contents, Contents::Transcript) && holds_something_else {
            let cause = format!("it is not empty, and does not start with `{TRANSCRIPT_HEADING}`");
            return Err(refusal(path, &cause));
        }
        // Saving over the state that a run has resumed is how that is kept up to date.
        let may_be_input =
            is_earlier_output && !matches!(contents, Contents::Stored([Kind::Script]));
        if !may_be_input && files.is_file(path) && project.would_read(inputs, path) {
            return Err(refusal(path, "this run reads it"));
        }
        files.check_writable(path).map_err(|cause| Error::unwritable(path, cause))?;
        Ok(Self { files: project.files.clone(), path: path.into() })
    }

    /// Refuses a file that is named for two outputs, since the second would replace the first.
    pub fn require_distinct(project: &Project, paths: &[&Option<PathBuf>]) -> Result<(), Error> {
        let files = &*project.files;
        let mut seen = HashSet::new();
        for path in paths.iter().copied().flatten().filter(|path| !files.is_special(path)) {
            let folder = path.parent().and_then(|folder| files.real_path(or_here(folder)).ok());
            if folder.is_some() && !seen.insert((folder, path.file_name())) {
                return Err(refusal(path, "it is named for two outputs"));
            }
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Afterwards the file is either as it was, or whole.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.write_made(Ok(bytes))
    }

    /// For bytes whose making can fail. That is reported as this file's failure.
    pub fn write_made(&self, bytes: io::Result<impl AsRef<[u8]>>) -> Result<(), Error> {
        let written = bytes.and_then(|bytes| self.files.write(&self.path, bytes.as_ref()));
        written.map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

/// Whether a file that has this `start` is text, and has a transcript's heading or extension.
fn is_transcript(files: &dyn Files, path: &Path, start: &[u8]) -> bool {
    let text = lslvm_text::decode(start).text;
    // What would be replaced is the file that a link leads to.
    let is_named_so = files.real_path(path).is_ok_and(|real| extension(&real) == "transcript");
    !text.contains('\0') && (is_named_so || text.trim_start().starts_with(TRANSCRIPT_HEADING))
}

/// The kind of source that a file of this name is, if it is one.
fn source_kind(
    files: &dyn Files,
    path: &Path,
    contents: Contents,
    holds_something_else: bool,
) -> Option<&'static str> {
    Some(match &*extension(path) {
        "lslc" if matches!(contents, Contents::Stored(_)) => return None,
        // A report may well be called `coverage.txt`, so only what is in the file can tell.
        "txt" if !holds_something_else => return None,
        _ if is_script(files, path) || is_header(path) => "a script",
        _ if is_scene(path) => "a scene",
        _ if is_notecard(path) => "a notecard",
        _ if Format::of(path) == Some(Format::Bvh) => "a BVH file",
        _ if path.file_name()?.eq_ignore_ascii_case(PRIM_TOML) => "a prim's settings file",
        _ if path.file_name()?.eq_ignore_ascii_case(PROJECT_TOML) => "a project's settings file",
        _ => return None,
    })
}

fn refusal(path: &Path, cause: &str) -> Error {
    let problem = Problem::new(format_args!("will not write `{}`: {cause}", path.display()));
    Error::Mistake(problem.help(Some("give the output a name of its own".into())))
}
