//! Finds the objects near a place, at a cost that does not depend on those that are far from it.

use glam::Vec3;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

use crate::model::ids::ObjectId;

/// The side of a cell in metres. A shout reaches seven cells across.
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
    (position / CELL).floor().to_array().map(|coordinate| coordinate as i32)
}

impl Grid {
    /// The objects whose roots are within `range` of `centre`, in no order.
    pub fn objects_within(&self, centre: Vec3, range: f32) -> impl Iterator<Item = ObjectId> {
        let near = self.cells_near(centre, range).flatten();
        near.filter(move |(_, position)| position.distance(centre) <= range)
            .map(|&(object, _)| object)
    }

    /// How many objects [`Grid::objects_within`] would look at.
    pub fn count_near(&self, centre: Vec3, range: f32) -> usize {
        self.cells_near(centre, range).map(<[_]>::len).sum()
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn position_of(&self, object: ObjectId) -> Option<Vec3> {
        let &(cell, index) = self.places.get(object)?;
        Some(self.cells[&cell][index as usize].1)
    }

    /// Adds an object, or moves it if it is there already.
    pub(super) fn put(&mut self, object: ObjectId, position: Vec3) {
        let cell = cell_of(position);
        if let Some(&(old_cell, index)) = self.places.get(object)
            && old_cell == cell
        {
            self.cells.entry(cell).or_default()[index as usize].1 = position;
            return;
        }
        self.remove(object);
        let members = self.cells.entry(cell).or_default();
        self.places.insert(object, (cell, members.len() as u32));
        members.push((object, position));
    }

    pub(super) fn remove(&mut self, object: ObjectId) {
        let Some((cell, index)) = self.places.remove(object) else { return };
        let members = self.cells.entry(cell).or_default();
        members.swap_remove(index as usize);
        if let Some(&(moved, _)) = members.get(index as usize) {
            self.places[moved].1 = index;
        } else if members.is_empty() {
            self.cells.remove(&cell);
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
