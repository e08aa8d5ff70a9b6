default { on_rez(integer parameter) { llSay(0, "a pebble in " + llGetRegionName()); } }
