//! The command line.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use lslvm_compiler::Lint;
use lslvm_scene::files::Disk;
use lslvm_scene::{
    BackendName, BuildSettings, Dialect, MemoryChoice, ProfileName, Project, WorldSettings, typed,
};
use lslvm_vm::MAX_LIMIT;

use crate::commands::AnimCommand;
use crate::failure::Failure;
use crate::page::Page;

/// Runs Second Life's scripting language, LSL, outside Second Life.
#[derive(Parser)]
#[command(name = "lslvm", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a script, an object's folder or a scene, or resume a saved world
    Run(RunOptions),
    /// Play scenes as tests
    Test(TestOptions),
    /// Compile scripts, and say whether each fits each memory budget
    Check(CheckOptions),
    /// Run, and explain where each script's memory went
    Memory(MemoryOptions),
    /// Time the back ends on scripts, folders or scenes
    Bench(BenchOptions),
    /// Work on BVH and .anim files
    #[command(subcommand)]
    Anim(AnimCommand),
    /// Write a compiled script, which runs without its source
    Build(BuildOptions),
    /// Show a stage of compilation
    Dump(DumpOptions),
    /// Print a script that makes a shell complete lslvm's arguments
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct RunOptions {
    /// A script, an object's folder, a `.scene` file, or a saved object or world
    #[arg(required_unless_present = "interactive")]
    pub path: Option<PathBuf>,
    /// What executes the scripts [default: auto]
    #[arg(long, value_enum)]
    pub backend: Option<BackendName>,
    #[command(flatten)]
    pub world: WorldOptions,
    /// Take lines of a scene at a prompt
    #[arg(long, short)]
    pub interactive: bool,
    /// Pace the world by the wall clock
    #[arg(long)]
    pub realtime: bool,
    /// At the end, save the world; or with `.lslo`, the first object
    #[arg(long, value_name = "OUT.lslw")]
    pub save: Option<PathBuf>,
    /// Save the world and restore it after each line, which must change nothing
    #[arg(long)]
    pub reload: bool,
    /// Draw the avatars as an animated .gif, a .png contact sheet, or a .glb
    #[arg(long, value_name = "OUT")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub frame_rate: FrameRate,
    #[command(flatten)]
    pub report: ReportOption,
}

#[derive(Args)]
pub struct MemoryOptions {
    /// A script, an object's folder, or a `.scene` file
    pub path: PathBuf,
    /// What executes the scripts [default: auto]
    #[arg(long, value_enum)]
    pub backend: Option<BackendName>,
    #[command(flatten)]
    pub world: WorldOptions,
    #[command(flatten)]
    pub report: ReportOption,
}

#[derive(Args)]
pub struct ReportOption {
    /// Write a self-contained page, with charts
    #[arg(long, value_name = "OUT.html")]
    pub report: Option<PathBuf>,
}

impl ReportOption {
    /// Its title is `what`, and then the first of the run's inputs.
    pub fn page(
        &self,
        project: &Project,
        what: &str,
        inputs: &[PathBuf],
    ) -> Result<Option<Page>, Failure> {
        let subject = inputs.first().map_or(Path::new("the prompt"), PathBuf::as_path);
        let title = format!("{what} {}", subject.display());
        Ok(self
            .report
            .as_deref()
            .map(|path| Page::new(project, path, inputs, title))
            .transpose()?)
    }
}

#[derive(Args)]
pub struct FrameRate {
    /// The picture's frames a second
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = value_parser!(u16).range(1..=240))]
    pub fps: u16,
}

#[derive(Args)]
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
}

impl DialectOptions {
    /// The machine's own files, read in this dialect.
    pub fn project(&self) -> Project {
        let dialect = Dialect {
            extensions: self.extensions,
            include_folders: self.include.clone(),
            defines: self.define.clone(),
            always_preprocesses: self.preprocess,
            includes_once: self.include_once,
            allowed: self.allow.clone(),
        };
        Project::new(Arc::new(Disk), dialect)
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn define(text: &str) -> Result<String, String> {
    lslvm_compiler::check_define(text).map(|()| text.into())
}

#[derive(Args)]
pub struct TestOptions {
    /// Scenes, or folders to find `.scene` files under
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// What executes the scripts [default: auto]
    #[arg(long, value_enum)]
    pub backend: Option<BackendNames>,
    #[command(flatten)]
    pub world: WorldOptions,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write how often each line of LSL ran, as lcov
    #[arg(long, value_name = "FILE")]
    pub coverage: Option<PathBuf>,
    /// Save the world and restore it after each line, which must change nothing
    #[arg(long, conflicts_with = "coverage")]
    pub reload: bool,
    /// Scenes to play at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BackendNames {
    /// The bytecode interpreter; its own profile is lso
    Interp,
    /// Machine code from Cranelift; its own profile is mono
    Jit,
    /// The interpreter, and then machine code for what is hot; its own profile is mono
    Auto,
    /// Interp and jit in turn
    Both,
}

impl BackendNames {
    pub fn each(self) -> &'static [BackendName] {
        match self {
            Self::Interp => &[BackendName::Interp],
            Self::Jit => &[BackendName::Jit],
            Self::Auto => &[BackendName::Auto],
            Self::Both => &[BackendName::Interp, BackendName::Jit],
        }
    }
}

#[derive(Args)]
pub struct CheckOptions {
    /// Scripts or scenes, or folders to find scripts under
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub dialect: DialectOptions,
    /// Fail if there is any warning
    #[arg(long)]
    pub deny_warnings: bool,
    /// Fail a script that starts with less memory free, under mono unless another profile is named
    #[arg(long, value_name = "BYTES")]
    pub min_free: Option<u32>,
    /// Write one JSON object for each file
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct BenchOptions {
    /// Scripts, objects' folders or scenes, each timed by itself
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub world: WorldOptions,
    /// Ignored: all are always timed
    #[arg(long, value_enum)]
    pub backend: Option<BackendNames>,
    /// Timed runs on each back end [default: 5 to 25, as fit in a second]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub runs: Option<u32>,
    #[command(flatten)]
    pub report: ReportOption,
}

#[derive(Args)]
pub struct BuildOptions {
    /// The script, as LSL or as IR
    pub file: PathBuf,
    /// Where to write it [default: beside the script]
    #[arg(long, short, value_name = "OUT.lslc")]
    pub output: Option<PathBuf>,
    /// Leave out the source's name, its lines and the names of locals
    #[arg(long)]
    pub strip: bool,
    #[command(flatten)]
    pub dialect: DialectOptions,
}

#[derive(Args)]
pub struct DumpOptions {
    pub stage: DumpStage,
    /// The script
    pub file: PathBuf,
    #[command(flatten)]
    pub dialect: DialectOptions,
    /// With `source`: the text that Firestorm's preprocessor has saved in the script's first comment
    #[arg(long)]
    pub original: bool,
    /// The price list to compile for [default: lso for bytecode, mono for machine code]
    #[arg(long, value_name = "PROFILE")]
    pub memory: Option<ProfileName>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DumpStage {
    /// Plain LSL, once preprocessed, to paste in-world
    Source,
    /// The typed IR that both back ends run
    Ir,
    /// The interpreter's bytecode
    Bytecode,
    /// Cranelift's IR, optimised
    Clif,
    /// The JIT's machine code
    Asm,
}

/// The options of every command that runs scripts.
#[derive(Args)]
pub struct WorldOptions {
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub dialect: DialectOptions,
    /// World time to run for, such as 500ms, 90s or 2h [default: 60s, or to the end of a scene or a bench]
    #[arg(long = "for", value_name = "DURATION", value_parser = duration)]
    pub duration: Option<Duration>,
    /// Seeds random numbers, keys and --shuffle
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Run the scripts in a new order each frame, to expose races
    #[arg(long)]
    pub shuffle: bool,
    /// Fail if a script calls a function that is not simulated
    #[arg(long)]
    pub strict: bool,
    /// Write one JSON object a line
    #[arg(long)]
    pub json: bool,
}

impl WorldOptions {
    pub fn settings(&self, backend: Option<BackendName>) -> WorldSettings {
        let (backend, memory) = (backend.map(Into::into), self.limits.choice());
        WorldSettings {
            build: BuildSettings { backend, memory, ..BuildSettings::default() },
            seed: self.seed,
            shuffle: self.shuffle,
            time_limit: self.duration,
            strict: self.strict,
            ..WorldSettings::default()
        }
    }
}

const LIMITS: RangeInclusive<i64> = 0..=MAX_LIMIT as i64;

pub const DEFAULT_DURATION: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct LimitOptions {
    /// The memory limit and price list [default: the back end's own]
    #[arg(long, value_name = "PROFILE")]
    pub memory: Option<ProfileName>,
    /// A limit to use in place of the profile's
    #[arg(long, value_name = "BYTES", value_parser = value_parser!(u32).range(LIMITS))]
    pub memory_limit: Option<u32>,
}

impl LimitOptions {
    pub fn choice(&self) -> MemoryChoice {
        MemoryChoice { profile: self.memory.map(Into::into), limit: self.memory_limit }
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    typed::duration(text).map_err(|cause| format!("{cause}; write it like 500ms, 90s or 2h"))
}
