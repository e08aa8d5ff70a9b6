//! `expect transcript`: the happenings so far as lines of text, against those in a file.
//!
//! A line has no time, and a key that the scene has a name for is written as `${name}`. So a
//! transcript changes only when what the scripts do changes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use aho_corasick::AhoCorasick;
use lslvm_world::{HappeningKind, quoted};
use similar::TextDiff;

use super::expectations::too_far_back;
use super::{Player, Stop, World};
use crate::language::filter::Seen;
use crate::language::trail::Trail;
use crate::language::variables::word;
use crate::output::TRANSCRIPT_HEADING;
use crate::wording::Printable;
use crate::{Contents, Error, Output, Place, Problem, fields};

const SHOWN_LINES: usize = 40;
const CONTEXT_LINES: usize = 2;

/// After this the difference is still right, though it may not be the shortest.
const TIME_TO_COMPARE: Duration = Duration::from_secs(1);

/// What a line has left in a transcript, while those that differ are written anew.
#[derive(Clone)]
pub struct Blessing {
    pub path: PathBuf,
    pub real_path: PathBuf,
    /// Two that leave the same lines have the same hash.
    pub hash: u64,
    /// The scene's line.
    pub place: Option<Place>,
}

impl Player<'_> {
    pub(super) fn compare_transcript(
        &mut self,
        path: &Path,
        kinds: &[&str],
        trail: &Trail,
    ) -> Result<(), Stop> {
        self.settle()?;
        let actual = self.world.transcript(kinds)?;
        let files = self.world.project.files.clone();
        let stored = files.is_file(path).then(|| self.world.project.read_text(path)).transpose()?;
        let stored = stored.as_ref().map(|file| file.source.text());
        let lines = stored.unwrap_or_default().lines().map(str::trim);
        let wanted =
            Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#')));
        let actual = Vec::from_iter(actual.iter().map(String::as_str));
        let is_same = stored.is_some() && wanted == actual;
        if self.world.settings.blesses {
            if !is_same {
                self.world.bless(path, &actual)?;
            }
            // One that has found its lines there counts too, since another may yet replace them.
            self.world.blessings.push(Blessing {
                path: path.into(),
                real_path: files.real_path(path).unwrap_or(path.into()),
                hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(&actual),
                place: trail.place.clone(),
            });
            return Ok(());
        }
        if is_same {
            return Ok(());
        }
        let problem = match stored {
            None => Problem::new(format_args!("there is no transcript `{}` yet", path.display())),
            Some(_) => {
                Problem::new(format_args!("the happenings differ from `{}`", path.display()))
                    .note(difference(&wanted, &actual))
            }
        };
        Err(problem.help(Some("`lslvm test --bless` writes it anew".into())).into())
    }
}

impl World {
    fn transcript(&self, kinds: &[&str]) -> Result<Vec<String>, Problem> {
        let is_wanted = |kind: &str| match kinds {
            [] => !HappeningKind::is_traced(kind),
            _ => kinds.contains(&kind),
        };
        let history = &self.watcher.history;
        if HappeningKind::NAMES.iter().any(|kind| is_wanted(kind) && !history.is_whole(kind, 0)) {
            return Err(too_far_back());
        }
        let names = self.names.avatars.iter().chain(&self.names.objects);
        let named =
            names.filter_map(|name| Some((self.key_of(name).ok()?, format!("${{{name}}}"))));
        let (keys, holes): (Vec<_>, Vec<_>) = named.unzip();
        let keys = AhoCorasick::new(keys).expect("keys are short");
        let happenings = history.since(0).filter(|seen| is_wanted(seen.happening.kind.name()));
        Ok(happenings.map(|seen| keys.replace_all(&line_of(seen), &holes)).collect())
    }

    fn bless(&self, path: &Path, lines: &[&str]) -> Result<(), Error> {
        let files = &*self.project.files;
        if files.real_path(path).is_ok_and(|real| self.loaded.has_read(&real)) {
            let message = format!("will not write `{}`: an object holds it", path.display());
            return Err(Error::Mistake(Problem::new(message)));
        }
        let text = [&[TRANSCRIPT_HEADING], lines, &[""]].concat().join("\n");
        if text.len() > lslvm_compiler::MAX_SOURCE_BYTES {
            let help = "`of` leaves kinds out".to_owned();
            let problem = Problem::new("the transcript is too long to be read back");
            return Err(Error::Unmet(problem.help(Some(help))));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        files.make_folder(folder).map_err(|cause| Error::unwritable(path, cause))?;
        Output::new(&self.project, path, Contents::Transcript, &[])?.write(text.as_bytes())
    }
}

/// The kind, the main text and the origin, and then the fields that say more.
fn line_of(seen: &Seen) -> String {
    let (origin, kind, fields) = (&seen.happening.origin, &seen.happening.kind, seen.fields());
    let from = format!("{}.{}", word(&origin.object), word(&origin.script));
    let mut line = format!("{} {} from {from}", kind.name(), quoted(&kind.main_text()));
    for name in fields::details(kind.name()).chain(seen.has_neighbours.then_some("region")) {
        if let Some(value) = fields.get(name).filter(|value| value.as_str() != Some("")) {
            line += &format!(" {name} {}", fields::written(value));
        }
    }
    Printable(&line).to_string()
}

/// In the unified form, with `-` for the file's lines and `+` for the run's.
fn difference(wanted: &[&str], actual: &[&str]) -> String {
    let found = TextDiff::configure().timeout(TIME_TO_COMPARE).diff_slices(wanted, actual);
    let mut lines = vec!["`-` is only in the file, and `+` only in this run".to_owned()];
    for hunk in found.unified_diff().context_radius(CONTEXT_LINES).iter_hunks() {
        lines.push(hunk.header().to_string());
        let changes = hunk.iter_changes();
        lines.extend(changes.map(|change| format!("{} {}", change.tag(), change.value())));
    }
    if lines.len() > SHOWN_LINES {
        let more = lines.split_off(SHOWN_LINES).len();
        lines.push(format!("and {more} more lines"));
    }
    lines.join("\n")
}
