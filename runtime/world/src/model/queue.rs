//! A script's waiting events: how many fit, which merge, and in what order they are handled.

use std::collections::VecDeque;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use serde::{Deserialize, Serialize};

use super::border::Portable;
use super::event::RaisedEvent;
use super::time::{ClockShift, WorldTime};
use super::values::item;

const CAPACITY: usize = 64;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EventQueue {
    /// In the order in which they are to be handled.
    waiting: VecDeque<Waiting>,
    /// The least time between two timer, sensor or contact events, as `llMinEventDelay` sets it.
    pub spacing: WorldTime,
    /// When the next of those events may be handled.
    spaced_until: WorldTime,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    raised: RaisedEvent,
    due: WorldTime,
    /// How many later events have gone ahead of it. At [`CAPACITY`] no more may.
    overtaken: usize,
}

/// Among the events that come during one handler, an earlier class goes ahead of a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Message,
    Timer,
    Sensor,
    Target,
    Contact,
    Landing,
    Changed,
}

impl Class {
    fn of(event: Event) -> Self {
        match event {
            Event::TIMER => Class::Timer,
            Event::SENSOR | Event::NO_SENSOR => Class::Sensor,
            Event::AT_TARGET
            | Event::NOT_AT_TARGET
            | Event::AT_ROT_TARGET
            | Event::NOT_AT_ROT_TARGET => Class::Target,
            Event::TOUCH_START
            | Event::TOUCH
            | Event::TOUCH_END
            | Event::COLLISION_START
            | Event::COLLISION
            | Event::COLLISION_END => Class::Contact,
            Event::LAND_COLLISION_START | Event::LAND_COLLISION | Event::LAND_COLLISION_END => {
                Class::Landing
            }
            Event::CHANGED => Class::Changed,
            _ => Class::Message,
        }
    }

    fn is_spaced(self) -> bool {
        matches!(self, Class::Timer | Class::Sensor | Class::Contact)
    }
}

impl EventQueue {
    /// An event that finds the queue full is lost.
    /// Gives `false` if the event is lost, since the queue is full.
    pub fn push(&mut self, raised: &RaisedEvent, due: WorldTime) -> bool {
        let class = Class::of(raised.event);
        let may_merge = class != Class::Message || raised.event == Event::CONTROL;
        let is_merged = may_merge && self.merge(raised);
        if is_merged || self.waiting.len() >= CAPACITY {
            return is_merged;
        }
        let mut place = self.waiting.len();
        for earlier in self.waiting.iter_mut().rev() {
            if Class::of(earlier.raised.event) <= class || earlier.overtaken >= CAPACITY {
                break;
            }
            earlier.overtaken += 1;
            place -= 1;
        }
        // Most scripts never have more than one waiting.
        self.waiting.reserve_exact(usize::from(self.waiting.capacity() == 0));
        self.waiting.insert(place, Waiting { raised: raised.clone(), due, overtaken: 0 });
        true
    }

    /// Puts an event ahead of all others.
    pub fn push_first(&mut self, raised: RaisedEvent, due: WorldTime) {
        self.waiting.truncate(CAPACITY - 1);
        self.waiting.push_front(Waiting { raised, due, overtaken: 0 });
    }

    /// Fixes the order of what is waiting, so that all later events come behind it.
    pub fn close_ranks(&mut self) {
        let open = self.waiting.iter_mut().rev().take_while(|waiting| waiting.overtaken < CAPACITY);
        open.for_each(|waiting| waiting.overtaken = CAPACITY);
    }

    pub fn pop(&mut self, now: WorldTime) -> Option<RaisedEvent> {
        let index = self.waiting.iter().position(|waiting| self.ready_at(waiting) <= now)?;
        let raised = self.waiting.remove(index)?.raised;
        self.close_ranks();
        if Class::of(raised.event).is_spaced() {
            self.spaced_until = now.after(self.spacing);
        }
        Some(raised)
    }

    /// When [`EventQueue::pop`] will next give something.
    pub fn next_due(&self) -> Option<WorldTime> {
        self.waiting.iter().map(|waiting| self.ready_at(waiting)).min()
    }

    pub fn holds(&self, event: Event) -> bool {
        self.waiting.iter().any(|waiting| waiting.raised.event == event)
    }

    pub fn discard(&mut self, unwanted: impl Fn(&RaisedEvent) -> bool) {
        self.waiting.retain(|waiting| !unwanted(&waiting.raised));
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    pub fn is_valid(&self) -> bool {
        let Self { waiting, spacing: _, spaced_until: _ } = self;
        waiting.iter().all(|Waiting { raised, due: _, overtaken: _ }| raised.is_valid())
    }

    pub fn cross(&self, clock: ClockShift) -> Self {
        let waiting = self.waiting.iter().map(|waiting| Waiting {
            raised: waiting.raised.unchanged(),
            due: clock.apply(waiting.due),
            overtaken: waiting.overtaken.unchanged(),
        });
        Self {
            waiting: waiting.collect(),
            spacing: self.spacing,
            spaced_until: clock.apply(self.spaced_until),
        }
    }

    fn ready_at(&self, waiting: &Waiting) -> WorldTime {
        let is_spaced = Class::of(waiting.raised.event).is_spaced();
        if is_spaced { waiting.due.max(self.spaced_until) } else { waiting.due }
    }

    /// Merges `new` into a waiting event of its kind, and returns whether there was one.
    fn merge(&mut self, new: &RaisedEvent) -> bool {
        let class = Class::of(new.event);
        let is_partner = |old: &&mut RaisedEvent| match class {
            Class::Sensor => Class::of(old.event) == class,
            Class::Target => {
                old.event == new.event && old.arguments.first() == new.arguments.first()
            }
            _ => old.event == new.event,
        };
        let mut waiting = self.waiting.iter_mut().map(|waiting| &mut waiting.raised);
        let Some(old) = waiting.rfind(is_partner) else { return false };
        match class {
            // A key that stays down repeats the same event.
            Class::Message => return *old.arguments == *new.arguments,
            Class::Timer | Class::Sensor | Class::Target | Class::Landing => *old = new.clone(),
            Class::Contact => {
                let is_new = |key| old.detected.iter().all(|known| known.key != key);
                let newcomers = new.detected.iter().filter(|each| is_new(each.key));
                let all = old.detected.iter().chain(newcomers).cloned().collect();
                *old = RaisedEvent::detection(new.event, all);
            }
            Class::Changed => {
                let bits = item::<i32>(&old.arguments, 0) | item::<i32>(&new.arguments, 0);
                old.arguments = vec![Value::Integer(bits)].into();
            }
        }
        true
    }
}
