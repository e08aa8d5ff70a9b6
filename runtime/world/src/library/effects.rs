//! What only a viewer would show. Each effect is kept on the prim under a name, and is reported.

use lslvm_compiler::Type;

use super::prelude::*;

/// These bound the memory that a prim can be made to hold.
const MAX_VALUES: usize = 64;
const TEXT_BYTES: usize = 255;

/// Sets an effect on each prim that a link number names.
pub(super) fn set_effect(call: &mut Call<'_>, link: i32, name: &'static str, values: List) {
    let values = kept(&borrowed(&values));
    let value = lslvm_vm::csv(&values);
    call.each_prim(link, |call, prim| {
        call.charge(Work::Values(values.len()));
        call.charge(Work::Output(value.len()));
        call.report(HappeningKind::Setting { name, value: value.clone() });
        call.region[prim].effects.insert(name.into(), values.clone());
    });
}

/// As much of a list as a prim keeps.
pub(super) fn kept<'a>(items: impl IntoIterator<Item = &'a ItemRef<'a>>) -> List {
    let keep = |&item| match item {
        ItemRef::String(text) => Value::String(cut(text, TEXT_BYTES).into()),
        ItemRef::Key(text) => Value::Key(cut(text, TEXT_BYTES).into()),
        other => other.to_value(),
    };
    items.into_iter().take(MAX_VALUES).map(keep).collect()
}

/// The name of a `PSYS_*` rule, and the type of its value.
fn particle_rule(code: i32) -> Option<(&'static str, Type)> {
    macro_rules! rules {
        ($($ty:ident: $($code:ident)*;)*) => {
            match code {
                $($($code => Some((stringify!($code), Type::$ty)),)*)*
                _ => None,
            }
        };
    }
    rules! {
        Integer: PSYS_PART_FLAGS PSYS_SRC_PATTERN PSYS_SRC_BURST_PART_COUNT
            PSYS_PART_BLEND_FUNC_SOURCE PSYS_PART_BLEND_FUNC_DEST;
        Float: PSYS_PART_START_ALPHA PSYS_PART_END_ALPHA PSYS_PART_MAX_AGE PSYS_PART_START_GLOW
            PSYS_PART_END_GLOW PSYS_SRC_INNERANGLE PSYS_SRC_OUTERANGLE PSYS_SRC_BURST_RATE
            PSYS_SRC_BURST_RADIUS PSYS_SRC_BURST_SPEED_MIN PSYS_SRC_BURST_SPEED_MAX
            PSYS_SRC_MAX_AGE PSYS_SRC_ANGLE_BEGIN PSYS_SRC_ANGLE_END;
        Vector: PSYS_PART_START_COLOR PSYS_PART_END_COLOR PSYS_PART_START_SCALE PSYS_PART_END_SCALE
            PSYS_SRC_ACCEL PSYS_SRC_OMEGA;
        String: PSYS_SRC_TEXTURE PSYS_SRC_TARGET_KEY;
    }
}

/// An empty list turns the particles off. An unknown rule is ignored.
fn particles(call: &mut Call<'_>, link: i32, rules: ListRef<'_>) -> Attempt {
    for (number, pair) in (1..).zip(rules.chunks_exact(2)) {
        if let Some((name, ty)) = i32::from_value(&pair[0]).and_then(particle_rule)
            && !pair[1].ty().converts_to(ty)
            && !(ty.is_number() && pair[1].ty().is_number())
        {
            let text = format!("PSYS error: Rule {number} error, {name} needs {ty} data.");
            return Err(Complaint::for_owner(text));
        }
    }
    set_effect(call, link, "particles", kept(&rules));
    Ok(())
}

bindings! { call;
    llParticleSystem(rules) => particles(call, LINK_THIS, rules),
    llLinkParticleSystem(link, rules) => particles(call, link, rules),
    llSetTextureAnim(mode: i32, face: i32, x: i32, y: i32, start: f32, length: f32, rate: f32) =>
        set_effect(call, LINK_THIS, "texture_animation", values![mode, face, x, y, start, length, rate]),
    llSetLinkTextureAnim(link, mode: i32, face: i32, x: i32, y: i32, start: f32, length: f32, rate: f32) =>
        set_effect(call, link, "texture_animation", values![mode, face, x, y, start, length, rate]),
    llSetSitText(text: &str) => set_effect(call, LINK_THIS, "sit_text", values![text]),
    llSetTouchText(text: &str) => set_effect(call, LINK_THIS, "touch_text", values![text]),
    llForceMouselook(forced: bool) => set_effect(call, LINK_THIS, "mouselook", values![forced]),
}
