//! A module made ready to run under one memory profile.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::{
    BlockId, Function, FunctionId, GlobalId, ImportId, Instr, Register, Routine, SiteId, Verified,
    call_graph,
};
use lslvm_compiler::{Line, Type, Value};

use crate::layout::FrameLayout;
use crate::routine::record::{ConstantPool, Recorder};
use crate::shortcut::{self, Shortcut};
use crate::slot::Slot;
use crate::stored::{self, Suspensions};
use crate::{Native, Profile, Reply, needs_host};

/// Everything about a script that its instances and back ends share. Only its counts of
/// visits and its caches ever change.
pub struct Program {
    /// The module as it was compiled, which is what files and snapshots refer to.
    original: Arc<Verified>,
    /// The module as the back ends run it.
    module: Verified,
    profile: Profile,
    layouts: Vec<FrameLayout>,
    /// The first slot of each global, and then the end.
    global_slots: Vec<u32>,
    sites: Vec<SiteKind>,
    /// The call records of all `Run` instructions.
    records: Vec<u32>,
    constants: Vec<u64>,
    /// Each function's, in the order of their steps.
    shortcuts: Vec<Vec<Shortcut>>,
    /// For each function: whether it is repeated, and whether it leads to a recursion.
    call_graph: OnceLock<[Vec<bool>; 2]>,
    free_key_slots: OnceLock<Vec<usize>>,
    /// How often each statement has run. Empty unless the module was compiled for coverage.
    visits: BTreeMap<SiteId, AtomicU64>,
    /// The host's function for each import; empty until the program is linked.
    pub(crate) natives: Vec<Native>,
    /// What saving and restoring have worked out so far.
    pub(crate) image: OnceLock<Vec<u8>>,
    pub(crate) suspensions: Suspensions,
}

/// What the instruction at a site is, as far as stopping and resuming there go.
#[derive(Clone, Debug)]
pub(crate) enum SiteKind {
    /// Resuming runs the instruction again. Only the parameters are valid.
    Enter,
    /// Resuming runs the instruction again.
    Tick,
    /// A stop here is a Math Error.
    Division,
    /// Resuming goes on after the instruction, with its result in the frame.
    Call {
        result: Option<Register>,
    },
    /// Resuming goes on after the instruction. The range is its record's place in `records`.
    Run(Range<usize>),
    Unused,
}

impl Program {
    pub fn new(module: impl Into<Arc<Verified>>, profile: Profile) -> Self {
        let module = module.into();
        // Whoever watches must find every variable in its place.
        if module.probes.is_some() {
            return Self::lay_out(module.priced(profile.stack_prices(&module)), module, profile);
        }
        let mut program =
            Self::lay_out(module.optimised(profile.stack_prices(&module)), module, profile);
        let Self { module, layouts, global_slots, shortcuts, .. } = &mut program;
        // A survey is told of every temporary.
        let is_survey =
            |instr: &Instr| matches!(instr, Instr::Run { routine: Routine::Survey, .. });
        if !module.functions.iter().flat_map(Function::instrs).any(is_survey) {
            let plan = |(it, layout)| shortcut::plan(module, it, layout, global_slots, profile);
            *shortcuts = module.functions.iter().zip(&*layouts).map(plan).collect();
        }
        program
    }

    /// A program with neither the optimiser nor shortcuts, which tests compare the usual one with.
    pub fn unoptimised(module: Verified, profile: Profile) -> Self {
        Self::lay_out(module.priced(profile.stack_prices(&module)), module.into(), profile)
    }

    pub fn original(&self) -> &Verified {
        &self.original
    }

    /// The original module, as files hold it.
    pub fn image(&self) -> &[u8] {
        self.image.get_or_init(|| stored::pack(&self.original))
    }

    fn lay_out(module: Verified, original: Arc<Verified>, profile: Profile) -> Self {
        let layouts: Vec<_> = module.functions.iter().map(FrameLayout::of).collect();
        let mut global_slots = vec![0];
        for global in &module.globals {
            let width = Slot::width(global.initial.ty().into()) as u32;
            global_slots.push(global_slots[global_slots.len() - 1] + width);
        }
        let mut sites = vec![SiteKind::Unused; module.sites.len()];
        let (mut records, mut pool) = (Vec::new(), ConstantPool::default());
        for (function, layout) in module.functions.iter().zip(&layouts) {
            let mut recorder = Recorder {
                layout,
                global_slots: &global_slots,
                pool: &mut pool,
                words: &mut records,
            };
            for instr in function.instrs() {
                let Some(site) = instr.site() else { continue };
                sites[site.index()] =
                    match instr {
                        Instr::Enter(_) => SiteKind::Enter,
                        Instr::Tick(_) => SiteKind::Tick,
                        Instr::Compute { .. } => SiteKind::Division,
                        &Instr::Call { result, .. } => SiteKind::Call { result },
                        // LSO has tested its limit at each allocation already, and charges for keys.
                        Instr::Run {
                            routine: Routine::CheckMemory | Routine::CountKeys, ..
                        } if profile == Profile::Lso => SiteKind::Unused,
                        Instr::Run { routine, result, operands, .. } => {
                            SiteKind::Run(recorder.record(site, routine, *result, operands))
                        }
                    };
            }
        }
        let visits =
            module.functions.iter().flat_map(Function::instrs).filter_map(|instr| match instr {
                Instr::Run { routine: Routine::Visit, site, .. } => {
                    Some((*site, AtomicU64::new(0)))
                }
                _ => None,
            });
        let (visits, constants) = (visits.collect(), pool.into_bits());
        Self {
            original,
            module,
            profile,
            layouts,
            global_slots,
            sites,
            records,
            constants,
            shortcuts: Vec::new(),
            call_graph: OnceLock::new(),
            free_key_slots: OnceLock::new(),
            visits,
            natives: Vec::new(),
            image: OnceLock::new(),
            suspensions: Suspensions::default(),
        }
    }

    #[inline]
    pub fn module(&self) -> &Verified {
        &self.module
    }

    #[inline]
    pub fn has_probes(&self) -> bool {
        self.module.probes.is_some()
    }

    #[inline]
    pub fn profile(&self) -> Profile {
        self.profile
    }

    #[inline]
    pub fn layout(&self, function: FunctionId) -> &FrameLayout {
        &self.layouts[function.index()]
    }

    pub fn global_slot(&self, global: GlobalId) -> usize {
        self.global_slots[global.index()] as usize
    }

    /// How much the stack's charge grows when `site` calls `callee`.
    pub fn call_charge(&self, site: SiteId, callee: FunctionId) -> u64 {
        u64::from(self.module[site].pending_bytes) + self.frame_charge(callee)
    }

    pub(crate) fn frame_charge(&self, function: FunctionId) -> u64 {
        let overhead = self.profile.stack_prices(&self.module).frame_overhead;
        u64::from(self.module[function].frame_bytes) + overhead
    }

    /// Whether it is priced by the model of Mono, in which initial values and keys cost less.
    pub(crate) fn follows_mono_model(&self) -> bool {
        self.profile == Profile::Mono && self.module.mono_shared.is_some()
    }

    /// The slots of the globals whose text is not charged for.
    pub(crate) fn free_key_slots(&self) -> &[usize] {
        self.free_key_slots.get_or_init(|| {
            let globals = (0..).map(GlobalId).zip(&self.module.globals);
            let keys = globals.filter(|(_, global)| global.initial.ty() == Type::Key);
            keys.filter(|_| self.follows_mono_model()).map(|(id, _)| self.global_slot(id)).collect()
        })
    }

    /// The record to call a `Run` instruction's routine with; `None` if it has nothing to do.
    pub fn record(&self, site: SiteId) -> Option<&[u32]> {
        match &self.sites[site.index()] {
            SiteKind::Run(range) => Some(&self.records[range.clone()]),
            _ => None,
        }
    }

    /// Whether a loop or a recursion calls the function.
    pub fn is_repeated(&self, function: FunctionId) -> bool {
        self.call_graph()[0][function.index()]
    }

    pub fn leads_to_recursion(&self, function: FunctionId) -> bool {
        self.call_graph()[1][function.index()]
    }

    fn call_graph(&self) -> &[Vec<bool>; 2] {
        let facts = [call_graph::repeated, call_graph::leading_to_recursion];
        self.call_graph.get_or_init(|| facts.map(|fact| fact(&self.module.functions)))
    }

    /// The shortcuts in one block, in order.
    pub fn shortcuts(&self, function: FunctionId, block: BlockId) -> &[Shortcut] {
        let all = self.shortcuts.get(function.index()).map_or(&[][..], Vec::as_slice);
        let rest = &all[all.partition_point(|it| it.block < block)..];
        &rest[..rest.partition_point(|it| it.block == block)]
    }

    /// Whether a script can stop inside the instruction and go on after it later.
    pub fn may_suspend(&self, instr: &Instr) -> bool {
        match *instr {
            Instr::Call { .. } | Instr::Run { routine: Routine::Survey, .. } => true,
            Instr::Run { routine: Routine::Visit, .. } => self.has_probes(),
            Instr::Run { routine: Routine::Library(builtin), .. } => {
                needs_host(builtin) || self.forced_delay(builtin) > 0.0
            }
            _ => false,
        }
    }

    /// The site of a function's `Enter`.
    #[inline]
    pub fn entry_site(&self, function: FunctionId) -> SiteId {
        self.module[function].blocks[0].instrs[0].site().expect("a function starts with `enter`")
    }

    /// For each line that starts a statement or a function: how often all instances have run it.
    pub fn line_visits(&self) -> BTreeMap<Line, u64> {
        let mut lines = BTreeMap::new();
        for (&site, visits) in &self.visits {
            let most = lines.entry(self.module[site].position.whole_line()).or_insert(0);
            *most = visits.load(Ordering::Relaxed).max(*most);
        }
        lines
    }

    pub(crate) fn call_import(&self, import: ImportId, arguments: Vec<Value>) -> Reply {
        let unlinked = || Reply::Fault(format!("`{}` is not linked", self.module[import].name));
        self.natives.get(import.index()).map_or_else(unlinked, |native| native(arguments))
    }

    pub(crate) fn count_visit(&self, site: SiteId) {
        if let Some(visits) = self.visits.get(&site) {
            visits.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// The seconds for which a call puts the script to sleep.
    pub fn forced_delay(&self, builtin: Builtin) -> f32 {
        match self.profile {
            Profile::Lso => builtin.lso_delay,
            Profile::Mono => builtin.mono_delay,
        }
    }

    pub(crate) fn site_kind(&self, site: SiteId) -> &SiteKind {
        &self.sites[site.index()]
    }

    pub(crate) fn global_slot_count(&self) -> usize {
        self.global_slots[self.module.globals.len()] as usize
    }

    pub(crate) fn constants(&self) -> &[u64] {
        &self.constants
    }
}
