//! One timed compilation and run.

use std::time::{Duration, Instant};

use lslvm_scene::{BackendName, Observer, Player, Problem, Warning};
use lslvm_world::{Ending, MemoryReport, WorldTime};

use super::subject::Subject;
use super::transcript::Transcript;
use crate::commands::run::verdict;
use crate::failure::Failure;

pub struct Trial {
    /// From the objects' files to code that is ready to run.
    pub compile_time: Duration,
    pub run_time: Duration,
    pub world_time: WorldTime,
    pub ending: Ending,
    pub transcript: Transcript,
    pub warnings: Vec<Warning>,
    /// How `run` would have ended.
    pub verdict: Result<(), Failure>,
    pub scripts: usize,
    /// Of the script that came nearest to its limit.
    pub memory: MemoryReport,
}

impl Trial {
    /// Plays the subject's scene, and runs on until `deadline`.
    pub fn run(
        subject: &Subject,
        backend: BackendName,
        deadline: WorldTime,
        mut transcript: Transcript,
    ) -> Result<Self, Failure> {
        let mut world = subject.world(backend);
        let mut warnings = Vec::new();
        let start = Instant::now();
        let observers: [&mut dyn Observer; 2] = [&mut transcript, &mut warnings];
        let mut player = Player::new(&mut world, observers);
        let ended = player.play(&subject.scene).and_then(|()| player.run_on(deadline));
        let total_time = start.elapsed();
        let ending = ended.map_err(|error| {
            // A fault is the likeliest reason for a scene's line to fail.
            let fault = transcript.fault.take().unwrap_or_default();
            Failure::Described { status: 0, text: fault }.and(error.into())
        })?;

        let reports: Vec<_> = world.regions.memory_reports().collect();
        let scripts = reports.len();
        let room = |report: &MemoryReport| i64::from(report.usage.limit) - report.usage.peak as i64;
        let memory = reports.into_iter().min_by_key(room).ok_or_else(|| {
            let name = subject.name();
            Failure::unusable(Problem::new(format_args!("`{name}` has no script to time")))
        })?;
        Ok(Self {
            compile_time: world.loading_time(),
            run_time: total_time.saturating_sub(world.loading_time()),
            world_time: world.now(),
            ending,
            transcript,
            warnings,
            verdict: verdict(&world),
            scripts,
            memory,
        })
    }
}
