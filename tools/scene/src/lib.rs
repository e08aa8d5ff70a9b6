//! Objects' folders, the scene language and its player. Internal to lslvm: nothing here is a stable
//! interface, but what the `lslvm` crate re-exports.
//!
//! A [`Project`] reads and compiles scripts, through the [`Files`] trait. A [`Scene`] is parsed
//! into plain data. A [`Player`] carries its steps out in a [`World`], which loads objects' folders
//! as they are named.
//!
//! Nothing here prints. What goes on is told to [`Observer`]s, and what goes wrong is an [`Error`]
//! that the caller renders.
#![forbid(unsafe_code)]

mod dry_run;
mod embedding;
mod error;
pub mod fields;
pub mod files;
mod language;
mod notecard;
mod objects;
mod output;
mod player;
mod problem;
mod project;
mod settings;
pub mod typed;
pub mod wording;

pub use dry_run::DryRun;
pub use embedding::ScenePlayer;
pub use error::{Error, Warning};
pub use files::Files;
pub use language::{KnownNames, Scene, Test, complete};
pub use notecard::Notecard;
pub use objects::{
    ItemKind, ItemSettings, LinkedScript, Manifest, PRIM_TOML, PrimToml, Scripts, UploadOptions,
    has_prim_toml,
};
pub use output::{Contents, Output};
pub use player::{Blessing, Checkpoint, Observer, Player, Regions, World, wait_for_clips};
pub use problem::{Diagnostics, Place, Problem};
pub use project::{Compilation, Dialect, PROJECT_TOML, Project, SourceFile, project_file_above};
pub use settings::{BackendName, BuildSettings, MemoryChoice, Pace, ProfileName, WorldSettings};
