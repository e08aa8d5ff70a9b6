//! A film as binary glTF: for each figure a skeleton, skinned with a body of boxes.

use std::collections::BTreeMap;
use std::io;

use glam::{Mat4, Quat, Vec3};
use lslvm_animation::{BONE_COUNT, Bone, Frame, Pose};
use serde_json::{Value, json};

use crate::canvas::Ink;
use crate::film::{Film, Shot};
use crate::studio::{HEAD_WIDTH, limbs};

/// The numbers that glTF gives to the types of components.
const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;

/// Turns X forward and Z up into glTF's Z forward and Y up.
const TO_GLTF: Quat = Quat::from_xyzw(-0.5, -0.5, -0.5, 0.5);

#[derive(Default)]
struct Document {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    nodes: Vec<Value>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

pub fn encode(film: &Film) -> io::Result<Vec<u8>> {
    let (mut document, rest) = (Document::default(), Pose::default().in_model_space());
    let mesh = document.body(film, &rest);
    let inverse = rest.map(|bone| Mat4::from_translation(-bone.position).to_cols_array());
    let inverse = document.floats("MAT4", &inverse);

    let mut parts: BTreeMap<&str, Vec<(f32, Shot<'_>)>> = BTreeMap::new();
    for frame in 0..film.frame_count() {
        let time = film.seconds(frame) as f32;
        for shot in film.shots(frame) {
            let moments = parts.entry(&shot.role().name).or_default();
            // Of two with one name, only the first is shown.
            if moments.last().is_none_or(|&(last, _)| last < time) {
                moments.push((time, shot));
            }
        }
    }
    let origin = parts.values().next().map_or(Vec3::ZERO, |moments| moments[0].1.ground().position);
    let (mut roots, mut skins) = (Vec::new(), Vec::new());
    for (name, moments) in parts {
        let ground = document.skeleton(name, &moments, origin);
        skins.push(json!({ "joints": Vec::from_iter(ground - BONE_COUNT..ground), "inverseBindMatrices": inverse }));
        document.nodes.push(json!({ "name": "body", "mesh": 0, "skin": skins.len() - 1 }));
        roots.extend([ground, ground + 1]);
    }

    let Document { bytes, views, accessors, nodes, samplers, channels } = document;
    let json = json!({
        "asset": { "version": "2.0", "generator": "lslvm" },
        "scene": 0,
        "scenes": [{ "nodes": roots }],
        "nodes": nodes,
        "meshes": [mesh],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0.0 } }],
        "skins": skins,
        "animations": [{ "samplers": samplers, "channels": channels }],
        "buffers": [{ "byteLength": bytes.len() }],
        "bufferViews": views,
        "accessors": accessors,
    });
    let mut json = serde_json::to_vec(&json)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + json.len() + bytes.len())];
    Ok([
        header.as_flattened(),
        &length(json.len()),
        b"JSON",
        &json,
        &length(bytes.len()),
        b"BIN\0",
        &bytes,
    ]
    .concat())
}

impl Document {
    /// Adds a node for each bone, and then one for the ground under them, whose number it gives.
    fn skeleton(&mut self, name: &str, moments: &[(f32, Shot<'_>)], origin: Vec3) -> usize {
        let times: Vec<_> = moments.iter().map(|&(time, _)| [time]).collect();
        let (times, first) = (self.floats("SCALAR", &times), self.nodes.len());
        let mut pose = Pose::default();
        for bone in Bone::all() {
            let children =
                Bone::all().filter(|it| it.parent() == Some(bone)).map(|it| first + it.index());
            let frames = moments.iter().map(|(_, shot)| {
                shot.copy_bone(bone, &mut pose);
                pose.local(bone)
            });
            let frames: Vec<_> = frames.collect();
            // The pelvis has channels even if it is still, since an animation must have one.
            self.node(bone.name(), children.collect(), &frames, times, bone == Bone::PELVIS);
        }
        let converted = |ground: Frame| {
            let turn = Frame { position: Vec3::ZERO, rotation: TO_GLTF };
            turn.compose(Frame { position: ground.position - origin, ..ground })
        };
        let frames: Vec<_> = moments.iter().map(|(_, shot)| converted(shot.ground())).collect();
        self.node(
            if name.is_empty() { "avatar" } else { name },
            vec![first],
            &frames,
            times,
            false,
        );
        first + BONE_COUNT
    }

    fn node(
        &mut self,
        name: &str,
        children: Vec<usize>,
        frames: &[Frame],
        times: usize,
        always: bool,
    ) {
        let positions: Vec<_> = frames.iter().map(|frame| frame.position.to_array()).collect();
        let rotations: Vec<_> =
            frames.iter().map(|frame| frame.rotation.normalize().to_array()).collect();
        let mut node =
            json!({ "name": name, "translation": positions[0], "rotation": rotations[0] });
        if !children.is_empty() {
            node["children"] = children.into();
        }
        self.channel("translation", "VEC3", &positions, times, always);
        self.channel("rotation", "VEC4", &rotations, times, always);
        self.nodes.push(node);
    }

    /// For the node that is about to be added, if the values change.
    fn channel<const N: usize>(
        &mut self,
        path: &str,
        kind: &str,
        values: &[[f32; N]],
        times: usize,
        always: bool,
    ) {
        if always || values.iter().any(|value| *value != values[0]) {
            let (output, target) =
                (self.floats(kind, values), json!({ "node": self.nodes.len(), "path": path }));
            self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
            self.samplers.push(json!({ "input": times, "output": output }));
        }
    }

    /// A box for each limb, and one for the head, each fixed to one bone.
    fn body(&mut self, film: &Film, rest: &[Frame]) -> Value {
        let place = |bone: Bone| rest[bone.index()].position;
        let limbs = limbs(film).into_iter().map(|it| (it.from, place(it.to), it.width, it.ink));
        let head = Bone::named("mHead")
            .map(|head| (head, place(head) + Vec3::Z * HEAD_WIDTH, HEAD_WIDTH * 0.8, Ink::Body));
        let (mut corners, mut colours, mut bones) = (Vec::new(), Vec::new(), Vec::new());
        for (bone, end, width, ink) in limbs.chain(head) {
            let shape = Mat4::from_scale_rotation_translation(
                Vec3::new(width, width, end.distance(place(bone))),
                Quat::from_rotation_arc(Vec3::Z, (end - place(bone)).normalize_or(Vec3::Z)),
                end.midpoint(place(bone)),
            );
            corners.extend(cube().map(|corner| shape.transform_point3(corner).to_array()));
            colours
                .resize(corners.len(), ink.rgb().map(|part| (f32::from(part) / 255.0).powf(2.2)));
            bones.resize(corners.len(), [bone.index() as u8, 0, 0, 0]);
        }
        let attributes = json!({
            "POSITION": self.floats("VEC3", &corners),
            "COLOR_0": self.floats("VEC3", &colours),
            "WEIGHTS_0": self.floats("VEC4", &vec![[1.0, 0.0, 0.0, 0.0]; corners.len()]),
            "JOINTS_0": self.accessor(UNSIGNED_BYTE, "VEC4", bones.len(), bones.as_flattened()),
        });
        json!({ "primitives": [{ "attributes": attributes, "material": 0 }] })
    }

    fn floats<const N: usize>(&mut self, kind: &str, values: &[[f32; N]]) -> usize {
        let bytes: Vec<_> =
            values.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
        let index = self.accessor(FLOAT, kind, values.len(), &bytes);
        for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bounds =
                (0..N).filter_map(|part| values.iter().map(|value| value[part]).reduce(pick));
            self.accessors[index][name] = bounds.collect();
        }
        index
    }

    fn accessor(&mut self, component: u32, kind: &str, count: usize, bytes: &[u8]) -> usize {
        self.accessors.push(json!({ "bufferView": self.views.len(), "componentType": component, "type": kind, "count": count }));
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.bytes.extend(bytes);
        self.accessors.len() - 1
    }
}

/// The corners of a unit cube's triangles, anticlockwise from outside.
fn cube() -> impl Iterator<Item = Vec3> {
    let faces = (0..3).flat_map(|axis| [-1.0, 1.0].map(|sign| (axis, sign)));
    faces.flat_map(|(axis, sign)| {
        let [out, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] / 2.0);
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        square.map(|(x, y)| (out + across * x) * sign + up * y)
    })
}
