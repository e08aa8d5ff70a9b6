// A line of the notecard is on its way to it.
default {
    state_entry() { llGetNotecardLine("card", 1); }
    dataserver(key id, string line) {
        if (llGetTime() < 11) llGetNotecardLine("card", 1);
        else llSay(0, "read " + line);
    }
}
