//! A scene that a played scene includes is a part of that one, and is not played by itself.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use lslvm_scene::{Project, Scene};

/// Its sets and keys hold real paths.
pub struct Inclusion<'a> {
    project: &'a Project,
    /// The files that each file's `include` lines name, whether or not those lines are played.
    named_by: HashMap<PathBuf, Vec<PathBuf>>,
    reached: HashSet<PathBuf>,
}

impl<'a> Inclusion<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, named_by: HashMap::new(), reached: HashSet::new() }
    }

    /// The scenes with their indexes, each before those that it may include.
    pub fn includers_first(&mut self, paths: Vec<PathBuf>) -> Vec<(usize, PathBuf)> {
        let mut numbered = Vec::from_iter(paths.into_iter().enumerate());
        numbered.sort_by_cached_key(|(_, path)| Reverse(self.all_named_from(path).len()));
        numbered
    }

    pub fn is_reached(&self, path: &Path) -> bool {
        self.project.files.real_path(path).is_ok_and(|real| self.reached.contains(&real))
    }

    /// Notes that a scene is played. One that cannot be read fails for all the files that it names.
    pub fn play(&mut self, path: &Path, scene: Option<&Scene>) {
        let files = &*self.project.files;
        let reached = match scene {
            Some(scene) => scene.included.iter().flat_map(|path| files.real_path(path)).collect(),
            None => self.all_named_from(path),
        };
        self.reached.extend(reached);
    }

    /// The file itself, and all that `include` lines lead to from there.
    fn all_named_from(&mut self, path: &Path) -> HashSet<PathBuf> {
        let (project, files) = (self.project, &*self.project.files);
        let (mut found, mut unread) = (HashSet::new(), vec![path.to_owned()]);
        while let Some(path) = unread.pop() {
            // A pipe can be read only once.
            let Some(real) = files.real_path(&path).ok().filter(|real| files.is_file(real)) else {
                continue;
            };
            if found.insert(real.clone()) {
                let read = || Scene::files_included_by(project, &path);
                unread.extend_from_slice(self.named_by.entry(real).or_insert_with(read));
            }
        }
        found
    }
}
