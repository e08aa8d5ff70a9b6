// It uses the inventory, the land and the object's own skeleton.
default {
    state_entry() {
        llRezObject("crate", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 1);
        llRezObject("crate", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 2);
        llAddToLandPassList("12345678-1234-1234-1234-123456789012", 0);
        llSetParcelMusicURL("http://example.com/music");
        llStartObjectAnimation("wave");
        llRequestExperiencePermissions(llGetOwner(), "");
        llListen(1, "", "", "report");
    }
    experience_permissions(key avatar) { llSay(0, "joined"); }
    listen(integer channel, string name, key id, string text) {
        list types;
        list names = ["ding", "skin", "home", "broken", "card", "crate"];
        integer index;
        for (; index < 6; ++index) types += llGetInventoryType(llList2String(names, index));
        llSay(0, "types " + llList2CSV(types));
        llSay(0, "stubs " + llList2CSV(llList2List(llGetParcelDetails(ZERO_VECTOR, []), 0, 2) + llWind(ZERO_VECTOR) + llCloud(ZERO_VECTOR)));
        llSay(0, "land " + llList2CSV([llGround(ZERO_VECTOR), llWater(ZERO_VECTOR), llGetParcelMusicURL()]));
        llSetScriptState("dormant", TRUE);
        llRezObject("crate", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 3);
    }
}
