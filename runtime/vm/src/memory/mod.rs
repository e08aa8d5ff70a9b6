//! Accounting for each script's code, stack and heap.
//!
//! Charges predict Second Life. They follow a [`Profile`]'s price list, and ignore how values are
//! really stored.

mod heap;
mod meter;
mod profile;
mod survey;
mod unseen;

pub(crate) use heap::{GrowingList, Heap, Held, ListBody, Unique};
pub use meter::{Breakdown, Collision, MAX_LIMIT, MemoryUsage};
pub(crate) use meter::{History, Meter};
pub use profile::{DoesNotFit, Profile};
pub use survey::{Holder, Ledger, Operation, Survey};
