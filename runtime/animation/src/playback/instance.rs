//! One playing of one clip: its clock, its loop, and its weight as it eases in and out.
//!
//! All of it is a formula of the time, so it can be asked about any moment, at any rate.

use std::sync::Arc;

use super::{ActorId, EvaluatorId};
use crate::{Clip, Timing};

#[derive(Clone)]
pub(super) struct Instance {
    pub actor: ActorId,
    /// The animation's key.
    pub key: u128,
    pub clip: Arc<Clip>,
    pub started: f64,
    /// The group that it shares its samples with; `None` once it has been stopped.
    pub evaluator: Option<EvaluatorId>,
    pub speed: f64,
    /// A moment, and its age then: the seconds that it had played for.
    pub anchor: (f64, f64),
    /// How far its clock is ahead of its age, from merging or from a loop that has ended.
    pub lead: f64,
    /// The age at which it was asked to start easing out.
    pub stop: Option<f64>,
}

fn smooth(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Timing {
    /// When a clip that does not loop stops itself, and starts to ease out.
    pub fn natural_stop(&self) -> Option<f32> {
        let stop = (self.duration - self.ease_out).max(0.0);
        // Eases that have been shrunk to fill the clip meet, but for rounding.
        let is_easing_in = stop + 1e-5 < self.ease_in;
        (!self.loops).then_some(if is_easing_in { self.duration } else { stop })
    }

    /// The time in the clip after so many seconds of play.
    #[inline]
    pub fn wrap(&self, clock: f64) -> f64 {
        let (start, end) = (f64::from(self.loop_in), f64::from(self.loop_out));
        match (self.loops && clock > end, end > start) {
            (false, _) => clock,
            (true, true) => start + (clock - end) % (end - start),
            (true, false) => end,
        }
    }
}

impl Instance {
    pub fn new(actor: ActorId, key: u128, clip: Arc<Clip>, speed: f64, now: f64) -> Self {
        Self {
            actor,
            key,
            clip,
            started: now,
            evaluator: None,
            speed,
            anchor: (now, 0.0),
            lead: 0.0,
            stop: None,
        }
    }

    #[inline]
    fn age(&self, now: f64) -> f64 {
        self.anchor.1 + (now - self.anchor.0) * self.speed
    }

    /// The seconds of play so far. Unlike the time in the clip, this does not wrap in a loop.
    #[inline]
    pub fn clock(&self, now: f64) -> f64 {
        self.age(now) + self.lead
    }

    #[inline]
    pub fn clip_time(&self, now: f64) -> f64 {
        if self.is_stopped() { self.clock(now) } else { self.clip.timing.wrap(self.clock(now)) }
    }

    pub fn set_speed(&mut self, speed: f64, now: f64) {
        (self.anchor, self.speed) = ((now, self.age(now)), speed);
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.is_some()
    }

    #[inline]
    pub fn weight(&self, now: f64) -> f32 {
        let (age, timing) = (self.age(now), &self.clip.timing);
        let (ease_in, ease_out) = (f64::from(timing.ease_in), f64::from(timing.ease_out));
        let eased_in = |age: f64| if age >= ease_in { 1.0 } else { smooth(age / ease_in) };
        (match self.stop_age() {
            Some(stop) if age > stop => {
                eased_in(stop) * smooth(1.0 - (age - stop) / ease_out.max(0.0))
            }
            _ => eased_in(age),
        }) as f32
    }

    /// The moment at which it has eased out, once that is no later than `now`.
    #[inline]
    pub fn end(&self, now: f64) -> Option<f64> {
        let end = self.stop_age()? + f64::from(self.clip.timing.ease_out.max(0.0));
        (self.age(now) >= end).then(|| self.anchor.0 + (end - self.anchor.1) / self.speed)
    }

    /// A loop no longer wraps. It first runs through what follows its end.
    pub fn stop(&mut self, now: f64) {
        let (age, timing) = (self.age(now), self.clip.timing);
        let mut stop = age;
        if timing.loops && timing.loop_out != timing.duration {
            let (start, length) =
                (f64::from(timing.loop_in), f64::from(timing.loop_out - timing.loop_in));
            let phase = if length > 0.0 { (self.clock(now) - start) % length } else { 0.0 };
            stop += (f64::from(timing.duration - timing.ease_out) - start - phase).max(0.0);
        }
        let stop = self.stop_age().map_or(stop, |earlier| earlier.min(stop));
        (self.lead, self.stop) = (self.clip_time(now) - age, Some(stop));
    }

    #[inline]
    fn stop_age(&self) -> Option<f64> {
        self.stop.or_else(|| Some(f64::from(self.clip.timing.natural_stop()?) - self.lead))
    }
}
