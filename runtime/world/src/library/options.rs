//! Lists of options, in which each code is followed by its values.

use lslvm_compiler::Type;

use super::prelude::*;

/// Bounds the memory that an option can be made to hold.
const TEXT_BYTES: usize = 255;

/// Why a list of options is refused.
pub(super) enum Flaw {
    UnknownCode,
    /// A value is missing, or is of another type.
    BadValue,
}

/// Splits a list into its codes, each with its values. `types_of` gives those that a code takes.
pub(super) fn read<T: IntoIterator<Item = Type>>(
    call: &Call<'_>,
    list: &[ItemRef<'_>],
    types_of: impl Fn(i32) -> Option<T>,
) -> Result<Vec<(i32, List)>, Flaw> {
    call.charge(Work::Values(list.len()));
    let (mut options, mut items) = (Vec::new(), list.iter());
    while let Some(code) = items.next() {
        let code = i32::from_value(code).ok_or(Flaw::UnknownCode)?;
        let types = types_of(code).ok_or(Flaw::UnknownCode)?;
        let values = types.into_iter().map(|ty| convert(items.next()?, ty));
        options.push((code, values.collect::<Option<_>>().ok_or(Flaw::BadValue)?));
    }
    Ok(options)
}

/// The item as a value of this type. An integer passes for a float, and a key for a string.
pub(super) fn convert(item: &ItemRef<'_>, ty: Type) -> Option<Value> {
    Some(match ty {
        Type::Integer => i32::from_value(item)?.into_value(),
        Type::Float => f32::from_value(item)?.into_value(),
        Type::String => cut(<&str>::from_value(item)?, TEXT_BYTES).into_value(),
        Type::Key => Key::parse(<&str>::from_value(item)?).into_value(),
        Type::Vector => Vec3::from_value(item)?.into_value(),
        Type::Rotation => Quat::from_value(item)?.into_value(),
        Type::List => return None,
    })
}

/// The first of a list's items as text, for a happening.
pub(super) fn shown(call: &Call<'_>, list: &[ItemRef<'_>]) -> String {
    let values = super::effects::kept(list);
    let text = lslvm_vm::csv(&values);
    call.charge(Work::Values(4 * values.len()));
    call.charge(Work::Output(text.len()));
    text
}
