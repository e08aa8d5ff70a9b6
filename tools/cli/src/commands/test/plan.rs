//! Which scenes there are, what each is played with, and the names of their tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_scene::{BackendName, Error, KnownNames, Problem, Project, Scene, WorldSettings};

use super::inclusion::Inclusion;
use crate::failure::Failure;
use crate::options::{Projects, TestOptions};

/// One scene on one back end.
pub struct Suite {
    pub project: Project,
    pub settings: WorldSettings,
    /// A scene that cannot be read is one case, which fails.
    pub scene: Result<Arc<Scene>, Failure>,
    /// Its named tests in their order. Then the scene itself, unless it ends in one of those.
    pub cases: Vec<Case>,
}

pub struct Case {
    pub path: PathBuf,
    pub test: Option<String>,
    pub backend: BackendName,
    /// The path, the test's name, and the back end if there are two.
    pub name: String,
}

pub fn suites(
    paths: Vec<PathBuf>,
    options: &TestOptions,
    projects: &mut Projects,
) -> Result<Vec<Suite>, Failure> {
    let (mut suites, mut names) = (Vec::new(), Vec::new());
    let plain = options.world.dialect.project(&projects.files);
    let mut inclusion = Inclusion::new(&plain);
    for (index, path) in inclusion.includers_first(paths) {
        if inclusion.is_reached(&path) && !options.paths.contains(&path) {
            continue;
        }
        let defaults = projects.around(&path)?;
        let chosen = options.world.or(&defaults.world);
        let project = chosen.dialect.project(&projects.files);
        let mut scene = Scene::read(&project, &path, KnownNames::default());
        inclusion.play(&path, scene.as_ref().ok());
        if let (Ok(scene), Some(text)) = (&mut scene, &options.filter)
            && !full_name(&path, None).contains(text)
        {
            names.extend(scene.tests().map(|test| test.name.clone()));
            scene.keep_tests(|test| full_name(&path, Some(&test.name)).contains(text));
            if scene.tests().next().is_none() {
                continue;
            }
        }
        let scene = scene.map(Arc::new).map_err(Failure::from);
        let backends =
            options.backend.or(defaults.backend).map_or(&[BackendName::Auto][..], |it| it.each());
        for &backend in backends {
            let mut settings = chosen.settings(Some(backend));
            settings.build.counts_visits = options.coverage.is_some();
            (settings.must_finish, settings.reloads, settings.blesses) =
                (true, options.reload, options.bless);
            let case = |test: Option<&str>| {
                let mut name = full_name(&path, test);
                if backends.len() > 1 {
                    name += &format!(" ({})", backend.as_str());
                }
                Case { path: path.clone(), test: test.map(str::to_owned), backend, name }
            };
            let tests =
                scene.iter().flat_map(|scene| scene.tests()).map(|test| case(Some(&test.name)));
            let own = scene.iter().all(|scene| scene.ends_outside_tests()).then(|| case(None));
            let cases = tests.chain(own).collect();
            let suite = Suite { project: project.clone(), settings, scene: scene.clone(), cases };
            suites.push((index, suite));
        }
    }
    suites.sort_by_key(|&(index, _)| index);
    match &options.filter {
        Some(text) if suites.is_empty() => Err(no_match(text, &names).into()),
        _ => Ok(suites.into_iter().map(|(_, suite)| suite).collect()),
    }
}

fn full_name(path: &Path, test: Option<&str>) -> String {
    test.map_or(path.display().to_string(), |test| format!("{}: {test}", path.display()))
}

fn no_match(text: &str, names: &[String]) -> Error {
    let help = lslvm_compiler::suggest(text, names.iter().map(String::as_str));
    Error::Mistake(Problem::new(format_args!("no test's name has {text:?} in it")).help(help))
}
