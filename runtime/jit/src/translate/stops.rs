//! Checkpoints, and the cold code that stops a function and resumes it.

use cranelift::codegen::ir::BlockArg;
use cranelift::frontend::Switch;
use cranelift::prelude::*;
use lslvm_compiler::ir::{BlockId, Constant, Exit, Place, Register, SiteId};
use lslvm_vm::backend::Context;

use super::Translator;
use crate::abi::{self, POINTER};
use crate::residency::TightLoop;
use crate::unwind::{self, NATIVE_STACK_LIMIT};

pub struct Stops {
    /// Takes a site: saves the frame, and returns [`abi::SUSPENDED`].
    unwind: Block,
    /// The same, for a stop that starts in this function and has yet to report the fuel.
    begin_unwind: Block,
    /// Takes the frame back, and goes to a resume point.
    dispatch: Block,
    resume_points: Vec<ResumePoint>,
}

struct ResumePoint {
    site: SiteId,
    /// The block that it is in.
    within: BlockId,
    target: Block,
    /// What must be in machine registers there.
    reloads: Vec<Register>,
}

impl Stops {
    pub fn new(builder: &mut FunctionBuilder) -> Self {
        let [unwind, begin_unwind, dispatch] = [(); 3].map(|()| cold_block(builder));
        builder.append_block_param(unwind, POINTER);
        builder.append_block_param(begin_unwind, POINTER);
        Self { unwind, begin_unwind, dispatch, resume_points: Vec::new() }
    }
}

pub(super) fn cold_block(builder: &mut FunctionBuilder) -> Block {
    let block = builder.create_block();
    builder.set_cold_block(block);
    block
}

impl Translator<'_, '_> {
    /// The prologue. A request to resume looks like a lack of fuel, so it costs a call nothing.
    pub(super) fn enter(&mut self, site: SiteId) {
        let arguments = self.arguments;
        let parameters = || (0..).map(Register).zip(arguments.iter().copied());
        let [refused, stopping, is_starting] = [(); 3].map(|()| cold_block(self.builder));
        let exhausted = self.is_out_of_fuel();
        self.leave_if(exhausted, refused, &[]);
        let new_peak = self.is_new_peak(0);
        self.leave_if(new_peak, stopping, &[]);
        if self.caller.is_none() && self.inlining.makes_calls && self.function.makes_calls() {
            let (here, limit) = (
                self.builder.ins().get_frame_pointer(POINTER),
                self.load_field(NATIVE_STACK_LIMIT),
            );
            let too_deep = self.builder.ins().icmp(IntCC::UnsignedLessThan, here, limit);
            self.leave_if(too_deep, stopping, &[]);
        }
        let body = self.builder.create_block();
        self.builder.ins().jump(body, []);

        self.builder.switch_to_block(refused);
        if self.caller.is_none() {
            let fuel = self.builder.use_var(self.fuel);
            let is_resuming = abi::is_suspended(self.builder, fuel);
            self.builder.ins().brif(is_resuming, self.stops.dispatch, [], is_starting, []);
        } else {
            self.builder.ins().jump(is_starting, []);
        }
        // A call that may collide does so in this slice, and not in the next.
        self.builder.switch_to_block(is_starting);
        let (new_peak, has_room) = (self.is_new_peak(0), cold_block(self.builder));
        self.builder.ins().brif(new_peak, stopping, [], has_room, []);
        self.builder.switch_to_block(has_room);
        self.take_spare_slice(self.blocks[0], stopping);
        self.builder.switch_to_block(stopping);
        parameters().for_each(|(register, value)| self.store(register, value));
        self.begin_unwind(site);

        self.builder.switch_to_block(body);
        self.pay_fuel();
        for (register, value) in parameters() {
            if self.function[register].is_reference() {
                self.store(register, value);
            } else {
                self.write(Place::Register(register), value, true);
            }
        }
        for slot in self.layout.local_references() {
            let (frame, empty) = (self.slot_address(0), self.word(0));
            self.builder.ins().store(abi::flags(), empty, frame, abi::slot_offset(slot));
        }
    }

    /// Resuming goes to the head of the block and ticks again, so the loop keeps its one entry.
    pub(super) fn tick(&mut self, site: SiteId) {
        let [exhausted, stopping] = [(); 2].map(|()| cold_block(self.builder));
        let (body, is_exhausted) = (self.builder.create_block(), self.is_out_of_fuel());
        self.builder.ins().brif(is_exhausted, exhausted, [], body, []);

        self.builder.switch_to_block(exhausted);
        self.take_spare_slice(self.blocks[self.current.index()], stopping);
        self.builder.switch_to_block(stopping);
        let changed = self.live_in_machine(self.current, |tight_loop, register| {
            tight_loop.written.contains(register)
        });
        changed.into_iter().for_each(|register| self.spill(register));
        self.begin_unwind(site);
        let reloads = self.live_in_machine(self.current, |tight_loop, register| {
            tight_loop.used.contains(register)
        });
        self.stops.resume_points.push(ResumePoint {
            site,
            within: self.current,
            target: self.blocks[self.current.index()],
            reloads,
        });

        self.builder.switch_to_block(body);
        self.pay_fuel();
    }

    pub(super) fn guard(&mut self, cost: u32, charge: u64, inlined: BlockId, call: BlockId) {
        let fallback = self.blocks[call.index()];
        self.builder.set_cold_block(fallback);
        let fuel = self.builder.use_var(self.fuel);
        let is_short = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, i64::from(cost));
        self.leave_if(is_short, fallback, &[]);
        let new_peak = self.is_new_peak(charge);
        self.leave_if(new_peak, fallback, &[]);
        let left = self.builder.ins().iadd_imm_s(fuel, -i64::from(cost));
        self.builder.def_var(self.fuel, left);
        self.exit(&Exit::Jump(inlined));
    }

    /// The call behind a guard is rare, so it alone pays for putting what `rest` needs in the
    /// frame.
    pub(super) fn fall_back(
        &mut self,
        rest: BlockId,
        result: Option<Register>,
        call: impl FnOnce(&mut Self),
    ) {
        let [changed, used] = [
            self.live_in_machine(rest, |tight_loop, register| {
                tight_loop.written.contains(register)
            }),
            self.live_in_machine(rest, |tight_loop, register| tight_loop.used.contains(register)),
        ]
        .map(|registers| registers.into_iter().filter(|&register| Some(register) != result));
        changed.for_each(|register| self.spill(register));
        call(self);
        used.for_each(|register| self.reload(register));
    }

    /// Stops because a callee or a routine has.
    pub(super) fn stop_if(&mut self, condition: Value, site: SiteId) {
        let site = self.site_number(site);
        self.stop_at_if(condition, site);
    }

    pub(super) fn stop_at_if(&mut self, condition: Value, site: Value) {
        self.leave_if(condition, self.stops.unwind, &[site.into()]);
    }

    /// Stops because an inlined body has.
    pub(super) fn stop(&mut self, site: SiteId) {
        let site = self.site_number(site);
        self.builder.ins().jump(self.stops.unwind, &[site.into()]);
    }

    pub(super) fn math_error_if(&mut self, condition: Value, site: Option<SiteId>) {
        let site = self.site_number(site.expect("an operation that can fault has a site"));
        self.leave_if(condition, self.stops.begin_unwind, &[site.into()]);
    }

    /// Marks where a frame that stopped in a call goes on, with `reloads` found in the frame. An
    /// inlined body has no such place, since it is resumed in its function's own code.
    pub(super) fn resume_point(&mut self, site: SiteId, reloads: Vec<Register>) {
        if self.caller.is_none() {
            let target = self.following_block();
            self.builder.ins().jump(target, []);
            self.builder.switch_to_block(target);
            self.stops.resume_points.push(ResumePoint {
                site,
                within: self.current,
                target,
                reloads,
            });
        }
    }

    pub(super) fn stop_and_resume_blocks(&mut self) {
        let Stops { unwind, begin_unwind, dispatch, .. } = self.stops;
        self.builder.switch_to_block(begin_unwind);
        self.publish_fuel();
        let site = self.builder.block_params(begin_unwind)[0];
        self.builder.ins().jump(unwind, &[site.into()]);

        self.builder.switch_to_block(unwind);
        let site = self.builder.block_params(unwind)[0];
        let arguments = [self.slot_address(0), self.word(self.layout.slots), site];
        self.call_helper(unwind::save_frame as *const (), &arguments, false);
        if let Some(caller) = self.caller {
            self.builder.ins().jump(caller.stopped, []);
            return;
        }
        let mut results = vec![self.builder.ins().iconst(types::I64, abi::SUSPENDED)];
        results.extend(self.function.result.map(|ty| match Constant::default_of(ty) {
            Some(_) if abi::machine_type(ty) == types::F64 => self.builder.ins().f64const(0.0),
            Some(unused) => self.constant(unused),
            None => self.word(0),
        }));
        self.builder.ins().return_(&results);

        self.builder.switch_to_block(dispatch);
        self.dispatch();
    }

    fn dispatch(&mut self) {
        let points = std::mem::take(&mut self.stops.resume_points);
        let stubs: Vec<_> = points.iter().map(|_| cold_block(self.builder)).collect();
        let Some(&last_stub) = stubs.last() else {
            // This function can stop only on entry or with a fault, so it is never resumed.
            self.builder.ins().trap(TrapCode::unwrap_user(1));
            return;
        };
        let arguments = [self.slot_address(0), self.word(self.layout.slots)];
        let site = self.call_helper(unwind::load_frame as *const (), &arguments, true)[0];
        self.refresh(self.fuel, Context::FUEL);
        self.refresh(self.unit.stack, Context::STACK);
        let mut switch = Switch::new();
        points
            .iter()
            .zip(&stubs)
            .for_each(|(point, &stub)| switch.set_entry(point.site.0.into(), stub));
        switch.emit(self.builder, site, last_stub);
        for (point, stub) in points.into_iter().zip(stubs) {
            self.builder.switch_to_block(stub);
            point.reloads.into_iter().for_each(|register| self.reload(register));
            self.load_mirrors(self.quiet_loops.at(point.within));
            self.builder.ins().jump(point.target, []);
        }
    }

    /// The registers live at the start of `block` that are not resident, or that `block`'s tight
    /// loop has `taken_in`.
    fn live_in_machine(
        &self,
        block: BlockId,
        taken_in: fn(&TightLoop, &Register) -> bool,
    ) -> Vec<Register> {
        let tight_loop = self.residency.tight_loop(block);
        let in_machine = |register: &Register| {
            !self.residency.is_resident(*register)
                || tight_loop.is_some_and(|tight_loop| taken_in(tight_loop, register))
        };
        self.liveness.at_start_of(block).iter().copied().filter(in_machine).collect()
    }

    fn begin_unwind(&mut self, site: SiteId) {
        let site = self.site_number(site);
        self.builder.ins().jump(self.stops.begin_unwind, &[site.into()]);
    }

    fn is_out_of_fuel(&mut self) -> Value {
        let fuel = self.builder.use_var(self.fuel);
        self.builder.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, fuel, 0)
    }

    /// Adds a spare slice to the fuel and goes back to `checkpoint`, or finds none left.
    fn take_spare_slice(&mut self, checkpoint: Block, none_left: Block) {
        let (left, taking) = (self.load_field(Context::SPARES_LEFT), cold_block(self.builder));
        self.builder.ins().brif(left, taking, [], none_left, []);
        self.builder.switch_to_block(taking);
        let fewer = self.builder.ins().iadd_imm_s(left, -1);
        self.store_field(fewer, Context::SPARES_LEFT);
        let (fuel, size) = (self.builder.use_var(self.fuel), self.load_field(Context::SPARE_SIZE));
        let refilled = self.builder.ins().iadd(fuel, size);
        self.builder.def_var(self.fuel, refilled);
        self.builder.ins().jump(checkpoint, []);
    }

    fn pay_fuel(&mut self) {
        let one = self.word(1);
        self.pay(one);
    }

    pub(super) fn pay(&mut self, units: Value) {
        let fuel = self.builder.use_var(self.fuel);
        let left = self.builder.ins().isub(fuel, units);
        self.builder.def_var(self.fuel, left);
    }

    /// A new block that is as cold as the present one.
    fn following_block(&mut self) -> Block {
        match self.is_cold {
            true => cold_block(self.builder),
            false => self.builder.create_block(),
        }
    }

    /// Goes to `target` on a condition, and otherwise on to a new block.
    pub(super) fn leave_if(&mut self, condition: Value, target: Block, arguments: &[BlockArg]) {
        let next = self.following_block();
        self.builder.ins().brif(condition, target, arguments, next, []);
        self.enter_block(next);
    }
}
