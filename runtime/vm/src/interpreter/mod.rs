//! The interpreter: a register machine over 32-bit words.
//!
//! `encode` turns verified IR into bytecode, `machine` says what each instruction does, `dispatch`
//! and `run` execute them, and `disassemble` prints it.
//! Bytecode is never stored or loaded, so the machine trusts it.
#![allow(unsafe_code)]

mod disassemble;
mod dispatch;
mod encode;
mod fusion;
mod machine;
mod native_stack;
mod opcode;
mod quick;
mod run;

use std::sync::Arc;

use lslvm_compiler::ir::SiteId;

use crate::backend::{Context, RunEnd};
use crate::layout::RESERVED_SLOTS;
use crate::{Backend, Program};

/// The frame slot that holds where the caller goes on.
const RETURN_ADDRESS: usize = 0;
/// The frame slot that holds the caller's frame.
const CALLER_FRAME: usize = 1;
/// The first of four frame slots for constants, globals and registers that 8 bits cannot name.
const SCRATCH: usize = 2;
const _: () = assert!(SCRATCH + 4 <= RESERVED_SLOTS);

pub struct Interpreter {
    program: Arc<Program>,
    code: Bytecode,
}

#[derive(Default)]
struct Bytecode {
    words: Vec<u32>,
    /// Where each function starts.
    entries: Vec<u32>,
    /// Where each instruction that has a site starts, in order.
    sites: Vec<(u32, SiteId)>,
    /// For each site, where a frame that stopped there goes on.
    resume_points: Vec<u32>,
    largest_frame: usize,
}

impl Bytecode {
    /// The site of the instruction that holds the word at `offset`.
    fn site_at(&self, offset: usize) -> SiteId {
        self.sites[self.sites.partition_point(|&(start, _)| start as usize <= offset) - 1].1
    }
}

impl Interpreter {
    pub fn new(program: Arc<Program>) -> Self {
        Self { code: encode::encode(&program), program }
    }

    /// The size of the bytecode with its constants and literals, without line information.
    pub fn code_bytes(&self) -> usize {
        let literals: usize = self.program.module().literals.iter().map(String::len).sum();
        size_of_val(&self.code.words[..]) + size_of_val(self.program.constants()) + literals
    }

    pub fn disassemble(&self) -> String {
        disassemble::listing(&self.program, &self.code)
    }
}

// SAFETY: the program never changes, and `encode` and `run` follow its IR, which is verified.
unsafe impl Backend for Interpreter {
    fn program(&self) -> &Arc<Program> {
        &self.program
    }

    unsafe fn resume(&self, context: &mut Context) -> Result<RunEnd, String> {
        // SAFETY: the context runs this program, from which `self.code` was encoded.
        Ok(unsafe { run::resume(&self.code, context) })
    }
}
