//! One timed compilation and run.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lslvm_scene::files::{Disk, stem};
use lslvm_scene::{BackendName, Error, Project, SourceFile};
use lslvm_vm::{Fault, MemoryUsage, Profile};
use lslvm_world::{Ending, HappeningKind, Region, Settings, Visitor, WorldTime};

use crate::failure::Failure;
use crate::options::WorldOptions;

pub struct Trial {
    /// From source text to code that is ready to run.
    pub compile_time: Duration,
    pub run_time: Duration,
    pub world_time: WorldTime,
    pub ending: Ending,
    /// A hash of everything that happened, but not of when.
    pub output: u64,
    pub fault: Option<Fault>,
    pub unsimulated: BTreeSet<&'static str>,
    pub profile: Profile,
    pub memory: MemoryUsage,
}

impl Trial {
    /// `patience` is a limit on real time.
    pub fn run(
        project: &Project,
        file: &SourceFile,
        backend: BackendName,
        options: &WorldOptions,
        deadline: WorldTime,
        patience: Option<Duration>,
    ) -> Result<Self, Failure> {
        let memory = options.limits.choice();
        let asked = memory.profile.or(file.saved_profile());
        let profile = asked.unwrap_or(memory.profile_on(Some(backend.into())));
        let start = Instant::now();
        let compilation = project.compile(file, project.dialect.compiler_options());
        let script = project.pipeline.script(compilation.output.ok_or(Failure::SCRIPT)?);
        let code = script
            .for_region(backend.into(), profile, memory.limit_under(profile), file.path())
            .map_err(|cause| Error::unrunnable(file.path(), cause))?;
        let compile_time = start.elapsed();

        let name = stem(&Disk, file.path().as_ref());
        let mut region = Region::new(Settings { seed: options.seed, shuffle: options.shuffle });
        let owner = region.add_avatar(Visitor::new("owner"));
        region.place_script(&name, code, owner);
        let mut output = DefaultHasher::new();
        let mut unsimulated = BTreeSet::new();
        let mut fault = None;
        let start = Instant::now();
        let ended = region.run_until(deadline, |happenings| {
            for happening in happenings {
                if let HappeningKind::Unsimulated { function } = happening.kind {
                    unsimulated.insert(function);
                }
                match &happening.kind {
                    // A collision's figures belong to the profile.
                    HappeningKind::Fault(stop) => {
                        fault.insert(stop.clone()).to_string().hash(&mut output)
                    }
                    other => format!("{other:?}").hash(&mut output),
                }
            }
            let impatient = patience.is_some_and(|patience| start.elapsed() > patience);
            if impatient { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(Self {
            compile_time,
            run_time: start.elapsed(),
            world_time: region.now(),
            ending: ended.continue_value().unwrap_or(Ending::TimeUp),
            output: output.finish(),
            fault,
            unsimulated,
            profile,
            memory: region
                .memory_reports()
                .next()
                .expect("the script is reported even if it has gone")
                .usage,
        })
    }
}
