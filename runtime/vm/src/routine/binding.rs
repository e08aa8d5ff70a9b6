//! Makes a thunk of a safe, typed function.

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::Ty;
use lslvm_compiler::{Rotation, Vector};

use super::Thunk;
use super::call::{BYTES_PER_ITEM, Call, Step};
use crate::allowance::{Allowance, TooLarge};
use crate::backend::{Context, Slot};
use crate::random::Random;
use crate::slot::Scalar;
use crate::{Item, Str};

/// Defines `BINDINGS`, which gives library functions their implementations.
macro_rules! bindings {
    ($($name:ident => $function:path),* $(,)?) => {
        pub(super) const BINDINGS: &[$crate::routine::Binding] =
            &[$($crate::routine::bindings!(@one stringify!($name), $function)),*];
    };
    (@one $name:expr, $function:path) => {{
        #[allow(unsafe_code)]
        unsafe extern "C" fn thunk(
            context: *mut $crate::backend::Context,
            frame: *mut $crate::backend::Slot,
            record: *const u32,
        ) -> *const u32 {
            // SAFETY: `Binding::builtin` has compared the function's signature with the table's.
            unsafe { $crate::routine::invoke($function, context, frame, record) }
        }
        $crate::routine::Binding {
            name: $name,
            thunk,
            signature: || $crate::routine::Bound::signature(&$function),
        }
    }};
}
pub(crate) use bindings;

/// A function's operands, with `None` for each service that it borrows, and its result.
type Signature = (&'static [Option<Ty>], Option<Ty>);

pub(crate) struct Binding {
    pub name: &'static str,
    pub thunk: Thunk,
    pub signature: fn() -> Signature,
}

impl Binding {
    /// The library function that this implements.
    ///
    /// # Panics
    /// If the table has no function of this name and signature.
    pub(super) fn builtin(&self) -> Builtin {
        let (parameters, result) = (self.signature)();
        let matches = |builtin: &Builtin| {
            let wanted = builtin.parameters.iter().map(|&ty| Ty::from(ty));
            wanted.eq(parameters.iter().copied().flatten())
                && builtin.result.map(Ty::from) == result
        };
        Builtin::named(self.name)
            .filter(matches)
            .unwrap_or_else(|| panic!("{} does not match the table of functions", self.name))
    }
}

/// # Safety
/// As for [`Call::run`], with `function` having the routine's signature.
#[inline(always)]
pub(crate) unsafe fn invoke<Marker>(
    function: impl Bound<Marker>,
    context: *mut Context,
    frame: *mut Slot,
    record: *const u32,
) -> *const u32 {
    // SAFETY: as the caller promises.
    unsafe { Call::run(context, frame, record, |call| function.apply(call)) }
}

/// What a bound function can take.
pub(crate) trait Parameter {
    /// `None` for a service, which is no operand.
    const TY: Option<Ty>;
    /// The same type, borrowing for any lifetime, so that the function cannot keep it.
    type Lent<'a>;

    fn read<'a>(call: &mut Call) -> Self::Lent<'a>;
}

/// What a bound function can give.
pub(crate) trait Output: 'static {
    const TY: Option<Ty>;

    fn deliver(self, call: &mut Call) -> Step;
}

pub(crate) trait Bound<Marker> {
    fn signature(&self) -> Signature;
    fn apply(self, call: &mut Call) -> Step;
}

macro_rules! bound {
    ($($parameter:ident $value:ident)*) => {
        impl<Function, Out: Output, $($parameter: Parameter),*> Bound<fn($($parameter),*) -> Out>
            for Function
        where
            Function: Fn($($parameter),*) -> Out + for<'a> Fn($($parameter::Lent<'a>),*) -> Out,
        {
            fn signature(&self) -> Signature {
                (const { &[$($parameter::TY),*] }, Out::TY)
            }

            #[inline(always)]
            fn apply(self, call: &mut Call) -> Step {
                // Picks the second of the two `Fn` bounds.
                #[inline(always)]
                fn pass<Out, $($parameter),*>(
                    function: impl Fn($($parameter),*) -> Out,
                    ($($value,)*): ($($parameter,)*),
                ) -> Out {
                    function($($value),*)
                }
                let output = pass(self, ($($parameter::read(call),)*));
                call.fit_literals()?;
                call.release_operands();
                output.deliver(call)
            }
        }
    };
}

bound!(A a);
bound!(A a B b);
bound!(A a B b C c);
bound!(A a B b C c D d);
bound!(A a B b C c D d E e);
bound!(A a B b C c D d E e F f);
bound!(A a B b C c D d E e F f G g);

macro_rules! parameters {
    ($($type:ty as $lent:ty: $ty:expr, |$call:ident| $read:expr;)*) => {$(
        impl Parameter for $type {
            const TY: Option<Ty> = $ty;
            type Lent<'a> = $lent;

            #[inline(always)]
            fn read<'a>($call: &mut Call) -> Self::Lent<'a> {
                $read
            }
        }
    )*};
}

parameters! {
    i32 as i32: Some(Ty::Int), |call| call.scalar();
    f32 as f32: Some(Ty::Float), |call| call.scalar();
    Vector as Vector: Some(Ty::Vector), |call| call.scalar();
    Rotation as Rotation: Some(Ty::Rotation), |call| call.scalar();
    &Str as &'a Str: Some(Ty::Text), |call| call.text();
    &str as &'a str: Some(Ty::Text), |call| call.text().as_str();
    &[Item] as &'a [Item]: Some(Ty::List), |call| call.list();
    // SAFETY: reading operands touches other fields of the context only.
    &Allowance as &'a Allowance: None, |call| unsafe { &(*call.context).allowance };
    // SAFETY: likewise.
    &Random as &'a Random: None, |call| unsafe { &(*call.context).random };
}

impl<T: Scalar + 'static> Output for T {
    const TY: Option<Ty> = Some(<T as Scalar>::TY);

    #[inline(always)]
    fn deliver(self, call: &mut Call) -> Step {
        call.give_scalar(self)
    }
}

impl Output for () {
    const TY: Option<Ty> = None;

    fn deliver(self, _: &mut Call) -> Step {
        Ok(())
    }
}

impl Output for Str {
    const TY: Option<Ty> = Some(Ty::Text);

    #[inline(always)]
    fn deliver(self, call: &mut Call) -> Step {
        call.context().allowance.spend(self.len());
        call.give(0, |heap| heap.hold_text(self))
    }
}

impl Output for String {
    const TY: Option<Ty> = Some(Ty::Text);

    fn deliver(self, call: &mut Call) -> Step {
        call.context().allowance.allow_text(self.len()).map(|()| Str::from(self)).deliver(call)
    }
}

impl Output for Vec<Item> {
    const TY: Option<Ty> = Some(Ty::List);

    fn deliver(self, call: &mut Call) -> Step {
        call.context().allowance.spend(self.len() * BYTES_PER_ITEM);
        call.give(0, |heap| heap.hold_list(self))
    }
}

impl<T: Output> Output for Result<T, TooLarge> {
    const TY: Option<Ty> = T::TY;

    #[inline(always)]
    fn deliver(self, call: &mut Call) -> Step {
        self.map_err(|too_large| call.refuse(too_large))?.deliver(call)
    }
}
