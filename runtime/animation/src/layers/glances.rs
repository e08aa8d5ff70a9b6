//! The random movements of eyes: a small jitter, and now and then a look away.

use std::ops::Range;

use glam::{Quat, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// The most yaw and pitch, in radians.
const JITTER: Vec2 = Vec2::new(0.08, 0.015);
const AWAY: Vec2 = Vec2::new(0.15, 0.12);

const JITTER_SECONDS: Range<f32> = 0.3..2.5;
const AWAY_SECONDS: Range<f32> = 1.0..5.0;
const PAUSE_SECONDS: Range<f32> = 5.0..15.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Glances {
    /// Each draw leaves the seed of the next.
    seed: u64,
    jitter: Vec2,
    until_jitter: f32,
    /// Zero during a pause.
    away: Vec2,
    until_away_or_back: f32,
}

impl Glances {
    pub fn new(seed: u64) -> Self {
        let (jitter, away) = (Vec2::ZERO, Vec2::ZERO);
        let mut glances = Self { seed, jitter, until_jitter: 0.0, away, until_away_or_back: 0.0 };
        glances.until_jitter = glances.draw(JITTER_SECONDS);
        glances.until_away_or_back = glances.draw(PAUSE_SECONDS);
        glances
    }

    /// Lets some seconds pass, and gives the turn that is added to both eyes.
    pub fn step(&mut self, elapsed: f32) -> Quat {
        self.until_jitter -= elapsed;
        if self.until_jitter <= 0.0 {
            (self.jitter, self.until_jitter) = (self.draw_turn(JITTER), self.draw(JITTER_SECONDS));
        }
        self.until_away_or_back -= elapsed;
        if self.until_away_or_back <= 0.0 {
            (self.away, self.until_away_or_back) = if self.away == Vec2::ZERO {
                (self.draw_turn(AWAY), self.draw(AWAY_SECONDS))
            } else {
                (Vec2::ZERO, self.draw(PAUSE_SECONDS))
            };
        }
        let [yaw, pitch] = (self.jitter + self.away).to_array();
        Quat::from_rotation_z(yaw) * Quat::from_rotation_y(pitch)
    }

    fn draw_turn(&mut self, most: Vec2) -> Vec2 {
        Vec2::new(self.draw(-1.0..1.0), self.draw(-1.0..1.0)) * most
    }

    fn draw(&mut self, range: Range<f32>) -> f32 {
        let mut generator = Pcg32::seed_from_u64(self.seed);
        self.seed = generator.next_u64();
        range.start + (range.end - range.start) * (generator.next_u32() as f32 / u32::MAX as f32)
    }
}
