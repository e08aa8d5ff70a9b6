//! The options that several commands share, and that a project's `lslvm.toml` can give.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use lslvm_compiler::Lint;
use lslvm_scene::{
    BackendName, BuildSettings, Dialect, Files, MemoryChoice, Pace, ProfileName, Project,
    WorldSettings, typed,
};
use lslvm_vm::MAX_LIMIT;
use lslvm_world::HappeningKind;

#[derive(Args, Clone)]
pub struct DialectOptions {
    /// Let scripts call lslvm's own functions, which Second Life does not have
    #[arg(long)]
    extensions: bool,
    /// A folder in which `#include` looks, after the script's own
    #[arg(long, short = 'I', value_name = "FOLDER", value_parser = folder)]
    include: Vec<PathBuf>,
    /// Define a macro, by default as 1
    #[arg(long, short = 'D', value_name = "NAME[=TEXT]", value_parser = define)]
    define: Vec<String>,
    /// Preprocess even a script that has no directive, and so drop what it does not use
    #[arg(long)]
    preprocess: bool,
    /// Include each file only once, as Linden Lab's VS Code plug-in does
    #[arg(long)]
    include_once: bool,
    /// Switch off the warnings of these names
    #[arg(long, short = 'A', value_name = "WARNING", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Lint::NAMES).try_map(|name| name.to_lowercase().parse::<Lint>()), hide_possible_values = true)]
    allow: Vec<Lint>,
    /// Take no options from `lslvm.toml`
    #[arg(long)]
    pub no_project: bool,
}

impl DialectOptions {
    /// These options, and the project's where they do not clash.
    pub fn or(&self, project: &Self) -> Self {
        let name = |define: &String| define.split(['=', '(']).next().map(str::to_owned);
        let is_kept = |define: &&String| self.define.iter().all(|own| name(own) != name(define));
        Self {
            extensions: self.extensions || project.extensions,
            include: [&self.include[..], &project.include].concat(),
            define: project.define.iter().filter(is_kept).chain(&self.define).cloned().collect(),
            preprocess: self.preprocess || project.preprocess,
            include_once: self.include_once || project.include_once,
            allow: [&self.allow[..], &project.allow].concat(),
            no_project: self.no_project,
        }
    }

    /// These files, read in this dialect.
    pub fn project(&self, files: &Arc<dyn Files>) -> Project {
        let dialect = Dialect {
            extensions: self.extensions,
            include_folders: self.include.clone(),
            defines: self.define.clone(),
            always_preprocesses: self.preprocess,
            includes_once: self.include_once,
            allowed: self.allow.clone(),
        };
        Project::new(files.clone(), dialect)
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn define(text: &str) -> Result<String, String> {
    lslvm_compiler::check_define(text).map(|()| text.into())
}

/// The options of every command that runs scripts.
#[derive(Args, Clone)]
pub struct WorldOptions {
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub dialect: DialectOptions,
    /// World time to run for, such as 500ms, 90s or 2h [default: 60s, or to the end of a scene or a bench]
    #[arg(long = "for", value_name = "DURATION", value_parser = duration)]
    pub duration: Option<Duration>,
    /// Seeds random numbers, keys and --shuffle [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How much world time text, lists and the library take [default: quick]
    #[arg(long, value_enum)]
    pub pace: Option<Pace>,
    /// Run the scripts in a new order each frame, to expose races
    #[arg(long)]
    pub shuffle: bool,
    /// Fail if a script calls a function that is not simulated
    #[arg(long)]
    pub strict: bool,
    /// Report each handler that starts, and each library call that needs a world
    #[arg(long)]
    pub trace: bool,
    /// Write one JSON object a line
    #[arg(long)]
    pub json: bool,
}

impl WorldOptions {
    pub fn or(&self, project: &Self) -> Self {
        Self {
            limits: self.limits.or(&project.limits),
            dialect: self.dialect.or(&project.dialect),
            duration: self.duration.or(project.duration),
            seed: self.seed.or(project.seed),
            pace: self.pace.or(project.pace),
            shuffle: self.shuffle || project.shuffle,
            strict: self.strict || project.strict,
            trace: self.trace || project.trace,
            json: self.json,
        }
    }

    pub fn settings(&self, backend: Option<BackendName>) -> WorldSettings {
        let (backend, memory) = (backend.map(Into::into), self.limits.choice());
        WorldSettings {
            build: BuildSettings {
                backend,
                memory,
                pace: self.pace.unwrap_or_default(),
                ..BuildSettings::default()
            },
            seed: self.seed.unwrap_or(0),
            traces: self.trace,
            shuffle: self.shuffle,
            time_limit: self.duration,
            strict: self.strict,
            ..WorldSettings::default()
        }
    }
}

const LIMITS: RangeInclusive<i64> = 0..=MAX_LIMIT as i64;

pub const DEFAULT_DURATION: Duration = Duration::from_secs(60);

#[derive(Args, Clone)]
pub struct LimitOptions {
    /// The memory limit and price list [default: the back end's own]
    #[arg(long, value_name = "PROFILE")]
    pub memory: Option<ProfileName>,
    /// A limit to use in place of the profile's
    #[arg(long, value_name = "BYTES", value_parser = value_parser!(u32).range(LIMITS))]
    pub memory_limit: Option<u32>,
}

impl LimitOptions {
    /// A project's limit goes with its profile, so naming the other profile sets it aside.
    pub fn or(&self, project: &Self) -> Self {
        let is_other_profile = self.memory.zip(project.memory).is_some_and(|(a, b)| a != b);
        let limit = project.memory_limit.filter(|_| !is_other_profile);
        Self { memory: self.memory.or(project.memory), memory_limit: self.memory_limit.or(limit) }
    }

    pub fn choice(&self) -> MemoryChoice {
        MemoryChoice { profile: self.memory.map(Into::into), limit: self.memory_limit }
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    typed::duration(text).map_err(|cause| format!("{cause}; write it like 500ms, 90s or 2h"))
}

/// Which lines a run prints.
#[derive(Args, Clone, Default)]
pub struct ShownKinds {
    /// Print only these kinds, such as chat,dialog,action
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kinds(), hide_possible_values = true)]
    only: Vec<String>,
    /// Print all but these kinds, such as link_message
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kinds(), hide_possible_values = true)]
    hide: Vec<String>,
}

fn kinds() -> PossibleValuesParser {
    PossibleValuesParser::new(HappeningKind::NAMES.iter().chain(&["action", "memory"]))
}

impl ShownKinds {
    pub fn has(&self, kind: &str) -> bool {
        let is_in = |kinds: &[String]| kinds.iter().any(|listed| listed == kind);
        (self.only.is_empty() || is_in(&self.only)) && !is_in(&self.hide)
    }

    /// Whether it asks by name for what only `--trace` gives.
    pub fn needs_traces(&self) -> bool {
        self.only.iter().any(|kind| HappeningKind::is_traced(kind))
    }

    /// Either option on the command line sets both of the project's aside.
    pub fn or(&self, project: &Self) -> Self {
        if self.only.is_empty() && self.hide.is_empty() { project.clone() } else { self.clone() }
    }
}
