//! The interpreter's loop. Frames lie one after another in the instance's own call stack.

use std::array;

use lslvm_compiler::ir::Comparison::{Equal, Less, NotEqual, NotLess};
use lslvm_compiler::ir::{FloatOp, IntOp, float_to_int};
use lslvm_compiler::{Rotation, Vector, geometry};

use super::opcode::{CALL_WORDS, Opcode};
use super::{Bytecode, CALLER_FRAME, RETURN_ADDRESS, SCRATCH};
use crate::backend::{self, Context, Exit};
use crate::routine::{self, record};
use crate::slot::{Scalar, Slot};

/// Looks like a call that wants its result in the scratch slot, followed by `Halt`.
static RESUMED_CALL: [u32; CALL_WORDS + 1] = [(SCRATCH as u32) << 8, 0, 0, 0, Opcode::Halt as u32];

/// # Safety
/// As for [`crate::Backend::resume`].
pub(super) unsafe fn resume(code: &Bytecode, context: &mut Context) -> Exit {
    // There is always room for the running frame, and for the one that it calls.
    let headroom = 2 * code.largest_frame;
    let top = context.top();
    context.calls.reserve(top.base + headroom);
    let slots = context.calls.slots.as_mut_ptr_range();
    // SAFETY: the room has just been reserved, and the site is one of this code's.
    unsafe {
        let resumed = slots.start.add(top.base);
        (*resumed.add(RETURN_ADDRESS)).link = RESUMED_CALL.as_ptr().add(CALL_WORDS).cast();
        (*resumed.add(CALLER_FRAME)).link = resumed.cast();
        let start = code.words.as_ptr().add(code.resume_points[top.site.index()] as usize);
        let Some((ip, mut frame)) = execute(context, start, resumed, slots.end.sub(headroom))
        else {
            context.result = resumed.add(SCRATCH).cast::<[Slot; 2]>().read();
            return Exit::Returned;
        };
        let site_at =
            |word: *const u32| code.site_at(word.offset_from_unsigned(code.words.as_ptr()));
        let mut callers = Vec::new();
        while frame != resumed {
            callers.push(site_at((*frame.add(RETURN_ADDRESS)).link.cast::<u32>().sub(1)));
            frame = (*frame.add(CALLER_FRAME)).link.cast_mut().cast();
        }
        context.calls.replace_top(&context.program, callers.into_iter().rev().chain([site_at(ip)]));
    }
    Exit::Stopped
}

/// Runs until the first frame returns, or gives the instruction and the frame that stopped.
///
/// # Safety
/// `ip` is an instruction of the function that `fp` is a frame of, and no frame that starts at or
/// before `last_frame` lacks its headroom.
#[inline(never)]
unsafe fn execute(
    context: *mut Context,
    mut ip: *const u32,
    mut fp: *mut Slot,
    last_frame: *mut Slot,
) -> Option<(*const u32, *mut Slot)> {
    // SAFETY: the encoder has made every field name a slot of the right type in this frame, or
    // in the next for an argument, and every jump land on an instruction.
    unsafe {
        let (globals, thunks) = ((*context).globals(), routine::thunks().as_ptr());
        let (mut fuel, mut stack) = ((*context).fuel, (*context).stack);
        let stopped = 'run: loop {
            // Each field is loaded as a byte of its own, which beats shifting and masking a word.
            macro_rules! byte {
                ($index:expr) => {
                    *ip.cast::<u8>().add(if cfg!(target_endian = "big") {
                        $index ^ 3
                    } else {
                        $index
                    })
                };
            }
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
                    fp.add((*ip >> 8) as usize)
                };
                ($byte:literal) => {
                    fp.add(byte!($byte).into())
                };
            }
            macro_rules! get {
                (k: i32) => {
                    *ip.add(1) as i32
                };
                (k: f64) => {
                    f64::from(f32::from_bits(*ip.add(1)))
                };
                (small: i32) => {
                    *ip as i32 >> 16
                };
                (late_k: f64) => {
                    f64::from(f32::from_bits(*ip.add(2)))
                };
                ($field:tt: $type:ty) => {
                    <$type>::read(slot!($field))
                };
            }
            macro_rules! y {
                () => {
                    *ip.add(1) as usize
                };
            }
            // Writes a result, and moves past an instruction of so many words.
            macro_rules! set {
                ($words:literal, $field:tt = $value:expr) => {{
                    Scalar::write($value, slot!($field));
                    ip = ip.add($words);
                }};
            }
            macro_rules! copy {
                ($words:literal, $type:ty, $to:expr, $from:expr) => {{
                    $to.cast::<$type>().write($from.cast::<$type>().read());
                    ip = ip.add($words);
                }};
            }
            macro_rules! int {
                ($words:literal, $op:ident, $left:tt, $right:tt) => {
                    match IntOp::$op.apply(get!($left: i32), get!($right: i32)) {
                        Some(value) => set!($words, a = value),
                        None => break 'run true,
                    }
                };
            }
            macro_rules! float {
                ($words:literal, $op:ident, $left:tt, $right:tt, $result:ty) => {
                    match FloatOp::$op.apply(get!($left: f64), get!($right: f64)) {
                        Some(value) => set!($words, a = value as $result),
                        None => break 'run true,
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
            macro_rules! jump {
                () => {{
                    let distance = *ip.add(1) as i32 as isize;
                    ip = ip.offset(distance);
                    if distance < 0 && fuel > 0 {
                        // The barrier keeps this a branch, so that the next fetch need not wait.
                        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                        fuel -= 1;
                        ip = ip.add(1);
                    }
                }};
            }
            macro_rules! jump_if {
                ($words:literal, $test:ident, $left:tt, $right:tt, $type:tt) => {
                    if $test.holds(get!($left: $type), get!($right: $type)) {
                        jump!()
                    } else {
                        ip = ip.add($words)
                    }
                };
            }
            macro_rules! may_enter {
                () => {
                    fuel > 0 && stack as i64 <= (*context).heap.meter.stack_room && fp <= last_frame
                };
            }
            macro_rules! leave {
                ($type:ty) => {{
                    let value = slot!(a).cast::<$type>().read();
                    ip = (*fp.add(RETURN_ADDRESS)).link.cast();
                    fp = (*fp.add(CALLER_FRAME)).link.cast_mut().cast();
                    let call = ip.sub(CALL_WORDS);
                    stack -= u64::from(*call.add(2));
                    fp.add((*call >> 8) as usize).cast::<$type>().write(value);
                }};
            }

            match std::mem::transmute::<u8, Opcode>(byte!(0)) {
                Opcode::Move => copy!(1, Slot, slot!(a), slot!(b)),
                Opcode::MoveWide => copy!(1, [Slot; 2], slot!(a), slot!(b)),
                Opcode::MoveFar => copy!(2, Slot, slot!(x), fp.add(y!())),
                Opcode::Take => {
                    *slot!(x) = fp.add(y!()).replace(Slot::EMPTY);
                    ip = ip.add(2);
                }
                Opcode::GetGlobal => copy!(2, Slot, slot!(x), globals.add(y!())),
                Opcode::SetGlobal => copy!(2, Slot, globals.add(y!()), slot!(x)),
                Opcode::GetGlobalWide => copy!(2, [Slot; 2], slot!(x), globals.add(y!())),
                Opcode::SetGlobalWide => copy!(2, [Slot; 2], globals.add(y!()), slot!(x)),
                Opcode::LoadSmall => set!(1, a = get!(small: i32)),
                Opcode::LoadInt => set!(2, x = get!(k: i32)),
                Opcode::LoadFloat => set!(2, x = get!(k: f64)),
                Opcode::LoadBits => {
                    (*slot!(x)).bits = u64::from(*ip.add(1)) | u64::from(*ip.add(2)) << 32;
                    ip = ip.add(3);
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
                Opcode::Shrink if get!(c: f64) == 0.0 => break 'run true,
                Opcode::Shrink => each_component!(|i, b| b[i] / get!(c: f32)),
                Opcode::Dot => set!(1, a = get!(b: Vector).dot(get!(c: Vector))),
                Opcode::Cross => set!(1, a = get!(b: Vector).cross(get!(c: Vector))),
                Opcode::Rotate => set!(1, a = get!(b: Vector).rotate(get!(c: Rotation))),
                Opcode::Compose => set!(1, a = get!(b: Rotation).compose(get!(c: Rotation))),
                Opcode::Conjugate => {
                    set!(1, a = Rotation(geometry::conjugate(get!(b: Rotation).0)))
                }
                Opcode::Pack => {
                    set!(2, a = Rotation([get!(4: f32), get!(5: f32), get!(6: f32), get!(7: f32)]))
                }
                Opcode::GetComponent => set!(1, a = *slot!(b).cast::<f32>().add(byte!(3).into())),
                Opcode::SetComponent => {
                    *slot!(a).cast::<f32>().add(byte!(3).into()) = get!(b: f32);
                    ip = ip.add(1);
                }

                Opcode::Jump => jump!(),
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

                Opcode::Enter if !may_enter!() => break 'run true,
                Opcode::Tick if fuel <= 0 => break 'run true,
                Opcode::Enter | Opcode::Tick => {
                    fuel -= 1;
                    ip = ip.add(1);
                }
                Opcode::Call => {
                    let callee = fp.add(*ip.add(3) as usize);
                    (*callee.add(RETURN_ADDRESS)).link = ip.add(CALL_WORDS).cast();
                    (*callee.add(CALLER_FRAME)).link = fp.cast();
                    stack += u64::from(*ip.add(2));
                    (fp, ip) = (callee, ip.offset(*ip.add(1) as i32 as isize));
                    if !may_enter!() {
                        break 'run true;
                    }
                    fuel -= 1;
                    ip = ip.add(1);
                }
                Opcode::Return => leave!(()),
                Opcode::ReturnOne => leave!(Slot),
                Opcode::ReturnWide => leave!([Slot; 2]),
                Opcode::Receive => {
                    let slot = if slot!(x) == fp { std::ptr::null_mut() } else { slot!(x) };
                    backend::receive(context, slot, *fp.add(SCRATCH));
                    ip = ip.add(1);
                }
                Opcode::Clear => {
                    slot!(x).write_bytes(0, y!());
                    ip = ip.add(2);
                }
                Opcode::Release => {
                    backend::release_slots(context, slot!(x), y!());
                    ip = ip.add(2);
                }
                Opcode::Run => {
                    ((*context).fuel, (*context).stack) = (fuel, stack);
                    let next = (*thunks.add(record::routine_number(*ip.add(1))))(context, fp, ip);
                    fuel = (*context).fuel;
                    if next.is_null() {
                        break 'run true;
                    }
                    ip = next;
                }
                Opcode::Halt => break 'run false,
            }
        };
        (*context).fuel = fuel;
        stopped.then_some((ip, fp))
    }
}
