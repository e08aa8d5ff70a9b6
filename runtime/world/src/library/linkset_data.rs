//! Reading and writing an object's store of names and values.

use super::prelude::*;
use crate::model::linkset_data::LinksetData;
use crate::model::regex;
use crate::systems::events;

/// The names of the object's data, for a call that may go through all of it and pays for that.
fn names<'a>(call: &'a Call<'_>) -> impl Iterator<Item = &'a String> {
    let data = &call.region[call.object].data;
    call.charge(Work::Search(data.used_bytes()));
    call.region.walk(data.names())
}

/// The names that match a regular expression. An empty or malformed one matches nothing.
fn found<'a>(call: &'a Call<'_>, pattern: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    let mut search = regex::Search::new(pattern, &call.region.meter);
    names(call).filter(move |name| search.as_mut().is_some_and(|search| search.matches(name)))
}

/// Raises `linkset_data` in the whole object, with one of the `LINKSETDATA_*` actions.
fn announce(call: &mut Call<'_>, action: i32, name: &str, value: &str) {
    let raised = RaisedEvent::new(Event::LINKSET_DATA, values![action, name, value]);
    events::raise_from(call.region, call.script, &raised);
}

/// An empty value deletes. The event does not show a protected value.
fn write(call: &mut Call<'_>, name: &str, value: &str, password: &str) -> i32 {
    let code = call.object().data.write(name, value, password);
    if code == LINKSETDATA_OK {
        let action = if value.is_empty() { LINKSETDATA_DELETE } else { LINKSETDATA_UPDATE };
        announce(call, action, name, if password.is_empty() { value } else { "" });
    }
    code
}

/// Returns how many were deleted, and how many were protected by another password.
fn delete_found(call: &mut Call<'_>, pattern: &str, password: &str) -> List {
    let names: Vec<_> = found(call, pattern).cloned().collect();
    // Each is copied, looked up twice and taken out.
    call.charge(Work::Values(4 * names.len()));
    let (names, protected) = call.object().data.delete_all(names, password);
    if !names.is_empty() {
        announce(call, LINKSETDATA_MULTIDELETE, &names.join(","), "");
    }
    values![names.len(), protected]
}

fn reset(call: &mut Call<'_>) {
    call.object().data = LinksetData::default();
    announce(call, LINKSETDATA_RESET, "", "");
}

/// Lists `count` names from `start` on, or all the rest if `count` is not positive.
fn page<'a>(
    call: &Call<'_>,
    names: impl Iterator<Item = &'a String>,
    start: i32,
    count: i32,
) -> List {
    let count = if count > 0 { count as usize } else { usize::MAX };
    let mut results = call.results();
    results.extend(names.skip(start.max(0) as usize).take(count).cloned().map(Value::String));
    results.finish()
}

bindings! { call;
    llLinksetDataWrite(name, value) => write(call, name, value, ""),
    llLinksetDataWriteProtected(name, value, password) => write(call, name, value, password),
    llLinksetDataRead(name) => call.object().data.read(name, ""),
    llLinksetDataReadProtected(name, password) => call.object().data.read(name, password),
    llLinksetDataDelete(name) => write(call, name, "", ""),
    llLinksetDataDeleteProtected(name, password) => write(call, name, "", password),
    llLinksetDataDeleteFound(pattern, password) => delete_found(call, pattern, password),
    llLinksetDataReset() => reset(call),
    llLinksetDataAvailable() => call.object().data.free_bytes(),
    llLinksetDataCountKeys() => call.object().data.names().len(),
    llLinksetDataCountFound(pattern) => found(call, pattern).count(),
    llLinksetDataListKeys(start, count) => page(call, names(call), start, count),
    llLinksetDataFindKeys(pattern, start, count) =>
        page(call, found(call, pattern), start, count),
}
