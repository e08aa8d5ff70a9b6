//! Sleeping, timers, resetting, and telling the time.

use std::sync::LazyLock;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use lslvm_vm::Reply;

use super::{Call, bindings};
use crate::WorldTime;

/// Second Life keeps the time of California.
static PACIFIC: LazyLock<TimeZone> =
    LazyLock::new(|| TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").expect("it is a POSIX time zone"));

/// Sleeps for a whole number of frames; not at all unless `seconds` is positive.
fn sleep(_: &mut Call<'_>, seconds: f32) -> Reply {
    if seconds > 0.0 { Reply::Sleep(seconds) } else { Reply::Nothing }
}

/// Starts the timer, or stops it unless `seconds` is positive.
fn set_timer_event(call: &mut Call<'_>, seconds: f32) {
    call.script.timer.set(WorldTime::from_seconds(seconds), call.now);
}

fn reset_script(_: &mut Call<'_>) -> Reply {
    Reply::Reset
}

/// Seconds since the script started, or last reset its clock.
fn get_time(call: &mut Call<'_>) -> f32 {
    call.now.since(call.script.clock_start).seconds() as f32
}

fn reset_time(call: &mut Call<'_>) {
    call.script.clock_start = call.now;
}

fn get_and_reset_time(call: &mut Call<'_>) -> f32 {
    let elapsed = get_time(call);
    reset_time(call);
    elapsed
}

/// Seconds since 1970, wrapping in 2038.
fn get_unix_time(call: &mut Call<'_>) -> i32 {
    call.now.timestamp().as_second() as i32
}

/// UTC, with six decimals.
fn get_timestamp(call: &mut Call<'_>) -> String {
    format!("{:.6}", call.now.timestamp())
}

fn get_date(call: &mut Call<'_>) -> String {
    TimeZone::UTC.to_datetime(call.now.timestamp()).date().to_string()
}

fn get_gmt_clock(call: &mut Call<'_>) -> f32 {
    seconds_since_midnight(call, &TimeZone::UTC)
}

fn get_wallclock(call: &mut Call<'_>) -> f32 {
    seconds_since_midnight(call, &PACIFIC)
}

fn seconds_since_midnight(call: &Call<'_>, zone: &TimeZone) -> f32 {
    zone.to_datetime(call.now.timestamp()).time().duration_since(Time::midnight()).as_secs() as f32
}

bindings! {
    llSleep => sleep(Float),
    llSetTimerEvent => set_timer_event(Float),
    llResetScript => reset_script(),
    llGetTime => get_time(),
    llResetTime => reset_time(),
    llGetAndResetTime => get_and_reset_time(),
    llGetUnixTime => get_unix_time(),
    llGetTimestamp => get_timestamp(),
    llGetDate => get_date(),
    llGetGMTclock => get_gmt_clock(),
    llGetWallclock => get_wallclock(),
}
