list heard;
default {
    state_entry() { llListen(DEBUG_CHANNEL, "", "", ""); llListen(9, "", "", ""); }
    listen(integer c, string n, key k, string m) {
        if (c != 9) { heard += m; return; }
        if (llGetSubString(m, 0, 0) == "#") llOwnerSay(llDeleteSubString(m, 0, 0) + ": " + (string)llGetListLength(heard));
        else if (heard != [] && m != "") llOwnerSay(m + ": " + llDumpList2String(heard, " + "));
        else if (m) llOwnerSay(m + ": nothing");
        heard = [];
    }
}
