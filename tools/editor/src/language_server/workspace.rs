//! The files that are open, the scripts that they are part of, and the options of each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use lslvm_compiler::Source;
use lslvm_scene::files::{extension, files_under, is_scene, is_script};
use lslvm_scene::{
    Dialect, Error, Files, ItemSettings, MemoryChoice, PrimToml, Project, project_file_above,
};
use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::text::{Text, path_of, uri_of};
use crate::overlay::{Overlay, identity};

/// Gives the options of the project that a path is in.
pub type FindOptions<'a> =
    dyn Fn(&Path, &Arc<dyn Files>) -> Result<(Project, MemoryChoice), Error> + 'a;

pub struct Workspace<'a> {
    overlay: Arc<Overlay>,
    find_options: &'a FindOptions<'a>,
    /// The editor's own folders.
    pub folders: Vec<PathBuf>,
    /// By its [`identity`], as all paths here are.
    pub open: BTreeMap<PathBuf, Document>,
    /// These two are known until some file changes on disk.
    options: HashMap<PathBuf, Rc<Options>>,
    /// For a folder: each script under it that includes files, and those files.
    inclusions: HashMap<PathBuf, Rc<Inclusions>>,
}

type Inclusions = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

pub struct Document {
    pub text: Rc<Text>,
    pub version: i32,
    pub is_scene: bool,
}

pub struct Options {
    pub project: Project,
    pub memory: MemoryChoice,
    pub item: ItemSettings,
    /// What is wrong with the files that they come from.
    pub errors: Vec<Error>,
}

impl<'a> Workspace<'a> {
    pub fn new(find_options: &'a FindOptions<'a>) -> Self {
        Self {
            overlay: Arc::default(),
            find_options,
            folders: Vec::new(),
            open: BTreeMap::new(),
            options: HashMap::new(),
            inclusions: HashMap::new(),
        }
    }

    /// These three give the path of what has changed.
    pub fn open(
        &mut self,
        TextDocumentItem { uri, language_id, version, text }: TextDocumentItem,
    ) -> PathBuf {
        let path = identity(&path_of(&uri));
        let is_scene = is_scene(&path) || language_id.ends_with("scene");
        let text = self.replace_text(uri, text);
        self.open.insert(path.clone(), Document { text, version, is_scene });
        path
    }

    pub fn change(
        &mut self,
        uri: &Uri,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) -> Option<PathBuf> {
        let path = identity(&path_of(uri));
        let mut text = self.open.get(&path)?.text.clone();
        for TextDocumentContentChangeEvent { range, text: new, .. } in changes {
            let (old, whole) = (text.as_str(), [0, text.as_str().len()]);
            let [start, end] = range
                .map_or(whole, |range| [range.start, range.end].map(|it| text.offset(it) as usize));
            text = self
                .replace_text(uri.clone(), [&old[..start], &new, &old[end.max(start)..]].concat());
        }
        let document = self.open.get_mut(&path)?;
        (document.text, document.version) = (text, version);
        Some(path)
    }

    pub fn close(&mut self, uri: &Uri) -> PathBuf {
        let path = identity(&path_of(uri));
        self.overlay.set(&path, None);
        self.open.remove(&path);
        path
    }

    pub fn forget_the_disk(&mut self) {
        self.options.clear();
        self.inclusions.clear();
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.open.get(&identity(&path_of(uri)))
    }

    /// The open document, if this source is one.
    pub fn text_of(&self, source: &Arc<Source>) -> Rc<Text> {
        let path = Path::new(source.name());
        let open = self.open.get(&identity(path)).map(|document| document.text.clone());
        open.unwrap_or_else(|| Text::new(source.clone(), uri_of(path)).into())
    }

    pub fn options(&mut self, path: &Path) -> Rc<Options> {
        let files: Arc<dyn Files> = self.overlay.clone();
        let find = || {
            let mut errors = Vec::new();
            let found = (self.find_options)(path, &files).map_err(|error| errors.push(error));
            let (project, memory) =
                found.unwrap_or((Project::new(files, Dialect::default()), MemoryChoice::default()));
            let prim = PrimToml::read(&project, path.parent().unwrap_or(path))
                .map_err(|error| errors.push(error));
            let item =
                prim.ok().and_then(|prim| prim.item(&project, path).cloned()).unwrap_or_default();
            Rc::new(Options { project, memory, item, errors })
        };
        self.options.entry(path.into()).or_insert_with(find).clone()
    }

    /// The script, and then all that it includes.
    pub fn texts_in(&mut self, script: &Path) -> Vec<Rc<Text>> {
        let options = self.options(script);
        let Ok(file) = options.project.read_text(script) else { return Vec::new() };
        let includes = file.source.text().contains("include");
        let sources = if includes {
            options.project.preprocess(&file).diagnostics.files
        } else {
            vec![file.source]
        };
        sources.iter().map(|source| self.text_of(source)).collect()
    }

    /// The scripts in its project, or else in the editor's folder, that include a file.
    pub fn includers_of(&mut self, path: &Path) -> BTreeSet<PathBuf> {
        let project = project_file_above(&*self.overlay, path)
            .and_then(|file| Some(identity(file.parent()?)));
        let folder = project
            .or_else(|| self.folders.iter().find(|folder| path.starts_with(folder)).cloned());
        let saved = folder.map(|folder| self.inclusions_under(&folder)).unwrap_or_default();
        // An open script may have changed since it was saved.
        let open = Vec::from_iter(
            self.open.iter().filter(|(_, it)| !it.is_scene).map(|(script, _)| script.clone()),
        );
        let closed =
            saved.iter().filter(|(script, files)| files.contains(path) && !open.contains(script));
        let mut includers = BTreeSet::from_iter(closed.map(|(script, _)| script.clone()));
        includers.extend(
            open.into_iter()
                .filter(|script| script != path && self.included_by(script).contains(path)),
        );
        includers.retain(|script| extension(script) != "lslh");
        includers
    }

    /// The script that a file is best seen as a part of: itself, unless it has no states and another includes it.
    pub fn script_around(&mut self, path: &Path) -> PathBuf {
        if self.open.get(path).is_none_or(|document| document.text.top_level("default").is_some()) {
            return path.into();
        }
        let includers = self.includers_of(path);
        let open = includers.iter().find(|script| self.open.contains_key(*script));
        open.or(includers.first()).cloned().unwrap_or(path.into())
    }

    fn included_by(&mut self, script: &Path) -> BTreeSet<PathBuf> {
        self.texts_in(script).iter().skip(1).map(|text| identity(text.path())).collect()
    }

    fn inclusions_under(&mut self, folder: &Path) -> Rc<Inclusions> {
        if !self.inclusions.contains_key(folder) {
            let files = self.overlay.clone();
            let scripts =
                files_under(&*files, &[folder.into()], "", |path| is_script(&*files, path))
                    .unwrap_or_default();
            let found = scripts.iter().map(|script| (identity(script), self.included_by(script)));
            let found = Rc::new(found.filter(|(_, included)| !included.is_empty()).collect());
            self.inclusions.insert(folder.into(), found);
        }
        self.inclusions[folder].clone()
    }

    fn replace_text(&self, uri: Uri, text: String) -> Rc<Text> {
        let path = path_of(&uri);
        let source = Source::named(&path.to_string_lossy(), text);
        self.overlay.set(&path, Some(source.text()));
        Text::new(source.into(), uri).into()
    }
}
