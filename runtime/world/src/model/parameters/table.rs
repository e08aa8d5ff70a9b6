//! Every `PRIM_*` rule and its values. The defaults and bounds are those of the `prim/params`
//! probe of `taladar/sl-client`.

use glam::Vec3;
use lslvm_compiler::builtins::constants::*;

use super::field::{Field, float, integer, rotation, text, vector};

const NO_TEXTURE: &str = "00000000-0000-0000-0000-000000000000";
const PLYWOOD: &str = "89556747-24cb-43ed-920b-47caed15465f";

pub(crate) struct Rule {
    pub code: i32,
    pub name: &'static str,
    /// Whether a face's number comes before the values.
    pub per_face: bool,
    pub fields: &'static [Field],
}

macro_rules! rules {
    ($per_face:literal; $($code:ident: $fields:expr,)*) => {
        &[$(Rule { code: $code, name: stringify!($code), per_face: $per_face, fields: &$fields }),*]
    };
}

const fn flag(name: &'static str) -> Field {
    integer(name, 0)
}

const fn colour(initial: Vec3) -> Field {
    vector("color", initial).clamped(0.0, 1.0)
}

const ALPHA: Field = float("alpha", 1.0).clamped(0.0, 1.0);
/// Its errors do not name it.
const STRING: Field = text("", "").without_keys();
const MAP: Field = text("texture", NO_TEXTURE);
const REPEATS: Field = vector("repeats", Vec3::new(1.0, 1.0, 0.0));
const OFFSETS: Field = vector("offsets", Vec3::ZERO);
const ANGLE: Field = float("rotation", 0.0);
const WHOLE: Vec3 = Vec3::Y;

/// An override of a glTF material, which an empty string clears.
const UNSET: Field = text("override", "").untyped();
const GLTF: [Field; 4] = [UNSET, REPEATS.untyped(), OFFSETS.untyped(), ANGLE.untyped()];
const OF_FACE: &[Rule] = rules! { true;

    // The colour is clamped as the rule is read, since `llGetColor` gives it as it was set.
    PRIM_COLOR: [vector("color", Vec3::ONE), ALPHA],
    PRIM_TEXTURE: [text("texture", PLYWOOD), REPEATS, OFFSETS, ANGLE],
    PRIM_BUMP_SHINY: [integer("shiny", 0).within(0.0, 3.0), integer("bump", 0).within(0.0, 17.0)],
    PRIM_FULLBRIGHT: [flag("fullbright").within(0.0, 1.0)],
    PRIM_TEXGEN: [integer("texgen", 0).within(0.0, 1.0)],
    PRIM_GLOW: [float("glow", 0.0).within(0.0, 1.0)],
    PRIM_ALPHA_MODE: [integer("mode", 1).clamped(0.0, 3.0), integer("cutoff", 0).clamped(0.0, 255.0)],
    PRIM_NORMAL: [MAP, REPEATS, OFFSETS, ANGLE],
    PRIM_SPECULAR: [
        MAP, REPEATS, OFFSETS, ANGLE, colour(Vec3::ONE),
        integer("glossiness", 51).clamped(0.0, 255.0), integer("environment", 0).clamped(0.0, 255.0),
    ],
    PRIM_RENDER_MATERIAL: [text("material", NO_TEXTURE)],
    PRIM_GLTF_NORMAL: GLTF,
    PRIM_GLTF_EMISSIVE: [GLTF[0], GLTF[1], GLTF[2], GLTF[3], UNSET],
    PRIM_GLTF_METALLIC_ROUGHNESS: [GLTF[0], GLTF[1], GLTF[2], GLTF[3], UNSET, UNSET],
    PRIM_GLTF_BASE_COLOR: [GLTF[0], GLTF[1], GLTF[2], GLTF[3], UNSET, UNSET, UNSET, UNSET, UNSET],
};

const OF_PRIM: &[Rule] = rules! { false;

    PRIM_NAME: [STRING],
    PRIM_DESC: [STRING],
    PRIM_POSITION: [vector("position", Vec3::ZERO)],
    PRIM_POS_LOCAL: [vector("position", Vec3::ZERO)],
    PRIM_ROTATION: [rotation("rotation")],
    PRIM_ROT_LOCAL: [rotation("rotation")],
    PRIM_SIZE: [vector("size", Vec3::ZERO)],
    PRIM_TYPE: BOX,
    PRIM_SLICE: [vector("slice", WHOLE).clamped(0.0, 1.0)],
    PRIM_MATERIAL: [integer("material", PRIM_MATERIAL_WOOD).within(0.0, 7.0)],
    PRIM_PHYSICS: [flag("physics")],
    PRIM_PHANTOM: [flag("phantom")],
    PRIM_TEMP_ON_REZ: [flag("temporary")],
    PRIM_PHYSICS_SHAPE_TYPE: [integer("shape", 0).within(0.0, 2.0)],
    PRIM_TEXT: [text("text", ""), colour(Vec3::ZERO), float("alpha", 1.0).within(0.0, 1.0)],
    PRIM_OMEGA: [vector("axis", Vec3::ZERO), float("spin rate", 0.0), float("gain", 0.0)],
    PRIM_POINT_LIGHT: [
        flag("light").clamped(0.0, 1.0), colour(Vec3::ZERO), float("intensity", 0.0).clamped(0.0, 1.0),
        float("radius", 0.0).clamped(0.0, 20.0), float("falloff", 0.0).clamped(0.0, 2.0),
    ],
    PRIM_FLEXIBLE: [
        flag("flexible").clamped(0.0, 1.0), integer("softness", 0).clamped(0.0, 3.0),
        float("gravity", 0.0).clamped(-10.0, 10.0), float("friction", 0.0).clamped(0.0, 10.0),
        float("wind", 0.0).clamped(0.0, 10.0), float("tension", 0.0).clamped(0.0, 10.0),
        vector("force", Vec3::ZERO),
    ],
    PRIM_SIT_TARGET: [flag("active"), vector("offset", Vec3::ZERO), rotation("rotation")],
    PRIM_ALLOW_UNSIT: [integer("allowed", 1).clamped(0.0, 1.0)],
    PRIM_SCRIPTED_SIT_ONLY: [flag("scripted only").clamped(0.0, 1.0)],
    PRIM_SIT_FLAGS: [integer("flags", SIT_FLAG_ALLOW_UNSIT)],
    PRIM_CLICK_ACTION: [integer("action", 0)],
    PRIM_REFLECTION_PROBE: [flag("probe"), float("ambiance", 0.0), float("clip", 0.0), flag("flags")],
    PRIM_PROJECTOR: [text("texture", ""), float("fov", 0.0), float("focus", 0.0), float("ambiance", 0.0)],
    PRIM_CAST_SHADOWS: [flag("shadows")],
    PRIM_DAMAGE: [float("damage", 0.0), integer("type", 0)],
    PRIM_HEALTH: [float("health", 0.0)],
    PRIM_COLLISION_SOUND: [text("sound", ""), float("volume", 0.0).clamped(0.0, 1.0)],
    PRIM_LINK_TARGET: [integer("link", 0)],
};

const SHAPE: Field = integer("type", PRIM_TYPE_BOX);
const HOLE: Field = integer("hole shape", PRIM_HOLE_DEFAULT);
const CUT: Field = vector("cut", WHOLE).clamped(0.0, 1.0);
const HOLLOW: Field = float("hollow", 0.0).clamped(0.0, 0.95);
const TWIST: Field = vector("twist", Vec3::ZERO).clamped(-1.0, 1.0);
const SHEAR: Field = vector("top shear", Vec3::ZERO).clamped(-0.5, 0.5);
const TOP_SIZE: Field = vector("top size", Vec3::new(1.0, 1.0, 0.0)).clamped(0.0, 2.0);
const BOX: [Field; 7] = [SHAPE, HOLE, CUT, HOLLOW, TWIST, TOP_SIZE, SHEAR];
const SPHERE: [Field; 6] = [SHAPE, HOLE, CUT, HOLLOW, TWIST, CUT.named("dimple")];
const SCULPT: [Field; 3] = [SHAPE, MAP, integer("sculpt type", 0)];
const TORUS: [Field; 12] = [
    SHAPE,
    HOLE,
    CUT,
    HOLLOW,
    TWIST,
    vector("hole size", Vec3::ZERO).clamped(0.0, 1.0),
    SHEAR,
    CUT.named("profile cut"),
    TWIST.named("taper"),
    float("revolutions", 1.0).clamped(1.0, 4.0),
    float("radius offset", 0.0).clamped(-1.0, 1.0),
    float("skew", 0.0).clamped(-0.95, 0.95),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    OF_FACE.iter().chain(OF_PRIM)
}

pub(crate) fn rule(code: i32) -> Option<&'static Rule> {
    all().find(|rule| rule.code == code)
}

/// The name of one of `PRIM_TYPE_*`.
pub(crate) fn shape_name(shape: i32) -> &'static str {
    match shape {
        PRIM_TYPE_BOX => "PRIM_TYPE_BOX",
        PRIM_TYPE_CYLINDER => "PRIM_TYPE_CYLINDER",
        PRIM_TYPE_PRISM => "PRIM_TYPE_PRISM",
        PRIM_TYPE_SPHERE => "PRIM_TYPE_SPHERE",
        PRIM_TYPE_TORUS => "PRIM_TYPE_TORUS",
        PRIM_TYPE_TUBE => "PRIM_TYPE_TUBE",
        PRIM_TYPE_RING => "PRIM_TYPE_RING",
        _ => "PRIM_TYPE_SCULPT",
    }
}

/// The values of `PRIM_TYPE` depend on the first of them.
pub(crate) fn shape_fields(shape: i32) -> Option<&'static [Field]> {
    Some(match shape {
        PRIM_TYPE_BOX | PRIM_TYPE_CYLINDER | PRIM_TYPE_PRISM => &BOX,
        PRIM_TYPE_SPHERE => &SPHERE,
        PRIM_TYPE_TORUS | PRIM_TYPE_TUBE | PRIM_TYPE_RING => &TORUS,
        PRIM_TYPE_SCULPT => &SCULPT,
        _ => return None,
    })
}
