//! The experience's store. Each request is done at once, and `dataserver` answers it with
//! `1,result` or `0,code`.

use super::prelude::*;
use crate::model::fuel::CallMeter;
use crate::model::key_values::{QUOTA, Store, VALUE_BYTES};

/// A result, or one of `XP_ERROR_*`.
type Answer = Result<String, i32>;

/// `name` is the one that the request looks up, if there is one.
fn request(
    call: &mut Call<'_>,
    name: &str,
    work: impl FnOnce(&mut Store, &CallMeter) -> Answer,
) -> Key {
    let RegionState { setup, meter, .. } = &*call.region;
    let answer = setup.experience.as_ref().ok_or(XP_ERROR_NO_EXPERIENCE).and_then(|_| {
        let mut store = setup.store.open();
        // A search compares the name with a few others for each doubling of their number.
        let comparisons = 2 * (store.names().len() + 1).ilog2() as usize;
        meter.charge(Work::Visits(comparisons));
        meter.charge(Work::Text(comparisons * name.len() / 8));
        work(&mut store, meter)
    });
    let text = answer.map_or_else(|code| format!("0,{code}"), |result| format!("1,{result}"));
    // Each script of the prim gets a copy.
    let copies = 1 + call.prim().scripts.len() / 4;
    call.charge(Work::Text(copies * text.len()));
    call.request_data(Some(text))
}

fn create(store: &mut Store, name: &str, value: &str) -> Answer {
    if store.read(name).is_ok() {
        return Err(XP_ERROR_STORAGE_EXCEPTION);
    }
    update(store, name, value, None)
}

/// A name that is not there is made, whatever was expected of it.
fn update(store: &mut Store, name: &str, value: &str, expected: Option<&str>) -> Answer {
    if expected.is_some_and(|expected| store.read(name).is_ok_and(|old| old != expected)) {
        return Err(XP_ERROR_RETRY_UPDATE);
    }
    store.write(name, value).map(|()| value.into())
}

/// Lists `count` names from `first` on, or as many as fit in a value.
fn names(store: &Store, meter: &CallMeter, first: i32, count: i32) -> Answer {
    let first = usize::try_from(first).ok().filter(|&first| first < store.names().len());
    let first = first.ok_or(XP_ERROR_KEY_NOT_FOUND)?;
    let mut bytes = 0;
    let wanted = store.names().skip(first).take(count.max(0) as usize);
    let fitting = wanted.take_while(|name| {
        bytes += name.len() + 1;
        bytes <= VALUE_BYTES + 1
    });
    let listed = Vec::from_iter(fitting.map(String::as_str));
    meter.charge(Work::Visits(first + 2 * listed.len()));
    Ok(listed.join(","))
}

bindings! { call;
    llCreateKeyValue(name, value) => request(call, name, |store, _| create(store, name, value)),
    llReadKeyValue(name) => request(call, name, |store, _| store.read(name).map(String::from)),
    llUpdateKeyValue(name, value, is_checked: bool, old) =>
        request(call, name, |store, _| update(store, name, value, is_checked.then_some(old))),
    llDeleteKeyValue(name) => request(call, name, |store, _| store.delete(name)),
    llKeyCountKeyValue() => request(call, "", |store, _| Ok(store.names().len().to_string())),
    llKeysKeyValue(first, count) =>
        request(call, "", |store, meter| names(store, meter, first, count)),
    llDataSizeKeyValue() =>
        request(call, "", |store, _| Ok(format!("{},{QUOTA}", store.used_bytes()))),
}
