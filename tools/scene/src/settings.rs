//! The choices that a run is made with.

use std::time::Duration;

use lslvm_engine::Backend;
use lslvm_vm::Profile;
use serde::Deserialize;

#[derive(Clone, Copy, Default)]
pub struct WorldSettings {
    pub build: BuildSettings,
    /// Seeds random numbers, keys and the shuffling.
    pub seed: u64,
    /// Whether scripts take their turns in a new order each frame.
    pub shuffle: bool,
    /// The world time after which nothing more runs.
    pub time_limit: Option<Duration>,
    /// Whether it is an error when the time limit cuts off an action, as it is for an expectation.
    pub must_finish: bool,
    /// Whether an unsimulated function or a bad clip fails the run, at its end.
    pub strict: bool,
    /// Whether the world is saved and restored after each line.
    pub reloads: bool,
    /// Whether observers are told of each handler and library call.
    pub traces: bool,
    /// Whether a transcript that differs is written anew.
    pub blesses: bool,
}

/// How scripts are built, where an item's own settings do not say.
#[derive(Clone, Copy, Default)]
pub struct BuildSettings {
    /// `None` is the command's default.
    pub backend: Option<Backend>,
    pub memory: MemoryChoice,
    /// Whether scripts get the profile that they would have if `backend` were `None`.
    pub ignores_backend_profile: bool,
    pub pace: Pace,
    /// Whether scripts count how often each line runs.
    pub counts_visits: bool,
    /// Whether scripts can be debugged and profiled.
    pub has_probes: bool,
    /// Whether every global can be set from outside, even one that nothing assigns.
    pub opens_globals: bool,
    /// Surveys the scripts' memory under this profile, even those that are too large for it.
    pub surveyed: Option<Profile>,
}

impl BuildSettings {
    pub fn backend(self) -> Backend {
        self.backend.unwrap_or(BackendName::default().into())
    }
}

/// What is `None` follows from the back end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct MemoryChoice {
    pub profile: Option<Profile>,
    pub limit: Option<u32>,
}

impl MemoryChoice {
    /// The chosen profile; or else the one that the script's file was `saved` for, by `//lsl2` or
    /// `//mono`; or else the back end's own.
    pub fn profile_on(self, backend: Backend, saved: Option<Profile>) -> Profile {
        let own = if backend == Backend::Interpreter { Profile::Lso } else { Profile::Mono };
        self.profile.or(saved).unwrap_or(own)
    }

    /// A limit that was chosen together with a profile does not apply to the other profile.
    pub fn limit_under(self, profile: Profile) -> u32 {
        let applies = self.profile.is_none_or(|chosen| chosen == profile);
        self.limit.filter(|_| applies).unwrap_or(profile.default_limit())
    }
}

// The command's help shows the comments on the variants of these three.

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum BackendName {
    /// The bytecode interpreter; its own profile is lso
    Interp,
    /// Machine code from Cranelift; its own profile is mono
    Jit,
    /// The interpreter, and then machine code for what is hot; its own profile is mono
    #[default]
    Auto,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum ProfileName {
    /// 16,384 bytes, priced as Second Life's LSO
    Lso,
    /// 65,536 bytes, priced as an estimate of Second Life's Mono
    Mono,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Pace {
    /// Text and lists take little world time
    #[default]
    Quick,
    /// They take as long as in Second Life, so that time-outs and full queues show
    Grid,
}

impl BackendName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Interp => "interp",
            Self::Jit => "jit",
            Self::Auto => "auto",
        }
    }
}

impl From<BackendName> for Backend {
    fn from(name: BackendName) -> Self {
        match name {
            BackendName::Interp => Backend::Interpreter,
            BackendName::Jit => Backend::Jit,
            BackendName::Auto => Backend::Auto,
        }
    }
}

impl From<ProfileName> for Profile {
    fn from(name: ProfileName) -> Self {
        match name {
            ProfileName::Lso => Profile::Lso,
            ProfileName::Mono => Profile::Mono,
        }
    }
}
