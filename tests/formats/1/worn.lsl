// It takes its wearer's keys, plays a clip that ends, and comes off at a touch.
default {
    attach(key wearer) {
        if (wearer) llRequestPermissions(wearer, PERMISSION_TAKE_CONTROLS | PERMISSION_TRIGGER_ANIMATION | PERMISSION_ATTACH);
    }
    run_time_permissions(integer granted) {
        llTakeControls(CONTROL_FWD, TRUE, FALSE);
        llStartAnimation("hello");
        llSetTimerEvent(9);
    }
    timer() {
        llSetTimerEvent(0);
        llStartAnimation("hello");
    }
    control(key wearer, integer held, integer changed_keys) { if (llGetTime() > 11) llSay(0, "held " + (string)held); }
    touch_start(integer count) { llDetachFromAvatar(); }
    touch_end(integer count) { llSay(0, "let go by " + llDetectedName(0)); }
}
