// It leaves something in most parts of a saved region.
key request;
default {
    state_entry() {
        llSetTimerEvent(30);
        llListen(5, "", "", "");
        llSitTarget(<0, 0, 1>, ZERO_ROTATION);
        llSetPrimitiveParams([PRIM_COLOR, 1, <1, 0, 0>, 0.5]);
        llSetPrimMediaParams(0, [PRIM_MEDIA_HOME_URL, "http://example.com/"]);
        llSetSitText("Rest");
        llLoopSound("12345678-1234-1234-1234-123456789012", 0.5);
        llLinksetDataWriteProtected("name", "value", "secret");
        llCollisionFilter("rock", "", TRUE);
        llSensorRepeat("Bob Visitor", "", AGENT, 20, PI, 25);
        llTarget(<128, 128, 29>, 0.1);
        llSetKeyframedMotion([<0, 0, 4>, 20.0], [KFM_DATA, KFM_TRANSLATION]);
        llAddToLandBanList("12345678-1234-1234-1234-123456789012", 0);
        llRequestURL();
    }
    touch_start(integer count) {
        llDialog(llDetectedKey(0), "Pick", ["A"], 5);
        llRequestPermissions(llDetectedKey(0), PERMISSION_DEBIT);
    }
    http_request(key id, string method, string body) { request = id; }
    listen(integer channel, string name, key id, string text) {
        llHTTPResponse(request, 200, llGetHTTPHeader(request, "x-path-info"));
        llGetNextEmail("", "");
        llSay(0, text + " " + llLinksetDataReadProtected("name", "secret") + " " + (string)llGetPrimMediaParams(0, [PRIM_MEDIA_HOME_URL]));
    }
    email(string time, string from, string subject, string body, integer left) { llSay(0, "mail " + body); }
    run_time_permissions(integer granted) { llSay(0, "granted " + (string)granted); }
    at_target(integer handle, vector goal, vector here) { llTargetRemove(handle); llSay(0, "arrived"); }
    sensor(integer count) { llSay(0, "sensed"); }
    timer() { llSay(0, "tick"); }
}
