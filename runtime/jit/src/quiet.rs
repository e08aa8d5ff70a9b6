//! Finds the *quiet loops*: those whose usual path calls nothing and charges for nothing.
//!
//! There the meter stays as it is, and only the loop's own code writes the globals. So it keeps
//! *mirrors* of them in machine registers. They are read afresh on the way in, and after any rare
//! path that has called out. A global is still stored whenever it is written.

use lslvm_compiler::ir::{BlockId, Exit, GlobalId, Instr, Operand, Place, Routine, Ty};
use lslvm_vm::Program;
use lslvm_vm::shortcut::{Action, Shortcut};
use rustc_hash::FxHashMap;

use crate::inlining::Inlining;
use crate::loops;
use crate::translate::has_inline_form;

/// More would only be spilled. An integer gains least, since it is quick to load.
const MAX_INTEGER_MIRRORS: usize = 3;
const MAX_OTHER_MIRRORS: usize = 6;

pub struct QuietLoops {
    loop_of: Vec<Option<usize>>,
    loops: Vec<QuietLoop>,
}

/// What a quiet loop has mirrors of.
#[derive(Default)]
pub struct QuietLoop {
    pub globals: Vec<GlobalId>,
    /// Whether it has a guard or an inlined call, which tests for a new peak.
    pub tests_peak: bool,
    /// Whether it has a shortcut that needs room for temporaries.
    pub tests_room: bool,
    /// Whether it has Mono's test of the limit.
    pub tests_settled: bool,
}

impl QuietLoops {
    pub fn of(program: &Program, inlining: &Inlining) -> Self {
        let function = &program.module()[inlining.function];
        let loop_of = loops::without(function, |block| {
            let mut is_busy = false;
            inlining.walk(program, block, &mut |body, block| {
                is_busy |= !is_quiet(program, body, block);
            });
            is_busy
        });
        let blocks = Vec::from_iter(inlining.blocks().filter(|it| loop_of[it.index()].is_some()));
        let runs = blocks.chunk_by(|a, b| loop_of[a.index()] == loop_of[b.index()]);
        let loops = runs.map(|blocks| QuietLoop::of(program, inlining, blocks)).collect();
        Self { loop_of, loops }
    }

    pub fn at(&self, block: BlockId) -> Option<&QuietLoop> {
        self.loop_of[block.index()].map(|number| &self.loops[number])
    }

    /// The loop that an edge goes into from outside.
    pub fn entered(&self, from: BlockId, to: BlockId) -> Option<&QuietLoop> {
        self.at(to).filter(|_| self.loop_of[from.index()] != self.loop_of[to.index()])
    }
}

impl QuietLoop {
    fn of(program: &Program, inlining: &Inlining, blocks: &[BlockId]) -> Self {
        let (module, mut quiet, mut reads) =
            (program.module(), Self::default(), FxHashMap::<GlobalId, u32>::default());
        let mut note = |body: &Inlining, id: BlockId| {
            let (block, shortcuts) =
                (&module[body.function][id], program.shortcuts(body.function, id));
            quiet.tests_room |= shortcuts.iter().any(|it| it.pending_bytes.is_some());
            quiet.tests_peak |= matches!(block.exit, Exit::Guard { .. });
            for instr in &block.instrs {
                quiet.tests_peak |= matches!(instr, Instr::Enter(_));
                quiet.tests_settled |=
                    matches!(instr, Instr::Run { routine: Routine::CheckMemory, .. });
            }
            for operand in
                block.instrs.iter().flat_map(Instr::operands).chain(block.exit.operands())
            {
                if let Operand::Read(Place::Global(global)) = *operand {
                    *reads.entry(global).or_default() += 1;
                }
            }
        };
        blocks.iter().for_each(|&block| inlining.walk(program, block, &mut note));

        let mut most_read = Vec::from_iter(reads.keys().copied());
        most_read.sort_by_key(|global| (std::cmp::Reverse(reads[global]), global.index()));
        let type_of = |global: &GlobalId| Ty::from(module[*global].initial.ty());
        let scalars = most_read.into_iter().filter(|global| !type_of(global).is_reference());
        let (mut integers, mut others): (Vec<_>, Vec<_>) =
            scalars.partition(|global| type_of(global) == Ty::Int);
        integers.truncate(MAX_INTEGER_MIRRORS);
        others.truncate(MAX_OTHER_MIRRORS);
        Self { globals: [integers, others].concat(), ..quiet }
    }
}

fn is_quiet(program: &Program, body: &Inlining, block: BlockId) -> bool {
    let shortcuts = program.shortcuts(body.function, block);
    let is_quiet_shortcut = |shortcut: &Shortcut| {
        has_inline_form(program, shortcut)
            && !matches!(shortcut.action, Action::Append(..) | Action::Join(..) | Action::Store(..))
    };
    let instrs = &program.module()[body.function][block].instrs;
    let is_quiet_instr = |(index, instr): (usize, &Instr)| match *instr {
        Instr::Call { site, .. } => body.body_at(site).is_some(),
        Instr::Run { routine: Routine::CheckMemory, .. } => true,
        Instr::Run { .. } => {
            let next = shortcuts.partition_point(|it| it.steps.end <= index);
            shortcuts.get(next).is_some_and(|it| it.steps.contains(&index))
        }
        _ => true,
    };
    shortcuts.iter().all(is_quiet_shortcut) && instrs.iter().enumerate().all(is_quiet_instr)
}
