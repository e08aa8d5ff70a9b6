//! The runtime functions behind the IR's `Run` instruction.
//!
//! Both back ends call every one the same way: a [`Thunk`] gets the frame and a *record* that says
//! where the operands are. A library function is a safe, typed function, and one line in a
//! `bindings!` table makes its thunk.
//!
//! The module is public only so that the examples on [`Call`] can be compiled as tests.
#![allow(unsafe_code)]

mod binding;
mod call;
pub(crate) mod host;
pub(crate) mod operators;
pub(crate) mod record;

pub(crate) use binding::{Bindable, Binding, Implementation, bindings, implementation, thunk};
pub use call::{Call, ListOperand, TextOperand};
pub(crate) use call::{Complaint, Made};

use crate::backend::{Context, Slot};

/// Runs the routine that `record` describes, on operands in `frame` and elsewhere. It returns the
/// end of the record, or null if the script must stop.
///
/// # Safety
/// `context` is the running instance's, and nothing else uses it during the call. `record` is a
/// record of its program that names this thunk's routine. `frame` is a frame of the function that
/// the record is in, with valid reference slots and the scalar operands in place.
pub type Thunk =
    unsafe extern "C" fn(context: *mut Context, frame: *mut Slot, record: *const u32) -> *const u32;
