//! How a script that has not run stands against its limits.

use lslvm_compiler::ir::{Module, Verified};
use lslvm_compiler::{Footprint, MonoBasis};
use lslvm_engine::internal::bytecode_bytes;
use lslvm_vm::Profile;
use serde_json::{Value, json};

use crate::commands::shares::{Share, before_next_step, code_shares};

pub const PROFILES: [Profile; 2] = [Profile::Lso, Profile::Mono];

pub struct Size {
    pub footprint: Footprint,
    lso_limit: u32,
    mono_limit: u32,
    pub mono_by_function: Vec<Share>,
}

impl Size {
    pub fn of(module: &Module, limit_under: impl Fn(Profile) -> u32) -> Self {
        let (footprint, [lso_limit, mono_limit]) = (module.footprint, PROFILES.map(limit_under));
        let mono_by_function = code_shares(module, Profile::Mono, footprint.mono_estimate);
        Self { footprint, lso_limit, mono_limit, mono_by_function }
    }

    pub fn limit(&self, profile: Profile) -> u32 {
        if profile == Profile::Lso { self.lso_limit } else { self.mono_limit }
    }

    pub fn bytes(&self, profile: Profile) -> u64 {
        profile.starting_size(self.footprint)
    }

    pub fn free(&self, profile: Profile) -> i64 {
        i64::from(self.limit(profile)) - self.bytes(profile) as i64
    }

    /// `None` if the figure is no estimate.
    pub fn range(&self, profile: Profile) -> Option<[u64; 2]> {
        let is_estimate =
            profile == Profile::Mono && self.footprint.mono_basis != MonoBasis::Measured;
        is_estimate.then(|| self.footprint.mono_range(0))
    }

    /// What to say if it does not surely fit. An estimate settles nothing while the limit is within its range.
    pub fn doubt(&self, profile: Profile) -> Option<&'static str> {
        let limit = u64::from(self.limit(profile));
        let is_close =
            self.range(profile).is_some_and(|[least, most]| (least..most).contains(&limit));
        match (self.fits(profile), is_close) {
            (true, false) => None,
            (true, true) => Some("may not fit"),
            (false, true) => Some("does not fit, but may in-world"),
            (false, false) => Some("does not fit"),
        }
    }

    pub fn add_to(&self, line: &mut Value, module: Verified) {
        let Footprint { lso_code, lso_heap, mono_estimate, mono_basis } = self.footprint;
        line["bytecode_bytes"] = bytecode_bytes(module, Profile::Lso).into();
        line["lso"] = json!({
            "code": lso_code,
            "heap": lso_heap,
            "fits": self.fits(Profile::Lso),
            "free": self.free(Profile::Lso),
        });
        line["mono"] = json!({
            "estimate": mono_estimate,
            "fits": self.fits(Profile::Mono),
            "range": self.footprint.mono_range(0),
            "free": self.free(Profile::Mono),
            "basis": match mono_basis {
                MonoBasis::Modelled { .. } => "model",
                MonoBasis::Fitted => "fit",
                MonoBasis::Measured => "measured",
            },
            "before_next_step": before_next_step(self.footprint),
            "code_by_function": self.mono_by_function,
        });
    }

    fn fits(&self, profile: Profile) -> bool {
        profile.admit(self.footprint, self.limit(profile)).is_ok()
    }
}
