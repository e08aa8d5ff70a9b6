//! Searching a notecard for a regular expression, one line at a time.

use std::ops::Range;

use super::notecards::{NAK, find};
use super::prelude::*;
use crate::model::fuel::CallMeter;
use crate::model::regex::locator::Locator;

/// The most matches that one call lists.
const MAX_LISTED: usize = 64;

/// Visits the first `most` matches, each with its row and its line.
fn search(
    meter: &CallMeter,
    lines: &[String],
    pattern: &str,
    most: usize,
    mut visit: impl FnMut(usize, &str, Range<usize>),
) -> Attempt {
    let mut locator = Locator::new(pattern, meter).ok_or("Invalid regular expression.")?;
    let mut left = most;
    for (row, line) in lines.iter().enumerate() {
        let mut from = 0;
        while left > 0
            && let Some(found) = locator.next_match(line, from)
        {
            from = found.end + usize::from(found.is_empty());
            left -= 1;
            visit(row, line, found);
        }
        if locator.has_given_up() {
            return Err("Regular expression is too complex.".into());
        }
        if left == 0 {
            break;
        }
    }
    Ok(())
}

/// Gives the row, column and length of each match after the first `skipped`, or `NAK` unless the
/// notecard is in the region's cache.
fn list(call: &mut Call<'_>, name: &str, pattern: &str, skipped: i32, count: i32) -> Attempt<List> {
    let lines = find(call, name).filter(|card| card.cached).map(|card| card.lines.clone());
    let Some(lines) = lines else { return Ok(values![NAK]) };
    let count = if count > 0 { MAX_LISTED.min(count as usize) } else { MAX_LISTED };
    let (mut skipped, mut listed) = (skipped.max(0) as usize, Vec::new());
    search(&call.region.meter, &lines, pattern, skipped + count, |row, line, found| {
        if skipped > 0 {
            skipped -= 1;
        } else {
            let (before, matched) = (&line[..found.start], &line[found]);
            listed.extend(values![row, before.chars().count(), matched.chars().count()]);
        }
    })?;
    Ok(listed)
}

/// Like any reading through `dataserver`, it brings the notecard into the region's cache.
fn count(call: &mut Call<'_>, name: &str, pattern: &str) -> Attempt<Key> {
    let Some(notecard) = find(call, name) else { return Ok(call.request_data(None::<usize>)) };
    notecard.cached = true;
    let (lines, mut count) = (notecard.lines.clone(), 0_usize);
    search(&call.region.meter, &lines, pattern, usize::MAX, |_, _, _| count += 1)?;
    Ok(call.request_data(Some(count)))
}

bindings! { call;
    llFindNotecardTextSync(name, pattern, skipped, count) =>
        list(call, name, pattern, skipped, count),
    llFindNotecardTextCount(name, pattern) => count(call, name, pattern),
}
