//! The handle by which state refers to a task in the agenda.

use serde::{Deserialize, Serialize};

use super::time::WorldTime;

/// A task's place in the agenda, by which it can be cancelled. Only the agenda makes one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub time: WorldTime,
    /// Orders the tasks of one frame.
    pub(super) order: u64,
}
