// Its events wait while it sleeps.
default {
    state_entry() { llSleep(10); }
    link_message(integer link, integer number, string text, key place) {
        llSay(0, llList2CSV([llGetLinkNumber(), llGetScriptName(), number, text, place]));
    }
    touch_start(integer count) {
        llSay(0, llList2CSV([llGetScriptName(), llDetectedName(0), llGetRegionName()]));
    }
}
