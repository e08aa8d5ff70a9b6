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
use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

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
        let mut indexed = self.open.get(&path)?.text.clone();
        // Many edits usually come last to first, and then the positions of one text serve for all.
        let (mut edited, mut first_edited) = (indexed.as_str().to_owned(), None);
        for TextDocumentContentChangeEvent { range, text: new, .. } in changes {
            let range =
                range.unwrap_or(Range { end: Position::new(u32::MAX, 0), ..Range::default() });
            if first_edited.is_some_and(|first| indexed.offset(range.end.max(range.start)) >= first)
            {
                indexed = self.replace_text(uri.clone(), edited);
                edited = indexed.as_str().to_owned();
            }
            let [start, end] = [range.start, range.end].map(|it| indexed.offset(it));
            edited.replace_range(start as usize..end.max(start) as usize, &new);
            first_edited = Some(start);
        }
        let text = self.replace_text(uri.clone(), edited);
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

    /// The way by which the editor has reached a file, since includes are looked for beside a link.
    pub fn as_opened(&self, path: &Path) -> PathBuf {
        self.open.get(path).map_or(path, |document| document.text.path()).into()
    }

    /// The open document, if this source is one. Of a script that Firestorm has saved it may be only a half.
    pub fn text_of(&self, source: &Arc<Source>) -> Rc<Text> {
        let path = Path::new(source.name());
        let open = self.open.get(&identity(path)).map(|document| document.text.clone());
        let uri = open.as_ref().map_or_else(|| uri_of(path), |text| text.uri.clone());
        open.filter(|text| text.as_str() == source.text())
            .unwrap_or_else(|| Text::new(source.clone(), uri).into())
    }

    pub fn options(&mut self, path: &Path) -> Rc<Options> {
        let files: Arc<dyn Files> = self.overlay.clone();
        let opened = self.as_opened(path);
        let find = || {
            let path = &*opened;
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

    /// The script, and then all that it includes, in any branch and after any mistake.
    pub fn texts_in(&mut self, script: &Path) -> Vec<Rc<Text>> {
        let (project, script) = (&self.options(script).project, self.as_opened(script));
        let Ok(file) = project.read_text(&script) else { return Vec::new() };
        if !file.source.text().contains("include") {
            return vec![self.text_of(&file.source)];
        }
        let mut texts = Vec::from_iter(
            project.preprocess(&file).diagnostics.files.iter().map(|it| self.text_of(it)),
        );
        let (mut seen, mut unread) =
            (BTreeSet::from_iter(texts.iter().map(|it| identity(it.path()))), texts.clone());
        while let Some(text) = unread.pop() {
            let names = text.outline().includes.iter().map(|&name| text.slice(name));
            for file in names.filter_map(|name| project.read_included(&script, name, text.path())) {
                let found =
                    seen.insert(identity(file.path().as_ref())).then(|| self.text_of(&file.source));
                texts.extend(found.clone());
                unread.extend(found);
            }
        }
        texts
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
        let mut includers = Vec::from_iter(self.includers_of(path));
        includers.sort_by_key(|script| !self.open.contains_key(script));
        let is_whole = |script: &&PathBuf| {
            self.texts_in(script).iter().any(|text| text.top_level("default").is_some())
        };
        includers.iter().find(is_whole).cloned().unwrap_or(path.into())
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
