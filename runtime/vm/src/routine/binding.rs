//! Makes a thunk of a safe, typed function.
//!
//! A function has one of two forms. A *plain* one takes values, such as `&str` and `&[Item]`, and
//! returns a value. A *direct* one takes the [`Call`] first and then its operands, and so can
//! reuse them or reach the instance. It lets go of its taken operands itself, which every
//! method of the call that gives a `Made` does.

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::Ty;
use lslvm_compiler::{Rotation, Vector};

use super::Thunk;
use super::call::{Call, Interruptible, ListOperand, Output, TextOperand};
use crate::allowance::Allowance;
use crate::random::Random;
use crate::{Item, Str};

/// Defines `BINDINGS`, which gives library functions their implementations.
macro_rules! bindings {
    ($($name:ident => $function:path),* $(,)?) => {
        pub(super) const BINDINGS: &[$crate::routine::Binding] = &[$($crate::routine::Binding {
            name: stringify!($name),
            implementation: $crate::routine::implementation!($function),
        }),*];
    };
}
pub(crate) use bindings;

/// The [`Implementation`] that calls a plain or a direct function.
macro_rules! implementation {
    ($function:path) => {{
        use $crate::routine::{Bindable, Implementation};
        #[allow(unsafe_code)]
        const IMPLEMENTATION: Implementation = {
            // SAFETY: `Implementation::thunk` hands this out only for a routine that has the
            // function's signature.
            let thunk = $crate::routine::thunk!(|call| Bindable::apply($function, call));
            // SAFETY: the thunk and the signature are made from the same function.
            unsafe { Implementation::new(thunk, || Bindable::signature(&$function)) }
        };
        IMPLEMENTATION
    }};
}
pub(crate) use implementation;

/// The [`Thunk`] that runs an unsafe expression on the [`Call`]. Whoever uses this says why the
/// expression suits every record that the thunk is given.
macro_rules! thunk {
    (|$call:ident| $body:expr) => {{
        unsafe extern "C" fn thunk(
            context: *mut $crate::backend::Context,
            frame: *mut $crate::backend::Slot,
            record: *const u32,
        ) -> *const u32 {
            // SAFETY: a thunk is called with the running instance's context, and with a frame and
            // a record that belong together. The body reads that record whole.
            unsafe {
                $crate::routine::Call::run(
                    context,
                    frame,
                    record,
                    #[inline(always)]
                    |$call| $body,
                )
            }
        }
        thunk as $crate::routine::Thunk
    }};
}
pub(crate) use thunk;

/// A function's operands, with `None` for each service that it borrows, and its result.
type Signature = (&'static [Option<Ty>], Option<Ty>);

/// A thunk, which is given out only for a routine whose operands and result it has the types of.
pub(crate) struct Implementation {
    thunk: Thunk,
    signature: fn() -> Signature,
}

impl Implementation {
    /// # Safety
    /// `thunk` reads the operands that `signature` gives, and writes a result of that type.
    pub const unsafe fn new(thunk: Thunk, signature: fn() -> Signature) -> Self {
        Self { thunk, signature }
    }

    /// `None` if the function has another signature.
    pub fn thunk(&self, operands: impl Iterator<Item = Ty>, result: Option<Ty>) -> Option<Thunk> {
        let (own_operands, own_result) = (self.signature)();
        (operands.eq(own_operands.iter().copied().flatten()) && result == own_result)
            .then_some(self.thunk)
    }
}

pub(crate) struct Binding {
    pub name: &'static str,
    pub implementation: Implementation,
}

impl Binding {
    /// The library function that this implements, and its thunk.
    ///
    /// # Panics
    /// If the table has no function of this name and signature.
    pub fn resolve(&self) -> (Builtin, Thunk) {
        let resolved = Builtin::named(self.name).and_then(|builtin| {
            let operands = builtin.parameters.iter().map(|&ty| Ty::from(ty));
            Some((builtin, self.implementation.thunk(operands, builtin.result.map(Ty::from))?))
        });
        resolved.unwrap_or_else(|| panic!("{} does not match the table of functions", self.name))
    }
}

/// What can be read from a record, and so what a direct function can take.
pub(crate) trait FromRecord {
    /// `None` if it reads no operand.
    const TY: Option<Ty>;
    /// The same type, bound to one call, so that the function cannot keep it.
    type During<'run>;

    /// # Safety
    /// An operand of type `TY` is next in the record, unless that is `None`.
    unsafe fn read<'run>(call: &mut Call<'run>) -> Self::During<'run>;
}

macro_rules! from_record {
    ($($type:ty as $during:ty: $ty:ident, $read:ident;)*) => {$(
        impl FromRecord for $type {
            const TY: Option<Ty> = Some(Ty::$ty);
            type During<'run> = $during;

            #[inline(always)]
            unsafe fn read<'run>(call: &mut Call<'run>) -> $during {
                // SAFETY: an operand of type `TY` is next, and this is the reader for that type.
                unsafe { call.$read() }
            }
        }
    )*};
}

from_record! {
    i32 as i32: Int, next_scalar;
    f32 as f32: Float, next_scalar;
    Vector as Vector: Vector, next_scalar;
    Rotation as Rotation: Rotation, next_scalar;
    TextOperand<'_> as TextOperand<'run>: Text, next_text;
    ListOperand<'_> as ListOperand<'run>: List, next_list;
}

impl FromRecord for () {
    const TY: Option<Ty> = None;
    type During<'run> = ();

    #[inline(always)]
    unsafe fn read<'run>(_: &mut Call<'run>) -> Self::During<'run> {}
}

/// What a plain function can take.
pub(crate) trait Parameter {
    /// The operand that it is lent from; `()` for a service.
    type Source: FromRecord;
    /// The same type, borrowing from the call, so that the function cannot keep it.
    type Lent<'call>;

    fn lend<'call>(
        call: &'call Call<'_>,
        source: <Self::Source as FromRecord>::During<'_>,
    ) -> Self::Lent<'call>;

    /// The bytes that a call pays for reading, whatever the function itself spends.
    #[inline(always)]
    fn bytes_read(_: &Self::Lent<'_>) -> usize {
        0
    }
}

/// A function that may leave most of a text unread takes a [`Str`] instead, and pays for what it
/// does read.
impl Parameter for &str {
    type Source = TextOperand<'static>;
    type Lent<'call> = &'call str;

    #[inline(always)]
    fn lend<'call>(call: &'call Call<'_>, text: TextOperand<'_>) -> &'call str {
        call.text(text).as_str()
    }

    #[inline(always)]
    fn bytes_read(text: &&str) -> usize {
        text.len()
    }
}

macro_rules! parameters {
    ($($type:ty as $lent:ty: $source:ty, |$call:pat_param, $value:pat_param| $lend:expr;)*) => {$(
        impl Parameter for $type {
            type Source = $source;
            type Lent<'call> = $lent;

            #[inline(always)]
            #[allow(clippy::needless_lifetimes, reason = "only some of the types borrow")]
            fn lend<'call>(
                $call: &'call Call<'_>,
                $value: <$source as FromRecord>::During<'_>,
            ) -> $lent {
                $lend
            }
        }
    )*};
}

parameters! {
    i32 as i32: i32, |_, number| number;
    f32 as f32: f32, |_, number| number;
    Vector as Vector: Vector, |_, vector| vector;
    Rotation as Rotation: Rotation, |_, rotation| rotation;
    &Str as &'call Str: TextOperand<'static>, |call, text| call.text(text);
    &[Item] as &'call [Item]: ListOperand<'static>, |call, list| call.list(list);
    &Allowance as &'call Allowance: (), |call, ()| call.allowance();
    &Random as &'call Random: (), |call, ()| call.random();
}

/// A plain or a direct function. `Form` only keeps the implementations apart.
pub(crate) trait Bindable<Form> {
    fn signature(&self) -> Signature;

    /// # Safety
    /// The record has the function's signature, and none of it has been read.
    unsafe fn apply(self, call: &mut Call) -> Interruptible;
}

// In both macros the first `Fn` bound lets the compiler infer the parameters' types, and the second
// makes the function accept any lifetime. The inner `pass` picks the second.

macro_rules! plain {
    ($($parameter:ident $value:ident)*) => {
        impl<Function, Out: Output, $($parameter: Parameter),*> Bindable<fn($($parameter),*) -> Out>
            for Function
        where
            Function: Fn($($parameter),*) -> Out + for<'a> Fn($($parameter::Lent<'a>),*) -> Out,
        {
            fn signature(&self) -> Signature {
                (const { &[$(<$parameter::Source>::TY),*] }, Out::TY)
            }

            #[inline(always)]
            unsafe fn apply(self, call: &mut Call) -> Interruptible {
                #[inline(always)]
                fn pass<Out, $($parameter),*>(
                    function: impl Fn($($parameter),*) -> Out,
                    ($($value,)*): ($($parameter,)*),
                ) -> Out {
                    function($($value),*)
                }
                // SAFETY: these are the operands of `signature`, in its order.
                let ($($value,)*) = unsafe { ($(<$parameter::Source>::read(call),)*) };
                let ($($value,)*) = ($($parameter::lend(call, $value),)*);
                let bytes_read = 0 $(+ $parameter::bytes_read(&$value))*;
                let output = pass(self, ($($value,)*));
                call.fit_literals()?;
                call.release_operands();
                // SAFETY: `Out` is the result of `signature`.
                let delivered = unsafe { output.deliver(call) };
                call.allowance().spend_at_least(bytes_read);
                delivered
            }
        }
    };
}

plain!(A a);
plain!(A a B b);
plain!(A a B b C c);
plain!(A a B b C c D d);
plain!(A a B b C c D d E e);
plain!(A a B b C c D d E e F f);
plain!(A a B b C c D d E e F f G g);

pub(crate) struct Direct;

macro_rules! direct {
    ($($operand:ident $value:ident)*) => {
        impl<Function, Out: Output, $($operand: FromRecord),*>
            Bindable<(Direct, fn($($operand),*) -> Out)> for Function
        where
            Function: Fn(&mut Call, $($operand),*) -> Out
                + for<'run> Fn(&mut Call<'run>, $($operand::During<'run>),*) -> Out,
        {
            fn signature(&self) -> Signature {
                (const { &[$($operand::TY),*] }, Out::TY)
            }

            #[inline(always)]
            unsafe fn apply(self, call: &mut Call) -> Interruptible {
                #[inline(always)]
                fn pass<'run, Out, $($operand),*>(
                    function: impl Fn(&mut Call<'run>, $($operand),*) -> Out,
                    call: &mut Call<'run>,
                    ($($value,)*): ($($operand,)*),
                ) -> Out {
                    function(call, $($value),*)
                }
                // SAFETY: the operands are read in the order of `signature`, and `Out` is its
                // result.
                unsafe {
                    let operands = ($($operand::read(call),)*);
                    pass(self, call, operands).deliver(call)
                }
            }
        }
    };
}

direct!();
direct!(A a);
direct!(A a B b);
direct!(A a B b C c);
direct!(A a B b C c D d);

#[cfg(test)]
mod tests {
    use super::*;

    fn length(text: &str) -> i32 {
        text.len() as i32
    }

    #[test]
    fn a_thunk_is_given_out_only_for_its_own_signature() {
        let suits = |operands: &[Ty], result| {
            implementation!(length).thunk(operands.iter().copied(), result).is_some()
        };
        assert!(suits(&[Ty::Text], Some(Ty::Int)));
        assert!(!suits(&[Ty::List], Some(Ty::Int)));
        assert!(!suits(&[Ty::Text, Ty::Int], Some(Ty::Int)));
        assert!(!suits(&[Ty::Text], Some(Ty::Text)));
    }
}
