//! A film as the JSON that `script/footage.js` describes. It holds only numbers, so no script's text
//! can end the element that it stands in.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;
use lslvm_animation::{Bone, Frame, Pose};
use lslvm_pictures::{BodyPart, GRID, GROUND, Look, Mesh, Prop, SKY, Skeleton, Track, WATER};
use serde::Serialize;
use serde_json::{Value, json};

use crate::recording::Camera;

#[derive(Serialize)]
struct Footage {
    /// The small fields.
    #[serde(flatten)]
    setting: Value,
    meshes: Vec<Triangles>,
    props: Vec<PropTracks>,
    figures: Vec<FigureTracks>,
}

#[derive(Serialize)]
struct Keys<T> {
    frames: Vec<u32>,
    values: Vec<T>,
}

type Place = [f32; 7];

#[derive(Serialize)]
struct Triangles {
    positions: Vec<f32>,
    normals: Vec<f32>,
    faces: Vec<u8>,
    triangles: Vec<u16>,
}

#[derive(Serialize)]
struct Appearance {
    mesh: usize,
    size: Vec3,
    colours: Vec<[u8; 4]>,
}

#[derive(Serialize)]
struct PropTracks {
    life: [u32; 2],
    placement: Keys<Place>,
    look: Keys<Appearance>,
}

#[derive(Serialize)]
struct FigureTracks {
    life: [u32; 2],
    ground: Keys<Place>,
    bones: BTreeMap<usize, Keys<Place>>,
    colours: Vec<[u8; 3]>,
}

pub fn footage(Camera { film, start }: &Camera) -> String {
    let (body, rest) = (film.body(), Pose::default());
    let parts = (film.meshes().len()..).zip(&body);
    let setting = json!({
        "start": start,
        "rate": film.rate(),
        "frameCount": film.frame_count(),
        "bounds": film.bounds(),
        "palette": { "sky": SKY, "ground": GROUND, "grid": GRID, "water": WATER },
        "land": keys(film.land(), |land| land.map(|it| json!({ "ground": it.ground, "water": it.water }))),
        "parents": Vec::from_iter(Bone::all().map(|bone| bone.parent().map(Bone::index))),
        "rest": Vec::from_iter(Bone::all().map(|bone| place(&rest.local(bone)))),
        "parts": Vec::from_iter(parts.map(|(mesh, part)| json!({ "bone": part.bone.index(), "mesh": mesh }))),
        "head": Bone::named("mHead").map(Bone::index),
    });
    let meshes = film.meshes().iter().chain(body.iter().map(|part| &part.mesh));
    let footage = Footage {
        setting,
        meshes: meshes.map(triangles).collect(),
        props: film.props().iter().map(prop).collect(),
        figures: film.skeletons().iter().map(|skeleton| figure(skeleton, &body)).collect(),
    };
    serde_json::to_string(&footage).expect("numbers can always be written")
}

fn prop(prop: &Prop) -> PropTracks {
    let look = |it: &Look| Appearance { mesh: it.mesh, size: it.size, colours: it.colours.into() };
    PropTracks {
        life: ends(&prop.life),
        placement: keys(&prop.placement, place),
        look: keys(&prop.look, look),
    }
}

fn figure(skeleton: &Skeleton, body: &[BodyPart]) -> FigureTracks {
    let moving = Bone::all().filter(|&bone| skeleton.moves(bone));
    FigureTracks {
        life: ends(&skeleton.life),
        ground: keys(&skeleton.ground, place),
        bones: moving
            .map(|bone| (bone.index(), keys(&skeleton.local_track(bone), place)))
            .collect(),
        colours: body.iter().map(|part| part.colour(skeleton.colour)).collect(),
    }
}

fn triangles(mesh: &Mesh) -> Triangles {
    let flat = |points: &[Vec3]| points.iter().flat_map(|it| it.to_array().map(rounded)).collect();
    Triangles {
        positions: flat(&mesh.positions),
        normals: flat(&mesh.normals),
        faces: mesh.faces.clone(),
        triangles: mesh.triangles.as_flattened().into(),
    }
}

fn keys<T, U>(track: &Track<T>, written: impl Fn(&T) -> U) -> Keys<U> {
    let (frames, values) = track.keys().iter().map(|(frame, it)| (*frame, written(it))).unzip();
    Keys { frames, values }
}

fn ends(life: &Range<u32>) -> [u32; 2] {
    [life.start, life.end]
}

fn place(frame: &Frame) -> Place {
    let ([x, y, z], [i, j, k, w]) = (frame.position.to_array(), frame.rotation.to_array());
    [x, y, z, i, j, k, w].map(rounded)
}

/// A tenth of a millimetre cannot be seen, and its digits would double the page.
fn rounded(value: f32) -> f32 {
    ((f64::from(value) * 1e4).round() / 1e4) as f32
}
