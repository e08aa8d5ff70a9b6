//! Reads operands and writes results, wherever [`crate::residency`] has put them.

use cranelift::codegen::ir::ConstantData;
use cranelift::prelude::*;
use lslvm_compiler::ir::{BlockId, Constant, Operand, Place, Register, Ty};

use super::Translator;
use crate::abi::{self, POINTER};

impl Translator<'_, '_> {
    pub(super) fn type_of(&self, operand: Operand) -> Ty {
        self.program.module().operand_type(self.function, operand)
    }

    pub(super) fn place_type(&self, place: Place) -> Ty {
        self.type_of(Operand::Read(place))
    }

    pub(super) fn read(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Read(Place::Register(register)) => {
                if self.lives_in_frame(register) && self.loaded.insert(register) {
                    self.reload(register);
                }
                self.builder.use_var(self.variables[register.index()])
            }
            Operand::Read(place @ Place::Global(global)) => match self.mirror_of(global) {
                Some(mirror) => self.builder.use_var(mirror),
                None => self.fetch(place),
            },
            Operand::Take(register) => {
                let (value, empty) = (self.load(register), self.word(0));
                self.store(register, empty);
                value
            }
            Operand::Constant(constant) => self.constant(constant),
        }
    }

    /// `outlives` says whether the value is read after this block or after a suspending call.
    pub(super) fn write(&mut self, place: Place, value: Value, outlives: bool) {
        match place {
            Place::Register(register) => {
                self.builder.def_var(self.variables[register.index()], value);
                if self.lives_in_frame(register) {
                    self.loaded.insert(register);
                    if outlives {
                        self.store(register, value);
                    }
                }
            }
            Place::Global(global) => {
                self.put(place, value);
                if let Some(mirror) = self.mirror_of(global) {
                    self.builder.def_var(mirror, value);
                }
            }
        }
    }

    /// Makes sure that a routine finds a scalar register's value in the frame.
    pub(super) fn expose(&mut self, register: Register) {
        if self.is_in_machine(register) {
            self.spill(register);
        }
    }

    /// Notes that a routine has written the slot of its result.
    pub(super) fn adopt(&mut self, result: Place) {
        match result {
            Place::Register(register) if self.function[register].is_reference() => {}
            Place::Register(register) if self.lives_in_frame(register) => {
                _ = self.loaded.remove(&register)
            }
            Place::Register(register) => self.reload(register),
            Place::Global(_) => {}
        }
    }

    /// Whether a live register's variable has its value here.
    pub(super) fn is_in_machine(&self, register: Register) -> bool {
        match self.residency.tight_loop(self.current) {
            _ if !self.residency.is_resident(register) => true,
            Some(tight_loop) => tight_loop.used.contains(&register),
            None => self.loaded.contains(&register),
        }
    }

    /// Moves resident registers as an edge from the current block leaves or enters a tight loop.
    pub(super) fn move_residents(&mut self, target: BlockId) {
        let (residency, live) = (self.residency, self.liveness.at_start_of(target));
        if residency.same_tight_loop(self.current, target) {
            return;
        }
        if let Some(left) = residency.tight_loop(self.current) {
            live.iter()
                .filter(|r| left.written.contains(r))
                .for_each(|&register| self.spill(register));
        }
        if let Some(entered) = residency.tight_loop(target) {
            live.iter()
                .filter(|r| entered.used.contains(r))
                .for_each(|&register| self.reload(register));
        }
    }

    pub(super) fn spill(&mut self, register: Register) {
        let value = self.builder.use_var(self.variables[register.index()]);
        self.store(register, value);
    }

    pub(super) fn reload(&mut self, register: Register) {
        let value = self.load(register);
        self.builder.def_var(self.variables[register.index()], value);
    }

    pub(super) fn load(&mut self, register: Register) -> Value {
        self.fetch(Place::Register(register))
    }

    pub(super) fn store(&mut self, register: Register, value: Value) {
        self.put(Place::Register(register), value);
    }

    /// What is in a place's slot.
    pub(super) fn fetch(&mut self, place: Place) -> Value {
        let (ty, (base, offset)) = (self.place_type(place), self.slot_of(place));
        abi::load_slot(self.builder, ty, base, offset)
    }

    pub(super) fn put(&mut self, place: Place, value: Value) {
        let (ty, (base, offset)) = (self.place_type(place), self.slot_of(place));
        abi::store_slot(self.builder, ty, value, base, offset);
    }

    pub(super) fn address_of_place(&mut self, place: Place) -> Value {
        let (base, offset) = self.slot_of(place);
        self.builder.ins().iadd_imm_s(base, i64::from(offset))
    }

    fn slot_of(&mut self, place: Place) -> (Value, i32) {
        let (base, slot) = match place {
            Place::Register(register) => (self.slot_address(0), self.layout.slot(register)),
            Place::Global(global) => (self.unit.globals, self.program.global_slot(global)),
        };
        (base, abi::slot_offset(slot))
    }

    pub(super) fn slot_address(&mut self, slot: usize) -> Value {
        self.builder.ins().stack_addr(POINTER, self.frame, abi::slot_offset(slot))
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Value {
        match constant {
            Constant::Int(number) => {
                self.builder.ins().iconst(types::I32, i64::from(number as u32))
            }
            Constant::Float(number) if constant.ty() == Ty::Float => {
                self.builder.ins().f32const(number as f32)
            }
            Constant::Float(number) => self.builder.ins().f64const(number),
            Constant::Vector(vector) => self.lanes([vector.0[0], vector.0[1], vector.0[2], 0.0]),
            Constant::Rotation(rotation) => self.lanes(rotation.0),
            Constant::Text(_) => unreachable!("only routines take literals"),
        }
    }

    pub(super) fn lanes(&mut self, lanes: [f32; 4]) -> Value {
        let bytes: ConstantData = lanes.into_iter().flat_map(f32::to_le_bytes).collect();
        let pooled = self.builder.func.dfg.constants.insert(bytes);
        self.builder.ins().vconst(types::F32X4, pooled)
    }

    fn lives_in_frame(&self, register: Register) -> bool {
        self.residency.is_resident(register) && self.residency.tight_loop(self.current).is_none()
    }
}
