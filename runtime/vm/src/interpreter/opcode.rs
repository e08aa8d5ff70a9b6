//! The instruction set.
//!
//! An instruction's first word holds the opcode in its low byte. Most name up to three frame slots
//! `a`, `b` and `c` in the other three; the far forms use all 24 bits as one number, `x`. Further
//! words hold a constant `k`, a second far number `y`, or a jump's distance from the first word.

/// What an instruction's fields mean.
#[derive(Clone, Copy)]
pub enum Format {
    Bare,
    A,
    Ab,
    Abc,
    /// `a`, `b`, and a component's number in `c`.
    AbComponent,
    /// `a`, and a signed 16-bit constant in `b` and `c`.
    ASmall,
    AbInt,
    AbFloat,
    /// `a`, and a word of four slots.
    Pack,
    X,
    XSlot,
    XGlobal,
    XCount,
    XInt,
    GlobalInt,
    XFloat,
    /// `x`, and two words of bits.
    XBits,
    Jump,
    AbJump,
    ASmallJump,
    /// `a`, the jump, and then a float.
    AFloatJump,
    /// `a`, the jump, and then an integer.
    AIntJump,
    /// The fuel in `x`; the jump; the stack's charge.
    Guard,
    /// The result's slot in `x`; the jump; the stack's charge; the size of the caller's frame.
    Call,
    /// A routine's record.
    Record,
    /// Up to three fields, and a word that names a text or a list `r`.
    Quick,
    /// The length of its steps' records in `x`, and two words of address.
    Shortcut,
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident: $format:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode { $($(#[$doc])* $name,)* }

        impl Opcode {
            pub const ALL: &[(Opcode, Format)] = &[$((Opcode::$name, Format::$format),)*];
        }
    };
}

opcodes! {
    /// `a = b`, one slot.
    Move: Ab,
    /// `a = b`, two slots.
    MoveWide: Ab,
    /// `x = y`, one slot.
    MoveFar: XSlot,
    /// `x = y`, a reference, leaving `y` empty. `x` held nothing.
    Take: XSlot,
    /// `x =` slot `y` of the globals.
    GetGlobal: XGlobal,
    /// Slot `y` of the globals `= x`.
    SetGlobal: XGlobal,
    /// `x =` slots `y` and `y + 1` of the globals.
    GetGlobalWide: XGlobal,
    /// Slots `y` and `y + 1` of the globals `= x`.
    SetGlobalWide: XGlobal,
    /// Slot `y` of the globals `+= x`, on integers.
    AddToGlobal: XGlobal,
    /// Slot `x` of the globals `+= k`.
    AddToGlobalK: GlobalInt,
    /// `a = k`.
    LoadSmall: ASmall,
    /// `x = k`.
    LoadInt: XInt,
    /// `x = k`.
    LoadFloat: XFloat,
    /// `x = k`: a double, or half a vector or rotation.
    LoadBits: XBits,

    /// `a = b + c`. Integer arithmetic wraps.
    Add: Abc,
    /// `a = b - c`.
    Sub: Abc,
    /// `a = b * c`.
    Mul: Abc,
    /// `a = b / c`, or a Math Error.
    Div: Abc,
    /// `a = b % c`, or a Math Error.
    Rem: Abc,
    /// `a = b & c`.
    And: Abc,
    /// `a = b | c`.
    Or: Abc,
    /// `a = b ^ c`.
    Xor: Abc,
    /// `a = b << c`.
    Shl: Abc,
    /// `a = b >> c`.
    Shr: Abc,
    /// `a = b + k`.
    AddK: AbInt,
    /// `a = k - b`.
    KSub: AbInt,
    /// `a = b * k`.
    MulK: AbInt,
    /// `a = b / k`, or a Math Error.
    DivK: AbInt,
    /// `a = b % k`, or a Math Error.
    RemK: AbInt,
    /// `a = b & k`.
    AndK: AbInt,
    /// `a = b | k`.
    OrK: AbInt,
    /// `a = b ^ k`.
    XorK: AbInt,
    /// `a = b << k`.
    ShlK: AbInt,
    /// `a = b >> k`.
    ShrK: AbInt,

    /// `a = b + c`, as doubles.
    FAdd: Abc,
    /// `a = b - c`, as doubles.
    FSub: Abc,
    /// `a = b * c`, as doubles.
    FMul: Abc,
    /// `a = b / c`, as doubles, or a Math Error.
    FDiv: Abc,
    /// `a = b + k`.
    FAddK: AbFloat,
    /// `a = k - b`.
    FKSub: AbFloat,
    /// `a = b * k`.
    FMulK: AbFloat,
    /// `a = b / k`, or a Math Error.
    FDivK: AbFloat,
    /// `FAdd`, rounded to a float.
    FAddRound: Abc,
    /// `FSub`, rounded to a float.
    FSubRound: Abc,
    /// `FMul`, rounded to a float.
    FMulRound: Abc,
    /// `FDiv`, rounded to a float.
    FDivRound: Abc,
    /// `FAddK`, rounded to a float.
    FAddKRound: AbFloat,
    /// `FKSub`, rounded to a float.
    FKSubRound: AbFloat,
    /// `FMulK`, rounded to a float.
    FMulKRound: AbFloat,
    /// `FDivK`, rounded to a float.
    FDivKRound: AbFloat,
    /// `a = -b`.
    FNeg: Ab,
    /// `a = b`, rounded to a float.
    Round: Ab,
    /// `a = b`, as a double.
    IntToDouble: Ab,
    /// `a = b`, rounded to a float.
    IntToFloat: Ab,
    /// `a = (integer)b`.
    FloatToInt: Ab,

    /// `a = b == c`, on integers.
    Eq: Abc,
    /// `a = b != c`, on integers.
    Ne: Abc,
    /// `a = b < c`, on integers.
    Lt: Abc,
    /// `a = b >= c`, on integers.
    Ge: Abc,
    /// `a = b == c`, on floats.
    FEq: Abc,
    /// `a = b != c`, on floats.
    FNe: Abc,
    /// `a = b < c`, on floats.
    FLt: Abc,
    /// `a = !(b < c)`, on floats.
    FGe: Abc,
    /// `a = b == c`, on vectors.
    VectorEq: Abc,
    /// `a = b != c`, on vectors.
    VectorNe: Abc,
    /// `a = b == c`, on rotations.
    RotationEq: Abc,
    /// `a = b != c`, on rotations.
    RotationNe: Abc,

    /// `a = b + c`, on vectors or rotations.
    VAdd: Abc,
    /// `a = b - c`, on vectors or rotations.
    VSub: Abc,
    /// `a = -b`, on a vector or a rotation.
    VNeg: Ab,
    /// `a = b * c`, a vector and a float.
    Scale: Abc,
    /// `a = b / c`, a vector and a float, or a Math Error.
    Shrink: Abc,
    /// `a = b * c`, on vectors. It is a double.
    Dot: Abc,
    /// `a = b % c`, on vectors.
    Cross: Abc,
    /// `a = b * c`, a vector and a rotation.
    Rotate: Abc,
    /// `a = b * c`, on rotations.
    Compose: Abc,
    /// `a = b / c`, a vector and a rotation.
    RotateInverse: Abc,
    /// `a = b / c`, on rotations.
    ComposeInverse: Abc,
    /// `a =` four floats. A vector repeats its last, which nothing reads.
    Pack: Pack,
    /// `a =` component `c` of `b`.
    GetComponent: AbComponent,
    /// Component `c` of `a` `= b`.
    SetComponent: AbComponent,

    /// `a = llAbs(b)`.
    Abs: Ab,
    /// `a = llFabs(b)`.
    Fabs: Ab,
    /// `a = llSqrt(b)`.
    Sqrt: Ab,
    /// `a = llFloor(b)`.
    Floor: Ab,
    /// `a = llCeil(b)`.
    Ceil: Ab,
    /// `a = llRound(b)`.
    Nearest: Ab,
    /// `a = llVecMag(b)`.
    VecMag: Ab,
    /// `a = llVecDist(b, c)`.
    VecDist: Abc,
    /// `a = llVecNorm(b)`.
    VecNorm: Ab,

    /// Jumps. Any jump backward also does the work of the `Tick` that it lands on.
    Jump: Jump,
    /// Jumps if `a == b`, on integers.
    IfEq: AbJump,
    /// Jumps if `a != b`, on integers.
    IfNe: AbJump,
    /// Jumps if `a < b`, on integers.
    IfLt: AbJump,
    /// Jumps if `a >= b`, on integers.
    IfGe: AbJump,
    /// Jumps if `a == k`.
    IfEqK: ASmallJump,
    /// Jumps if `a != k`.
    IfNeK: ASmallJump,
    /// Jumps if `a < k`.
    IfLtK: ASmallJump,
    /// Jumps if `a >= k`.
    IfGeK: ASmallJump,
    /// Jumps if `a == b`, on floats.
    IfFEq: AbJump,
    /// Jumps if `a != b`, on floats.
    IfFNe: AbJump,
    /// Jumps if `a < b`, on floats.
    IfFLt: AbJump,
    /// Jumps unless `a < b`, on floats.
    IfFGe: AbJump,
    /// Jumps if `a < k`, on floats.
    IfFLtK: AFloatJump,
    /// Jumps unless `a < k`, on floats.
    IfFGeK: AFloatJump,
    /// Jumps if `k < a`, on floats.
    IfFKLt: AFloatJump,
    /// Jumps unless `k < a`, on floats.
    IfFKGe: AFloatJump,
    /// Jumps if `a & k` is not 0.
    IfBits: AIntJump,
    /// Jumps if `a & k` is 0.
    IfNoBits: AIntJump,
    /// Jumps if `++a < b`.
    CountTo: AbJump,
    /// Jumps if `++a <= b`.
    CountThrough: AbJump,
    /// Jumps if `++a < k`.
    CountToK: AIntJump,
    /// Jumps to an inlined body and pays its fuel, unless the call has to be made.
    Guard: Guard,

    /// Starts a function: pays a unit of fuel and checks the stack, or stops.
    Enter: Bare,
    /// Starts a turn of a loop: pays a unit of fuel, or stops.
    Tick: Bare,
    /// Only probes the native stack, as a checkpoint, a jump backward, a call and a return also do.
    Probe: Bare,
    /// Calls a function whose arguments are already in the frame after this one. It also does the
    /// work of the `Enter` that it lands on.
    Call: Call,
    /// Returns nothing.
    Return: Bare,
    /// Returns `a`, one slot.
    ReturnOne: A,
    /// Returns `a`, two slots.
    ReturnWide: A,
    /// Stores in `x` the reference that a call left in the scratch slot; if `x` is 0, drops it.
    Receive: X,
    /// Makes `y` reference slots from `x` valid and empty.
    Clear: XCount,
    /// Lets go of `y` reference slots from `x`.
    Release: XCount,
    /// Calls a routine of the runtime.
    Run: Record,
    /// `Run` of `check_memory`, unless the meter has nothing to record.
    Check: Record,
    /// Takes a shortcut, and goes past its steps unless it declines. So do the next ones.
    Shortcut: Shortcut,
    /// `a = r`, of a text or a list.
    Share: Quick,
    /// `a = llGetListLength(r)`.
    ListLength: Quick,
    /// `a = llStringLength(r)`.
    TextLength: Quick,
    /// `a = llList2Integer(r, b)`.
    ListInteger: Quick,
    /// `a = llList2Float(r, b)`.
    ListFloat: Quick,
    /// `a = llOrd(r, b)`.
    Ord: Quick,
    /// `a = r ==` literal number `b`. Here and below, `c` is the bytes on LSO's stack.
    IsLiteral: Quick,
    /// `r = llListReplaceList(r, [a], b, b)`, of an integer.
    SetInteger: Quick,
    /// The same, of a float.
    SetFloat: Quick,
    /// `r += a`, an integer.
    PushInteger: Quick,
    /// `r += a`, a float.
    PushFloat: Quick,
    /// Where the frame that was resumed returns to. It is in no function.
    Halt: Bare,
}

/// The words of an instruction of the format [`Format::Quick`].
pub const QUICK_WORDS: usize = 2;

/// The words of a `Shortcut`.
pub const SHORTCUT_WORDS: usize = 3;

/// The words of a `Call`.
pub const CALL_WORDS: usize = 4;
