//! The library functions that need no world, as Second Life's Mono back end computes them.
//!
//! Each is a plain function of its arguments. One that scans, or whose result can dwarf its
//! arguments, also takes an `Allowance`; one that needs random numbers takes a `Random`. None can
//! panic. Those in `edits` and `memory` take the `Call`, to reuse an operand or reach the meter.
//! `docs/library.md` lists the points that the sources leave unsettled.

mod base64;
mod case;
mod color;
mod edits;
mod experiences;
mod hashes;
mod json;
mod lists;
pub mod math;
mod memory;
mod random;
mod rotations;
pub mod searching;
mod signatures;
mod sorting;
pub mod span;
mod splitting;
mod statistics;
pub mod strings;
#[cfg(test)]
mod testing;
mod urls;
pub mod vectors;

use crate::routine::Binding;

pub(crate) const TABLES: &[&[Binding]] = &[
    base64::BINDINGS,
    case::BINDINGS,
    color::BINDINGS,
    edits::BINDINGS,
    experiences::BINDINGS,
    hashes::BINDINGS,
    json::BINDINGS,
    lists::BINDINGS,
    math::BINDINGS,
    memory::BINDINGS,
    random::BINDINGS,
    rotations::BINDINGS,
    searching::BINDINGS,
    signatures::BINDINGS,
    sorting::BINDINGS,
    splitting::BINDINGS,
    statistics::BINDINGS,
    strings::BINDINGS,
    urls::BINDINGS,
    vectors::BINDINGS,
];
