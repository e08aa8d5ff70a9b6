//! Sleeping, timers, and telling the time.

use std::sync::LazyLock;

use jiff::civil::Time;
use jiff::tz::TimeZone;

use super::prelude::*;
use crate::systems::scripts;

/// Second Life keeps the time of California.
static PACIFIC: LazyLock<TimeZone> =
    LazyLock::new(|| TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").expect("it is a POSIX time zone"));

/// The seconds since the script started, or last reset its clock.
fn script_time(call: &mut Call<'_>, resets: bool) -> f32 {
    let (now, run_state) = (call.region.now, call.run_state());
    let elapsed = run_state.elapsed(now).seconds() as f32;
    if resets {
        run_state.reset_clock(now);
    }
    elapsed
}

fn seconds_since_midnight(now: WorldTime, zone: &TimeZone) -> f32 {
    zone.to_datetime(now.timestamp()).time().duration_since(Time::midnight()).as_secs() as f32
}

bindings! { call;
    llSleep(seconds: f32) => (seconds > 0.0).then_some(Reply::Sleep(seconds)),
    llSetTimerEvent(seconds) => scripts::set_timer(call.region, call.script, seconds),
    llGetTime() => script_time(call, false),
    llResetTime() => _ = script_time(call, true),
    llGetAndResetTime() => script_time(call, true),
    llGetUnixTime() => call.region.now.timestamp().as_second() as i32,
    llGetTimestamp() => format!("{:.6}", call.region.now.timestamp()),
    llGetDate() => TimeZone::UTC.to_datetime(call.region.now.timestamp()).date().to_string(),
    llGetGMTclock() => seconds_since_midnight(call.region.now, &TimeZone::UTC),
    llGetWallclock() => seconds_since_midnight(call.region.now, &PACIFIC),
}
