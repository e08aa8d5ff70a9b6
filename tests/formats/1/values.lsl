// It holds a value of each type in its globals, in a waiting call and in its queue.
integer whole = 7;
float half = 0.5;
string text = "text";
key id = "12345678-1234-1234-1234-123456789012";
vector place = <1, 2, 3>;
rotation turn = <0, 0, 0.6, 0.8>;
list all;

say(list values) {
    string types;
    integer index;
    for (; index < llGetListLength(values); ++index) types += (string)llGetListEntryType(values, index);
    llOwnerSay(types + " " + llDumpList2String(values, "|"));
}

nap(integer a, float b, string c, key d, vector e, rotation f, list g) {
    llSleep(1);
    say([a, b, c, d, e, f] + g);
}

default {
    state_entry() {
        llScriptProfiler(PROFILE_SCRIPT_MEMORY);
        llSetMemoryLimit(30000);
        all = [whole, half, text, id, place, turn];
        nap(whole + 1, half * 3, text + "s", id, place * 2, turn * turn, all + llFrand(1));
        llOwnerSay((string)llFrand(1) + " " + (string)llGetMemoryLimit());
    }
    http_response(key request, integer status, list details, string body) { say([request, status, body] + details); }
    at_rot_target(integer handle, rotation goal, rotation here) { say([handle, goal, here]); }
    land_collision(vector where) { say([where]); }
    touch_start(integer count) { state second; }
    state_exit() {
        llSleep(1);
        llOwnerSay("left");
    }
}

state second {
    state_entry() { say([whole, half, text, id, place, turn] + all); }
    timer() { whole /= whole - 7; }
}
