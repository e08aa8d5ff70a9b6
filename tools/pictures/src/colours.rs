//! The colours of what has none of its own, in sRGB.

pub const SKY: [u8; 3] = [232, 240, 247];
pub const GROUND: [u8; 3] = [205, 214, 190];
pub const GRID: [u8; 3] = [180, 191, 165];
pub const WATER: [u8; 3] = [96, 160, 205];
pub const AWAKE: [u8; 3] = [255, 30, 60];
pub const PAPER: [u8; 3] = [252, 251, 248];
pub const INK: [u8; 3] = [48, 54, 66];

/// How much of what is under the water it hides.
pub const WATER_OPACITY: f32 = 0.55;

/// The first two can be told apart with any kind of colour blindness.
const FIGURES: [[u8; 3]; 6] = [
    [48, 136, 226],
    [240, 140, 40],
    [30, 170, 125],
    [205, 110, 175],
    [225, 200, 60],
    [130, 105, 215],
];

/// The colour of the figure that is the `index`th to appear.
pub fn of_figure(index: usize) -> [u8; 3] {
    // Steps of the golden angle keep the hues apart, however many there are.
    let hue = index as f32 * 2.399_963;
    let made = [0.0, 2.094, 4.189].map(|phase: f32| (150.0 + 90.0 * (hue + phase).cos()) as u8);
    FIGURES.get(index).copied().unwrap_or(made)
}

pub fn tinted(colour: [u8; 3], is_awake: bool) -> [u8; 3] {
    if is_awake { mix(colour, AWAKE, 0.65) } else { colour }
}

pub fn mix(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    std::array::from_fn(|part| {
        (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share + 0.5) as u8
    })
}

pub fn dimmed(colour: [u8; 3], brightness: f32) -> [u8; 3] {
    colour.map(|part| (f32::from(part) * brightness + 0.5) as u8)
}
