//! Lets actors who play one clip at nearly one time share its samples.
//!
//! An *evaluator* is a clip with members. Each member keeps its own clock and weight. While their
//! speeds differ they are steered together, and split apart, at fixed ticks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Crowd, EvaluatorId, InstanceId};
use crate::blend::Samples;

const TICKS_PER_SECOND: f64 = 45.0;

/// With the defaults, only equal starts at equal speeds share, and no pose changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merging {
    /// A clip may start this many seconds in, to join others who are there.
    pub max_start_time: f64,
    /// Seconds by which those who share may drift apart.
    pub max_drift: f64,
    /// From 0 to 1. At 0.9 a clip may run a tenth slower or faster, to stay with the others.
    pub clock_fidelity: f64,
}

impl Default for Merging {
    fn default() -> Self {
        Self { max_start_time: 0.0, max_drift: 0.0, clock_fidelity: 1.0 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Evaluator {
    /// Evaluators are numbered as they are made, and the numbers settle ties.
    pub serial: u64,
    /// Never empty.
    pub members: Vec<InstanceId>,
    /// Whether the members' clocks can differ.
    pub is_steered: bool,
    /// The moment that `samples` are for, and whether the members are then close enough to share.
    pub sampled: Option<(f64, bool)>,
    pub samples: Option<Box<Samples>>,
}

impl Crowd {
    /// Gives a new instance the evaluator that is least far into its clip, or one of its own.
    pub(super) fn join(&mut self, id: InstanceId, now: f64) {
        let new = &self.instances[id];
        let latest = self.actors[new.actor].merging.max_start_time;
        let candidates =
            self.evaluators.iter().filter_map(|(evaluator, Evaluator { members, .. })| {
                let first = &self.instances[members[0]];
                let is_live = Arc::ptr_eq(&first.clip, &new.clip) && first.end(now).is_none();
                let clock = is_live.then(|| self.shared_clock(evaluator, now).0)?;
                let time = new.clip.timing.wrap(clock);
                // The allowance covers the rounding of a time that should be exactly the limit.
                (time <= latest * (1.0 + 1e-9)).then_some((
                    time,
                    clock,
                    evaluator,
                    first.speed != new.speed,
                ))
            });
        let serial = |evaluator| self.evaluators[evaluator].serial;
        let Some((_, clock, evaluator, differs)) =
            candidates.min_by(|a, b| a.0.total_cmp(&b.0).then(serial(a.2).cmp(&serial(b.2))))
        else {
            return self.set_apart(id);
        };
        (self.instances[id].lead, self.instances[id].evaluator) = (clock, Some(evaluator));
        self.evaluators[evaluator].members.push(id);
        if differs {
            self.steer_from_now(evaluator);
        }
    }

    pub(super) fn leave(&mut self, id: InstanceId) {
        let Some(evaluator) = self.instances[id].evaluator.take() else { return };
        let Evaluator { members, sampled, .. } = &mut self.evaluators[evaluator];
        members.retain(|&member| member != id);
        *sampled = None;
        if members.is_empty() {
            self.evaluators.remove(evaluator);
        }
    }

    pub(super) fn steer_from_now(&mut self, evaluator: EvaluatorId) {
        if !std::mem::replace(&mut self.evaluators[evaluator].is_steered, true) {
            self.steered.push(evaluator);
        }
    }

    /// Does the ticks up to `now`. They cost nothing while nothing is steered.
    #[inline]
    pub(super) fn advance(&mut self, now: f64) {
        let due = (now * TICKS_PER_SECOND + 1e-6) as u64;
        while self.ticks < due && !self.steered.is_empty() {
            self.ticks += 1;
            for evaluator in std::mem::take(&mut self.steered) {
                self.tick(evaluator, self.ticks as f64 / TICKS_PER_SECOND);
            }
        }
        self.ticks = self.ticks.max(due);
    }

    /// Midway between the earliest member's clock and the latest's, and whether they may share.
    pub(super) fn shared_clock(&self, evaluator: EvaluatorId, now: f64) -> (f64, bool) {
        let Evaluator { members, is_steered, .. } = &self.evaluators[evaluator];
        let differing = if *is_steered { &members[..] } else { &members[..1] };
        let (mut least, mut most, mut drift) = (f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY);
        for member in differing.iter().map(|&member| &self.instances[member]) {
            (least, most) = (least.min(member.clock(now)), most.max(member.clock(now)));
            drift = drift.min(self.actors[member.actor].merging.max_drift);
        }
        (least.midpoint(most), most - least <= drift + 1e-9)
    }

    pub(super) fn set_apart(&mut self, id: InstanceId) {
        self.leave(id);
        self.gather(vec![id]);
    }

    /// Gives instances that have none an evaluator between them.
    pub(super) fn gather(&mut self, members: Vec<InstanceId>) -> EvaluatorId {
        self.evaluators_made += 1;
        let evaluator = self
            .evaluators
            .insert(Evaluator { serial: self.evaluators_made, ..Evaluator::default() });
        members.iter().for_each(|&member| self.instances[member].evaluator = Some(evaluator));
        self.evaluators[evaluator].members = members;
        evaluator
    }

    fn tick(&mut self, evaluator: EvaluatorId, now: f64) {
        let members = self.evaluators.get(evaluator).map_or(Vec::new(), |it| it.members.clone());
        let (mut members, ended): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|&it| self.instances[it].end(now).is_none());
        ended.into_iter().for_each(|member| self.leave(member));
        if members.is_empty() {
            return;
        }
        let mean = |crowd: &Self, members: &[InstanceId]| {
            members.iter().map(|&member| crowd.instances[member].clock(now)).sum::<f64>()
                / members.len() as f64
        };
        let goal = mean(self, &members);
        for &member in &members {
            let member = &mut self.instances[member];
            let freedom = (1.0 - self.actors[member.actor].merging.clock_fidelity) * member.speed
                / TICKS_PER_SECOND;
            member.lead += (goal - member.clock(now)).clamp(-freedom, freedom);
        }
        while !self.shared_clock(evaluator, now).1 {
            let middle = mean(self, &members);
            let distance =
                |&index: &usize| (self.instances[members[index]].clock(now) - middle).abs();
            let farthest = (0..members.len()).max_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.set_apart(members.remove(farthest.unwrap_or_default()));
        }
        (self.evaluators[evaluator].is_steered, self.evaluators[evaluator].sampled) = (false, None);
        if members.len() > 1 {
            self.steer_from_now(evaluator);
        }
    }
}
