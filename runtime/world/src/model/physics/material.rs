//! How heavy, slippery and bouncy an object is.

use lslvm_compiler::builtins::constants::*;
use lslvm_physics::Surface;
use serde::{Deserialize, Serialize};

use crate::model::border::portable;
use crate::model::population::prim::Prim;
use crate::model::values::item;

/// The kilograms in a lindogram, which is the region's unit of mass.
pub(crate) const KILOGRAMS: f32 = 100.0;

pub(crate) const FLESH: Surface = Surface { friction: 0.9, restitution: 0.3 };

/// What `llSetPhysicsMaterial` sets for a whole object.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Material {
    pub gravity: f32,
    /// Each prim's `PRIM_MATERIAL` gives those of these two that are not set.
    pub restitution: Option<f32>,
    pub friction: Option<f32>,
    /// In kilograms for a cubic metre.
    pub density: f32,
}

portable!(Material { gravity, restitution, friction, density });

impl Default for Material {
    fn default() -> Self {
        Self { gravity: 1.0, restitution: None, friction: None, density: 1000.0 }
    }
}

impl Material {
    pub fn is_valid(&self) -> bool {
        let Self { gravity, restitution, friction, density } = self;
        (-1.0..=28.0).contains(gravity)
            && restitution.is_none_or(|restitution| (0.0..=1.0).contains(&restitution))
            && friction.is_none_or(|friction| (0.0..=255.0).contains(&friction))
            && (1.0..=22_587.0).contains(density)
    }

    /// In lindograms.
    pub fn mass_of<'a>(&self, prims: impl Iterator<Item = &'a Prim>) -> f32 {
        prims.map(Prim::volume).sum::<f32>() * (self.density / KILOGRAMS)
    }

    pub fn surface_of(&self, prim: &Prim) -> Surface {
        let kind = prim.parameters.get_if_set(PRIM_MATERIAL, 0).map(|values| item(values, 0));
        let (friction, restitution) = match kind.unwrap_or(PRIM_MATERIAL_WOOD) {
            PRIM_MATERIAL_STONE => (0.8, 0.4),
            PRIM_MATERIAL_METAL => (0.3, 0.4),
            PRIM_MATERIAL_GLASS => (0.2, 0.7),
            PRIM_MATERIAL_FLESH => (FLESH.friction, FLESH.restitution),
            PRIM_MATERIAL_PLASTIC => (0.4, 0.7),
            PRIM_MATERIAL_RUBBER => (0.9, 0.9),
            _ => (0.6, 0.5),
        };
        Surface {
            friction: self.friction.unwrap_or(friction),
            restitution: self.restitution.unwrap_or(restitution),
        }
    }
}
