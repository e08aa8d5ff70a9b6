//! The command line of `lslvm anim`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use lslvm_scene::UploadOptions;

use crate::options::{PictureOptions, duration};

#[derive(Subcommand)]
pub enum AnimCommand {
    /// Say what is in BVH and .anim files
    Info(InfoOptions),
    /// Give every joint's position at one frame or time, as JSON
    Pose(PoseOptions),
    /// Say what an upload would do to each file, and write the .anim
    Convert(ConvertOptions),
    /// Draw a file as it would play after an upload
    Render(RenderOptions),
    /// Load clips, and list the memory that each takes
    List(ListOptions),
}

#[derive(Args)]
pub struct InfoOptions {
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Write one JSON object for each file
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct PoseOptions {
    pub file: PathBuf,
    /// A BVH file's frame, from 0, in its own names, units and axes [default: 0]
    #[arg(long, value_name = "N")]
    pub frame: Option<usize>,
    /// A time into the uploaded clip, on the avatar's skeleton, in metres
    #[arg(long, value_name = "DURATION", value_parser = duration, conflicts_with = "frame")]
    pub time: Option<Duration>,
    /// Write it on one line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub upload: UploadOptions,
}

#[derive(Args)]
pub struct ConvertOptions {
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// The .anim to write, or a folder for several; without it there is only the report
    #[arg(long, short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write each report as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub upload: UploadOptions,
}

#[derive(Args)]
pub struct RenderOptions {
    pub file: PathBuf,
    /// An animated .gif, a .png contact sheet, or a .glb
    #[arg(long, short, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub picture: PictureOptions,
    /// How much to show [default: the clip, once]
    #[arg(long = "for", value_name = "DURATION", value_parser = duration)]
    pub duration: Option<Duration>,
    #[command(flatten)]
    pub upload: UploadOptions,
}

#[derive(Args)]
pub struct ListOptions {
    /// Files, or folders to find them under
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Write one JSON object for each clip, and one for the total
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub upload: UploadOptions,
}
