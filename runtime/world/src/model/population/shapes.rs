//! Finds objects' shapes, and the objects in a box or on a ray. It keeps the [`Scenery`] up to date.

use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::builtins::constants::{PRIM_SIT_FLAGS, SIT_FLAG_NO_COLLIDE, STATUS_PHYSICS};
use lslvm_physics::{Bounds, Index};

use super::Population;
use super::scenery::{FIXED, Layer, SLEEPING, Scenery, number_of};
use crate::model::ids::{AvatarId, ObjectId};
use crate::model::physics::shape::{Figures, Shape};
use crate::model::space::Placement;
use crate::model::values::item;

impl Population {
    /// To be called when an object has moved, come, gone, woken, fallen asleep or ceased to be physical.
    pub fn note_moved(&mut self, id: ObjectId) {
        let Some(scenery) = &mut self.scenery else { return };
        let was_stale = std::mem::replace(&mut scenery.entry(id).is_stale, [true; 2]);
        for (layer, _) in
            scenery.layers.iter_mut().zip(was_stale).filter(|&(_, was_stale)| !was_stale)
        {
            layer.stale.push(id);
        }
    }

    /// To be called when anything has changed that its [`Shape`] is made from.
    pub fn note_reshaped(&mut self, id: ObjectId) {
        if let Some(entry) = self.scenery.as_mut().map(|scenery| scenery.entry(id)) {
            (entry.shape, entry.laden) = (None, None);
            self.note_moved(id);
        }
    }

    pub fn shape_of(&mut self, id: ObjectId) -> Arc<Shape> {
        if let Some(shape) = &self.scenery().entry(id).shape {
            return shape.clone();
        }
        let shape = self.make_shape(id, &[]);
        self.scenery().entry(id).shape.insert(shape).clone()
    }

    /// Its shape with those of its sitters.
    pub fn laden_shape_of(&mut self, id: ObjectId) -> Arc<Shape> {
        let sitters =
            self.objects[id].sitters.iter().filter(|&&sitter| self.collides_seated(sitter));
        let places = Vec::from_iter(sitters.map(|&sitter| self.avatars[sitter].local));
        if places.is_empty() {
            return self.shape_of(id);
        }
        if let Some((_, shape)) =
            self.scenery().entry(id).laden.as_ref().filter(|(known, _)| *known == places)
        {
            return shape.clone();
        }
        let shape = self.make_shape(id, &places);
        self.scenery().entry(id).laden = Some((places, shape.clone()));
        shape
    }

    pub fn collides_seated(&self, avatar: AvatarId) -> bool {
        let flags = self.avatars[avatar]
            .seat_prim()
            .and_then(|seat| self.prims[seat].parameters.get_if_set(PRIM_SIT_FLAGS, 0));
        flags.is_none_or(|flags| item::<i32>(flags, 0) & SIT_FLAG_NO_COLLIDE == 0)
    }

    pub fn figures(&mut self) -> &Figures {
        &self.scenery().figures
    }

    /// The box round an object that stands in the region.
    pub fn bounds_of(&mut self, id: ObjectId) -> Bounds {
        self.shape_of(id).solid.bounds().at(self.prims[self.objects[id].root()].local.into())
    }

    /// The standing objects that are not awake, and whose boxes meet any of these. The oldest is first.
    pub fn still_within(&mut self, boxes: &[Bounds]) -> Vec<ObjectId> {
        self.find(&[FIXED, SLEEPING], |index, found| {
            boxes.iter().for_each(|&bounds| index.overlapping(bounds, &mut *found))
        })
    }

    /// Those of them that are physical.
    pub fn sleepers_within(&mut self, boxes: &[Bounds]) -> Vec<ObjectId> {
        self.find(&[SLEEPING], |index, found| {
            boxes.iter().for_each(|&bounds| index.overlapping(bounds, &mut *found))
        })
    }

    /// The standing objects that are not awake, and whose boxes a ray meets.
    pub fn still_along(&mut self, from: Vec3, to: Vec3) -> Vec<ObjectId> {
        self.find(&[FIXED, SLEEPING], |index, found| index.along(from, to, found))
    }

    /// Whether the shapes that are kept are those of the objects. It is for assertions.
    pub fn scenery_is_right(&self) -> bool {
        let mut entries = self.scenery.iter().flat_map(|scenery| &scenery.entries);
        entries.all(|(id, entry)| {
            let is_right = |shape: &Arc<Shape>| {
                let fresh = self.make_shape(id, &[]);
                (&shape.prims, shape.held_spin) == (&fresh.prims, fresh.held_spin)
                    && shape.solid == fresh.solid
            };
            let is_placed = |layer: usize| {
                entry.is_stale[layer]
                    || entry.is_indexed[layer] == (self.layer_of(id) == Some(layer))
            };
            entry.shape.iter().all(is_right) && is_placed(FIXED) && is_placed(SLEEPING)
        })
    }

    fn layer_of(&self, id: ObjectId) -> Option<usize> {
        let object = &self.objects[id];
        let layer = if object.has_status(STATUS_PHYSICS) { SLEEPING } else { FIXED };
        (object.is_rezzed() && !object.is_awake()).then_some(layer)
    }

    fn find(
        &mut self,
        layers: &[usize],
        search: impl Fn(&Index, &mut dyn FnMut(u32)),
    ) -> Vec<ObjectId> {
        let mut found = Vec::new();
        for &layer in layers {
            self.refresh(layer);
            let Layer { index, indexed, .. } = &self.scenery().layers[layer];
            search(index, &mut |number| found.push(indexed[number as usize]));
        }
        found.sort_unstable_by_key(|&id| (self.objects[id].serial, id));
        found.dedup();
        found
    }

    fn refresh(&mut self, layer: usize) {
        while let Some(id) = self.scenery().layers[layer].stale.pop() {
            if !self.objects.contains_key(id) {
                continue;
            }
            let bounds = (self.layer_of(id) == Some(layer)).then(|| self.bounds_of(id));
            let (scenery, number) = (self.scenery(), number_of(id));
            let entry = scenery.entry(id);
            entry.is_stale[layer] = false;
            if std::mem::replace(&mut entry.is_indexed[layer], bounds.is_some()) || bounds.is_some()
            {
                let Layer { index, indexed, .. } = &mut scenery.layers[layer];
                index.put(number, bounds);
                indexed.resize(indexed.len().max(number as usize + 1), id);
                indexed[number as usize] = id;
            }
        }
    }

    fn scenery(&mut self) -> &mut Scenery {
        if self.scenery.is_none() {
            self.scenery = Some(Box::default());
            Vec::from_iter(self.objects.keys()).into_iter().for_each(|id| self.note_moved(id));
        }
        self.scenery.as_mut().expect("it was made above")
    }

    fn make_shape(&self, id: ObjectId, sitters: &[Placement]) -> Arc<Shape> {
        let object = &self.objects[id];
        Shape::new(
            object.prims.iter().map(|&prim| (prim, &self.prims[prim])),
            object.material(),
            sitters,
        )
        .into()
    }
}
