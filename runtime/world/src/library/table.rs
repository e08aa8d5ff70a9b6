//! The table of all the functions that the region simulates.

use std::sync::LazyLock;

use lslvm_compiler::builtins::Builtin;

use super::binding::Function;

const SUBJECTS: &[&[(&str, Function)]] = &[
    super::agents::BINDINGS,
    super::animations::BINDINGS,
    super::attachments::BINDINGS,
    super::camera::BINDINGS,
    super::characters::BINDINGS,
    super::chat::BINDINGS,
    super::clock::BINDINGS,
    super::contacts::BINDINGS,
    super::controls::BINDINGS,
    super::damage::BINDINGS,
    super::deprecated::BINDINGS,
    super::details::BINDINGS,
    super::detection::BINDINGS,
    super::dialogs::BINDINGS,
    super::effects::BINDINGS,
    super::email::BINDINGS,
    super::environment::BINDINGS,
    super::estate::BINDINGS,
    super::experiences::BINDINGS,
    super::faces::BINDINGS,
    super::forces::BINDINGS,
    super::giving::BINDINGS,
    super::http_client::BINDINGS,
    super::http_server::BINDINGS,
    super::inert::BINDINGS,
    super::items::BINDINGS,
    super::key_values::BINDINGS,
    super::keyframes::BINDINGS,
    super::land::BINDINGS,
    super::linking::BINDINGS,
    super::links::BINDINGS,
    super::linkset_data::BINDINGS,
    super::materials::BINDINGS,
    super::media::BINDINGS,
    super::money::BINDINGS,
    super::motion::BINDINGS,
    super::notecard_search::BINDINGS,
    super::notecards::BINDINGS,
    super::object_animations::BINDINGS,
    super::ownership::BINDINGS,
    super::parameters::BINDINGS,
    super::parcel_media::BINDINGS,
    super::permissions::BINDINGS,
    super::placement::BINDINGS,
    super::rays::BINDINGS,
    super::rezzing::BINDINGS,
    super::scripts::BINDINGS,
    super::sensors::BINDINGS,
    super::sitting::BINDINGS,
    super::sky::BINDINGS,
    super::sounds::BINDINGS,
    super::status::BINDINGS,
    super::targets::BINDINGS,
    super::vehicles::BINDINGS,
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
    binding_of(function).is_some() && !is_inert(function)
}

/// Whether a function does nothing on the grid, and so nothing here.
pub fn is_inert(function: Builtin) -> bool {
    super::inert::BINDINGS.iter().any(|&(name, _)| name == function.name)
}
