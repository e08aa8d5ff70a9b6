//! The parts of a glTF file, and how they are packed.

use std::collections::BTreeMap;
use std::io;

use lslvm_animation::Frame;
use serde_json::{Value, json};

use crate::Track;

/// The numbers that glTF gives to the types of components.
pub const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

pub struct Document {
    rate: f32,
    last_frame: u32,
    bytes: Vec<u8>,
    /// The file's arrays by their names, and the two of its one animation.
    arrays: BTreeMap<&'static str, Vec<Value>>,
    materials: BTreeMap<[u8; 4], usize>,
}

impl Document {
    pub fn new(rate: u16, last_frame: u32) -> Self {
        let (arrays, materials) = (BTreeMap::new(), BTreeMap::new());
        Self { rate: rate.into(), last_frame, bytes: Vec::new(), arrays, materials }
    }

    /// Appends to the array of that name, and gives the index.
    pub fn add(&mut self, array: &'static str, item: Value) -> usize {
        let array = self.arrays.entry(array).or_default();
        array.push(item);
        array.len() - 1
    }

    /// Adds a node that follows a track.
    pub fn moving_node(&mut self, mut node: Value, track: &[(u32, Frame)]) -> usize {
        let mut keys: Vec<(u32, Frame)> = Vec::new();
        for &(frame, place) in track {
            // A track's key holds, where glTF would slide from it to the next.
            if let Some(&(_, held)) = keys.last().filter(|&&(last, _)| last + 1 < frame) {
                keys.push((frame - 1, held));
            }
            keys.push((frame, place));
        }
        let positions = Vec::from_iter(keys.iter().map(|(at, it)| (*at, it.position.to_array())));
        let rotations = keys.iter().map(|(at, it)| (*at, it.rotation.normalize().to_array()));
        let rotations = Vec::from_iter(rotations);
        node["translation"] = json!(positions[0].1);
        node["rotation"] = json!(rotations[0].1);
        let node = self.add("nodes", node);
        self.animate(node, "translation", "LINEAR", &positions);
        self.animate(node, "rotation", "LINEAR", &rotations);
        node
    }

    /// Gives a node a scale that jumps. glTF can hide a node only by a scale of zero.
    pub fn scale(&mut self, node: usize, track: &Track<glam::Vec3>) {
        let keys = track.keys().iter().filter(|&&(frame, _)| frame <= self.last_frame);
        let keys = Vec::from_iter(keys.map(|(frame, size)| (*frame, size.to_array())));
        self.arrays.entry("nodes").or_default()[node]["scale"] = json!(keys[0].1);
        self.animate(node, "scale", "STEP", &keys);
    }

    /// Adds a channel if the values change.
    fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        how: &str,
        keys: &[(u32, [f32; N])],
    ) {
        if keys.iter().any(|(_, value)| *value != keys[0].1) {
            self.channel(node, path, how, keys);
        }
    }

    pub fn channel<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        how: &str,
        keys: &[(u32, [f32; N])],
    ) {
        let (times, values): (Vec<_>, Vec<_>) =
            keys.iter().map(|&(frame, value)| ([frame as f32 / self.rate], value)).unzip();
        let (input, output) = (self.floats(&times), self.floats(&values));
        let sampler = json!({ "input": input, "output": output, "interpolation": how });
        let sampler = self.add("samplers", sampler);
        self.add(
            "channels",
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }

    /// The colour is in sRGB.
    pub fn material(&mut self, [red, green, blue]: [u8; 3], opacity: u8) -> usize {
        let key = [red, green, blue, opacity];
        if let Some(&known) = self.materials.get(&key) {
            return known;
        }
        let [red, green, blue, alpha] = key.map(|part| f32::from(part) / 255.0);
        let colour = [linear(red), linear(green), linear(blue), alpha];
        let material = json!({
            "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0.0 },
            "alphaMode": if opacity == u8::MAX { "OPAQUE" } else { "BLEND" },
        });
        let index = self.add("materials", material);
        self.materials.insert(key, index);
        index
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes = values.as_flattened().iter().flat_map(|number| number.to_le_bytes());
        let kind = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let index = self.accessor(FLOAT, kind, values.len(), &Vec::from_iter(bytes));
        for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bounds =
                (0..N).filter_map(|part| values.iter().map(|value| value[part]).reduce(pick));
            self.arrays.entry("accessors").or_default()[index][name] = bounds.collect();
        }
        index
    }

    pub fn indices(&mut self, triangles: &[[u16; 3]]) -> usize {
        let bytes = triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes());
        self.accessor(UNSIGNED_SHORT, "SCALAR", triangles.len() * 3, &Vec::from_iter(bytes))
    }

    pub fn accessor(&mut self, component: u32, kind: &str, count: usize, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        let view = self.add("bufferViews", view);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let accessor =
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count });
        self.add("accessors", accessor)
    }

    pub fn pack(mut self, roots: &[usize]) -> io::Result<Vec<u8>> {
        let [samplers, channels] = ["samplers", "channels"].map(|name| self.arrays.remove(name));
        let mut json = json!({
            "asset": { "version": "2.0", "generator": "lslvm" },
            "scene": 0,
            "scenes": [{ "nodes": roots }],
            "animations": [{ "samplers": samplers, "channels": channels }],
            "buffers": [{ "byteLength": self.bytes.len() }],
        });
        for (name, array) in self.arrays {
            json[name] = array.into();
        }
        let mut json = serde_json::to_vec(&json)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        let (bytes, length) = (self.bytes, |bytes: usize| (bytes as u32).to_le_bytes());
        let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + json.len() + bytes.len())];
        let (json_length, bytes_length) = (length(json.len()), length(bytes.len()));
        Ok([header.as_flattened(), &json_length, b"JSON", &json, &bytes_length, b"BIN\0", &bytes]
            .concat())
    }
}

/// From sRGB to the amount of light, which is how glTF gives a colour.
pub fn linear(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4).min(1.0) }
}
