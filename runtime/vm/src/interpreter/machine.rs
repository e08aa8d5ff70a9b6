//! What each instruction does.

use std::{array, ptr};

use lslvm_compiler::ir::Comparison::{Equal, Less, NotEqual, NotLess};
use lslvm_compiler::ir::{FloatOp, IntOp, float_to_int};
use lslvm_compiler::{Rotation, Vector, geometry};

use super::dispatch::{Stop, UNWOUND};
use super::fusion::{Fusion, Step};
use super::opcode::{CALL_WORDS, Opcode, SHORTCUT_WORDS};
use super::{CALLER_FRAME, RETURN_ADDRESS, SCRATCH, native_stack};
use crate::backend::{self, Context, Thunk};
use crate::library::{math, vectors};
use crate::routine::record;
use crate::shortcut::Shortcut;
use crate::slot::{Scalar, Slot};

/// The context's back-end word with the address of the last frame that has its headroom.
pub(super) const LAST_FRAME: usize = 0;
/// The context's back-end word with the address of the routines' thunks.
pub(super) const THUNKS: usize = 1;
/// The context's back-end word with the lowest address that the native stack may reach unnoticed.
pub(super) const STACK_LIMIT: usize = 2;
/// The context's back-end word with the address of the frame that was running at a [`Stop`].
pub(super) const FINAL_FRAME: usize = 3;

/// What stays in the processor's registers.
pub(super) struct Machine {
    pub ip: *const u32,
    pub fp: *mut Slot,
    pub context: *mut Context,
    pub fuel: i64,
    pub stack: u64,
}

#[derive(PartialEq)]
pub(super) enum Flow {
    Next,
    /// The script stops at this instruction.
    Stop,
    /// The frame that was resumed has returned.
    Halt,
    /// The script goes on at this instruction, once the handlers have let go of the native stack.
    Unwind,
    /// The instruction at `ip` must be done as a `Run`. A handler that leaves this to another has no
    /// registers to save.
    Run,
}

impl Machine {
    /// # Safety
    /// `ip` is at an instruction.
    #[inline(always)]
    pub unsafe fn opcode(&self) -> u8 {
        // SAFETY: every instruction has a first word.
        unsafe { *self.ip as u8 }
    }

    /// A byte of the first word. Loading it on its own beats shifting and masking the word.
    ///
    /// # Safety
    /// `ip` is at an instruction.
    #[inline(always)]
    pub unsafe fn field(&self, index: usize) -> usize {
        let index = if cfg!(target_endian = "big") { index ^ 3 } else { index };
        // SAFETY: every instruction has a first word.
        unsafe { (*self.ip.cast::<u8>().add(index)).into() }
    }

    /// # Safety
    /// `context` is the running instance's.
    #[inline(always)]
    pub unsafe fn finish(self, flow: Flow) -> Stop {
        // SAFETY: the context is alive, and no routine is running that could borrow it.
        let context = unsafe { &mut *self.context };
        (context.fuel, context.stack) = (self.fuel, self.stack);
        context.backend_words[FINAL_FRAME] = self.fp.expose_provenance();
        match flow {
            Flow::Stop => self.ip,
            Flow::Unwind => self.ip.map_addr(|address| address + UNWOUND),
            Flow::Next | Flow::Run | Flow::Halt => ptr::null(),
        }
    }

    /// # Safety
    /// `ip` is an instruction with this opcode, of the function that `fp` is a frame of, and the
    /// context is the running instance's, with its back-end words set.
    #[inline(always)]
    pub unsafe fn step(&mut self, opcode: u8) -> Flow {
        let context = self.context;
        // SAFETY: the encoder has made every field name a slot of the right type in this frame, or
        // in the next for an argument, and every jump land on an instruction. A frame is entered
        // only if the next one has room. The opcodes below `Opcode::ALL.len()` are its variants.
        unsafe {
            macro_rules! slot {
                (a) => {
                    slot!(1)
                };
                (b) => {
                    slot!(2)
                };
                (c) => {
                    slot!(3)
                };
                (x) => {
                    self.fp.add((*self.ip >> 8) as usize)
                };
                ($byte:literal) => {
                    self.fp.add(self.field($byte))
                };
            }
            macro_rules! get {
                (k: i32) => {
                    *self.ip.add(1) as i32
                };
                (k: f64) => {
                    f64::from(f32::from_bits(*self.ip.add(1)))
                };
                (small: i32) => {
                    *self.ip as i32 >> 16
                };
                (late_k: i32) => {
                    *self.ip.add(2) as i32
                };
                (late_k: f64) => {
                    f64::from(f32::from_bits(*self.ip.add(2)))
                };
                ($field:tt: $type:ty) => {
                    <$type>::read(slot!($field))
                };
            }
            macro_rules! y {
                () => {
                    *self.ip.add(1) as usize
                };
            }
            // Writes a result, and moves past an instruction of so many words.
            macro_rules! set {
                ($words:literal, $field:tt = $value:expr) => {{
                    Scalar::write($value, slot!($field));
                    self.ip = self.ip.add($words);
                }};
            }
            macro_rules! copy {
                ($words:literal, $type:ty, $to:expr, $from:expr) => {{
                    $to.cast::<$type>().write($from.cast::<$type>().read());
                    self.ip = self.ip.add($words);
                }};
            }
            macro_rules! int {
                ($words:literal, $op:ident, $left:tt, $right:tt) => {
                    match IntOp::$op.apply(get!($left: i32), get!($right: i32)) {
                        Some(value) => set!($words, a = value),
                        None => return Flow::Stop,
                    }
                };
            }
            macro_rules! float {
                ($words:literal, $op:ident, $left:tt, $right:tt, $result:ty) => {
                    match FloatOp::$op.apply(get!($left: f64), get!($right: f64)) {
                        Some(value) => set!($words, a = value as $result),
                        None => return Flow::Stop,
                    }
                };
            }
            macro_rules! compare {
                ($test:ident, $type:tt) => {
                    set!(1, a = $test.holds(get!(b: $type), get!(c: $type)))
                };
            }
            // A vector is worked on as four components too, so that one SIMD instruction does it.
            macro_rules! each_component {
                (|$index:ident, $b:ident| $value:expr) => {{
                    let $b = get!(b: Rotation).0;
                    set!(1, a = Rotation(array::from_fn(|$index| $value)))
                }};
            }
            // It comes last in an instruction, so that the script gets on however deep the stack is.
            macro_rules! probe {
                () => {
                    if native_stack::is_deep(context) {
                        return Flow::Unwind;
                    }
                };
            }
            macro_rules! is_settled {
                () => {
                    (*context).heap.meter.is_settled(self.stack)
                };
            }
            macro_rules! jump {
                () => {{
                    let distance = *self.ip.add(1) as i32 as isize;
                    self.ip = self.ip.offset(distance);
                    if distance < 0 {
                        // The barrier keeps this a branch, so that the next fetch need not wait.
                        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                        if self.fuel > 0 {
                            self.fuel -= 1;
                            self.ip = self.ip.add(1);
                            // Most loops over text and lists start with one.
                            if self.opcode() == Opcode::Check as u8 && is_settled!() {
                                self.ip = self.ip.add(record::HEADER_WORDS);
                            }
                            probe!();
                        } else {
                            std::hint::cold_path();
                        }
                    }
                }};
            }
            macro_rules! jump_if {
                ($words:literal, $test:ident, $left:tt, $right:tt, $type:tt) => {
                    if $test.holds(get!($left: $type), get!($right: $type)) {
                        jump!()
                    } else {
                        self.ip = self.ip.add($words)
                    }
                };
            }
            macro_rules! count {
                ($words:literal, |$counter:ident| $goes_on:expr) => {{
                    let $counter = get!(a: i32).wrapping_add(1);
                    $counter.write(slot!(a));
                    if $goes_on { jump!() } else { self.ip = self.ip.add($words) }
                }};
            }
            macro_rules! has_room {
                () => {
                    self.stack as i64 <= (*context).heap.meter.stack_room
                        && self.fp.addr() <= (*context).backend_words[LAST_FRAME]
                };
            }
            macro_rules! leave {
                ($type:ty) => {{
                    let value = slot!(a).cast::<$type>().read();
                    self.ip = (*self.fp.add(RETURN_ADDRESS)).link.cast();
                    self.fp = (*self.fp.add(CALLER_FRAME)).link.cast_mut().cast();
                    let call = self.ip.sub(CALL_WORDS);
                    self.stack -= u64::from(*call.add(2));
                    self.fp.add((*call >> 8) as usize).cast::<$type>().write(value);
                    probe!();
                }};
            }

            if usize::from(opcode) >= Opcode::ALL.len() {
                return self.fused(opcode);
            }
            match std::mem::transmute::<u8, Opcode>(opcode) {
                Opcode::Move => copy!(1, Slot, slot!(a), slot!(b)),
                Opcode::MoveWide => copy!(1, [Slot; 2], slot!(a), slot!(b)),
                Opcode::MoveFar => copy!(2, Slot, slot!(x), self.fp.add(y!())),
                Opcode::Take => {
                    *slot!(x) = self.fp.add(y!()).replace(Slot::EMPTY);
                    self.ip = self.ip.add(2);
                }
                Opcode::GetGlobal => copy!(2, Slot, slot!(x), (*context).globals().add(y!())),
                Opcode::SetGlobal => copy!(2, Slot, (*context).globals().add(y!()), slot!(x)),
                Opcode::GetGlobalWide => {
                    copy!(2, [Slot; 2], slot!(x), (*context).globals().add(y!()))
                }
                Opcode::SetGlobalWide => {
                    copy!(2, [Slot; 2], (*context).globals().add(y!()), slot!(x))
                }
                Opcode::AddToGlobal => {
                    let global = (*context).globals().add(y!());
                    i32::read(global).wrapping_add(get!(x: i32)).write(global);
                    self.ip = self.ip.add(2);
                }
                Opcode::AddToGlobalK => {
                    let global = (*context).globals().add((*self.ip >> 8) as usize);
                    i32::read(global).wrapping_add(get!(k: i32)).write(global);
                    self.ip = self.ip.add(2);
                }
                Opcode::LoadSmall => set!(1, a = get!(small: i32)),
                Opcode::LoadInt => set!(2, x = get!(k: i32)),
                Opcode::LoadFloat => set!(2, x = get!(k: f64)),
                Opcode::LoadBits => {
                    (*slot!(x)).bits =
                        u64::from(*self.ip.add(1)) | u64::from(*self.ip.add(2)) << 32;
                    self.ip = self.ip.add(3);
                }

                Opcode::Add => int!(1, Add, b, c),
                Opcode::Sub => int!(1, Subtract, b, c),
                Opcode::Mul => int!(1, Multiply, b, c),
                Opcode::Div => int!(1, Divide, b, c),
                Opcode::Rem => int!(1, Remainder, b, c),
                Opcode::And => int!(1, And, b, c),
                Opcode::Or => int!(1, Or, b, c),
                Opcode::Xor => int!(1, Xor, b, c),
                Opcode::Shl => int!(1, ShiftLeft, b, c),
                Opcode::Shr => int!(1, ShiftRight, b, c),
                Opcode::AddK => int!(2, Add, b, k),
                Opcode::KSub => int!(2, Subtract, k, b),
                Opcode::MulK => int!(2, Multiply, b, k),
                Opcode::DivK => int!(2, Divide, b, k),
                Opcode::RemK => int!(2, Remainder, b, k),
                Opcode::AndK => int!(2, And, b, k),
                Opcode::OrK => int!(2, Or, b, k),
                Opcode::XorK => int!(2, Xor, b, k),
                Opcode::ShlK => int!(2, ShiftLeft, b, k),
                Opcode::ShrK => int!(2, ShiftRight, b, k),

                Opcode::FAdd => float!(1, Add, b, c, f64),
                Opcode::FSub => float!(1, Subtract, b, c, f64),
                Opcode::FMul => float!(1, Multiply, b, c, f64),
                Opcode::FDiv => float!(1, Divide, b, c, f64),
                Opcode::FAddK => float!(2, Add, b, k, f64),
                Opcode::FKSub => float!(2, Subtract, k, b, f64),
                Opcode::FMulK => float!(2, Multiply, b, k, f64),
                Opcode::FDivK => float!(2, Divide, b, k, f64),
                Opcode::FAddRound => float!(1, Add, b, c, f32),
                Opcode::FSubRound => float!(1, Subtract, b, c, f32),
                Opcode::FMulRound => float!(1, Multiply, b, c, f32),
                Opcode::FDivRound => float!(1, Divide, b, c, f32),
                Opcode::FAddKRound => float!(2, Add, b, k, f32),
                Opcode::FKSubRound => float!(2, Subtract, k, b, f32),
                Opcode::FMulKRound => float!(2, Multiply, b, k, f32),
                Opcode::FDivKRound => float!(2, Divide, b, k, f32),
                Opcode::FNeg => set!(1, a = -get!(b: f64)),
                Opcode::Round => set!(1, a = get!(b: f32)),
                Opcode::IntToDouble => set!(1, a = f64::from(get!(b: i32))),
                Opcode::IntToFloat => set!(1, a = get!(b: i32) as f32),
                Opcode::FloatToInt => set!(1, a = float_to_int(get!(b: f64))),

                Opcode::Eq => compare!(Equal, i32),
                Opcode::Ne => compare!(NotEqual, i32),
                Opcode::Lt => compare!(Less, i32),
                Opcode::Ge => compare!(NotLess, i32),
                Opcode::FEq => compare!(Equal, f64),
                Opcode::FNe => compare!(NotEqual, f64),
                Opcode::FLt => compare!(Less, f64),
                Opcode::FGe => compare!(NotLess, f64),
                Opcode::VectorEq => set!(1, a = get!(b: Vector) == get!(c: Vector)),
                Opcode::VectorNe => set!(1, a = get!(b: Vector) != get!(c: Vector)),
                Opcode::RotationEq => set!(1, a = get!(b: Rotation) == get!(c: Rotation)),
                Opcode::RotationNe => set!(1, a = get!(b: Rotation) != get!(c: Rotation)),

                Opcode::VAdd => each_component!(|i, b| b[i] + get!(c: Rotation).0[i]),
                Opcode::VSub => each_component!(|i, b| b[i] - get!(c: Rotation).0[i]),
                Opcode::VNeg => each_component!(|i, b| -b[i]),
                Opcode::Scale => each_component!(|i, b| b[i] * get!(c: f32)),
                Opcode::Shrink if get!(c: f64) == 0.0 => return Flow::Stop,
                Opcode::Shrink => each_component!(|i, b| b[i] / get!(c: f32)),
                Opcode::Dot => set!(1, a = get!(b: Vector).dot(get!(c: Vector))),
                Opcode::Cross => set!(1, a = get!(b: Vector).cross(get!(c: Vector))),
                Opcode::Rotate => set!(1, a = get!(b: Vector).rotate(get!(c: Rotation))),
                Opcode::Compose => set!(1, a = get!(b: Rotation).compose(get!(c: Rotation))),
                Opcode::RotateInverse => {
                    let turned = geometry::rotate_inverse(get!(b: Vector).0, get!(c: Rotation).0);
                    set!(1, a = Vector(turned))
                }
                Opcode::ComposeInverse => {
                    let both = geometry::compose_inverse(get!(b: Rotation).0, get!(c: Rotation).0);
                    set!(1, a = Rotation(both))
                }
                Opcode::Pack => {
                    set!(2, a = Rotation([get!(4: f32), get!(5: f32), get!(6: f32), get!(7: f32)]))
                }
                Opcode::GetComponent => set!(1, a = *slot!(b).cast::<f32>().add(self.field(3))),
                Opcode::SetComponent => {
                    *slot!(a).cast::<f32>().add(self.field(3)) = get!(b: f32);
                    self.ip = self.ip.add(1);
                }

                Opcode::Abs => set!(1, a = math::abs(get!(b: i32))),
                Opcode::Fabs => set!(1, a = math::fabs(get!(b: f32))),
                Opcode::Sqrt => set!(1, a = math::sqrt(get!(b: f32))),
                Opcode::Floor => set!(1, a = math::floor(get!(b: f32))),
                Opcode::Ceil => set!(1, a = math::ceil(get!(b: f32))),
                Opcode::Nearest => set!(1, a = math::round(get!(b: f32))),
                Opcode::VecMag => set!(1, a = vectors::vec_mag(get!(b: Vector))),
                Opcode::VecDist => set!(1, a = vectors::vec_dist(get!(b: Vector), get!(c: Vector))),
                Opcode::VecNorm => set!(1, a = vectors::vec_norm(get!(b: Vector))),

                Opcode::Jump => jump!(),
                Opcode::IfBits if get!(a: i32) & get!(late_k: i32) != 0 => jump!(),
                Opcode::IfNoBits if get!(a: i32) & get!(late_k: i32) == 0 => jump!(),
                Opcode::IfBits | Opcode::IfNoBits => self.ip = self.ip.add(3),
                Opcode::CountTo => count!(2, |counter| counter < get!(b: i32)),
                Opcode::CountThrough => count!(2, |counter| counter <= get!(b: i32)),
                Opcode::CountToK => count!(3, |counter| counter < get!(late_k: i32)),
                Opcode::Guard => {
                    let (cost, stack) =
                        (i64::from(*self.ip >> 8), self.stack + u64::from(*self.ip.add(2)));
                    if self.fuel >= cost && stack as i64 <= (*context).heap.meter.stack_room {
                        self.fuel -= cost;
                        self.ip = self.ip.add(y!());
                    } else {
                        std::hint::cold_path();
                        self.ip = self.ip.add(3);
                    }
                }
                Opcode::IfEq => jump_if!(2, Equal, a, b, i32),
                Opcode::IfNe => jump_if!(2, NotEqual, a, b, i32),
                Opcode::IfLt => jump_if!(2, Less, a, b, i32),
                Opcode::IfGe => jump_if!(2, NotLess, a, b, i32),
                Opcode::IfEqK => jump_if!(2, Equal, a, small, i32),
                Opcode::IfNeK => jump_if!(2, NotEqual, a, small, i32),
                Opcode::IfLtK => jump_if!(2, Less, a, small, i32),
                Opcode::IfGeK => jump_if!(2, NotLess, a, small, i32),
                Opcode::IfFEq => jump_if!(2, Equal, a, b, f64),
                Opcode::IfFNe => jump_if!(2, NotEqual, a, b, f64),
                Opcode::IfFLt => jump_if!(2, Less, a, b, f64),
                Opcode::IfFGe => jump_if!(2, NotLess, a, b, f64),
                Opcode::IfFLtK => jump_if!(3, Less, a, late_k, f64),
                Opcode::IfFGeK => jump_if!(3, NotLess, a, late_k, f64),
                Opcode::IfFKLt => jump_if!(3, Less, late_k, a, f64),
                Opcode::IfFKGe => jump_if!(3, NotLess, late_k, a, f64),

                Opcode::Enter if !has_room!() => return Flow::Stop,
                // With a spare slice, the same instruction is tried again.
                Opcode::Enter | Opcode::Tick if self.fuel <= 0 => {
                    std::hint::cold_path();
                    if !(*context).spares.take(&mut self.fuel) {
                        return Flow::Stop;
                    }
                    probe!();
                }
                Opcode::Enter | Opcode::Tick => {
                    self.fuel -= 1;
                    self.ip = self.ip.add(1);
                    probe!();
                }
                Opcode::Probe => {
                    self.ip = self.ip.add(1);
                    probe!();
                }
                Opcode::Call => {
                    let callee = self.fp.add(*self.ip.add(3) as usize);
                    (*callee.add(RETURN_ADDRESS)).link = self.ip.add(CALL_WORDS).cast();
                    (*callee.add(CALLER_FRAME)).link = self.fp.cast();
                    self.stack += u64::from(*self.ip.add(2));
                    (self.fp, self.ip) = (callee, self.ip.offset(*self.ip.add(1) as i32 as isize));
                    // The callee's `Enter` is done here, unless it has more to do than to pay.
                    if self.fuel > 0 && has_room!() {
                        self.fuel -= 1;
                        self.ip = self.ip.add(1);
                        probe!();
                    } else {
                        std::hint::cold_path();
                        // The barrier keeps this a branch, so that the next fetch need not wait.
                        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                    }
                }
                Opcode::Return => leave!(()),
                Opcode::ReturnOne => leave!(Slot),
                Opcode::ReturnWide => leave!([Slot; 2]),
                Opcode::Receive => {
                    let slot = if slot!(x) == self.fp { std::ptr::null_mut() } else { slot!(x) };
                    backend::receive(context, slot, *self.fp.add(SCRATCH));
                    self.ip = self.ip.add(1);
                }
                Opcode::Clear => {
                    // There are few, and a plain loop would become a call of `memset`.
                    (0..y!()).for_each(|index| slot!(x).add(index).write_volatile(Slot::EMPTY));
                    self.ip = self.ip.add(2);
                }
                Opcode::Release => {
                    backend::release_slots(context, slot!(x), y!());
                    self.ip = self.ip.add(2);
                }
                Opcode::Check if is_settled!() => {
                    self.ip = self.ip.add(record::HEADER_WORDS);
                }
                Opcode::Check => return Flow::Run,
                Opcode::Shortcut => {
                    let address = u64::from(*self.ip.add(1)) | u64::from(*self.ip.add(2)) << 32;
                    let shortcut = &*ptr::with_exposed_provenance::<Shortcut>(address as usize);
                    ((*context).fuel, (*context).stack) = (self.fuel, self.stack);
                    if shortcut.attempt(context, self.fp) {
                        self.fuel = (*context).fuel;
                        self.ip = self.ip.add(SHORTCUT_WORDS + (*self.ip >> 8) as usize);
                    } else {
                        std::hint::cold_path();
                        self.ip = self.ip.add(SHORTCUT_WORDS);
                    }
                }
                quick @ (Opcode::Share
                | Opcode::ListLength
                | Opcode::TextLength
                | Opcode::ListInteger
                | Opcode::ListFloat
                | Opcode::Ord
                | Opcode::IsLiteral
                | Opcode::SetInteger
                | Opcode::SetFloat
                | Opcode::PushInteger
                | Opcode::PushFloat) => return self.quick(quick),
                Opcode::Run => {
                    let thunks =
                        ptr::with_exposed_provenance::<Thunk>((*context).backend_words[THUNKS]);
                    ((*context).fuel, (*context).stack) = (self.fuel, self.stack);
                    let next = (*thunks.add(record::routine_number(*self.ip.add(1))))(
                        context, self.fp, self.ip,
                    );
                    self.fuel = (*context).fuel;
                    if next.is_null() {
                        return Flow::Stop;
                    }
                    self.ip = next;
                }
                Opcode::Halt => return Flow::Halt,
            }
        }
        Flow::Next
    }

    /// # Safety
    /// `ip` is an instruction with this opcode, of the function that `fp` is a frame of.
    #[inline(always)]
    unsafe fn fused(&mut self, opcode: u8) -> Flow {
        let Some(fusion) = Fusion::of(opcode) else { return Flow::Halt };
        let (ip, fp, [x, y]) = (self.ip, self.fp, fusion.operands());
        // SAFETY: the encoder has made every field name a slot of the right type. It fuses only
        // operations that the verifier has found unable to fault, so `apply` never gives `None`.
        unsafe {
            let field = |index: usize| fp.add((*ip).to_le_bytes()[index].into());
            let slot =
                |word: usize| if word == 0 { field(3) } else { fp.add(*ip.add(word) as usize) };
            let int = |(word, is_constant)| {
                if is_constant { *ip.add(word) as i32 } else { i32::read(slot(word)) }
            };
            let float = |(word, is_constant)| {
                if is_constant {
                    f32::from_bits(*ip.add(word)).into()
                } else {
                    f64::read(slot(word))
                }
            };
            match fusion {
                Fusion::Int(Step(first, _), Step(second, _)) => {
                    let between = first.apply(i32::read(field(2)), int(x)).unwrap_unchecked();
                    second.apply(between, int(y)).unwrap_unchecked().write(field(1));
                }
                Fusion::Float {
                    first: Step(first, _),
                    second: Step(second, _),
                    swapped,
                    rounds,
                } => {
                    let between = first.apply(f64::read(field(2)), float(x)).unwrap_unchecked();
                    let value = if swapped {
                        second.apply(float(y), between)
                    } else {
                        second.apply(between, float(y))
                    };
                    let value = value.unwrap_unchecked();
                    if rounds { (value as f32).write(field(1)) } else { value.write(field(1)) }
                }
            }
            self.ip = ip.add(fusion.words());
        }
        Flow::Next
    }
}
