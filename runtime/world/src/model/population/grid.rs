//! Finds the objects near a place, at a cost that does not depend on those that are far from it.

use glam::Vec3;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use crate::Region;
use crate::object::Whereabouts;
use crate::region::ObjectId;

/// Metres. A shout reaches seven cells across.
const CELL: f32 = 32.0;

type Cell = [i32; 3];

/// Holds the roots of the objects that are neither worn nor in an inventory.
#[derive(Default)]
pub(crate) struct Grid {
    cells: FxHashMap<Cell, Vec<(ObjectId, Vec3)>>,
    /// Each object's cell, and its index there.
    places: SecondaryMap<ObjectId, (Cell, u32)>,
}

fn cell_of(position: Vec3) -> Cell {
    (position / CELL).floor().to_array().map(|it| it as i32)
}

impl Grid {
    fn put(&mut self, object: ObjectId, position: Option<Vec3>) {
        if let Some((cell, index)) = self.places.remove(object) {
            let others = self.cells.entry(cell).or_default();
            others.swap_remove(index as usize);
            match others.get(index as usize) {
                Some(&(moved, _)) => self.places[moved].1 = index,
                None if others.is_empty() => _ = self.cells.remove(&cell),
                None => {}
            }
        }
        if let Some(position) = position {
            let others = self.cells.entry(cell_of(position)).or_default();
            self.places.insert(object, (cell_of(position), others.len() as u32));
            others.push((object, position));
        }
    }

    fn cells_near(&self, centre: Vec3, range: f32) -> impl Iterator<Item = &[(ObjectId, Vec3)]> {
        // The margin covers the rounding of a distance.
        let (low, high) = (cell_of(centre - range - 0.01), cell_of(centre + range + 0.01));
        let rows = (low[2]..=high[2]).flat_map(move |z| (low[1]..=high[1]).map(move |y| (y, z)));
        let cells = rows.flat_map(move |(y, z)| (low[0]..=high[0]).map(move |x| [x, y, z]));
        cells.filter_map(|cell| self.cells.get(&cell)).map(Vec::as_slice)
    }
}

impl Region {
    /// To be called whenever an object's root has moved, or it has come or gone.
    pub(crate) fn relocate(&mut self, object: ObjectId) {
        let rezzed = self.objects.get(object).filter(|it| it.whereabouts == Whereabouts::Rezzed);
        self.grid.put(object, rezzed.map(|it| self.prims[it.root()].local.position));
    }

    /// How many objects [`Region::objects_within`] would look at.
    pub(crate) fn crowding(&self, centre: Vec3, range: f32) -> usize {
        self.grid.cells_near(centre, range).map(<[_]>::len).sum()
    }

    /// Those that stand in the region, in no order.
    pub(crate) fn objects_within(
        &self,
        centre: Vec3,
        range: f32,
    ) -> impl Iterator<Item = ObjectId> {
        let near = self.grid.cells_near(centre, range).flatten();
        near.filter(move |(_, position)| position.distance(centre) <= range)
            .map(|&(object, _)| object)
    }

    /// Whether no call of [`Region::relocate`] has been forgotten. It takes as long as there are objects.
    pub(crate) fn grid_is_right(&self) -> bool {
        let rezzed = self.objects.iter().filter(|(_, it)| it.whereabouts == Whereabouts::Rezzed);
        let is_there = |(id, object): (ObjectId, &crate::object::Object)| {
            let held = self
                .grid
                .places
                .get(id)
                .map(|&(cell, index)| self.grid.cells[&cell][index as usize].1);
            held.map(|it| it.to_array().map(f32::to_bits))
                == Some(self[object.root()].local.position.to_array().map(f32::to_bits))
        };
        rezzed.clone().count() == self.grid.places.len() && rezzed.clone().all(is_there)
    }
}
