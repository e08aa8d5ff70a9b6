//! Caps on the memory that scripts reserve. Under `mono` each reserves 65,536 bytes at first.

use crate::workdir::{Finished, Workdir};

/// It does as it is told on channel 1, and says what its object reserves.
const SERVANT: &str = r#"default {
    state_entry() { llListen(1, "", llGetOwner(), ""); }
    run_time_permissions(integer granted) { llAttachToAvatar(0); }
    link_message(integer link, integer number, string order, key other) {
        if (order == "limit") llOwnerSay((string)llSetMemoryLimit(number));
        if (order == "rez") llRezAtRoot("copy", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0);
        if (order == "give") llGiveInventory(other, llGetScriptName());
        if (order == "attach") llRequestPermissions(llGetOwner(), PERMISSION_ATTACH);
        if (order == "reset") llResetScript();
        llOwnerSay("reserves " + (string)llGetObjectDetails(llGetKey(), [OBJECT_SCRIPT_MEMORY]));
    }
}"#;

fn play(lines: &str) -> Finished {
    let workdir = Workdir::with("")
        .and("box/servant.lsl", SERVANT)
        .and("box/prim.toml", "objects.copy = \".\"");
    workdir
        .and("a.scene", format!("avatar ann\navatar bob\n{}", lines.replace("; ", "\n")))
        .lslvm("test --memory mono")
}

#[test]
fn lowering_a_limit_makes_room_for_a_rez_and_it_cannot_be_taken_back() {
    play(r#"pool region 100000; object a box; send a 0 "rez"
        expect script_error "Unable to rez 'copy': *reserves 65536 bytes, and the region's pool has 34464 of 100000 free"
        expect no rez "*" for 1s
        send a 30000 "limit"; expect owner_say "1"; expect owner_say "reserves 30000"
        send a 0 "rez"; expect rez "copy"
        send a 40000 "limit"; expect owner_say "0"
        send a 34464 "limit"; expect owner_say "1"
        send a 0 "reset"; wait 1s; send a 0 ""; expect owner_say "reserves 34464""#)
    .prints(0, "1 passed");
}

#[test]
fn each_owner_has_a_pool_and_an_inventory_takes_nothing_from_it() {
    let stage = "pool owner 65536; object a box; object b box owned by bob";
    play(&format!("{stage}; ann takes a; object c box; bob takes c; ann rezzes a"))
        .prints(0, "1 passed");
    play(&format!("{stage}; object c box")).prints(1, "ann's pool has 0 of 65536 free");
    play(&format!("{stage}; ann takes a; bob rezzes a")).prints(1, "bob's pool has 0 of");
    play(&format!("{stage}; bob wears a")).prints(1, "bob's pool has 0 of");
    play(&format!("{stage}; ann wears a; ann drops a")).prints(0, "1 passed");
}

#[test]
fn an_attachment_or_a_gift_that_would_overdraw_changes_nothing() {
    let stage = "pool attachments 100000; object a box worn by ann; object b box";
    play(&format!("{stage}; ann wears b")).prints(1, "the pool of ann's attachments has 34464");
    play(&format!(r#"{stage}; send b 0 "attach"; ann grants; expect script_error "Unable to attach: not enough*"
        send b 0 "give" a; expect script_error "Unable to give 'servant': not enough*"
        send a 0 ""; expect owner_say "reserves 65536" from a
        bob wears b"#))
    .prints(0, "1 passed");
}
