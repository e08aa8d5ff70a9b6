//! Drives Cranelift: the target, the module, and compiling functions in batches.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::{Arc, LazyLock};

use cranelift::codegen::isa::OwnedTargetIsa;
use cranelift::module::{FuncId, Module, ModuleError, ModuleReloc, default_libcall_names};
use cranelift::prelude::*;
use cranelift_jit::{JITBuilder, JITModule};
use lslvm_compiler::ir::{FunctionId, Instr, Ty};
use lslvm_vm::Program;
use rustc_hash::FxHashMap;

use crate::effort::{self, Roots};
use crate::entry::{self, Entry};
use crate::inlining::Inlining;
use crate::{abi, translate};

#[derive(Debug, thiserror::Error)]
pub enum JitError {
    #[error("the JIT does not support this processor: {0}")]
    Unsupported(String),
    #[error("Cranelift could not compile the script: {0}")]
    Cranelift(Box<ModuleError>),
    #[error("an earlier compilation of this script failed")]
    Broken,
}

impl From<ModuleError> for JitError {
    fn from(error: ModuleError) -> Self {
        JitError::Cranelift(Box::new(error))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Cranelift's IR, optimised.
    Clif,
    /// Machine instructions, with registers allocated.
    Assembly,
}

/// The most IR instructions in a function that gets the thorough register allocator, which takes
/// quadratic time. A larger one gets the quick allocator, and runs more slowly.
const LARGEST_THOROUGH: usize = 2500;

type Target = LazyLock<Result<OwnedTargetIsa, String>>;

static THOROUGH: Target = LazyLock::new(|| target("speed", "backtracking"));
static QUICK: Target = LazyLock::new(|| target("none", "single_pass"));

fn target(optimisation: &str, allocator: &str) -> Result<OwnedTargetIsa, String> {
    if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
        return Err("Cranelift has no pinned register for it".into());
    }
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", optimisation),
        ("regalloc_algorithm", allocator),
        ("enable_pinned_reg", "true"),
        // The check of the native stack reads the frame pointer.
        ("preserve_frame_pointers", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift::native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|error| error.to_string())
}

pub fn thorough_target() -> Result<OwnedTargetIsa, JitError> {
    THOROUGH.clone().map_err(JitError::Unsupported)
}

pub struct CodeGenerator {
    program: Arc<Program>,
    module: ManuallyDrop<JITModule>,
    /// Set for each function that has been given to the module.
    ids: Vec<Option<FuncId>>,
    /// One for each signature: the parameter types and the result type.
    trampolines: FxHashMap<(Vec<Ty>, Option<Ty>), FuncId>,
    /// Set while a batch is incomplete, and so for good after a failure.
    broken: bool,
}

/// Cranelift's working memory, which is kept for one batch only.
struct Scratch {
    context: codegen::Context,
    builder: FunctionBuilderContext,
}

impl CodeGenerator {
    pub fn new(program: Arc<Program>) -> Result<Self, JitError> {
        let target = thorough_target()?;
        let module = JITModule::new(JITBuilder::with_isa(target, default_libcall_names()));
        Ok(Self {
            ids: vec![None; program.module().functions.len()],
            program,
            module: ManuallyDrop::new(module),
            trampolines: FxHashMap::default(),
            broken: false,
        })
    }

    /// Compiles what `roots` can reach and is not compiled yet. It is one batch, because making
    /// code executable takes a page of its own each time.
    pub fn compile_reachable(
        &mut self,
        roots: impl IntoIterator<Item = FunctionId>,
        heat: Roots,
    ) -> Result<Vec<(FunctionId, Entry)>, JitError> {
        if std::mem::replace(&mut self.broken, true) {
            return Err(JitError::Broken);
        }
        let mut scratch = self.scratch();
        let mut defined = Vec::new();
        let batch = self.declare_reachable(roots)?;
        for inlining in effort::plan(&self.program, &batch, heat) {
            let (function, id) = (inlining.function, self.define(&inlining, &mut scratch, false)?);
            defined.push((function, id, self.trampoline(function, &mut scratch)?));
        }
        self.module.finalize_definitions()?;
        self.broken = false;
        let address = |id| self.module.get_finalized_function(id);
        let entries = defined.into_iter().map(|(function, id, trampoline)| {
            // SAFETY: the trampoline was built for this function's signature.
            (function, unsafe { Entry::new(address(trampoline), address(id)) })
        });
        Ok(entries.collect())
    }

    pub fn listing(mut self, stage: Stage) -> Result<String, JitError> {
        let mut scratch = self.scratch();
        let batch = self.declare_reachable((0..self.ids.len() as u32).map(FunctionId))?;
        let mut plans = effort::plan(&self.program, &batch, Roots::Unmeasured);
        plans.sort_by_key(|inlining| inlining.function);
        let mut parts = Vec::new();
        for inlining in plans {
            let id = self.define(&inlining, &mut scratch, stage == Stage::Assembly)?;
            let assembly = scratch.context.compiled_code().and_then(|code| code.vcode.clone());
            let text = assembly.unwrap_or_else(|| scratch.context.func.display().to_string());
            parts.push(format!(
                "; {} (u0:{})\n{text}",
                self.program.module()[inlining.function].name,
                id.as_u32()
            ));
        }
        Ok(parts.join("\n"))
    }

    fn scratch(&self) -> Scratch {
        Scratch { context: self.module.make_context(), builder: FunctionBuilderContext::new() }
    }

    fn declare_reachable(
        &mut self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Result<Vec<FunctionId>, JitError> {
        let mut pending: Vec<_> = roots.into_iter().collect();
        let mut declared = Vec::new();
        while let Some(next) = pending.pop() {
            if self.ids[next.index()].is_none() {
                let function = &self.program.module()[next];
                let id = self.module.declare_anonymous_function(&abi::signature_of(function))?;
                self.ids[next.index()] = Some(id);
                declared.push(next);
                pending.extend(function.instrs().filter_map(Instr::callee));
            }
        }
        Ok(declared)
    }

    fn define(
        &mut self,
        inlining: &Inlining,
        scratch: &mut Scratch,
        disassemble: bool,
    ) -> Result<FuncId, JitError> {
        let function = inlining.function;
        let id = self.ids[function.index()].expect("it has been declared");
        scratch.context.clear();
        scratch.context.set_disasm(disassemble);
        let builder = FunctionBuilder::new(&mut scratch.context.func, &mut scratch.builder);
        translate::function(builder, &self.program, inlining, &mut self.module, &self.ids);
        let is_large = self.program.module()[function].instrs().count() > LARGEST_THOROUGH;
        let target = if is_large { &QUICK } else { &THOROUGH }
            .as_ref()
            .map_err(|reason| JitError::Unsupported(reason.clone()))?;
        let context = &mut scratch.context;
        context.compile(&**target, &mut Default::default()).map_err(ModuleError::from)?;
        let code = &context.compiled_code().expect("it has just been compiled").buffer;
        let relocations: Vec<_> = code
            .relocs()
            .iter()
            .map(|relocation| ModuleReloc::from_mach_reloc(relocation, &context.func, id))
            .collect();
        self.module.define_function_bytes(id, code.alignment.into(), code.data(), &relocations)?;
        Ok(id)
    }

    fn trampoline(
        &mut self,
        function: FunctionId,
        scratch: &mut Scratch,
    ) -> Result<FuncId, JitError> {
        let callee = &self.program.module()[function];
        let key = (callee.parameter_types().to_vec(), callee.result);
        if let Some(&id) = self.trampolines.get(&key) {
            return Ok(id);
        }
        scratch.context.clear();
        let builder = FunctionBuilder::new(&mut scratch.context.func, &mut scratch.builder);
        entry::trampoline(
            builder,
            self.module.target_config(),
            callee,
            self.program.layout(function),
        );
        let id = self.module.declare_anonymous_function(&scratch.context.func.signature)?;
        self.module.define_function(id, &mut scratch.context)?;
        self.trampolines.insert(key, id);
        Ok(id)
    }
}

impl Drop for CodeGenerator {
    fn drop(&mut self) {
        // SAFETY: the code runs only while its `Jit`, which owns this, is borrowed. A module that
        // is merely dropped would leak it.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}
