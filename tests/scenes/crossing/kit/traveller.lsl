is(string got, string wanted) { if (got != wanted) llOwnerSay(got + " is not " + wanted + (string)(1 / FALSE)); }

key before;
string url;

default {
    state_entry() {
        before = llGetKey();
        llListen(7, "", "", "");
        llLinksetDataWriteProtected("log", "kept", "secret");
        llSensorRepeat("", "", AGENT, 20, PI, 1);
        llRequestURL();
    }
    attach(key id) { if (id) llRequestPermissions(id, PERMISSION_TRIGGER_ANIMATION); }
    run_time_permissions(integer granted) { llStartAnimation("wave"); }
    http_request(key id, string method, string body) { url = body; }
    sensor(integer count) { llSetText("sees " + llDetectedName(0), <1, 1, 1>, 1); }
    dataserver(key id, string text) { llSay(0, "read " + text); }
    listen(integer channel, string name, key id, string text) {
        if (text == "nap") { llSleep(2); llSay(0, "woke in " + llGetRegionName()); }
        if (text == "read") llGetNotecardLine("card", 0);
        if (text == "rez") llRezObject("pebble", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0);
    }
    changed(integer change) {
        if (!(change & CHANGED_REGION)) return;
        is(llGetKey(), before);
        is(llLinksetDataReadProtected("log", "secret"), "kept");
        is((string)llGetFreeURLs(), "15000");
        llSay(0, "in " + llGetRegionName() + " at " + (string)llGetRegionCorner() + " after " + (string)llFloor(llGetTime()));
    }
}
