//! Physics: the worked cases, the solver's crate by itself, and the limits on what scripts can set going.

mod cases;
mod limits;
mod ragdolls;
mod solver;
