//! The table of all the functions that the region simulates.

use std::sync::LazyLock;

use lslvm_compiler::builtins::Builtin;

use super::binding::Function;

const SUBJECTS: &[&[(&str, Function)]] = &[
    super::agents::BINDINGS,
    super::animations::BINDINGS,
    super::attachments::BINDINGS,
    super::camera::BINDINGS,
    super::chat::BINDINGS,
    super::clock::BINDINGS,
    super::contacts::BINDINGS,
    super::controls::BINDINGS,
    super::details::BINDINGS,
    super::detection::BINDINGS,
    super::dialogs::BINDINGS,
    super::effects::BINDINGS,
    super::email::BINDINGS,
    super::experiences::BINDINGS,
    super::faces::BINDINGS,
    super::giving::BINDINGS,
    super::http_client::BINDINGS,
    super::http_server::BINDINGS,
    super::items::BINDINGS,
    super::keyframes::BINDINGS,
    super::land::BINDINGS,
    super::linking::BINDINGS,
    super::links::BINDINGS,
    super::linkset_data::BINDINGS,
    super::media::BINDINGS,
    super::money::BINDINGS,
    super::motion::BINDINGS,
    super::notecards::BINDINGS,
    super::object_animations::BINDINGS,
    super::parameters::BINDINGS,
    super::permissions::BINDINGS,
    super::placement::BINDINGS,
    super::rezzing::BINDINGS,
    super::scripts::BINDINGS,
    super::sensors::BINDINGS,
    super::sitting::BINDINGS,
    super::sky::BINDINGS,
    super::sounds::BINDINGS,
    super::status::BINDINGS,
    super::targets::BINDINGS,
];

/// Indexed by [`Builtin::index`].
static SIMULATED: LazyLock<Vec<Option<Function>>> = LazyLock::new(|| {
    let mut simulated = vec![None; Builtin::all().len()];
    for &(name, function) in SUBJECTS.iter().copied().flatten() {
        let builtin = Builtin::named(name).expect("it is in the table of functions");
        assert!(simulated[builtin.index()].replace(function).is_none(), "{name} is bound twice");
    }
    simulated
});

pub(super) fn binding_of(function: Builtin) -> Option<Function> {
    SIMULATED[function.index()]
}

/// Whether the region gives a function its effect.
pub fn is_simulated(function: Builtin) -> bool {
    binding_of(function).is_some()
}
