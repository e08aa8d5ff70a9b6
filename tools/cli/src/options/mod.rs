//! The command line.

mod picture;
mod project;
mod shared;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use lslvm_scene::{BackendName, ProfileName, Project};
pub use picture::PictureOptions;
pub use project::{ProjectOptions, Projects};
pub use shared::{
    DEFAULT_DURATION, DialectOptions, LimitOptions, ShownKinds, WorldOptions, duration,
};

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
    /// Start a project in a folder of scripts: write `lslvm.toml` and a first scene
    Init(InitOptions),
    /// Run a script, an object's folder or a scene, or resume a saved world
    Run(RunOptions),
    /// Play scenes as tests
    Test(TestOptions),
    /// Compile scripts, and say whether each fits each memory budget
    Check(CheckOptions),
    /// Run, and explain where each script's memory went
    Memory(MemoryOptions),
    /// Run, and explain where the scripts' time went
    Profile(ProfileOptions),
    /// Time the back ends on scripts, folders or scenes
    Bench(BenchOptions),
    /// Work on BVH and .anim files
    #[command(subcommand)]
    Anim(AnimCommand),
    /// Write a compiled script, which runs without its source
    Build(BuildOptions),
    /// Show a stage of compilation
    Dump(DumpOptions),
    /// Be an editor's language server, on standard input and output
    Lsp(LspOptions),
    /// Be an editor's debugger, on standard input and output
    Dap(ServerOptions),
    /// Print a script that makes a shell complete lslvm's arguments
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct LspOptions {
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub dialect: DialectOptions,
    #[command(flatten)]
    server: ServerOptions,
}

#[derive(Args)]
pub struct ServerOptions {
    /// Ignored: there is no other transport, but some editors name it
    #[arg(long)]
    stdio: bool,
}

#[derive(Args)]
pub struct InitOptions {
    /// The folder that has the scripts in it, or below it
    #[arg(default_value = ".")]
    pub folder: PathBuf,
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
    #[command(flatten)]
    pub shown: ShownKinds,
    /// Of a scene's named tests, play only those whose name has this text
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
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
    /// Draw the region as an animated .gif, a .png contact sheet, or a .glb
    #[arg(long, value_name = "OUT")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub picture: PictureOptions,
    /// In the picture, tint red whatever physics is moving
    #[arg(long, requires = "record")]
    pub tint_awake: bool,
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
pub struct ProfileOptions {
    /// A script, an object's folder, or a `.scene` file
    pub path: PathBuf,
    /// Whose memory profile the scripts get; their fuel is the same on all [default: auto]
    #[arg(long, value_enum)]
    pub backend: Option<BackendName>,
    #[command(flatten)]
    pub world: WorldOptions,
    /// Write each stack of calls with its fuel, as flame graph tools read them
    #[arg(long, value_name = "FILE")]
    pub folded: Option<PathBuf>,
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
    /// Tests to play at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Play only the tests whose name, with their scene's path, has this text
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Write anew each transcript that differs
    #[arg(long)]
    pub bless: bool,
    /// Test again whenever a file that was read changes
    #[arg(long)]
    pub watch: bool,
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
    /// The back end for a command that takes only one.
    pub fn only(self) -> Option<BackendName> {
        <[_; 1]>::try_from(self.each()).ok().map(|[name]| name)
    }

    pub fn each(self) -> &'static [BackendName] {
        match self {
            Self::Interp => &[BackendName::Interp],
            Self::Jit => &[BackendName::Jit],
            Self::Auto => &[BackendName::Auto],
            Self::Both => &[BackendName::Interp, BackendName::Jit],
        }
    }
}

#[derive(Args, Clone)]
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
    /// Write only the diagnostics, a line each
    #[arg(long, value_enum, conflicts_with = "json")]
    pub format: Option<CheckFormat>,
    /// Check again whenever a file that was read changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CheckFormat {
    /// file:line:column: severity: message
    Short,
    /// Annotations for GitHub's workflows
    Github,
}

impl CheckOptions {
    pub fn or(&self, project: &ProjectOptions) -> Self {
        Self {
            files: Vec::new(),
            limits: self.limits.or(&project.world.limits),
            dialect: self.dialect.or(&project.world.dialect),
            deny_warnings: self.deny_warnings || project.deny_warnings,
            min_free: self.min_free.or(project.min_free),
            ..*self
        }
    }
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
