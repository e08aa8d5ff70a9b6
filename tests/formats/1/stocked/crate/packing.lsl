default {
    on_rez(integer reason) {
        llSay(0, "crate " + (string)reason + " has " + (string)llGetNumberOfPrims() + " prims");
        if (reason == 1) llDie();
        llSetPrimitiveParams([PRIM_TEMP_ON_REZ, TRUE]);
    }
}
