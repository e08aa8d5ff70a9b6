//! The products of vectors and rotations, traced from the formulas in [`geometry`].

use std::cell::RefCell;
use std::ops::{Add, Mul, Neg, Sub};

use cranelift::prelude::*;
use lslvm_compiler::geometry;

use super::Translator;

/// A number whose arithmetic emits instructions.
#[derive(Clone, Copy)]
struct Traced<'t, 'b, 'f> {
    value: Value,
    tracer: &'t Tracer<'b, 'f>,
}

struct Tracer<'b, 'f> {
    builder: RefCell<&'b mut FunctionBuilder<'f>>,
    /// Whether to compute in doubles.
    widens: bool,
}

macro_rules! traced_operators {
    ($($trait:ident $method:ident $instruction:ident,)*) => {$(
        impl $trait for Traced<'_, '_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let mut builder = self.tracer.builder.borrow_mut();
                let value = builder.ins().$instruction(self.value, other.value);
                Self { value, ..self }
            }
        }
    )*};
}

traced_operators! {
    Add add fadd,
    Sub sub fsub,
    Mul mul fmul,
}

impl Neg for Traced<'_, '_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: self.tracer.builder.borrow_mut().ins().fneg(self.value), ..self }
    }
}

impl<'b, 'f> Tracer<'b, 'f> {
    fn new(builder: &'b mut FunctionBuilder<'f>, widens: bool) -> Self {
        Self { builder: RefCell::new(builder), widens }
    }

    fn split<const N: usize>(&self, lanes: Value) -> [Traced<'_, 'b, 'f>; N] {
        let mut builder = self.builder.borrow_mut();
        std::array::from_fn(|index| {
            let lane = builder.ins().extractlane(lanes, index as u8);
            let value = if self.widens { builder.ins().fpromote(types::F64, lane) } else { lane };
            Traced { value, tracer: self }
        })
    }

    fn floats<const N: usize>(&self, numbers: [Traced<'_, 'b, 'f>; N]) -> [Value; N] {
        let mut builder = self.builder.borrow_mut();
        numbers.map(
            |Traced { value, .. }| {
                if self.widens { builder.ins().fdemote(types::F32, value) } else { value }
            },
        )
    }
}

impl Translator<'_, '_> {
    /// The result is a double.
    pub(super) fn dot(&mut self, a: Value, b: Value) -> Value {
        let tracer = Tracer::new(self.builder, true);
        geometry::dot(tracer.split(a), tracer.split(b)).value
    }

    pub(super) fn cross(&mut self, a: Value, b: Value) -> Value {
        let tracer = Tracer::new(self.builder, false);
        let components = tracer.floats(geometry::cross(tracer.split(a), tracer.split(b)));
        self.pack(&components)
    }

    pub(super) fn rotate(&mut self, vector: Value, by: Value) -> Value {
        let tracer = Tracer::new(self.builder, true);
        let components = tracer.floats(geometry::rotate(tracer.split(vector), tracer.split(by)));
        self.pack(&components)
    }

    pub(super) fn compose(&mut self, first: Value, then: Value) -> Value {
        let tracer = Tracer::new(self.builder, true);
        let components = tracer.floats(geometry::compose(tracer.split(first), tracer.split(then)));
        self.pack(&components)
    }

    pub(super) fn rotate_inverse(&mut self, vector: Value, by: Value) -> Value {
        let tracer = Tracer::new(self.builder, false);
        let turned = geometry::rotate_inverse(tracer.split(vector), tracer.split(by));
        let components = tracer.floats(turned);
        self.pack(&components)
    }

    pub(super) fn compose_inverse(&mut self, first: Value, then: Value) -> Value {
        let tracer = Tracer::new(self.builder, false);
        let both = geometry::compose_inverse(tracer.split(first), tracer.split(then));
        let components = tracer.floats(both);
        self.pack(&components)
    }

    pub(super) fn pack(&mut self, components: &[Value]) -> Value {
        let first = self.builder.ins().splat(types::F32X4, components[0]);
        let others = (1..).zip(&components[1..]);
        others.fold(first, |lanes, (index, &component)| {
            self.builder.ins().insertlane(lanes, component, index)
        })
    }
}
