default { money(key id, integer amount) { llSay(0, "paid in " + llGetRegionName()); } }
