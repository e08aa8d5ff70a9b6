//! A film as binary glTF: a node for each prim, a skinned body for each skeleton, and a camera.

mod document;

use std::collections::BTreeMap;
use std::io;

use glam::{Mat4, Quat, Vec3};
use lslvm_animation::{Bone, Frame, Pose};
use serde_json::{Value, json};

use self::document::{Document, UNSIGNED_BYTE, linear};
use crate::colours::{self, GROUND, WATER, WATER_OPACITY};
use crate::framing::{SIZE, Viewpoint};
use crate::{Film, Look, MAX_FACES, Prop, Skeleton, Track};

/// Turns X forward and Z up into glTF's Z forward and Y up.
const TO_GLTF: Quat = Quat::from_xyzw(-0.5, -0.5, -0.5, 0.5);
/// glTF cannot change a colour or a shape, so each that a prim has is a node of its own.
const MAX_LOOKS: usize = 20_000;
/// In metres, how far the land reaches past all that is on it.
const LAND_MARGIN: f32 = 2.0;

/// A mesh's index, and the colours of its faces.
type Paintwork = (usize, [[u8; 4]; MAX_FACES]);

struct Exporter<'a> {
    film: &'a Film,
    tints_awake: bool,
    document: Document,
    /// The point of the region that is the file's origin.
    origin: Vec3,
    /// For each of the film's meshes that is used, the primitive of each face, without a material.
    geometry: BTreeMap<usize, Vec<(usize, Value)>>,
    /// A mesh that shows nothing has no index.
    painted: BTreeMap<Paintwork, Option<usize>>,
    look_count: usize,
}

pub fn encode(film: &Film, viewpoint: &Viewpoint, tints_awake: bool) -> io::Result<Vec<u8>> {
    let [least, most] = film.bounds().unwrap_or_default();
    let first_ground = film.skeletons().first().map(|first| first.ground.at(0).position);
    let last_frame = film.frames().end - 1;
    let mut exporter = Exporter {
        film,
        tints_awake,
        document: Document::new(film.rate(), last_frame),
        origin: first_ground.unwrap_or(least.midpoint(most).with_z(least.z)),
        geometry: BTreeMap::new(),
        painted: BTreeMap::new(),
        look_count: 0,
    };
    let mut roots = exporter.skeletons();
    for prop in film.props() {
        roots.push(exporter.prop(prop)?);
    }
    roots.extend(exporter.land(least - LAND_MARGIN, most + LAND_MARGIN));
    let camera = exporter.camera(viewpoint);
    roots.push(camera);
    // An animation must have a channel, and lasts as long as its longest.
    let mut ends = vec![(0, [1.0; 3]), (last_frame, [1.0; 3])];
    ends.dedup();
    exporter.document.channel(camera, "scale", "STEP", &ends);
    exporter.document.pack(&roots)
}

impl Exporter<'_> {
    /// Adds a node at the top of the scene that follows a track in the region.
    fn root(&mut self, node: Value, track: &[(u32, Frame)]) -> usize {
        let turn = Frame { position: Vec3::ZERO, rotation: TO_GLTF };
        let converted = track.iter().map(|&(frame, place)| {
            (frame, turn.compose(Frame { position: place.position - self.origin, ..place }))
        });
        self.document.moving_node(node, &Vec::from_iter(converted))
    }

    fn skeletons(&mut self) -> Vec<usize> {
        if self.film.skeletons().is_empty() {
            return Vec::new();
        }
        let rest = Pose::default().in_model_space();
        let inverse = rest.map(|bone| Mat4::from_translation(-bone.position).to_cols_array());
        let (inverse, mut body) = (self.document.floats(&inverse), self.body(&rest));
        let mut roots = Vec::new();
        for skeleton in self.film.skeletons() {
            let (ground, joints) = self.bones(skeleton);
            let skin = json!({ "joints": joints, "inverseBindMatrices": inverse });
            let skin = self.document.add("skins", skin);
            body["material"] = self.document.material(skeleton.colour, u8::MAX).into();
            let mesh = self.document.add("meshes", json!({ "primitives": [body] }));
            let node = json!({ "name": "body", "mesh": mesh, "skin": skin });
            roots.extend([ground, self.document.add("nodes", node)]);
        }
        roots
    }

    /// Gives the node of the ground under the bones, and that of each bone.
    fn bones(&mut self, skeleton: &Skeleton) -> (usize, Vec<usize>) {
        let mut joints = vec![0; Bone::all().count()];
        for bone in Bone::all().rev() {
            let children = Bone::all().filter(|child| child.parent() == Some(bone));
            let node = parent(bone.name(), children.map(|child| joints[child.index()]).collect());
            joints[bone.index()] =
                self.document.moving_node(node, skeleton.local_track(bone).keys());
        }
        let name = if skeleton.name.is_empty() { "avatar" } else { &skeleton.name };
        let ground = self.root(parent(name, vec![joints[0]]), skeleton.ground.keys());
        let mut scale = Track::new(0, Vec3::ZERO);
        scale.record(skeleton.life.start, Vec3::ONE);
        scale.record(skeleton.life.end, Vec3::ZERO);
        self.document.scale(ground, &scale);
        (ground, joints)
    }

    /// The mannequin at rest, as one primitive without a material.
    fn body(&mut self, rest: &[Frame]) -> Value {
        let (mut positions, mut normals, mut shades) = (Vec::new(), Vec::new(), Vec::new());
        let (mut bones, mut triangles) = (Vec::new(), Vec::new());
        for part in self.film.body() {
            let (first, joint) = (positions.len() as u16, rest[part.bone.index()].position);
            triangles.extend(part.mesh.triangles.iter().map(|it| it.map(|index| first + index)));
            positions.extend(part.mesh.positions.iter().map(|&it| (joint + it).to_array()));
            normals.extend(part.mesh.normals.iter().map(Vec3::to_array));
            shades.resize(positions.len(), [linear(part.shade); 3]);
            bones.resize(positions.len(), [part.bone.index() as u8, 0, 0, 0]);
        }
        let document = &mut self.document;
        let attributes = json!({
            "POSITION": document.floats(&positions),
            "NORMAL": document.floats(&normals),
            "COLOR_0": document.floats(&shades),
            "WEIGHTS_0": document.floats(&vec![[1.0, 0.0, 0.0, 0.0]; bones.len()]),
            "JOINTS_0": document.accessor(UNSIGNED_BYTE, "VEC4", bones.len(), bones.as_flattened()),
        });
        json!({ "attributes": attributes, "indices": document.indices(&triangles) })
    }

    /// A node that moves, with a child for each look. Only one of those has a size at a time.
    fn prop(&mut self, prop: &Prop) -> io::Result<usize> {
        let mut sizes: BTreeMap<Paintwork, Track<Vec3>> = BTreeMap::new();
        let keys = prop.look.keys();
        let ends = keys.iter().skip(1).map(|&(frame, _)| frame).chain([prop.life.end]);
        for ((start, look), end) in keys.iter().zip(ends) {
            let size = sizes.entry(self.paintwork(look)).or_insert(Track::new(0, Vec3::ZERO));
            size.record(*start, look.size);
            size.record(end, Vec3::ZERO);
        }
        self.look_count += sizes.len();
        if self.look_count > MAX_LOOKS {
            let cause = "the prims have over 20,000 colourings and shapes in all, which is too many for glTF";
            return Err(io::Error::other(format!("{cause}; record less, or as a GIF")));
        }
        let mut children = Vec::new();
        for (paintwork, size) in sizes {
            let Some(mesh) = self.mesh(paintwork) else { continue };
            let child = self.document.add("nodes", json!({ "name": "prim", "mesh": mesh }));
            self.document.scale(child, &size);
            children.push(child);
        }
        Ok(self.root(parent(&prop.name, children), prop.placement.keys()))
    }

    fn paintwork(&self, look: &Look) -> Paintwork {
        let colours = look.colours.map(|[rgb @ .., opacity]| {
            let [red, green, blue] = colours::tinted(rgb, look.is_awake && self.tints_awake);
            [red, green, blue, opacity]
        });
        (look.mesh, colours)
    }

    fn mesh(&mut self, paintwork @ (mesh, colours): Paintwork) -> Option<usize> {
        let Self { film, document, geometry, painted, .. } = self;
        *painted.entry(paintwork).or_insert_with(|| {
            let faces =
                geometry.entry(mesh).or_insert_with(|| faces(document, &film.meshes()[mesh]));
            let seen = faces.iter().cloned().filter_map(|(face, mut primitive)| {
                let [rgb @ .., opacity] = Some(colours[face]).filter(|colour| colour[3] > 0)?;
                primitive["material"] = document.material(rgb, opacity).into();
                Some(primitive)
            });
            let seen = Vec::from_iter(seen);
            (!seen.is_empty()).then(|| document.add("meshes", json!({ "primitives": seen })))
        })
    }

    /// A square for the ground, and one for the water if that is ever above it.
    fn land(&mut self, least: Vec3, most: Vec3) -> Vec<usize> {
        let (middle, half) = (least.midpoint(most), (most - least) / 2.0);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let positions = self.document.floats(&corners.map(|[x, y]| [x * half.x, y * half.y, 0.0]));
        let indices = self.document.indices(&[[0, 1, 2], [0, 2, 3]]);
        let lands = self.film.land().keys().iter().filter_map(|&(at, land)| Some((at, land?)));
        let level = |height| Frame { position: middle.with_z(height), ..Frame::default() };
        let ground = Vec::from_iter(lands.clone().map(|(at, land)| (at, level(land.ground))));
        let mut planes = vec![("ground", GROUND, u8::MAX, ground)];
        if lands.clone().any(|(_, land)| land.water > land.ground) {
            let water = Vec::from_iter(lands.map(|(at, land)| (at, level(land.water))));
            planes.push(("water", WATER, (WATER_OPACITY * 255.0) as u8, water));
        }
        let nodes = planes.into_iter().map(|(name, colour, opacity, track)| {
            let material = self.document.material(colour, opacity);
            let attributes = json!({ "POSITION": positions });
            let square =
                json!({ "attributes": attributes, "indices": indices, "material": material });
            let mesh = self.document.add("meshes", json!({ "primitives": [square] }));
            self.root(json!({ "name": name, "mesh": mesh }), &track)
        });
        nodes.collect()
    }

    fn camera(&mut self, viewpoint: &Viewpoint) -> usize {
        let &Viewpoint { spread, near, distance, .. } = viewpoint;
        let aspect = SIZE[0] as f32 / SIZE[1] as f32;
        let camera = if viewpoint.has_perspective {
            let lens = json!({ "yfov": 2.0 * spread.atan(), "aspectRatio": aspect, "znear": near });
            json!({ "type": "perspective", "perspective": lens })
        } else {
            let (xmag, far) = (spread * aspect, distance + 1000.0);
            let lens = json!({ "xmag": xmag, "ymag": spread, "znear": near, "zfar": far });
            json!({ "type": "orthographic", "orthographic": lens })
        };
        let camera = self.document.add("cameras", camera);
        let mut track = Track::new(0, viewpoint.eye(0));
        for frame in self.film.frames() {
            track.record(frame, viewpoint.eye(frame));
        }
        self.root(json!({ "name": "camera", "camera": camera }), track.keys())
    }
}

/// glTF allows no empty list of children.
fn parent(name: &str, children: Vec<usize>) -> Value {
    match children.is_empty() {
        true => json!({ "name": name }),
        false => json!({ "name": name, "children": children }),
    }
}

/// The number and the primitive of each face that has any triangles.
fn faces(document: &mut Document, mesh: &crate::Mesh) -> Vec<(usize, Value)> {
    let [positions, normals] = [&mesh.positions, &mesh.normals]
        .map(|vectors| document.floats(&Vec::from_iter(vectors.iter().map(Vec3::to_array))));
    let face_of = |triangle: &[u16; 3]| usize::from(mesh.faces[usize::from(triangle[0])]);
    let faces = mesh.triangles.chunk_by(|a, b| face_of(a) == face_of(b)).map(|triangles| {
        let attributes = json!({ "POSITION": positions, "NORMAL": normals });
        let primitive = json!({ "attributes": attributes, "indices": document.indices(triangles) });
        (face_of(&triangles[0]), primitive)
    });
    faces.collect()
}
